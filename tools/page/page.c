#include "tools/page/page.h"

#include "tools/audit/require.h"
#include "tools/page/summary.h"

enum { SHOWN_FAILURES = 10 };

static void write_command(FILE *out, const cJSON *report) {
    const char *command = fh_report_string(report, "command");
    if (*command) {
        fh_html_element(out, "<p class=\"note\">To run it again:</p><pre>", command, "</pre>");
    }
}

static void write_failures(FILE *out, const cJSON *report) {
    const cJSON *failures = fh_report_find(report, "failures");
    int count = cJSON_GetArraySize(failures);
    (void)fputs("<h2>Failures</h2>\n<div class=\"card\"><table>\n", out);
    for (int i = 0; i < count && i < SHOWN_FAILURES; i++) {
        const cJSON *failure = cJSON_GetArrayItem(failures, i);
        fh_html_row(out, fh_report_string(failure, "kind"), fh_report_string(failure, "message"));
    }
    (void)fputs("</table>", out);
    if (count > SHOWN_FAILURES) {
        (void)fprintf(out, "<p class=\"note\">The whole report, below, lists %d more.</p>",
                      count - SHOWN_FAILURES);
    }
    write_command(out, report);
    (void)fputs("</div>\n", out);
}

static void write_summary(FILE *out, const cJSON *report, const fh_summary *summary) {
    (void)fputs("<h2>Summary</h2>\n<div class=\"card\"><table>\n", out);
    for (int i = 0; i < summary->line_count; i++) {
        fh_html_row(out, summary->lines[i].title, summary->lines[i].text);
    }
    (void)fputs("</table>", out);
    if (fh_report_ok(report)) {
        write_command(out, report);
    }
    (void)fputs("</div>\n", out);
}

static void write_page(FILE *out, const void *user) {
    const fh_page *page = user;
    fh_summary summary;
    fh_summary_of(page->report, &summary);
    bool has_passed = fh_report_ok(page->report);
    fh_html_begin(out, has_passed ? "Soak passed" : "Soak failed", summary.verdict, has_passed);
    if (!has_passed) {
        write_failures(out, page->report);
    }
    if (summary.line_count > 0) {
        write_summary(out, page->report, &summary);
    }
    if (page->timeline->period_count > 0) {
        fh_page_plots(out, page);
    }
    if (page->level && page->timeline->path_samples > 0) {
        fh_page_map(out, page);
    }
    fh_html_end(out, page->report);
}

bool fh_page_write(const fh_page *page, const char *path, fh_error *error) {
    return fh_html_write(path, write_page, page, error);
}

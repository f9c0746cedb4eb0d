#include "tools/page/page.h"

#include "platform/cli/files.h"
#include "tools/audit/require.h"
#include "tools/page/parts.h"
#include "tools/page/summary.h"

#include <stdlib.h>
#include <string.h>

enum { SHOWN_FAILURES = 10 };

void fh_html_text(FILE *out, const char *text) {
    for (; *text; text++) {
        if (strchr("<>&\"'", *text)) {
            (void)fprintf(out, "&#%d;", *text);
        } else {
            (void)fputc(*text, out);
        }
    }
}

void fh_html_key(FILE *out, const char *colour_class, const char *label) {
    (void)fprintf(out, "<span><i class=\"%s\"></i>%s</span>", colour_class, label);
}

static void write_element(FILE *out, const char *before, const char *text, const char *after) {
    (void)fputs(before, out);
    fh_html_text(out, text);
    (void)fputs(after, out);
}

static void write_row(FILE *out, const char *title, const char *text) {
    write_element(out, "<tr><th>", title, "</th>");
    write_element(out, "<td>", text, "</td></tr>\n");
}

static void write_verdict(FILE *out, const cJSON *report, const fh_summary *summary) {
    const char *verdict = fh_report_ok(report) ? "passed" : "failed";
    (void)fprintf(out,
                  "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
                  "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n"
                  "<meta http-equiv=\"Content-Security-Policy\" "
                  "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
                  "<title>Soak %s</title>\n<style>\n%s</style>\n"
                  "<header class=\"%s\"><h1>Soak %s</h1>",
                  verdict, fh_page_style, verdict, verdict);
    write_element(out, "<p>", summary->verdict, "</p></header>\n");
}

static void write_command(FILE *out, const cJSON *report) {
    const char *command = fh_report_string(report, "command");
    if (*command) {
        write_element(out, "<p class=\"note\">To run it again:</p><pre>", command, "</pre>");
    }
}

static void write_failures(FILE *out, const cJSON *report) {
    const cJSON *failures = fh_report_find(report, "failures");
    int count = cJSON_GetArraySize(failures);
    (void)fputs("<h2>Failures</h2>\n<div class=\"card\"><table>\n", out);
    for (int i = 0; i < count && i < SHOWN_FAILURES; i++) {
        const cJSON *failure = cJSON_GetArrayItem(failures, i);
        write_row(out, fh_report_string(failure, "kind"), fh_report_string(failure, "message"));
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
        write_row(out, summary->lines[i].title, summary->lines[i].text);
    }
    (void)fputs("</table>", out);
    if (fh_report_ok(report)) {
        write_command(out, report);
    }
    (void)fputs("</div>\n", out);
}

static void write_page(FILE *out, const fh_page *page) {
    fh_summary summary;
    fh_summary_of(page->report, &summary);
    write_verdict(out, page->report, &summary);
    if (!fh_report_ok(page->report)) {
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
    char *json = cJSON_Print(page->report);
    write_element(out, "<details class=\"card\"><summary>The whole report</summary><pre>",
                  json ? json : "", "</pre></details>\n</html>\n");
    cJSON_free(json);
}

bool fh_page_write(const fh_page *page, const char *path, fh_error *error) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out) {
        return fh_fail_memory(error);
    }
    write_page(out, page);
    bool whole = !ferror(out);
    whole = fclose(out) == 0 && whole;
    bool written = whole ? fh_write_file(path, text, size, error) : fh_fail_memory(error);
    free(text);
    return written;
}

#include "tools/page/html.h"

#include "platform/cli/files.h"

#include <stdlib.h>
#include <string.h>

/* A colour class sets `color`, which strokes, fills and legends then take up. */
static const char style_sheet[] =
    ":root{color-scheme:light dark;--page:#f5f6f8;--card:#fff;--ink:#1c2330;--soft:#5b6575;"
    "--line:#e1e5eb;--void:#fafbfc;--ground:#4a566b;--route:#3d5a99}\n"
    "@media(prefers-color-scheme:dark){:root{--page:#12151b;--card:#1b2029;--ink:#e6e9ef;"
    "--soft:#9aa4b5;--line:#2d3441;--void:#14181f;--ground:#aab6cc;--route:#8fb4ff}}\n"
    "*{box-sizing:border-box}\n"
    "body{margin:0 auto;max-width:1120px;padding:24px 16px;background:var(--page);"
    "color:var(--ink);font:15px/1.45 system-ui,sans-serif;overflow-wrap:anywhere}\n"
    "header{padding:20px 24px;border-radius:10px;color:#fff;background:#17753f}\n"
    "header.failed{background:#b3261e}\n"
    "h1{margin:0;font-size:28px}header p{margin:2px 0 0;font-size:17px}\n"
    "h2{margin:28px 0 10px;font-size:19px}\n"
    ".card{margin:0;padding:14px 18px;border:1px solid var(--line);border-radius:10px;"
    "background:var(--card)}\n"
    "table{border-collapse:collapse}\n"
    "th,td{padding:3px 0;text-align:left;vertical-align:top}\n"
    "th{padding-right:22px;color:var(--soft);font-weight:500;white-space:nowrap}\n"
    "pre{margin:6px 0 0;padding:10px 12px;border-radius:6px;background:var(--page);"
    "font-size:13px;white-space:pre-wrap}\n"
    ".note{margin:8px 0 0;color:var(--soft);font-size:13px}\n"
    ".plots{display:grid;gap:14px;"
    "grid-template-columns:repeat(auto-fit,minmax(min(420px,100%),1fr))}\n"
    "figcaption{font-weight:600}figcaption small{color:var(--soft);font-weight:400}\n"
    "svg{display:block;width:100%}\n"
    "svg text{fill:var(--soft);font-size:12px}\n"
    ".rule{stroke:var(--line)}\n"
    ".line{fill:none;stroke:currentColor;stroke-width:1.8;stroke-linejoin:round;"
    "stroke-linecap:round}\n"
    ".bar{fill:currentColor}\n"
    ".keys{display:flex;flex-wrap:wrap;gap:2px 16px;margin-top:6px;font-size:13px}\n"
    ".keys i{display:inline-block;width:10px;height:10px;margin-right:6px;border-radius:5px;"
    "background:currentColor}\n"
    ".map{max-height:900px;border-radius:6px;background:var(--void)}\n"
    ".floor{fill:color-mix(in srgb,var(--ground) var(--shade),var(--void));stroke-width:.4;"
    "stroke:color-mix(in srgb,var(--ground) var(--shade),var(--void))}\n"
    ".overhead{fill:var(--ground);opacity:.15}\n"
    ".wall{fill:none;stroke:var(--ground);stroke-width:.7;stroke-linejoin:round;opacity:.7}\n"
    ".area{fill:currentColor;stroke:currentColor;stroke-linejoin:round;stroke-linecap:round;"
    "opacity:.25}\n"
    ".route{fill:none;stroke:currentColor;stroke-width:1;stroke-linejoin:round;opacity:.4}\n"
    ".mark{fill:currentColor;stroke:var(--card);stroke-width:1}\n"
    ".alarm{fill:none;stroke:currentColor;stroke-width:4}\n"
    "details{margin-top:28px}summary{cursor:pointer}\n"
    ".first{color:#2f6fde}.second{color:#e08a00}.water{color:#2aa3ef}.guide{color:#d9b100}\n"
    ".paths{color:var(--route)}.missed_input{color:#e08a00}.server_effect{color:#2f6fde}\n"
    ".pawn_contact{color:#12a08b}.world_change{color:#9a5be0}.resync{color:#8a6a4a}\n"
    ".unexplained{color:#ee2b2b}.unproved{color:#7d8590}.object_effect{color:#a9713a}"
    ".body_contact{color:#d16ba5}.geometry_violation{color:#e0219e}.respawn{color:#6b8e00}\n"
    ".reachable{color:#1fa855}.spawn{color:#2f6fde}.trap{color:#ee2b2b}.stuck{color:#b0560f}"
    ".unreachable{color:#9a5be0}.leak{color:#e0219e}\n"
    ".cells{fill:currentColor;opacity:.35}\n"
    ".way{fill:none;stroke:currentColor;stroke-width:1.5;stroke-dasharray:4 3}\n"
    ".map text{fill:currentColor;stroke:var(--void);stroke-width:4;paint-order:stroke;"
    "font-size:18px;font-weight:700}\n";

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

void fh_html_element(FILE *out, const char *before, const char *text, const char *after) {
    (void)fputs(before, out);
    fh_html_text(out, text);
    (void)fputs(after, out);
}

void fh_html_row(FILE *out, const char *title, const char *text) {
    fh_html_element(out, "<tr><th>", title, "</th>");
    fh_html_element(out, "<td>", text, "</td></tr>\n");
}

void fh_html_begin(FILE *out, const char *title, const char *verdict, bool has_passed) {
    (void)fprintf(out,
                  "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
                  "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n"
                  "<meta http-equiv=\"Content-Security-Policy\" "
                  "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
                  "<title>%s</title>\n<style>\n%s</style>\n"
                  "<header class=\"%s\"><h1>%s</h1>",
                  title, style_sheet, has_passed ? "passed" : "failed", title);
    fh_html_element(out, "<p>", verdict, "</p></header>\n");
}

void fh_html_end(FILE *out, const cJSON *report) {
    char *json = cJSON_Print(report);
    fh_html_element(out, "<details class=\"card\"><summary>The whole report</summary><pre>",
                    json ? json : "", "</pre></details>\n</html>\n");
    cJSON_free(json);
}

bool fh_html_write(const char *path, void (*write)(FILE *out, const void *user), const void *user,
                   fh_error *error) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out) {
        return fh_fail_memory(error);
    }
    write(out, user);
    bool whole = !ferror(out);
    whole = fclose(out) == 0 && whole;
    bool written = whole ? fh_write_file(path, text, size, error) : fh_fail_memory(error);
    free(text);
    return written;
}

/* What every page has: one file that needs nothing else, with a verdict at the top and the whole
 * report at the end. */
#ifndef FH_PAGE_HTML_H
#define FH_PAGE_HTML_H

#include "platform/cli/report.h"

#include <stdio.h>

/* Replaces the file with all that `write` puts out. */
bool fh_html_write(const char *path, void (*write)(FILE *out, const void *user), const void *user,
                   fh_error *error);
/* The title is not escaped. */
void fh_html_begin(FILE *out, const char *title, const char *verdict, bool has_passed);
void fh_html_end(FILE *out, const cJSON *report);

/* Whatever did not come from our own source goes through one of these three. */
void fh_html_text(FILE *out, const char *text);
void fh_html_element(FILE *out, const char *before, const char *text, const char *after);
void fh_html_row(FILE *out, const char *title, const char *text);
/* An entry of a legend, whose colour is that of a class. */
void fh_html_key(FILE *out, const char *colour_class, const char *label);

#endif

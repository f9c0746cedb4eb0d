/* The sections of the page. */
#ifndef FH_PAGE_PARTS_H
#define FH_PAGE_PARTS_H

#include "tools/page/page.h"

#include <stdio.h>

extern const char fh_page_style[];

/* Whatever did not come from our own source goes through this. */
void fh_html_text(FILE *out, const char *text);
/* An entry of a legend, whose colour is that of a class. */
void fh_html_key(FILE *out, const char *colour_class, const char *label);

void fh_page_plots(FILE *out, const fh_page *page);
void fh_page_map(FILE *out, const fh_page *page);

#endif

/* A soak as one page that needs nothing else: the verdict, plots over time, and a map. */
#ifndef FH_PAGE_PAGE_H
#define FH_PAGE_PAGE_H

#include "tools/page/html.h"
#include "tools/page/timeline.h"

typedef struct fh_page {
    const cJSON *report;
    const fh_soak_timeline *timeline;
    const fh_level *level; /* NULL if none ever arrived */
} fh_page;

bool fh_page_write(const fh_page *page, const char *path, fh_error *error);

/* ---- Its sections ---- */

void fh_page_plots(FILE *out, const fh_page *page);
void fh_page_map(FILE *out, const fh_page *page);

#endif

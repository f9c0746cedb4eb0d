/* A soak's report in a few lines, for a terminal and for its page alike. */
#ifndef FH_PAGE_SUMMARY_H
#define FH_PAGE_SUMMARY_H

#include "platform/cli/report.h"

typedef struct fh_summary_line {
    const char *title;
    char text[400];
} fh_summary_line;

typedef struct fh_summary {
    char verdict[200];
    fh_summary_line lines[16];
    int line_count;
} fh_summary;

void fh_summary_of(const cJSON *report, fh_summary *summary);
/* Writes the verdict, the lines and the first failures. */
void fh_soak_summarise(const cJSON *report, fh_logger out);

#endif

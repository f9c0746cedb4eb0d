/* The part of a report that a harness knows. */
#ifndef FH_HARNESS_REPORT_H
#define FH_HARNESS_REPORT_H

#include "tools/harness/harness.h"

/* A harness that is zero but for its `def` gives every field, blank. */
void fh_harness_report(const fh_harness *harness);
/* The counts of failures alone, which may rise after the rest is reported. */
void fh_harness_report_failures(const fh_harness *harness);

#endif

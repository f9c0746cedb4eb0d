/* The part of a report that a lab knows. */
#ifndef FH_LAB_REPORT_H
#define FH_LAB_REPORT_H

#include "tools/lab/lab.h"

/* A lab that is zero but for its `def` gives every field, blank. */
void fh_lab_report(const fh_lab *lab);
/* The counts of failures alone, which may rise after the rest is reported. */
void fh_lab_report_failures(const fh_lab *lab);

#endif

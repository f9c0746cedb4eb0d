/* The part of a report that a rig knows. */
#ifndef FH_RIG_REPORT_H
#define FH_RIG_REPORT_H

#include "tools/rig/rig.h"

/* A rig that is zero but for its `def` gives every field, blank. */
void fh_rig_report(const fh_rig *rig);
/* The counts of failures alone, which may rise after the rest is reported. */
void fh_rig_report_failures(const fh_rig *rig);

#endif

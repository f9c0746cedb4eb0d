/* Lists a failure that repeats only once, with how often it happened, so that a stuck pawn does not
 * crowd the other failures out of the report. */
#ifndef FH_AUDIT_REPEATS_H
#define FH_AUDIT_REPEATS_H

#include "platform/cli/report.h"

#include <foothold/math.h>

enum { FH_LISTED_FAILURE_GROUPS = 20 };

typedef struct fh_occurrence {
    uint64_t subject; /* a hash of whatever must be the same in a repeat */
    fh_point place;   /* a repeat is within a metre of the occurrence before it */
    fh_tick tick;
} fh_occurrence;

typedef struct fh_failure_group {
    cJSON *failure;
    int first_message_length;
    uint64_t count;
    fh_occurrence last;
} fh_failure_group;

/* The failures of one kind. Start from zero. */
typedef struct fh_repeats {
    fh_failure_group groups[FH_LISTED_FAILURE_GROUPS];
    int count;
} fh_repeats;

/* Adds the occurrence to the failure that it repeats. False if there is none. */
bool fh_repeats_merge(fh_repeats *repeats, fh_occurrence occurrence);
/* Like fh_report_failure, for a first occurrence. NULL once enough of this kind are listed. */
cJSON *fh_repeats_list(fh_repeats *repeats, fh_occurrence occurrence, cJSON *report,
                       const char *kind, const char *message);

#endif

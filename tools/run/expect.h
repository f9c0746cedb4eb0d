/* What a script expects of its pawn at a tick. */
#ifndef FH_RUN_EXPECT_H
#define FH_RUN_EXPECT_H

#include "platform/cli/report.h"
#include "shared/base/json.h"

#include <foothold/world.h>

typedef struct fh_expectation fh_expectation;

/* NULL if the value is absent. Faults stick to the file, and the result lives as long as that. */
const fh_expectation *fh_read_expectation(fh_json value, const fh_rules *rules);

/* An expectation, and the pawn that it is held against. */
typedef struct fh_expect_check {
    const fh_expectation *expect;
    int pawn_index, tick;
    fh_pawn pawn;
    const int *event_counts; /* since the script began, by type */
    cJSON *report;
} fh_expect_check;

/* Adds a failure to the report for each part that does not hold. */
void fh_expectation_check(const fh_expect_check *check);

#endif

/* Budgets on a report's fields, such as "corrections.total<10". */
#ifndef FH_AUDIT_REQUIRE_H
#define FH_AUDIT_REQUIRE_H

#include "platform/cli/report.h"

/* The list is NULL, or ends with NULL. `blank` has every field that the run will report. */
bool fh_require_validate(const char *const *budgets, const cJSON *blank, fh_error *error);
/* Adds a failure for each one that is missed. It passes over a field that the report lacks. */
void fh_require_judge(const char *const *budgets, cJSON *report);

/* "" for a member that is missing. */
const char *fh_report_string(const cJSON *report, const char *path);

#endif

/* JSON that a program wrote. It lasts until the test ends. */
#ifndef FH_TESTS_REPORT_H
#define FH_TESTS_REPORT_H

#include "tools/audit/require.h"

/* These fail the test unless the text starts with JSON, or the member is a number. */
const cJSON *fh_test_json(const char *text);
const cJSON *fh_test_json_file(const char *path);
double fh_test_number(const cJSON *report, const char *path);
/* A member of the first entry of "failures", or NULL. */
const cJSON *fh_test_first_failure(const cJSON *report, const char *member);

#define fh_assert_field(report, path, comparison, bound)                                           \
    cr_assert(fh_test_number(report, path) comparison(bound), "%s is %.10g", path,                 \
              fh_test_number(report, path))

#endif

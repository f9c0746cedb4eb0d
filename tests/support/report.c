#include "tests/support/report.h"

#include "tests/support/scratch.h"

#include <criterion/criterion.h>

const cJSON *fh_test_json(const char *text) {
    static cJSON *kept;
    kept = kept ? kept : cJSON_CreateArray();
    cJSON *parsed = cJSON_Parse(text);
    cr_assert(cJSON_AddItemToArray(kept, parsed), "not JSON: %.200s", text);
    return parsed;
}

const cJSON *fh_test_json_file(const char *path) {
    return fh_test_json(fh_test_read(path, NULL));
}

double fh_test_number(const cJSON *report, const char *path) {
    cr_assert(cJSON_IsNumber(fh_report_find(report, path)), "there is no number %s", path);
    return fh_report_value(report, path);
}

const cJSON *fh_test_first_failure(const cJSON *report, const char *member) {
    return fh_report_find(cJSON_GetArrayItem(fh_report_find(report, "failures"), 0), member);
}

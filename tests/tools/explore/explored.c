#include "tests/tools/explore/explored.h"

const char *fh_write_level(const char *text) {
    char *copy = fh_test_keep(strdup(text));
    for (char *quote = copy; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
    return fh_test_write("level.json", copy);
}

static double coordinate(const cJSON *object, int axis) {
    return cJSON_GetNumberValue(cJSON_GetArrayItem(fh_report_find(object, "position"), axis));
}

static void check_scenario(const cJSON *finding, const char *flag, const char *value) {
    const cJSON *scenario = fh_report_find(finding, "scenario");
    cr_assert_eq(!scenario, strcmp(fh_report_string(finding, "kind"), "unreachable") == 0);
    if (!scenario) {
        return;
    }
    const char *path = fh_test_write("scenario.json", fh_test_keep(cJSON_Print(scenario)));
    fh_outcome outcome = fh_test_run("foothold", "run", path,
                                     flag && strcmp(flag, "--game") == 0 ? flag : NULL, value);
    fh_assert_status(outcome, 0);
    const cJSON *last = fh_test_json(
        strstr(outcome.out, fh_test_format("{\"tick\":%.0f,", fh_test_number(scenario, "ticks"))));
    for (int axis = 0; axis < 3; axis++) {
        cr_assert_float_eq(coordinate(last, axis), coordinate(finding, axis), 1e-6);
    }
}

const cJSON *fh_explored_with(const char *text, const char *flag, const char *value) {
    const char *path = fh_test_path("report.json");
    fh_outcome outcome = fh_test_run("foothold", "level", "check", fh_write_level(text),
                                     "--explore", "--effort", "0.1", "--report", path, flag, value);
    fh_assert_status(outcome, 0);
    const cJSON *report = fh_test_json_file(path), *finding = NULL;
    cr_assert(cJSON_IsTrue(fh_report_find(report, "coverage.complete")), "%s", outcome.out);
    fh_assert_field(report, "coverage.unconfirmed", ==, 0);
    cJSON_ArrayForEach (finding, fh_report_find(report, "findings")) {
        check_scenario(finding, flag, value);
    }
    return report;
}

const char *fh_findings_of(const cJSON *report) {
    const char *all = "";
    const cJSON *finding = NULL;
    cJSON_ArrayForEach (finding, fh_report_find(report, "findings")) {
        const char *name = fh_report_string(finding, "name");
        all = fh_test_format("%s%s%s%s%s", all, *all ? "," : "", fh_report_string(finding, "kind"),
                             *name ? " " : "", name);
    }
    return all;
}

double fh_finding_coordinate(const cJSON *report, int finding, int axis) {
    return coordinate(cJSON_GetArrayItem(fh_report_find(report, "findings"), finding), axis);
}

/* What works in the showcase with no code, through a real server and predicting clients. */
#include "tests/support/program.h"
#include "tests/support/report.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char showcase[] = FH_TEST_CHECKOUT "/shared/level/showcase.json";
static const char tour[] = FH_TEST_CHECKOUT "/docs/examples/actions.json";

Test(showcase, it_passes_a_strict_check) {
    fh_outcome outcome = fh_test_run("foothold", "level", "check", showcase, "--strict");
    fh_assert_status(outcome, 0);
}

Test(showcase, its_actions_are_predicted_with_no_correction) {
    const char *report = fh_test_path("report.json");
    fh_outcome alone = fh_test_run("foothold", "run", tour, "--synctest");
    fh_assert_status(alone, 0);
    fh_outcome linked =
        fh_test_run("foothold", "run", tour, "--link", "rtt=200", "--report", report);
    fh_assert_status(linked, 0);
    cr_assert(strcmp(alone.out, linked.out) == 0, "the traces differ");
    fh_assert_field(fh_test_json_file(report), "corrections.total", ==, 0);
}

/* The first stands on the marker that the second is sent to. */
Test(showcase, a_pawn_that_is_teleported_onto_another_is_parted_from_it) {
    const char *scenario = fh_test_write(
        "s.json",
        "{\"ticks\": 120, \"pawns\": [{\"position\": [53, 0, 1]},"
        "{\"position\": [25.5, 0, 7], \"script\": [{\"tick\": 0, \"direction\": 3},"
        "{\"tick\": 29, \"direction\": 0},"
        "{\"tick\": 120, \"expect\": {\"near\": [53, 0, 1], \"events\": {\"teleport\": 1}}}"
        "]}]}");
    fh_outcome outcome = fh_test_run("foothold", "run", scenario, "--link", "rtt=200");
    fh_assert_status(outcome, 0);
    double x[2], z[2];
    const char *line = outcome.out;
    for (int i = 0; i < 2; i++) {
        line = strstr(strstr(line, "{\"tick\":120,"), "\"position\":[");
        char *rest = NULL;
        x[i] = strtod(strchr(line, '[') + 1, &rest);
        z[i] = strtod(strchr(rest + 1, ',') + 1, NULL);
    }
    cr_assert_gt(hypot(x[0] - x[1], z[0] - z[1]), 0.59);
}

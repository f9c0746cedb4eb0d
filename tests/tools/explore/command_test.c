#include "tests/tools/explore/explored.h"

#define FAULTY                                                                                     \
    "{" SPAWN ",'solids':[" PIT_CORRIDOR                                                           \
    "],'markers':[" MARKER("<b>&", "0,9,0") "," MARKER("start", "0,0,0") "]}"

#define explore(level, ...)                                                                        \
    fh_test_run("foothold", "level", "check", level, "--explore", "--effort", "0.05", __VA_ARGS__)

Test(explore_command, findings_fail_a_strict_check_and_reach_the_page_and_the_folder) {
    const char *page = fh_test_path("page.html"), *report = fh_test_path("report.json");
    fh_outcome outcome = explore(fh_write_level(FAULTY), "--strict", "--html", page, "--report",
                                 report, "--scenarios", fh_test_path("found"));
    fh_assert_status(outcome, 1);
    fh_assert_contains(outcome.err, "trap-1 at [");
    fh_assert_contains(outcome.out, "\"unreachable\" means that no way was found");
    fh_assert_contains(outcome.out, "warnings   2");
    cr_assert_not(fh_report_ok(fh_test_json_file(report)));
    outcome = fh_test_run("foothold", "run", fh_test_path("found/trap-1.json"));
    fh_assert_status(outcome, 0);

    const char *html = fh_test_read(page, NULL);
    fh_assert_contains(html, "<h1>Explored: 2 findings");
    fh_assert_contains(html, "class=\"cells reachable\" d=\"M");
    fh_assert_contains(html, "<g class=\"trap\">");
    fh_assert_contains(html, "<g class=\"unreachable\">");
    fh_assert_contains(html, "--scenario FOLDER/trap-1.json");
    fh_assert_contains(html, "&#60;b&#62;&#38;");
    cr_assert_null(strstr(html, "<b>"));
}

static const char *report_with_seed(const char *seed) {
    const char *path = fh_test_path("report.json");
    fh_outcome outcome = explore(fh_write_level(FAULTY), "--seed", seed, "--report", path);
    fh_assert_status(outcome, 0);
    return strstr(fh_test_read(path, NULL), "\"coverage\"");
}

Test(explore_command, it_repeats_from_its_seed) {
    const char *first = report_with_seed("7");
    cr_assert_str_eq(report_with_seed("7"), first);
    cr_assert_str_neq(report_with_seed("8"), first);
}

Test(explore_command, a_search_that_runs_out_of_steps_says_so_and_claims_no_trap) {
    const char *path = fh_test_path("report.json");
    const char *level = fh_write_level("{" SPAWN ",'solids':[" BOX("2e3,1,2e3", "0,-0.5,0") "]}");
    fh_outcome outcome = fh_test_run("foothold", "level", "check", level, "--explore", "--effort",
                                     "0.005", "--report", path);
    fh_assert_status(outcome, 0);
    fh_assert_contains(outcome.out, "INCOMPLETE");
    const cJSON *report = fh_test_json_file(path);
    fh_assert_findings(report, "");
    /* Open ground has large cells. */
    fh_assert_field(report, "coverage.square_metres", >,
                    50 * fh_test_number(report, "coverage.places"));
}

Test(explore_command, a_level_with_nowhere_to_rest_is_no_error) {
    fh_outcome outcome =
        explore(fh_write_level("{'spawns':[{'position':[9,0,0]}],'solids':[" DECK "]}"), "--html",
                fh_test_path("page.html"));
    fh_assert_status(outcome, 0);
    fh_assert_contains(outcome.out, "0 places");
}

Test(explore_command, mistaken_flags_are_refused) {
    const char *level = fh_write_level(FAULTY);
    fh_outcome outcome =
        fh_test_run("foothold", "level", "check", level, "--html", fh_test_path("page.html"));
    fh_assert_status(outcome, 2);
    fh_assert_contains(outcome.err, "--html needs --explore");
    outcome = explore(level, "--report", level);
    fh_assert_status(outcome, 2);
    fh_assert_contains(outcome.err, "would replace the level");
}

#include "tests/tools/explore/explored.h"

Test(findings, a_pit_is_one_trap) {
    const cJSON *report = fh_explored("{" SPAWN ",'solids':[" PIT_CORRIDOR "]}");
    fh_assert_findings(report, "trap");
    cr_assert_float_eq(fh_finding_coordinate(report, 0, 1), -5, 0.01);
}

Test(findings, a_pit_with_a_block_to_climb_is_none) {
    fh_assert_findings(
        fh_explored("{" SPAWN ",'solids':[" PIT_CORRIDOR "," BOX("1,2.5,2", "5,-3.75,0") "]}"), "");
}

Test(findings, a_ledge_that_can_only_be_fallen_from_is_a_trap) {
    const cJSON *report = fh_explored("{" SPAWN ",'settings':{'dash_time':0},'solids':[" DECK
                                      "," BOX("1.5,1,1.5", "4,-5.5,0") "],'kill_y':-7}");
    fh_assert_findings(report, "trap");
    const char *text = fh_test_keep(cJSON_Print(report));
    fh_assert_contains(text, "no way out but to fall out");
}

#define BALCONY "'solids':[" CLIFF_CORRIDOR "],'spawns':[{'position':[6,5,0]}]"

Test(findings, the_floor_under_a_spawn_is_a_trap_only_if_the_markers_are_elsewhere) {
    fh_assert_findings(fh_explored("{" BALCONY "}"), "");
    fh_assert_findings(fh_explored("{" BALCONY ",'markers':[" MARKER("goal", "6.5,5,0") "]}"),
                       "trap");
}

Test(findings, a_marker_is_not_reached_through_a_wall_and_scenery_need_not_be) {
    const cJSON *report = fh_explored(
        "{" SPAWN ",'solids':[" FLAT_CORRIDOR
        "," BOX("0.05,24,2", "2.1,0,0") "],'markers':[" MARKER("near", "1.9,0,0") "," MARKER(
            "behind",
            "2.45,0.5,0") "," MARKER("overhead",
                                     "0,3,0") ",{'position':[0,9,0],'tags':['light_torch']},{'"
                                              "position':[0,9,0],'tags':['scenery']},"
                                              "{'position':[1,9,0],'tags':['lightning_gun']}]}");
    fh_assert_findings(report, "unreachable markers[5] lightning_gun,unreachable behind");
    fh_assert_field(report, "coverage.markers_reached", ==, 2);
    fh_assert_field(report, "coverage.markers_skipped", ==, 2);
}

Test(findings, spawns_that_are_cut_off_together_are_one_finding) {
    fh_assert_findings(
        fh_explored("{'solids':[" FLAT_CORRIDOR "," BOX("0.05,24,2", "5,0,0") "],'spawns':[" MARKER(
            "cell", "6.5,0,0") "," MARKER("other", "5.6,0,0") ",{'position':[0,0,0]},"
                                                              "{'position':[2,0,0]}]}"),
        "unreachable cell");
}

Test(findings, a_spawn_with_no_room_to_move_is_stuck) {
    fh_assert_findings(
        fh_explored("{'solids':[" FLAT_CORRIDOR
                    ",{'shape':'mesh','vertices':[-1,0,-1,1,0,-1,1,0,1,-1,0,1,-1,1.85,-1,1,1.85,-1,"
                    "1,1.85,1,-1,1.85,1],'triangles':[4,5,6,4,6,7],'position':[7,0,0]}," BOX(
                        "0.1,24,2",
                        "6.25,0,0") "," BOX("1,24,0.3",
                                            "6.7,0,0.5") "," BOX("1,24,0.3",
                                                                 "6.7,0,-0.5") "],'spawns':[{'"
                                                                               "position':[0,0,0]}"
                                                                               "," MARKER("boxed",
                                                                                          "6.65,0,"
                                                                                          "0") "]"
                                                                                               "}"),
        "stuck boxed");
}

/* A room 4 m square with walls of that height, and a south wall that is given. */
#define ROOM(height, south)                                                                        \
    "{" SPAWN ",'kill_y':-3,'solids':[" BOX("5,1,5", "0,-0.5,0") "," BOX(                          \
        "0.5," height ",5", "2.25,0,0") "," BOX("0.5," height ",5",                                \
                                                "-2.25,0,0") "," BOX("5," height ",0.5",           \
                                                                     "0,0,-2.25") "," south "]}"

Test(findings, a_gap_in_a_wall_is_one_leak) {
    const cJSON *report = fh_explored(ROOM("8", BOX("3.5,8,0.5", "-0.75,0,2.25")));
    fh_assert_findings(report, "leak");
    cr_assert_float_eq(fh_finding_coordinate(report, 0, 0), 1.5, 0.8);
    cr_assert_float_eq(fh_finding_coordinate(report, 0, 2), 2.8, 0.6);
}

Test(findings, a_crate_by_a_wall_is_one_leak) {
    const cJSON *report = fh_explored(ROOM("8", BOX("5,8,0.5", "0,0,2.25")));
    fh_assert_findings(report, "");
    cr_assert(cJSON_IsTrue(fh_report_find(report, "coverage.closed")));
    report = fh_explored(ROOM("8", BOX("5,8,0.5", "0,0,2.25") "," BOX("1,2,1", "1.5,1,1.5")));
    fh_assert_findings(report, "leak");
    cr_assert_gt(fh_finding_coordinate(report, 0, 1), 3);
}

Test(findings, an_open_level_has_no_leaks) {
    const cJSON *report = fh_explored("{" SPAWN ",'kill_y':-3,'solids':[" DECK "]}");
    fh_assert_findings(report, "");
    cr_assert(cJSON_IsFalse(fh_report_find(report, "coverage.closed")));
}

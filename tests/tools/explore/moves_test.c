/* Each level is explored with the one thing that makes its goal reachable, and without. */
#include "tests/tools/explore/explored.h"

#define GOAL(position) SPAWN ",'markers':[" MARKER("goal", position) "]"

#define GAP GOAL("14,0,0") ",'kill_y':-2,'solids':[" DECK "," BOX("3,1,3", "14,-0.5,0") "]"

Test(moves, dashes_cross_a_gap) {
    fh_assert_findings(fh_explored("{" GAP "}"), "");
    fh_assert_findings(fh_explored("{" GAP ",'settings':{'dash_time':0}}"), "unreachable goal");
}

#define LEDGE GOAL("6,2.4,0") ",'solids':[" FLAT_CORRIDOR "," BOX("3,2.4,2", "6,1.2,0") "]"

Test(moves, a_mantle_climbs_a_ledge) {
    fh_assert_findings(fh_explored("{" LEDGE "}"), "");
    fh_assert_findings(fh_explored("{" LEDGE ",'settings':{'mantle':false}}"), "unreachable goal");
}

#define DUCT GOAL("6,0,0") ",'solids':[" FLAT_CORRIDOR "," BOX("2,10,2", "3,6.3,0") "]"

Test(moves, crouching_passes_a_duct) {
    fh_assert_findings(fh_explored("{" DUCT "}"), "");
    fh_assert_findings(fh_explored("{" DUCT ",'settings':{'crouch_height':1.5}}"),
                       "unreachable goal");
}

Test(moves, swimming_reaches_the_bottom_of_a_pit_and_leaves_it) {
    fh_assert_findings(fh_explored("{" GOAL("6,-5,0") ",'solids':[" PIT_CORRIDOR
                                                      "],'water':[" BOX("3,5,2", "6,-2.7,0") "]}"),
                       "");
}

#define LIFT BOX_WITH("1.4,0.2,1.1", "3.7,0.1,0", "'motion':{'to':[3.7,4.9,0],'speed':3,'pause':1}")

Test(moves, a_lift_is_ridden) {
    fh_assert_findings(fh_explored("{" GOAL("6.5,5,0") ",'solids':[" CLIFF_CORRIDOR "," LIFT "]}"),
                       "");
    fh_assert_findings(fh_explored("{" GOAL("6.5,5,0") ",'solids':[" CLIFF_CORRIDOR "]}"),
                       "unreachable goal");
}

Test(moves, a_scenario_waits_for_the_lift_that_leads_to_a_trap) {
    const cJSON *report = fh_explored("{" SPAWN ",'solids':[" FLAT_CORRIDOR "," LIFT
                                      "," BOX("1,5,2", "5,2.5,0") "]}");
    fh_assert_findings(report, "trap");
    cr_assert_gt(fh_finding_coordinate(report, 0, 0), 5.5);
}

Test(moves, a_games_own_button_is_pressed) {
    const char *level = "{" SPAWN ",'solids':[" FLAT_CORRIDOR "," BOX("1,5,2", "5,2.5,0") "]}";
    fh_assert_findings(fh_explored(level), "");
    /* The leap clears the wall, but works only on the near side. */
    const cJSON *report = fh_explored_with(level, "--game", FH_TEST_GAME("leap"));
    fh_assert_findings(report, "trap");
    const char *text = fh_test_keep(cJSON_Print(report));
    fh_assert_contains(text, "buttons.leap");
}

/* The search uses what a level of version 2 has. */
#include "tests/tools/explore/explored.h"

#define LEVEL(solids, rest) "{'version':2," SPAWN ",'solids':[" solids "]," rest "}"
#define GOAL "'markers':[" MARKER("goal", "6.5,0,0") "]"
#define ACTION(size, position, action)                                                             \
    "'volumes':[" BOX_WITH(size, position, "'action':{" action "}") "]"
/* Across the corridor, with a wall above it. */
#define DOOR(name, x, door)                                                                        \
    BOX("0.4,10,2", x ",7.5,0")                                                                    \
    "," BOX_WITH("0.2,2.5,1.2", x ",1.25,0",                                                       \
                 "'name':'" name "','door':{'to':[" x ",3.7,0],'speed':2," door "}")
#define BUTTON(x, target)                                                                          \
    BOX_WITH("0.3,0.3,0.1", x ",1.2,0.6",                                                          \
             "'door':{'to':[" x ",1.2,0.64],'speed':1,'wait':1,'opens':'use','target':'" target    \
             "'}")

Test(actions, doors_open_to_a_touch_and_to_use_but_not_to_nothing) {
    fh_assert_findings(
        fh_explored(LEVEL(FLAT_CORRIDOR "," DOOR("a", "4", "'opens':'touch'"), GOAL)), "");
    fh_assert_findings(fh_explored(LEVEL(FLAT_CORRIDOR "," DOOR("a", "4", "'opens':'use'"), GOAL)),
                       "");
    fh_assert_findings(
        fh_explored(LEVEL(FLAT_CORRIDOR "," DOOR("a", "4", "'opens':'trigger'"), GOAL)),
        "unreachable goal");
}

Test(actions, two_buttons_open_two_doors_in_a_row) {
    fh_assert_findings(
        fh_explored(LEVEL(
            FLAT_CORRIDOR "," DOOR("a", "4", "'opens':'trigger','stays_open':true") "," DOOR(
                "b", "5.5",
                "'opens':'trigger','stays_open':true") "," BUTTON("-0.7", "a") "," BUTTON("2", "b"),
            GOAL)),
        "");
}

Test(actions, a_room_whose_door_shuts_with_the_button_outside_is_a_trap) {
    const cJSON *report = fh_explored(LEVEL(
        FLAT_CORRIDOR "," DOOR("a", "5", "'opens':'trigger','wait':1") "," BUTTON("-0.7", "a"),
        GOAL));
    fh_assert_findings(report, "trap");
    cr_assert_gt(fh_finding_coordinate(report, 0, 0), 5);
    fh_assert_findings(
        fh_explored(LEVEL(FLAT_CORRIDOR "," DOOR("a", "5", "'opens':'trigger','wait':1") "," BUTTON(
                              "-0.7", "a") "," BUTTON("6.7", "a"),
                          GOAL)),
        "");
}

Test(actions, a_pit_with_a_ladder_is_no_trap) {
    fh_assert_findings(
        fh_explored(LEVEL(PIT_CORRIDOR, ACTION("0.5,5,1", "4.75,-2.5,0", "'type':'ladder'"))), "");
}

Test(actions, a_pit_with_a_pad_or_a_teleporter_is_no_trap) {
    fh_assert_findings(
        fh_explored(LEVEL(PIT_CORRIDOR, ACTION("0.6,0.4,1", "6.7,-4.8,0",
                                               "'type':'launch','velocity':[-2,11,0]"))),
        "");
    fh_assert_findings(
        fh_explored(LEVEL(
            PIT_CORRIDOR,
            ACTION("0.2,2,1", "6.9,-4,0",
                   "'type':'teleport','to':'out'") ",'markers':[" MARKER("out", "1,0,0") "]")),
        "");
}

Test(actions, a_deadly_pit_is_no_trap_and_no_leak) {
    fh_assert_findings(
        fh_explored(LEVEL(PIT_CORRIDOR, ACTION("3,1,2", "6,-4.5,0", "'type':'respawn'"))), "");
}

Test(actions, a_lift_that_is_stood_on_leads_out_of_a_pit) {
    fh_assert_findings(
        fh_explored(LEVEL(PIT_CORRIDOR "," BOX_WITH(
                              "1.2,0.2,1.1", "5.15,-4.9,0",
                              "'door':{'to':[5.15,-0.1,0],'speed':3,'wait':1,'opens':'stand'}"),
                          "'name':'lift'")),
        "");
}

Test(actions, bodies_are_left_out_and_the_report_says_so) {
    const cJSON *report = fh_explored(LEVEL(
        PIT_CORRIDOR, "'bodies':[" BOX_WITH("0.2,0.2,0.2", "-0.85,0.1,0.45", "'mass':5") "]"));
    fh_assert_findings(report, "trap");
    fh_assert_field(report, "coverage.bodies_skipped", ==, 1);
}

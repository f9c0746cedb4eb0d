#include "tests/support/program.h"
#include "tests/tools/level/editor.h"

#include <signal.h>

#define FLOOR "{'shape':'box','size':[20,1,20],'position':[0,-0.5,0]}"

Test(level_command, a_map_goes_to_a_level_and_straight_to_a_server_and_a_soak) {
    const char *map = fh_test_write("la for\xC3\xAAt.Map",
                                    fh_quoted(fh_map_with(BRUSH("clip", 0, 0, 0, 48, 48, 48), "")));
    fh_outcome outcome =
        fh_test_run("foothold", "level", "import", map, "-o", fh_test_path("a.json"));
    fh_assert_status(outcome, 0);
    cr_assert_str_empty(outcome.err);
    fh_assert_contains(outcome.out, "10.0 x 2.0 x 10.0 m");
    fh_assert_contains(outcome.out, "clip brushes, kept as collision only: 1");
    outcome = fh_test_run("foothold", "level", "check", fh_test_path("a.json"), "--strict");
    fh_assert_status(outcome, 0);
    outcome = fh_test_run("foothold", "soak", "--level", map, "--clients", "1", "--duration", "1");
    fh_assert_status(outcome, 0);
    fh_process server =
        fh_test_start("foothold-server", "--port", "0", "--admin-socket", "off", "--level", map);
    (void)fh_test_await(server, "listening on ");
    fh_assert_contains(fh_test_stop(server, SIGTERM).err, "level \"la for\xC3\xAAt\"");
}

Test(level_command, a_failed_import_leaves_the_output_and_the_input_as_they_were) {
    const char *output = fh_test_write("out.json", "earlier");
    const char *input = fh_test_write("cut.obj", "v 0 0 0\nv 1 0");
    fh_outcome outcome = fh_test_run("foothold", "level", "import", input, "-o", output);
    fh_assert_status(outcome, 2);
    fh_assert_contains(outcome.err, "cut.obj:2: ");
    cr_assert_str_eq(fh_test_read(output, NULL), "earlier");
    outcome = fh_test_run("foothold", "level", "import", input, "-o", input);
    fh_assert_status(outcome, 2);
    fh_assert_contains(outcome.err, "would replace");
}

Test(level_command, a_wrong_unit_or_axis_is_warned_of_and_the_flags_mend_it) {
    const char *input =
        fh_test_write("cm.obj", "v 0 0 0\nv 3000 0 0\nv 3000 2000 0\nv 0 2000 0\nf 1 2 3 4\n");
    const char *output = fh_test_path("out.level");
    fh_outcome outcome = fh_test_run("foothold", "level", "import", input, "-o", output);
    fh_assert_status(outcome, 0);
    fh_assert_contains(outcome.err, "--scale");
    fh_assert_contains(outcome.err, "--up z");
    outcome = fh_test_run("foothold", "level", "import", input, "-o", output, "--scale", "0.01",
                          "--up", "z", "--cooked");
    cr_assert_str_empty(outcome.err);
    fh_assert_contains(fh_test_run("foothold", "level", "check", output).out,
                       "30.0 x 0.0 x 20.0 m, from [0.0, 0.0, -20.0]");
}

Test(level_command, check_names_spawns_in_walls_and_over_nothing) {
    const char *path = fh_test_write(
        "a.json",
        fh_quoted("{'solids':[" FLOOR ",{'shape':'box','size':[6,6,6],'position':[5,3,5]}],"
                  "'water':[{'shape':'box','position':[30,-2,0]}],'spawns':[{'position':[0,0,0]},"
                  "{'position':[5,1,5]},{'position':[1.9,0,5]},{'position':[12,0,0]},"
                  "{'position':[30,0,0]},{'position':[0,9,0]}]}"));
    fh_outcome outcome = fh_test_run("foothold", "level", "check", path);
    fh_assert_status(outcome, 0);
    fh_assert_contains(outcome.err, "spawns[1] at [5.00, 1.00, 5.00] is inside a wall");
    fh_assert_contains(outcome.err, "spawns[2] at [1.90, 0.00, 5.00] is inside a wall");
    fh_assert_contains(outcome.err, "spawns[3] at [12.00, 0.00, 0.00] is over nothing");
    fh_assert_contains(outcome.out, "warnings   3");
    outcome = fh_test_run("foothold", "level", "check", path, "--strict");
    fh_assert_status(outcome, 1);
}

Test(level_command, guides_are_written_beside_the_level_and_not_twice) {
    const char *bare = fh_test_write(
        "bare.json", fh_quoted("{'solids':[" FLOOR ",{'shape':'stairs','size':[1.2,3,6],"
                               "'position':[0,1.5,0],'rotation':[0,20,0]}]}"));
    const char *guided = fh_test_path("guided.json");
    fh_outcome outcome = fh_test_run("foothold", "level", "guides", bare, "-o", guided);
    fh_assert_contains(outcome.out, "1 guide suggested");
    fh_assert_contains(fh_test_read(guided, NULL), "\"include\": [\"bare.json\"]");
    outcome = fh_test_run("foothold", "level", "guides", guided, "-o", fh_test_path("again.json"));
    fh_assert_contains(outcome.out, "0 guides suggested");
    outcome = fh_test_run("foothold", "level", "guides", guided, "-o", bare);
    fh_assert_status(outcome, 2);
    fh_assert_contains(outcome.err, "would replace");
}

Test(level_command, a_level_may_set_the_settings_of_the_game_that_is_named) {
    const char *game = FH_TEST_GAME("taps"), *guided = fh_test_path("guided.json");
    const char *path =
        fh_test_write("a.json", fh_quoted("{'solids':[" FLOOR "],'settings':{'tap_worth':5}}"));
    fh_outcome outcome = fh_test_run("foothold", "level", "check", path);
    fh_assert_status(outcome, 2);
    fh_assert_contains(outcome.err, "tap_worth");
    outcome = fh_test_run("foothold", "level", "guides", path, "-o", guided, "--game", game);
    fh_assert_status(outcome, 0);
    outcome = fh_test_run("foothold", "level", "check", guided, "--game", game, "--strict");
    fh_assert_status(outcome, 0);
}

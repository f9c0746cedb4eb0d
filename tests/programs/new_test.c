/* foothold new, and the game that it writes. */
#include "tests/support/program.h"
#include "tests/support/report.h"

#include <criterion/criterion.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *const starter = FH_TEST_GAME("starter/game");

Test(new_game, it_is_named_after_its_folder) {
    fh_assert_status(fh_test_run("foothold", "new", fh_test_path("rock-it/")), 0);
    fh_assert_contains(fh_test_read(fh_test_path("rock-it/Makefile"), NULL), "GAME := rock-it.so");
    fh_assert_contains(fh_test_read(fh_test_path("rock-it/game.c"), NULL), "FH_GAME(\"rock_it\"");
    cr_assert_str_eq(fh_test_read(fh_test_path("rock-it/coins.c"), NULL),
                     fh_test_read(FH_TEST_CHECKOUT "/docs/examples/starter/coins.c", NULL));

    cr_assert_eq(mkdir(fh_test_path("here"), 0700), 0);
    fh_assert_status(fh_test_run("foothold", "new", fh_test_path("here/.")), 0);
    fh_assert_contains(fh_test_read(fh_test_path("here/README.md"), NULL), "# here\n");
}

Test(new_game, it_writes_nothing_if_any_file_is_in_the_way) {
    cr_assert_eq(mkdir(fh_test_path("yard"), 0700), 0);
    const char *own = fh_test_write("yard/test.json", "mine");
    fh_outcome refused = fh_test_run("foothold", "new", fh_test_path("yard"));
    fh_assert_status(refused, 2);
    fh_assert_contains(refused.err, "yard/test.json exists already");
    cr_assert_str_eq(fh_test_read(own, NULL), "mine");

    cr_assert_eq(unlink(own), 0);
    cr_assert_eq(symlink(fh_test_path("elsewhere"), own), 0);
    fh_assert_status(fh_test_run("foothold", "new", fh_test_path("yard")), 2);
    cr_assert_neq(access(fh_test_path("elsewhere"), F_OK), 0);
    cr_assert_eq(unlink(own), 0);
    cr_assert_eq(rmdir(fh_test_path("yard")), 0, "something was written");
}

Test(new_game, a_name_that_would_be_read_as_code_is_refused) {
    static const char *const names[] = {"a b",  "a$(id)",      "a\"b",
                                        "-lib", "caf\xC3\xA9", "a2345678901234567890123456789012"};
    for (int i = 0; i < FH_COUNT(names); i++) {
        fh_outcome refused = fh_test_run("foothold", "new", fh_test_path(names[i]));
        fh_assert_status(refused, 2);
        fh_assert_contains(refused.err, "cannot name a game");
        cr_assert_neq(access(fh_test_path(names[i]), F_OK), 0);
    }
    fh_assert_contains(fh_test_run("foothold", "new", fh_test_path("no/yard")).err, "No such file");
}

Test(starter, its_level_and_scenario_hold_and_its_bots_take_coins) {
    const char *folder = FH_TEST_CHECKOUT "/docs/examples/starter";
    fh_assert_status(fh_test_run("foothold", "level", "check",
                                 fh_test_format("%s/level.json", folder), "--strict"),
                     0);
    fh_assert_status(fh_test_run("foothold", "run", fh_test_format("%s/test.json", folder),
                                 "--game", starter, "--synctest"),
                     0);

    const char *socket = fh_test_path("admin"), *report = fh_test_path("report.json");
    fh_process server = fh_test_start("foothold-server", "--game", starter, "--port", "0",
                                      "--admin-socket", socket, "--report", report);
    fh_assert_status(fh_test_run("foothold-client", fh_test_await(server, "listening on "),
                                 "--game", starter, "--headless", "--bot", "--duration", "4"),
                     0);
    fh_assert_contains(fh_test_run("foothold", "admin", "--socket", socket, "game", "reset").out,
                       "every score is 0");
    fh_assert_status(fh_test_stop(server, SIGTERM), 0);
    fh_assert_field(fh_test_json_file(report), "game_metrics.coins_taken", >, 0);
}

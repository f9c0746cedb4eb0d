/* Navigation through the programs: navigate_to and --npcs. */
#include "tests/support/program.h"
#include "tests/support/report.h"
#include "tests/tools/run/scenario_text.h"

#include <criterion/criterion.h>
#include <foothold/client.h>
#include <signal.h>
#include <time.h>

#define GROUND "{'shape':'box','size':[16,1,16],'position':[0,-0.5,0]}"
#define DOOR "{'shape':'box','name':'door','size':[16,5,1],'position':[0,2.5,0]}"
#define ROUTE(solids, script, more)                                                                \
    write_json("route.json", "{'level':{'solids':[" GROUND "," solids "]},'ticks':360,'pawns':[{"  \
                             "'position':[0,0,5],'script':[" script "]}]," more "}")

Test(navigate_to, a_route_over_a_ledge_plays_alike_offline_and_over_a_link) {
    const char *path = ROUTE("{'shape':'box','size':[16,1.5,3],'position':[0,0.75,0]}",
                             "{'tick':0,'navigate_to':[3,0,-6],'eight_way':true},"
                             "{'tick':360,'expect':{'near':[3,0,-6]}}",
                             "");
    fh_outcome offline = fh_test_run("foothold", "run", path, "--synctest");
    fh_assert_status(offline, 0);
    fh_assert_contains(offline.out, "mantle_start");
    fh_outcome linked = fh_test_run("foothold", "run", path, "--link", "rtt=150");
    fh_assert_status(linked, 0);
    cr_assert_eq(strcmp(offline.out, linked.out), 0);
}

Test(navigate_to, an_unreachable_goal_fails_the_run_unless_a_door_opened_first) {
    fh_outcome shut =
        fh_test_run("foothold", "run", ROUTE(DOOR, "{'tick':9,'navigate_to':[0,0,-5]}", ""));
    fh_assert_status(shut, 1);
    fh_assert_contains(shut.err, "pawn 0, tick 9: [0.00, 0.00, -5.00] is unreachable from");
    const char *path = ROUTE(DOOR,
                             "{'tick':0,'navigate_to':[5,0,5]},{'tick':90,'navigate_to':[0,0,-5]},"
                             "{'tick':360,'expect':{'near':[0,0,-5]}}",
                             "'world':[{'tick':60,'solid':'door','enabled':false}]");
    fh_outcome opened = fh_test_run("foothold", "run", path);
    fh_assert_status(opened, 0);
}

Test(navigate_to, a_walker_presses_use_at_a_door) {
    const char *path =
        write_json("door.json",
                   "{'level':{'version':2,'solids':[" GROUND
                   ",{'shape':'box','size':[16,5,0.4],'position':[0,2.5,0],"
                   "'door':{'to':[0,7.5,0],'opens':'use'}}]},'ticks':360,'pawns':[{'position':[0,0,"
                   "5],'script':["
                   "{'tick':0,'navigate_to':[0,0,-5]},{'tick':360,'expect':{'near':[0,0,-5]}}]}]}");
    fh_outcome outcome = fh_test_run("foothold", "run", path);
    fh_assert_status(outcome, 0);
}

Test(navigate_to, a_direction_takes_the_pawn_back_and_mistakes_are_named) {
    fh_outcome outcome =
        fh_test_run("foothold", "run",
                    ROUTE(DOOR,
                          "{'tick':0,'navigate_to':[7,0,5]},{'tick':20,'direction':0},"
                          "{'tick':360,'expect':{'near':[2,0,5]}}",
                          ""));
    fh_assert_status(outcome, 0);
    outcome = fh_test_run("foothold", "run", ROUTE(DOOR, "{'tick':0,'eight_way':true}", ""));
    fh_assert_status(outcome, 2);
    fh_assert_contains(outcome.err, "needs \"navigate_to\" beside it");
}

static double seconds_now(void) {
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* Until the client sees that many others running at a height. */
static void await_walkers(fh_client *client, int wanted, double height) {
    int running = 0;
    for (double end = seconds_now() + 90; running < wanted && seconds_now() < end;) {
        fh_pawn pawns[16];
        (void)nanosleep(&(struct timespec){.tv_nsec = 5000000}, NULL);
        fh_client_update(client, seconds_now());
        running = 0;
        for (int i = fh_client_view(client, pawns, FH_COUNT(pawns)) - 1; i > 0; i--) {
            running += fh_length(fh_flat(pawns[i].velocity)) > 3 &&
                       fabs(fh_metres(pawns[i].position.y) - height) < 0.1;
        }
    }
    cr_assert_eq(running, wanted);
}

Test(npcs, a_player_sees_them_wander_and_they_follow_a_level_that_is_saved) {
    const char *level = write_json("level.json", "{'solids':[" GROUND "]}");
    fh_process server = fh_test_start("foothold-server", "--port", "0", "--admin-socket", "off",
                                      "--level", level, "--watch", "--npcs", "5");
    fh_client_def def = fh_client_defaults();
    def.address = fh_test_await(server, "listening on ");
    fh_client *client = fh_client_create(&def, NULL);
    cr_assert_not_null(client);
    await_walkers(client, 5, 0);
    write_json("level.json", "{'solids':[{'shape':'box','size':[20,2,20],'position':[90,9,0]}]}");
    await_walkers(client, 5, 10);
    fh_client_destroy(client);
    fh_outcome outcome = fh_test_stop(server, SIGTERM);
    fh_assert_status(outcome, 0);

    outcome = fh_test_run("foothold-server", "--port", "0", "--npcs", "4090");
    fh_assert_status(outcome, 2);
    fh_assert_contains(outcome.err, "limit of 4095 pawns");
}

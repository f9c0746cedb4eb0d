/* A soak that is kept to one part of a level. */
#include "tests/support/program.h"
#include "tests/support/report.h"
#include "tests/support/rig.h"

#include <criterion/criterion.h>
#include <foothold/test.h>

#define FAR_MARKER ", \"markers\": [{\"name\": \"corner\", \"position\": [-100, 0, 100]}]"

typedef struct whereabouts {
    int inside, outside;
} whereabouts;

static void watch(void *user, fh_test_player *player, const fh_pawn *pawn, fh_input *input) {
    (void)player;
    (void)input;
    whereabouts *seen = user;
    bool is_inside = fh_length(fh_between(fh_point_at(-100, 0, 100), pawn->position)) < 15;
    seen->inside += is_inside;
    seen->outside += !is_inside;
}

Test(area, players_are_brought_there_and_stay_with_no_correction) {
    whereabouts seen = {0};
    fh_level *level = fh_test_level(FH_FLOOR_WITH("", FAR_MARKER));
    fh_test_def def = fh_test_defaults();
    def.level = level;
    def.players = 1;
    def.duration = 40;
    def.link = "rtt=100";
    def.surprises = false;
    def.area = "corner";
    def.area_radius = 10;
    def.bot = watch;
    def.user = &seen;
    def.require = (const char *const[]){"corrections.total==0", "events.teleport>0", NULL};
    fh_error error;
    cr_assert(fh_soak(&def, &error), "%s", error.message);
    cr_assert_gt(seen.inside, 10 * seen.outside, "%d in, %d out", seen.inside, seen.outside);

    seen = (whereabouts){0};
    def.duration = 10;
    def.require = NULL;
    cr_assert(fh_synctest(&def, &error), "%s", error.message);
    cr_assert_gt(seen.inside, 5 * seen.outside, "%d in, %d out", seen.inside, seen.outside);
    fh_level_destroy(level);
}

Test(area, bots_in_the_yard_push_ride_and_drive) {
    fh_outcome outcome =
        fh_test_run("foothold", "soak", "--clients", "3", "--duration", "15", "--link", "lan",
                    "--area", "yard", "--no-surprises", "--require", "bodies.pushed_ticks>60",
                    "--require", "bodies.ridden_ticks>60", "--require", "bodies.driven_ticks>60");
    cr_assert_eq(outcome.status, 0, "%s", outcome.out);
    cr_assert(strstr(outcome.out, " s driven, "), "%s", outcome.out);
}

static void follow_ball(void *user, fh_server *server, fh_tick tick) {
    (void)tick;
    whereabouts *seen = user;
    fh_body_info ball;
    if (fh_world_body(fh_server_world(server), 1, &ball)) {
        bool is_inside = fh_length(fh_between(fh_point_at(-100, 0, 100), ball.position)) < 5;
        seen->inside += is_inside && seen->outside > 0;
        seen->outside += !is_inside;
    }
}

static void prepare_server(void *user, fh_server_def *def) {
    def->on_tick = follow_ball;
    def->user = user;
}

Test(area, a_body_that_rolls_away_is_put_back) {
    whereabouts seen = {0};
    fh_level *level = fh_test_level(FH_FLOOR_WITH(
        "", FAR_MARKER
        ", \"version\": 2, \"bodies\": [{\"shape\": \"sphere\", \"radius\": 0.5, \"mass\": 5,"
        "\"position\": [-97, 0.5, 100], \"velocity\": [10, 0, 0]}]"));
    fh_test_def def = fh_test_defaults();
    def.level = level;
    def.players = 1;
    def.duration = 3;
    def.area = "corner";
    def.area_radius = 5;
    def.prepare_server = prepare_server;
    def.user = &seen;
    fh_error error;
    cr_assert(fh_soak(&def, &error), "%s", error.message);
    cr_assert_gt(seen.inside, 0, "it was out for %d ticks", seen.outside);
    fh_level_destroy(level);
}

Test(area, a_wrong_one_is_refused) {
    const char *level = fh_test_write("level.json", FH_FLOOR_WITH("", FAR_MARKER));
    fh_outcome outcome = fh_test_run("foothold", "soak", "--level", level, "--area", "cornre");
    fh_assert_status(outcome, 2);
    cr_assert(strstr(outcome.err, "no marker named \"cornre\"; did you mean \"corner\"?"), "%s",
              outcome.err);
    outcome = fh_test_run("foothold", "soak", "--area-radius", "5");
    fh_assert_status(outcome, 2);
    cr_assert(strstr(outcome.err, "goes with --area"), "%s", outcome.err);
}

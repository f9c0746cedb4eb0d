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

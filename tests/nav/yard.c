#include "tests/nav/yard.h"

#include "platform/cli/files.h"

#include <string.h>

fh_solo *fh_yard_solo(const char *solids, const char *more) {
    char *text = (char *)fh_test_format("{'solids':[%s],%s}", solids, more);
    for (char *quote = text; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
    fh_error error;
    fh_level *level = fh_load_level(fh_test_write("yard.json", text), &error);
    cr_assert_not_null(level, "%s", error.message);
    fh_solo_def def = fh_solo_defaults();
    def.level = level;
    fh_solo *solo = fh_solo_create(&def, &error);
    cr_assert_not_null(solo, "%s", error.message);
    fh_level_destroy(level);
    return solo;
}

fh_yard fh_yard_open(const char *solids, const char *more) {
    fh_error error;
    fh_yard yard = {fh_yard_solo(solids, more)};
    yard.world = fh_solo_world(yard.solo);
    yard.nav = fh_nav_create(yard.world, NULL, &error);
    cr_assert_not_null(yard.nav, "%s", error.message);
    return yard;
}

void fh_yard_close(fh_yard *yard) {
    fh_nav_destroy(yard->nav);
    fh_solo_destroy(yard->solo);
}

fh_trip fh_yard_trip(fh_yard *yard, fh_point from, fh_nav_goal goal) {
    return fh_take_trip(yard->solo, yard->nav, from, goal, 60);
}

fh_trip fh_yard_arrive(fh_yard *yard, fh_point from, fh_nav_goal goal) {
    fh_trip trip = fh_yard_trip(yard, from, goal);
    fh_vec3 off = fh_between(goal.position, trip.end);
    cr_assert(trip.status == FH_NAV_ARRIVED && fh_length(off) < 0.5F && trip.respawns == 0,
              "%s: status %d after %.1f s, off by (%.2f, %.2f, %.2f)",
              goal.eight_way ? "eight-way" : "free", trip.status, trip.seconds, off.x, off.y,
              off.z);
    cr_assert(!goal.eight_way || trip.kept_to_keys);
    return trip;
}

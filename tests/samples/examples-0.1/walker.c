/* A pawn finds its way, with eight keys, to the top of a tower in the built-in level. */
#include <foothold/nav.h>
#include <foothold/solo.h>
#include <stdio.h>

static fh_nav_status walk(fh_solo *solo, fh_nav *nav, fh_pawn_id id) {
    fh_nav_steering steering = {FH_NAV_WALKING};
    for (fh_pawn pawn; steering.status == FH_NAV_WALKING && fh_solo_pawn(solo, id, &pawn);) {
        fh_nav_update(nav, &pawn, 1, 1.0F / 60);
        steering = fh_nav_steer(nav, id);
        fh_solo_input(solo, id, &steering.input, NULL);
        fh_solo_tick(solo);
    }
    return steering.status;
}

int main(void) {
    fh_error error = {FH_OK, "the pawn did not arrive"};
    fh_solo_def def = fh_solo_defaults();
    fh_solo *solo = fh_solo_create(&def, &error);
    fh_nav *nav = solo ? fh_nav_create(fh_solo_world(solo), NULL, &error) : NULL;
    fh_pawn_id id = nav ? fh_solo_spawn(solo, fh_point_at(0, 0, 0), 0, &error) : 0;
    fh_nav_goal goal = {.position = fh_point_at(-11, 3, -16), .eight_way = true};
    bool arrived = id && fh_nav_go(nav, id, &goal, &error) && walk(solo, nav, id) == FH_NAV_ARRIVED;
    puts(arrived ? "arrived" : error.message);
    fh_nav_destroy(nav);
    fh_solo_destroy(solo);
    return arrived ? 0 : 1;
}

/* Takes the place of libfoothold-nav, so that a game whose server has walkers still links. A page
 * has no Recast, so no navigator can be made, and the rest is what one with no mesh would do. */
#include "shared/base/report.h"

#include <foothold/nav.h>

static bool refuse(fh_error *error) {
    return fh_fail(error, FH_ERROR_NOT_FOUND, "there is no navigation in a browser");
}

fh_nav_def fh_nav_defaults(void) {
    return (fh_nav_def){0};
}

fh_nav *fh_nav_create(const fh_world *world, const fh_nav_def *def, fh_error *error) {
    (void)world, (void)def;
    (void)refuse(error);
    return NULL;
}

void fh_nav_destroy(fh_nav *nav) {
    (void)nav;
}

bool fh_nav_is_stale(const fh_nav *nav, const fh_world *world) {
    (void)nav, (void)world;
    return false;
}

bool fh_nav_rebake(fh_nav *nav, const fh_world *world, fh_error *error) {
    (void)nav, (void)world;
    return refuse(error);
}

bool fh_nav_nearest(fh_nav *nav, fh_point point, fh_point *place) {
    (void)nav, (void)point, (void)place;
    return false;
}

bool fh_nav_random_place(fh_nav *nav, fh_point from, fh_point *place) {
    (void)nav, (void)from, (void)place;
    return false;
}

int fh_nav_find_path(fh_nav *nav, fh_point from, fh_point to, fh_nav_waypoint *waypoints,
                     int capacity) {
    (void)nav, (void)from, (void)to, (void)waypoints, (void)capacity;
    return 0;
}

bool fh_nav_go(fh_nav *nav, fh_pawn_id pawn, const fh_nav_goal *goal, fh_error *error) {
    (void)nav, (void)pawn, (void)goal;
    return refuse(error);
}

void fh_nav_forget(fh_nav *nav, fh_pawn_id pawn) {
    (void)nav, (void)pawn;
}

void fh_nav_update(fh_nav *nav, const fh_pawn *pawns, int count, float seconds) {
    (void)nav, (void)pawns, (void)count, (void)seconds;
}

fh_nav_steering fh_nav_steer(const fh_nav *nav, fh_pawn_id pawn) {
    (void)nav, (void)pawn;
    return (fh_nav_steering){FH_NAV_IDLE};
}

int fh_nav_path(fh_nav *nav, fh_pawn_id pawn, fh_nav_waypoint *waypoints, int capacity) {
    (void)nav, (void)pawn, (void)waypoints, (void)capacity;
    return 0;
}

void fh_nav_draw(const fh_nav *nav, const fh_nav_drawer *drawer) {
    (void)nav, (void)drawer;
}

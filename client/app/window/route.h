/* Click to move: the navigator steers the player's own pawn, as input like any other. */
#ifndef FH_WINDOW_ROUTE_H
#define FH_WINDOW_ROUTE_H

#include "client/app/venue/venue.h"
#include "client/app/window/sketch.h"

#include <foothold/nav.h>

/* Start from zero. */
typedef struct fh_route {
    fh_level *level; /* that was baked, or that failed to be */
    fh_nav *nav;
    fh_error failure;
    bool is_walking;
    fh_pawn_id walker;
    fh_point goal;
} fh_route;

/* Bakes the venue's world, unless that was done or tried already. */
bool fh_route_prepare(fh_route *route, const fh_venue *venue, fh_error *error);
/* It must be prepared, and the venue must have a pawn. */
void fh_route_go(fh_route *route, const fh_venue *venue, fh_point goal);
/* Replaces `input` while it walks; moving by hand takes over. When a walk ends short of its goal,
 * it returns why, and otherwise NULL. */
const char *fh_route_steer(fh_route *route, const fh_venue *venue, fh_input *input);
void fh_route_stop(fh_route *route);
void fh_route_free(fh_route *route);

void fh_route_draw_path(const fh_route *route, fh_sketch *sketch);
/* Only what the camera shows, and is near its focus. */
void fh_route_draw_mesh(const fh_route *route, const fh_camera *camera, fh_sketch *sketch);

#endif

/* Click to move: the navigator steers the player's own pawn, as input like any other. */
#ifndef FH_WINDOW_ROUTE_H
#define FH_WINDOW_ROUTE_H

#include "client/source/source.h"
#include "client/window/sketch.h"

#include <foothold/nav.h>

/* Start from zero. */
typedef struct fh_route {
    fh_level *level; /* with the next, what was baked */
    uint64_t version;
    /* Baking can take seconds, so a thread does it, on a copy of the world. `nav` and `failure` are
     * that thread's until it is gone. */
    struct fh_thread *bake;
    fh_world *world;
    fh_nav *nav;
    fh_error failure; /* if there is neither */

    bool has_goal, is_walking;
    fh_pawn_id walker;
    fh_point goal;
} fh_route;

/* Starts or finishes baking the session source's world. True once there is a mesh. */
bool fh_route_prepare(fh_route *route, const fh_session_source *source);
/* The pawn sets off once the mesh is ready. It is baked again if the world has changed. */
void fh_route_go(fh_route *route, const fh_session_source *source, fh_point goal);
/* Replaces `input` while it walks; moving by hand takes over. When a walk ends short of its goal,
 * it returns why, and otherwise NULL. */
const char *fh_route_steer(fh_route *route, const fh_session_source *source, fh_input *input);
void fh_route_stop(fh_route *route);
void fh_route_free(fh_route *route);

void fh_route_draw_path(const fh_route *route, fh_sketch *sketch);
/* Only what the camera shows, and is near its focus. */
void fh_route_draw_mesh(const fh_route *route, const fh_camera *camera, fh_sketch *sketch);

#endif

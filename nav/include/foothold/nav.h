/* Path-finding, as a producer of input. It runs outside the step and under any back end: show it
 * the pawns before each tick, and hand each walker's steering to that walker's pawn.
 *
 * This is libfoothold-nav. Link it ahead of libfoothold. */
#ifndef FOOTHOLD_NAV_H
#define FOOTHOLD_NAV_H

#include <foothold/world.h>

FH_BEGIN_C

/* A navigation mesh, and the walkers on it. */
typedef struct fh_nav fh_nav;

typedef struct fh_nav_def {
    float cell_size; /* how finely the level is sampled; 0 picks one from its size */
    bool links; /* ledges to mantle or drop from, ladders, pads, teleporters, doors and lifts */
    float max_drop;
    bool avoidance;
    int searches_an_update; /* walkers beyond these wait for the next update */
    /* A walker that may be cheap moves fully within `near_distance` of a pawn that is not a walker,
     * and within `sight_distance` of one that has a clear line to it. */
    float near_distance, sight_distance;
    uint64_t seed; /* of random places */
} fh_nav_def;

FH_API fh_nav_def fh_nav_defaults(void);
/* Bakes the world's still solids as they are now, for a pawn with its common settings. It keeps no
 * pointer to the world. `def` may be NULL. */
FH_API fh_nav *fh_nav_create(const fh_world *world, const fh_nav_def *def, fh_error *error);
FH_API void fh_nav_destroy(fh_nav *nav);
/* Whether solids or settings have changed since the mesh was baked, so that it may be wrong. */
FH_API bool fh_nav_is_stale(const fh_nav *nav, const fh_world *world);
/* Bakes again, after such a change or for another level. Walkers keep their goals. */
FH_API bool fh_nav_rebake(fh_nav *nav, const fh_world *world, fh_error *error);

/* ---- Places and paths ---- */

/* How a waypoint is reached from the one before it. */
typedef enum fh_nav_passage {
    FH_NAV_WALK,
    FH_NAV_MANTLE,
    FH_NAV_DROP,
    FH_NAV_LADDER,
    FH_NAV_LAUNCH,
    FH_NAV_TELEPORT,
    FH_NAV_DOOR, /* from beside it, or from the button that opens it */
    FH_NAV_LIFT
} fh_nav_passage;

typedef struct fh_nav_waypoint {
    fh_point position;
    fh_nav_passage passage;
} fh_nav_waypoint;

/* The place on the mesh that is nearest to a point. False if there is none within 2 m. */
FH_API bool fh_nav_nearest(fh_nav *nav, fh_point point, fh_point *place);
/* A place that can be reached from `from`, chosen evenly over the largest such area whose places
 * all lead to each other. So it is never in a pit with no way out, unless `from` is. */
FH_API bool fh_nav_random_place(fh_nav *nav, fh_point from, fh_point *place);
/* Stores up to `capacity` waypoints, `from` first. Returns how many, or 0 if there is no way. */
FH_API int fh_nav_find_path(fh_nav *nav, fh_point from, fh_point to, fh_nav_waypoint *waypoints,
                            int capacity);

/* ---- Walkers ---- */

typedef struct fh_nav_goal {
    fh_point position;
    bool wander;       /* go from one random place to the next for ever, and ignore `position` */
    bool eight_way;    /* hold the eight keys, counted from `view_yaw`, in long straight legs */
    float view_yaw;    /* passed on in the input */
    float pace;        /* the share of full speed; 0 means 1 */
    bool approach;     /* if it cannot be reached, first go as near as possible */
    bool may_be_cheap; /* nav-walk while far or unseen; only for a back end that takes orders */
} fh_nav_goal;

typedef enum fh_nav_status {
    FH_NAV_IDLE, /* the pawn is not a walker */
    FH_NAV_WALKING,
    FH_NAV_ARRIVED,
    FH_NAV_UNREACHABLE, /* the mesh has no way there */
    FH_NAV_STUCK        /* it has one, but the pawn has stopped getting closer */
} fh_nav_status;

typedef struct fh_nav_steering {
    fh_nav_status status;
    fh_input input;        /* neutral unless it is walking */
    const fh_order *order; /* if not NULL, give it to the pawn: it changes to or from nav-walking */
} fh_nav_steering;

/* Makes the pawn a walker, or gives it another goal. The search happens in the next update. */
FH_API bool fh_nav_go(fh_nav *nav, fh_pawn_id pawn, const fh_nav_goal *goal, fh_error *error);
/* The pawn is a walker no more. It keeps its mode and its last input until you change them. */
FH_API void fh_nav_forget(fh_nav *nav, fh_pawn_id pawn);
/* Steers every walker among `pawns`, and avoids all of them. Call it before each tick if you can,
 * or else each frame; `seconds` have passed since the last call. */
FH_API void fh_nav_update(fh_nav *nav, const fh_pawn *pawns, int count, float seconds);
/* What the last update decided. Use it once, since it may hold a press or an order. */
FH_API fh_nav_steering fh_nav_steer(const fh_nav *nav, fh_pawn_id pawn);
/* The rest of a walker's path, from where it is. Returns how many waypoints were stored. */
FH_API int fh_nav_path(fh_nav *nav, fh_pawn_id pawn, fh_nav_waypoint *waypoints, int capacity);

/* ---- Drawing ---- */

/* Any function may be NULL. */
typedef struct fh_nav_drawer {
    void (*triangle)(void *user, const fh_point corners[3]);
    void (*edge)(void *user, fh_point from, fh_point to); /* where the mesh ends */
    void (*link)(void *user, fh_point from, fh_point to, fh_nav_passage passage);
    void *user;
} fh_nav_drawer;

/* The mesh changes only when it is baked, so keep what this gives. */
FH_API void fh_nav_draw(const fh_nav *nav, const fh_nav_drawer *drawer);

FH_END_C
#endif

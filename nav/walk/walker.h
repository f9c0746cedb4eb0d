/* One walker, and what it is steered with. Places are the mesh's local ones. */
#ifndef FH_NAV_WALK_WALKER_H
#define FH_NAV_WALK_WALKER_H

#include "nav/mesh/mesh.h"
#include "shared/base/limits.h"

typedef enum fh_phase {
    FH_PHASE_SEARCH, /* it has no route */
    FH_PHASE_FOLLOW,
    FH_PHASE_ENTER_LINK,
    FH_PHASE_RIDE_LINK,
    FH_PHASE_WRIGGLE, /* a short step aside, to come free */
    FH_PHASE_BRAKE,
    FH_PHASE_DONE
} fh_phase;

/* A stretch of eight-way walking with one key held. */
typedef struct fh_leg {
    int key;        /* 0 for no leg */
    bool is_guided; /* a guide bends the key */
    fh_vec3 direction, end;
    int32_t guide; /* the one that the pawn was in when it was planned */
    bool is_dodge;
} fh_leg;

enum { FH_CORNERS_AHEAD = 7 };

/* The next corners of a route, moved a little into the open. */
typedef struct fh_path_ahead {
    fh_corner corners[FH_CORNERS_AHEAD];
    int count;
    bool stops; /* the last corner is the goal, or starts a link */
} fh_path_ahead;

/* How a walker is getting on. */
typedef struct fh_progress {
    float check_in;              /* seconds */
    float least_left, best_left; /* metres of path: since the last setback, and ever */
    int idle_checks, setbacks;
} fh_progress;

typedef struct fh_walker {
    fh_nav_goal goal;
    bool has_place; /* a wanderer has chosen `goal.position` */
    fh_nav_steering steering;

    fh_phase phase;
    float phase_seconds;
    fh_route *route;
    fh_search outcome;
    float leeway;     /* how far from its route it may be */
    float ground_y;   /* where it last stood */
    fh_nav_link link; /* that it is passing */
    int32_t warps;    /* of its pawn, as it entered that */
    /* A door whose button it has pressed, and that it makes for in place of its goal; or zero. */
    fh_nav_link door_link;
    fh_solid_id pressed_door; /* the last, and how often in a row */
    int presses;
    fh_vec3 wriggle;
    fh_progress progress;

    uint32_t way_polygon; /* where `way` was read, or 0 */
    float way_seconds;
    fh_path_ahead way;

    fh_leg leg;
    int held_key;

    float dodge_in;   /* seconds */
    float dodge_turn; /* degrees */
    float dodge_slowing;
    bool is_hemmed_in; /* by other pawns, when it last looked */
    fh_vec3 jam_place;
    float jam_seconds, yield_for;

    float watch_in; /* seconds */
    bool is_watched, nears_link, has_been_cheap;
    float cheap_too_long; /* seconds since it should have gone back to walking */
    float full_for;       /* seconds for which it may not be cheap */
} fh_walker;

/* A pawn as the others see it. */
typedef struct fh_nav_neighbour {
    fh_vec3 at, velocity;
    float radius, height;
    int next; /* in its bucket */
} fh_nav_neighbour;

enum { FH_CROWD_BUCKETS = 4096 };

struct fh_nav {
    fh_nav_def def;
    fh_navmesh mesh;
    fh_random random;
    fh_list ids; /* of fh_pawn_id, in order; apart from the walkers, so that searching is quick */
    fh_list walkers;    /* of fh_walker, in the same order */
    float right_of_way; /* a yaw; see fh_gives_way */
    int searches_left;
    int first_served; /* the pawn's index at which an update starts, so that none starves */

    fh_list neighbours; /* of fh_nav_neighbour: one for each pawn of this update, or none */
    int buckets[FH_CROWD_BUCKETS];
    fh_list watchers; /* of fh_point: the eyes of the pawns that are not walkers */

    fh_route *spare_route;
    fh_corner corners[FH_MAX_PATH_CORNERS]; /* scratch */
};

/* One walker during one update. */
typedef struct fh_steerer {
    fh_nav *nav;
    fh_walker *walker;
    const fh_pawn *pawn;
    int index; /* among the neighbours */
    const fh_settings *settings;
    float seconds;
    float speed; /* that it walks at */
    fh_vec3 at, velocity;
    fh_nav_point spot; /* on its route; nowhere unless it is following one */
} fh_steerer;

static inline float fh_walker_pace(const fh_walker *walker) {
    return walker->goal.pace > 0 ? walker->goal.pace : 1;
}

/* follow.c */
void fh_walker_restart(fh_walker *walker);
void fh_walker_steer(fh_steerer *s);
void fh_walker_push(const fh_steerer *s, fh_vec3 move);

/* doors.c: one update of a walker in the link of a door or a lift. */
typedef enum fh_door_progress {
    FH_DOOR_PENDING,
    FH_DOOR_PRESSED, /* its button has opened it */
    FH_DOOR_OVER     /* passed, or given up */
} fh_door_progress;

fh_door_progress fh_pass_door(const fh_steerer *s);

/* eight_way.c */
/* The way that a key leads, before guides. */
fh_vec3 fh_key_direction(const fh_walker *walker, int key);
int fh_nearest_key(const fh_walker *walker, fh_vec3 direction);
/* Puts a key in the walker's input. A guide bends it only in a guided leg. */
void fh_press_key(const fh_steerer *s, int key);
bool fh_leg_is_over(const fh_steerer *s);
void fh_plan_leg(const fh_steerer *s, const fh_path_ahead *way);
/* Holds a key for a distance, in place of the present leg. */
void fh_start_leg(const fh_steerer *s, int key, bool is_guided, float length);

/* avoid.c */
void fh_crowd_index(fh_nav *nav, const fh_pawn *pawns, int count, float seconds);
/* Whether a walker bound along `bearing` should back out of a jam. */
bool fh_gives_way(const fh_steerer *s, fh_vec3 bearing);
/* Now and then, sets the walker's dodge for going along `direction`, at most `distance`. Returns
 * whether it did. */
bool fh_dodge(const fh_steerer *s, fh_vec3 direction, float distance);

/* cheap.c */
void fh_choose_mode(const fh_steerer *s);

#endif

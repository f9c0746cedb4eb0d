/* Choosing what a bot on foot does next. */
#ifndef FH_BOT_GOAL_H
#define FH_BOT_GOAL_H

#include "shared/base/hash.h"

#include <foothold/world.h>

/* The sphere in which a bot plays. With no radius it is the whole level. */
typedef struct fh_bot_area {
    fh_point centre;
    float radius;
} fh_bot_area;

static inline bool fh_bot_area_holds(fh_bot_area area, fh_point point) {
    return area.radius <= 0 || fh_length(fh_between(area.centre, point)) <= area.radius;
}

typedef enum fh_goal_kind {
    FH_GOAL_REST,
    FH_GOAL_ROAM,     /* along `direction` */
    FH_GOAL_LEDGE,    /* to the wall at `target`, and up it */
    FH_GOAL_GUIDE,    /* to `target`, and then along `direction` */
    FH_GOAL_PLATFORM, /* onto `solid`, which may be a body */
    FH_GOAL_WATER,    /* to `target` */
    FH_GOAL_VOLUME, /* to `target`, and on through it, or through the door `solid` that it opens */
    FH_GOAL_USE,    /* to `solid`: a door, a button or a vehicle */
    FH_GOAL_PUSH    /* against `solid`, a body */
} fh_goal_kind;

typedef struct fh_bot_goal {
    fh_goal_kind kind;
    fh_point target;
    fh_vec3 direction;
    fh_solid_id solid;
    float seconds_left;
} fh_bot_goal;

/* It is found by looking at the level around the pawn. */
fh_bot_goal fh_goal_choose(const fh_pawn *pawn, fh_bot_area area, fh_random *random);
/* Through a door that has been opened, or if that is a button, through the door that it opens. */
fh_bot_goal fh_goal_through_door(const fh_pawn *pawn, fh_solid_id opened);

#endif

/* What a bot sets out to do next, found by looking at the level around it. */
#ifndef FH_BOT_GOAL_H
#define FH_BOT_GOAL_H

#include "shared/base/hash.h"

#include <foothold/world.h>

typedef enum fh_goal_kind {
    FH_GOAL_REST,
    FH_GOAL_ROAM,     /* along `direction` */
    FH_GOAL_LEDGE,    /* to the wall at `target`, and up it */
    FH_GOAL_GUIDE,    /* to `target`, and then along `direction` */
    FH_GOAL_PLATFORM, /* onto `solid` */
    FH_GOAL_WATER,    /* to `target` */
    FH_GOAL_VOLUME    /* to `target`, and on through it */
} fh_goal_kind;

typedef struct fh_bot_goal {
    fh_goal_kind kind;
    fh_point target;
    fh_vec3 direction;
    fh_solid_id solid;
    float seconds_left;
} fh_bot_goal;

fh_bot_goal fh_goal_choose(const fh_pawn *pawn, fh_random *random);

#endif

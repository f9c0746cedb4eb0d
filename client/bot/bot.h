/* A seeded player for any level. It walks with keys, a stick or a mouse, jumps, dashes and
 * crouches, and seeks out guides, ledges, platforms, water and tagged volumes. */
#ifndef FH_BOT_BOT_H
#define FH_BOT_BOT_H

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

/* What a bot sets out to do next, found by looking at the level around it. */
fh_bot_goal fh_goal_choose(const fh_pawn *pawn, fh_random *random);

typedef enum fh_bot_device { FH_BOT_KEYS, FH_BOT_STICK, FH_BOT_MOUSE } fh_bot_device;

/* Plain data, with nothing to free. Times are the seconds that are left. */
typedef struct fh_bot {
    bool may_press; /* clear it to stop jumps and dashes */
    fh_random random;
    fh_bot_goal goal;
    fh_bot_device device;
    float stick_tilt;
    float heading; /* the yaw that it steers along */
    float view_pitch;
    int key;
    fh_point last_position;
    float blocked_for;
    float detour_time, detour_heading;
    float key_time, look_time, crouch_time, jump_rest_time;
} fh_bot;

/* Each `player` of a seed plays differently. */
fh_bot fh_bot_from(uint64_t seed, uint32_t player);
/* The input for the next `seconds`, which should be a tick or a frame. */
fh_input fh_bot_play(fh_bot *bot, const fh_pawn *pawn, float seconds);

#endif

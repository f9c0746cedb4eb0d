/* A seeded player for any level. It walks with keys, a stick or a mouse, jumps, dashes and
 * crouches, and seeks out guides, ledges, platforms, water, volumes and doors. It pushes, rides and
 * drives bodies. */
#ifndef FH_BOT_BOT_H
#define FH_BOT_BOT_H

#include "client/bot/drive.h"

typedef enum fh_bot_device { FH_BOT_KEYS, FH_BOT_STICK, FH_BOT_MOUSE } fh_bot_device;

/* Plain data, with nothing to free. Times are the seconds that are left. */
typedef struct fh_bot {
    bool may_press; /* clear it to stop jumps, dashes and `use` */
    fh_bot_area area;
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
    float key_time, look_time, crouch_time, jump_rest_time, use_rest_time;
    bool is_seated;
    fh_bot_driver driver;
} fh_bot;

/* Each `player` of a seed plays differently. */
fh_bot fh_bot_from(uint64_t seed, uint32_t player);
/* The input for the next `seconds`, which should be a tick or a frame. */
fh_input fh_bot_play(fh_bot *bot, const fh_pawn *pawn, float seconds);

#endif

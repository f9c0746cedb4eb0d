/* A bot in a vehicle. It looks at where it wants to go, and also steers toward that, so the same
 * input serves a car, a drone and most of a game's own. */
#ifndef FH_BOT_DRIVE_H
#define FH_BOT_DRIVE_H

#include "client/bot/goal.h"

/* Times are the seconds that are left. */
typedef struct fh_bot_driver {
    float trip_time; /* then it leaves */
    bool parks;      /* first */
    fh_point target;
    float target_time; /* then it chooses another */
    float throttle;
    float blocked_for, reverse_time;
} fh_bot_driver;

/* For a bot that has just boarded. */
fh_bot_driver fh_bot_driver_from(fh_random *random);
/* At the end of the trip it presses `use` in every call. */
fh_input fh_bot_drive(fh_bot_driver *driver, const fh_pawn *pawn, fh_bot_area area,
                      fh_random *random, float seconds);

#endif

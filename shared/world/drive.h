/* A drive is the motion of a solid from one tick on. In doubles, to stay smooth after years. */
#ifndef FH_WORLD_DRIVE_H
#define FH_WORLD_DRIVE_H

#include "shared/collision/platform.h"

typedef struct fh_drive {
    fh_tick tick;
    fh_pose from;
    fh_solid_motion motion;
    bool one_way; /* it stays at the far end, and with no speed is there at once */
    struct fh_drive *earlier;
    uint32_t revision; /* of its change */
    /* In place of a motion, a door is shut, or was asked to open at `tick`. How far open it was
     * then is counted in ticks of its travel, so that every end works it out to the same bits. */
    const fh_door *door;
    bool is_asked;
    int32_t opening;
} fh_drive;

fh_pose fh_drive_pose(const fh_drive *drive, int tick_rate, fh_tick tick, float fraction);
/* Puts a platform where the drive has it in a tick. */
void fh_drive_place(const fh_drive *drive, int tick_rate, fh_tick tick, fh_platform *platform);

/* How many ticks a door takes to open, and to shut. */
int32_t fh_door_travel_ticks(const fh_drive *drive, int tick_rate);
int32_t fh_door_opening(const fh_drive *drive, int tick_rate, fh_tick tick);
/* False while it opens, and while it is open and not about to shut. */
bool fh_door_needs_asking(const fh_drive *drive, int tick_rate, fh_tick tick);

/* A solid's drives form a list, latest first. Of two for one tick, the one added last counts. */
void fh_drives_add(fh_drive **latest, fh_drive *drive);
void fh_drives_remove(fh_drive **latest, const fh_drive *drive);

#endif

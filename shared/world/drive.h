/* A drive is the motion of a solid from one tick on. In doubles, to stay smooth after years. */
#ifndef FH_WORLD_DRIVE_H
#define FH_WORLD_DRIVE_H

#include "shared/level/cooked.h"

#include <foothold/world.h>

typedef struct fh_drive {
    fh_tick tick;
    fh_pose from;
    fh_solid_motion motion;
    bool one_way; /* it stays at the far end, and with no speed is there at once */
    struct fh_drive *earlier;
    uint32_t revision; /* of its change */
} fh_drive;

/* How much of the way to its far end the solid is. */
double fh_drive_share(const fh_drive *drive, double seconds);
fh_pose fh_drive_pose(const fh_drive *drive, double seconds);
double fh_drive_seconds(const fh_drive *drive, int tick_rate, fh_tick tick, float fraction);

/* A solid's drives form a list, latest first. Of two for one tick, the one added last counts. */
void fh_drives_add(fh_drive **latest, fh_drive *drive);
void fh_drives_remove(fh_drive **latest, const fh_drive *drive);

#endif

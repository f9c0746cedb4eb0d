#include "shared/world/drive.h"

#include "shared/math/round.h"

double fh_drive_share(const fh_drive *drive, double seconds) {
    const fh_solid_motion *motion = &drive->motion;
    if (motion->speed <= 0 || fh_same_point(motion->to, drive->from.position)) {
        return drive->one_way;
    }
    double way = fh_length(fh_between(drive->from.position, motion->to)) / motion->speed;
    if (drive->one_way) {
        return seconds < way ? seconds / way : 1;
    }
    double leg = way + motion->pause;
    double phase = fmod(seconds, 2 * leg);
    double along = (phase < leg ? phase : phase - leg) / way;
    along = along < 1 ? along : 1;
    return phase < leg ? along : 1 - along;
}

static int32_t part_way(int32_t from, int32_t to, double share) {
    return from + fh_round(((double)to - from) * share, INT32_MAX);
}

fh_pose fh_drive_pose(const fh_drive *drive, double seconds) {
    double share = fh_drive_share(drive, seconds);
    fh_point from = drive->from.position;
    fh_point to = drive->motion.to;
    double yaw = fmod(drive->from.yaw + drive->motion.spin * seconds, 360);
    return (fh_pose){{part_way(from.x, to.x, share), part_way(from.y, to.y, share),
                      part_way(from.z, to.z, share)},
                     fh_wrap_degrees((float)yaw)};
}

double fh_drive_seconds(const fh_drive *drive, int tick_rate, fh_tick tick, float fraction) {
    double ticks = tick < drive->tick ? 0 : (double)(tick - drive->tick) + fraction;
    return ticks > 0 ? ticks / tick_rate : 0;
}

void fh_drives_add(fh_drive **latest, fh_drive *drive) {
    while (*latest && (*latest)->tick > drive->tick) {
        latest = &(*latest)->earlier;
    }
    drive->earlier = *latest;
    *latest = drive;
}

void fh_drives_remove(fh_drive **latest, const fh_drive *drive) {
    while (*latest != drive) {
        latest = &(*latest)->earlier;
    }
    *latest = drive->earlier;
}

#include "shared/world/drive.h"

#include "shared/level/space.h"
#include "shared/math/round.h"

/* Whatever its wait, so that a pawn that holds a door open does not ask in every tick. */
#define LEAST_OPEN_SECONDS 0.25
/* A door that is held open is asked again this long before it would shut, so that other players
 * hear of it before they see it start to. */
#define RENEWAL_SECONDS 0.5

static double ticks_since(const fh_drive *drive, fh_tick tick, float fraction) {
    double ticks = tick < drive->tick ? 0 : (double)(tick - drive->tick) + fraction;
    return ticks > 0 ? ticks : 0;
}

/* ---- Doors ---- */

int32_t fh_door_travel_ticks(const fh_drive *drive, int tick_rate) {
    const fh_door *door = drive->door;
    double way = door->angle != 0 ? fabsf(door->angle)
                                  : fh_length(fh_between(drive->from.position, door->to));
    int32_t ticks = fh_round(way / door->speed * tick_rate, INT32_MAX);
    return ticks > 1 ? ticks : 1;
}

static int32_t open_ticks(const fh_door *door, int tick_rate) {
    return fh_round((door->wait > LEAST_OPEN_SECONDS ? door->wait : LEAST_OPEN_SECONDS) * tick_rate,
                    INT32_MAX);
}

/* After it was asked. */
static double ticks_until_shutting(const fh_drive *drive, int tick_rate) {
    return (double)fh_door_travel_ticks(drive, tick_rate) - drive->opening +
           open_ticks(drive->door, tick_rate);
}

static double opening_after(const fh_drive *drive, int tick_rate, double ticks) {
    if (!drive->is_asked) {
        return 0;
    }
    double whole = fh_door_travel_ticks(drive, tick_rate);
    double shutting = drive->door->stays_open ? 0 : ticks - ticks_until_shutting(drive, tick_rate);
    if (shutting > 0) {
        return shutting < whole ? whole - shutting : 0;
    }
    return drive->opening + ticks < whole ? drive->opening + ticks : whole;
}

int32_t fh_door_opening(const fh_drive *drive, int tick_rate, fh_tick tick) {
    return (int32_t)opening_after(drive, tick_rate, ticks_since(drive, tick, 0));
}

bool fh_door_needs_asking(const fh_drive *drive, int tick_rate, fh_tick tick) {
    if (!drive->is_asked || drive->door->stays_open) {
        return !drive->is_asked;
    }
    double early = open_ticks(drive->door, tick_rate) / 2.0;
    early = early < RENEWAL_SECONDS * tick_rate ? early : RENEWAL_SECONDS * tick_rate;
    return ticks_since(drive, tick, 0) >= ticks_until_shutting(drive, tick_rate) - early;
}

/* ---- Travel ---- */

/* How much of the way to `to` a solid is that has no path. */
static double share_after(const fh_drive *drive, double seconds) {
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

static int legs_of(const fh_solid_motion *motion) {
    return motion->loop ? motion->path_count + 1 : 2 * motion->path_count;
}

/* Where it is after that many legs of a round. */
static fh_waypoint stop_after(const fh_drive *drive, int legs) {
    const fh_solid_motion *motion = &drive->motion;
    int point = legs <= motion->path_count ? legs : legs_of(motion) - legs;
    return point == 0 ? (fh_waypoint){drive->from.position, motion->pause}
                      : motion->path[point - 1];
}

static double leg_seconds(const fh_drive *drive, fh_waypoint from, fh_waypoint to) {
    return fh_dlength(fh_dvec_between(from.position, to.position)) / FH_GRID / drive->motion.speed;
}

/* From where it started, on the grid. */
static fh_dvec along_path(const fh_drive *drive, double seconds) {
    const int legs = legs_of(&drive->motion);
    double round = 0;
    for (int leg = 0; leg < legs; leg++) {
        fh_waypoint to = stop_after(drive, leg + 1);
        round += leg_seconds(drive, stop_after(drive, leg), to) + to.pause;
    }
    double left = round > 0 ? fmod(seconds, round) : 0;
    for (int leg = 0; leg < legs; leg++) {
        fh_waypoint from = stop_after(drive, leg), to = stop_after(drive, leg + 1);
        double way = leg_seconds(drive, from, to);
        if (left < way + to.pause) {
            return fh_dadd_scaled(fh_dvec_between(drive->from.position, from.position),
                                  fh_dvec_between(from.position, to.position),
                                  left < way ? left / way : 1);
        }
        left -= way + to.pause;
    }
    return (fh_dvec){0, 0, 0};
}

/* ---- Poses ---- */

/* What a drive has done by some moment. */
typedef struct progress {
    double share;   /* of the way to `to` */
    fh_dvec travel; /* on the grid */
    double degrees;
} progress;

static fh_point far_end(const fh_drive *drive) {
    return drive->door ? drive->door->to : drive->motion.to;
}

static progress progress_after(const fh_drive *drive, int tick_rate, double ticks) {
    const fh_solid_motion *motion = &drive->motion;
    const double seconds = ticks / tick_rate;
    progress done = {.degrees = motion->spin * seconds};
    if (motion->swing != 0) {
        double phase = fmod(seconds, motion->period) / motion->period;
        done.degrees = motion->swing * fh_sin((float)(360 * phase));
    }
    if (drive->door) {
        done.share =
            opening_after(drive, tick_rate, ticks) / fh_door_travel_ticks(drive, tick_rate);
        done.degrees = drive->door->angle * done.share;
    } else if (motion->path_count == 0) {
        done.share = share_after(drive, seconds);
    }
    done.travel =
        motion->path_count > 0
            ? along_path(drive, seconds)
            : fh_dscale(fh_dvec_between(drive->from.position, far_end(drive)), done.share);
    return done;
}

static fh_vec3 axis_of(const fh_drive *drive) {
    fh_vec3 axis = drive->door && drive->door->angle != 0 ? drive->door->axis : drive->motion.axis;
    return fh_is_zero(axis) ? fh_vec(0, 1, 0) : axis;
}

static fh_point shifted(fh_point point, fh_dvec by) {
    const int32_t most = FH_MAX_COORDINATE;
    return (fh_point){fh_clamp_int((int64_t)point.x + fh_round(by.x, INT32_MAX), -most, most),
                      fh_clamp_int((int64_t)point.y + fh_round(by.y, INT32_MAX), -most, most),
                      fh_clamp_int((int64_t)point.z + fh_round(by.z, INT32_MAX), -most, most)};
}

/* Where it is as the drive starts. */
static fh_point pivot_of(const fh_drive *drive) {
    if (drive->door) {
        return drive->door->pivot;
    }
    return drive->motion.has_pivot ? drive->motion.pivot : drive->from.position;
}

static fh_pose pose_after(const fh_drive *drive, const progress *done) {
    fh_pose pose = drive->from;
    fh_vec3 axis = axis_of(drive);
    fh_vec3 arm = fh_between(pivot_of(drive), pose.position);
    pose.position = shifted(pose.position, done->travel);
    if (pose.is_tilted || !fh_is_upright(axis) || !fh_is_zero(arm)) {
        pose = fh_pose_turned(pose, arm, axis, (float)fmod(done->degrees, 360));
    }
    if (!pose.is_tilted) {
        pose.yaw = fh_wrap_degrees((float)fmod(drive->from.yaw + axis.y * done->degrees, 360));
    }
    return pose;
}

fh_pose fh_drive_pose(const fh_drive *drive, int tick_rate, fh_tick tick, float fraction) {
    progress done = progress_after(drive, tick_rate, ticks_since(drive, tick, fraction));
    return pose_after(drive, &done);
}

void fh_drive_place(const fh_drive *drive, int tick_rate, fh_tick tick, fh_platform *platform) {
    progress done[2];
    fh_point pivots[2];
    for (int edge = FH_TICK_START; edge <= FH_TICK_END; edge++) {
        done[edge] = progress_after(drive, tick_rate, ticks_since(drive, tick + (fh_tick)edge, 0));
        platform->poses[edge] = pose_after(drive, &done[edge]);
        pivots[edge] = shifted(pivot_of(drive), done[edge].travel);
    }
    platform->axis = axis_of(drive);
    platform->arm = fh_between(pivots[0], platform->poses[0].position);
    platform->shift = fh_between(pivots[0], pivots[1]);
    if (drive->motion.spin != 0) {
        platform->spin = tick >= drive->tick ? drive->motion.spin : 0;
        platform->turn = platform->spin * (1 / (float)tick_rate);
    } else {
        platform->turn = (float)(done[1].degrees - done[0].degrees);
        platform->spin = platform->turn * (float)tick_rate;
    }
    platform->velocity = drive->motion.path_count > 0
                             ? fh_dvec_narrow(fh_dscale(fh_dsub(done[1].travel, done[0].travel),
                                                        (double)tick_rate / FH_GRID))
                             : fh_scale(fh_between(drive->from.position, far_end(drive)),
                                        (float)((done[1].share - done[0].share) * tick_rate));
    platform->velocity =
        fh_platform_velocity(platform, fh_between(pivots[1], platform->poses[1].position));
    fh_platform_bound(platform);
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

#include "shared/level/motion.h"

#include "shared/base/limits.h"
#include "shared/base/report.h"
#include "shared/level/label.h"
#include "shared/level/space.h"

#define LEAST_PERIOD 0.1
#define LEAST_DOOR_SPEED 0.001

enum { MOTION_LOOPS = 1, MOTION_HAS_PIVOT = 2 };

static bool place(const double xyz[3], const char *what, fh_point *out, fh_error *error) {
    return fh_transform_place(&fh_world_transform, fh_dvec_of(xyz), what, out, error);
}

/* The fastest part of a swing is held to the limit of a spin. */
static bool check_swing(double swing, double period, double spin, fh_error *error) {
    if (swing == 0) {
        return true;
    }
    if (spin != 0) {
        return fh_fail(error, FH_ERROR_INVALID, "a solid may spin or swing, but not both");
    }
    return fh_check_range("swing", swing, -180, 180, error) &&
           fh_check_range("period", period, LEAST_PERIOD, FH_MAX_PAUSE, error) &&
           (fabs(swing) * 6.2832 / period <= FH_MAX_SPIN ||
            fh_fail(error, FH_ERROR_LIMIT, "the swing is past the limit of %d degrees a second",
                    FH_MAX_SPIN));
}

static bool cook_turning(const fh_motion_def *def, fh_solid_motion *motion, fh_error *error) {
    fh_vec3 axis;
    fh_point pivot = {0};
    if (!check_swing((float)def->swing, (float)def->period, def->spin, error) ||
        !fh_axis_cook(def->axis, &axis, error) ||
        (def->has_pivot && !place(def->pivot, "pivot", &pivot, error))) {
        return false;
    }
    motion->swing = (float)def->swing;
    if (motion->spin != 0 || motion->swing != 0) {
        motion->has_pivot = def->has_pivot;
        motion->pivot = pivot;
        motion->axis = axis.x == 0 && axis.z == 0 && axis.y > 0 ? fh_vec(0, 0, 0) : axis;
        motion->period = motion->swing != 0 ? (float)def->period : 0;
    }
    return true;
}

/* A loop with no path goes to `to` and back, which is what no loop does. */
static bool cook_path(const fh_motion_def *def, fh_arena *arena, fh_solid_motion *motion,
                      fh_error *error) {
    int count = def->path_count;
    fh_waypoint *path = fh_arena_take(arena, (size_t)count, sizeof *path);
    if (!path) {
        return fh_fail_memory(error);
    }
    for (int i = 0; def->pauses && i <= count; i++) {
        if (!fh_check_range("a pause", def->pauses[i], 0, FH_MAX_PAUSE, error)) {
            return false;
        }
    }
    for (int i = 0; i < count; i++) {
        if (!place(&def->path[3 * (size_t)i], "a point of the path", &path[i].position, error)) {
            return false;
        }
        double usual = def->loop || i == count - 1 ? def->pause : 0;
        path[i].pause = (float)(def->pauses ? def->pauses[i + 1] : usual);
    }
    motion->to = path[count - 1].position;
    motion->pause = (float)(def->pauses ? def->pauses[0] : def->pause);
    motion->path = path;
    motion->path_count = count;
    motion->loop = def->loop;
    return true;
}

bool fh_motion_from_def(const fh_motion_def *def, fh_point position, fh_arena *arena,
                        fh_solid_motion *out, fh_error *error) {
    if (!fh_check_range("speed", def->speed, 0, FH_MAX_SPEED, error) ||
        !fh_check_range("pause", def->pause, 0, FH_MAX_PAUSE, error) ||
        !fh_check_range("spin", def->spin, -FH_MAX_SPIN, FH_MAX_SPIN, error) ||
        !fh_check_count("points of a path", def->path, def->path_count, FH_MAX_SPLINE_POINTS,
                        error)) {
        return false;
    }
    *out = (fh_solid_motion){position, (float)def->speed, (float)def->pause, (float)def->spin};
    if (out->speed > 0 && !(def->path_count > 0 ? cook_path(def, arena, out, error)
                                                : place(def->to, "to", &out->to, error))) {
        return false;
    }
    return cook_turning(def, out, error);
}

bool fh_motion_is_extended(const fh_solid_motion *motion) {
    return motion->path_count > 0 || motion->has_pivot || !fh_is_zero(motion->axis) ||
           motion->swing != 0;
}

void fh_motion_write_extension(fh_byte_writer *writer, const fh_solid_motion *motion) {
    fh_put_uint(writer,
                (motion->loop ? MOTION_LOOPS : 0U) | (motion->has_pivot ? MOTION_HAS_PIVOT : 0U));
    fh_put_point(writer, motion->pivot);
    fh_put_vec3(writer, motion->axis);
    fh_put_float(writer, motion->swing);
    fh_put_float(writer, motion->period);
    fh_put_uint(writer, (uint64_t)motion->path_count);
    for (int i = 0; i < motion->path_count; i++) {
        fh_put_point(writer, motion->path[i].position);
        fh_put_float(writer, motion->path[i].pause);
    }
}

bool fh_motion_read_extension(fh_byte_reader *reader, fh_arena *arena, fh_solid_motion *motion,
                              fh_error *error) {
    uint64_t flags = fh_get_uint(reader, MOTION_LOOPS | MOTION_HAS_PIVOT);
    motion->loop = flags & MOTION_LOOPS;
    motion->has_pivot = flags & MOTION_HAS_PIVOT;
    motion->pivot = fh_get_point(reader);
    motion->axis = fh_get_vec3(reader, -1, 1);
    motion->swing = fh_get_float(reader, -180, 180);
    motion->period = fh_get_float(reader, 0, FH_MAX_PAUSE);
    motion->path_count = fh_get_count(reader, FH_MAX_SPLINE_POINTS);
    fh_waypoint *path = fh_arena_take(arena, (size_t)motion->path_count, sizeof *path);
    if (!path) {
        return fh_fail_memory(error);
    }
    for (int i = 0; i < motion->path_count; i++) {
        path[i].position = fh_get_point(reader);
        path[i].pause = fh_get_float(reader, 0, FH_MAX_PAUSE);
    }
    motion->path = motion->path_count > 0 ? path : NULL;
    if (!(fh_is_zero(motion->axis) || fh_is_unit(motion->axis)) ||
        (motion->path ? motion->speed <= 0 : motion->loop)) {
        reader->failed = true;
    }
    return fh_check_intact(reader, error) &&
           check_swing(motion->swing, motion->period, motion->spin, error);
}

/* ---- Doors ---- */

static bool check_travel(const fh_door *door, fh_point position, fh_error *error) {
    bool turns = door->angle != 0;
    if (turns != fh_is_zero(fh_between(position, door->to))) {
        return fh_fail(error, FH_ERROR_INVALID,
                       "a door must slide to another place or turn by an angle, but not both");
    }
    return fh_check_range("the door's speed", door->speed, LEAST_DOOR_SPEED,
                          turns ? FH_MAX_SPIN : FH_MAX_SPEED, error);
}

bool fh_door_cook(const fh_door_def *def, fh_point position, fh_arena *arena, fh_door *out,
                  fh_error *error) {
    if (!fh_check_range("opens", def->opens, FH_OPENS_TOUCH, FH_OPENS_STAND, error) ||
        !fh_check_range("angle", def->angle, -360, 360, error) ||
        !fh_check_range("the door's speed", def->speed, 0, FH_MAX_SPIN, error) ||
        !fh_check_range("wait", def->wait, 0, FH_MAX_PAUSE, error)) {
        return false;
    }
    *out = (fh_door){.opens = def->opens,
                     .to = position,
                     .angle = (float)def->angle,
                     .pivot = position,
                     .speed = (float)def->speed,
                     .wait = (float)def->wait,
                     .stays_open = def->stays_open};
    return (out->angle != 0 || place(def->to, "to", &out->to, error)) &&
           (!def->has_pivot || place(def->pivot, "pivot", &out->pivot, error)) &&
           fh_axis_cook(def->axis, &out->axis, error) && check_travel(out, position, error) &&
           fh_name_keep(arena, "the door's target", def->target, &out->target, error);
}

void fh_door_write(fh_byte_writer *writer, const fh_door *door) {
    fh_put_uint(writer, door->opens);
    fh_put_point(writer, door->to);
    fh_put_float(writer, door->angle);
    fh_put_point(writer, door->pivot);
    fh_put_vec3(writer, door->axis);
    fh_put_float(writer, door->speed);
    fh_put_float(writer, door->wait);
    fh_put_uint(writer, door->stays_open);
    fh_put_text(writer, door->target);
}

bool fh_door_read(fh_byte_reader *reader, fh_point position, fh_arena *arena, fh_door *out,
                  fh_error *error) {
    *out = (fh_door){.opens = (fh_door_opens)fh_get_uint(reader, FH_OPENS_STAND)};
    out->to = fh_get_point(reader);
    out->angle = fh_get_float(reader, -360, 360);
    out->pivot = fh_get_point(reader);
    out->axis = fh_get_vec3(reader, -1, 1);
    out->speed = fh_get_float(reader, 0, FH_MAX_SPIN);
    out->wait = fh_get_float(reader, 0, FH_MAX_PAUSE);
    out->stays_open = fh_get_uint(reader, 1);
    const char *target = fh_get_text(reader, FH_MAX_LABEL_BYTES);
    reader->failed = reader->failed || out->opens == FH_OPENS_NEVER || !fh_is_unit(out->axis);
    return fh_check_intact(reader, error) && check_travel(out, position, error) &&
           fh_name_keep(arena, "the door's target", target, &out->target, error);
}

/* What platforms, doors and volumes do, from the keys that both editors share. */
#include "shared/base/limits.h"
#include "tools/level/import/author.h"
#include "tools/level/import/doors.h"
#include "tools/level/import/targets.h"

#include <stdlib.h>

#define USUAL_PLATFORM_SPEED 2
#define USUAL_PLATFORM_PAUSE 1
#define USUAL_PERIOD 3
#define SHORTEST_PERIOD 0.1
#define USUAL_DOOR_SPEED 3
#define USUAL_TURNING_SPEED 120
#define SLOWEST_DOOR 0.001
#define USUAL_DOOR_WAIT 3
#define USUAL_BUTTON_SPEED 0.5
#define USUAL_BUTTON_WAIT 1
#define USUAL_BUTTON_TRAVEL 0.05
#define USUAL_LAUNCH_SPEED 10
#define USUAL_CLEARANCE 2
/* A point of a path this near to the platform is where the platform already is. */
#define SAME_PLACE 0.01

static bool read_shift(fh_level_entity *entity, fh_dvec *shift, fh_error *error) {
    double rise = 0;
    *shift = (fh_dvec){0};
    bool ok = fh_property_vector(entity, "move", shift, error) &&
              fh_property_number(entity, "rise", -FH_WORLD_EXTENT, FH_WORLD_EXTENT, &rise, error);
    shift->y += rise;
    return ok;
}

static bool read_pivot(fh_import *import, fh_level_entity *entity, bool *has_pivot, double pivot[3],
                       double axis[3], fh_error *error) {
    fh_level_entity *marker = NULL;
    if (!fh_find_target(import, entity, "pivot", &marker, error)) {
        return false;
    }
    *has_pivot = marker != NULL;
    fh_dvec_store(fh_entity_position(marker ? marker : entity), pivot);
    return fh_property_axis(entity, axis, error);
}

/* ---- Platforms ---- */

static double distance_between(fh_dvec a, fh_dvec b) {
    return fh_dlength(fh_dsub(a, b));
}

/* A curve has no direction of its own, so it is taken from the end nearest to the platform, or
 * round from the nearest point if it is closed. Writes `count` points. */
static void orient(const fh_polyline *curve, int count, bool is_closed, fh_dvec start,
                   fh_dvec *out) {
    int nearest = 0;
    for (int i = is_closed ? 1 : count - 1; i < count; i++) {
        if (distance_between(curve->points[i], start) <
            distance_between(curve->points[nearest], start)) {
            nearest = i;
        }
    }
    for (int i = 0; i < count; i++) {
        out[i] = curve->points[is_closed || nearest == 0 ? (nearest + i) % count : nearest - i];
    }
}

/* A marker may have a pause of its own. A curve has one only where it starts or ends. */
static bool read_pauses(const fh_target_chain *chain, int count, const fh_motion_def *motion,
                        double *pauses, fh_error *error) {
    for (int i = 0; i < count; i++) {
        bool stops = motion->loop ? chain->stops != NULL : i == count - 1;
        pauses[i] = stops ? motion->pause : 0;
        if (chain->stops &&
            !fh_property_number(chain->stops[i], "pause", 0, FH_MAX_PAUSE, &pauses[i], error)) {
            return false;
        }
    }
    return true;
}

static bool read_path(fh_import *import, const fh_target_chain *chain, fh_dvec start, fh_dvec shift,
                      fh_motion_def *motion, fh_error *error) {
    const fh_polyline *line = &chain->line;
    motion->loop =
        line->count > 2 && distance_between(line->points[0], line->points[line->count - 1]) == 0;
    int count = line->count - motion->loop;
    if (count > FH_MAX_SPLINE_POINTS) {
        return fh_fail(error, FH_ERROR_LIMIT, "its path is past the limit of %d points",
                       FH_MAX_SPLINE_POINTS);
    }
    fh_dvec oriented[FH_MAX_SPLINE_POINTS] = {{0}};
    orient(line, count, motion->loop, start, oriented);
    const fh_dvec *points = chain->stops ? line->points : oriented;
    double *path = fh_arena_take(&import->arena, (size_t)count, sizeof(double[3]));
    double *pauses = fh_arena_take(&import->arena, (size_t)count + 1, sizeof *pauses);
    if (!path || !pauses) {
        return fh_fail_memory(error);
    }
    for (int i = 0; i < count; i++) {
        fh_dvec_store(fh_dadd(points[i], shift), &path[3 * i]);
    }
    if (!read_pauses(chain, count, motion, pauses + 1, error)) {
        return false;
    }
    int skipped = distance_between(fh_dvec_of(path), start) < SAME_PLACE;
    if (!skipped || !chain->stops || !fh_property_peek(chain->stops[0], "pause")) {
        pauses[skipped] = motion->pause;
    }
    motion->path = path + 3 * skipped;
    motion->path_count = count - skipped;
    motion->pauses = pauses + skipped;
    return true;
}

static bool read_travel(fh_import *import, fh_level_entity *entity, fh_motion_def *motion,
                        fh_error *error) {
    fh_dvec start = fh_entity_position(entity);
    fh_dvec shift;
    fh_target_chain chain = {0};
    if (!fh_property_number(entity, "speed", 0, FH_MAX_SPEED, &motion->speed, error) ||
        !fh_property_number(entity, "pause", 0, FH_MAX_PAUSE, &motion->pause, error) ||
        !read_shift(entity, &shift, error) || !fh_follow_targets(import, entity, &chain, error)) {
        return false;
    }
    if (chain.line.count > 1) {
        return read_path(import, &chain, start, shift, motion, error);
    }
    fh_dvec_store(fh_dadd(chain.line.count > 0 ? chain.line.points[0] : start, shift), motion->to);
    if (chain.line.count == 0 && fh_dlength(shift) == 0) {
        motion->speed = motion->pause = 0;
    }
    return true;
}

static bool read_platform(fh_import *import, fh_level_entity *entity, fh_error *error) {
    fh_motion_def *motion = &entity->does.motion;
    *motion = (fh_motion_def){
        .speed = USUAL_PLATFORM_SPEED, .pause = USUAL_PLATFORM_PAUSE, .period = USUAL_PERIOD};
    if (!read_travel(import, entity, motion, error) ||
        !fh_property_number(entity, "spin", -FH_MAX_SPIN, FH_MAX_SPIN, &motion->spin, error) ||
        !fh_property_number(entity, "swing", -180, 180, &motion->swing, error) ||
        !fh_property_number(entity, "period", SHORTEST_PERIOD, FH_MAX_PAUSE, &motion->period,
                            error) ||
        !read_pivot(import, entity, &motion->has_pivot, motion->pivot, motion->axis, error)) {
        return false;
    }
    /* With no axis, a spin is about the vertical, however the platform is tilted. */
    if (motion->swing == 0 && !fh_property_peek(entity, "axis")) {
        fh_dvec_store((fh_dvec){0}, motion->axis);
    }
    if (motion->speed == 0 && motion->spin == 0 && motion->swing == 0) {
        fh_import_warn(
            import, entity->place,
            "the platform stays still; give it a target, a rise, a move, a spin or a swing");
    }
    return motion->spin == 0 || motion->swing == 0 ||
           fh_fail(error, FH_ERROR_INVALID, "a platform may spin or swing, but not both");
}

/* ---- Doors ---- */

static bool read_opened(fh_import *import, fh_level_entity *entity, fh_error *error) {
    fh_targets named;
    if (!fh_find_targets(import, entity, "target", &named, error)) {
        return false;
    }
    fh_list others = {0};
    bool ok = true;
    for (int i = 0; ok && i < named.count; i++) {
        ok = fh_list_add(&others, &named.items[i].entity, 1, sizeof(fh_level_entity *), error);
    }
    ok = ok && fh_set_opened(import, entity, others.items, others.count, error);
    free(others.items);
    return ok && (named.count == 0 || entity->does.open_count > 0 ||
                  fh_fail(error, FH_ERROR_INVALID, "its target \"%.60s\" is not a door",
                          named.items[0].name));
}

/* With no keys, a door slides up by its own height, and a button sinks a little. */
static bool read_door_travel(fh_import *import, fh_level_entity *entity, fh_error *error) {
    fh_door_def *door = &entity->does.door;
    bool is_button = entity->kind == FH_IMPORT_BUTTON;
    fh_dvec shift;
    if (!read_shift(entity, &shift, error) ||
        !fh_property_number(entity, "turn", -360, 360, &door->angle, error) ||
        !read_pivot(import, entity, &door->has_pivot, door->pivot, door->axis, error)) {
        return false;
    }
    bool turns = door->angle != 0;
    if (turns && fh_dlength(shift) > 0) {
        return fh_fail(error, FH_ERROR_INVALID, "a door may move or turn, but not both");
    }
    if (!turns && fh_dlength(shift) == 0) {
        double height = fmax(fh_size_of(fh_entity_bounds(entity)).y, USUAL_BUTTON_TRAVEL);
        shift.y = is_button ? -USUAL_BUTTON_TRAVEL : height;
    }
    fh_dvec_store(fh_dadd(fh_entity_position(entity), shift), door->to);
    door->speed = is_button ? USUAL_BUTTON_SPEED : USUAL_DOOR_SPEED;
    door->speed = turns ? USUAL_TURNING_SPEED : door->speed;
    return fh_property_number(entity, "speed", SLOWEST_DOOR, turns ? FH_MAX_SPIN : FH_MAX_SPEED,
                              &door->speed, error);
}

static bool read_door(fh_import *import, fh_level_entity *entity, fh_error *error) {
    static const char *const ways[] = {"touch", "use", "trigger", "stand", NULL};
    fh_door_def *door = &entity->does.door;
    bool is_button = entity->kind == FH_IMPORT_BUTTON;
    double wait = is_button ? USUAL_BUTTON_WAIT : USUAL_DOOR_WAIT;
    int way = -1;
    if (!read_door_travel(import, entity, error) ||
        !fh_property_number(entity, "wait", -1, FH_MAX_PAUSE, &wait, error) ||
        !fh_property_choice(entity, "opens", ways, &way, error) ||
        !read_opened(import, entity, error)) {
        return false;
    }
    door->opens = (fh_door_opens)(FH_OPENS_TOUCH + way);
    door->stays_open = wait < 0;
    door->wait = fmax(wait, 0);
    if (is_button && entity->does.open_count == 0) {
        fh_import_warn(import, entity->place, "the button opens nothing; give it a target");
    }
    return true;
}

/* ---- Actions ---- */

static bool read_launch(fh_import *import, fh_level_entity *entity, fh_error *error) {
    fh_dvec velocity = fh_dscale(entity->axes[2], USUAL_LAUNCH_SPEED);
    double clearance = USUAL_CLEARANCE;
    fh_level_entity *target = NULL;
    if (!fh_property_vector(entity, "velocity", &velocity, error) ||
        !fh_property_number(entity, "clearance", 0.1, FH_WORLD_EXTENT, &clearance, error) ||
        !fh_find_target(import, entity, "target", &target, error)) {
        return false;
    }
    if (target) {
        fh_box bounds = fh_entity_bounds(entity);
        fh_dvec start = fh_middle_of(bounds);
        start.y = fh_metres(entity->kind == FH_IMPORT_VOLUME ? bounds.low.y : bounds.high.y);
        velocity = fh_launch_velocity(fh_dsub(fh_entity_position(target), start), clearance);
    }
    fh_dvec_store(velocity, entity->does.action.velocity);
    return fh_check_range("its speed", fh_dlength(velocity), 0, FH_MAX_SPEED, error);
}

static bool read_action(fh_import *import, fh_level_entity *entity, fh_error *error) {
    fh_action_kind kind = entity->does.action.kind;
    if (kind == FH_ACTION_LAUNCH) {
        return read_launch(import, entity, error);
    }
    if ((kind == FH_ACTION_OPEN || kind == FH_ACTION_TELEPORT) &&
        !fh_property_peek(entity, "target")) {
        fh_import_warn(import, entity->place, "it does nothing; give it a target, which names %s",
                       kind == FH_ACTION_OPEN ? "a door" : "a marker");
        entity->does.action.kind = FH_ACTION_NONE;
        return true;
    }
    if (kind == FH_ACTION_OPEN) {
        return read_opened(import, entity, error);
    }
    return (kind != FH_ACTION_TELEPORT && kind != FH_ACTION_CHECKPOINT) ||
           fh_find_target(import, entity, "target", &entity->does.destination, error);
}

bool fh_read_mechanism(fh_import *import, fh_level_entity *entity, fh_error *error) {
    if (entity->kind == FH_IMPORT_SOLID || entity->kind == FH_IMPORT_VOLUME) {
        return read_action(import, entity, error);
    }
    if (entity->does.action.kind != FH_ACTION_NONE) {
        return fh_fail(error, FH_ERROR_INVALID,
                       "only a still solid or a volume can act on the pawns that touch it");
    }
    if (entity->kind == FH_IMPORT_PLATFORM) {
        return read_platform(import, entity, error);
    }
    return !fh_entity_is_door(entity) || read_door(import, entity, error);
}

fh_dvec fh_launch_velocity(fh_dvec to_target, double clearance) {
    double peak = fmax(to_target.y, 0) + clearance;
    double up = sqrt(2 * FH_USUAL_GRAVITY * peak);
    double time = (up + sqrt(2 * FH_USUAL_GRAVITY * (peak - to_target.y))) / FH_USUAL_GRAVITY;
    return time > 0 ? (fh_dvec){to_target.x / time, up, to_target.z / time} : (fh_dvec){0};
}

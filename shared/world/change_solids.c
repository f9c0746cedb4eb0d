/* Making changes to solids: switching, adding and setting in motion. */
#include "shared/base/report.h"
#include "shared/base/suggest.h"
#include "shared/level/draft.h"
#include "shared/level/motion.h"
#include "shared/math/round.h"
#include "shared/world/change.h"

#include <stdlib.h>
#include <string.h>

fh_solid_id fh_next_solid_named(const fh_world *world, const char *name, fh_solid_id id) {
    while (name && *name && id++ < world->solid_count) {
        if (strcmp(fh_world_form(world, id, NULL)->label.name, name) == 0) {
            return id;
        }
    }
    return 0;
}

fh_solid_id fh_world_find_solid(const fh_world *world, const char *name) {
    return fh_next_solid_named(world, name, 0);
}

bool fh_require_solid(const fh_world *world, const char *name, fh_error *error) {
    if (fh_world_find_solid(world, name)) {
        return true;
    }
    fh_suggestion nearest = fh_suggest_for(name ? name : "");
    for (fh_solid_id id = 1; id <= world->solid_count; id++) {
        const char *known = fh_world_form(world, id, NULL)->label.name;
        if (*known) {
            fh_suggest(&nearest, known);
        }
    }
    return fh_fail(error, FH_ERROR_NOT_FOUND, "no solid is named \"%.130s\"%s", nearest.typed,
                   nearest.hint);
}

bool fh_world_switch_solid(fh_world *world, fh_tick tick, const char *name, bool enabled,
                           fh_error *error) {
    int count = 0;
    for (fh_solid_id id = 0; (id = fh_next_solid_named(world, name, id));) {
        count++;
    }
    bool is_made = fh_require_solid(world, name, error) && fh_changes_allow(world, count, error);
    for (fh_solid_id id = 0; is_made && (id = fh_next_solid_named(world, name, id));) {
        is_made = fh_change_make_number(world, tick, FH_CHANGE_SOLID_SWITCH, (uint32_t)id, enabled,
                                        error);
    }
    return is_made;
}

/* ---- Motion ---- */

/* The start is part of the change, since an end that joins later never hears what led to it. */
static bool make_drive(fh_world *world, fh_solid_id id, const fh_drive *drive, fh_error *error) {
    fh_pose from = fh_solid_pose_before(world, id, drive->tick);
    fh_byte_writer writer =
        fh_change_begin(world, drive->tick, FH_CHANGE_SOLID_DRIVE, (uint32_t)id);
    fh_put_point(&writer, from.position);
    fh_put_float(&writer, from.yaw);
    fh_put_point(&writer, drive->motion.to);
    fh_put_float(&writer, drive->motion.speed);
    fh_put_float(&writer, drive->motion.pause);
    fh_put_float(&writer, drive->motion.spin);
    fh_put_uint(&writer, drive->one_way);
    if (from.is_tilted || fh_motion_is_extended(&drive->motion)) {
        fh_put_uint(&writer, from.is_tilted);
        if (from.is_tilted) {
            fh_put_vec3(&writer, fh_vec(from.rotation.x, from.rotation.y, from.rotation.z));
            fh_put_float(&writer, from.rotation.w);
        }
        fh_motion_write_extension(&writer, &drive->motion);
    }
    return fh_change_commit(world, &writer, error);
}

/* Drives that were announced for later now start from another place, so they are made again. */
static bool steer(fh_world *world, fh_solid_id id, const fh_drive *drive, fh_error *error) {
    for (; drive; drive = fh_solid_drive_after(world, id, drive->tick, false)) {
        if (!make_drive(world, id, drive, error)) {
            return false;
        }
    }
    return true;
}

static bool has_room_to_steer(const fh_world *world, const char *name, fh_tick tick,
                              fh_error *error) {
    int changes = 0;
    int platforms = 0;
    for (fh_solid_id id = 0; (id = fh_next_solid_named(world, name, id));) {
        platforms += !world->solids[id].platform;
        changes++;
        for (const fh_drive *later = world->solids[id].drives; later && later->tick > tick;
             later = later->earlier) {
            changes++;
        }
    }
    return fh_changes_allow(world, changes, error) && fh_solids_allow(world, platforms, error);
}

static int32_t shifted(int32_t place, int32_t from, int32_t to) {
    return fh_clamp_int((int64_t)place - from + to, -FH_MAX_COORDINATE, FH_MAX_COORDINATE);
}

static fh_point moved(fh_point place, fh_point from, fh_point to) {
    return (fh_point){shifted(place.x, from.x, to.x), shifted(place.y, from.y, to.y),
                      shifted(place.z, from.z, to.z)};
}

/* Each goes its own way, beside that of the first. A pivot is the same for all. */
static bool steer_named(fh_world *world, const char *name, fh_drive drive, fh_arena *arena,
                        fh_error *error) {
    drive.tick = drive.tick > world->tick ? drive.tick : world->tick;
    if (!fh_require_solid(world, name, error) ||
        !has_room_to_steer(world, name, drive.tick, error)) {
        return false;
    }
    const fh_solid_motion given = drive.motion;
    fh_waypoint *path = fh_arena_copy(arena, given.path, (size_t)given.path_count, sizeof *path);
    if (!path) {
        return fh_fail_memory(error);
    }
    drive.motion.path = path;
    fh_point first = fh_world_form(world, fh_world_find_solid(world, name), NULL)->position;
    for (fh_solid_id id = 0; (id = fh_next_solid_named(world, name, id));) {
        fh_point own = fh_world_form(world, id, NULL)->position;
        drive.motion.to = moved(given.to, first, own);
        for (int i = 0; i < given.path_count; i++) {
            path[i].position = moved(given.path[i].position, first, own);
        }
        if (!steer(world, id, &drive, error)) {
            return false;
        }
    }
    return true;
}

/* With `stop`, it goes there and stays. */
static bool set_moving(fh_world *world, fh_tick tick, const char *name, const fh_motion_def *motion,
                       const fh_point *stop, fh_error *error) {
    fh_arena arena = {NULL};
    fh_drive drive = {tick, .one_way = stop != NULL};
    bool is_made = fh_motion_from_def(motion, (fh_point){0}, &arena, &drive.motion, error);
    drive.motion.to = stop ? *stop : drive.motion.to;
    is_made = is_made && steer_named(world, name, drive, &arena, error);
    fh_arena_free(&arena);
    return is_made;
}

bool fh_world_move_solid(fh_world *world, fh_tick tick, const char *name,
                         const fh_motion_def *motion, fh_error *error) {
    return set_moving(world, tick, name, motion, NULL, error);
}

bool fh_world_send_solid(fh_world *world, fh_tick tick, const char *name, fh_point to, double speed,
                         fh_error *error) {
    return set_moving(world, tick, name, &(fh_motion_def){.speed = speed}, &to, error);
}

/* ---- Adding ---- */

/* A solid travels as a level that holds nothing else. It is known at once, but switched off. */
static bool make_form(fh_world *world, fh_solid_def solid, fh_error *error) {
    solid.motion = (fh_motion_def){0};
    fh_draft draft = {0};
    fh_level *level = fh_draft_solid(&draft, &solid, error) ? fh_draft_finish(&draft, error) : NULL;
    fh_draft_discard(&draft);
    size_t size = 0;
    uint8_t *bytes = level ? fh_level_encode(level, &size, error) : NULL;
    fh_level_destroy(level);
    bool is_made = bytes && (size <= FH_MAX_ADDED_SOLID_BYTES ||
                             fh_fail(error, FH_ERROR_LIMIT,
                                     "an added solid may take %d KiB to send, and this takes %d",
                                     FH_MAX_ADDED_SOLID_BYTES >> 10, (int)(size >> 10) + 1));
    if (is_made) {
        fh_byte_writer writer =
            fh_change_begin(world, 0, FH_CHANGE_SOLID_FORM, (uint32_t)world->solid_count + 1);
        fh_put_bytes(&writer, bytes, size);
        is_made = fh_change_commit(world, &writer, error);
    }
    free(bytes);
    return is_made;
}

static bool check_motion(const fh_solid_def *solid, bool *moves, fh_error *error) {
    fh_arena arena = {NULL};
    fh_solid_motion motion;
    bool is_good = fh_motion_from_def(&solid->motion, (fh_point){0}, &arena, &motion, error);
    fh_arena_free(&arena);
    *moves = is_good && fh_motion_moves(&motion);
    if (*moves && solid->door.opens != FH_OPENS_NEVER) {
        return fh_fail(error, FH_ERROR_INVALID, "a door cannot have a motion too");
    }
    return is_good;
}

fh_solid_id fh_world_add_solid(fh_world *world, fh_tick tick, const fh_solid_def *solid,
                               fh_error *error) {
    const char *name = solid->label.name;
    if (!name || !*name) {
        return fh_fail(error, FH_ERROR_INVALID, "a solid that is added needs a name");
    }
    if (fh_world_find_solid(world, name)) {
        return fh_fail(error, FH_ERROR_INVALID, "there is already a solid named \"%.130s\"", name);
    }
    bool moves = false;
    bool is_made = fh_changes_allow(world, 3, error) && check_motion(solid, &moves, error) &&
                   make_form(world, *solid, error) &&
                   (!moves || fh_world_move_solid(world, tick, name, &solid->motion, error)) &&
                   (!solid->enabled || fh_world_switch_solid(world, tick, name, true, error));
    return is_made ? world->solid_count : 0;
}

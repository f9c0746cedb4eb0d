/* A change from its bytes: revision, tick, kind, target, and then what its kind needs. The end that
 * makes a change reads it back like any other, so all ends hold the same thing. */
#include "shared/base/hash.h"
#include "shared/base/report.h"
#include "shared/level/motion.h"
#include "shared/level/region.h"
#include "shared/world/change.h"
#include "shared/world/timeline.h"

#include <stdio.h>

bool fh_change_malformed(fh_error *error) {
    return fh_fail(error, FH_ERROR_INVALID, "a change to the world is malformed or out of order");
}

bool fh_change_is_whole(const fh_byte_reader *reader, fh_error *error) {
    return (!reader->failed && reader->left == 0) || fh_change_malformed(error);
}

static bool read_setting(fh_world *world, fh_byte_reader *reader, fh_change *change,
                         fh_error *error) {
    change->key.slot = (int)fh_get_uint(reader, (uint64_t)world->rules->setting_count - 1);
    change->value.setting.is_set = fh_get_uint(reader, 1);
    change->value.setting.word = (int32_t)fh_get_int(reader, INT32_MIN, INT32_MAX);
    change->is_removal = !change->value.setting.is_set;
    reader->failed |= change->is_removal && change->key.target == 0;
    return fh_change_is_whole(reader, error) && fh_layer_ensure(world, change->key.target, error);
}

static bool ensure_guide_slot(fh_world *world, uint32_t id, fh_error *error) {
    if (id < 1 || id > FH_MAX_GUIDES) {
        return fh_change_malformed(error);
    }
    const fh_guide_slot empty = {NULL};
    while ((uint32_t)world->guides.count < id) {
        if (!fh_list_push(&world->guides, &empty, error)) {
            return false;
        }
    }
    return true;
}

static bool read_guide_form(fh_world *world, fh_byte_reader *reader, fh_change *change,
                            fh_error *error) {
    if (fh_get_uint(reader, 1) == 0) {
        /* The removal of one of the level's own guides must reach every later player too. */
        change->is_removal = change->key.target > (uint32_t)world->cooked->guide_count;
        return fh_change_is_whole(reader, error) &&
               ensure_guide_slot(world, change->key.target, error);
    }
    uint8_t generation = (uint8_t)fh_get_uint(reader, UINT8_MAX);
    fh_guide guide;
    if (!fh_guide_read(reader, &change->arena, &guide, error) ||
        !fh_change_is_whole(reader, error) ||
        !ensure_guide_slot(world, change->key.target, error)) {
        return false;
    }
    fh_guide_form form = fh_guide_form_of(&guide, generation);
    change->value.form = fh_arena_copy(&change->arena, &form, 1, sizeof form);
    fh_guide_slot *slot = fh_guide_slot_of(world, change->key.target);
    slot->last_generation = generation;
    (void)snprintf(slot->name, sizeof slot->name, "%s", guide.name);
    return change->value.form || fh_fail_memory(error);
}

static bool read_solid_form(fh_world *world, const fh_byte_reader *reader, const fh_change *change,
                            fh_error *error) {
    if (change->key.target != (uint32_t)world->solid_count + 1 ||
        reader->left > FH_MAX_ADDED_SOLID_BYTES) {
        return fh_change_malformed(error);
    }
    fh_level *level = fh_level_decode(reader->at, reader->left, error);
    bool is_added = level &&
                    (fh_level_cooked(level)->solid_count == 1 || fh_change_malformed(error)) &&
                    fh_solid_add(world, level, error);
    fh_level_destroy(level);
    return is_added;
}

/* Only a drive that tilts, or has a path or a pivot, has these. */
static bool read_drive_extension(fh_byte_reader *reader, fh_change *change, fh_drive *drive,
                                 fh_error *error) {
    if (fh_get_uint(reader, 1)) {
        fh_vec3 part = fh_get_vec3(reader, -2, 2);
        fh_quat rotation = {part.x, part.y, part.z, fh_get_float(reader, -2, 2)};
        drive->from = fh_pose_tilted(drive->from.position, fh_quat_unit(rotation));
    }
    return fh_motion_read_extension(reader, &change->arena, &drive->motion, error);
}

static bool read_drive(fh_world *world, fh_byte_reader *reader, fh_change *change,
                       fh_error *error) {
    fh_drive drive = {change->tick, .revision = change->revision};
    drive.from.position = fh_get_point(reader);
    drive.from.yaw = fh_get_float(reader, -180, 180);
    drive.motion.to = fh_get_point(reader);
    drive.motion.speed = fh_get_float(reader, 0, FH_MAX_SPEED);
    drive.motion.pause = fh_get_float(reader, 0, FH_MAX_PAUSE);
    drive.motion.spin = fh_get_float(reader, -FH_MAX_SPIN, FH_MAX_SPIN);
    drive.one_way = fh_get_uint(reader, 1);
    if (!reader->failed && reader->left > 0 &&
        !read_drive_extension(reader, change, &drive, error)) {
        return false;
    }
    reader->failed |= change->key.target < 1 || change->key.target > (uint32_t)world->solid_count;
    if (!fh_change_is_whole(reader, error) ||
        !fh_solid_ensure_platform(world, (fh_solid_id)change->key.target, error)) {
        return false;
    }
    change->value.enabled = true;
    change->drive = fh_arena_copy(&change->arena, &drive, 1, sizeof drive);
    return change->drive || fh_fail_memory(error);
}

static bool read_value(fh_world *world, fh_byte_reader *reader, fh_change *change,
                       fh_error *error) {
    uint32_t target = change->key.target;
    switch (change->key.kind) {
    case FH_CHANGE_SETTING:
        return read_setting(world, reader, change, error);
    case FH_CHANGE_GUIDE_FORM:
        return read_guide_form(world, reader, change, error);
    case FH_CHANGE_GUIDE_SWITCH:
        change->value.enabled = fh_get_uint(reader, 1);
        return fh_change_is_whole(reader, error) && ensure_guide_slot(world, target, error);
    case FH_CHANGE_SOLID_SWITCH:
        change->value.enabled = fh_get_uint(reader, 1);
        reader->failed |= target < 1 || target > (uint32_t)world->solid_count;
        return fh_change_is_whole(reader, error);
    case FH_CHANGE_SOLID_FORM:
        return read_solid_form(world, reader, change, error);
    case FH_CHANGE_SOLID_DRIVE:
        return read_drive(world, reader, change, error);
    case FH_CHANGE_BODY_FORM:
        return fh_read_body_form(world, reader, change, error);
    case FH_CHANGE_BODY_ACTION:
        return fh_read_body_action(world, reader, change, error);
    case FH_CHANGE_JOINT:
        return fh_read_joint_change(world, reader, change, error);
    case FH_CHANGE_DOOR:
        return fh_read_door_change(world, reader, change, error);
    default:
        change->value.start_tick = fh_get_uint(reader, UINT64_MAX);
        reader->failed |= target != 0;
        return fh_change_is_whole(reader, error);
    }
}

bool fh_world_has_change(const fh_world *world, const uint8_t *bytes, size_t size) {
    fh_byte_reader reader = {bytes, size};
    uint64_t revision = fh_get_uint(&reader, UINT32_MAX);
    return revision > 0 && revision <= world->revision;
}

/* A pawn's own settings, bodies and the opening of doors are not. */
static bool is_in_version(fh_change_key key) {
    return key.kind == FH_CHANGE_SETTING ? key.target == 0 : key.kind < FH_CHANGE_BODY_FORM;
}

bool fh_change_read(fh_world *world, const uint8_t *bytes, size_t size, fh_change *change,
                    fh_error *error) {
    fh_byte_reader reader = {bytes, size};
    change->revision = (uint32_t)fh_get_uint(&reader, UINT32_MAX);
    change->tick = fh_get_uint(&reader, UINT64_MAX);
    change->key.kind = (fh_change_kind)fh_get_uint(&reader, FH_CHANGE_KINDS - 1);
    change->key.target = (uint32_t)fh_get_uint(&reader, UINT32_MAX);
    if (reader.failed || change->revision <= world->revision) {
        return fh_change_malformed(error);
    }
    if (fh_change_is_foreign(world, change)) {
        return true;
    }
    change->bytes = fh_arena_copy(&change->arena, bytes, size, 1);
    change->size = size;
    change->digest = is_in_version(change->key) ? fh_hash_bytes(FH_HASH_START, bytes, size) : 0;
    return change->bytes ? read_value(world, &reader, change, error) : fh_fail_memory(error);
}

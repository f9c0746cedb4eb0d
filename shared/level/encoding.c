#include "shared/level/encoding.h"

#include "shared/base/limits.h"
#include "shared/base/report.h"
#include "shared/level/body.h"
#include "shared/level/draft.h"
#include "shared/level/motion.h"
#include "shared/level/region.h"
#include "shared/level/shape.h"
#include "shared/math/round.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { SOLID_ENABLED = 1, SOLID_MANTLE = 2, SOLID_FILLED = 4, SOLID_VISIBLE = 8 };

/* Neighbouring triangles share corners. So a corner is either its age among the last new ones,
 * from 1, or a 0 and then its offset from the newest. */
enum { RECENT_CORNERS = 32 };

typedef struct recent_corners {
    fh_point corners[RECENT_CORNERS];
    unsigned count;
} recent_corners;

static fh_point recent_corner(const recent_corners *recent, unsigned age) {
    return recent->corners[(recent->count - age) % RECENT_CORNERS];
}

static void remember_corner(recent_corners *recent, fh_point corner) {
    recent->corners[recent->count++ % RECENT_CORNERS] = corner;
}

static void write_corner(fh_byte_writer *out, recent_corners *recent, fh_point corner) {
    for (unsigned age = 1; age <= RECENT_CORNERS; age++) {
        if (fh_same_point(recent_corner(recent, age), corner)) {
            fh_put_uint(out, age);
            return;
        }
    }
    fh_point newest = recent_corner(recent, 1);
    fh_put_uint(out, 0);
    fh_put_int(out, (int64_t)corner.x - newest.x);
    fh_put_int(out, (int64_t)corner.y - newest.y);
    fh_put_int(out, (int64_t)corner.z - newest.z);
    remember_corner(recent, corner);
}

static void write_solid(fh_byte_writer *out, const fh_cooked *level, const fh_solid *solid,
                        recent_corners *recent) {
    fh_label_write(out, &solid->label);
    fh_put_point(out, solid->position);
    fh_put_point(out, solid->motion.to);
    fh_put_float(out, solid->motion.speed);
    fh_put_float(out, solid->motion.pause);
    fh_put_float(out, solid->motion.spin);
    fh_put_uint(out, solid->layers);
    fh_put_uint(out, solid->color);
    fh_put_uint(out, (solid->enabled ? SOLID_ENABLED : 0U) | (solid->mantle ? SOLID_MANTLE : 0U) |
                         (solid->filled ? SOLID_FILLED : 0U) |
                         (solid->visible ? SOLID_VISIBLE : 0U));
    fh_put_uint(out, (uint64_t)solid->triangle_count);
    for (int i = 0; i < solid->triangle_count; i++) {
        for (int k = 0; k < 3; k++) {
            write_corner(out, recent, level->triangles[solid->first_triangle + i].corners[k]);
        }
    }
}

static void write_places(fh_byte_writer *out, const fh_place *places, int count) {
    fh_put_uint(out, (uint64_t)count);
    for (int i = 0; i < count; i++) {
        fh_label_write(out, &places[i].label);
        fh_put_point(out, places[i].position);
        fh_put_float(out, places[i].yaw);
    }
}

static void write_body(fh_byte_writer *out, const fh_cooked *level) {
    fh_put_text(out, level->name);
    fh_put_int(out, level->kill_y);
    fh_put_uint(out, (uint64_t)level->setting_count);
    for (int i = 0; i < level->setting_count; i++) {
        fh_put_text(out, level->settings[i].name);
        fh_put_text(out, level->settings[i].value);
    }
    recent_corners recent = {0};
    fh_put_uint(out, (uint64_t)level->solid_count);
    for (int i = 0; i < level->solid_count; i++) {
        write_solid(out, level, &level->solids[i], &recent);
    }
    fh_put_uint(out, (uint64_t)level->guide_count);
    for (int i = 0; i < level->guide_count; i++) {
        fh_guide_write(out, &level->guides[i]);
    }
    fh_put_uint(out, (uint64_t)level->water_count);
    for (int i = 0; i < level->water_count; i++) {
        fh_region_write(out, &level->water[i]);
    }
    fh_put_uint(out, (uint64_t)level->volume_count);
    for (int i = 0; i < level->volume_count; i++) {
        fh_label_write(out, &level->volumes[i].label);
        fh_region_write(out, &level->volumes[i].region);
    }
    write_places(out, level->spawns, level->spawn_count);
    write_places(out, level->markers, level->marker_count);
}

static void write_action(fh_byte_writer *out, const fh_volume_action *action) {
    fh_put_uint(out, action->kind);
    fh_put_vec3(out, action->velocity);
    fh_put_text(out, action->target);
}

/* What version 2 added. False, with nothing written, if the level has none of it. */
static bool write_extension(fh_byte_writer *out, const fh_cooked *level) {
    int motions = 0, doors = 0, actions = 0;
    for (int i = 0; i < level->solid_count; i++) {
        motions += fh_motion_is_extended(&level->solids[i].motion);
        doors += level->solids[i].door != NULL;
    }
    for (int i = 0; i < level->volume_count; i++) {
        actions += level->volumes[i].action.kind != FH_ACTION_NONE;
    }
    if (motions + doors + actions + level->body_count == 0) {
        return false;
    }
    fh_put_uint(out, (uint64_t)motions);
    for (int i = 0; i < level->solid_count; i++) {
        if (fh_motion_is_extended(&level->solids[i].motion)) {
            fh_put_uint(out, (uint64_t)i);
            fh_motion_write_extension(out, &level->solids[i].motion);
        }
    }
    fh_put_uint(out, (uint64_t)doors);
    for (int i = 0; i < level->solid_count; i++) {
        if (level->solids[i].door) {
            fh_put_uint(out, (uint64_t)i);
            fh_door_write(out, level->solids[i].door);
        }
    }
    fh_put_uint(out, (uint64_t)actions);
    for (int i = 0; i < level->volume_count; i++) {
        if (level->volumes[i].action.kind != FH_ACTION_NONE) {
            fh_put_uint(out, (uint64_t)i);
            write_action(out, &level->volumes[i].action);
        }
    }
    fh_put_uint(out, (uint64_t)level->body_count);
    for (int i = 0; i < level->body_count; i++) {
        fh_body_form_write(out, &level->bodies[i]);
    }
    fh_put_uint(out, (uint64_t)level->joint_count);
    for (int i = 0; i < level->joint_count; i++) {
        fh_joint_form_write(out, &level->joints[i]);
    }
    return true;
}

uint8_t *fh_level_encode(const fh_level *level, size_t *size, fh_error *error) {
    fh_byte_writer body = {0};
    write_body(&body, fh_level_cooked(level));
    bool is_extended = write_extension(&body, fh_level_cooked(level));
    uLong body_size = (uLong)body.bytes.count;
    if (body_size > FH_MAX_COOKED_BYTES) {
        free(body.bytes.items);
        fh_error_set(error, FH_ERROR_LIMIT, "the cooked level is past the limit of %d MiB",
                     FH_MAX_COOKED_BYTES >> 20);
        return NULL;
    }
    fh_byte_writer out = {0};
    fh_put_bytes(&out, FH_LEVEL_MAGIC, FH_LEVEL_MAGIC_BYTES);
    fh_put_uint(&out, is_extended ? FH_LEVEL_ENCODING : 1);
    fh_put_uint(&out, body_size);
    uLongf packed_size = compressBound(body_size);
    uint8_t *packed = body.failed ? NULL : malloc(packed_size);
    bool is_packed = packed && compress(packed, &packed_size, body.bytes.items, body_size) == Z_OK;
    if (is_packed) {
        fh_put_bytes(&out, packed, packed_size);
    }
    free(packed);
    free(body.bytes.items);
    if (!is_packed || out.failed) {
        free(out.bytes.items);
        (void)fh_fail_memory(error);
        return NULL;
    }
    *size = (size_t)out.bytes.count;
    return out.bytes.items;
}

/* ---- Decoding ---- */

/* Deflate cannot do better, so a body that claims to is refused before memory is taken for it. */
enum { BEST_RATIO = 1032 };

typedef struct decoder {
    fh_byte_reader in;
    uint64_t version;
    fh_draft draft;
    recent_corners recent;
    const char *tags[FH_MAX_LABEL_TAGS]; /* of the label read last */
    fh_error *error;
} decoder;

static bool is_intact(const decoder *d) {
    return fh_check_intact(&d->in, d->error);
}

static int32_t read_coordinate(decoder *d, int32_t base) {
    return (int32_t)(base +
                     fh_get_int(&d->in, -FH_MAX_COORDINATE - base, FH_MAX_COORDINATE - base));
}

static fh_point read_corner(decoder *d) {
    unsigned age = (unsigned)fh_get_uint(&d->in, RECENT_CORNERS);
    fh_point corner = recent_corner(&d->recent, age > 0 ? age : 1);
    if (age == 0) {
        corner.x = read_coordinate(d, corner.x);
        corner.y = read_coordinate(d, corner.y);
        corner.z = read_coordinate(d, corner.z);
        remember_corner(&d->recent, corner);
    }
    return corner;
}

static bool read_triangle(decoder *d) {
    fh_triangle triangle;
    for (int k = 0; k < 3; k++) {
        triangle.corners[k] = read_corner(d);
    }
    d->in.failed = d->in.failed || fh_triangle_is_degenerate(&triangle);
    return is_intact(d) && fh_list_push(&d->draft.triangles, &triangle, d->error);
}

static bool read_list(decoder *d, const char *name, int limit, bool (*read_item)(decoder *)) {
    int count = fh_get_count(&d->in, limit);
    if (!is_intact(d)) {
        fh_error_prefix(d->error, "%s", name);
        return false;
    }
    for (int i = 0; i < count; i++) {
        if (!read_item(d)) {
            fh_error_prefix(d->error, "%s[%d]", name, i);
            return false;
        }
    }
    return true;
}

static bool read_setting(decoder *d) {
    fh_setting setting = {.name = fh_get_text(&d->in, FH_MAX_LABEL_BYTES)};
    setting.value = fh_get_text(&d->in, FH_MAX_LABEL_BYTES);
    return is_intact(d) && fh_draft_setting(&d->draft, setting, d->error);
}

static bool read_solid(decoder *d) {
    fh_solid solid = {.label = fh_label_read(&d->in, d->tags),
                      .first_triangle = d->draft.triangles.count};
    solid.position = fh_get_point(&d->in);
    solid.motion.to = fh_get_point(&d->in);
    solid.motion.speed = fh_get_float(&d->in, 0, FH_MAX_SPEED);
    solid.motion.pause = fh_get_float(&d->in, 0, FH_MAX_PAUSE);
    solid.motion.spin = fh_get_float(&d->in, -FH_MAX_SPIN, FH_MAX_SPIN);
    solid.layers = (uint32_t)fh_get_uint(&d->in, FH_ALL_LAYERS);
    solid.color = (uint32_t)fh_get_uint(&d->in, 0xFFFFFF);
    uint64_t flags = fh_get_uint(&d->in, 2 * SOLID_VISIBLE - 1);
    solid.enabled = flags & SOLID_ENABLED;
    solid.mantle = flags & SOLID_MANTLE;
    solid.filled = flags & SOLID_FILLED;
    solid.visible = flags & SOLID_VISIBLE;
    if (!read_list(d, "triangles", FH_MAX_TRIANGLES - solid.first_triangle, read_triangle)) {
        return false;
    }
    solid.triangle_count = d->draft.triangles.count - solid.first_triangle;
    return fh_draft_keep_solid(&d->draft, solid, d->error);
}

static bool read_guide(decoder *d) {
    fh_guide guide;
    return fh_guide_read(&d->in, &d->draft.arena, &guide, d->error) &&
           fh_draft_keep_guide(&d->draft, &guide, d->error);
}

static bool read_water(decoder *d) {
    fh_region region = fh_region_read(&d->in);
    return is_intact(d) && fh_list_push(&d->draft.water, &region, d->error);
}

static bool read_volume(decoder *d) {
    fh_volume volume = {.label = fh_label_read(&d->in, d->tags)};
    volume.region = fh_region_read(&d->in);
    return is_intact(d) && fh_label_keep(&d->draft.arena, &volume.label, d->error) &&
           fh_draft_action(&d->draft, &(fh_action_def){0}, &volume, d->error) &&
           fh_list_push(&d->draft.volumes, &volume, d->error);
}

static fh_place_def read_place(decoder *d) {
    fh_place_def place = {.label = fh_label_read(&d->in, d->tags)};
    fh_dvec_store(fh_dvec_at(fh_get_point(&d->in)), place.position);
    place.yaw = fh_get_float(&d->in, -180, 180);
    return place;
}

static bool read_spawn(decoder *d) {
    fh_place_def place = read_place(d);
    return is_intact(d) && fh_draft_spawn(&d->draft, &place, d->error);
}

static bool read_marker(decoder *d) {
    fh_place_def place = read_place(d);
    return is_intact(d) && fh_draft_marker(&d->draft, &place, d->error);
}

/* The item of a list whose index comes next, or NULL. */
static void *read_item_of(decoder *d, const fh_list *list, size_t size) {
    uint64_t index = fh_get_uint(&d->in, INT32_MAX);
    d->in.failed = d->in.failed || index >= (uint64_t)list->count;
    return is_intact(d) ? (char *)list->items + index * size : NULL;
}

static bool read_motion(decoder *d) {
    fh_solid *solid = read_item_of(d, &d->draft.solids, sizeof *solid);
    return solid && fh_motion_read_extension(&d->in, &d->draft.arena, &solid->motion, d->error);
}

static bool read_door(decoder *d) {
    fh_solid *solid = read_item_of(d, &d->draft.solids, sizeof *solid);
    fh_door door;
    return solid && fh_door_read(&d->in, solid->position, &d->draft.arena, &door, d->error) &&
           fh_draft_keep_door(&d->draft, solid, &door, d->error);
}

static bool read_action(decoder *d) {
    fh_volume *volume = read_item_of(d, &d->draft.volumes, sizeof *volume);
    fh_action_def action = {.kind = (fh_action_kind)fh_get_uint(&d->in, FH_ACTION_RESPAWN)};
    for (int i = 0; i < 3; i++) {
        action.velocity[i] = fh_get_float(&d->in, -FH_MAX_SPEED, FH_MAX_SPEED);
    }
    action.target = fh_get_text(&d->in, FH_MAX_LABEL_BYTES);
    return is_intact(d) && fh_draft_action(&d->draft, &action, volume, d->error);
}

static bool read_rigid_body(decoder *d) {
    fh_body_form form;
    return fh_body_form_read(&d->in, &d->draft.arena, &form, d->error) &&
           fh_list_push(&d->draft.bodies, &form, d->error);
}

static bool read_joint(decoder *d) {
    fh_joint_form form;
    return fh_joint_form_read(&d->in, d->draft.bodies.count, &form, d->error) &&
           fh_list_push(&d->draft.joints, &form, d->error);
}

static bool keep_motions(decoder *d) {
    fh_solid *solids = d->draft.solids.items;
    for (int i = 0; i < d->draft.solids.count; i++) {
        if (!fh_draft_keep_motion(&d->draft, &solids[i], d->error)) {
            fh_error_prefix(d->error, "solids[%d]", i);
            return false;
        }
    }
    return true;
}

static bool read_extension(decoder *d) {
    if (d->version == 1 || d->in.left == 0) {
        return keep_motions(d);
    }
    return read_list(d, "motions", FH_MAX_MOVING_SOLIDS, read_motion) && keep_motions(d) &&
           read_list(d, "doors", FH_MAX_MOVING_SOLIDS, read_door) &&
           read_list(d, "actions", FH_MAX_VOLUMES, read_action) &&
           read_list(d, "bodies", FH_MAX_BODIES, read_rigid_body) &&
           read_list(d, "joints", FH_MAX_JOINTS, read_joint);
}

static bool read_body(decoder *d) {
    return fh_draft_name(&d->draft, fh_get_text(&d->in, FH_MAX_LABEL_BYTES), d->error) &&
           fh_draft_kill_y(&d->draft, fh_metres(read_coordinate(d, 0)), d->error) &&
           read_list(d, "settings", FH_MAX_SETTINGS, read_setting) &&
           read_list(d, "solids", FH_MAX_SOLIDS, read_solid) &&
           read_list(d, "guides", FH_MAX_GUIDES, read_guide) &&
           read_list(d, "water", FH_MAX_WATER, read_water) &&
           read_list(d, "volumes", FH_MAX_VOLUMES, read_volume) &&
           read_list(d, "spawns", FH_MAX_SPAWNS, read_spawn) &&
           read_list(d, "markers", FH_MAX_MARKERS, read_marker) && read_extension(d) &&
           (d->in.left == 0 || fh_fail(d->error, FH_ERROR_INVALID, "more bytes follow its end"));
}

bool fh_level_is_encoded(const uint8_t *bytes, size_t size) {
    return size >= FH_LEVEL_MAGIC_BYTES && memcmp(bytes, FH_LEVEL_MAGIC, FH_LEVEL_MAGIC_BYTES) == 0;
}

/* Sets `body` even if it then fails. */
static bool unwrap(const uint8_t *bytes, size_t size, uint64_t *version, uint8_t **body,
                   size_t *body_size, fh_error *error) {
    if (!fh_level_is_encoded(bytes, size)) {
        return fh_fail(error, FH_ERROR_INVALID, "it does not start as one does");
    }
    fh_byte_reader in = {bytes + FH_LEVEL_MAGIC_BYTES, size - FH_LEVEL_MAGIC_BYTES};
    *version = fh_get_uint(&in, INT32_MAX);
    if (!in.failed && (*version < 1 || *version > FH_LEVEL_ENCODING)) {
        return fh_fail(error, FH_ERROR_INVALID,
                       "it is version %d, and this build reads up to version %d", (int)*version,
                       FH_LEVEL_ENCODING);
    }
    *body_size = (size_t)fh_get_uint(&in, FH_MAX_COOKED_BYTES);
    if (in.failed || *body_size / BEST_RATIO > in.left ||
        in.left > compressBound((uLong)*body_size)) {
        return fh_fail(error, FH_ERROR_LIMIT, "its size is wrong, or past the limit of %d MiB",
                       FH_MAX_COOKED_BYTES >> 20);
    }
    *body = malloc(*body_size + 1);
    if (!*body) {
        return fh_fail_memory(error);
    }
    uLongf unpacked = (uLongf)*body_size;
    uLong used = (uLong)in.left;
    return (uncompress2(*body, &unpacked, in.at, &used) == Z_OK && unpacked == *body_size &&
            used == in.left) ||
           fh_fail(error, FH_ERROR_INVALID, "its compressed data is cut short or damaged");
}

fh_level *fh_level_decode(const uint8_t *bytes, size_t size, fh_error *error) {
    decoder d = {.error = error};
    uint8_t *body = NULL;
    bool is_valid = unwrap(bytes, size, &d.version, &body, &d.in.left, error);
    d.in.at = body;
    is_valid = is_valid && read_body(&d);
    free(body);
    fh_level *level = is_valid ? fh_draft_finish(&d.draft, error) : NULL;
    if (!level) {
        fh_draft_discard(&d.draft);
        fh_error_prefix(error, "bad cooked level");
    }
    return level;
}

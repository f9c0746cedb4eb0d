#include "shared/base/limits.h"
#include "shared/base/report.h"
#include "shared/level/encoding.h"
#include "shared/level/guide.h"
#include "shared/level/region.h"
#include "shared/math/round.h"

#include <stdlib.h>
#include <zlib.h>

static void write_label(fh_byte_writer *out, const fh_label *label) {
    fh_put_text(out, label->name);
    fh_put_uint(out, (uint64_t)label->tag_count);
    for (int i = 0; i < label->tag_count; i++) {
        fh_put_text(out, label->tags[i]);
    }
    fh_put_text(out, label->properties);
}

static void write_corner(fh_byte_writer *out, fh_recent_corners *recent, fh_point corner) {
    for (unsigned age = 1; age <= FH_RECENT_CORNERS; age++) {
        if (fh_same_point(fh_recent_corner(recent, age), corner)) {
            fh_put_uint(out, age);
            return;
        }
    }
    fh_point newest = fh_recent_corner(recent, 1);
    fh_put_uint(out, 0);
    fh_put_int(out, (int64_t)corner.x - newest.x);
    fh_put_int(out, (int64_t)corner.y - newest.y);
    fh_put_int(out, (int64_t)corner.z - newest.z);
    fh_remember_corner(recent, corner);
}

static void write_solid(fh_byte_writer *out, const fh_cooked *level, const fh_solid *solid,
                        fh_recent_corners *recent) {
    write_label(out, &solid->label);
    fh_put_point(out, solid->position);
    fh_put_point(out, solid->motion.to);
    fh_put_float(out, solid->motion.speed);
    fh_put_float(out, solid->motion.pause);
    fh_put_float(out, solid->motion.spin);
    fh_put_uint(out, solid->layers);
    fh_put_uint(out, solid->color);
    fh_put_uint(
        out, (solid->enabled ? FH_SOLID_ENABLED : 0U) | (solid->mantle ? FH_SOLID_MANTLE : 0U) |
                 (solid->filled ? FH_SOLID_FILLED : 0U) | (solid->visible ? FH_SOLID_VISIBLE : 0U));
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
        write_label(out, &places[i].label);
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
    fh_recent_corners recent = {0};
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
        write_label(out, &level->volumes[i].label);
        fh_region_write(out, &level->volumes[i].region);
    }
    write_places(out, level->spawns, level->spawn_count);
    write_places(out, level->markers, level->marker_count);
}

static bool wrap(const fh_byte_writer *body, fh_byte_writer *out, fh_error *error) {
    if (body->bytes.count > FH_MAX_COOKED_BYTES) {
        return fh_fail(error, FH_ERROR_LIMIT, "the cooked level is past the limit of %d MiB",
                       FH_MAX_COOKED_BYTES >> 20);
    }
    uLong body_size = (uLong)body->bytes.count;
    uLongf packed_size = compressBound(body_size);
    uint8_t *packed = body->failed ? NULL : malloc(packed_size);
    bool is_packed = packed && compress(packed, &packed_size, body->bytes.items, body_size) == Z_OK;
    if (is_packed) {
        fh_put_bytes(out, FH_LEVEL_MAGIC, FH_LEVEL_MAGIC_BYTES);
        fh_put_uint(out, FH_LEVEL_ENCODING);
        fh_put_uint(out, body_size);
        fh_put_bytes(out, packed, packed_size);
    }
    free(packed);
    return (is_packed && !out->failed) || fh_fail_memory(error);
}

uint8_t *fh_level_encode(const fh_level *level, size_t *size, fh_error *error) {
    fh_byte_writer body = {0};
    fh_byte_writer out = {0};
    write_body(&body, fh_level_cooked(level));
    bool is_wrapped = wrap(&body, &out, error);
    free(body.bytes.items);
    if (!is_wrapped) {
        free(out.bytes.items);
        return NULL;
    }
    *size = (size_t)out.bytes.count;
    return out.bytes.items;
}

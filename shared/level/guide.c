
#include "shared/base/limits.h"
#include "shared/base/report.h"
#include "shared/level/draft.h"
#include "shared/level/region.h"

enum { ENABLED = 1, WANTS_SPLINE = 2 };

static bool cook_arrow(const fh_guide_def *def, const fh_transform *frame, fh_guide *guide,
                       fh_error *error) {
    for (int i = 0; i < 3; i++) {
        if (!fh_check_range("arrow", def->arrow[i], -FH_WORLD_EXTENT, FH_WORLD_EXTENT, error)) {
            return false;
        }
    }
    fh_dvec arrow = fh_dunit(fh_transform_turn(frame, fh_dvec_of(def->arrow)));
    arrow.y = 0;
    if (fh_dlength(arrow) > 1e-5) {
        guide->arrow = fh_dvec_narrow(fh_dunit(arrow));
    }
    return true;
}

static bool cook_regions(const fh_guide_def *def, const fh_transform *frame, fh_arena *arena,
                         fh_guide *guide, fh_error *error) {
    if (!fh_check_count("shapes", def->shapes, def->shape_count, FH_MAX_GUIDE_SHAPES, error)) {
        return false;
    }
    fh_region *regions = fh_arena_take(arena, (size_t)def->shape_count, sizeof *regions);
    if (!regions) {
        return fh_fail_memory(error);
    }
    for (int i = 0; i < def->shape_count; i++) {
        if (!fh_region_cook(&def->shapes[i], frame, &regions[i], error)) {
            fh_error_prefix(error, "shapes[%d]", i);
            return false;
        }
    }
    guide->regions = regions;
    guide->region_count = def->shape_count;
    return true;
}

static bool cook_spline(const fh_guide_def *def, const fh_transform *frame, fh_arena *arena,
                        fh_guide *guide, fh_error *error) {
    if (!fh_check_count("spline points", def->spline, def->spline_count, FH_MAX_SPLINE_POINTS,
                        error)) {
        return false;
    }
    fh_point *points = fh_arena_take(arena, (size_t)def->spline_count, sizeof *points);
    if (!points) {
        return fh_fail_memory(error);
    }
    for (size_t i = 0; i < (size_t)def->spline_count; i++) {
        if (!fh_transform_place(frame, fh_dvec_of(&def->spline[3 * i]), "a spline point",
                                &points[i], error)) {
            return false;
        }
    }
    guide->spline = points;
    guide->spline_count = def->spline_count;
    guide->wants_spline = def->spline != NULL;
    return true;
}

static bool keep_name(fh_arena *arena, const char *name, fh_guide *guide, fh_error *error) {
    if (!name || !*name) {
        return fh_fail(error, FH_ERROR_INVALID, "a guide needs a name");
    }
    return fh_name_keep(arena, "the name", name, &guide->name, error);
}

bool fh_guide_cook(const fh_guide_def *def, fh_arena *arena, fh_guide *out, fh_error *error) {
    fh_guide guide = {.enabled = def->enabled};
    fh_transform frame;
    if (!keep_name(arena, def->name, &guide, error) ||
        !fh_check_range("snap_angle", def->snap_angle, 0, 90, error) ||
        !fh_transform_within(&fh_world_transform, def->position, def->rotation, &frame, error) ||
        !cook_arrow(def, &frame, &guide, error) ||
        !cook_regions(def, &frame, arena, &guide, error) ||
        !cook_spline(def, &frame, arena, &guide, error)) {
        return false;
    }
    guide.snap_angle = (float)def->snap_angle;
    *out = guide;
    return true;
}

void fh_guide_write(fh_byte_writer *writer, const fh_guide *guide) {
    fh_put_text(writer, guide->name);
    fh_put_uint(writer,
                (guide->enabled ? ENABLED : 0U) | (guide->wants_spline ? WANTS_SPLINE : 0U));
    fh_put_float(writer, guide->snap_angle);
    fh_put_vec3(writer, guide->arrow);
    fh_put_uint(writer, (uint64_t)guide->region_count);
    fh_put_uint(writer, (uint64_t)guide->spline_count);
    for (int i = 0; i < guide->region_count; i++) {
        fh_region_write(writer, &guide->regions[i]);
    }
    for (int i = 0; i < guide->spline_count; i++) {
        fh_put_point(writer, guide->spline[i]);
    }
}

static bool is_valid_arrow(fh_vec3 arrow) {
    bool is_zero = arrow.x == 0 && arrow.z == 0;
    return arrow.y == 0 && (is_zero || fabsf(fh_length(arrow) - 1) < 1e-4F);
}

bool fh_guide_read(fh_byte_reader *reader, fh_arena *arena, fh_guide *out, fh_error *error) {
    const char *name = fh_get_text(reader, FH_MAX_LABEL_BYTES);
    uint64_t flags = fh_get_uint(reader, ENABLED | WANTS_SPLINE);
    fh_guide guide = {.enabled = flags & ENABLED, .wants_spline = flags & WANTS_SPLINE};
    guide.snap_angle = fh_get_float(reader, 0, 90);
    guide.arrow = fh_get_vec3(reader, -1, 1);
    guide.region_count = fh_get_count(reader, FH_MAX_GUIDE_SHAPES);
    guide.spline_count = fh_get_count(reader, FH_MAX_SPLINE_POINTS);
    fh_region *regions = fh_arena_take(arena, (size_t)guide.region_count, sizeof *regions);
    fh_point *points = fh_arena_take(arena, (size_t)guide.spline_count, sizeof *points);
    if (!regions || !points) {
        return fh_fail_memory(error);
    }
    for (int i = 0; i < guide.region_count; i++) {
        regions[i] = fh_region_read(reader);
    }
    for (int i = 0; i < guide.spline_count; i++) {
        points[i] = fh_get_point(reader);
    }
    if (reader->failed || !is_valid_arrow(guide.arrow)) {
        return fh_fail(error, FH_ERROR_INVALID, "a guide is cut short or holds a bad value");
    }
    guide.regions = regions;
    guide.spline = points;
    if (!keep_name(arena, name, &guide, error)) {
        return false;
    }
    *out = guide;
    return true;
}

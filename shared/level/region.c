#include "shared/level/region.h"

#include "shared/base/report.h"
#include "shared/level/shape.h"

#include <cglm/vec3.h>

static bool cook_extent(const fh_shape_def *shape, fh_region *out, fh_error *error) {
    if (shape->kind == FH_SHAPE_BOX) {
        if (!fh_check_size(shape->size, error)) {
            return false;
        }
        out->half_size = fh_dvec_narrow(fh_dscale(fh_dvec_of(shape->size), 0.5));
        return true;
    }
    bool is_capsule = shape->kind == FH_SHAPE_CAPSULE;
    if (!is_capsule && shape->kind != FH_SHAPE_SPHERE) {
        return fh_fail(error, FH_ERROR_INVALID, "the shape must be a box, a sphere or a capsule");
    }
    if (!fh_check_extent("radius", shape->radius, error) ||
        (is_capsule && !fh_check_extent("height", shape->height, error))) {
        return false;
    }
    out->radius = (float)shape->radius;
    out->half_size.y = is_capsule ? fh_max((float)(shape->height / 2 - shape->radius), 0) : 0;
    return true;
}

bool fh_region_cook(const fh_shape_def *shape, const fh_transform *parent, fh_region *out,
                    fh_error *error) {
    fh_transform frame;
    if (!fh_transform_within(parent, shape->position, shape->rotation, &frame, error)) {
        return false;
    }
    *out = (fh_region){.centre = frame.origin};
    for (int i = 0; i < 3; i++) {
        out->axes[i] = fh_dvec_narrow(frame.axes[i]);
    }
    return cook_extent(shape, out, error);
}

void fh_region_write(fh_byte_writer *writer, const fh_region *region) {
    fh_put_point(writer, region->centre);
    for (int i = 0; i < 3; i++) {
        fh_put_vec3(writer, region->axes[i]);
    }
    fh_put_vec3(writer, region->half_size);
    fh_put_float(writer, region->radius);
}

fh_region fh_region_read(fh_byte_reader *reader) {
    fh_region region = {.centre = fh_get_point(reader)};
    for (int i = 0; i < 3; i++) {
        region.axes[i] = fh_get_vec3(reader, -1, 1);
    }
    region.half_size = fh_get_vec3(reader, 0, FH_LARGEST_SIZE);
    region.radius = fh_get_float(reader, 0, FH_LARGEST_SIZE);
    for (int i = 0; i < 3; i++) {
        if (fabsf(fh_length(region.axes[i]) - 1) > 1e-4F ||
            fabsf(fh_dot(region.axes[i], region.axes[(i + 1) % 3])) > 1e-4F) {
            reader->failed = true;
        }
    }
    return region;
}

fh_vec3 fh_region_reach(const fh_region *region, float margin) {
    const float half[] = {region->half_size.x, region->half_size.y, region->half_size.z};
    vec3 reach;
    glm_vec3_fill(reach, region->radius + margin);
    for (int i = 0; i < 3; i++) {
        fh_vec3 axis = region->axes[i];
        glm_vec3_muladds((vec3){fabsf(axis.x), fabsf(axis.y), fabsf(axis.z)}, half[i], reach);
    }
    return fh_vec(reach[0], reach[1], reach[2]);
}

float fh_region_reach_along(const fh_region *region, fh_vec3 direction) {
    return region->radius + fabsf(fh_dot(region->axes[0], direction)) * region->half_size.x +
           fabsf(fh_dot(region->axes[1], direction)) * region->half_size.y +
           fabsf(fh_dot(region->axes[2], direction)) * region->half_size.z;
}

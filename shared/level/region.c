#include "shared/level/region.h"

#include "shared/base/report.h"
#include "shared/level/shape.h"

#include <cglm/vec3.h>

/* Regions that were placed side by side may overlap by this much through rounding. */
#define SKIN 0.001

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

/* Half the size of a region's box, less the skin. */
static fh_dvec core_of(const fh_region *region) {
    fh_vec3 half = region->half_size;
    return (fh_dvec){fmax(half.x - SKIN, 0), fmax(half.y - SKIN, 0), fmax(half.z - SKIN, 0)};
}

static fh_dvec along_axes(const fh_region *region, fh_vec3 v) {
    return (fh_dvec){fh_dot(region->axes[0], v), fh_dot(region->axes[1], v),
                     fh_dot(region->axes[2], v)};
}

static double distance_to_box(fh_dvec point, fh_dvec half) {
    return fh_dlength((fh_dvec){fmax(fabs(point.x) - half.x, 0), fmax(fabs(point.y) - half.y, 0),
                                fmax(fabs(point.z) - half.z, 0)});
}

/* The distance to a box is convex along a segment, so thirds close in on its least value. */
static double segment_to_box(fh_dvec middle, fh_dvec reach, fh_dvec half) {
    double low = -1;
    double high = 1;
    for (double length = fh_dlength(reach); (high - low) * length > SKIN / 10;) {
        double third = (high - low) / 3;
        if (distance_to_box(fh_dadd_scaled(middle, reach, low + third), half) <
            distance_to_box(fh_dadd_scaled(middle, reach, high - third), half)) {
            high -= third;
        } else {
            low += third;
        }
    }
    return distance_to_box(fh_dadd_scaled(middle, reach, (low + high) / 2), half);
}

static bool an_edge_comes_within(const fh_region *edges, const fh_region *box, double distance) {
    fh_dvec centre = along_axes(box, fh_between(box->centre, edges->centre));
    double half[3];
    fh_dvec_store(core_of(edges), half);
    fh_dvec arms[3];
    for (int i = 0; i < 3; i++) {
        arms[i] = fh_dscale(along_axes(box, edges->axes[i]), half[i]);
    }
    for (int edge = 0; edge < 12; edge++) {
        int axis = edge / 4;
        fh_dvec middle = fh_dadd_scaled(centre, arms[(axis + 1) % 3], edge & 1 ? 1 : -1);
        middle = fh_dadd_scaled(middle, arms[(axis + 2) % 3], edge & 2 ? 1 : -1);
        if (segment_to_box(middle, arms[axis], core_of(box)) <= distance) {
            return true;
        }
    }
    return false;
}

/* Two boxes are nearest to each other on an edge of one, even if one holds the other. */
bool fh_regions_overlap(const fh_region *a, const fh_region *b) {
    double distance = fmax(a->radius + b->radius - SKIN, 0) + SKIN / 5;
    return an_edge_comes_within(a, b, distance) || an_edge_comes_within(b, a, distance);
}

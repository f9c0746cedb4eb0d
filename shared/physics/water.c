#include "shared/physics/water.h"

#include "shared/world/world.h"

#define DENSITY 1000.0F
/* For each of its own masses that it displaces. */
#define DRAG 2.0F
/* A very light body is lifted less than it would be: by no more than this many times its weight,
 * and so that it bobs no faster than this many radians a second, which a tick could not follow. */
#define MOST_LIFT 20.0F
#define FASTEST_BOBBING 25.0F
#define BOBBING_DAMPING_RATIO 0.3F

enum { MOST_REGIONS = 4, LONG_CELLS = 4, SHORT_CELLS = 2 };

typedef struct waters {
    int count;
    const fh_region *regions[MOST_REGIONS];
    fh_vec3 offsets[MOST_REGIONS]; /* from each to the body */
} waters;

typedef struct span {
    float low, high;
} span;

/* Where the upright line through a point is in the region, measured from that point. */
static span span_of(const fh_region *region, fh_vec3 point) {
    const fh_collider shape = {{region->axes[0], region->axes[1], region->axes[2]},
                               region->half_size};
    const fh_vec3 at = fh_into_frame(&shape, point);
    if (region->radius > 0) {
        const fh_vec3 way = fh_out_of_frame(&shape, fh_sub(fh_nearest_in_core(shape.half, at), at));
        const float half =
            sqrtf(fh_max(region->radius * region->radius - way.x * way.x - way.z * way.z, 0));
        return (span){way.y - half, way.y + half};
    }
    span inside = {-1e9F, 1e9F};
    for (int axis = 0; axis < 3; axis++) {
        const float pace = region->axes[axis].y, half = fh_component(shape.half, axis),
                    from = fh_component(at, axis);
        if (fabsf(pace) > 1e-6F) {
            inside.low = fh_max(inside.low, -from / pace - half / fabsf(pace));
            inside.high = fh_min(inside.high, -from / pace + half / fabsf(pace));
        } else if (fabsf(from) > half) {
            return (span){0, 0};
        }
    }
    return inside;
}

static float wet_share(const waters *near_by, fh_vec3 centre, float half_height) {
    float wet = 0;
    for (int i = 0; i < near_by->count; i++) {
        const span inside = span_of(near_by->regions[i], fh_add(near_by->offsets[i], centre));
        wet += fh_max(fh_min(inside.high, half_height) - fh_max(inside.low, -half_height), 0);
    }
    return fh_min(wet / (2 * half_height), 1);
}

static waters find_waters(const fh_world *world, const fh_rigid *rigid) {
    const fh_box bounds =
        fh_box_around(fh_rigid_position(rigid), fh_collider_reach(&rigid->shape, 0));
    waters found = {0};
    for (int i = 0; i < world->cooked->water_count && found.count < MOST_REGIONS; i++) {
        if (fh_boxes_touch(world->water_bounds[i], bounds)) {
            found.regions[found.count] = &world->cooked->water[i];
            found.offsets[found.count++] =
                fh_add(fh_between(world->cooked->water[i].centre, rigid->origin), rigid->shift);
        }
    }
    return found;
}

static float volume_of(const fh_collider *shape) {
    const float r = shape->radius;
    return fh_is_box(shape) ? 8 * shape->half.x * shape->half.y * shape->half.z
                            : 3.1415927F * r * r * (2 * shape->half.y + 4 * r / 3);
}

/* A round shape's cells are spheres along its core. */
static int cells_along(const fh_collider *shape, int axis) {
    const float half = fh_component(shape->half, axis);
    if (half == 0) {
        return 1;
    }
    return 2 * half > fh_max(shape->half.x, fh_max(shape->half.y, shape->half.z)) ? LONG_CELLS
                                                                                  : SHORT_CELLS;
}

float fh_float_in_water(const fh_world *world, fh_rigid *rigid, float gravity, float seconds,
                        float substep_seconds) {
    const waters near_by = find_waters(world, rigid);
    if (near_by.count == 0) {
        return 0;
    }
    const fh_collider *shape = &rigid->shape;
    const float stiffness = fh_max(gravity, 1e-3F) / (2 * fh_inner_radius(shape));
    const float lift = fh_min(fh_min(DENSITY * volume_of(shape) * rigid->inverse_mass, MOST_LIFT),
                              fh_max(FASTEST_BOBBING * FASTEST_BOBBING / stiffness, 2));
    /* Each cell is measured where it will be a moment from now, which damps the bobbing. */
    const float ahead =
        seconds / 2 + fh_min(2 * BOBBING_DAMPING_RATIO / sqrtf(lift * stiffness), 0.1F);

    const int nx = cells_along(shape, 0), ny = cells_along(shape, 1), nz = cells_along(shape, 2),
              count = nx * ny * nz;
    fh_collider cell = *shape;
    cell.half =
        fh_vec(shape->half.x / (float)nx, shape->half.y / (float)ny, shape->half.z / (float)nz);
    const float half_height = fh_collider_reach(&cell, 0).y;
    float wet = 0;
    fh_vec3 moment = {0, 0, 0};
    for (int i = 0; i < count; i++) {
        const int x = i % nx, y = i / nx % ny, z = i / (nx * ny);
        fh_vec3 arm = fh_out_of_frame(shape, fh_vec(cell.half.x * (float)(2 * x + 1 - nx),
                                                    cell.half.y * (float)(2 * y + 1 - ny),
                                                    cell.half.z * (float)(2 * z + 1 - nz)));
        arm.y += fh_clamp(fh_rigid_velocity_at(rigid, arm).y * ahead, -half_height, half_height);
        float share = wet_share(&near_by, arm, half_height);
        share = fh_is_box(shape) ? share : share * share * (3 - 2 * share);
        wet += share;
        moment = fh_add_scaled(moment, arm, share);
    }
    if (wet > 0) {
        const float displaced = lift * wet / (float)count;
        fh_rigid_respond(rigid, fh_vec(0, displaced * rigid->mass * gravity * substep_seconds, 0),
                         fh_scale(moment, 1 / wet), &rigid->pull);
    }
    return DRAG * lift * wet / (float)count;
}

/* The triangles of a rigid body, made afresh for each gather, so that a body needs no index. A
 * curved one is cut along its parallels and meridians, finely enough to be within 3 mm of the true
 * surface up to a radius of 2.5 m, and within 0.12% of its radius beyond. */
#include "shared/collision/nearby.h"

/* In a quarter of a turn. */
enum { FEWEST_STEPS = 4, MOST_STEPS = 16 };

typedef struct corner {
    fh_vec3 at;
    unsigned beyond; /* a bit for each side of the gathered box that it is outside */
} corner;

typedef struct placed {
    fh_nearby *nearby;
    fh_solid_id solid;
    fh_vec3 centre, axes[3];
} placed;

static inline unsigned beyond_along(const fh_nearby *nearby, int axis, float value) {
    return ((unsigned)(value < nearby->low[axis]) | (unsigned)(value > nearby->high[axis]) << 1)
           << 2 * axis;
}

static inline void set_corner(corner *made, const fh_nearby *nearby, fh_vec3 at) {
    made->at = at;
    made->beyond = beyond_along(nearby, 0, at.x) | beyond_along(nearby, 1, at.y) |
                   beyond_along(nearby, 2, at.z);
}

/* The way from the body's own Y axis to its X and Z. */
static inline fh_vec3 outward(const placed *body, float x, float z) {
    return fh_add_scaled(fh_scale(body->axes[0], x), body->axes[2], z);
}

static inline fh_vec3 on_axis(const placed *body, float y) {
    return fh_add_scaled(body->centre, body->axes[1], y);
}

static inline void add_triangle(const placed *body, const corner *a, const corner *b,
                                const corner *c) {
    if ((a->beyond & b->beyond & c->beyond) == 0) {
        fh_vec3 normal = fh_unit(fh_cross(fh_sub(b->at, a->at), fh_sub(c->at, a->at)));
        if (!fh_is_zero(normal)) {
            fh_nearby_add(body->nearby, (fh_vec3[]){a->at, b->at, c->at}, normal, body->solid);
        }
    }
}

static void add_box(const placed *body, fh_vec3 half) {
    static const uint8_t faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                        {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    corner corners[8];
    for (unsigned i = 0; i < 8; i++) {
        fh_vec3 out = outward(body, i & 1 ? half.x : -half.x, i & 4 ? half.z : -half.z);
        set_corner(&corners[i], body->nearby, fh_add(on_axis(body, i & 2 ? half.y : -half.y), out));
    }
    for (int i = 0; i < 6; i++) {
        const uint8_t *face = faces[i];
        add_triangle(body, &corners[face[0]], &corners[face[1]], &corners[face[2]]);
        add_triangle(body, &corners[face[0]], &corners[face[2]], &corners[face[3]]);
    }
}

/* `sines` has those of a turn and a quarter, so that it gives cosines too. */
static void fill_sines(float *sines, int steps) {
    for (int i = 0; i <= steps; i++) {
        float sine = fh_sin(90.0F * (float)i / (float)steps);
        sines[2 * steps + i] = sines[4 * steps - i] = -sine;
        sines[i] = sines[2 * steps - i] = sines[4 * steps + i] = sine;
    }
}

/* The gathered box, as a box in the body's frame that holds it. */
typedef struct own_box {
    fh_vec3 middle, half;
} own_box;

static own_box own_box_of(const placed *body) {
    const float *low = body->nearby->low, *high = body->nearby->high;
    const fh_vec3 half =
        fh_scale(fh_vec(high[0] - low[0], high[1] - low[1], high[2] - low[2]), 0.5F);
    const fh_vec3 middle = fh_sub(fh_add(fh_vec(low[0], low[1], low[2]), half), body->centre);
    float at[3], reach[3];
    for (int i = 0; i < 3; i++) {
        const fh_vec3 axis = body->axes[i];
        at[i] = fh_dot(middle, axis);
        reach[i] = fh_dot(half, fh_vec(fabsf(axis.x), fabsf(axis.y), fabsf(axis.z))) + FH_TOUCH;
    }
    return (own_box){{at[0], at[1], at[2]}, {reach[0], reach[1], reach[2]}};
}

/* The strip between two meridians, where the box reaches into it. */
typedef struct gore {
    int first;               /* of the two */
    float nearest, farthest; /* of the box, outward along that meridian */
} gore;

static int find_gores(own_box box, const float *sines, int steps, gore *gores) {
    int count = 0;
    bool is_past_last = false;
    for (int i = 0; i <= 4 * steps; i++) {
        const float x = sines[i], z = sines[i + steps];
        const float side = box.middle.x * z - box.middle.z * x;
        const float across = box.half.x * fabsf(z) + box.half.z * fabsf(x);
        if (is_past_last && side <= across) {
            const float last_x = sines[i - 1], last_z = sines[i - 1 + steps];
            float out = box.middle.x * last_x + box.middle.z * last_z;
            float deep = box.half.x * fabsf(last_x) + box.half.z * fabsf(last_z);
            gores[count++] = (gore){i - 1, out - deep, out + deep};
        }
        is_past_last = side >= -across;
    }
    return count;
}

typedef struct parallel {
    float width, y;
} parallel;

/* From the lower pole to the upper. The equator comes twice, for the two ends of a capsule's side.
 */
static parallel parallel_at(int index, const float *sines, int steps, float radius,
                            float half_length) {
    const bool is_upper = index > steps;
    const int from_pole = index - is_upper;
    return (parallel){radius * sines[from_pole],
                      (is_upper ? half_length : -half_length) - radius * sines[from_pole + steps]};
}

/* Only the patch that the box reaches is made. A triangle that has no area, at a pole or between a
 * sphere's two equators, is left out. */
static void add_rounded(const placed *body, const fh_primitive *shape) {
    const int steps =
        fh_clamp_int(1 + (int)(10.2F * sqrtf(shape->radius)), FEWEST_STEPS, MOST_STEPS);
    const float angle = 90 * FH_RADIANS_A_DEGREE / (float)steps;
    /* The corners stand out as far as the middles of the faces sink in. */
    const float radius = shape->radius * (1 + angle * angle / 8);
    const own_box box = own_box_of(body);
    const fh_vec3 gap = {fh_max(fabsf(box.middle.x) - box.half.x, 0),
                         fh_max(fabsf(box.middle.y) - box.half.y - shape->half_size.y, 0),
                         fh_max(fabsf(box.middle.z) - box.half.z, 0)};
    if (fh_dot(gap, gap) > radius * radius) {
        return;
    }
    float sines[5 * MOST_STEPS + 1];
    fill_sines(sines, steps);
    gore gores[4 * MOST_STEPS];
    const int gore_count = find_gores(box, sines, steps, gores);
    for (int band = 0; band <= 2 * steps; band++) {
        const parallel lower = parallel_at(band, sines, steps, radius, shape->half_size.y);
        const parallel upper = parallel_at(band + 1, sines, steps, radius, shape->half_size.y);
        if (lower.y == upper.y || lower.y > box.middle.y + box.half.y ||
            upper.y < box.middle.y - box.half.y) {
            continue;
        }
        const float least = fh_min(lower.width, upper.width) * sines[1 + steps];
        const float most = fh_max(lower.width, upper.width);
        const fh_vec3 lower_middle = on_axis(body, lower.y), upper_middle = on_axis(body, upper.y);
        corner below[2], above[2]; /* by the meridian's parity */
        int made = -1;
        for (const gore *part = gores; part < gores + gore_count; part++) {
            if (part->nearest > most || part->farthest < least) {
                continue;
            }
            for (int i = part->first + (made == part->first); i <= part->first + 1; i++) {
                const fh_vec3 out = outward(body, sines[i], sines[i + steps]);
                set_corner(&below[i % 2], body->nearby,
                           fh_add_scaled(lower_middle, out, lower.width));
                set_corner(&above[i % 2], body->nearby,
                           fh_add_scaled(upper_middle, out, upper.width));
            }
            made = part->first + 1;
            add_triangle(body, &below[1 - made % 2], &below[made % 2], &above[made % 2]);
            add_triangle(body, &below[1 - made % 2], &above[made % 2], &above[1 - made % 2]);
        }
    }
}

void fh_nearby_gather_body(fh_nearby *nearby, const fh_platform *platform) {
    const fh_primitive *shape = &platform->primitive;
    fh_pose pose = fh_filter_pose(&nearby->filter, platform);
    /* A sphere's triangles do not turn, so that a rolling one does not shake what it touches. */
    fh_quat rotation = fh_is_zero(shape->half_size) ? fh_quat_identity() : pose.rotation;
    placed body = {nearby,
                   platform->solid,
                   fh_between(nearby->origin, pose.position),
                   {fh_rotate(rotation, fh_vec(1, 0, 0)), fh_rotate(rotation, fh_vec(0, 1, 0)),
                    fh_rotate(rotation, fh_vec(0, 0, 1))}};
    if (shape->radius > 0) {
        add_rounded(&body, shape);
    } else {
        add_box(&body, shape->half_size);
    }
}

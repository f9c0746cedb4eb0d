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

static corner corner_at(const placed *body, float x, float y, float z) {
    fh_vec3 offset = fh_add_scaled(fh_scale(body->axes[0], x), body->axes[1], y);
    fh_vec3 at = fh_add(body->centre, fh_add_scaled(offset, body->axes[2], z));
    const float *low = body->nearby->low, *high = body->nearby->high;
    return (corner){at, (at.x < low[0] ? 1U : 0) | (at.x > high[0] ? 2U : 0) |
                            (at.y < low[1] ? 4U : 0) | (at.y > high[1] ? 8U : 0) |
                            (at.z < low[2] ? 16U : 0) | (at.z > high[2] ? 32U : 0)};
}

static void add_triangle(const placed *body, const corner *a, const corner *b, const corner *c) {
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
        corners[i] = corner_at(body, i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y,
                               i & 4 ? half.z : -half.z);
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

/* From the lower pole to the upper. The equator comes twice, for the two ends of a capsule's side.
 * A triangle that has no area, at a pole or between a sphere's two equators, is left out. */
static void add_rounded(const placed *body, const fh_primitive *shape) {
    const int steps =
        fh_clamp_int(1 + (int)(10.2F * sqrtf(shape->radius)), FEWEST_STEPS, MOST_STEPS);
    const float angle = 90 * FH_RADIANS_A_DEGREE / (float)steps;
    /* The corners stand out as far as the middles of the faces sink in. */
    const float radius = shape->radius * (1 + angle * angle / 8);
    float sines[5 * MOST_STEPS + 1];
    fill_sines(sines, steps);
    corner rings[2][4 * MOST_STEPS + 1];
    for (int ring = 0; ring <= 2 * steps + 1; ring++) {
        bool is_upper = ring > steps;
        int from_pole = ring - is_upper;
        float width = radius * sines[from_pole];
        float y =
            (is_upper ? 1.0F : -1.0F) * shape->half_size.y - radius * sines[from_pole + steps];
        corner *upper = rings[ring % 2], *lower = rings[1 - ring % 2];
        for (int i = 0; i <= 4 * steps; i++) {
            upper[i] = corner_at(body, width * sines[i], y, width * sines[i + steps]);
            if (ring > 0 && i > 0) {
                add_triangle(body, &lower[i - 1], &lower[i], &upper[i]);
                add_triangle(body, &lower[i - 1], &upper[i], &upper[i - 1]);
            }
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

/* A first guess at the impulses of a pass.
 *
 * Other solvers start from those of the last tick, which a rollback could not restore. Started from
 * nothing, a stack sags in every tick and falls. So each body, from the top down, hands its weight
 * and all that it carries to the points that it rests on, shared so that it does not tip. */
#include "shared/physics/solve/manifold.h"
#include "shared/physics/solve/sort.h"

#define LEAST_UPWARD 0.7F /* of a normal that bears weight */
#define RESTING_GAP 0.001F

enum { MOST_SUPPORTS = 32 };

typedef struct support {
    fh_manifold *manifold;
    int point;
    fh_vec3 arm; /* from the centre of the upper body */
    float share;
} support;

static fh_rigid *upper_of(const fh_manifold *manifold) {
    return manifold->normal[1] > 0 ? manifold->a : manifold->b;
}

static int list_supports(const fh_rigid *rigid, fh_manifold *manifolds, support *supports) {
    int count = 0;
    for (int next = rigid->first_support; next >= 0; next = manifolds[next].next_support) {
        fh_manifold *manifold = &manifolds[next];
        const fh_lanes centre = manifold->a == rigid ? fh_splat(0) : manifold->offset;
        for (int i = 0; i < manifold->count && count < MOST_SUPPORTS; i++) {
            if (manifold->points[i][3] < RESTING_GAP) {
                /* Where the line of its push crosses the level of the centre. */
                fh_lanes arm = manifold->points[i] - centre;
                arm -= manifold->normal * (arm[1] / manifold->normal[1]);
                supports[count++] = (support){manifold, i, fh_vec_of(arm)};
            }
        }
    }
    return count;
}

/* Shares that vary linearly over the supports, and whose mean is at the centre of the load as
 * nearly as it can be without any of them pulling. Returns their sum. */
static float share_load(fh_vec3 centre, support *supports, int count) {
    fh_vec3 mean = {0, 0, 0};
    for (int i = 0; i < count; i++) {
        mean = fh_add_scaled(mean, supports[i].arm, 1 / (float)count);
    }
    /* A little is added, so that points in a line, or one alone, still have an answer. */
    float xx = 0, xz = 0, zz = 0;
    for (int i = 0; i < count; i++) {
        fh_vec3 way = fh_sub(supports[i].arm, mean);
        xx += way.x * way.x;
        xz += way.x * way.z;
        zz += way.z * way.z;
    }
    const float little = 1e-3F * (xx + zz) + 1e-6F;
    xx += little;
    zz += little;
    const fh_vec3 off = fh_scale(fh_sub(centre, mean), 1 / (xx * zz - xz * xz));
    const fh_vec3 slope = {zz * off.x - xz * off.z, 0, xx * off.z - xz * off.x};
    float sum = 0;
    for (int i = 0; i < count; i++) {
        supports[i].share =
            fh_max(1 / (float)count + fh_dot(fh_sub(supports[i].arm, mean), slope), 0);
        sum += supports[i].share;
    }
    return sum;
}

static void press(const fh_rigid *upper, const support *on, float load) {
    fh_manifold *manifold = on->manifold;
    const float upward = fabsf(manifold->normal[1]), size = load * upward;
    const fh_vec3 impulse = fh_vec_of(manifold->normal * size);
    const fh_vec3 arm_a = fh_vec_of(manifold->points[on->point]);
    const fh_vec3 arm_b = fh_sub(arm_a, fh_vec_of(manifold->offset));
    fh_rigid *a = manifold->a, *b = manifold->b;
    manifold->seeds[on->point] = size;
    a->carried.linear += fh_lanes_of(impulse) * manifold->inverse_masses[0];
    a->carried.angular += fh_rigid_spin_from(a, fh_cross(arm_a, impulse));
    if (b->kind != FH_RIGID_SOLID) {
        b->carried.linear -= fh_lanes_of(impulse) * manifold->inverse_masses[1];
        b->carried.angular -= fh_rigid_spin_from(b, fh_cross(arm_b, impulse));
        fh_rigid *lower = upper == a ? b : a;
        lower->load += load;
        lower->load_moment = fh_add_scaled(lower->load_moment, upper == a ? arm_b : arm_a, load);
    }
}

static void hand_down(const fh_rigid *rigid, fh_manifold *manifolds) {
    support supports[MOST_SUPPORTS];
    const int count = rigid->load > 1e-9F ? list_supports(rigid, manifolds, supports) : 0;
    if (count == 0) {
        return;
    }
    const float sum = share_load(fh_scale(rigid->load_moment, 1 / rigid->load), supports, count);
    for (int i = 0; i < count && sum > 0; i++) {
        press(rigid, &supports[i], rigid->load * supports[i].share / sum);
    }
}

void fh_seed_weights(fh_rigid *rigids, int rigid_count, fh_manifold *manifolds, int count,
                     uint64_t *keys) {
    for (int i = 0; i < rigid_count; i++) {
        fh_rigid *rigid = &rigids[i];
        rigid->carried = (fh_twist){0};
        rigid->load = fh_max(-rigid->pull.linear[1], 0) * rigid->mass;
        rigid->load_moment = fh_vec(0, 0, 0);
        rigid->first_support = -1;
    }
    for (int i = count - 1; i >= 0; i--) {
        fh_rigid *upper = upper_of(&manifolds[i]);
        if (fabsf(manifolds[i].normal[1]) > LEAST_UPWARD &&
            (upper->kind == FH_RIGID_BODY || upper->kind == FH_RIGID_WEIGHT)) {
            manifolds[i].next_support = upper->first_support;
            upper->first_support = i;
        }
    }
    int resting = 0;
    for (int i = 0; i < rigid_count; i++) {
        /* A rider on the low end of a seesaw is below its centre, and still goes first. */
        int32_t height = rigids[i].kind == FH_RIGID_WEIGHT ? INT32_MAX : rigids[i].origin.y;
        keys[resting] = fh_sort_key(-(int64_t)height, i);
        resting += rigids[i].first_support >= 0;
    }
    fh_sort_keys(keys, resting);
    for (int i = 0; i < resting; i++) {
        hand_down(&rigids[fh_sorted_index(keys[i])], manifolds);
    }
}

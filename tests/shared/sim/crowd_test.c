/* The index must find just the neighbours that looking at every pawn would. */
#include "shared/base/hash.h"
#include "shared/sim/crowd.h"

#include <criterion/criterion.h>
#include <string.h>

enum { MOST_PAWNS = 200 };

static void count_visit(void *user, const fh_pawn_pose *other) {
    ((int *)user)[other->pawn]++;
}

static bool is_near(const fh_pawn_pose *pose, const fh_pawn_pose *other, float margin) {
    const fh_vec3 offset = fh_flat(fh_between(other->position, pose->position));
    const float within = pose->reach + other->reach + margin;
    return other != pose && other->radius > 0 && fh_dot(offset, offset) <= within * within;
}

/* From a heap to a scattering, about the origin or at the world's edge. */
static int scatter(fh_pawn_pose *poses, int seed) {
    static const double spreads[] = {0.5, 4, 20, 3 * FH_WORLD_EXTENT};
    fh_random chance = fh_random_from((uint64_t)seed, 0);
    const double spread = spreads[seed % FH_COUNT(spreads)];
    const double centre = seed % 3 ? 0 : -FH_WORLD_EXTENT;
    const int count = 2 + fh_random_below(&chance, seed % 5 ? MOST_PAWNS - 1 : 8);
    for (int i = 0; i < count; i++) {
        const double x = centre + fh_random_between(&chance, -spread, spread);
        const double z = centre + fh_random_between(&chance, -spread, spread);
        const float radius = i % 7 == 6 ? 0 : 0.3F;
        const double stride = fh_random_between(&chance, 0, seed % 7 ? 0.1 : 1.5);
        poses[i] =
            (fh_pawn_pose){fh_point_at(x, 0, z), radius + (float)stride, (fh_pawn_id)i, radius};
    }
    return count;
}

Test(crowd, visits_each_neighbour_once_however_the_margin_is_reached) {
    static const float margins[] = {0, 0.3F, 5, 4 * FH_WORLD_EXTENT};
    static fh_pawn_pose poses[MOST_PAWNS];
    static fh_crowd_entry entries[MOST_PAWNS];
    for (int seed = 1; seed <= 60; seed++) {
        const int count = scatter(poses, seed);
        const fh_crowd crowd = fh_crowd_of(poses, entries, count, 60);
        for (int i = 0; i < count; i++) {
            const float margin = margins[i % FH_COUNT(margins)];
            int expected[MOST_PAWNS] = {0}, at_once[MOST_PAWNS] = {0}, in_two[MOST_PAWNS] = {0};
            for (int k = 0; k < count; k++) {
                expected[k] = is_near(&poses[i], &poses[k], margin);
            }
            fh_crowd_visit(&crowd, &poses[i], margin, count_visit, at_once);
            fh_crowd_visit(&crowd, &poses[i], margin / 2, count_visit, in_two);
            fh_crowd_visit_further(&crowd, &poses[i], margin / 2, margin, count_visit, in_two);
            if (memcmp(at_once, expected, sizeof expected) != 0 ||
                memcmp(in_two, expected, sizeof expected) != 0) {
                cr_assert_fail("seed %d, pawn %d", seed, i);
            }
        }
    }
}

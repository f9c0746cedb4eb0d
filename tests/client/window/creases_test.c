#include "client/window/creases.h"
#include "shared/world/timeline.h"
#include "tests/support/rig.h"

#include <criterion/criterion.h>
#include <stdlib.h>

static float length_of(const fh_list *creases) {
    float length = 0;
    for (int i = 0; i < creases->count; i++) {
        const fh_crease *crease = (const fh_crease *)creases->items + i;
        length += fh_length(fh_between(crease->ends[0], crease->ends[1]));
    }
    return length;
}

Test(creases, a_box_has_twelve_less_what_a_flush_neighbour_covers) {
    fh_level *level =
        fh_test_level("{\"solids\": [{\"shape\": \"box\", \"size\": [10, 4, 10]},"
                      "{\"shape\": \"box\", \"size\": [2, 2, 4], \"position\": [6, 1, 0]}]}");
    fh_world *world = fh_world_create(&(fh_world_def){level, .tick_rate = 60}, NULL);
    fh_solid_info slab;
    cr_assert(fh_world_solid(world, 1, &slab));
    fh_list creases = {0};
    cr_assert(fh_find_creases(slab.triangles, slab.triangle_count, &creases, NULL));
    cr_assert_eq(creases.count, 12);
    cr_assert_float_eq(length_of(&creases), 96, 0.01);
    cr_assert(fh_drop_seams(world, &creases, NULL));
    cr_assert_float_eq(length_of(&creases), 96 - 4, 0.01);
    free(creases.items);
    fh_world_destroy(world);
    fh_level_destroy(level);
}

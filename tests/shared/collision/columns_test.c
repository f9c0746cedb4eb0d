/* The columns may make a search faster, and never different. */
#include "shared/base/hash.h"
#include "shared/collision/columns.h"
#include "shared/mover/step.h"
#include "shared/world/world.h"
#include "tests/support/course.h"

#include <string.h>

enum { MOST_FACES = 1500 };

static fh_point near(fh_random *chance, fh_point centre, double reach) {
    fh_vec3 offset;
    offset.x = (float)fh_random_between(chance, -reach, reach);
    offset.y = (float)fh_random_between(chance, -reach, reach);
    offset.z = (float)fh_random_between(chance, -reach, reach);
    return fh_point_offset(centre, offset);
}

/* From a heap that no column can list, to a few clumps at the ends of the world. */
static fh_tree random_tree(fh_random *chance, int seed) {
    static const double spreads[] = {1, 12, 40, 300, 3 * FH_WORLD_EXTENT};
    const fh_point centre = near(chance, (fh_point){0}, seed % 2 ? 10 : FH_WORLD_EXTENT);
    fh_list faces = {0};
    fh_point clump = centre;
    for (int i = 0, count = 1 + fh_random_below(chance, MOST_FACES); i < count; i++) {
        clump = i % 10 ? clump : near(chance, centre, spreads[seed % FH_COUNT(spreads)]);
        fh_triangle triangle;
        for (int corner = 0; corner < 3; corner++) {
            triangle.corners[corner] = near(chance, clump, i % 97 ? 1.5 : 30);
        }
        cr_assert(fh_faces_add(&faces, &triangle, 1, 1, NULL));
    }
    fh_tree tree;
    cr_assert(fh_tree_build(faces, &tree, NULL) && fh_tree_add_columns(&tree, NULL));
    return tree;
}

/* Half of them end on a face's corner, or miss it by one step of the grid. */
static fh_box random_box(fh_random *chance, const fh_tree *tree) {
    const fh_face *face = &tree->faces[fh_random_below(chance, tree->face_count)];
    const fh_point corner = face->corners[fh_random_below(chance, 3)];
    const int32_t wide = FH_WIDEST_COLUMN_SEARCH - 1 + fh_random_below(chance, 3);
    const int32_t size = fh_random_below(chance, 4) ? fh_random_below(chance, wide) : wide;
    const int32_t miss = fh_random_below(chance, 2);
    const int kind = fh_random_below(chance, 4);
    const int32_t shift = kind == 0 ? miss : -size - miss;
    const fh_point low = kind < 2 ? (fh_point){corner.x + shift, corner.y + shift, corner.z + shift}
                                  : near(chance, corner, 4);
    return (fh_box){low, {low.x + size, low.y + size, low.z + size}};
}

Test(columns, give_the_faces_that_the_tree_gives_and_in_its_order) {
    static int32_t nodes[MOST_FACES + FH_TREE_WIDTH], expected[MOST_FACES + FH_TREE_WIDTH];
    int matched = 0, declined = 0;
    for (int seed = 1; seed <= fh_test_seeds(30); seed++) {
        fh_random chance = fh_random_from((uint64_t)seed, 0);
        fh_tree tree = random_tree(&chance, seed);
        for (int i = 0; i < 500; i++) {
            const fh_box box = random_box(&chance, &tree);
            const fh_face *faces[FH_MOST_COLUMN_FACES];
            const int count = fh_columns_collect(&tree, &box, faces);
            bool is_same =
                count < 0 || count == fh_tree_collect(&tree, &box, nodes, expected, MOST_FACES);
            for (int k = 0; k < count && is_same; k++) {
                is_same = faces[k] == &tree.faces[~expected[k]];
            }
            if (!is_same) {
                cr_assert_fail("seed %d, box %d", seed, i);
            }
            matched += count > 0;
            declined += count < 0;
        }
        fh_tree_free(&tree);
    }
    cr_assert_gt(matched, 100 * fh_test_seeds(30));
    cr_assert_gt(declined, 30 * fh_test_seeds(30));
}

static void assert_steps_alike(fh_world *world, fh_workspace *workspace, fh_state *state,
                               const fh_command *command, int seed) {
    static fh_step_result result;
    fh_state by_tree = *state;
    fh_step_pawn(world, workspace, 1, state, command, NULL, &result);
    fh_columns *columns = world->scene.fixed.columns;
    world->scene.fixed.columns = NULL;
    fh_step_pawn(world, workspace, 1, &by_tree, command, NULL, &result);
    world->scene.fixed.columns = columns;
    if (memcmp(state->words, by_tree.words, sizeof by_tree.words) != 0) {
        cr_assert_fail("seed %d, tick %d", seed, (int)fh_world_tick(world));
    }
}

Test(columns, leave_every_bit_of_a_step_as_it_is) {
    for (int seed = 1; seed <= fh_test_seeds(8); seed++) {
        fh_random chance = fh_random_from((uint64_t)seed, 0);
        const fh_setting settings[] = {{"max_speed", seed % 2 ? "6" : "30"},
                                       {"starting_mode", seed % 4 ? "walking" : "nav_walking"}};
        fh_world *world =
            fh_world_create(&(fh_world_def){NULL, NULL, 60, settings, FH_COUNT(settings)}, NULL);
        fh_workspace *workspace = fh_workspace_create(0, NULL);
        cr_assert(world && workspace && world->scene.fixed.columns);
        fh_state state;
        fh_state_spawn(world, 1, fh_world_spawn(world, (uint32_t)seed).position, 0, 0, &state);
        fh_accumulator accumulator = {0};
        fh_input input = {.move = {0, 0, -1}};
        for (fh_tick tick = 0; tick < 900; tick++) {
            if (tick % 50 == 0) {
                input.view_yaw = (float)fh_random_between(&chance, -180, 180);
            }
            input.jump = fh_random_below(&chance, 100) == 0;
            fh_command command;
            fh_accumulator_add(&accumulator, world->rules, &fh_input_block, &input, NULL);
            fh_accumulator_take(&accumulator, world->rules, 60, tick, &command);
            fh_world_seek(world, tick);
            assert_steps_alike(world, workspace, &state, &command, seed);
        }
        fh_workspace_destroy(workspace);
        fh_world_destroy(world);
    }
}

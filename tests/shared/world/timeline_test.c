/* A world that goes back to an earlier revision is the world of an end that heard no more. */
#include "shared/base/hash.h"
#include "shared/schema/rules.h"
#include "shared/sim/sim.h"
#include "shared/world/world.h"
#include "tests/support/rig.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>

#define DOOR                                                                                       \
    ",{\"shape\": \"box\", \"name\": \"door\", \"size\": [8, 3, 1], \"position\": [0, 1.5, -1]}"

enum { CHANGES = 40, TICKS = 24, KINDS = 6 };

static fh_guide_def guide_around_origin(const char *name, int yaw) {
    static const fh_shape_def box = {.kind = FH_SHAPE_BOX, .size = {4, 4, 4}};
    fh_guide_def guide = fh_guide_defaults();
    guide.name = name;
    guide.rotation[1] = yaw;
    guide.shapes = &box;
    guide.shape_count = 1;
    return guide;
}

static void change_something(fh_world *world, fh_random *random, int number) {
    fh_tick tick = (fh_tick)fh_random_below(random, TICKS);
    bool on = fh_random_below(random, 2);
    fh_error error;
    bool is_made = false;
    switch (fh_random_below(random, KINDS)) {
    case 0:
        is_made =
            fh_world_set(world, tick, on,
                         (fh_setting){"max_speed", fh_test_format("0.%d", number + 10)}, &error);
        break;
    case 1:
        is_made = fh_world_switch_solid(world, tick, "door", on, &error);
        break;
    case 2:
        is_made = fh_world_send_solid(world, tick, "door", fh_point_at(number, 1.5, -1), 2, &error);
        break;
    case 3: {
        fh_solid_def solid = fh_solid_defaults(FH_SHAPE_BOX);
        solid.shape.size[0] = solid.shape.size[1] = solid.shape.size[2] = 1;
        solid.shape.position[0] = number % 8;
        solid.label.name = fh_test_format("box %d", number);
        is_made = fh_world_add_solid(world, tick, &solid, &error) != 0;
        break;
    }
    default: {
        fh_guide_def guide = guide_around_origin(on ? "one" : "another", number);
        is_made = fh_world_put_guide(world, tick, &guide, &error);
    }
    }
    cr_assert(is_made, "%s", error.message);
}

/* Of a pawn's step, and of the solids as a game's parts can ask for them. */
static uint64_t hash_of(const fh_world *world, fh_workspace *workspace) {
    const fh_rules *rules = fh_world_rules(world);
    fh_accumulator input = {0};
    fh_command command;
    cr_assert(
        fh_accumulator_add(&input, rules, &fh_input_block, &(fh_input){.move = {0, 0, -1}}, NULL));
    fh_accumulator_take(&input, rules, 60, 0, &command);
    fh_state state;
    fh_step_result result;
    fh_state_spawn(world, 1, fh_point_at(0, 0, -0.3), 0, 1, &state);
    for (int i = 0; i < 2; i++) {
        fh_step_pawn(world, workspace, 1, &state, &command, NULL, &result);
    }
    uint64_t hash = fh_words_hash(fh_state_layout(rules), state.words);
    fh_solid_info solid;
    for (fh_solid_id id = 1; fh_world_solid(world, id, &solid); id++) {
        hash = fh_hash_add(hash, (uint64_t)solid.position.x << 2 | (uint64_t)solid.enabled << 1 |
                                     solid.moves);
    }
    hash = fh_hash_add(hash, (uint64_t)(fh_world_settings(world, 1)->max_speed * 1000));
    return fh_hash_add(hash, world->solids_just_changed);
}

Test(timeline, as_of_a_revision_is_the_world_that_was_known_then) {
    fh_level *level = fh_test_level(FH_FLOOR_WITH(DOOR, ""));
    fh_workspace *workspace = fh_workspace_create(0, NULL);
    for (uint64_t seed = 1; seed <= 8; seed++) {
        fh_random random = fh_random_from(seed, 0);
        fh_world *world = fh_world_create(&(fh_world_def){level, .tick_rate = 60}, NULL);
        fh_world *earlier[CHANGES];
        for (int i = 0; i < CHANGES; i++) {
            earlier[i] = fh_world_copy(world, NULL);
            change_something(world, &random, i);
        }
        /* Half of the seeds also forget what they may. */
        int oldest = seed % 2 ? 0 : CHANGES - 4;
        fh_tick first = seed % 2 ? 0 : TICKS / 2;
        fh_world_seek(world, first);
        fh_world_forget_as_of(world, first, fh_world_revision(earlier[oldest]));
        for (int i = 0; i < 200; i++) {
            fh_world *then = earlier[oldest + fh_random_below(&random, CHANGES - oldest)];
            fh_tick tick = first + (fh_tick)fh_random_below(&random, TICKS);
            fh_world_seek(then, tick);
            fh_world_seek_as_of(world, tick, fh_world_revision(then));
            cr_assert_eq(hash_of(world, workspace), hash_of(then, workspace), "seed %d, try %d",
                         (int)seed, i);
            uint32_t next = 0;
            size_t size = 0;
            cr_assert_null(fh_world_next_change(world, fh_world_revision(then), &next, &size));
        }
        fh_world_destroy(world);
        for (int i = 0; i < CHANGES; i++) {
            fh_world_destroy(earlier[i]);
        }
    }
    fh_workspace_destroy(workspace);
    fh_level_destroy(level);
}

Test(timeline, what_a_hidden_change_overwrote_is_kept_until_that_revision_is_given_up) {
    fh_world *world = fh_world_create(&(fh_world_def){.tick_rate = 60}, NULL);
    for (fh_tick tick = 1; tick <= 3; tick++) {
        cr_assert(fh_world_set(world, tick, 0, (fh_setting){"gravity", "5"}, NULL));
    }
    fh_world_seek(world, 10);
    uint32_t last = fh_world_revision(world), oldest = 0;
    size_t size = 0;
    fh_world_forget_as_of(world, 10, last - 1);
    cr_assert(fh_world_next_change(world, 0, &oldest, &size));
    cr_assert_eq(oldest, last - 1);
    fh_world_destroy(world);
}

/* All that a renderer keeps from one frame to the next. */
static uint64_t hash_of_listing(const fh_world *world) {
    uint64_t hash = FH_HASH_START;
    fh_solid_info solid;
    for (fh_solid_id id = 1; fh_world_solid(world, id, &solid); id++) {
        hash = fh_hash_add(hash, (uint64_t)solid.enabled << 1 | solid.moves);
        hash = fh_hash_bytes(hash, solid.triangles,
                             (size_t)solid.triangle_count * sizeof *solid.triangles);
    }
    fh_guide_info guide;
    for (int i = 0; fh_world_guide(world, i, &guide); i++) {
        if (guide.region_count > 0) {
            hash = fh_hash_bytes(hash + guide.enabled, guide.regions, sizeof *guide.regions);
        }
    }
    fh_settings settings;
    cr_assert(fh_world_read_settings(world, 0, &fh_settings_block, &settings));
    return fh_hash_bytes(hash, &settings.max_speed, sizeof settings.max_speed);
}

Test(timeline, the_version_differs_whenever_the_listing_does) {
    fh_level *level = fh_test_level(FH_FLOOR_WITH(DOOR, ""));
    fh_random random = fh_random_from(1, 0);
    fh_world *world = fh_world_create(&(fh_world_def){level, .tick_rate = 60}, NULL);
    uint64_t versions[8 * CHANGES], listings[8 * CHANGES];
    int repeats = 0;
    for (int i = 0; i < FH_COUNT(versions); i++) {
        if (i % 8 == 0) {
            change_something(world, &random, i / 8);
        }
        fh_world_seek(world, (fh_tick)fh_random_below(&random, 2 * TICKS));
        versions[i] = fh_world_version(world);
        listings[i] = hash_of_listing(world);
        for (int k = 0; k < i; k++) {
            repeats += versions[k] == versions[i];
            cr_assert(versions[k] != versions[i] || listings[k] == listings[i], "%d, %d", k, i);
        }
    }
    cr_assert_gt(repeats, 0);
    fh_world_seek(world, TICKS + TICKS);
    uint64_t last = fh_world_version(world);
    fh_world_seek(world, 1000);
    fh_world_forget(world, 1000);
    cr_assert_eq(fh_world_version(world), last, "time alone is no change");
    fh_world_destroy(world);
    fh_level_destroy(level);
}

Test(timeline, a_moved_solid_is_listed_where_a_ray_meets_it) {
    fh_level *level = fh_test_level(FH_FLOOR_WITH(DOOR, ""));
    fh_world *world = fh_world_create(&(fh_world_def){level, .tick_rate = 60}, NULL);
    cr_assert(fh_world_move_solid(world, 0, "door", &(fh_motion_def){{9, 9, 9}, 5, 0, 40}, NULL));
    fh_world_seek(world, 100);
    fh_solid_info door;
    cr_assert(fh_world_solid(world, 2, &door) && door.yaw != 0);
    for (int i = 0; i < door.triangle_count; i++) {
        fh_vec3 sum = {0};
        for (int k = 0; k < 3; k++) {
            sum = fh_add(sum, fh_between(door.position,
                                         fh_solid_corner(&door, door.triangles[i].corners[k])));
        }
        fh_vec3 out = fh_scale(sum, 1.0F / 3);
        fh_hit hit;
        cr_assert(fh_world_ray(world, fh_point_offset(door.position, fh_scale(out, 2)),
                               fh_scale(out, -2), FH_ALL_LAYERS, &hit));
        cr_assert_float_eq(hit.fraction, 0.5, 0.001);
    }
    fh_world_destroy(world);
    fh_level_destroy(level);
}

Test(timeline, a_games_settings_are_read_for_each_pawn) {
    typedef struct tuning {
        float blast;
    } tuning;
    static const fh_field fields[] = {{FH_FIELD(tuning, blast, FH_FIELD_FLOAT)}};
    static const tuning usual = {3};
    static const fh_block block = {"tuning", FH_TABLE(tuning, fields), &usual};
    fh_rules *rules = fh_rules_create(NULL);
    cr_assert(fh_rules_add_settings(rules, &block, NULL));
    fh_world *world = fh_world_create(&(fh_world_def){NULL, rules, 60}, NULL);
    uint64_t version = fh_world_version(world);
    cr_assert(fh_world_set(world, 0, 7, (fh_setting){"blast", "5"}, NULL));
    cr_assert_eq(fh_world_version(world), version);
    tuning read;
    cr_assert(fh_world_read_settings(world, 7, &block, &read) && read.blast == 5);
    cr_assert(fh_world_read_settings(world, 8, &block, &read) && read.blast == 3);
    cr_assert_not(fh_world_read_settings(world, 0, &fh_input_block, &read));
    fh_world_destroy(world);
    fh_rules_destroy(rules);
}

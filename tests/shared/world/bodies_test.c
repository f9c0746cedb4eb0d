/* Bodies and joints as changes, and bodies as queries meet them. */
#include "shared/base/hash.h"
#include "shared/world/bodies.h"
#include "shared/world/body_index.h"
#include "shared/world/timeline.h"
#include "tests/support/course.h"
#include "tests/support/rig.h"
#include "tests/support/scratch.h"

#include <string.h>

#define PLANK                                                                                      \
    ", \"version\": 2, \"bodies\": [{\"shape\": \"box\", \"name\": \"plank\", \"mass\": 40,"       \
    "\"size\": [6, 0.2, 1], \"position\": [0, 1, 20]}],"                                           \
    "\"joints\": [{\"type\": \"hinge\", \"body\": \"plank\", \"position\": [0, 1, 20]}]"

static const fh_quat unturned = {0, 0, 0, 1};
static const fh_vec3 zero;

static fh_world *create(void) {
    fh_level *level = fh_test_level(FH_FLOOR_WITH("", PLANK));
    fh_world *world = fh_world_create(&(fh_world_def){level, .tick_rate = 60}, NULL);
    fh_level_destroy(level);
    cr_assert_not_null(world);
    return world;
}

static fh_body_def def_of(fh_shape_kind kind, const char *name, double x, double y) {
    fh_body_def def = fh_body_defaults(kind);
    def.label.name = name;
    def.mass = 10;
    def.shape = (fh_shape_def){kind, {x, y, 0}, .size = {1, 2, 3}, .radius = 0.5, .height = 2};
    return def;
}

static fh_body_id add(fh_world *world, fh_tick tick, const char *name) {
    fh_body_def def = def_of(FH_SHAPE_BOX, name, 0, 5);
    fh_error error;
    fh_body_id id = fh_world_add_body(world, tick, &def, &error);
    if (!id) {
        cr_assert_fail("%s", error.message);
    }
    return id;
}

/* As a letter for the kind, and the body's id. */
static const char *actions_at(fh_world *world, fh_tick tick) {
    fh_world_seek(world, tick);
    const char *text = "";
    fh_body_action action;
    for (int cursor = 0; fh_world_next_body_action(world, &cursor, &action);) {
        cr_assert_gt(action.form->mass, 0);
        text = fh_test_format("%s%c%d", text, "ARPIW"[action.kind], action.body);
    }
    return text;
}

static int joints_at(fh_world *world, fh_tick tick) {
    fh_world_seek(world, tick);
    int count = 0;
    fh_world_joints(world, &count);
    return count;
}

Test(bodies, actions_come_at_their_ticks_and_roll_back_on_every_end) {
    fh_world *world = create();
    const uint64_t version = fh_world_version(world);
    fh_body_id crate = add(world, 5, "crate");
    const fh_joint_def rope = {FH_JOINT_BALL, "crate", "plank"};
    cr_assert(fh_world_find_body(world, "crate") == crate &&
              fh_world_add_joint(world, 6, &rope, NULL));
    cr_assert(
        fh_world_place_body(world, 7, crate, fh_point_at(1, 2, 3), unturned, zero, zero, NULL));
    cr_assert(fh_world_push_body(world, 7, 1, fh_vec(1, 0, 0), &(fh_point){1, 2, 3}, NULL));
    const uint32_t before_removal = fh_world_revision(world);
    cr_assert(fh_world_remove_body(world, 9, 1, NULL));
    fh_world *ends[] = {world, fh_world_copy(world, NULL)};
    const char *const expected[] = {"", "A2", "W2W1", "P2W1I1", "", "R1W2", ""};
    for (int i = 0; i < 2 * 7; i++) {
        int row = 6 - i / 2;
        cr_assert_str_eq(actions_at(ends[i % 2], (fh_tick)row + 4), expected[row]);
        cr_assert_eq(joints_at(ends[i % 2], (fh_tick)row + 4), row >= 5 ? 0 : 1 + (row >= 2));
        cr_assert_eq(fh_world_body_form(ends[i % 2], crate) != NULL, row >= 1);
    }
    fh_world_seek_as_of(world, 9, before_removal);
    cr_assert(fh_world_body_form(world, 1) && fh_world_version(world) == version);
    cr_assert_not(fh_world_next_body_action(world, &(int){0}, &(fh_body_action){0}));
    fh_world_destroy(ends[1]);
    fh_world_destroy(world);
}

Test(bodies, what_is_done_once_a_ticks_actions_are_closed_waits_for_the_next) {
    fh_world *world = create();
    fh_world_seek(world, 3);
    fh_world_close_body_actions(world);
    add(world, 0, "late");
    cr_assert_str_eq(actions_at(world, 3), "");
    cr_assert_str_eq(actions_at(world, 4), "A2");
    fh_world_destroy(world);
}

Test(bodies, adding_and_removing_for_ever_runs_out_of_nothing) {
    fh_world *world = create();
    const fh_joint_def hook = {FH_JOINT_BALL, "crate"};
    fh_tick removed_at[FH_MAX_BODIES + 1] = {0};
    bool is_good = fh_world_remove_body(world, 1, 1, NULL);
    removed_at[1] = 1;
    for (fh_tick tick = 10; is_good && tick < 50000; tick += 10) {
        fh_world_seek(world, tick);
        fh_world_forget(world, tick);
        fh_body_id id = add(world, tick, "crate");
        is_good = (removed_at[id] == 0 || tick >= removed_at[id] + 600) &&
                  joints_at(world, tick) == 0 && fh_world_add_joint(world, tick, &hook, NULL) &&
                  joints_at(world, tick) == 1 &&
                  fh_world_push_body(world, tick, id, fh_vec(1, 0, 0), NULL, NULL) &&
                  fh_world_remove_body(world, tick + 10, id, NULL);
        removed_at[id] = tick + 10;
    }
    cr_assert(is_good, "at tick %d", (int)fh_world_tick(world));
    cr_assert_leq(fh_world_body_slots(world), 62);
    fh_world_seek(world, 60000);
    fh_world_forget(world, 60000);
    fh_world *late = fh_world_copy(world, NULL);
    for (fh_body_id id = 1; id <= FH_MAX_BODIES; id++) {
        is_good &= !fh_world_body_form(late, id);
    }
    cr_assert(is_good && joints_at(late, 60000) == 0);
    fh_world_destroy(late);
    fh_world_destroy(world);
}

Test(bodies, bad_calls_are_refused_with_the_cause) {
    fh_world *world = create();
    fh_error error;
    cr_assert_not(fh_world_remove_body(world, 4, add(world, 5, "crate"), &error));
    fh_assert_contains(error.message, "no body 2 at that tick");
    cr_assert_not(fh_world_push_body(world, 0, 1, fh_vec(NAN, 0, 0), NULL, &error));
    fh_assert_contains(error.message, "impulse");
    cr_assert_not(
        fh_world_place_body(world, 0, 1, (fh_point){0}, unturned, fh_vec(0, 500, 0), zero, &error));
    fh_assert_contains(error.message, "velocity");
    cr_assert_not(fh_world_add_joint(world, 0, &(fh_joint_def){.body = "planks"}, &error));
    fh_assert_contains(error.message, "did you mean \"plank\"");
    cr_assert_not(fh_world_add_joint(world, 0, &(fh_joint_def){.body = "plank", "plank"}, &error));
    fh_assert_contains(error.message, "to itself");
    const fh_point far_off = {INT32_MAX, 0, 0};
    cr_assert_not(fh_world_place_body(world, 0, 1, far_off, unturned, zero, zero, &error));
    fh_assert_contains(error.message, "position must be within");
    cr_assert_not(fh_world_push_body(world, 0, 1, zero, &far_off, &error));
    fh_assert_contains(error.message, "impulse must be within");
    cr_assert_not(fh_world_open_door(world, 0, "plank", &error));
    fh_assert_contains(error.message, "plank");
    while (fh_world_body_slots(world) < FH_MAX_BODIES) {
        add(world, 5, "");
    }
    fh_body_def def = def_of(FH_SHAPE_BOX, "", 0, 0);
    cr_assert_not(fh_world_add_body(world, 5, &def, &error));
    cr_assert_eq(error.status, FH_ERROR_LIMIT);
    fh_world_destroy(world);
}

Test(bodies, a_drive_must_name_a_vehicle_unless_the_game_is_unknown) {
    fh_body_def kart = def_of(FH_SHAPE_BOX, "kart", 0, 5);
    kart.drive = "drones";
    fh_world *world = create();
    fh_error error;
    cr_assert_not(fh_world_add_body(world, 0, &kart, &error));
    fh_assert_contains(error.message, "did you mean \"drone\"");
    cr_assert_eq(fh_world_body_slots(world), 1);
    fh_world_destroy(world);

    fh_course *course = fh_course_open();
    fh_course_floor(course);
    fh_course_add_body(course, FH_SHAPE_BOX, XYZ(0, 5, 0), XYZ(1, 1, 1))->drive = kart.drive;
    fh_level *level = fh_level_create(&course->def, &error);
    cr_assert_not_null(level, "%s", error.message);
    cr_assert_null(fh_world_create(&(fh_world_def){level, .tick_rate = 60}, &error));
    fh_assert_contains(error.message, "bodies[0]: drive: there is no vehicle");
    world = fh_world_create(&(fh_world_def){level, .tick_rate = 60, .foreign = true}, &error);
    cr_assert_not_null(world, "%s", error.message);
    fh_world_destroy(world);
    fh_level_destroy(level);
    free(course);
}

Test(bodies, a_change_that_is_cut_short_or_altered_is_refused_or_harmless) {
    fh_world *world = create();
    cr_assert(fh_world_add_joint(world, 0, &(fh_joint_def){FH_JOINT_BALL, "plank"}, NULL));
    cr_assert(fh_world_place_body(world, 0, add(world, 0, "crate"), (fh_point){0}, unturned, zero,
                                  zero, NULL));
    uint32_t revision = 0;
    size_t size = 0;
    for (const uint8_t *bytes; (bytes = fh_world_next_change(world, revision, &revision, &size));) {
        for (size_t at = 0; at < size; at++) {
            fh_world *replica = create();
            uint8_t *altered = memcpy(fh_test_keep(malloc(size)), bytes, size);
            altered[at] ^= 0x45;
            cr_assert_not(fh_world_receive_change(replica, bytes, at, NULL));
            (void)fh_world_receive_change(replica, altered, size, NULL);
            actions_at(replica, 0);
            fh_world_destroy(replica);
        }
    }
    fh_world_destroy(world);
}

Test(bodies, sleepers_hear_of_solids_that_change_near_them_and_of_gravity) {
    fh_world *world = create();
    fh_solid_def shelf = fh_solid_defaults(FH_SHAPE_BOX);
    shelf.label.name = "shelf";
    shelf.shape = (fh_shape_def){.position = {0, 5, 0}, .size = {2, 1, 2}};
    cr_assert(fh_world_add_solid(world, 1, &shelf, NULL) &&
              fh_world_send_solid(world, 3, "shelf", fh_point_at(0, 5, 0.1), 3, NULL) &&
              fh_world_send_solid(world, 7, "shelf", fh_point_at(50, 5, 0), 0, NULL) &&
              fh_world_set(world, 9, 0, (fh_setting){"gravity", "3"}, NULL) &&
              fh_world_set(world, 10, 0, (fh_setting){"max_speed", "3"}, NULL));
    for (fh_tick tick = 0; tick <= 10; tick++) {
        fh_world_seek(world, tick);
        fh_box on = fh_box_around(fh_point_at(0, 6, 0), fh_vec(0.5F, 0.5F, 0.5F));
        fh_box away = fh_box_around(fh_point_at(9, 6, 0), fh_vec(0.5F, 0.5F, 0.5F));
        cr_assert_eq(fh_world_solids_moved_near(world, on), "01011001010"[tick] == '1', "tick %d",
                     (int)tick);
        cr_assert_eq(fh_world_solids_moved_near(world, away), tick == 9);
    }
    fh_world_destroy(world);
}

/* ---- Queries ---- */

static fh_body_id show(fh_world *world, fh_body_def def) {
    fh_body_id id = fh_world_add_body(world, 0, &def, NULL);
    cr_assert_neq(id, 0);
    fh_body_state state = fh_body_first_state(fh_world_body_form(world, id));
    fh_world_show_body(world, id, &(fh_shown_body){true, .state = state, .drawn = state.pose});
    return id;
}

Test(bodies, queries_meet_the_true_shape_unless_it_is_hidden_or_unknown) {
    fh_world *world = create();
    fh_body_id ball = show(world, def_of(FH_SHAPE_SPHERE, "ball", 0, 3));
    const fh_point above = fh_point_at(0.3, 1003, 0);
    const fh_vec3 down = {0, -2000, 0};
    fh_hit hit, without;
    cr_assert(fh_world_ray(world, above, down, FH_ALL_LAYERS, &hit));
    cr_assert(fh_body_of_solid(hit.solid) == ball && fh_world_bodies_met(world) == 1);
    fh_assert_near(fh_metres(hit.point.y), 3.4, 0.0002);
    fh_assert_near(hit.normal.x, 0.6, 0.001);
    fh_capsule pawn = {fh_point_at(0, 3.4, 0), 0.3F, 1.8F};
    cr_assert(fh_world_overlaps(world, pawn, FH_ALL_LAYERS));
    cr_assert(fh_world_sweep(world, pawn, down, FH_ALL_LAYERS, &hit) && hit.solid == 1,
              "it starts inside");
    cr_assert(fh_world_ray(world, fh_point_at(0, 3, 20), down, FH_ALL_LAYERS, &hit) &&
              hit.solid == 1);
    fh_world_hide_bodies(world, true);
    cr_assert(fh_world_ray(world, fh_point_at(0, 3, 20), down, FH_ALL_LAYERS, &without));
    cr_assert(hit.fraction == without.fraction && !fh_world_overlaps(world, pawn, FH_ALL_LAYERS));
    fh_body_info info;
    cr_assert(fh_world_body(world, ball, &info) && info.radius == 0.5F &&
              !fh_world_body(world, 1, &info));
    cr_assert_eq(fh_world_bodies_met(world), 2);
    fh_world_destroy(world);
}

static fh_vec3 vec_within(fh_random *random, double most) {
    double xyz[3];
    for (int i = 0; i < 3; i++) {
        xyz[i] = fh_random_between(random, -most, most);
    }
    return fh_vec((float)xyz[0], (float)xyz[1], (float)xyz[2]);
}

Test(bodies, a_box_answers_as_the_same_box_does_as_a_solid) {
    fh_world *world = create();
    fh_body_def body = def_of(FH_SHAPE_BOX, "crate", 0, 50);
    body.shape.rotation[0] = 20;
    body.shape.rotation[1] = 50;
    body.layers = 2;
    fh_solid_def solid = fh_solid_defaults(FH_SHAPE_BOX);
    solid.label.name = "twin";
    solid.shape = body.shape;
    solid.layers = 4;
    show(world, body);
    cr_assert(fh_world_add_solid(world, 0, &solid, NULL));
    fh_random random = fh_random_from(3, 0);
    int hits = 0, disputes = 0;
    for (int i = 0; i < 2000; i++) {
        fh_vec3 from = vec_within(&random, 4);
        fh_vec3 travel = fh_sub(vec_within(&random, 2), from);
        fh_capsule capsule = {fh_point_offset(fh_point_at(0, 50, 0), from), 0.3F, 1.8F};
        fh_hit one, other;
        bool is_ray = i % 2, is_hit[2];
        if (fh_world_overlaps(world, capsule, 2) || fh_world_overlaps(world, capsule, 4)) {
            disputes +=
                fh_world_overlaps(world, capsule, 2) != fh_world_overlaps(world, capsule, 4);
            continue;
        }
        for (uint32_t k = 0; k < 2; k++) {
            fh_hit *hit = k ? &other : &one;
            is_hit[k] = is_ray ? fh_world_ray(world, capsule.position, travel, 2U << k, hit)
                               : fh_world_sweep(world, capsule, travel, 2U << k, hit);
        }
        hits += is_hit[0];
        disputes += is_hit[0] != is_hit[1];
        /* A sweep among triangles stops anywhere within half a millimetre of its skin. */
        if (is_hit[0] && is_hit[1] &&
            (fabsf((one.fraction - other.fraction) * fh_dot(travel, one.normal)) > 0.001F ||
             fh_dot(one.normal, other.normal) < 0.99F)) {
            cr_assert_fail("cast %d: %.5f, not %.5f", i, one.fraction, other.fraction);
        }
    }
    cr_assert(hits > 500 && disputes == 0, "%d hits, %d disputes", hits, disputes);
    fh_world_destroy(world);
}

static void grow_at_times(fh_body_index *index, int step) {
    if (step % 500 == 0 && step <= 1500) {
        cr_assert(fh_body_index_reserve(index, (FH_MAX_BODIES + 1) >> (3 - step / 500)));
    }
}

Test(bodies, the_index_finds_all_that_a_moving_box_touches_as_they_come_and_go) {
    fh_body_index *index = fh_test_keep(calloc(1, sizeof *index));
    fh_random random = fh_random_from(4, 0);
    int touched = 0, given = 0;
    for (int i = 0; i < 3000; i++) {
        const double spread = i % 3 ? 30 : 400;
        const fh_box box =
            fh_box_around(fh_point_offset((fh_point){0}, fh_flat(vec_within(&random, spread))),
                          fh_scale(fh_vec(1, 1, 1), i % 50 ? 1 : 20));
        grow_at_times(index, i);
        if (i < 2000 || i % 10) {
            fh_body_index_put(index, 1 + fh_random_below(&random, index->room - 1),
                              i % 7 ? box : fh_box_empty());
            continue;
        }
        const fh_vec3 travel = fh_flat(vec_within(&random, 2 * spread));
        bool is_given[FH_MAX_BODIES + 1] = {false};
        fh_body_search search;
        fh_body_search_begin(&search, index, box, travel);
        for (fh_body_id id; (id = fh_body_search_next(&search)); given++) {
            is_given[id] = true;
        }
        for (int part = 0; part <= 40; part++) {
            const fh_vec3 way = fh_scale(travel, (float)part / 40);
            const fh_box there = {fh_point_offset(box.low, way), fh_point_offset(box.high, way)};
            for (fh_body_id id = 1; id <= FH_MAX_BODIES; id++) {
                bool touches = fh_boxes_touch(index->bounds[id], there);
                touched += touches;
                if (touches && !is_given[id]) {
                    cr_assert_fail("search %d missed body %d", i, id);
                }
            }
        }
    }
    fh_body_index_free(index);
    cr_assert(touched > 1000 && given < 100 * FH_MAX_BODIES / 3, "%d and %d", touched, given);
}

/* Random mixes of every built-in part, in random clutter. The course itself checks each tick's
 * geometry, and rolls back to every tick through the wire encoding. */
#include "shared/base/hash.h"
#include "shared/mover/step.h"
#include "shared/schema/registry.h"
#include "shared/world/world.h"
#include "tests/support/course.h"
#include "tests/support/scratch.h"

#include <stdlib.h>
#include <string.h>

static const fh_vec3 samples[] = {{0, 0, 0}, {0.2F, 1, -1}, {0, 0.5F, -3}};
static const fh_curve curve = {"leap", samples, (const float[]){0, 10, 90}, 3};
static const fh_setting values[] = {
    {"max_speed", "14"}, {"gravity", "3"}, {"walk_style", "spring"}};
static const fh_preset preset = {"moon", values, FH_COUNT(values)};

static fh_random chance;

static float between(double low, double high) {
    return (float)fh_random_between(&chance, low, high);
}

static bool one_in(int count) {
    return fh_random_below(&chance, count) == 0;
}

static fh_triple triple_within(double across, double low, double high) {
    fh_triple made;
    made.x = between(-across, across);
    made.y = between(low, high);
    made.z = between(-across, across);
    return made;
}

static void add_clutter(fh_course *course, bool moves) {
    fh_triple centre = triple_within(7, 0, 2);
    fh_triple size = triple_within(2, 0.05, 3);
    size = XYZ(fabs(size.x) * 2 + 0.02, size.y, fabs(size.z) * 2 + 0.02);
    fh_solid_def *solid = NULL;
    if (one_in(4)) {
        fh_triple corners[] = {centre, triple_within(7, 0, 3), centre};
        corners[2].x += size.x;
        solid = fh_course_mesh(course, corners, 3);
    } else {
        solid = fh_course_solid(course, (fh_shape_kind)fh_random_below(&chance, 3), centre, size);
        for (int axis = 0; axis < 3; axis++) {
            solid->shape.rotation[axis] = axis == 1 || one_in(3) ? between(-180, 180) : 0;
        }
    }
    if (moves) {
        fh_course_shuttle(solid, triple_within(3, 0, 3), between(0.05, 3));
        solid->motion.spin = one_in(2) ? between(-60, 60) : 0;
    }
}

static void store(double out[3], fh_triple v) {
    out[0] = v.x;
    out[1] = v.y;
    out[2] = v.z;
}

/* In place of its motion: a path, a spin or a swing about any line, or a door's. */
static void make_lively(fh_solid_def *solid) {
    const double *at = solid->shape.position;
    const fh_triple axis = triple_within(1, -1, 1), off = triple_within(2, -1, 2);
    const fh_triple near = XYZ(at[0] + off.x, at[1] + off.y, at[2] + off.z);
    fh_motion_def *motion = &solid->motion;
    if (one_in(3)) {
        *motion = (fh_motion_def){0};
        solid->label.name = "door";
        solid->door = (fh_door_def){FH_OPENS_TRIGGER, .has_pivot = true, .wait = between(0, 1)};
        solid->door.angle = one_in(2) ? between(20, 120) : 0;
        solid->door.speed = between(1, 6) * (solid->door.angle != 0 ? 30.0 : 1.0);
        store(solid->door.to, near);
        store(solid->door.pivot, near);
        store(solid->door.axis, one_in(2) ? axis : XYZ(0, 1, 0));
        return;
    }
    double *path = fh_test_keep(calloc(3, 3 * sizeof(double)));
    for (size_t i = 0; i < 3; i++) {
        store(&path[3 * i], triple_within(7, 0, 3));
    }
    motion->path = path;
    motion->path_count = fh_random_below(&chance, 4);
    motion->loop = one_in(2);
    motion->has_pivot = one_in(2);
    store(motion->pivot, near);
    store(motion->axis, axis);
    motion->swing = motion->spin == 0 ? between(5, 70) : 0;
    motion->period = between(2, 8);
}

static fh_course *open_clutter(const fh_rules *rules, int moving) {
    fh_course *course = fh_course_open();
    course->rules = rules;
    course->tick_rate = one_in(2) ? 60 : 20 + fh_random_below(&chance, 109);
    course->allow_faults = true;
    fh_course_floor(course);
    for (int side = -1; side <= 1; side += 2) {
        fh_course_solid(course, FH_SHAPE_BOX, XYZ(9 * side, 4, 0), XYZ(1, 8, 20));
        fh_course_solid(course, FH_SHAPE_BOX, XYZ(0, 4, 9 * side), XYZ(20, 8, 1));
    }
    for (int i = 0; i < 30; i++) {
        add_clutter(course, i < moving);
    }
    fh_course_water(course, XYZ(2, 0, 2), XYZ(9, 2, 9));
    fh_course_guide(course, "a", XYZ(-3, 1, 0), XYZ(6, 4, 9), 20);
    fh_course_guide(course, "b", XYZ(0, 1, -3), XYZ(9, 4, 6), 65);
    return course;
}

static fh_course *start_in_clutter(const fh_rules *rules, int moving) {
    fh_course *course = open_clutter(rules, moving);
    fh_course_start(course, XYZ(0, 9, 0), 0);
    return course;
}

static void add_bodies(fh_course *course) {
    static const fh_shape_kind kinds[] = {FH_SHAPE_BOX, FH_SHAPE_SPHERE, FH_SHAPE_CAPSULE};
    for (int i = 0; i < FH_MAX_NEAR_BODIES; i++) {
        fh_triple size = triple_within(1.2, 0.1, 2);
        size = XYZ(fabs(size.x) * 2 + 0.1, size.y + (i % 3 ? fabs(size.x) * 2 : 0),
                   fabs(size.z) * 2 + 0.1);
        fh_body_def *body = fh_course_add_body(course, kinds[i % 3], triple_within(6, 0, 2), size);
        store(body->shape.rotation, triple_within(180, -180, 180));
    }
}

/* Each heads for a place in the room, and a few for the pawn. */
static void stir_bodies(fh_course *course) {
    for (int i = 0; i < course->def.body_count; i++) {
        fh_course_body *body = &course->bodies[i];
        if (one_in(40)) {
            fh_point goal =
                one_in(3) ? course->pawn.position : fh_course_point(course, triple_within(7, 0, 2));
            fh_triple spin = triple_within(90, -90, 90);
            body->velocity = fh_scale(fh_between(body->pose.position, goal), between(0, 1));
            body->spin =
                one_in(2) ? fh_vec((float)spin.x, (float)spin.y, (float)spin.z) : fh_vec(0, 0, 0);
        }
    }
}

static void fill_field(const fh_course *course, const fh_field *field, char *data) {
    void *member = data + field->offset;
    fh_triple place = triple_within(8, 0, 5);
    switch (field->type) {
    case FH_FIELD_BOOL:
        *(bool *)member = one_in(2);
        break;
    case FH_FIELD_INT:
        *(int32_t *)member =
            field->max > 255 ? course->state.core.orders[0].handle : fh_random_below(&chance, 9);
        break;
    case FH_FIELD_VEC3:
        *(fh_vec3 *)member = fh_scale(fh_vec((float)place.x, (float)place.y - 2, (float)place.z),
                                      one_in(8) ? 20.0F : 1.0F);
        break;
    case FH_FIELD_POINT:
        *(fh_point *)member = fh_course_point(course, place);
        break;
    case FH_FIELD_MODE:
        /* All but nav-walking, the last, which collides with nothing. */
        *(const fh_mode **)member = fh_rules_mode(course->rules, fh_random_below(&chance, 6));
        break;
    case FH_FIELD_CURVE:
        *(const fh_curve **)member = &curve;
        break;
    case FH_FIELD_PRESET:
        *(const fh_preset **)member = &preset;
        break;
    default:
        *(float *)member = between(0, 8);
    }
}

/* Returns the id of the part, or 0 if the pawn had no room for it. */
static int give_order(fh_course *course) {
    const fh_part *part = NULL;
    do {
        part = fh_part_by_id(course->rules, fh_random_below(&chance, FH_MAX_PARTS));
    } while (part->kind < FH_KIND_MOVE || part->kind > FH_KIND_EFFECT);
    fh_data_memory data = {{0}};
    for (int i = 0; i < part->table->field_count; i++) {
        fill_field(course, &part->table->fields[i], (char *)data.bytes);
    }
    fh_order order = {part->kind == FH_KIND_EFFECT ? part->def : NULL,
                      part->kind == FH_KIND_MOVE ? part->def : NULL,
                      part->kind == FH_KIND_MODIFIER ? part->def : NULL, &data};
    order.delay = one_in(3) ? between(0, 0.3) : 0;
    order.duration = between(0, 1);
    order.mix = (fh_mix)(one_in(2) ? 0 : fh_random_below(&chance, 5));
    order.priority = fh_random_below(&chance, 3);
    order.finish = (fh_finish)fh_random_below(&chance, 3);
    order.finish_speed = 3;
    bool is_taken =
        fh_schedule_add(&course->schedule, course->world, &course->state, 0, &order, NULL);
    return is_taken ? (int)(part - course->rules->parts) : 0;
}

static void press_keys(fh_course *course) {
    if (one_in(25)) {
        course->input.move = fh_direction_vector(fh_random_below(&chance, 9));
        course->input.view_yaw = one_in(2) ? 0 : between(-180, 180);
        course->input.view_pitch = between(-60, 60);
        course->input.crouch = one_in(5);
    }
    course->input.jump = one_in(40);
    course->input.dash = one_in(150);
}

Test(property, any_mix_of_parts_rolls_back_to_the_same_hashes) {
    fh_rules *rules = fh_rules_create(NULL);
    cr_assert(fh_rules_add_curve(rules, &curve, NULL) && fh_rules_add_preset(rules, &preset, NULL));
    int uses[FH_MAX_PARTS + 1] = {0};
    for (int seed = 0; seed < fh_test_seeds(12); seed++) {
        chance = fh_random_from((uint64_t)seed, 0);
        fh_course *course = start_in_clutter(rules, seed % 2 ? 4 : 0);
        course->seed = seed;
        /* A moving solid may crush the pawn with no way out. */
        course->allow_overlap = seed % 2;
        for (int tick = 0; tick < 900; tick++) {
            uses[one_in(15) ? give_order(course) : 0]++;
            course->schedule.has_target = tick % 200 < 150;
            course->schedule.target = fh_course_point(course, XYZ(tick % 200 / 30.0, 1, 2));
            press_keys(course);
            fh_course_run(course, 1);
        }
        fh_course_close(course);
    }
    for (int id = 1; id <= rules->part_count; id++) {
        const fh_part *part = &rules->parts[id];
        bool is_order = part->kind >= FH_KIND_MOVE && part->kind <= FH_KIND_EFFECT;
        cr_assert(!is_order || uses[id] > 0, "%s was never ordered", part->name);
    }
    fh_rules_destroy(rules);
}

Test(property, a_player_in_clutter_never_sinks_into_it) {
    int mantles = 0;
    for (int seed = 0; seed < fh_test_seeds(12); seed++) {
        chance = fh_random_from((uint64_t)seed, 1);
        fh_course *course = start_in_clutter(NULL, 0);
        course->seed = seed;
        course->allow_faults = false;
        for (int tick = 0; tick < 1500; tick++) {
            press_keys(course);
            fh_course_run(course, 1);
        }
        mantles += fh_course_count(course, &fh_event_mantle_start);
        fh_course_close(course);
    }
    cr_assert_gt(mantles, 0);
}

Test(property, solids_that_tilt_and_doors_put_a_player_through_nothing) {
    int ridden = 0;
    for (int seed = 0; seed < fh_test_seeds(8); seed++) {
        chance = fh_random_from((uint64_t)seed, 3);
        fh_course *course = open_clutter(NULL, 8);
        for (int i = 0; i < course->def.solid_count; i++) {
            if (course->solids[i].motion.speed > 0) {
                make_lively(&course->solids[i]);
            }
        }
        fh_course_start(course, XYZ(0, 9, 0), 0);
        course->seed = seed;
        course->allow_overlap = true;
        for (int tick = 0; tick < 900; tick++) {
            if (one_in(150) && fh_world_find_solid(course->world, "door")) {
                cr_assert(fh_world_open_door(course->world, 0, "door", NULL));
            }
            press_keys(course);
            fh_course_run(course, 1);
            ridden += fh_world_pose(course->world, course->state.core.base, 0, 0).is_tilted;
        }
        fh_course_close(course);
    }
    cr_assert_gt(ridden, 0);
}

/* In a doorway 2 m wide and 3 m high, across Z: it slides up, down or aside, or turns. */
static void add_doorway(fh_course *course, int kind) {
    const double thickness = between(0.02, 1);
    fh_solid_def *solid =
        fh_course_solid(course, FH_SHAPE_BOX, XYZ(0, 1.5, 0), XYZ(2, 3, thickness));
    const fh_triple places[] = {{0, 4.5, 0}, {0, -1.5, 0}, {2, 1.5, 0}};
    solid->label.name = "door";
    solid->door = (fh_door_def){FH_OPENS_TRIGGER, .wait = between(0, 0.5)};
    solid->door.speed = between(1, one_in(3) ? 40 : 6) * (kind == 3 ? 30.0 : 1.0);
    if (kind == 3) {
        solid->door.angle = 90;
        solid->door.has_pivot = true;
        store(solid->door.pivot, XYZ(-1, 0, 0));
    } else {
        store(solid->door.to, places[kind]);
    }
    fh_course_box(course, XYZ(-1, 3, -0.6), XYZ(1, 9, 0.6));
    for (int side = -1; side <= 1; side += 2) {
        fh_course_solid(course, FH_SHAPE_BOX, XYZ(2.5 * side, 4, 0), XYZ(3, 9, 0.4));
        fh_course_solid(course, FH_SHAPE_BOX, XYZ(4.5 * side, 4, 0), XYZ(1, 9, 9));
        fh_course_solid(course, FH_SHAPE_BOX, XYZ(0, 4, 4 * side), XYZ(9, 9, 1));
    }
    fh_course_floor(course);
}

Test(property, a_door_never_shuts_on_a_player) {
    int turned_back = 0;
    for (int seed = 0; seed < fh_test_seeds(16); seed++) {
        chance = fh_random_from((uint64_t)seed, 5);
        fh_course *course = fh_course_open();
        course->tick_rate = one_in(2) ? 60 : 20 + fh_random_below(&chance, 109);
        course->seed = seed;
        add_doorway(course, seed % 4);
        fh_course_start(course, XYZ(0, 0.002, 2), 0);
        for (int tick = 0; tick < 600; tick++) {
            if (one_in(100)) {
                cr_assert(fh_world_open_door(course->world, 0, "door", NULL));
            }
            press_keys(course);
            if (one_in(30)) {
                fh_course_head(course, fh_yaw_of(fh_scale(course->at, -1)));
            }
            const uint32_t revision = fh_world_revision(course->world);
            const int32_t warps = course->state.core.warps;
            const bool is_shutting = course->world->shutting_count > 0;
            fh_course_run(course, 1);
            turned_back += fh_world_revision(course->world) != revision;
            if (course->state.core.warps != warps && (is_shutting || seed % 4 != 3)) {
                cr_assert_fail("seed %d was crushed at tick %d", seed, tick);
            }
        }
        fh_course_close(course);
    }
    cr_assert_gt(turned_back, 0);
}

/* These bodies never give way, which is the worst that a solver could do. */
Test(property, bodies_never_warp_a_player_or_press_it_into_a_solid) {
    /* In these a wall lies behind the face of a body that is deep in the pawn. */
    const int pinned[] = {82, 185, 483};
    int ridden = 0;
    for (int i = 0; i < FH_COUNT(pinned) + fh_test_seeds(6); i++) {
        const int seed = i < FH_COUNT(pinned) ? pinned[i] : i - FH_COUNT(pinned);
        chance = fh_random_from((uint64_t)seed, 4);
        fh_course *course = open_clutter(NULL, 0);
        add_bodies(course);
        fh_course_start(course, XYZ(0, 9, 0), 0);
        course->seed = seed;
        course->allow_faults = false;
        course->allow_lodging = true;
        for (int tick = 0; tick < 900; tick++) {
            stir_bodies(course);
            press_keys(course);
            fh_course_run(course, 1);
            ridden += course->state.core.base != 0;
        }
        cr_assert_eq(course->state.core.warps, fh_course_count(course, &fh_event_respawn),
                     "seed %d", seed);
        fh_course_close(course);
    }
    cr_assert_gt(ridden, 0);
}

static void scramble(fh_layout layout, int32_t *words, int one_word_in) {
    for (int i = 0; i < layout.count; i++) {
        const fh_word *word = &layout.words[i];
        if (word->kind != FH_WORD_FLOAT && one_in(one_word_in)) {
            uint64_t span = (uint64_t)((int64_t)word->max - word->min) + 1;
            uint64_t any = fh_random_next(&chance) % span;
            int64_t small = word->max < 9 ? word->max : fh_random_below(&chance, 9);
            words[i] = (int32_t)(one_in(2) ? word->min + (int64_t)any : small);
        }
    }
}

/* Around a head that the pawn may really be riding. */
static void scramble_stack(fh_state *state, fh_stack_input *stack) {
    static const fh_word any = {.min = INT32_MIN, .max = INT32_MAX};
    int32_t words[sizeof *stack / sizeof(int32_t)];
    *stack = (fh_stack_input){7, state->core.position, .reach = FH_GRID};
    memcpy(words, stack, sizeof words);
    for (int i = 0; i < FH_COUNT(words); i++) {
        scramble((fh_layout){&any, 1}, &words[i], 4);
    }
    memcpy(stack, words, sizeof words);
    if (one_in(2)) {
        state->core.anchor.y = FH_RIDES_FREELY;
        state->core.last_base = 7;
    }
}

/* Around bodies that the pawn may really be riding or touching. */
static void scramble_bodies(fh_state *state, fh_body_input *bodies) {
    static const fh_word any = {.min = INT32_MIN, .max = INT32_MAX};
    int32_t words[sizeof *bodies / sizeof(int32_t)];
    bodies->count = 3;
    for (int i = 0; i < bodies->count; i++) {
        fh_body_pose pose = {fh_point_offset(state->core.position, fh_vec((float)i - 1, 0, 1))};
        bodies->near[i] = (fh_near_body){i + 1, 0, {pose, pose}};
    }
    memcpy(words, bodies, sizeof words);
    for (int i = 0; i < FH_COUNT(words); i++) {
        scramble((fh_layout){&any, 1}, &words[i], 8);
    }
    memcpy(bodies, words, sizeof words);
    state->core.base = one_in(2) ? fh_solid_of_body(1) : state->core.base;
}

/* A client steps whatever state a server sends, and a server whatever command a client does. */
Test(property, any_words_in_range_step_to_words_in_range) {
    chance = fh_random_from(0, 2);
    fh_course *course = open_clutter(NULL, 4);
    add_bodies(course);
    fh_course_start(course, XYZ(0, 9, 0), 0);
    const fh_rules *rules = fh_world_rules(course->world);
    fh_layout layout = fh_state_layout(rules);
    for (int i = 0; i < 300 * fh_test_seeds(12); i++) {
        fh_state state = course->state;
        fh_command command = {{0}};
        fh_external_input external = {.order_count = 1};
        fh_step_result result;
        scramble(layout, state.words, 1 + i % 9);
        scramble(fh_command_layout(rules), command.words, 2);
        scramble(fh_order_layout(rules), &external.orders[0].part, 2);
        if (i % 2) {
            scramble_stack(&state, &external.stack);
        }
        if (i % 5 == 0) {
            scramble_bodies(&state, &external.bodies);
        }
        fh_step_pawn(course->world, course->workspace, 1, &state, &command, &external, &result);
        for (int w = 0; w < layout.count; w++) {
            if (state.words[w] < layout.words[w].min || state.words[w] > layout.words[w].max) {
                cr_assert_fail("case %d left %s out of range", i, layout.words[w].name);
            }
        }
    }
    fh_course_close(course);
}

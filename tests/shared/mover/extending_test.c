/* A game's own parts, and its mistakes. */
#include "shared/base/hash.h"
#include "shared/schema/rules.h"
#include "shared/schema/table.h"
#include "tests/shared/mover/flat.h"
#include "tests/support/scratch.h"

#include <string.h>

static fh_rules *rules;

static void set_up(void) {
    rules = fh_rules_create(NULL);
}

static void tear_down(void) {
    fh_rules_destroy(rules);
}

TestSuite(extending, .init = set_up, .fini = tear_down);

/* ---- The order of a tick ---- */

static char calls[256];

static void note(const char *call) {
    strncat(calls, call, sizeof calls - strlen(calls) - 1);
}

#define NOTING(name)                                                                               \
    static void name(fh_step *step) {                                                              \
        (void)step;                                                                                \
        note(#name " ");                                                                           \
    }
#define NOTING_WITH(name, type)                                                                    \
    static void name(fh_step *step, type other) {                                                  \
        (void)step;                                                                                \
        (void)other;                                                                               \
        note(#name " ");                                                                           \
    }
NOTING(activate)
NOTING(trigger)
NOTING(first)
NOTING(last)
NOTING_WITH(before, fh_instance *)
NOTING_WITH(after, fh_instance *)
NOTING_WITH(apply, const void *)
NOTING_WITH(propose, fh_wish *)
NOTING_WITH(adjust, fh_wish *)

static float execute(fh_step *step, const fh_wish *wish) {
    (void)step;
    (void)wish;
    note("execute ");
    return 0;
}

static bool wants_jump(fh_step *step, __attribute__((unused)) const fh_wish *wish) {
    return fh_step_input(step)->jump;
}

Test(extending, a_tick_calls_the_parts_in_order) {
    static const fh_mode mode = {"own", .activate = activate, .propose = propose,
                                 .execute = execute};
    static const fh_transition own = {"own", &fh_mode_walking, &mode, .test = wants_jump,
                                      .trigger = trigger};
    static const fh_modifier modifier = {"own", .before = before, .after = after};
    static const fh_effect effect = {"own", .apply = apply};
    static const fh_adjuster adjuster = {"own", adjust, first, last};
    cr_assert(fh_rules_add_mode(rules, &mode, NULL) && fh_rules_add_transition(rules, &own, NULL) &&
              fh_rules_add_modifier(rules, &modifier, NULL) &&
              fh_rules_add_effect(rules, &effect, NULL) &&
              fh_rules_add_adjuster(rules, &adjuster, NULL));
    fh_course *course = flat_with(rules);
    fh_course_order(course, (fh_order){.effect = &effect});
    fh_course_order(course, (fh_order){.modifier = &modifier});
    course->input.jump = true;
    calls[0] = '\0';
    fh_course_run(course, 1);
    cr_assert_str_eq(
        calls, "before first apply adjust trigger activate propose adjust execute after last ");
    cr_assert_eq(fh_course_count(course, &fh_event_jump), 0);
    cr_assert_str_eq(fh_course_last(course, &fh_event_transition).detail, "own");
    fh_course_close(course);
}

static struct {
    int before, wishes, after;
    fh_tick tick;
    fh_pawn_id pawn;
    fh_vec3 intent;
} seen;

static void count_wish(__attribute__((unused)) fh_step *step,
                       __attribute__((unused)) fh_wish *wish) {
    seen.wishes++;
}

static void count_before(fh_step *step) {
    seen.before++;
    seen.tick = fh_step_tick(step);
    seen.pawn = fh_step_pawn_id(step);
    seen.intent = fh_step_intent(step);
}

static void count_after(__attribute__((unused)) fh_step *step) {
    seen.after++;
}

Test(extending, an_adjusters_hooks_run_once_a_tick_whatever_the_mode_and_substeps) {
    static const fh_adjuster counting = {"counting", count_wish, count_before, count_after};
    cr_assert(fh_rules_add_adjuster(rules, &counting, NULL));
    fh_course *course = flat_with(rules);
    fh_course_head(course, 90);
    for (int tick = 1; tick < 200; tick++) {
        course->input.jump = tick == 5;
        course->input.dash = tick == 100;
        fh_course_run(course, 1);
        cr_assert(seen.before == tick + 1 && seen.after == tick + 1);
        cr_assert(seen.tick == (fh_tick)tick && seen.pawn == course->pawn.id && seen.pawn != 0);
        assert_vec(seen.intent, -1, 0, 0, 0.001);
    }
    cr_assert(fh_course_count(course, &fh_event_land) > 0 && seen.wishes > seen.before);
    fh_course_close(course);
}

static void stun(fh_step *step) {
    *fh_step_input(step) = (fh_input){.view_yaw = 0};
}

Test(extending, an_adjuster_can_change_the_input_for_the_whole_tick) {
    static const fh_adjuster stunning = {"stunning", .before = stun};
    cr_assert(fh_rules_add_adjuster(rules, &stunning, NULL));
    fh_course *course = flat_with(rules);
    course->input = (fh_input){.move = {1, 0, 0}, .jump = true};
    fh_course_run(course, 10);
    assert_vec(course->at, 0, 0.002, 0, 0.001);
    fh_course_close(course);
}

Test(extending, input_may_suggest_a_mode_that_is_open_to_it) {
    static const fh_mode open = {"open", .open_to_input = true};
    cr_assert(fh_rules_add_mode(rules, &open, NULL));
    fh_course *course = flat_with(rules);
    course->input.mode = &open;
    fh_course_await(course, &open, 1);
    fh_course_close(course);
}

/* ---- A move, and what a part can ask of the step ---- */

typedef struct gust {
    float speed;
} gust;

static bool blow(__attribute__((unused)) fh_step *step, fh_instance *move, fh_wish *wish) {
    wish->velocity = fh_vec(((const gust *)move->data)->speed, 0, 0);
    return true;
}

static const fh_field gust_fields[] = {
    {FH_FIELD(gust, speed, FH_FIELD_FLOAT), .max = 50, .step = 0.25F}};
static const fh_move gust_move = {"gust", FH_TABLE(gust, gust_fields),
                                  .mix = FH_MIX_OVERRIDE_HORIZONTAL, .propose = blow};

static void double_gust(fh_step *step, __attribute__((unused)) const void *data) {
    gust *running = fh_step_order_data(step, fh_step_find_order(step, &gust_move));
    if (running) {
        running->speed *= 2;
    }
}

Test(extending, another_part_can_change_the_data_of_a_running_move) {
    static const fh_effect doubling = {"doubling", .apply = double_gust};
    cr_assert(fh_rules_add_move(rules, &gust_move, NULL) &&
              fh_rules_add_effect(rules, &doubling, NULL));
    fh_course *course = flat_with(rules);
    fh_course_order(course, (fh_order){.effect = &doubling});
    fh_course_run(course, 1);
    fh_course_order(course, (fh_order){.move = &gust_move, .data = &(gust){3}, .duration = 1});
    fh_course_run(course, 10);
    assert_vec(course->pawn.velocity, 3, 0, 0, 0.001);
    fh_course_order(course, (fh_order){.effect = &doubling});
    fh_course_run(course, 10);
    assert_vec(course->pawn.velocity, 6, 0, 0, 0.001);
    fh_course_close(course);
}

static struct {
    float tick_seconds, seconds_unsupported, yaw_rate;
    fh_solid_id base;
} asked;

static void ask(fh_step *step, __attribute__((unused)) fh_wish *wish) {
    asked.tick_seconds = fh_step_tick_seconds(step);
    asked.seconds_unsupported = fh_step_seconds_unsupported(step);
    asked.yaw_rate = fh_step_angular_velocity(step).y;
    asked.base = fh_step_base(step);
}

Test(extending, a_part_can_ask_about_time_turning_and_the_base) {
    static const fh_adjuster asking = {"asking", ask};
    cr_assert(fh_rules_add_adjuster(rules, &asking, NULL));
    fh_course *course = fh_course_open();
    course->rules = rules;
    course->tick_rate = 50;
    fh_course_shuttle(fh_course_box(course, XYZ(-9, -1, -9), XYZ(9, 0, 9)), XYZ(5, 0, 0), 1);
    fh_course_start(course, XYZ(0, 0.002, 0), 0);
    fh_course_head(course, 90);
    fh_course_run(course, 5);
    fh_assert_near(asked.tick_seconds, 0.02, 1e-6);
    fh_assert_near(asked.yaw_rate, 500, 1);
    cr_assert_eq(asked.seconds_unsupported, 0);
    cr_assert_eq(asked.base, 1);
    course->input.jump = true;
    fh_course_run(course, 25);
    fh_assert_near(asked.seconds_unsupported, 0.48, 0.021);
    cr_assert_eq(asked.base, 0);
    fh_course_close(course);
}

/* ---- Blocks ---- */

typedef struct stamina {
    float left, luck;
    int32_t uses;
} stamina;

static const fh_field stamina_fields[] = {
    {FH_FIELD(stamina, left, FH_FIELD_FLOAT), .max = 100, .step = 0.25F},
    {FH_FIELD(stamina, luck, FH_FIELD_FLOAT)},
    {FH_FIELD(stamina, uses, FH_FIELD_INT), .max = 9, .flags = FH_FIELD_TRANSIENT}};
static const fh_block stamina_block = {"stamina", FH_TABLE(stamina, stamina_fields),
                                       &(const stamina){100}};

typedef struct costs {
    float run_cost;
} costs;

static const fh_field cost_fields[] = {{FH_FIELD(costs, run_cost, FH_FIELD_FLOAT), .max = 50}};
static const fh_block cost_block = {"costs", FH_TABLE(costs, cost_fields), &(const costs){1}};
static const fh_tag tired = {"tired"};
static const fh_event_type collapse = {"collapse"};

static void tire(fh_step *step, fh_wish *wish) {
    stamina *state = fh_step_block(step, &stamina_block);
    state->uses++;
    state->luck = fh_step_random(step);
    if (state->left == 0) {
        wish->velocity = fh_vec(0, 0, 0);
        fh_step_add_tag(step, &tired);
        return;
    }
    state->left -= ((const costs *)fh_step_block(step, &cost_block))->run_cost;
    if (state->left <= 0) {
        fh_step_emit(step, &collapse, 7);
    }
}

Test(extending, a_game_adds_state_settings_tags_and_events) {
    static const fh_adjuster tiring = {"tiring", tire};
    cr_assert(fh_rules_add_state(rules, &stamina_block, NULL) &&
              fh_rules_add_settings(rules, &cost_block, NULL) &&
              fh_rules_add_tag(rules, &tired, NULL) && fh_rules_add_event(rules, &collapse, NULL) &&
              fh_rules_add_adjuster(rules, &tiring, NULL));
    fh_course *course = fh_course_open();
    course->rules = rules;
    fh_course_set(course, "run_cost", "3.3");
    start_on_flat(course);
    fh_course_head(course, 0);
    fh_course_run(course, 9);
    stamina state;
    cr_assert(fh_pawn_read(&course->pawn, &stamina_block, &state));
    cr_assert(state.left == 67.5F && state.uses == 1 && state.luck > 0 && state.luck < 1);
    fh_course_run(course, 30);
    cr_assert(fh_pawn_has_tag(&course->pawn, &tired) && fh_is_zero(course->moved));
    cr_assert_eq(fh_course_count(course, &collapse), 1);
    cr_assert_eq(fh_course_last(course, &collapse).value, 7);
    fh_course_close(course);
}

Test(extending, the_quick_unpacking_of_input_agrees_with_its_table) {
    fh_random random = fh_random_from(1, 0);
    fh_layout layout = fh_command_layout(rules);
    for (int i = 0; i < 200; i++) {
        fh_command command, quick = {{0}}, general = {{0}};
        for (int word = 0; word < layout.count; word++) {
            command.words[word] = (int32_t)(fh_random_next(&random) >> 33 >> i % 32) * (i % 3 - 1);
        }
        fh_input input;
        fh_input_unpack(rules, command.words, &input);
        fh_table_pack(rules, &fh_input_block.table, &input, quick.words);
        fh_table_unpack(rules, &fh_input_block.table, command.words, &input);
        fh_table_pack(rules, &fh_input_block.table, &input, general.words);
        cr_assert_arr_eq(&quick, &general, sizeof quick);
    }
}

/* ---- Queries ---- */

static void look_around(fh_step *step, __attribute__((unused)) const void *data) {
    fh_capsule capsule = fh_step_capsule(step);
    fh_hit hit;
    cr_assert(fh_step_floor(step, 1, &hit) && hit.solid == 3 && hit.normal.y == 1);
    cr_assert(fh_step_ray(step, fh_point_at(0, 1, 0), fh_vec(10, 0, 0), 2, &hit));
    cr_assert(hit.fraction == 0.5F && hit.solid == 1 && hit.normal.x == -1);
    cr_assert_not(fh_step_ray(step, fh_point_at(0, 1, 0), fh_vec(10, 0, 0), 4, NULL));
    cr_assert(fh_step_sweep(step, capsule, fh_vec(10, 0, 0), 2, &hit));
    fh_assert_near(hit.fraction, 0.4698, 1e-4);
    capsule.position = fh_step_slide_capsule(step, capsule, fh_vec(10, 0, 3), 2);
    assert_vec(fh_between(fh_step_position(step), capsule.position), 4.698, 0, 3, 0.001);
    cr_assert_not(fh_step_overlaps(step, capsule, 2));
    capsule.radius = 0.31F;
    cr_assert(fh_step_overlaps(step, capsule, 2));
    const fh_label *touched = NULL;
    cr_assert_eq(fh_world_volumes(fh_step_world(step), capsule, "hot", &touched, 1), 1);
    cr_assert_eq(fh_world_volumes(fh_step_world(step), capsule, "cold", &touched, 1), 0);
    cr_assert(fh_step_up(step, fh_vec(-1, 0, 0), FH_ALL_LAYERS));
}

Test(extending, a_part_can_look_at_the_world) {
    static const fh_effect look = {"look", .apply = look_around};
    cr_assert(fh_rules_add_effect(rules, &look, NULL));
    fh_course *course = fh_course_open();
    course->rules = rules;
    fh_course_box(course, XYZ(5, 0, -9), XYZ(6, 3, 9))->layers = 2;
    fh_course_box(course, XYZ(-5, 0, -9), XYZ(-0.5, 0.3, 9));
    fh_course_volume(course, XYZ(4, 0, 2), XYZ(5, 1, 4))->label =
        (fh_label){"stove", (const char *const[]){"hot"}, 1};
    start_on_flat(course);
    fh_course_order(course, (fh_order){.effect = &look});
    fh_course_run(course, 1);
    assert_vec(course->at, -1, 0.302, 0, 0.002);
    fh_course_close(course);
}

Test(extending, a_trajectory_foretells_the_path) {
    fh_course *course = flat_with(NULL);
    course->input = (fh_input){.move = {0.6F, 0, -0.8F}, .jump = true};
    fh_course_run(course, 3);
    fh_point ahead[4];
    fh_pawn_trajectory(&course->pawn, 0.5F, ahead, 4);
    for (int i = 0; i < 4; i++) {
        fh_course_run(course, 30);
        cr_assert_lt(fh_length(fh_between(ahead[i], course->pawn.position)), 0.005);
    }
    fh_course_close(course);
}

/* ---- Mistakes ---- */

static int mistake;
static float poison;

static void err(fh_step *step, fh_wish *wish) {
    static const fh_mode stranger = {"stranger"};
    fh_vec3 bad = {0, poison, 0};
    fh_capsule capsule = fh_step_capsule(step);
    switch (mistake) {
    case 0:
        wish->velocity = bad;
        break;
    case 1:
        wish->turn = bad;
        break;
    case 2:
        fh_step_set_velocity(step, bad);
        break;
    case 3:
        fh_step_set_orientation(step, bad);
        break;
    case 4:
        ((stamina *)fh_step_block(step, &stamina_block))->luck = poison;
        break;
    case 5:
        fh_step_sweep(step, capsule, bad, FH_ALL_LAYERS, NULL);
        break;
    case 6:
        fh_step_cancel(step, 99);
        break;
    default:
        fh_step_switch_mode(step, &stranger);
    }
}

Test(extending, a_mistake_in_a_part_is_reported_and_leaves_the_pawn_valid) {
    static const fh_adjuster erring = {"erring", err};
    cr_assert(fh_rules_add_state(rules, &stamina_block, NULL) &&
              fh_rules_add_adjuster(rules, &erring, NULL));
    for (int i = 0; i < 16; i++) {
        mistake = i / 2;
        poison = i % 2 ? NAN : -INFINITY;
        fh_course *course = fh_course_open();
        course->rules = rules;
        course->allow_faults = true;
        start_on_flat(course);
        fh_course_head(course, 0);
        fh_course_run(course, 20);
        cr_assert_not_null(course->fault, "mistake %d", mistake);
        assert_vec(course->pawn.velocity, 0, 0, -6, 0.001);
        fh_course_close(course);
    }
}

Test(extending, bad_registrations_are_refused_and_change_nothing) {
    static const fh_mode modes[] = {{"walking"}, {"two words"}, {"early", .tags = {&tired}}};
    const char *const messages[] = {"already registered", "letters, digits", "tag \"tired\" first"};
    uint64_t words = (uint64_t)fh_state_layout(rules).count;
    fh_error error;
    for (int i = 0; i < FH_COUNT(modes); i++) {
        cr_assert_not(fh_rules_add_mode(rules, &modes[i], &error));
        fh_assert_contains(error.message, messages[i]);
    }
    static fh_field fields[80];
    for (int i = 0; i < FH_COUNT(fields); i++) {
        fields[i] = (fh_field){fh_test_format("f%d", i), FH_FIELD_FLOAT, (size_t)i * sizeof(float)};
    }
    static const fh_block huge = {"huge", {sizeof(float[80]), fields, 80}};
    cr_assert_not(fh_rules_add_state(rules, &huge, &error));
    fh_assert_contains(error.message, "half a datagram");
    cr_assert_eq(fh_state_layout(rules).count, words);
    static const fh_block roomy = {"roomy", {sizeof(float[80]), fields, 24}};
    cr_assert(fh_rules_add_state(rules, &roomy, &error), "%s", error.message);
    cr_assert_not(fh_rules_check_setting(rules, (fh_setting){"max_sped", "1"}, &error));
    fh_assert_contains(error.message, "max_speed");
}

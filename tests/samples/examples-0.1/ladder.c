/* A ladder: a mode with its own state, input, setting, event and transitions, on any volume that is
 * tagged "ladder". There is no network code, and it is predicted and rolled back all the same. */
#include <foothold/mover.h>
#include <foothold/test.h>
#include <stdio.h>

typedef struct ladder_state {
    float climbed; /* other players see it, to pose the hands */
} ladder_state;

typedef struct ladder_input {
    bool grab;
} ladder_input;

typedef struct ladder_settings {
    float climb_speed;
} ladder_settings;

static const fh_field state_fields[] = {{FH_FIELD(ladder_state, climbed, FH_FIELD_FLOAT),
                                         .min = -100, .max = 100, .step = 0.001F,
                                         .flags = FH_FIELD_SHARED, .shared_step = 0.05F}};
static const fh_field input_fields[] = {{FH_FIELD(ladder_input, grab, FH_FIELD_PRESS)}};
static const fh_field setting_fields[] = {
    {FH_FIELD(ladder_settings, climb_speed, FH_FIELD_FLOAT), .max = 20}};
static const ladder_settings default_settings = {3};

static const fh_block state_block = {"ladder", FH_TABLE(ladder_state, state_fields)};
static const fh_block input_block = {"ladder", FH_TABLE(ladder_input, input_fields)};
static const fh_block settings_block = {"ladder", FH_TABLE(ladder_settings, setting_fields),
                                        &default_settings};
static const fh_event_type grabbed = {"ladder_grab"};

static bool touches_ladder(fh_step *step) {
    const fh_label *found = NULL;
    return fh_world_volumes(fh_step_world(step), fh_step_capsule(step), "ladder", &found, 1) > 0;
}

static void take_hold(fh_step *step) {
    ((ladder_state *)fh_step_block(step, &state_block))->climbed = 0;
    fh_step_emit(step, &grabbed, 0);
}

/* Up the screen climbs. The mover carries out the wish, sliding along whatever is in the way. */
static void propose_climb(fh_step *step, fh_wish *wish) {
    const ladder_settings *settings = (ladder_settings *)fh_step_block(step, &settings_block);
    wish->velocity = fh_vec(0, -fh_step_input(step)->move.z * settings->climb_speed, 0);
}

static float climb(fh_step *step, const fh_wish *wish) {
    fh_point from = fh_step_position(step);
    fh_step_slide(step, wish, FH_SLIDE_FREE);
    ((ladder_state *)fh_step_block(step, &state_block))->climbed +=
        fh_between(from, fh_step_position(step)).y;
    return 0;
}

static const fh_mode climbing = {
    .name = "climbing", .activate = take_hold, .propose = propose_climb, .execute = climb};

static bool wants_grab(fh_step *step, const fh_wish *wish) {
    (void)wish;
    return ((ladder_input *)fh_step_block(step, &input_block))->grab && touches_ladder(step);
}

static bool wants_release(fh_step *step, const fh_wish *wish) {
    (void)wish;
    return fh_step_input(step)->jump || !touches_ladder(step);
}

static const fh_transition grab = {.name = "grab", .to = &climbing, .test = wants_grab};
static const fh_transition release = {
    .name = "release", .from = &climbing, .to = &fh_mode_falling, .test = wants_release};

/* Call this on the server and on the client. */
static bool add_ladder(fh_rules *rules, fh_error *error) {
    return fh_rules_add_state(rules, &state_block, error) &&
           fh_rules_add_input(rules, &input_block, error) &&
           fh_rules_add_settings(rules, &settings_block, error) &&
           fh_rules_add_event(rules, &grabbed, error) &&
           fh_rules_add_mode(rules, &climbing, error) &&
           fh_rules_add_transition(rules, &grab, error) &&
           fh_rules_add_transition(rules, &release, error);
}

/* ---- The test, on the showcase level, whose ladder is to the south of (20, 0, 9) ---- */

static void climb_ladders(void *user, fh_test_player *player, const fh_pawn *pawn,
                          fh_input *input) {
    (void)user;
    if (fh_test_player_random(player) < 0.004F) {
        const fh_teleport foot = {.position = fh_point_at(20, 0, 9)};
        const fh_order back = {.effect = &fh_effect_teleport, .data = &foot};
        fh_test_player_order(player, &back, true, NULL);
    }
    bool may_press = fh_test_player_may_press(player);
    const fh_input south = {.move = fh_direction_vector(1), .view_yaw = 180};
    const ladder_input hands = {may_press && pawn->mode == &fh_mode_walking &&
                                fh_test_player_random(player) < 0.1F};
    *input = south;
    input->jump = may_press && fh_test_player_random(player) < 0.005F;
    fh_test_player_input(player, &input_block, &hands);
}

int main(void) {
    fh_error error;
    fh_rules *rules = fh_rules_create(&error);
    const char *const budgets[] = {"events.ladder_grab>=10", NULL};
    fh_test_def test = fh_test_defaults();
    test.rules = rules;
    test.bot = climb_ladders;
    test.require = budgets;
    test.duration = 30;
    test.link = "rtt=150,jitter=20,loss=5";
    bool has_passed =
        rules && add_ladder(rules, &error) && fh_synctest(&test, &error) && fh_soak(&test, &error);
    puts(has_passed ? "The ladder passed the sync test and the soak." : error.message);
    fh_rules_destroy(rules);
    return has_passed ? 0 : 1;
}

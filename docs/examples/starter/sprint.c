/* Sprinting, which costs stamina. It runs inside the step, on the server and on the client alike,
 * so it is predicted and rolled back with no network code. */
#include "game.h"

typedef struct sprint_input {
    bool sprint;
} sprint_input;

typedef struct sprint_state {
    float stamina; /* from 0 to 1 */
} sprint_state;

typedef struct sprint_settings {
    float sprint_speed, sprint_seconds;
} sprint_settings;

/* A table tells Foothold how to round, send and compare a struct. */
/* Near players predict this pawn too, and are sent only the fields that are marked for it. */
static const fh_field input_fields[] = {
    {FH_FIELD(sprint_input, sprint, FH_FIELD_BOOL), .flags = FH_FIELD_MOVEMENT}};
static const fh_field state_fields[] = {{FH_FIELD(sprint_state, stamina, FH_FIELD_FLOAT), .max = 1,
                                         .step = 0.0001F, .flags = FH_FIELD_MOVEMENT}};
static const fh_field setting_fields[] = {
    {FH_FIELD(sprint_settings, sprint_speed, FH_FIELD_FLOAT), .max = 30},
    {FH_FIELD(sprint_settings, sprint_seconds, FH_FIELD_FLOAT), .min = 0.1F, .max = 20}};

static const sprint_state rested = {.stamina = 1};
static const sprint_settings defaults = {.sprint_speed = 10, .sprint_seconds = 2};

static const fh_block input_block = {"sprint_input", FH_TABLE(sprint_input, input_fields)};
static const fh_block state_block = {"sprint", FH_TABLE(sprint_state, state_fields), &rested};
static const fh_block settings_block = {"sprint_settings",
                                        FH_TABLE(sprint_settings, setting_fields), &defaults};

/* Stamina comes back at half the rate, and only once the key is let go. */
static void sprint(fh_step *step) {
    const sprint_input *input = fh_step_block(step, &input_block);
    const sprint_settings *settings = fh_step_block(step, &settings_block);
    sprint_state *state = fh_step_block(step, &state_block);
    float cost = fh_step_tick_seconds(step) / settings->sprint_seconds;
    if (!input->sprint) {
        state->stamina = fh_min(state->stamina + cost / 2, 1);
    } else if (state->stamina > 0 && !fh_is_zero(fh_step_intent(step))) {
        state->stamina = fh_max(state->stamina - cost, 0);
        fh_settings *movement = fh_step_block(step, &fh_settings_block);
        movement->max_speed = settings->sprint_speed; /* for this tick only */
    }
}

static const fh_adjuster sprinter = {"sprinter", .before = sprint};

bool sprint_add_types(fh_rules *rules, fh_error *error) {
    return fh_rules_add_input(rules, &input_block, error) &&
           fh_rules_add_state(rules, &state_block, error) &&
           fh_rules_add_settings(rules, &settings_block, error) &&
           fh_rules_add_adjuster(rules, &sprinter, error);
}

static float stamina_of(const fh_pawn *pawn) {
    sprint_state state = {0};
    (void)fh_pawn_read(pawn, &state_block, &state);
    return state.stamina;
}

void sprint_draw(const fh_frame *frame) {
    float left = frame->width / 2 - 100, top = frame->height - 120;
    fh_draw_rectangle(frame, left, top, 200, 10, 0x00000080);
    fh_draw_rectangle(frame, left, top, 200 * stamina_of(frame->followed), 10, 0x6EE7A0FF);
}

/* It sprints for one second in three. */
void sprint_bot(fh_test_player *player, const fh_pawn *pawn) {
    fh_tick second = fh_world_tick(pawn->world) / (fh_tick)fh_world_tick_rate(pawn->world);
    bool sprints = (second + pawn->id) % 3 == 0;
    (void)fh_test_player_input(player, &input_block, &(sprint_input){sprints});
}

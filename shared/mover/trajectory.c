/* Where a pawn is headed, found by stepping a copy of it in the world as it stands. */
#include "shared/math/round.h"
#include "shared/mover/context.h"

#include <string.h>

/* For a pawn whose input is not known: the intent that its state records. */
static fh_command guess_command(const fh_pawn *pawn) {
    fh_input input = {.move = fh_unpack_vec(pawn->state->core.intent, FH_UNIT_LENGTH),
                      .crouch = fh_pawn_has_tag(pawn, &fh_tag_crouching)};
    /* A client does not know another player's intent, only how that pawn is moving. */
    if (pawn->state->core.age == FH_AGE_UNKNOWN) {
        input.move = fh_flat(pawn->velocity);
        input.move_is_velocity = true;
    }
    fh_command command = {{0}};
    fh_table_pack(pawn->world->rules, &fh_input_block.table, &input, command.words);
    return command;
}

/* A command that goes on holding what is held, and presses nothing. */
static fh_command steady_command(const fh_pawn *pawn) {
    const fh_rules *rules = pawn->world->rules;
    fh_command command = pawn->command ? *pawn->command : guess_command(pawn);
    for (int i = 0; i < rules->press_count; i++) {
        const fh_press *press = &rules->presses[i];
        command.words[press->count_word] = command.words[press->count_word + 1] =
            pawn->state->words[press->consumed_word];
    }
    return command;
}

void fh_pawn_trajectory(const fh_pawn *pawn, float interval, fh_point *out, int count) {
    const fh_world *world = pawn->world;
    fh_command command = steady_command(pawn);
    fh_state state = {.words = {0}};
    memcpy(state.words, pawn->state->words,
           (size_t)world->rules->state_word_count * sizeof(int32_t));
    state.core.position = pawn->position;
    fh_pack_vec(pawn->velocity, FH_SPEED_UNITS, FH_MAX_SPEED * FH_SPEED_UNITS, state.core.velocity);
    int stepped = 0;
    for (int i = 0; i < count; i++) {
        int due = fh_round_within((double)interval * (i + 1) * world->tick_rate, 0,
                                  FH_MAX_TRAJECTORY_SECONDS * world->tick_rate);
        for (; stepped < due; stepped++) {
            fh_step_result result;
            fh_step_pawn(world, world->workspace, pawn->id, &state, &command, NULL, &result);
        }
        out[i] = state.core.position;
    }
}

/* The real step takes no notes. To see inside a mantle check, the debugger runs the step again on a
 * copy, with the input that the two states imply. */
#include "shared/debug/debugger.h"

#include "shared/math/round.h"
#include "shared/mover/context.h"

#include <stdlib.h>
#include <string.h>

fh_debugger *fh_debugger_create(fh_error *error) {
    fh_debugger *debugger = fh_allocate(sizeof *debugger, error);
    if (debugger && !(debugger->workspace = fh_workspace_create(0, error))) {
        free(debugger);
        return NULL;
    }
    return debugger;
}

void fh_debugger_destroy(fh_debugger *debugger) {
    if (debugger) {
        fh_workspace_destroy(debugger->workspace);
        fh_level_destroy(debugger->level);
        free(debugger);
    }
}

static fh_command command_between(const fh_state *before, const fh_pawn *after, bool *has_jump) {
    const fh_rules *rules = &after->world->rules;
    /* The intent has been through the guides already, and they leave a gamepad alone. */
    fh_input input = {.move = fh_unpack_vec(after->state->core.intent, FH_UNIT_LENGTH),
                      .gamepad = true,
                      .crouch = fh_pawn_has_tag(after, &fh_tag_crouching)};
    fh_command command = {{0}};
    fh_table_pack(rules, &fh_input_block.table, &input, command.words);
    for (int i = 0; i < rules->press_count; i++) {
        const fh_press *press = &rules->presses[i];
        int32_t was = before->words[press->consumed_word];
        int32_t is = after->state->words[press->consumed_word];
        command.words[press->count_word] = is;
        command.words[press->count_word + 1] = was;
        *has_jump |= is != was && press->offset == offsetof(fh_input, jump);
    }
    return command;
}

static void repeat_step(fh_debugger *debugger, const fh_pawn *pawn) {
    bool has_jump = false;
    fh_command command = command_between(&debugger->state, pawn, &has_jump);
    fh_mantle_check check = {.tick = debugger->tick};
    fh_step_result result;
    debugger->workspace->notes = &check.notes;
    fh_step_pawn(pawn->world, debugger->workspace, pawn->id, &debugger->state, &command, NULL,
                 &result);
    debugger->workspace->notes = NULL;
    if (check.notes.was_checked) {
        debugger->last_check = check;
        debugger->last_jump = has_jump ? check : debugger->last_jump;
    }
}

static void forget_from(fh_mantle_check *check, fh_tick tick) {
    check->notes.was_checked &= check->tick < tick;
}

void fh_debugger_watch(fh_debugger *debugger, const fh_pawn *pawn, fh_tick_info info) {
    const fh_level *level = fh_world_level(pawn->world);
    if (pawn->id != debugger->pawn || level != debugger->level) {
        fh_level *earlier = debugger->level;
        *debugger = (fh_debugger){debugger->workspace, fh_level_retain(level), pawn->id};
        fh_level_destroy(earlier);
    }
    bool follows = debugger->trail_length > 0 && info.tick == debugger->tick + 1;
    /* A rollback takes back what came after its tick, and a leap ahead leaves no trail. */
    fh_tick undone = debugger->tick + 1 - info.tick;
    debugger->trail_length =
        undone < (fh_tick)debugger->trail_length ? debugger->trail_length - (int)undone : 0;
    forget_from(&debugger->last_check, info.tick + !follows);
    forget_from(&debugger->last_jump, info.tick + !follows);

    debugger->tick = info.tick;
    debugger->tick_rate = pawn->world->tick_rate;
    if (follows) {
        repeat_step(debugger, pawn);
    }
    memcpy(debugger->state.words, pawn->state->words,
           (size_t)pawn->world->rules.state_word_count * sizeof(int32_t));
    debugger->trail[info.tick % FH_TRAIL_TICKS] =
        (fh_footprint){pawn->position, pawn->state->core.warps, pawn->mode};
    debugger->trail_length += debugger->trail_length < FH_TRAIL_TICKS;
}

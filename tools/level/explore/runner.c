#include "tools/level/explore/runner.h"

#include "shared/schema/table.h"

#include <stdlib.h>

enum { PAWN = 1 };

static void list_buttons(fh_runner *runner) {
    const fh_rules *rules = runner->rules;
    for (int i = rules->built_in[FH_KIND_INPUT]; i < rules->kind_count[FH_KIND_INPUT]; i++) {
        const fh_part *block = fh_part_at(rules, FH_KIND_INPUT, i);
        for (int k = 0; k < block->table->field_count; k++) {
            const fh_field *field = &block->table->fields[k];
            if (field->type == FH_FIELD_PRESS || field->type == FH_FIELD_BOOL) {
                runner->buttons[runner->button_count++] = (fh_game_button){block, field};
            }
        }
    }
}

static void pack_controls(fh_runner *runner, fh_runner_controls controls, fh_block_memory *inputs) {
    const fh_rules *rules = runner->rules;
    memset(inputs, 0, (size_t)rules->block_bytes[FH_KIND_INPUT]);
    inputs->input = (fh_input){.move = {0, 0, -controls.stick},
                               .gamepad = true,
                               .view_yaw = (float)controls.yaw,
                               .view_pitch = (float)controls.pitch,
                               .crouch = controls.crouch,
                               .jump = controls.jump,
                               .dash = controls.dash,
                               .use = controls.use};
    if (controls.button) {
        const fh_game_button *button = &runner->buttons[controls.button - 1];
        inputs->bytes[(size_t)button->block->offset + button->field->offset] = true;
    }
    for (int i = 0; i < rules->kind_count[FH_KIND_INPUT]; i++) {
        const fh_part *block = fh_part_at(rules, FH_KIND_INPUT, i);
        (void)fh_table_pack(rules, block->table, &inputs->bytes[block->offset],
                            &runner->command.words[block->first]);
    }
}

bool fh_runner_open(fh_runner *runner, const fh_level *level, const fh_rules *rules,
                    fh_error *error) {
    *runner = (fh_runner){0};
    runner->world = fh_world_create(&(fh_world_def){level, rules, FH_DEFAULT_TICK_RATE}, error);
    runner->workspace = runner->world ? fh_workspace_create(0, error) : NULL;
    if (!runner->workspace) {
        return false;
    }
    runner->rules = fh_world_rules(runner->world);
    runner->settings = fh_world_settings(runner->world, 0);
    list_buttons(runner);
    return fh_doors_init(&runner->doors, runner->world, error);
}

void fh_runner_close(fh_runner *runner) {
    fh_workspace_destroy(runner->workspace);
    fh_world_destroy(runner->world);
    free(runner->doors.items);
}

void fh_runner_spawn(fh_runner *runner, int spawn) {
    fh_doors_shut(&runner->doors);
    fh_world_seek(runner->world, 0);
    fh_place place = fh_world_spawn(runner->world, (uint32_t)spawn);
    fh_state_spawn(runner->world, PAWN, place.position, place.yaw, 0, &runner->state);
}

void fh_runner_step(fh_runner *runner, fh_runner_controls controls) {
    const fh_rules *rules = runner->rules;
    fh_block_memory inputs;
    pack_controls(runner, controls, &inputs);
    /* No press ever waits, so the counts follow from those that the state has consumed. */
    for (int i = 0; i < rules->press_count; i++) {
        const fh_press *press = &rules->presses[i];
        int32_t consumed = runner->state.words[press->consumed_word];
        runner->command.words[press->count_word] =
            (uint8_t)(consumed + inputs.bytes[press->offset]);
        runner->command.words[press->count_word + 1] = consumed;
    }
    runner->controls = controls;
    fh_step_pawn(runner->world, runner->workspace, PAWN, &runner->state, &runner->command, NULL,
                 &runner->result);
    for (int i = 0; i < runner->result.door_count; i++) {
        fh_doors_ask(&runner->doors, runner->world, runner->result.doors[i]);
    }
    fh_world_seek(runner->world, fh_world_tick(runner->world) + 1);
    runner->steps++;
}

static size_t state_size(const fh_runner *runner) {
    return (size_t)runner->rules->state_word_count * sizeof(int32_t);
}

size_t fh_runner_saved_size(const fh_runner *runner) {
    return sizeof(fh_tick) + state_size(runner) + (size_t)runner->doors.count * FH_SAVED_DOOR_BYTES;
}

void fh_runner_save(const fh_runner *runner, unsigned char *saved) {
    fh_tick tick = fh_world_tick(runner->world);
    memcpy(saved, &tick, sizeof tick);
    memcpy(saved + sizeof tick, runner->state.words, state_size(runner));
    fh_doors_save(&runner->doors, saved + sizeof tick + state_size(runner));
}

void fh_runner_restore(fh_runner *runner, const unsigned char *saved) {
    fh_tick tick = 0;
    memcpy(&tick, saved, sizeof tick);
    memcpy(runner->state.words, saved + sizeof tick, state_size(runner));
    fh_doors_restore(&runner->doors, saved + sizeof tick + state_size(runner));
    fh_world_seek(runner->world, tick);
}

bool fh_runner_has_tag(const fh_runner *runner, const fh_tag *tag) {
    return fh_tags_of(&runner->state.core) >> fh_part_of(runner->rules, tag)->index & 1;
}

bool fh_runner_had_event(const fh_runner *runner, const fh_event_type *type) {
    for (int i = 0; i < runner->result.event_count; i++) {
        if (fh_part_at(runner->rules, FH_KIND_EVENT, runner->result.events[i].type)->def == type) {
            return true;
        }
    }
    return false;
}

int fh_runner_ticks(const fh_runner *runner, float seconds) {
    return (int)fh_max(seconds * (float)fh_world_tick_rate(runner->world) + 0.5F, 1);
}

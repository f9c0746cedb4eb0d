/* From a command to what the pawn is told to do. */
#include "shared/math/round.h"
#include "shared/math/turn.h"
#include "shared/mover/context.h"
#include "shared/mover/guide/guide.h"

static void consume_press(fh_step *step, const fh_press *press, const fh_command *command) {
    int32_t *consumed = &step->state->words[press->consumed_word];
    uint32_t count = (uint32_t)command->words[press->count_word];
    uint8_t waiting = (uint8_t)(count - (uint32_t)*consumed);
    if (waiting == 0) {
        *consumed = (uint8_t)count;
        return;
    }
    uint8_t fresh = (uint8_t)(count - (uint32_t)command->words[press->count_word + 1]);
    if (waiting > fresh) {
        step->result->presses_skipped += waiting - fresh;
        waiting = fresh;
    }
    if (waiting > 0) {
        *(bool *)&step->inputs.bytes[press->offset] = true;
        step->result->presses_applied++;
        waiting--;
    }
    *consumed = (uint8_t)(count - waiting);
}

void fh_read_command(fh_step *step, const fh_command *command) {
    const fh_rules *rules = step->rules;
    fh_input_unpack(rules, command->words, &step->inputs.input);
    for (int i = 1; i < rules->kind_count[FH_KIND_INPUT]; i++) {
        const fh_part *block = fh_part_at(rules, FH_KIND_INPUT, i);
        fh_table_unpack(rules, block->table, &command->words[block->first],
                        &step->inputs.bytes[block->offset]);
    }
    for (int i = 0; i < rules->press_count; i++) {
        consume_press(step, &rules->presses[i], command);
    }
}

static inline float world_view_yaw(const fh_step *step) {
    const fh_input *input = &step->inputs.input;
    fh_solid_info base;
    return input->move_on_platform && fh_step_solid(step, step->core->base, &base)
               ? fh_wrap_degrees(input->view_yaw + base.yaw)
               : input->view_yaw;
}

FH_HOT fh_vec3 turned_move(fh_step *step, float yaw) {
    const fh_input *input = &step->inputs.input;
    fh_vec3 move = fh_step_accepts(step, input->move, "input.move") ? input->move : fh_vec(0, 0, 0);
    return fh_turned(input->move_is_velocity ? move : fh_limit(move, 1), yaw);
}

fh_vec3 fh_unguided_intent(fh_step *step) {
    return turned_move(step, world_view_yaw(step));
}

void fh_compute_intent(fh_step *step) {
    fh_input *input = &step->inputs.input;
    input->view_yaw = world_view_yaw(step);
    const fh_vec3 move = turned_move(step, input->view_yaw);
    step->intent = move;
    if (step->world->guides.count > 0) {
        const fh_capsule pawn = fh_own_capsule(step);
        fh_guide_filter(step, &step->core->guide, &pawn, &step->intent);
    }
    int32_t *words = step->core->intent;
    const int32_t old_x = words[0], old_z = words[2];
    /* Turning leaves half of all unit vectors too long by less than the words can show. */
    const bool is_long = fh_dot(step->intent, step->intent) > 1.000001F;
    fh_pack_vec(is_long ? fh_unit(step->intent) : step->intent, FH_UNIT_LENGTH, FH_UNIT_LENGTH,
                words);
    if ((words[0] != old_x || words[2] != old_z) && !fh_is_zero(fh_flat(step->intent))) {
        step->core->last_yaw = fh_angle_word(fh_yaw_of(step->intent));
    }
}

fh_input *fh_step_input(fh_step *step) {
    return &step->inputs.input;
}

fh_vec3 fh_step_intent(const fh_step *step) {
    return step->intent;
}

fh_vec3 fh_step_last_direction(const fh_step *step) {
    return fh_turn(fh_vec(0, 0, -1), fh_angle_degrees(step->core->last_yaw));
}

bool fh_step_target(const fh_step *step, fh_point *target) {
    *target = step->external->target;
    return step->external->has_target != 0;
}

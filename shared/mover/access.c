/* What a part may read and write of the pawn and the tick. */
#include "shared/base/hash.h"
#include "shared/math/round.h"
#include "shared/mover/context.h"

#include <string.h>

void fh_step_fault(fh_step *step, const char *fault, const char *subject) {
    if (!step->result->fault) {
        step->result->fault = fault;
        step->result->fault_subject = subject ? subject : "";
    }
}

static void fault_unregistered(fh_step *step, const void *def) {
    fh_step_fault(step, "a part uses something that is not registered",
                  def ? fh_name_of(def) : "NULL");
}

const fh_part *fh_step_part(fh_step *step, const void *def, fh_kind kind) {
    const fh_part *part = fh_part_of(step->rules, def);
    if (part->kind != kind) {
        fault_unregistered(step, def);
        return NULL;
    }
    return part;
}

const fh_world *fh_step_world(const fh_step *step) {
    return step->world;
}

fh_tick fh_step_tick(const fh_step *step) {
    return step->world->tick;
}

fh_pawn_id fh_step_pawn_id(const fh_step *step) {
    return step->pawn;
}

float fh_step_seconds(const fh_step *step) {
    return step->seconds;
}

float fh_step_tick_seconds(const fh_step *step) {
    return step->world->tick_seconds;
}

const fh_settings *fh_step_settings(const fh_step *step) {
    return &step->settings->settings;
}

static unsigned char *own_settings(fh_step *step) {
    if (step->settings != &step->own_settings) {
        memcpy(&step->own_settings, step->settings,
               (size_t)step->rules->block_bytes[FH_KIND_SETTINGS]);
        step->settings = &step->own_settings;
    }
    return step->own_settings.bytes;
}

void *fh_step_block(fh_step *step, const fh_block *block) {
    const fh_part *part = fh_part_of(step->rules, block);
    switch (part->kind) {
    case FH_KIND_INPUT:
        return &step->inputs.bytes[part->offset];
    case FH_KIND_SETTINGS:
        return own_settings(step) + part->offset;
    case FH_KIND_STATE:
        if (!(step->open_blocks >> part->index & 1)) {
            step->open_blocks |= UINT64_C(1) << part->index;
            fh_table_unpack(step->rules, part->table, &step->state->words[part->first],
                            &step->blocks.bytes[part->offset]);
        }
        return &step->blocks.bytes[part->offset];
    default:
        fault_unregistered(step, block);
        return memset(&step->discard, 0, sizeof step->discard);
    }
}

void fh_step_apply_preset(fh_step *step, const fh_preset *preset) {
    const fh_part *part = fh_step_part(step, preset, FH_KIND_PRESET);
    for (int i = 0; part && i < part->count; i++) {
        const fh_setting_value *value = &step->rules->preset_values[part->first + i];
        const fh_setting_slot *slot = &step->rules->settings[value->slot];
        fh_field_unpack(step->rules, slot->field, &value->word, own_settings(step) + slot->offset);
    }
}

float fh_step_random(fh_step *step) {
    uint32_t counter = (uint32_t)step->core->random + 1;
    memcpy(&step->core->random, &counter, sizeof counter);
    return (float)(fh_scramble(counter + FH_HASH_START) >> 40) * 0x1p-24F;
}

fh_capsule fh_step_capsule(const fh_step *step) {
    return fh_own_capsule(step);
}

fh_point fh_step_position(const fh_step *step) {
    return step->core->position;
}

fh_vec3 fh_step_velocity(const fh_step *step) {
    return step->velocity;
}

fh_vec3 fh_step_orientation(const fh_step *step) {
    const fh_core_state *core = step->core;
    return fh_vec(fh_angle_degrees(core->pitch), fh_angle_degrees(core->yaw),
                  fh_angle_degrees(core->roll));
}

fh_vec3 fh_step_angular_velocity(const fh_step *step) {
    return fh_unpack_vec(step->core->angular_velocity, FH_TURN_UNITS);
}

float fh_step_seconds_unsupported(const fh_step *step) {
    return fh_step_has_tag(step, &fh_tag_on_ground)
               ? 0
               : (float)step->core->unsupported_ticks * step->world->tick_seconds;
}

void fh_step_set_position(fh_step *step, fh_point position) {
    step->core->position = fh_point_offset(position, fh_vec(0, 0, 0));
}

void fh_step_warp(fh_step *step, fh_point position) {
    fh_step_set_position(step, position);
    fh_step_drop_base(step);
    step->core->warps = (uint8_t)((uint32_t)step->core->warps + 1);
}

void fh_step_set_velocity(fh_step *step, fh_vec3 velocity) {
    if (fh_step_accepts(step, velocity, "velocity")) {
        step->velocity = fh_limit(velocity, FH_MAX_SPEED);
    }
}

void fh_step_set_orientation(fh_step *step, fh_vec3 orientation) {
    if (fh_step_accepts(step, orientation, "orientation")) {
        step->core->pitch = fh_angle_word(orientation.x);
        step->core->yaw = fh_angle_word(orientation.y);
        step->core->roll = fh_angle_word(orientation.z);
    }
}

bool fh_step_has_tag(const fh_step *step, const fh_tag *tag) {
    const fh_part *part = fh_part_of(step->rules, tag);
    return part->kind == FH_KIND_TAG && (fh_step_tags(step) >> part->index & 1);
}

void fh_step_add_tag(fh_step *step, const fh_tag *tag) {
    const fh_part *part = fh_step_part(step, tag, FH_KIND_TAG);
    step->tick_tags |= part ? UINT64_C(1) << part->index : 0;
}

/* NULL, with a fault, if it cannot be emitted. */
static fh_step_event *emit(fh_step *step, const fh_event_type *type, int32_t value) {
    const fh_part *part = fh_step_part(step, type, FH_KIND_EVENT);
    fh_step_result *result = step->result;
    if (!part) {
        return NULL;
    }
    if (result->event_count == FH_MAX_EVENTS_A_TICK) {
        fh_step_fault(step, "too many events in one tick", type->name);
        return NULL;
    }
    int32_t *count = &step->state->words[part->first];
    *count = (uint8_t)((uint32_t)*count + 1);
    fh_step_event *event = &result->events[result->event_count++];
    *event = (fh_step_event){(uint8_t)part->index, (uint8_t)*count, value};
    return event;
}

void fh_step_emit(fh_step *step, const fh_event_type *type, int32_t value) {
    (void)emit(step, type, value);
}

void fh_step_emit_data(fh_step *step, const fh_event_type *type, const void *data) {
    fh_step_event *event = emit(step, type, 0);
    const fh_field *refused =
        event && data ? fh_table_pack(step->rules, &type->data, data, event->data) : NULL;
    if (refused) {
        fh_step_fault(step, "an event's data is not finite, or not registered", refused->name);
    }
}

void fh_step_spawn(fh_step *step, const fh_object_type *type, const void *data,
                   const fh_event_type *cause) {
    static const fh_record_memory zeros;
    const fh_part *part = fh_step_part(step, type, FH_KIND_OBJECT);
    fh_step_result *result = step->result;
    if (!part) {
        return;
    }
    if (!type->step || result->spawn_count == FH_MAX_SPAWNS_A_TICK) {
        fh_step_fault(
            step, type->step ? "too many spawns in one tick" : "only a type with a step is spawned",
            type->name);
        return;
    }
    fh_stepped_state spawned = {part->index};
    const fh_field *refused =
        fh_table_pack(step->rules, part->table, data ? data : &zeros, spawned.words);
    if (refused) {
        fh_step_fault(step, "an object's field is not finite, or not registered", refused->name);
        return;
    }
    const fh_step_event *event = emit(step, cause, 0);
    if (event) {
        spawned.key = fh_key_of(event->type, event->occurrence);
        result->spawns[result->spawn_count++] = spawned;
    }
}

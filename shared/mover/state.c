/* A pawn's state from outside the step: making one, reading one, and blending two for drawing. */
#include "shared/math/round.h"
#include "shared/mover/context.h"
#include "shared/schema/pack_order.h"

#include <string.h>

void fh_state_spawn(const fh_world *world, fh_pawn_id pawn, fh_point position, float yaw,
                    uint32_t seed, fh_state *state) {
    const fh_settings *settings = fh_world_settings(world, pawn);
    const fh_mode *starting = settings->starting_mode ? settings->starting_mode : &fh_mode_walking;
    const fh_part *mode = fh_part_of(world->rules, starting);
    fh_capsule capsule =
        fh_clamp_capsule((fh_capsule){position, settings->radius, settings->height});
    memcpy(state->words, world->rules->spawn_words, sizeof state->words);
    fh_core_state *core = &state->core;
    core->position = fh_point_offset(position, fh_vec(0, 0, 0));
    core->yaw = core->last_yaw = fh_angle_word(yaw);
    core->mode = mode->index;
    fh_mask_store(mode->tags, &core->tags, &core->more_tags);
    core->radius = fh_round(capsule.radius * FH_GRID, INT32_MAX);
    core->height = fh_round(capsule.height * FH_GRID, INT32_MAX);
    core->collides = fh_collides_by(settings);
    core->age = FH_AGE_NEW;
    uint32_t far_apart = seed * 0x9E3779B1U;
    memcpy(&core->random, &far_apart, sizeof far_apart);
}

void fh_state_keep_lasting(const fh_world *world, const fh_state *old, fh_state *fresh) {
    const fh_rules *rules = world->rules;
    for (int i = sizeof(fh_core_state) / sizeof(int32_t); i < rules->state_word_count; i++) {
        if (rules->state_words[i].lasts) {
            fresh->words[i] = old->words[i];
        }
    }
}

fh_pawn fh_state_view(const fh_world *world, fh_pawn_id pawn, const fh_state *state) {
    const fh_core_state *core = &state->core;
    const fh_mode *mode = fh_rules_mode(world->rules, core->mode);
    return (fh_pawn){.id = pawn,
                     .name = "",
                     .position = core->position,
                     .velocity = fh_unpack_vec(core->velocity, FH_SPEED_UNITS),
                     .yaw = fh_angle_degrees(core->yaw),
                     .pitch = fh_angle_degrees(core->pitch),
                     .roll = fh_angle_degrees(core->roll),
                     .radius = (float)core->radius / FH_GRID,
                     .height = (float)core->height / FH_GRID,
                     .mode = mode ? mode : &fh_mode_walking,
                     .watching = (fh_pawn_id)core->watching,
                     .world = world,
                     .state = state};
}

bool fh_state_is_seated(const fh_world *world, const fh_state *state) {
    return fh_is_body(state->core.base) &&
           fh_rules_mode(world->rules, state->core.mode) == &fh_mode_seated;
}

void fh_state_blend(const fh_world *world, const fh_state *from, const fh_state *to, float share,
                    fh_tick tick, float fraction, fh_state *out) {
    fh_solid_id base = from->core.base == to->core.base ? to->core.base : 0;
    if (from->core.warps != to->core.warps) {
        from = to = share < 1 ? from : to;
        base = to->core.base;
    }
    fh_words_blend(fh_state_layout(world->rules), from->words, to->words, share, out->words);
    fh_world_place_rider(world, base, out->core.anchor, out->core.radius,
                         (fh_moment){tick, fraction}, &out->core.position);
}

bool fh_pawn_read(const fh_pawn *pawn, const fh_block *block, void *out) {
    const fh_rules *rules = pawn->world->rules;
    const fh_part *part = fh_part_of(rules, block);
    if (part->kind != FH_KIND_STATE) {
        return false;
    }
    fh_table_unpack(rules, part->table, &pawn->state->words[part->first], out);
    return true;
}

bool fh_pawn_has_tag(const fh_pawn *pawn, const fh_tag *tag) {
    const fh_part *part = fh_part_of(pawn->world->rules, tag);
    return part->kind == FH_KIND_TAG && (fh_tags_of(&pawn->state->core) >> part->index & 1);
}

bool fh_pawn_has_order(const fh_pawn *pawn, fh_handle handle) {
    return fh_slot_of_handle(&pawn->state->core, handle) >= 0;
}

static const char *detail_of(const fh_world *world, const fh_event_type *type, int32_t value) {
    if (type == &fh_event_guide_enter || type == &fh_event_guide_exit) {
        const fh_guide_slot *slot = fh_guide_slot_of(world, value);
        return slot ? slot->name : NULL;
    }
    if (type == &fh_event_mode || type == &fh_event_transition) {
        fh_kind kind = type == &fh_event_mode ? FH_KIND_MODE : FH_KIND_TRANSITION;
        return fh_part_at(world->rules, kind, value)->name;
    }
    fh_solid_info solid;
    if ((type == &fh_event_base || type == &fh_event_use) && fh_world_solid(world, value, &solid)) {
        return solid.label->name;
    }
    if (type == &fh_event_action) {
        const fh_volume *volume = fh_level_volume(fh_world_level(world), value);
        return volume ? volume->label.name : NULL;
    }
    bool is_kind = type == &fh_event_mantle_start && value >= 0 && value <= FH_MANTLE_FALLING_CATCH;
    return is_kind ? fh_mantle_block.table.fields[0].choices[value] : NULL;
}

fh_event fh_event_from_step(const fh_world *world, fh_pawn_id pawn, fh_tick tick,
                            fh_step_event event) {
    const fh_event_type *type = fh_rules_event(world->rules, event.type);
    const char *detail = detail_of(world, type, event.value);
    fh_event made = {pawn, type,        event.occurrence,    FH_EVENT_FINAL,
                     tick, event.value, detail ? detail : ""};
    fh_event_unpack(world->rules, event.data, &made);
    return made;
}

void fh_event_unpack(const fh_rules *rules, const int32_t *words, fh_event *event) {
    const fh_table *table = &event->type->data;
    if (table->field_count > 0) {
        fh_data_memory aligned;
        fh_table_unpack(rules, table, words, &aligned);
        memcpy(event->data, &aligned, table->size);
    }
}

bool fh_event_read(const fh_event *event, const fh_event_type *type, void *out) {
    if (!type || event->type != type) {
        return false;
    }
    if (type->data.size > 0) {
        memcpy(out, event->data, type->data.size);
    }
    return true;
}

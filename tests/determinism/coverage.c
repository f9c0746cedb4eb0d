#include "tests/determinism/coverage.h"

#include "shared/world/timeline.h"

#include <stdio.h>
#include <string.h>

/* The other kinds are data, or act on every tick. */
static const fh_kind kinds[] = {FH_KIND_STATE,    FH_KIND_TAG,        FH_KIND_EVENT,
                                FH_KIND_MODE,     FH_KIND_TRANSITION, FH_KIND_MOVE,
                                FH_KIND_MODIFIER, FH_KIND_EFFECT,     FH_KIND_VEHICLE};

static void note_events(coverage *self, const fh_rules *rules, const fh_step_result *result) {
    for (int i = 0; i < result->event_count; i++) {
        fh_step_event event = result->events[i];
        self->parts[FH_KIND_EVENT][event.type] = true;
        if (fh_rules_event(rules, event.type) == &fh_event_transition) {
            self->parts[FH_KIND_TRANSITION][event.value] = true;
        } else if (fh_rules_event(rules, event.type) == &fh_event_mantle_start) {
            self->mantle_kinds[event.value] = true;
        }
    }
}

static void note_state(coverage *self, const fh_rules *rules, const fh_state *state) {
    self->parts[FH_KIND_MODE][state->core.mode] = true;
    for (int i = 0; i < rules->kind_count[FH_KIND_TAG]; i++) {
        self->parts[FH_KIND_TAG][i] |= fh_tags_of(&state->core) >> i & 1;
    }
    for (int i = 0; i < FH_MAX_ORDERS; i++) {
        const fh_part *part = fh_part_by_id(rules, state->core.orders[i].part);
        self->parts[part->kind][part->index] |= state->core.orders[i].phase == FH_ORDER_RUNNING;
    }
    for (int i = 0; i < rules->kind_count[FH_KIND_STATE]; i++) {
        const fh_part *block = fh_part_at(rules, FH_KIND_STATE, i);
        for (int word = block->first; word < block->first + block->count; word++) {
            self->parts[FH_KIND_STATE][i] |= state->words[word] != rules->spawn_words[word];
        }
    }
}

static bool has_event(const fh_rules *rules, const fh_step_result *result,
                      const fh_event_type *type) {
    bool is_there = false;
    for (int i = 0; i < result->event_count; i++) {
        is_there |= fh_rules_event(rules, result->events[i].type) == type;
    }
    return is_there;
}

static void note_jump_timing(coverage *self, const fh_rules *rules, const fh_settings *settings,
                             const fh_state *state, const fh_step_result *result) {
    if (has_event(rules, result, &fh_event_jump) && state->core.unsupported_ticks > 1) {
        bool has_landed = has_event(rules, result, &fh_event_land);
        self->jump_timings[0] |= !has_landed && settings->coyote_time > 0;
        self->jump_timings[1] |= has_landed && settings->jump_buffer_time > 0;
    }
}

void coverage_note(coverage *self, const fh_world *world, fh_pawn_id pawn, const fh_state *state,
                   const fh_external_input *external, const fh_step_result *result) {
    const fh_rules *rules = fh_world_rules(world);
    note_events(self, rules, result);
    note_state(self, rules, state);
    for (int i = 0; i < external->order_count && !result->fault; i++) {
        const fh_part *part = fh_part_by_id(rules, external->orders[i].part);
        self->parts[part->kind][part->index] |=
            part->kind == FH_KIND_EFFECT && external->orders[i].delay == 0;
    }
    note_jump_timing(self, rules, fh_world_settings(world, pawn), state, result);
    if (fh_rules_mode(rules, state->core.mode) == &fh_mode_walking && state->core.velocity[0]) {
        self->walk_styles[fh_world_settings(world, pawn)->walk_style] = true;
    }
}

void coverage_note_bodies(coverage *self, const fh_world *world) {
    const fh_rules *rules = fh_world_rules(world);
    fh_body_info body;
    for (fh_body_id id = 1; id <= fh_world_body_slots(world); id++) {
        bool is_driven = fh_world_body(world, id, &body) && body.driver;
        for (int i = 0; is_driven && i < rules->kind_count[FH_KIND_VEHICLE]; i++) {
            self->parts[FH_KIND_VEHICLE][i] |=
                strcmp(fh_part_at(rules, FH_KIND_VEHICLE, i)->name, body.drive) == 0;
        }
    }
}

static int count_missing(const bool *seen, int first, int end, const char *what) {
    int missing = 0;
    for (int i = first; i < end; i++) {
        if (!seen[i]) {
            (void)fprintf(stderr, "The corpus never uses %s %d.\n", what, i);
            missing++;
        }
    }
    return missing;
}

bool coverage_is_complete(const coverage *self, const fh_rules *rules) {
    int missing =
        count_missing(self->jump_timings, 0, FH_COUNT(self->jump_timings), "jump timing") +
        count_missing(self->walk_styles, 0, FH_COUNT(self->walk_styles), "walk style") +
        count_missing(self->mantle_kinds, FH_MANTLE_LOW, FH_COUNT(self->mantle_kinds), "mantle");
    for (int k = 0; k < FH_COUNT(kinds); k++) {
        for (int i = 0; i < rules->kind_count[kinds[k]]; i++) {
            if (!self->parts[kinds[k]][i]) {
                (void)fprintf(stderr, "The corpus never uses the %s \"%s\".\n",
                              fh_kind_name(kinds[k]), fh_part_at(rules, kinds[k], i)->name);
                missing++;
            }
        }
    }
    return missing == 0;
}

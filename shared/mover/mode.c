/* Which mode the pawn is in, and the transitions that change it. */
#include "shared/base/assert.h"
#include "shared/mover/context.h"

/* The mode that the pawn was put in, whatever is standing in for it. */
static const fh_part *nominal_mode(const fh_step *step) {
    int32_t replaced = step->core->replaced_mode;
    const fh_part *part = fh_part_at(step->rules, FH_KIND_MODE, replaced > 0 ? replaced - 1 : -1);
    return part->def ? part : step->mode;
}

static const fh_part *running_for(const fh_step *step, const fh_part *nominal) {
    return step->replaced >> nominal->index & 1 ? step->substitutes[nominal->index] : nominal;
}

static bool is_enabled(const fh_step *step, const fh_part *mode) {
    return !(
        fh_mask_of(step->core->disabled_modes, step->core->more_disabled_modes) >> mode->index & 1);
}

static void enter(fh_step *step, const fh_part *nominal) {
    FH_ASSERT(nominal->kind == FH_KIND_MODE);
    /* Modes that hand the pawn back and forth as they start would never end. */
    if (++step->switches > FH_MAX_SUBSTEPS) {
        fh_step_fault(step, "too many changes of mode in one tick", nominal->name);
        return;
    }
    const fh_mode *old = step->mode->def;
    if (old->deactivate) {
        old->deactivate(step);
    }
    step->mode = running_for(step, nominal);
    step->core->mode = step->mode->index;
    step->core->replaced_mode = step->mode == nominal ? 0 : nominal->index + 1;
    step->core->base = 0;
    fh_step_emit(step, &fh_event_mode, step->mode->index);
    const fh_mode *entered = step->mode->def;
    if (entered->activate) {
        entered->activate(step);
    }
}

static bool switch_to(fh_step *step, const fh_part *mode, bool reenter) {
    if (!mode || !is_enabled(step, mode)) {
        return false;
    }
    if (reenter || running_for(step, mode) != step->mode) {
        enter(step, mode);
    } else {
        step->core->replaced_mode = step->mode == mode ? 0 : mode->index + 1;
    }
    return true;
}

const fh_mode *fh_step_mode(const fh_step *step) {
    return step->mode->def;
}

const fh_mode *fh_step_next_mode(const fh_step *step) {
    int32_t next = step->core->next_mode;
    const fh_mode *queued = next > 0 ? fh_part_at(step->rules, FH_KIND_MODE, next - 1)->def : NULL;
    return queued ? queued : step->mode->def;
}

bool fh_step_switch_mode(fh_step *step, const fh_mode *mode) {
    return switch_to(step, fh_step_part(step, mode, FH_KIND_MODE), false);
}

void fh_step_queue_mode(fh_step *step, const fh_mode *mode, bool reenter) {
    const fh_part *part = fh_step_part(step, mode, FH_KIND_MODE);
    if (part) {
        step->core->next_mode = part->index + 1;
        step->core->reenter = reenter;
    }
}

void fh_step_enable_mode(fh_step *step, const fh_mode *mode, bool enabled) {
    const fh_part *part = fh_step_part(step, mode, FH_KIND_MODE);
    if (part) {
        fh_core_state *core = step->core;
        uint64_t bit = UINT64_C(1) << part->index;
        uint64_t disabled = fh_mask_of(core->disabled_modes, core->more_disabled_modes);
        fh_mask_store(enabled ? disabled & ~bit : disabled | bit, &core->disabled_modes,
                      &core->more_disabled_modes);
    }
}

void fh_step_substitute_mode(fh_step *step, const fh_mode *mode, const fh_mode *substitute) {
    const fh_part *nominal = fh_step_part(step, mode, FH_KIND_MODE);
    const fh_part *running = fh_step_part(step, substitute, FH_KIND_MODE);
    if (nominal && running) {
        step->replaced |= UINT64_C(1) << nominal->index;
        step->substitutes[nominal->index] = running;
    }
}

void fh_apply_mode_changes(fh_step *step) {
    fh_core_state *core = step->core;
    const fh_mode *starting = step->mode->def;
    if (core->age == FH_AGE_NEW && starting->activate) {
        starting->activate(step);
    }
    core->age = FH_AGE_STEPPED;
    if (core->next_mode) {
        const fh_part *queued = fh_part_of(step->rules, fh_step_next_mode(step));
        bool reenter = core->reenter;
        core->next_mode = core->reenter = 0;
        switch_to(step, queued, reenter);
    }
    const fh_mode *suggested = step->inputs.input.mode;
    if (suggested && suggested->open_to_input) {
        fh_step_switch_mode(step, suggested);
    }
    const fh_part *nominal = nominal_mode(step);
    if (running_for(step, nominal) != step->mode) {
        enter(step, nominal);
    }
}

static bool may_fire(const fh_step *step, const fh_part *part) {
    const fh_transition *transition = part->def;
    if (transition->from && transition->from != step->mode->def) {
        return false;
    }
    if (transition->first_substep_only && step->seconds < step->world->tick_seconds) {
        return false;
    }
    if (!transition->to) {
        return true;
    }
    const fh_part *to = &step->rules->parts[part->to];
    return is_enabled(step, to) && (transition->reenter || running_for(step, to) != step->mode);
}

/* The built-in transitions whose tests would fail at their first look, which is most of them on
 * most ticks. */
static inline uint64_t idle_transitions(const fh_step *step) {
    const fh_input *input = &step->inputs.input;
    const bool may_mantle =
        fh_own_settings(step)->mantle && (input->jump || fh_is_tagged(step, FH_TAG_FALLING));
    const bool has_water = step->world->cooked->water_count > 0;
    return (unsigned)!input->jump << FH_TRANSITION_JUMP |
           (unsigned)!may_mantle << FH_TRANSITION_MANTLE |
           (unsigned)!input->dash << FH_TRANSITION_DASH |
           (unsigned)!input->crouch << FH_TRANSITION_CROUCH |
           (unsigned)!has_water << FH_TRANSITION_ENTER_WATER |
           (unsigned)(step->mode->def != &fh_mode_swimming) << FH_TRANSITION_LEAVE_WATER;
}

static __attribute__((noinline)) bool try_transitions(fh_step *step, const fh_wish *wish,
                                                      uint64_t idle) {
    const fh_rules *rules = step->rules;
    for (int i = 0; i < rules->kind_count[FH_KIND_TRANSITION]; i++) {
        const fh_part *part = &rules->parts[rules->transition_order[i]];
        const fh_transition *transition = part->def;
        if (((step->fired | idle) >> part->index & 1) || !may_fire(step, part)) {
            continue;
        }
        if (transition->test && !transition->test(step, wish)) {
            /* A game's test may have changed the input. */
            idle = part->index > FH_TRANSITION_LEAVE_WATER ? idle_transitions(step) : idle;
            continue;
        }
        step->fired |= UINT64_C(1) << part->index;
        fh_step_emit(step, &fh_event_transition, part->index);
        if (transition->trigger) {
            transition->trigger(step);
        }
        if (transition->to) {
            switch_to(step, &rules->parts[part->to], transition->reenter);
        }
        return true;
    }
    return false;
}

bool fh_run_transitions(fh_step *step, const fh_wish *wish) {
    uint32_t switches = step->switches;
    if (wish->mode && fh_step_switch_mode(step, wish->mode) && step->switches != switches) {
        return true;
    }
    if (step->core->jump_buffer_ticks > 0) {
        fh_release_buffered_jump(step);
    }
    const uint64_t idle = idle_transitions(step);
    const uint64_t all = (UINT64_C(1) << step->rules->kind_count[FH_KIND_TRANSITION]) - 1;
    return idle != all && try_transitions(step, wish, idle);
}

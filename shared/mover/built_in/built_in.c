/* The rules that every game starts from: the built-in parts, in the order that gives them their
 * ids. This stands above the mover and all its parts, none of which includes it. */
#include "shared/base/arena.h"
#include "shared/mover/actions/actions.h"
#include "shared/mover/actions/seat.h"
#include "shared/mover/actions/volumes.h"
#include "shared/mover/context.h"
#include "shared/mover/mantle/mantle.h"
#include "shared/mover/modes/modes.h"
#include "shared/mover/presence.h"
#include "shared/schema/command.h"
#include "shared/schema/room.h"
#include "shared/schema/words.h"

#include <foothold/physics.h>
#include <stdlib.h>

static const void *const tags[] = {[FH_TAG_ON_GROUND] = &fh_tag_on_ground,
                                   [FH_TAG_IN_AIR] = &fh_tag_in_air,
                                   [FH_TAG_FALLING] = &fh_tag_falling,
                                   [FH_TAG_FLYING] = &fh_tag_flying,
                                   [FH_TAG_SWIMMING] = &fh_tag_swimming,
                                   [FH_TAG_CROUCHING] = &fh_tag_crouching,
                                   [FH_TAG_NAV_WALKING] = &fh_tag_nav_walking,
                                   [FH_TAG_MANTLING] = &fh_tag_mantling,
                                   [FH_TAG_ROOT_MOTION] = &fh_tag_root_motion,
                                   [FH_TAG_NO_LANDING] = &fh_tag_no_landing,
                                   &fh_tag_skip_root_motion,
                                   &fh_tag_skip_vertical_root_motion,
                                   NULL};

static const void *const events[] = {&fh_event_jump,
                                     &fh_event_land,
                                     &fh_event_dash,
                                     &fh_event_launch,
                                     &fh_event_guide_enter,
                                     &fh_event_guide_exit,
                                     &fh_event_mantle_start,
                                     &fh_event_mantle_end,
                                     &fh_event_teleport,
                                     &fh_event_respawn,
                                     &fh_event_impact,
                                     &fh_event_mode,
                                     &fh_event_stance,
                                     &fh_event_base,
                                     &fh_event_tags,
                                     &fh_event_transition,
                                     NULL};

static const void *const modes[] = {
    &fh_mode_walking, &fh_mode_falling, &fh_mode_mantling,    &fh_mode_swimming,
    &fh_mode_flying,  &fh_mode_planar,  &fh_mode_nav_walking, NULL};

/* The last is tried first. */
static const void *const transitions[] = {[FH_TRANSITION_JUMP] = &fh_transition_jump,
                                          [FH_TRANSITION_MANTLE] = &fh_transition_mantle,
                                          [FH_TRANSITION_DASH] = &fh_transition_dash,
                                          [FH_TRANSITION_CROUCH] = &fh_transition_crouch,
                                          [FH_TRANSITION_ENTER_WATER] = &fh_transition_enter_water,
                                          [FH_TRANSITION_LEAVE_WATER] = &fh_transition_leave_water,
                                          NULL};

static const void *const moves[] = {&fh_move_linear,      &fh_move_dash,       &fh_move_jump,
                                    &fh_move_jump_to,     &fh_move_to,         &fh_move_chase,
                                    &fh_move_radial,      &fh_move_multi_jump, &fh_move_launch,
                                    &fh_move_root_motion, &fh_move_stride,     NULL};

static const void *const modifiers[] = {&fh_modifier_stance, &fh_modifier_settings_swap,
                                        &fh_modifier_stand_in, NULL};

static const void *const effects[] = {&fh_effect_teleport,     &fh_effect_launch,
                                      &fh_effect_velocity,     &fh_effect_jump,
                                      &fh_effect_queue_mode,   &fh_effect_enable_mode,
                                      &fh_effect_disable_mode, &fh_effect_cancel,
                                      &fh_effect_presence,     NULL};

static const void *const states[] = {&fh_mantle_block, &fh_mantle_plan_block, &fh_spring_block,
                                     NULL};
static const void *const inputs[] = {&fh_input_block, NULL};
static const void *const settings[] = {&fh_settings_block, NULL};

/* A game may already use any name that the first release left free. So the lists above are closed:
 * a new part goes here, as in {FH_KIND_MODE, &fh_mode_name, FH_BUILT_IN_PREFIX "name"}, and a new
 * setting goes at the end of fh_settings. */
static const struct {
    fh_kind kind;
    const void *def;
    const char *spare_name;
} later_parts[] = {{FH_KIND_EVENT, &fh_event_use, FH_BUILT_IN_PREFIX "use"},
                   {FH_KIND_EVENT, &fh_event_action, FH_BUILT_IN_PREFIX "action"},
                   {FH_KIND_MODE, &fh_mode_climbing, FH_BUILT_IN_PREFIX "climbing"},
                   {FH_KIND_MODE, &fh_mode_seated, FH_BUILT_IN_PREFIX "seated"},
                   {FH_KIND_STATE, &fh_checkpoint_block, FH_BUILT_IN_PREFIX "checkpoint"},
                   {FH_KIND_STATE, &fh_seat_block, FH_BUILT_IN_PREFIX "seat"},
                   {FH_KIND_ADJUSTER, &fh_adjuster_actions, FH_BUILT_IN_PREFIX "actions"},
                   {FH_KIND_VEHICLE, &fh_vehicle_car, FH_BUILT_IN_PREFIX "car"},
                   {FH_KIND_VEHICLE, &fh_vehicle_drone, FH_BUILT_IN_PREFIX "drone"},
                   {FH_KIND_NONE}};

#define FIRST_LATER_SETTING offsetof(fh_settings, min_tread)

static bool enter_later_parts(fh_rules *rules, fh_error *error) {
    for (int i = 0; i < rules->setting_count; i++) {
        rules->settings[i].yields = rules->settings[i].field->offset >= FIRST_LATER_SETTING;
    }
    for (int i = 0; later_parts[i].def; i++) {
        if (!fh_rules_enter_yielding(rules, later_parts[i].kind, later_parts[i].def,
                                     later_parts[i].spare_name, error)) {
            return false;
        }
    }
    return true;
}

static bool enter_first_parts(fh_rules *rules, fh_error *error) {
    static const struct {
        fh_kind kind;
        const void *const *defs;
    } groups[] = {{FH_KIND_TAG, tags},       {FH_KIND_EVENT, events},
                  {FH_KIND_MODE, modes},     {FH_KIND_TRANSITION, transitions},
                  {FH_KIND_MOVE, moves},     {FH_KIND_MODIFIER, modifiers},
                  {FH_KIND_EFFECT, effects}, {FH_KIND_INPUT, inputs},
                  {FH_KIND_STATE, states},   {FH_KIND_SETTINGS, settings}};
    for (int i = 0; i < FH_COUNT(groups); i++) {
        for (const void *const *def = groups[i].defs; *def; def++) {
            if (!fh_rules_enter(rules, groups[i].kind, *def, error)) {
                return false;
            }
        }
    }
    return true;
}

fh_rules *fh_rules_create(fh_error *error) {
    fh_rules *rules = fh_allocate(sizeof *rules, error);
    if (!rules) {
        return NULL;
    }
    fh_describe_core(rules);
    if (!enter_first_parts(rules, error) || !enter_later_parts(rules, error) ||
        !fh_rules_seal(rules, error)) {
        free(rules);
        return NULL;
    }
    return rules;
}

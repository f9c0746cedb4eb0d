/* Copying rules, adding to them, and looking things up in them. */
#include "shared/base/arena.h"
#include "shared/base/report.h"
#include "shared/schema/room.h"

#include <foothold/game.h>
#include <foothold/physics.h>
#include <stdlib.h>
#include <string.h>

fh_rules *fh_rules_copy(const fh_rules *rules, fh_error *error) {
    if (!rules) {
        return fh_rules_create(error);
    }
    fh_rules *copy = fh_allocate(sizeof *copy, error);
    return copy ? memcpy(copy, rules, sizeof *copy) : NULL;
}

void fh_rules_destroy(fh_rules *rules) {
    free(rules);
}

/* Works on a copy, so that a failure changes nothing. */
static bool add(fh_rules *rules, fh_kind kind, const void *def, fh_error *error) {
    if (!rules) {
        return fh_fail(error, FH_ERROR_INVALID, "there are no rules to add a %s to",
                       fh_kind_name(kind));
    }
    fh_rules *trial = fh_rules_copy(rules, error);
    bool is_added = trial && fh_rules_enter(trial, kind, def, error);
    if (is_added && !fh_rules_check_room(trial, error)) {
        fh_error_prefix(error, "%s \"%s\"", fh_kind_name(kind), fh_name_of(def));
        is_added = false;
    }
    if (is_added) {
        *rules = *trial;
    }
    free(trial);
    return is_added;
}

/* The public functions differ only in the type that the compiler checks. */
#define DEFINE_ADD(function, type, kind)                                                           \
    bool function(fh_rules *rules, const type *def, fh_error *error) {                             \
        return add(rules, kind, def, error);                                                       \
    }

DEFINE_ADD(fh_rules_add_state, fh_block, FH_KIND_STATE)
DEFINE_ADD(fh_rules_add_input, fh_block, FH_KIND_INPUT)
DEFINE_ADD(fh_rules_add_settings, fh_block, FH_KIND_SETTINGS)
DEFINE_ADD(fh_rules_add_tag, fh_tag, FH_KIND_TAG)
DEFINE_ADD(fh_rules_add_event, fh_event_type, FH_KIND_EVENT)
DEFINE_ADD(fh_rules_add_mode, fh_mode, FH_KIND_MODE)
DEFINE_ADD(fh_rules_add_transition, fh_transition, FH_KIND_TRANSITION)
DEFINE_ADD(fh_rules_add_move, fh_move, FH_KIND_MOVE)
DEFINE_ADD(fh_rules_add_modifier, fh_modifier, FH_KIND_MODIFIER)
DEFINE_ADD(fh_rules_add_effect, fh_effect, FH_KIND_EFFECT)
DEFINE_ADD(fh_rules_add_adjuster, fh_adjuster, FH_KIND_ADJUSTER)
DEFINE_ADD(fh_rules_add_curve, fh_curve, FH_KIND_CURVE)
DEFINE_ADD(fh_rules_add_preset, fh_preset, FH_KIND_PRESET)
DEFINE_ADD(fh_rules_add_object, fh_object_type, FH_KIND_OBJECT)
DEFINE_ADD(fh_rules_add_message, fh_message_type, FH_KIND_MESSAGE)
DEFINE_ADD(fh_rules_add_vehicle, fh_vehicle, FH_KIND_VEHICLE)

const char *fh_kind_name(fh_kind kind) {
    static const char *const names[FH_KINDS] = {
        "part",  "state block", "input block", "settings block", "tag",    "event",
        "mode",  "transition",  "move",        "modifier",       "effect", "adjuster",
        "curve", "preset",      "object",      "message",        "vehicle"};
    return names[kind];
}

fh_layout fh_state_layout(const fh_rules *rules) {
    return (fh_layout){rules->state_words, rules->state_word_count};
}

fh_layout fh_command_layout(const fh_rules *rules) {
    return (fh_layout){rules->command_words, rules->command_word_count};
}

fh_layout fh_order_layout(const fh_rules *rules) {
    return (fh_layout){rules->order_words, FH_ORDER_WORDS};
}

fh_layout fh_event_layout(const fh_rules *rules, int index) {
    const fh_part *part = fh_part_at(rules, FH_KIND_EVENT, index);
    return (fh_layout){rules->event_words[part->index], part->count};
}

const fh_event_type *fh_rules_event(const fh_rules *rules, int index) {
    return fh_part_at(rules, FH_KIND_EVENT, index)->def;
}

const fh_mode *fh_rules_mode(const fh_rules *rules, int index) {
    return fh_part_at(rules, FH_KIND_MODE, index)->def;
}

const fh_tag *fh_rules_tag(const fh_rules *rules, int index) {
    return fh_part_at(rules, FH_KIND_TAG, index)->def;
}

const char *fh_rules_name(const fh_rules *rules, const void *def) {
    return fh_part_of(rules, def)->name;
}

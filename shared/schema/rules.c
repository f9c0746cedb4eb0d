/* Copying rules, adding to them, and looking things up in them. */
#include "shared/base/arena.h"
#include "shared/base/report.h"
#include "shared/schema/registry.h"

#include <foothold/game.h>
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
    if (is_added) {
        *rules = *trial;
    }
    free(trial);
    return is_added;
}

bool fh_rules_add_state(fh_rules *rules, const fh_block *block, fh_error *error) {
    return add(rules, FH_KIND_STATE, block, error);
}

bool fh_rules_add_input(fh_rules *rules, const fh_block *block, fh_error *error) {
    return add(rules, FH_KIND_INPUT, block, error);
}

bool fh_rules_add_settings(fh_rules *rules, const fh_block *block, fh_error *error) {
    return add(rules, FH_KIND_SETTINGS, block, error);
}

bool fh_rules_add_tag(fh_rules *rules, const fh_tag *tag, fh_error *error) {
    return add(rules, FH_KIND_TAG, tag, error);
}

bool fh_rules_add_event(fh_rules *rules, const fh_event_type *type, fh_error *error) {
    return add(rules, FH_KIND_EVENT, type, error);
}

bool fh_rules_add_mode(fh_rules *rules, const fh_mode *mode, fh_error *error) {
    return add(rules, FH_KIND_MODE, mode, error);
}

bool fh_rules_add_transition(fh_rules *rules, const fh_transition *transition, fh_error *error) {
    return add(rules, FH_KIND_TRANSITION, transition, error);
}

bool fh_rules_add_move(fh_rules *rules, const fh_move *move, fh_error *error) {
    return add(rules, FH_KIND_MOVE, move, error);
}

bool fh_rules_add_modifier(fh_rules *rules, const fh_modifier *modifier, fh_error *error) {
    return add(rules, FH_KIND_MODIFIER, modifier, error);
}

bool fh_rules_add_effect(fh_rules *rules, const fh_effect *effect, fh_error *error) {
    return add(rules, FH_KIND_EFFECT, effect, error);
}

bool fh_rules_add_adjuster(fh_rules *rules, const fh_adjuster *adjuster, fh_error *error) {
    return add(rules, FH_KIND_ADJUSTER, adjuster, error);
}

bool fh_rules_add_curve(fh_rules *rules, const fh_curve *curve, fh_error *error) {
    return add(rules, FH_KIND_CURVE, curve, error);
}

bool fh_rules_add_preset(fh_rules *rules, const fh_preset *preset, fh_error *error) {
    return add(rules, FH_KIND_PRESET, preset, error);
}

bool fh_rules_add_object(fh_rules *rules, const fh_object_type *type, fh_error *error) {
    return add(rules, FH_KIND_OBJECT, type, error);
}

bool fh_rules_add_message(fh_rules *rules, const fh_message_type *type, fh_error *error) {
    return add(rules, FH_KIND_MESSAGE, type, error);
}

const char *fh_kind_name(fh_kind kind) {
    static const char *const names[FH_KINDS] = {
        "part",  "state block", "input block", "settings block", "tag",    "event",
        "mode",  "transition",  "move",        "modifier",       "effect", "adjuster",
        "curve", "preset",      "object",      "message"};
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

const fh_event_type *fh_rules_event(const fh_rules *rules, int index) {
    return fh_part_at(rules, FH_KIND_EVENT, index)->def;
}

const fh_mode *fh_rules_mode(const fh_rules *rules, int index) {
    return fh_part_at(rules, FH_KIND_MODE, index)->def;
}

const fh_tag *fh_rules_tag(const fh_rules *rules, int index) {
    return fh_part_at(rules, FH_KIND_TAG, index)->def;
}

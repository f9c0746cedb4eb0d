#include "proto/codec/redaction.h"

#include "shared/schema/table.h"

#include <string.h>

static bool is_built_in(const fh_rules *rules, const fh_part *part) {
    return part - rules->parts <= rules->built_in[FH_KIND_NONE];
}

/* Sets `needed` for each word of a block, or of an order's data. Returns whether all are. */
static bool find_needed(const fh_rules *rules, const fh_part *part, bool *needed) {
    bool are_all = true;
    for (int i = 0; i < part->table->field_count; i++) {
        const fh_field *field = &part->table->fields[i];
        bool is_needed = is_built_in(rules, part) || (field->flags & FH_FIELD_MOVEMENT);
        for (int j = 0; j < fh_field_word_count(field); j++) {
            *needed++ = is_needed;
        }
        are_all &= is_needed;
    }
    return are_all;
}

/* An order with part of its data would move the pawn more wrongly than none. A move with no data is
 * movement and nothing else, but a modifier or an effect with none could be anything. */
static bool is_order_needed(const fh_rules *rules, const fh_part *part) {
    bool needed[FH_MAX_DATA_WORDS];
    return find_needed(rules, part, needed) &&
           (is_built_in(rules, part) || part->kind == FH_KIND_MOVE || part->count > 0);
}

void fh_redaction_init(fh_redaction *redaction, const fh_rules *rules) {
    *redaction = (fh_redaction){rules};
    bool state[FH_MAX_STATE_WORDS] = {0}, input[FH_MAX_INPUT_WORDS] = {0};
    for (size_t i = 0; i < sizeof(fh_core_state) / sizeof(int32_t); i++) {
        /* The one foretells a game's dice, and the other counts its orders. */
        state[i] = i != FH_CORE_WORD(random) && i != FH_CORE_WORD(last_handle);
    }
    for (int id = 1; id <= rules->part_count; id++) {
        const fh_part *part = &rules->parts[id];
        if (part->kind == FH_KIND_STATE || part->kind == FH_KIND_INPUT) {
            find_needed(rules, part, (part->kind == FH_KIND_STATE ? state : input) + part->first);
        } else if (part->kind >= FH_KIND_MOVE && part->kind <= FH_KIND_EFFECT) {
            redaction->is_order_secret[id] = !is_order_needed(rules, part);
        }
    }
    for (int i = 0; i < rules->press_count; i++) {
        state[rules->presses[i].consumed_word] = input[rules->presses[i].count_word];
    }
    for (int i = 0; i < rules->command_word_count; i++) {
        redaction->is_input_secret[i] = !input[i];
    }
    for (int i = 0; i < rules->state_word_count; i++) {
        if (!state[i] && rules->state_words[i].shared) {
            redaction->shared[redaction->shared_count++] = (uint16_t)i;
        } else if (!state[i]) {
            redaction->secret[redaction->secret_count++] = (uint16_t)i;
        }
    }
}

/* The slots are closed up, so that not even a gap is left. */
static void drop_secret_orders(const fh_redaction *redaction, fh_packed_order *orders) {
    int kept = 0;
    for (int slot = 0; slot < FH_MAX_ORDERS && orders[slot].part; slot++) {
        fh_packed_order order = orders[slot];
        orders[slot] = (fh_packed_order){0};
        if (!redaction->is_order_secret[order.part]) {
            orders[kept++] = order;
        }
    }
}

void fh_redact_state(const fh_redaction *redaction, fh_state *state) {
    for (int i = 0; i < redaction->secret_count; i++) {
        state->words[redaction->secret[i]] = 0;
    }
    for (int i = 0; i < redaction->shared_count; i++) {
        const fh_word *word = &redaction->rules->state_words[redaction->shared[i]];
        int32_t *value = &state->words[redaction->shared[i]];
        *value = fh_word_refine(word, fh_word_coarsen(word, *value));
    }
    drop_secret_orders(redaction, state->core.orders);
}

void fh_redact_command(const fh_redaction *redaction, fh_command *command) {
    for (int i = 0; i < redaction->rules->command_word_count; i++) {
        command->words[i] = redaction->is_input_secret[i] ? 0 : command->words[i];
    }
}

void fh_assume_secrets(const fh_redaction *redaction, fh_state *state) {
    for (int i = 0; i < redaction->secret_count; i++) {
        state->words[redaction->secret[i]] = redaction->rules->spawn_words[redaction->secret[i]];
    }
}

void fh_discard_guesses(const fh_redaction *redaction, const fh_state *told, fh_state *state) {
    for (int i = 0; i < redaction->secret_count; i++) {
        state->words[redaction->secret[i]] = 0;
    }
    for (int i = 0; i < redaction->shared_count; i++) {
        state->words[redaction->shared[i]] = told->words[redaction->shared[i]];
    }
    uint64_t built_in = (UINT64_C(1) << redaction->rules->built_in[FH_KIND_TAG]) - 1;
    fh_mask_store((fh_tags_of(&state->core) & built_in) | (fh_tags_of(&told->core) & ~built_in),
                  &state->core.tags, &state->core.more_tags);
}

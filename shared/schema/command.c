#include "shared/schema/command.h"

#include "shared/base/prefetch.h"
#include "shared/base/report.h"
#include "shared/schema/table.h"

#include <string.h>

/* Angles aim and presses count; every other field is something held, and zero lets go of it. */
static bool is_held(const fh_field *field) {
    return field->type != FH_FIELD_ANGLE && field->type != FH_FIELD_PRESS;
}

static bool is_zero(const int32_t *words, int count) {
    int32_t any = 0;
    for (int i = 0; i < count; i++) {
        any |= words[i];
    }
    return any == 0;
}

/* Visits every field of every input block. Start from zero. */
typedef struct cursor {
    int block, next_field;
    const fh_field *field;
    int word, word_count;
} cursor;

static inline bool next_field(const fh_rules *rules, cursor *at) {
    for (; at->block < rules->kind_count[FH_KIND_INPUT]; at->block++, at->next_field = 0) {
        const fh_table *table = fh_part_at(rules, FH_KIND_INPUT, at->block)->table;
        if (at->next_field < table->field_count) {
            at->field = &table->fields[at->next_field++];
            at->word += at->word_count;
            at->word_count = fh_field_word_count(at->field);
            return true;
        }
    }
    return false;
}

void fh_command_neutralise(const fh_rules *rules, fh_command *command) {
    for (cursor at = {0}; next_field(rules, &at);) {
        if (is_held(at.field)) {
            memset(&command->words[at.word], 0, (size_t)at.word_count * sizeof(int32_t));
        }
    }
}

void fh_command_copy_presses(const fh_rules *rules, fh_command *command, const fh_command *source) {
    for (int i = 0; i < rules->press_count; i++) {
        int word = rules->presses[i].count_word;
        command->words[word] = source->words[word];
        command->words[word + 1] = source->words[word + 1];
    }
}

/* The rest of every command in an accumulator stays zero, and out of the cache. */
static size_t command_bytes(const fh_rules *rules) {
    return (size_t)rules->command_word_count * sizeof(int32_t);
}

bool fh_accumulator_add(fh_accumulator *accumulator, const fh_rules *rules, const fh_block *block,
                        const void *data, fh_error *error) {
    const fh_part *part = fh_part_of(rules, block);
    if (part->kind != FH_KIND_INPUT || !data) {
        return fh_fail(error, FH_ERROR_NOT_FOUND, "no data, or a block that is not an input");
    }
    fh_command held;
    memcpy(&held, &accumulator->held, command_bytes(rules));
    const fh_field *refused = fh_table_pack(rules, part->table, data, &held.words[part->first]);
    if (refused) {
        return fh_fail(error, FH_ERROR_INVALID, "%s.%s is not finite, or not registered",
                       block->name, refused->name);
    }
    int word = part->first;
    for (int i = 0; i < part->table->field_count; i++) {
        const fh_field *field = &part->table->fields[i];
        int count = fh_field_word_count(field);
        if (field->type == FH_FIELD_PRESS && *((const bool *)data + field->offset)) {
            held.words[word] = (held.words[word] + 1) & UINT8_MAX;
            accumulator->presses++;
        } else if (is_held(field) && !is_zero(&held.words[word], count) &&
                   is_zero(&accumulator->taken.words[word], count)) {
            memcpy(&accumulator->tapped.words[word], &held.words[word],
                   (size_t)count * sizeof(int32_t));
        }
        word += count;
    }
    memcpy(&accumulator->held, &held, command_bytes(rules));
    return true;
}

/* Brings the ring of press counts up to `tick`. Ticks that were skipped saw no press. */
static void record_counts(fh_accumulator *accumulator, const fh_rules *rules, fh_tick tick) {
    const uint8_t *newest = accumulator->counts[accumulator->newest % FH_PRESS_HISTORY];
    /* A step back in time wraps to a large gap, which forgets the ring as it should. */
    fh_tick gap = tick - accumulator->newest;
    for (fh_tick i = 1; i < gap && i <= FH_PRESS_HISTORY; i++) {
        memmove(accumulator->counts[(accumulator->newest + i) % FH_PRESS_HISTORY], newest,
                sizeof *accumulator->counts);
    }
    for (int i = 0; i < rules->press_count; i++) {
        accumulator->counts[tick % FH_PRESS_HISTORY][i] =
            (uint8_t)accumulator->held.words[rules->presses[i].count_word];
    }
    accumulator->newest = tick;
}

static const uint8_t *expired_counts(const fh_accumulator *accumulator, int tick_rate,
                                     fh_tick tick) {
    unsigned too_late = (unsigned)tick_rate * FH_LATE_INPUT_MS / 1000 + 1;
    return accumulator->counts[(tick + FH_PRESS_HISTORY - too_late) % FH_PRESS_HISTORY];
}

void fh_accumulator_take(fh_accumulator *accumulator, const fh_rules *rules, int tick_rate,
                         fh_tick tick, fh_command *command) {
    const size_t bytes = command_bytes(rules);
    *command = (fh_command){{0}};
    memcpy(command, &accumulator->held, bytes);
    bool has_taps = !is_zero(accumulator->tapped.words, rules->command_word_count);
    for (cursor at = {0}; has_taps && next_field(rules, &at);) {
        if (is_held(at.field) && is_zero(&command->words[at.word], at.word_count)) {
            memcpy(&command->words[at.word], &accumulator->tapped.words[at.word],
                   (size_t)at.word_count * sizeof(int32_t));
        }
    }
    record_counts(accumulator, rules, tick);
    const uint8_t *expired = expired_counts(accumulator, tick_rate, tick);
    for (int i = 0; i < rules->press_count; i++) {
        command->words[rules->presses[i].count_word + 1] = expired[i];
    }
    memcpy(&accumulator->taken, command, bytes);
    if (has_taps) {
        accumulator->tapped = (fh_command){{0}};
    }
}

void fh_accumulator_prefetch(const fh_accumulator *accumulator, const fh_rules *rules,
                             int tick_rate, fh_tick tick) {
    const size_t bytes = command_bytes(rules);
    fh_prefetch(&accumulator->held, bytes);
    fh_prefetch(&accumulator->tapped, bytes);
    fh_prefetch(&accumulator->taken, bytes);
    fh_prefetch_line(&accumulator->newest);
    fh_prefetch_line(accumulator->counts[tick % FH_PRESS_HISTORY]);
    fh_prefetch_line(expired_counts(accumulator, tick_rate, tick));
}

void fh_accumulator_resume(fh_accumulator *accumulator, const fh_rules *rules,
                           const fh_state *state) {
    for (int i = 0; i < rules->press_count; i++) {
        uint8_t consumed = (uint8_t)state->words[rules->presses[i].consumed_word];
        accumulator->held.words[rules->presses[i].count_word] = consumed;
        for (int age = 0; age < FH_PRESS_HISTORY; age++) {
            accumulator->counts[age][i] = consumed;
        }
    }
}

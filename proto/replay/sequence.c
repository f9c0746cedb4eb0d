#include "proto/replay/sequence.h"

#include "shared/base/report.h"

#include <inttypes.h>
#include <stdlib.h>

/* What the blocks so far lead a reader to expect. */
typedef struct sequence {
    uint64_t count; /* of the kinds that are known */
    bool has_types, has_ticks, has_ended;
    fh_tick last_first_tick, next_tick;
    const fh_block_entry *changes, *journal; /* the latest since the last ticks or level */
} sequence;

static bool fail_misplaced(const fh_block_entry *entry, fh_error *error) {
    return fh_fail(error, FH_ERROR_INVALID,
                   "the block at byte %" PRIu64 " is repeated or out of order", entry->offset);
}

static bool check_is_next(const sequence *seen, const fh_block_entry *entry, fh_error *error) {
    fh_tick tick = entry->label.first_tick;
    if (tick > seen->next_tick) {
        /* A tick is named by the state that its step gives, as in a trace. */
        return fh_fail(error, FH_ERROR_INVALID,
                       "ticks %" PRIu64 " to %" PRIu64
                       " are missing before the block at byte %" PRIu64,
                       seen->next_tick + 1, tick, entry->offset);
    }
    return tick == seen->next_tick || fail_misplaced(entry, error);
}

/* Changes and journals are labelled with the ticks that they precede. */
static bool check_companion(const sequence *seen, const fh_block_entry **latest,
                            const fh_block_entry *entry, bool is_between_ticks, fh_error *error) {
    const fh_block_entry *earlier = *latest;
    *latest = entry;
    if (earlier && earlier->checksum == entry->checksum &&
        earlier->label.first_tick == entry->label.first_tick) {
        return fail_misplaced(entry, error);
    }
    /* One that is written between ticks still has the label of those before it. */
    return (is_between_ticks && entry->label.first_tick == seen->last_first_tick) ||
           check_is_next(seen, entry, error);
}

/* The first release left this block empty. */
static bool check_count(const sequence *seen, const fh_block_file *blocks, int index,
                        fh_error *error) {
    const fh_block_entry *entry = &blocks->entries[index];
    if (entry->size == 0) {
        return true;
    }
    uint8_t *content = fh_blocks_load(blocks, index, error);
    if (!content) {
        return false;
    }
    fh_byte_reader reader = {content, entry->size};
    uint64_t written = fh_get_uint(&reader, UINT64_MAX);
    free(content);
    if (reader.failed) {
        return fh_blocks_fail(entry->offset, error);
    }
    return written == seen->count ||
           fh_fail(error, FH_ERROR_INVALID,
                   "it was closed after %" PRIu64 " blocks, but holds %" PRIu64, written,
                   seen->count);
}

static bool check_block(sequence *seen, const fh_block_file *blocks, int index, fh_error *error) {
    const fh_block_entry *entry = &blocks->entries[index];
    fh_block_label label = entry->label;
    if (seen->has_ended || (label.kind == FH_BLOCK_SCHEMA) != (seen->count == 0) ||
        (label.kind == FH_BLOCK_GAME_TYPES && (seen->has_types || seen->has_ticks))) {
        return fail_misplaced(entry, error);
    }
    if (seen->count == 1) {
        seen->next_tick = label.first_tick;
        return label.kind == FH_BLOCK_LEVEL ||
               fh_fail(error, FH_ERROR_INVALID,
                       "the level is missing before the block at byte %" PRIu64, entry->offset);
    }
    switch (label.kind) {
    case FH_BLOCK_CHANGES:
        return check_companion(seen, &seen->changes, entry, !seen->has_ticks, error);
    case FH_BLOCK_GAME:
        return check_companion(seen, &seen->journal, entry, true, error);
    case FH_BLOCK_GAME_TYPES:
        seen->has_types = true;
        return true;
    case FH_BLOCK_LEVEL:
        seen->changes = seen->journal = NULL;
        return check_is_next(seen, entry, error);
    case FH_BLOCK_TICKS:
        if (!check_is_next(seen, entry, error)) {
            return false;
        }
        seen->changes = seen->journal = NULL;
        seen->has_ticks = true;
        seen->last_first_tick = label.first_tick;
        seen->next_tick += label.tick_count;
        return true;
    case FH_BLOCK_END:
        seen->has_ended = true;
        return check_count(seen, blocks, index, error);
    default:
        return true;
    }
}

bool fh_blocks_check_sequence(const fh_block_file *blocks, fh_error *error) {
    sequence seen = {0};
    for (int i = 0; i < blocks->count; i++) {
        if (fh_block_is_counted(blocks->entries[i].label.kind)) {
            if (!check_block(&seen, blocks, i, error)) {
                return false;
            }
            seen.count++;
        }
    }
    return true;
}

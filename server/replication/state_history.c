#include "server/replication/state_history.h"

#include "shared/base/assert.h"
#include "shared/base/prefetch.h"

#include <string.h>

/* A state is kept as one block with a bit for each of its own, and then those that are not zero. */
typedef struct fh_state_block {
    uint64_t halves[2];
} block;

enum { BLOCK_WORDS = sizeof(block) / sizeof(int32_t), USUAL_BLOCKS = 14 };

_Static_assert(FH_MAX_STATE_WORDS % BLOCK_WORDS == 0, "a state is whole blocks");
_Static_assert(FH_MAX_STATE_WORDS / BLOCK_WORDS <= 8 * sizeof(block), "each block has a bit");

bool fh_state_history_init(fh_state_history *history, fh_arena *arena, int slots, int words,
                           int states) {
    history->blocks = (words + BLOCK_WORDS - 1) / BLOCK_WORDS;
    size_t largest = 1 + (size_t)history->blocks;
    history->capacity = (size_t)states * largest;
    /* A state that begins near the end of the ring runs on past it. */
    history->stride = history->capacity + largest;
    history->rings = fh_arena_take(arena, (size_t)slots, history->stride * sizeof(block));
    history->ends = fh_arena_take(arena, (size_t)slots, sizeof *history->ends);
    return history->rings && history->ends;
}

static block *block_at(const fh_state_history *history, int slot, uint64_t position) {
    return history->rings + (size_t)slot * history->stride + position % history->capacity;
}

fh_state_mark fh_state_history_add(const fh_state_history *history, int slot,
                                   const fh_state *state) {
    uint64_t start = history->ends[slot];
    block *kept = block_at(history, slot, start);
    size_t count = 1;
    for (int half = 0, first = 0; half < 2; half++, first += 64) {
        uint64_t used = 0;
        for (int i = first; i < history->blocks && i < first + 64; i++) {
            block each;
            memcpy(&each, state->words + (ptrdiff_t)i * BLOCK_WORDS, sizeof each);
            if (each.halves[0] | each.halves[1]) {
                used |= UINT64_C(1) << (i - first);
                kept[count++] = each;
            }
        }
        kept->halves[half] = used;
    }
    history->ends[slot] = start + count;
    return start + 1;
}

bool fh_state_history_holds(const fh_state_history *history, int slot, fh_state_mark mark) {
    return mark > 0 && history->ends[slot] - (mark - 1) <= history->capacity;
}

void fh_state_history_read(const fh_state_history *history, int slot, fh_state_mark mark,
                           fh_state *state) {
    FH_ASSERT(fh_state_history_holds(history, slot, mark));
    const block *kept = block_at(history, slot, mark - 1), *next = kept + 1;
    memset(state->words, 0, (size_t)history->blocks * sizeof(block));
    for (int half = 0; half < 2; half++) {
        for (uint64_t used = kept->halves[half]; used; used &= used - 1) {
            ptrdiff_t at = 64 * half + __builtin_ctzll(used);
            memcpy(state->words + at * BLOCK_WORDS, next++, sizeof(block));
        }
    }
}

void fh_state_history_prefetch(const fh_state_history *history, int slot, fh_state_mark mark) {
    fh_prefetch(block_at(history, slot, mark ? mark - 1 : history->ends[slot]),
                USUAL_BLOCKS * sizeof(block));
}

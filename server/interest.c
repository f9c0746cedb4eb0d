#include "server/interest.h"

#include "proto/message/timeline.h"

#include <stdlib.h>

/* So that a newcomer goes ahead of the pawns that the client already draws. */
static const float first_priority = 8;

bool fh_interest_init(fh_interest *interest, int slots) {
    interest->places = calloc((size_t)slots, sizeof *interest->places);
    return interest->places != NULL;
}

void fh_interest_free(fh_interest *interest) {
    free(interest->watches.items);
    free(interest->places);
}

fh_watch *fh_interest_find(const fh_interest *interest, int slot) {
    int place = interest->places[slot];
    return place ? (fh_watch *)interest->watches.items + place - 1 : NULL;
}

static void remove_watch(fh_interest *interest, fh_watch *watch) {
    const fh_watch *last = (fh_watch *)interest->watches.items + --interest->watches.count;
    interest->places[last->slot] = interest->places[watch->slot];
    interest->places[watch->slot] = 0;
    *watch = *last;
}

void fh_interest_clear(fh_interest *interest) {
    while (interest->watches.count > 0) {
        remove_watch(interest, interest->watches.items);
    }
}

fh_watch *fh_interest_see(fh_interest *interest, fh_pawn_id pawn, uint64_t frame, fh_tick tick) {
    fh_watch fresh = {.pawn = pawn,
                      .slot = (uint16_t)fh_slot_of(pawn),
                      .priority = first_priority,
                      .since = frame,
                      .events_from = tick};
    if (!interest->places[fresh.slot]) {
        if (!fh_list_push(&interest->watches, &fresh, NULL)) {
            return NULL;
        }
        interest->places[fresh.slot] = (uint16_t)interest->watches.count;
    }
    fh_watch *watch = fh_interest_find(interest, fresh.slot);
    if (watch->leaving || watch->pawn != pawn) {
        fresh.told = watch->told;
        *watch = fresh;
    }
    watch->seen = frame;
    return watch;
}

void fh_interest_close_frame(fh_interest *interest, uint64_t frame) {
    for (int i = interest->watches.count - 1; i >= 0; i--) {
        fh_watch *watch = (fh_watch *)interest->watches.items + i;
        if (watch->seen == frame || watch->leaving) {
            continue;
        }
        watch->leaving = true;
        watch->since = frame;
        if (!watch->told) {
            remove_watch(interest, watch);
        }
    }
}

void fh_interest_acknowledge(fh_interest *interest, int slot, uint64_t frame, fh_tick tick) {
    fh_watch *watch = fh_interest_find(interest, slot);
    if (!watch || frame < watch->since) {
        return;
    }
    if (watch->leaving) {
        remove_watch(interest, watch);
    } else {
        watch->acked = frame;
        watch->events_from = tick;
    }
}

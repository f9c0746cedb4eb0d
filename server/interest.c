#include "server/interest.h"

#include <stdlib.h>

/* So that a newcomer goes ahead of the pawns that the client already draws. */
static const float first_priority = 8;

void fh_interest_free(fh_interest *interest) {
    free(interest->watches.items);
}

fh_watch fh_watch_begin(fh_pawn_id pawn, uint64_t frame, fh_tick tick) {
    return (fh_watch){.pawn = pawn,
                      .slot = (uint16_t)fh_slot_of(pawn),
                      .priority = first_priority,
                      .since = frame,
                      .events_from = tick};
}

static int by_slot(const void *a, const void *b) {
    return ((const fh_watch *)a)->slot - ((const fh_watch *)b)->slot;
}

bool fh_interest_add(fh_interest *interest, fh_watch *watches, int count) {
    int old = interest->watches.count;
    qsort(watches, (size_t)count, sizeof *watches, by_slot);
    if (!fh_list_add(&interest->watches, watches, count, sizeof *watches, NULL)) {
        return false;
    }
    fh_watch *all = interest->watches.items;
    for (int at = old + count - 1; count > 0; at--) {
        bool is_old = old > 0 && all[old - 1].slot > watches[count - 1].slot;
        all[at] = is_old ? all[--old] : watches[--count];
    }
    return true;
}

void fh_interest_acknowledge(fh_interest *interest, const fh_sent_snapshot *sent) {
    const fh_snapshot_summary *summary = &sent->summary;
    fh_watch *watches = interest->watches.items;
    int sighted = 0, gone = 0;
    for (int i = 0; i < interest->watches.count; i++) {
        fh_watch *watch = &watches[i];
        while (sighted < summary->slot_count && summary->sighted[sighted].slot < watch->slot) {
            sighted++;
        }
        while (gone < sent->gone_count && sent->gone[gone] < watch->slot) {
            gone++;
        }
        if (summary->frame < watch->since) {
            continue;
        }
        if (sighted < summary->slot_count && summary->sighted[sighted].slot == watch->slot) {
            watch->acked = summary->frame;
            watch->acked_age = summary->sighted[sighted++].age;
            watch->events_from = summary->tick;
        } else if (gone < sent->gone_count && sent->gone[gone] == watch->slot) {
            watch->told = false;
        }
    }
}

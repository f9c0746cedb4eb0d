#include "server/relevancy.h"

#include <stdlib.h>

/* So that a newcomer goes ahead of the pawns that the client already draws. */
static const float first_priority = 8;

void fh_relevancy_free(fh_relevancy *relevancy) {
    free(relevancy->relevant.items);
}

fh_relevant_pawn fh_relevant_pawn_begin(fh_pawn_id pawn, uint64_t sequence, fh_tick tick) {
    return (fh_relevant_pawn){.pawn = pawn,
                              .slot = (uint16_t)fh_slot_of(pawn),
                              .priority = first_priority,
                              .since = sequence,
                              .events_from = tick};
}

static int by_slot(const void *a, const void *b) {
    return ((const fh_relevant_pawn *)a)->slot - ((const fh_relevant_pawn *)b)->slot;
}

bool fh_relevancy_add(fh_relevancy *relevancy, fh_relevant_pawn *relevant, int count) {
    int old = relevancy->relevant.count;
    qsort(relevant, (size_t)count, sizeof *relevant, by_slot);
    if (!fh_list_add(&relevancy->relevant, relevant, count, sizeof *relevant, NULL)) {
        return false;
    }
    fh_relevant_pawn *all = relevancy->relevant.items;
    for (int at = old + count - 1; count > 0; at--) {
        bool is_old = old > 0 && all[old - 1].slot > relevant[count - 1].slot;
        all[at] = is_old ? all[--old] : relevant[--count];
    }
    return true;
}

void fh_relevancy_acknowledge(fh_relevancy *relevancy, const fh_sent_snapshot *sent) {
    const fh_snapshot_summary *summary = &sent->summary;
    fh_relevant_pawn *relevant = relevancy->relevant.items;
    int updated = 0, gone = 0;
    for (int i = 0; i < relevancy->relevant.count; i++) {
        fh_relevant_pawn *entry = &relevant[i];
        while (updated < summary->slot_count && summary->updated[updated].slot < entry->slot) {
            updated++;
        }
        while (gone < sent->gone_count && sent->gone[gone] < entry->slot) {
            gone++;
        }
        if (summary->sequence < entry->since) {
            continue;
        }
        if (updated < summary->slot_count && summary->updated[updated].slot == entry->slot) {
            entry->acked = summary->sequence;
            entry->acked_age = summary->updated[updated++].age;
            entry->events_from = summary->tick;
        } else if (gone < sent->gone_count && sent->gone[gone] == entry->slot) {
            entry->told = false;
        }
    }
}

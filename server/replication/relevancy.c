#include "server/replication/relevancy.h"

#include "shared/base/assert.h"

#include <stdlib.h>

void fh_relevancy_free(fh_relevancy *relevancy) {
    free(relevancy->pawns.items);
    free(relevancy->hidden);
}

bool fh_relevancy_hide(fh_relevancy *relevancy, const fh_match *match, fh_pawn_id pawn,
                       bool hidden) {
    if (!relevancy->hidden) {
        relevancy->hidden = calloc((size_t)match->slot_count, sizeof *relevancy->hidden);
    }
    if (relevancy->hidden) {
        relevancy->hidden[fh_slot_of(pawn)] = hidden ? pawn : 0;
    }
    return relevancy->hidden != NULL;
}

/* Returns how many neighbours there are. Only those with a nearness may be seen. */
static int find_neighbours(const fh_relevancy *relevancy, const fh_baselines *baselines,
                           const fh_match_pawn *own, fh_relevancy_scratch *scratch) {
    int count = fh_pawn_grid_near(&baselines->grid, fh_match_viewpoint(baselines->match, own),
                                  scratch->neighbours);
    const fh_pawn_id *hidden = relevancy->hidden;
    for (int i = 0; i < count; i++) {
        int slot = scratch->neighbours[i].slot;
        fh_pawn_id pawn = baselines->summaries[slot].pawn;
        bool is_shown = pawn != 0 && !(hidden && hidden[slot] == pawn);
        scratch->nearness[slot] = is_shown ? scratch->neighbours[i].distance + 1 : 0;
    }
    scratch->nearness[fh_slot_of(own->sim.id)] = 0;
    return count;
}

static fh_relevant_pawn come_into_view(const fh_baselines *baselines, int slot, bool told) {
    return (fh_relevant_pawn){.pawn = baselines->summaries[slot].pawn,
                              .slot = (uint16_t)slot,
                              .told = told,
                              .interest =
                                  fh_interest_begin(baselines->sequence, baselines->match->tick)};
}

static void gain_priority(const fh_baselines *baselines, fh_relevant_pawn *entry, float distance,
                          float elapsed) {
    bool has_news = baselines->summaries[entry->slot].events_until > entry->interest.events_from;
    entry->interest.priority +=
        elapsed * fh_weight_at(baselines->match, distance, has_news ? 1 : FH_LEAST_WEIGHT);
    entry->distance = distance;
}

/* `distance` is negative if the pawn is out of reach. False if the entry is no longer needed. */
static bool follow(const fh_baselines *baselines, fh_relevant_pawn *entry, float distance,
                   float elapsed) {
    bool is_new = entry->leaving || entry->pawn != baselines->summaries[entry->slot].pawn;
    if (distance < 0 || !fh_is_in_view(distance, baselines->match->def.view_distance, !is_new)) {
        entry->interest.since = entry->leaving ? entry->interest.since : baselines->sequence;
        entry->leaving = true;
        return entry->told;
    }
    if (is_new) {
        *entry = come_into_view(baselines, entry->slot, entry->told);
    }
    gain_priority(baselines, entry, distance, elapsed);
    return true;
}

static int by_slot(const void *a, const void *b) {
    return ((const fh_relevant_pawn *)a)->slot - ((const fh_relevant_pawn *)b)->slot;
}

/* Without the memory, they are newcomers again in the next snapshot. */
static void merge(fh_list *pawns, fh_relevant_pawn *newcomers, int count) {
    int old = pawns->count;
    qsort(newcomers, (size_t)count, sizeof *newcomers, by_slot);
    if (!fh_list_add(pawns, newcomers, count, sizeof *newcomers, NULL)) {
        return;
    }
    fh_relevant_pawn *all = pawns->items;
    for (int at = old + count - 1; count > 0; at--) {
        bool is_old = old > 0 && all[old - 1].slot > newcomers[count - 1].slot;
        all[at] = is_old ? all[--old] : newcomers[--count];
    }
}

void fh_relevancy_update(fh_relevancy *relevancy, const fh_baselines *baselines,
                         const fh_match_pawn *own, float elapsed, fh_relevancy_scratch *scratch) {
    int neighbours = find_neighbours(relevancy, baselines, own, scratch);

    fh_relevant_pawn *entries = relevancy->pawns.items;
    int kept = 0;
    for (int i = 0; i < relevancy->pawns.count; i++) {
        FH_ASSERT(kept == 0 || entries[kept - 1].slot < entries[i].slot);
        float distance = scratch->nearness[entries[i].slot] - 1;
        scratch->nearness[entries[i].slot] = 0;
        if (follow(baselines, &entries[i], distance, elapsed) && kept++ != i) {
            entries[kept - 1] = entries[i];
        }
    }
    relevancy->pawns.count = kept;

    int newcomers = 0;
    for (int i = 0; i < neighbours; i++) {
        fh_neighbour near = scratch->neighbours[i];
        if (scratch->nearness[near.slot] > 0 &&
            fh_is_in_view(near.distance, baselines->match->def.view_distance, false)) {
            scratch->newcomers[newcomers] = come_into_view(baselines, near.slot, false);
            gain_priority(baselines, &scratch->newcomers[newcomers++], near.distance, 1);
        }
        scratch->nearness[near.slot] = 0;
    }
    if (newcomers > 0) {
        merge(&relevancy->pawns, scratch->newcomers, newcomers);
    }
}

void fh_relevancy_acknowledge(fh_relevancy *relevancy, const fh_sent_snapshot *sent) {
    const fh_snapshot_summary *summary = &sent->summary;
    fh_relevant_pawn *relevant = relevancy->pawns.items;
    int updated = 0, gone = 0;
    for (int i = 0; i < relevancy->pawns.count; i++) {
        fh_relevant_pawn *entry = &relevant[i];
        while (updated < summary->slot_count && summary->updated[updated].slot < entry->slot) {
            updated++;
        }
        while (gone < sent->gone_count && sent->gone[gone] < entry->slot) {
            gone++;
        }
        if (updated < summary->slot_count && summary->updated[updated].slot == entry->slot) {
            if (fh_interest_acknowledge(&entry->interest, summary->sequence, summary->tick)) {
                entry->acked_age = summary->updated[updated].age;
            }
        } else if (gone < sent->gone_count && sent->gone[gone] == entry->slot &&
                   summary->sequence >= entry->interest.since) {
            entry->told = false;
        }
    }
}

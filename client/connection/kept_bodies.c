#include "client/connection/kept_bodies.h"

#include <stdlib.h>

typedef struct sleeper {
    uint64_t first, last; /* the snapshots that have given it in this state; 0 for none */
    fh_body_state state;
} sleeper;

static bool keep_sleeper(fh_list *sleepers, uint64_t sequence, const fh_saved_body *body) {
    while (sleepers->count < body->id) {
        if (!fh_list_push(sleepers, &(sleeper){0}, NULL)) {
            return false;
        }
    }
    sleeper *known = (sleeper *)sleepers->items + body->id - 1;
    if (known->first && memcmp(&known->state, &body->state, sizeof known->state) == 0) {
        known->first = sequence < known->first ? sequence : known->first;
        known->last = sequence > known->last ? sequence : known->last;
    } else if (sequence > known->last) {
        *known = (sleeper){sequence, sequence, body->state};
    }
    return true;
}

static int by_id(const void *a, const void *b) {
    return ((const fh_body_update *)a)->saved.id - ((const fh_body_update *)b)->saved.id;
}

bool fh_keep_bodies(fh_replication *replication, const fh_snapshot *snapshot,
                    fh_kept_snapshot *kept) {
    const fh_snapshot_bodies *bodies = &snapshot->bodies;
    kept->disturbed_bodies = bodies->disturbed;
    kept->body_updates.count = 0;
    bool is_kept = fh_saved_bodies_copy(
        &kept->bodies, (fh_saved_bodies){bodies->predicted, bodies->predicted_count});
    for (int i = 0; is_kept && i < bodies->update_count; i++) {
        const fh_body_update *update = &bodies->updates[i];
        is_kept = fh_list_push(&kept->body_updates, update, NULL) &&
                  (update->news != FH_BODY_EXACT || !fh_body_sleeps(&update->saved.state) ||
                   keep_sleeper(&replication->sleepers, snapshot->sequence, &update->saved));
    }
    if (kept->body_updates.count > 1) {
        qsort(kept->body_updates.items, (size_t)kept->body_updates.count, sizeof(fh_body_update),
              by_id);
    }
    return is_kept;
}

static bool past_update(void *user, uint64_t sequence, fh_body_id body, fh_body_update *update) {
    const fh_kept_snapshot *kept = fh_replication_find(user, sequence);
    const fh_body_update *found =
        kept && kept->body_updates.count > 0
            ? bsearch(&(fh_body_update){{body}}, kept->body_updates.items,
                      (size_t)kept->body_updates.count, sizeof *found, by_id)
            : NULL;
    if (found) {
        *update = *found;
    }
    return found != NULL;
}

static const fh_body_state *past_sleeper(void *user, uint64_t sequence, fh_body_id body) {
    const fh_list *sleepers = &((const fh_replication *)user)->sleepers;
    const sleeper *known = body <= sleepers->count ? (sleeper *)sleepers->items + body - 1 : NULL;
    return known && known->first && known->first < sequence ? &known->state : NULL;
}

fh_bodies_past fh_kept_bodies_past(fh_replication *replication, const fh_kept_snapshot *baseline,
                                   fh_body_ids *predicted) {
    *predicted = (fh_body_ids){baseline ? baseline->bodies.count : 0};
    for (int i = 0; baseline && i < predicted->count; i++) {
        predicted->ids[i] = (uint16_t)fh_saved_bodies_in(&baseline->bodies).items[i].id;
    }
    return (fh_bodies_past){baseline ? predicted : NULL, past_update, past_sleeper, replication};
}

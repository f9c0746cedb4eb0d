#include "client/connection/replication.h"

#include "client/connection/kept_bodies.h"
#include "shared/base/assert.h"
#include "shared/base/report.h"
#include "shared/world/timeline.h"

#include <stdlib.h>

enum { REORDERED_SNAPSHOTS = 16, TOO_FAR_SECONDS = 10, UNUSABLE_SECONDS = 20 };

static fh_kept_snapshot *place_of(const fh_replication *replication, uint64_t sequence) {
    const size_t place = (size_t)(sequence % (uint64_t)replication->ring_snapshots);
    return (void *)(replication->snapshots + place * replication->snapshot_size);
}

bool fh_replication_init(fh_replication *replication) {
    fh_arena *arena = replication->arena;
    replication->ring_ticks = fh_history_ticks(replication->offer.tick_rate);
    replication->ring_snapshots =
        fh_baseline_window(replication->offer.snapshot_rate) + REORDERED_SNAPSHOTS;
    size_t ticks = (size_t)replication->ring_ticks, kept = (size_t)replication->ring_snapshots;
    FH_ASSERT((ticks & (ticks - 1)) == 0);
    replication->snapshot_size =
        fh_size_with_stepped_set(replication->common->rules, offsetof(fh_kept_snapshot, objects),
                                 _Alignof(fh_kept_snapshot));
    replication->commands = fh_arena_take(arena, ticks, sizeof(fh_sent_command));
    replication->snapshots = fh_arena_take(arena, kept, replication->snapshot_size);
    replication->server_steps.item_size = sizeof(fh_server_step);
    return replication->commands && replication->snapshots &&
           fh_ring_reserve(&replication->server_steps, 1, 0);
}

bool fh_replication_make_room_for_bodies(fh_replication *replication, int count) {
    const int most_updates = FH_MAX_PREDICTED_BODIES + FH_MAX_BODY_UPDATES;
    int predicted = count < FH_MAX_PREDICTED_BODIES ? count : FH_MAX_PREDICTED_BODIES;
    bool has_room = true;
    for (int i = 0; has_room && i < replication->ring_snapshots; i++) {
        fh_kept_snapshot *kept = place_of(replication, (uint64_t)i);
        has_room = fh_list_reserve(&kept->bodies, predicted, sizeof(fh_saved_body)) &&
                   fh_list_reserve(&kept->body_updates, count < most_updates ? count : most_updates,
                                   sizeof(fh_body_update));
    }
    return has_room;
}

void fh_replication_free(fh_replication *replication) {
    for (int i = 0; replication->snapshots && i < replication->ring_snapshots; i++) {
        const fh_kept_snapshot *kept = place_of(replication, (uint64_t)i);
        free(kept->coarse.items);
        free(kept->predicted_remotes.items);
        free(kept->bodies.items);
        free(kept->body_updates.items);
    }
    free(replication->server_steps.items);
    free(replication->sleepers.items);
}

size_t fh_replication_buffer_bytes(const fh_replication *replication) {
    size_t bytes = fh_ring_bytes(&replication->server_steps);
    for (int i = 0; i < replication->ring_snapshots; i++) {
        const fh_kept_snapshot *kept = place_of(replication, (uint64_t)i);
        bytes += (size_t)kept->coarse.capacity * fh_delta_bytes(&replication->codecs->coarse) +
                 (size_t)kept->predicted_remotes.capacity * sizeof(fh_predicted_remote);
    }
    return bytes;
}

/* ---- Snapshots, coming down ---- */

const fh_kept_snapshot *fh_replication_find(const fh_replication *replication, uint64_t sequence) {
    const fh_kept_snapshot *kept = place_of(replication, sequence);
    return sequence != 0 && kept->summary.sequence == sequence ? kept : NULL;
}

static const int32_t *past_exact(void *user, uint64_t sequence, fh_pawn_id pawn) {
    const fh_kept_snapshot *kept = fh_replication_find(user, sequence);
    if (pawn == kept->summary.pawn) {
        return kept->state.words;
    }
    int at = fh_summary_predicted_remote(&kept->summary, pawn);
    return at >= 0 ? fh_kept_remote(kept, at)->state.words : NULL;
}

/* A slot's words in a snapshot, and the age that they were sent with; or NULL. */
static const int32_t *past_coarse(const fh_replication *replication, uint64_t sequence, int slot,
                                  uint8_t *age) {
    const fh_kept_snapshot *kept = fh_replication_find(replication, sequence);
    int at = kept ? fh_summary_slot(&kept->summary, slot) : -1;
    if (at < 0) {
        return NULL;
    }
    *age = kept->summary.updated[at].age;
    return (const int32_t *)kept->coarse.items + at * replication->codecs->coarse.layout.count;
}

static bool past_predictor(void *user, uint64_t sequence, int slot, fh_delta_predictor *predictor) {
    const fh_replication *replication = user;
    uint8_t gap = 0, unused = 0;
    predictor->baseline = past_coarse(replication, sequence - predictor->age, slot, &gap);
    predictor->gap =
        fh_usable_gap(predictor->age, gap, fh_baseline_window(replication->offer.snapshot_rate));
    predictor->older =
        past_coarse(replication, sequence - predictor->age - predictor->gap, slot, &unused);
    return predictor->baseline && predictor->older;
}

static bool keep(fh_replication *replication, const fh_snapshot *snapshot) {
    fh_kept_snapshot *kept = place_of(replication, snapshot->sequence);
    kept->summary.sequence = 0;
    if (!fh_list_assign(&kept->predicted_remotes, snapshot->predicted_remotes,
                        snapshot->predicted_count, sizeof(fh_predicted_remote)) ||
        !fh_list_assign(&kept->coarse, snapshot->updates[0].coarse, snapshot->update_count,
                        fh_delta_bytes(&replication->codecs->coarse)) ||
        !fh_keep_bodies(replication, snapshot, kept)) {
        return false;
    }
    fh_snapshot_summarise(snapshot, &kept->summary);
    kept->state = snapshot->state;
    kept->are_remotes_redacted = snapshot->are_remotes_redacted;
    kept->disturbed_until = snapshot->disturbed_until;
    fh_stepped_set_copy(&kept->objects, &snapshot->objects);
    return true;
}

static void read_newest(fh_replication *replication, const fh_snapshot *snapshot) {
    if (snapshot->tick - replication->newest_tick > FH_MAX_EXTERNAL_TICKS) {
        replication->gap_until = snapshot->tick - FH_MAX_EXTERNAL_TICKS;
    }
    replication->pawn = snapshot->pawn;
    replication->newest_sequence = snapshot->sequence;
    replication->newest_tick = snapshot->tick;
    replication->has_news = true;
    replication->connection->link.dilation = snapshot->dilation;
    replication->connection->link.snapshot_interval =
        (double)snapshot->interval_ticks / replication->offer.tick_rate;
}

static void count_missing(fh_replication *replication, uint64_t serial) {
    uint64_t *lost = &replication->connection->stats->snapshots_lost;
    if (replication->newest_sequence == 0) {
        replication->first_serial = replication->newest_serial = serial;
    } else if (serial > replication->newest_serial) {
        *lost += serial - replication->newest_serial - 1;
        replication->newest_serial = serial;
    } else if (serial > replication->first_serial && *lost > 0) {
        (*lost)--;
    }
}

static void apply(fh_replication *replication, const fh_snapshot *snapshot) {
    count_missing(replication, snapshot->serial);
    if (snapshot->sequence > replication->newest_sequence) {
        read_newest(replication, snapshot);
    }
    fh_replication_read_steps(replication, snapshot);
    replication->connection->stats->snapshots++;
}

static bool is_consistent(const fh_replication *replication, const fh_snapshot *snapshot) {
    for (int i = 0; i < snapshot->predicted_count; i++) {
        if (snapshot->predicted_remotes[i].pawn == snapshot->pawn) {
            return false;
        }
    }
    for (int i = 0; i < snapshot->update_count; i++) {
        if (snapshot->updates[i].slot == fh_slot_of(snapshot->pawn)) {
            return false;
        }
    }
    return replication->newest_sequence == 0 ||
           (snapshot->pawn == replication->pawn &&
            snapshot->sequence == fh_widen(snapshot->low_sequence, replication->newest_sequence) &&
            (snapshot->sequence > replication->newest_sequence) ==
                (snapshot->tick > replication->newest_tick));
}

bool fh_replication_read_snapshot(fh_replication *replication, fh_stream *stream,
                                  const fh_snapshot **read) {
    fh_snapshot *snapshot = &replication->common->snapshot;
    fh_code_snapshot_head(stream, snapshot);
    uint64_t sequence = fh_widen(snapshot->low_sequence, replication->newest_sequence);
    int spare_snapshots =
        replication->ring_snapshots - fh_baseline_window(replication->offer.snapshot_rate);
    if (snapshot->epoch != (replication->offer.epoch & FH_NIBBLE_MASK) ||
        sequence + (uint64_t)spare_snapshots <= replication->newest_sequence) {
        return !stream->failed;
    }
    const fh_kept_snapshot *baseline =
        snapshot->age ? fh_replication_find(replication, sequence - snapshot->age) : NULL;
    if (snapshot->age && !baseline) {
        return false;
    }
    fh_body_ids predicted_bodies;
    fh_snapshot_past past = {
        replication->codecs, baseline ? &baseline->summary : NULL,
        past_exact,          past_predictor,
        replication,         fh_kept_bodies_past(replication, baseline, &predicted_bodies)};
    fh_code_snapshot_own(stream, &past, snapshot);
    fh_code_snapshot_others(stream, &past, snapshot);
    if (!fh_stream_ended(stream) || !is_consistent(replication, snapshot) ||
        fh_replication_find(replication, snapshot->sequence)) {
        return false;
    }
    if (keep(replication, snapshot)) {
        apply(replication, snapshot);
        *read = snapshot;
    }
    return true;
}

const fh_kept_snapshot *fh_replication_snapshot(const fh_replication *replication,
                                                const fh_world *world, fh_tick latest) {
    for (int age = 0; age < replication->ring_snapshots; age++) {
        const fh_kept_snapshot *kept =
            fh_replication_find(replication, replication->newest_sequence - (uint64_t)age);
        if (kept && kept->summary.tick <= latest &&
            kept->summary.revision <= fh_world_revision(world)) {
            return kept;
        }
    }
    return NULL;
}

/* ---- Once an update ---- */

/* Snapshots that come in a burst say only how long the burst was held up, so only the last counts.
 */
void fh_replication_begin_update(fh_replication *replication) {
    if (replication->has_news) {
        double time = fh_ticks_since_start(replication, replication->newest_tick) /
                      replication->offer.tick_rate;
        fh_link_estimate *link = &replication->connection->link;
        fh_estimate_add(&link->downlink,
                        time - fh_link_game_time(link, replication->connection->now, 0));
    }
}

/* Snapshots may keep coming, each older than the history can bridge. */
static void give_up_if_unusable(fh_replication *replication) {
    fh_client_connection *connection = replication->connection;
    double rtt = connection->link.rtt.mean;
    if (rtt > FH_HISTORY_SECONDS / 2.0 && replication->unusable_seconds > TOO_FAR_SECONDS) {
        fh_error_set(&connection->detail, FH_ERROR_NETWORK,
                     "a round trip of %.0f ms is too long to predict across", rtt * 1000);
        fh_client_connection_close(connection, FH_REASON_TOO_SLOW);
    } else if (replication->unusable_seconds > UNUSABLE_SECONDS) {
        fh_error_set(&connection->detail, FH_ERROR_NETWORK,
                     "for %d s no snapshot was recent enough to predict from; the server may be "
                     "overloaded",
                     UNUSABLE_SECONDS);
        fh_client_connection_close(connection, FH_REASON_TOO_SLOW);
    }
}

void fh_replication_end_update(fh_replication *replication, bool has_predicted) {
    fh_client_connection *connection = replication->connection;
    if (has_predicted) {
        replication->unusable_seconds = 0;
    } else if (replication->has_news || replication->unusable_seconds > 0) {
        replication->unusable_seconds += connection->frame_seconds;
    }
    if (replication->has_news && has_predicted) {
        fh_client_connection_note_snapshot(connection);
    } else if (replication->has_news) {
        give_up_if_unusable(replication);
    }
    replication->has_news = false;
}

#include "server/replication/builder.h"

#include "shared/base/assert.h"

#include <string.h>

enum {
    /* However thin the link, a snapshot has this much room for others. */
    LEAST_OTHER_BITS = 80 * 8,
    MAX_BITS = FH_MAX_PAYLOAD_BYTES * 8,
    AMPLE_EXTERNAL_TICKS = 12, /* they outlast the loss of five snapshots in a row */
};

static void read_exact(const fh_snapshot_builder *builder, uint64_t sequence, fh_pawn_id pawn,
                       fh_state *state) {
    const fh_baselines *baselines = builder->baselines;
    int slot = fh_slot_of(pawn);
    fh_state_history_read(baselines->states, slot, fh_baseline_exact(baselines, sequence, slot),
                          state);
}

/* The states that the client compares with its prediction, and the ack of its inputs. */
static void fill_head(fh_snapshot_builder *builder) {
    const fh_match *match = builder->baselines->match;
    const fh_snapshot_summary *baseline = builder->past.baseline;
    fh_viewer *viewer = builder->viewer;
    fh_player *player = viewer->player;
    fh_snapshot *snapshot = &builder->snapshot;
    snapshot->epoch = match->epoch;
    snapshot->sequence = builder->baselines->sequence;
    snapshot->low_sequence = (uint16_t)snapshot->sequence;
    snapshot->age = baseline ? (uint8_t)(snapshot->sequence - baseline->sequence) : 0;
    snapshot->tick = match->tick;
    snapshot->dilation = match->dilation;
    snapshot->serial = player->counts.snapshots;
    snapshot->revision = fh_world_revision(match->level.world);
    snapshot->pawn = player->pawn->sim.id;
    read_exact(builder, snapshot->sequence, snapshot->pawn, &snapshot->state);
    if (match->codecs.stepping) {
        fh_stepped_set_copy(&snapshot->objects, &player->pawn->sim.objects);
        snapshot->disturbed_until = player->pawn->sim.disturbed_until;
    }
    snapshot->ack = fh_input_buffer_ack(&player->inputs);

    double elapsed = (double)(snapshot->sequence - viewer->sent_sequence);
    viewer->interval += (elapsed - viewer->interval) / 8;
    double ticks = viewer->interval * match->def.tick_rate / match->def.snapshot_rate;
    snapshot->interval_ticks = (int)fmin(ceil(ticks - 0.25), FH_MAX_TICK_RATE);
}

/* How much of the past and the future the own pawn's part holds. */
typedef struct own_extent {
    int external_ticks, events, coming_orders, changes, awake_bodies;
} own_extent;

/* They are sent reliably too, but a lost one would come again only after the safe tick. */
static void fill_changes(fh_snapshot_builder *builder, int wanted) {
    const fh_snapshot_summary *baseline = builder->past.baseline;
    fh_snapshot *snapshot = &builder->snapshot;
    fh_repeated_changes *changes = &snapshot->changes;
    uint32_t revision = baseline ? baseline->revision : snapshot->revision;
    size_t used = 0;
    for (changes->count = 0; revision != snapshot->revision && changes->count < wanted;
         changes->count++) {
        size_t size = 0;
        const uint8_t *bytes = fh_world_next_change(builder->baselines->match->level.world,
                                                    revision, &revision, &size);
        if (!bytes || size > sizeof changes->bytes - used) {
            return;
        }
        memcpy(changes->bytes + used, bytes, size);
        changes->sizes[changes->count] = (int)size;
        used += size;
    }
}

/* The events and external input since the last acknowledged snapshot, and the orders to come. */
static void fill_own(fh_snapshot_builder *builder, own_extent wanted) {
    const fh_match *match = builder->baselines->match;
    const fh_viewer *viewer = builder->viewer;
    const fh_match_pawn *pawn = viewer->player->pawn;
    fh_snapshot *snapshot = &builder->snapshot;
    fill_changes(builder, wanted.changes);
    fh_body_builder_choose(&builder->bodies, wanted.awake_bodies);
    snapshot->event_count = 0;
    snapshot->own_events =
        fh_match_recall_events(match, pawn, viewer->acked_tick, wanted.events, true, snapshot);

    fh_external_window *externals = &snapshot->externals;
    bool all = match->tick - viewer->acked_tick <= (fh_tick)wanted.external_ticks;
    fh_external_history_fill(&viewer->player->externals,
                             all ? viewer->acked_tick
                                 : match->tick - (fh_tick)wanted.external_ticks,
                             match->tick, externals);
    for (int i = 0; i < pawn->schedule.count && i < wanted.coming_orders; i++) {
        int64_t ahead = fh_ticks_between(match->tick, pawn->schedule.waiting[i].tick);
        if (ahead > fh_viewer_notice_ticks(viewer) + match->def.tick_rate) {
            break;
        }
        FH_ASSERT(externals->order_count < FH_MAX_EXTERNAL_ORDERS);
        fh_scheduled_order *order = &externals->orders[externals->order_count++];
        *order = pawn->schedule.waiting[i];
        order->tick = ahead < 0 ? match->tick : order->tick;
    }
}

/* The state always fits. Of the rest, what the client needs least gives way first: it loses at
 * worst the notice of a change or an order, then the oldest evidence for a cause, then the
 * prediction of bodies, then the rest of the evidence, then old events. */
static fh_stream *write_own(fh_snapshot_builder *builder) {
    fh_snapshot *snapshot = &builder->snapshot;
    own_extent wanted = {FH_MAX_EXTERNAL_TICKS, FH_MAX_PAWN_EVENTS, FH_MAX_SCHEDULED_ORDERS,
                         FH_MAX_SNAPSHOT_CHANGES, FH_MAX_AWAKE_PREDICTED_BODIES};
    for (;;) {
        fill_own(builder, wanted);
        fh_stream *stream = fh_datagram_begin(&builder->viewer->outgoing);
        fh_code_kind(stream, FH_DATAGRAM_SNAPSHOT);
        fh_code_snapshot_head(stream, snapshot);
        fh_code_snapshot_own(stream, &builder->past, snapshot);
        if (fh_stream_bits_written(stream) <= MAX_BITS - LEAST_OTHER_BITS || wanted.events == 0) {
            return stream;
        }
        if (snapshot->changes.count > 0) {
            wanted.changes = 0;
        } else if (wanted.coming_orders > 0) {
            wanted.coming_orders /= 2;
        } else if (snapshot->bodies.predicted_update_count > 0 &&
                   snapshot->externals.count <= AMPLE_EXTERNAL_TICKS) {
            wanted.awake_bodies /= 2;
        } else if (snapshot->externals.count > 0) {
            wanted.external_ticks = snapshot->externals.count * 3 / 4;
        } else {
            wanted.events /= 2;
        }
    }
}

static void remember_sent(const fh_snapshot_builder *builder) {
    fh_viewer *viewer = builder->viewer;
    const fh_snapshot *snapshot = &builder->snapshot;
    fh_sent_snapshot *sent =
        &viewer->sent[fh_baseline_place(builder->baselines, snapshot->sequence)];
    fh_snapshot_summarise(snapshot, &sent->summary);
    sent->at = fh_match_seconds(builder->baselines->match);
    sent->acked = false;
    sent->gone_count = snapshot->gone_count;
    memcpy(sent->gone, snapshot->gone, sizeof sent->gone);
    viewer->sent_sequence = snapshot->sequence;
    viewer->player->counts.snapshots++;
    fh_throttle_spend(&viewer->player->throttle, viewer->outgoing_size);
}

/* A delta from a whole baseline would tell which of its secrets are not zero. */
static const int32_t *past_exact(void *user, uint64_t sequence, fh_pawn_id pawn) {
    fh_snapshot_builder *builder = user;
    const fh_match *match = builder->baselines->match;
    read_exact(builder, sequence, pawn, &builder->earlier);
    if (!match->def.reveal_state && pawn != builder->snapshot.pawn) {
        fh_redact_state(&match->codecs.redaction, &builder->earlier);
    }
    return builder->earlier.words;
}

/* Far bodies take up to half of the room that is left, and pawns the rest. */
static void write_others(fh_snapshot_builder *builder, fh_stream *stream, int limit) {
    fh_snapshot *snapshot = &builder->snapshot;
    fh_bodies_context context = fh_bodies_context_of(&builder->past, snapshot);
    fh_write_predicted_remotes(builder, stream, limit - LEAST_OTHER_BITS);
    int body_bits = fh_body_builder_add_others(&builder->bodies, &context,
                                               (limit - (int)fh_stream_bits_written(stream)) / 2);
    fh_write_remote_updates(builder, stream, limit - body_bits, MAX_BITS - body_bits);
    fh_code_other_bodies(stream, &context, &snapshot->bodies);
    fh_body_builder_end(&builder->bodies, &context, &builder->viewer->player->counts);
}

static const fh_sent_snapshot *baseline_of(const fh_viewer *viewer) {
    const fh_sent_snapshot *sent = fh_viewer_sent(viewer, viewer->acked_sequence);
    int slot = fh_slot_of(viewer->player->pawn->sim.id);
    return sent && fh_baseline_has_exact(viewer->baselines, viewer->acked_sequence, slot) ? sent
                                                                                          : NULL;
}

void fh_snapshot_build(fh_snapshot_builder *builder, fh_viewer *viewer) {
    const fh_baselines *baselines = viewer->baselines;
    fh_player *player = viewer->player;
    int credit = fh_throttle_credit(&player->throttle, fh_match_seconds(baselines->match));
    if (credit < 0) {
        return;
    }
    const fh_sent_snapshot *baseline = baseline_of(viewer);
    builder->baselines = baselines;
    builder->viewer = viewer;
    builder->past = (fh_snapshot_past){.codecs = &baselines->match->codecs,
                                       .baseline = baseline ? &baseline->summary : NULL,
                                       .exact = past_exact,
                                       .user = builder};
    float elapsed = (float)(baselines->sequence - viewer->sent_sequence);
    fh_viewer_absorb_acknowledgements(viewer);
    builder->bodies.baselines = baselines;
    builder->bodies.viewer = &viewer->bodies;
    builder->bodies.own = player->pawn;
    builder->bodies.out = &builder->snapshot.bodies;
    builder->past.bodies =
        fh_body_builder_begin(&builder->bodies, baseline ? viewer->acked_sequence : 0, elapsed);
    fill_head(builder);
    fh_stream *stream = write_own(builder);

    int least = (int)fh_stream_bits_written(stream) + LEAST_OTHER_BITS;
    int limit = credit * 8 > least ? credit * 8 : least;
    limit = limit < MAX_BITS ? limit : MAX_BITS;
    fh_relevancy_update(&viewer->relevancy, baselines, player->pawn, elapsed, &builder->scratch);
    write_others(builder, stream, limit);
    viewer->outgoing_size = fh_session_seal(player->session, &viewer->outgoing);
    remember_sent(builder);
}

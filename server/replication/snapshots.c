#include "server/replication/snapshots.h"

#include "shared/base/assert.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* However thin the link, a snapshot has this much room for others. */
    LEAST_OTHER_BITS = 80 * 8,
    MAX_BITS = FH_MAX_PAYLOAD_BYTES * 8,
    AMPLE_EXTERNAL_TICKS = 12, /* they outlast the loss of five snapshots in a row */
    LONGEST_TIMED_GAP = 8,     /* of snapshots; a longer one is an outage */
};

bool fh_snapshots_init(fh_snapshots *snapshots, fh_match *match, fh_thread_pool *pool) {
    fh_arena *arena = &match->arena;
    int window = fh_baseline_window(match->def.snapshot_rate);
    size_t slots = (size_t)match->slot_count, states = slots * (size_t)window;
    fh_baselines *baselines = &snapshots->baselines;
    *baselines = (fh_baselines){match, match->def.start_tick, window};
    baselines->bodies.window = window;
    baselines->exact = fh_arena_take(arena, states, fh_delta_bytes(&match->codecs.state));
    baselines->coarse = fh_arena_take(arena, states, fh_delta_bytes(&match->codecs.coarse));
    baselines->summaries = fh_arena_take(arena, slots, sizeof(fh_slot_summary));
    snapshots->viewers = fh_arena_take(arena, slots, sizeof(fh_viewer));
    snapshots->builders =
        fh_arena_take(arena, (size_t)match->def.threads, sizeof(fh_snapshot_builder));
    snapshots->pool = pool;
    return baselines->exact && baselines->coarse && baselines->summaries && snapshots->viewers &&
           snapshots->builders &&
           fh_pawn_grid_init(&baselines->grid, arena, match->slot_count,
                             match->def.view_distance * FH_VIEW_MARGIN);
}

bool fh_snapshots_restart(fh_snapshots *snapshots, fh_player *player) {
    const fh_baselines *baselines = &snapshots->baselines;
    fh_viewer *viewer = fh_viewer_of(snapshots, player->pawn);
    if (!viewer->sent) {
        viewer->sent = calloc((size_t)baselines->window, sizeof *viewer->sent);
    }
    viewer->player = player;
    viewer->first_sequence = baselines->sequence + 1;
    viewer->sent_sequence = viewer->absorbed_sequence = baselines->sequence;
    viewer->acked_sequence = 0;
    viewer->acked_tick = baselines->match->tick;
    viewer->interval = 1;
    viewer->relevancy.pawns.count = 0;
    fh_body_viewer_free(&viewer->bodies);
    return viewer->sent != NULL;
}

void fh_snapshots_forget(fh_snapshots *snapshots, const fh_match_pawn *pawn) {
    fh_viewer *viewer = fh_viewer_of(snapshots, pawn);
    fh_relevancy_free(&viewer->relevancy);
    fh_body_viewer_free(&viewer->bodies);
    free(viewer->sent);
    *viewer = (fh_viewer){0};
}

/* ---- What the client has ---- */

/* Each snapshot repeats what those before it announced, so this one stands in for any it passed. */
static void time_notice(fh_viewer *viewer, const fh_baselines *baselines, uint64_t sequence,
                        const fh_inputs *inputs) {
    const fh_match *match = baselines->match;
    fh_tick predicted = fh_widen(inputs->newest_tick, match->tick);
    uint64_t count = viewer->acked_sequence ? sequence - viewer->acked_sequence : 1;
    for (uint64_t back = count < LONGEST_TIMED_GAP ? count : LONGEST_TIMED_GAP; back-- > 0;) {
        const fh_sent_snapshot *sent = fh_viewer_sent(viewer, baselines, sequence - back);
        /* One that is no longer kept is placed by its sequence. */
        double ticks_ago = (double)(baselines->sequence - sequence) * match->def.tick_rate /
                           match->def.snapshot_rate;
        if (sent || back == 0) {
            double delay = sent ? (double)fh_ticks_between(sent->summary.tick, predicted)
                                : (double)fh_ticks_between(match->tick, predicted) + ticks_ago;
            fh_notice_sample(&viewer->notice, delay, match->def.tick_rate);
        }
    }
}

void fh_snapshots_acknowledge(fh_snapshots *snapshots, fh_player *player, const fh_inputs *inputs,
                              bool is_newest) {
    const fh_baselines *baselines = &snapshots->baselines;
    const fh_match *match = baselines->match;
    fh_viewer *viewer = fh_viewer_of(snapshots, player->pawn);
    if (is_newest) {
        viewer->predicted_wanted = inputs->predicted_remotes;
    }
    uint64_t sequence = fh_widen(inputs->acked_sequence, baselines->sequence);
    if (sequence <= viewer->acked_sequence || sequence < viewer->first_sequence ||
        sequence > baselines->sequence) {
        return;
    }
    time_notice(viewer, baselines, sequence, inputs);
    viewer->acked_sequence = sequence;
    fh_sent_snapshot *sent = fh_viewer_sent(viewer, baselines, sequence);
    double now = fh_match_seconds(match);
    double sent_at =
        sent ? sent->at : now - (double)(baselines->sequence - sequence) / match->def.snapshot_rate;
    fh_throttle_sample(&player->throttle, sent_at, now, inputs->loss / 16.0);
    if (sent) {
        sent->acked = true;
        viewer->acked_tick = sent->summary.tick;
    }
}

/* Put off until the relevant pawns are about to be read anyway. */
static void absorb_acknowledgements(fh_viewer *viewer, const fh_baselines *baselines) {
    while (viewer->absorbed_sequence < viewer->acked_sequence) {
        const fh_sent_snapshot *sent =
            fh_viewer_sent(viewer, baselines, ++viewer->absorbed_sequence);
        if (sent && sent->acked) {
            fh_relevancy_acknowledge(&viewer->relevancy, sent);
            fh_body_viewer_acknowledge(&viewer->bodies, baselines, viewer->absorbed_sequence);
        }
    }
}

static int notice_ticks(const fh_match *match, const fh_viewer *viewer) {
    if (!viewer->player || !viewer->player->inputs.ack.has_newest) {
        return 0;
    }
    int rate = match->def.tick_rate;
    return fh_notice_ticks(&viewer->notice, viewer->interval * rate / match->def.snapshot_rate,
                           viewer->player->throttle.loss, rate);
}

int fh_snapshots_notice_ticks(const fh_snapshots *snapshots, const fh_player *player) {
    return notice_ticks(snapshots->baselines.match, fh_viewer_of(snapshots, player->pawn));
}

/* ---- One player's snapshot ---- */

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
    fh_state_copy(match->level.world, &snapshot->state, &player->pawn->sim.state);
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
        if (ahead > notice_ticks(match, viewer) + match->def.tick_rate) {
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
    const int32_t *words = fh_baseline_exact(builder->baselines, sequence, fh_slot_of(pawn));
    if (match->def.reveal_state || pawn == builder->snapshot.pawn) {
        return words;
    }
    memcpy(builder->redacted.words, words, fh_delta_bytes(&match->codecs.state));
    fh_redact_state(&match->codecs.redaction, &builder->redacted);
    return builder->redacted.words;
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

/* Leaves the snapshot sealed in the viewer's `outgoing`, unless its link has no room for one. */
static void build_snapshot(fh_snapshot_builder *builder, const fh_baselines *baselines,
                           fh_viewer *viewer) {
    fh_player *player = viewer->player;
    int credit = fh_throttle_credit(&player->throttle, fh_match_seconds(baselines->match));
    if (credit < 0) {
        return;
    }
    const fh_sent_snapshot *baseline = fh_viewer_sent(viewer, baselines, viewer->acked_sequence);
    builder->baselines = baselines;
    builder->viewer = viewer;
    builder->past = (fh_snapshot_past){.codecs = &baselines->match->codecs,
                                       .baseline = baseline ? &baseline->summary : NULL,
                                       .exact = past_exact,
                                       .user = builder};
    float elapsed = (float)(baselines->sequence - viewer->sent_sequence);
    absorb_acknowledgements(viewer, baselines);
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

/* ---- Everybody's ---- */

static void capture_pawns(void *user, int worker, int first, int end) {
    (void)worker;
    const fh_baselines *baselines = user;
    for (int i = first; i < end; i++) {
        const fh_match_pawn *pawn = fh_match_pawn_at(baselines->match, i);
        const fh_state *state = &pawn->sim.state;
        int slot = fh_slot_of(pawn->sim.id);
        int32_t *coarse = fh_baseline_coarse(baselines, baselines->sequence, slot);
        fh_coarsen(&baselines->match->codecs, pawn->sim.id, state, coarse);
        if (baselines->match->def.share_view_pitch) {
            fh_coarse_set_view_pitch(&baselines->match->codecs, &pawn->sim.command, coarse);
        }
        baselines->summaries[slot] =
            (fh_slot_summary){state->core.watching ? 0 : pawn->sim.id, pawn->shared_events_until};
        baselines->grid.added[i] = (fh_grid_entry){state->core.position, slot};
    }
}

/* Neighbours see the same pawns, so going through them by place keeps those in the cache. */
static void build_snapshots(void *user, int worker, int first, int end) {
    const fh_snapshots *snapshots = user;
    const fh_baselines *baselines = &snapshots->baselines;
    for (int i = first; i < end; i++) {
        snapshots->look_ahead(snapshots, i, end);
        int slot = baselines->grid.sorted[i].slot;
        const fh_match_pawn *pawn = baselines->match->slots[slot];
        fh_viewer *viewer = &snapshots->viewers[slot];
        /* No baseline is in this snapshot's place, so no other thread is reading it. */
        memcpy(fh_baseline_exact(baselines, baselines->sequence, slot), pawn->sim.state.words,
               fh_delta_bytes(&baselines->match->codecs.state));
        if (fh_viewer_is_due(snapshots, viewer)) {
            build_snapshot(&snapshots->builders[worker], baselines, viewer);
        }
    }
}

/* On the caller's thread, which alone has the socket. */
static void post_snapshots(fh_snapshots *snapshots) {
    const fh_match *match = snapshots->baselines.match;
    snapshots->relevant_pairs = 0;
    for (int i = 0; i < match->sim.pawns.count; i++) {
        fh_viewer *viewer = fh_viewer_of(snapshots, fh_match_pawn_at(match, i));
        fh_player *player = viewer->player;
        if (player && player->connection) {
            snapshots->relevant_pairs += (uint64_t)viewer->relevancy.pawns.count;
        }
        if (player && viewer->outgoing_size > 0) {
            fh_session_post(player->session, &viewer->outgoing, viewer->outgoing_size);
            fh_session_meter(player->session, &player->counts.bytes_sent,
                             &player->counts.bytes_received);
            viewer->outgoing_size = 0;
        }
    }
}

void fh_snapshots_send(fh_snapshots *snapshots) {
    fh_baselines *baselines = &snapshots->baselines;
    const fh_match *match = baselines->match;
    FH_ASSERT(match->sim.removed_count == 0);
    /* The work of a crowd grows with its square. It is counted, not timed, so a match repeats. */
    uint64_t rate = (uint64_t)match->def.snapshot_rate;
    uint64_t interval = 1 + snapshots->relevant_pairs * rate / FH_MAX_RELEVANT_PAIRS_A_SECOND;
    uint64_t longest = rate / FH_MIN_SNAPSHOT_RATE;
    snapshots->crowded_interval = interval < longest ? interval : longest;

    baselines->sequence++;
    fh_thread_pool_run(snapshots->pool, capture_pawns, baselines, match->sim.pawns.count);
    fh_pawn_grid_sort(&baselines->grid, match->sim.pawns.count);
    fh_body_history_capture(&baselines->bodies, match, baselines->sequence);
    fh_thread_pool_run(snapshots->pool, build_snapshots, snapshots, match->sim.pawns.count);
    fh_body_history_reset_groups(&baselines->bodies);
    post_snapshots(snapshots);
}

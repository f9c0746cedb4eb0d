#include "server/snapshot_builder.h"

#include "server/game/hooks.h"
#include "shared/schema/rules.h"

#include <string.h>

enum {
    /* However thin the link, a snapshot has this much room for others. */
    LEAST_OTHER_BITS = 80 * 8,
    MAX_BITS = FH_MAX_PAYLOAD_BYTES * 8,
    USUAL_RELEVANT_PAIRS = 48,
};

static int32_t *exact_words(const fh_server *server, const fh_match_pawn *server_pawn,
                            uint64_t sequence) {
    return server_pawn->exact +
           fh_sequence_place(server, sequence) * (size_t)server->codecs.state.layout.count;
}

static const int32_t *past_exact(void *user, uint64_t sequence, fh_pawn_id pawn) {
    const fh_server *server = ((const fh_snapshot_builder *)user)->server;
    return exact_words(server, server->slots[fh_slot_of(pawn)], sequence);
}

fh_sent_snapshot *fh_snapshot_sent(const fh_server *server, const fh_player *player,
                                   uint64_t sequence) {
    fh_sent_snapshot *sent = &player->sent[fh_sequence_place(server, sequence)];
    bool held = sequence >= player->first_sequence && sent->summary.sequence == sequence &&
                server->sequence - sequence < (uint64_t)server->baseline_window;
    return held ? sent : NULL;
}

void fh_snapshots_restart(fh_server *server, fh_player *player) {
    fh_game_restart_player(player);
    player->first_sequence = server->sequence + 1;
    player->sent_sequence = player->absorbed_sequence = server->sequence;
    player->acked_sequence = 0;
    player->acked_tick = server->tick;
    player->external_history.from = server->tick;
    player->interval_snapshots = 1;
    player->relevancy.relevant.count = 0;
}

void fh_snapshots_acknowledge(fh_server *server, fh_player *player, const fh_inputs *inputs) {
    uint64_t sequence = fh_widen(inputs->acked_sequence, server->sequence);
    if (sequence <= player->acked_sequence || sequence < player->first_sequence ||
        sequence > server->sequence) {
        return;
    }
    player->acked_sequence = sequence;
    fh_sent_snapshot *sent = fh_snapshot_sent(server, player, sequence);
    double now = fh_server_seconds(server);
    double sent_at =
        sent ? sent->at : now - (double)(server->sequence - sequence) / server->def.snapshot_rate;
    fh_throttle_sample(&player->throttle, sent_at, now, inputs->loss / 16.0);
    if (sent) {
        sent->acked = true;
        player->acked_tick = sent->summary.tick;
    }
}

/* Put off until the relevancy entries are about to be read anyway. */
static void absorb_acknowledgements(const fh_server *server, fh_player *player) {
    while (player->absorbed_sequence < player->acked_sequence) {
        const fh_sent_snapshot *sent =
            fh_snapshot_sent(server, player, ++player->absorbed_sequence);
        if (sent && sent->acked) {
            fh_relevancy_acknowledge(&player->relevancy, sent);
        }
    }
}

fh_event_span fh_build_events(fh_snapshot_builder *builder, const fh_match_pawn *server_pawn,
                              fh_tick from, int limit, bool for_owner) {
    const fh_server *server = builder->server;
    fh_snapshot *snapshot = &builder->snapshot;
    int room = FH_MAX_SNAPSHOT_EVENTS - snapshot->event_count;
    limit = limit < room ? limit : room;
    const fh_timed_event *found[FH_MAX_PAWN_EVENTS];
    int count = 0;
    for (uint64_t back = 1;
         back <= server_pawn->event_count && back <= FH_MAX_PAWN_EVENTS && count < limit; back++) {
        const fh_timed_event *timed =
            &server_pawn->events[(server_pawn->event_count - back) % FH_MAX_PAWN_EVENTS];
        if (timed->tick < from ||
            server->tick - timed->tick > FH_HISTORY_SECONDS * (fh_tick)server->def.tick_rate) {
            break;
        }
        if (for_owner || !fh_rules_event(server->rules, timed->event.type)->owner_only) {
            found[count++] = timed;
        }
    }
    fh_event_span span = {snapshot->event_count, count};
    while (count > 0) {
        snapshot->events[snapshot->event_count++] = *found[--count];
    }
    return span;
}

static void fill_head(fh_snapshot_builder *builder) {
    const fh_server *server = builder->server;
    fh_player *player = builder->player;
    const fh_snapshot_summary *baseline = builder->past.baseline;
    fh_snapshot *snapshot = &builder->snapshot;
    snapshot->epoch = server->epoch;
    snapshot->sequence = server->sequence;
    snapshot->low_sequence = (uint16_t)server->sequence;
    snapshot->age = baseline ? (uint8_t)(server->sequence - baseline->sequence) : 0;
    snapshot->tick = server->tick;
    snapshot->serial = player->counts.snapshots;
    snapshot->revision = fh_world_revision(server->level.world);
    snapshot->pawn = player->server_pawn->id;
    memcpy(snapshot->state.words, player->server_pawn->state.words,
           fh_delta_bytes(&server->codecs.state));
    snapshot->ack = fh_input_buffer_ack(&player->input_buffer, fh_server_now(server));

    double snapshots = (double)(server->sequence - player->sent_sequence);
    player->interval_snapshots += (snapshots - player->interval_snapshots) / 8;
    double ticks = player->interval_snapshots * server->def.tick_rate / server->def.snapshot_rate;
    snapshot->interval_ticks = (int)fmin(ceil(ticks - 0.25), FH_MAX_TICK_RATE);
}

/* How much of the past and the future the own pawn's part holds. */
typedef struct detail {
    int external_ticks, events, coming_orders;
} detail;

static void fill_own(fh_snapshot_builder *builder, detail wanted) {
    const fh_server *server = builder->server;
    const fh_player *player = builder->player;
    fh_snapshot *snapshot = &builder->snapshot;
    snapshot->event_count = 0;
    snapshot->own_events =
        fh_build_events(builder, player->server_pawn, player->acked_tick, wanted.events, true);

    fh_external_window *externals = &snapshot->externals;
    bool all = server->tick - player->acked_tick <= (fh_tick)wanted.external_ticks;
    fh_external_history_fill(&player->external_history,
                             all ? player->acked_tick
                                 : server->tick - (fh_tick)wanted.external_ticks,
                             server->tick, externals);
    const fh_schedule *schedule = &player->server_pawn->schedule;
    for (int i = 0; i < schedule->count && i < wanted.coming_orders; i++) {
        int64_t ahead = fh_ticks_between(server->tick, schedule->waiting[i].tick);
        if (ahead > fh_player_notice_ticks(server, player) + server->def.tick_rate) {
            break;
        }
        fh_scheduled_order *order = &externals->orders[externals->order_count++];
        *order = schedule->waiting[i];
        order->tick = ahead < 0 ? server->tick : order->tick;
    }
}

/* The state always fits. Of the rest, what the client needs least gives way first: it loses at
 * worst the notice of an order, then the proof of a cause, then old events. */
static fh_stream *write_own(fh_snapshot_builder *builder, fh_datagram *datagram) {
    fh_snapshot *snapshot = &builder->snapshot;
    detail wanted = {FH_MAX_EXTERNAL_TICKS, FH_MAX_PAWN_EVENTS, FH_MAX_SCHEDULED_ORDERS};
    for (;;) {
        fill_own(builder, wanted);
        fh_stream *stream = fh_datagram_begin(datagram);
        fh_code_kind(stream, FH_DATAGRAM_SNAPSHOT);
        fh_code_snapshot_head(stream, snapshot);
        fh_code_snapshot_own(stream, &builder->past, snapshot);
        if (fh_stream_bits_written(stream) <= MAX_BITS - LEAST_OTHER_BITS || wanted.events == 0) {
            return stream;
        }
        if (wanted.coming_orders > 0) {
            wanted.coming_orders /= 2;
        } else if (snapshot->externals.count > 0) {
            wanted.external_ticks = snapshot->externals.count / 2;
        } else {
            wanted.events /= 2;
        }
    }
}

static void remember(const fh_snapshot_builder *builder) {
    const fh_server *server = builder->server;
    fh_player *player = builder->player;
    const fh_snapshot *snapshot = &builder->snapshot;
    fh_sent_snapshot *sent = &player->sent[fh_sequence_place(server, server->sequence)];
    fh_snapshot_summarise(snapshot, &sent->summary);
    sent->at = fh_server_seconds(server);
    sent->acked = false;
    sent->gone_count = snapshot->gone_count;
    memcpy(sent->gone, snapshot->gone, sizeof sent->gone);
    player->sent_sequence = server->sequence;
    player->counts.snapshots++;
    fh_throttle_spend(&player->throttle, player->outgoing_size);
}

/* Leaves the snapshot sealed in the player's `outgoing`, unless its link has no room for one. */
static void build(fh_snapshot_builder *builder, fh_player *player) {
    const fh_server *server = builder->server;
    int credit = fh_throttle_credit(&player->throttle, fh_server_seconds(server));
    if (credit < 0) {
        return;
    }
    const fh_sent_snapshot *baseline = fh_snapshot_sent(server, player, player->acked_sequence);
    builder->player = player;
    builder->past = (fh_snapshot_past){.codecs = &server->codecs,
                                       .baseline = baseline ? &baseline->summary : NULL,
                                       .exact = past_exact,
                                       .user = builder};
    fill_head(builder);
    fh_stream *stream = write_own(builder, &player->outgoing);

    int least = (int)fh_stream_bits_written(stream) + LEAST_OTHER_BITS;
    int limit = credit * 8 > least ? credit * 8 : least;
    limit = limit < MAX_BITS ? limit : MAX_BITS;
    absorb_acknowledgements(server, player);
    fh_relevancy_update(builder);
    fh_build_predicted_remotes(builder, stream, limit - LEAST_OTHER_BITS);
    fh_build_remote_updates(builder, stream, limit, MAX_BITS);
    player->outgoing_size = fh_session_seal(&player->connection->session, &player->outgoing);
    remember(builder);
}

/* Neighbours see the same pawns, so going through them by place keeps those in the cache. */
static fh_match_pawn *pawn_by_place(const fh_server *server, int at) {
    return server->slots[server->grid.sorted[at].slot];
}

/* Players take turns, so that each snapshot does an equal share. */
static bool sits_out(const fh_server *server, const fh_match_pawn *server_pawn) {
    return server_pawn->player->relevancy.relevant.count > FH_MAX_REMOTE_UPDATES &&
           (server->sequence + server_pawn->id) % server->crowded_interval != 0;
}

static void prefetch_rings(const fh_server *server, const fh_match_pawn *server_pawn) {
    size_t bytes = fh_delta_bytes(&server->codecs.state);
    const fh_player *player = server_pawn->player;
    fh_prefetch(exact_words(server, server_pawn, server->sequence), bytes);
    if (!player || sits_out(server, server_pawn)) {
        return;
    }
    const fh_list *relevant = &player->relevancy.relevant;
    size_t usual =
        relevant->count < USUAL_RELEVANT_PAIRS ? (size_t)relevant->count : USUAL_RELEVANT_PAIRS;
    size_t sent_bytes =
        offsetof(fh_sent_snapshot, summary.updated) + usual * sizeof(struct fh_updated_slot);
    fh_prefetch(exact_words(server, server_pawn, player->acked_sequence), bytes);
    fh_prefetch(&player->sent[fh_sequence_place(server, player->acked_sequence)], sent_bytes);
    fh_prefetch(&player->sent[fh_sequence_place(server, server->sequence)], sent_bytes);
    fh_prefetch(relevant->items, usual * sizeof(fh_relevant_pawn));
    fh_prefetch(player->connection, player->connection ? offsetof(fh_connection, origin) : 0);
    fh_prefetch(player->outgoing.bytes, sent_bytes);
    fh_external_history_prefetch(&player->external_history, player->acked_tick, server->tick);
}

/* Each stage follows pointers that the one before has fetched. */
static void prefetch_after(const fh_server *server, int at, int end) {
    if (at + 3 < end) {
        fh_prefetch_line(pawn_by_place(server, at + 3));
    }
    if (at + 2 < end) {
        const fh_match_pawn *server_pawn = pawn_by_place(server, at + 2);
        fh_prefetch(server_pawn->state.words, fh_delta_bytes(&server->codecs.state));
        fh_prefetch_line(&server_pawn->schedule.count);
        if (server_pawn->player) {
            fh_player_prefetch(server_pawn->player);
        }
    }
    if (at + 1 < end) {
        prefetch_rings(server, pawn_by_place(server, at + 1));
    }
}

static void build_some(void *user, int worker, int first, int end) {
    const fh_server *server = user;
    for (int i = first; i < end; i++) {
        prefetch_after(server, i, end);
        const fh_match_pawn *server_pawn = pawn_by_place(server, i);
        /* No baseline is in this snapshot's place, so no other thread is reading it. */
        memcpy(exact_words(server, server_pawn, server->sequence), server_pawn->state.words,
               fh_delta_bytes(&server->codecs.state));
        fh_player *player = server_pawn->player;
        if (player && player->connection && player->connection->stage == FH_CONNECTION_PLAYING &&
            !sits_out(server, server_pawn)) {
            build(server->workers[worker].builder, player);
        }
    }
}

/* Keeps the pawns as they are in this snapshot, for all snapshots to be made from. */
static void capture_some(void *user, int worker, int first, int end) {
    (void)worker;
    const fh_server *server = user;
    for (int i = first; i < end; i++) {
        const fh_match_pawn *server_pawn = server->server_pawns[i];
        int slot = fh_slot_of(server_pawn->id);
        fh_coarsen(&server->codecs, server_pawn->id, &server_pawn->state,
                   fh_coarse_at(server, server->sequence, slot));
        server->summaries[slot] =
            (fh_slot_summary){server_pawn->state.core.watching ? 0 : server_pawn->id,
                              server_pawn->shared_events_until};
        server->grid.added[i] = (fh_grid_entry){server_pawn->state.core.position, slot};
    }
}

/* Returns how many pawns the connected players have in view, added up. */
static uint64_t post_snapshots(const fh_server *server) {
    uint64_t relevant = 0;
    for (int i = 0; i < server->pawn_count; i++) {
        const fh_player *coming =
            i + 2 < server->pawn_count ? server->server_pawns[i + 2]->player : NULL;
        if (coming) {
            fh_prefetch(coming, offsetof(fh_player, external_history));
            fh_prefetch(coming->outgoing.bytes, 2 * FH_CACHE_LINE);
        }
        fh_player *player = server->server_pawns[i]->player;
        relevant += player && player->connection ? (uint64_t)player->relevancy.relevant.count : 0;
        if (player && player->connection && player->outgoing_size > 0) {
            fh_session *session = &player->connection->session;
            fh_session_post(session, &player->outgoing, player->outgoing_size);
            fh_session_meter(session, &player->counts.bytes_sent, &player->counts.bytes_received);
            player->outgoing_size = 0;
        }
    }
    return relevant;
}

void fh_snapshots_send(fh_server *server) {
    /* The work of a crowd grows with its square. It is counted, not timed, so a match repeats. */
    uint64_t rate = (uint64_t)server->def.snapshot_rate;
    uint64_t interval = 1 + server->relevant * rate / FH_MAX_RELEVANT_PAIRS_A_SECOND;
    uint64_t longest = rate / FH_MIN_SNAPSHOT_RATE;
    server->crowded_interval = interval < longest ? interval : longest;

    server->sequence++;
    fh_thread_pool_run(server->pool, capture_some, server, server->pawn_count);
    fh_pawn_grid_sort(&server->grid, server->pawn_count);
    fh_thread_pool_run(server->pool, build_some, server, server->pawn_count);
    server->relevant = post_snapshots(server);
}

#include "server/composer.h"

#include "server/game/hooks.h"
#include "shared/mover/rules.h"

#include <string.h>

enum {
    /* However thin the link, a snapshot has this much room for others. */
    LEAST_OTHER_BITS = 80 * 8,
    MAX_BITS = FH_MAX_PAYLOAD_BYTES * 8,
    USUAL_WATCHES = 48,
};

static int32_t *exact_words(const fh_server *server, const fh_actor *actor, uint64_t frame) {
    return actor->exact + fh_frame_place(server, frame) * (size_t)server->codecs.state.layout.count;
}

static const int32_t *past_exact(void *user, uint64_t frame, fh_pawn_id pawn) {
    const fh_server *server = ((const fh_composer *)user)->server;
    return exact_words(server, server->slots[fh_slot_of(pawn)], frame);
}

fh_sent_snapshot *fh_snapshot_sent(const fh_server *server, const fh_player *player,
                                   uint64_t frame) {
    fh_sent_snapshot *sent = &player->sent[fh_frame_place(server, frame)];
    bool held = frame >= player->first_frame && sent->summary.frame == frame &&
                server->frame - frame < (uint64_t)server->baseline_frames;
    return held ? sent : NULL;
}

void fh_snapshots_restart(fh_server *server, fh_player *player) {
    fh_game_restart_player(player);
    player->first_frame = server->frame + 1;
    player->sent_frame = player->absorbed_frame = server->frame;
    player->acked_frame = 0;
    player->acked_tick = server->tick;
    player->ledger.from = server->tick;
    player->interval_frames = 1;
    player->interest.watches.count = 0;
}

void fh_snapshots_acknowledge(fh_server *server, fh_player *player, const fh_inputs *inputs) {
    uint64_t frame = fh_widen(inputs->acked_frame, server->frame);
    if (frame <= player->acked_frame || frame < player->first_frame || frame > server->frame) {
        return;
    }
    player->acked_frame = frame;
    fh_sent_snapshot *sent = fh_snapshot_sent(server, player, frame);
    double now = fh_server_seconds(server);
    double sent_at =
        sent ? sent->at : now - (double)(server->frame - frame) / server->def.snapshot_rate;
    fh_throttle_sample(&player->throttle, sent_at, now, inputs->loss / 16.0);
    if (sent) {
        sent->acked = true;
        player->acked_tick = sent->summary.tick;
    }
}

/* Put off until the watches are about to be read anyway. */
static void absorb_acknowledgements(const fh_server *server, fh_player *player) {
    while (player->absorbed_frame < player->acked_frame) {
        const fh_sent_snapshot *sent = fh_snapshot_sent(server, player, ++player->absorbed_frame);
        if (sent && sent->acked) {
            fh_interest_acknowledge(&player->interest, sent);
        }
    }
}

fh_event_span fh_compose_events(fh_composer *composer, const fh_actor *actor, fh_tick from,
                                int limit, bool for_owner) {
    const fh_server *server = composer->server;
    fh_snapshot *snapshot = &composer->snapshot;
    int room = FH_MAX_SNAPSHOT_EVENTS - snapshot->event_count;
    limit = limit < room ? limit : room;
    const fh_timed_event *found[FH_MAX_PAWN_EVENTS];
    int count = 0;
    for (uint64_t back = 1;
         back <= actor->event_count && back <= FH_MAX_PAWN_EVENTS && count < limit; back++) {
        const fh_timed_event *timed =
            &actor->events[(actor->event_count - back) % FH_MAX_PAWN_EVENTS];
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

static void fill_head(fh_composer *composer) {
    const fh_server *server = composer->server;
    fh_player *player = composer->player;
    const fh_snapshot_summary *baseline = composer->past.baseline;
    fh_snapshot *snapshot = &composer->snapshot;
    snapshot->epoch = server->epoch;
    snapshot->frame = server->frame;
    snapshot->low_frame = (uint16_t)server->frame;
    snapshot->age = baseline ? (uint8_t)(server->frame - baseline->frame) : 0;
    snapshot->tick = server->tick;
    snapshot->serial = player->counts.snapshots;
    snapshot->revision = fh_world_revision(server->level.world);
    snapshot->pawn = player->actor->id;
    memcpy(snapshot->state.words, player->actor->state.words,
           fh_delta_bytes(&server->codecs.state));
    snapshot->receipt = fh_inbox_receipt(&player->inbox, fh_server_now(server));

    double frames = (double)(server->frame - player->sent_frame);
    player->interval_frames += (frames - player->interval_frames) / 8;
    double ticks = player->interval_frames * server->def.tick_rate / server->def.snapshot_rate;
    snapshot->interval_ticks = (int)fmin(ceil(ticks - 0.25), FH_MAX_TICK_RATE);
}

/* How much of the past and the future the own pawn's part holds. */
typedef struct detail {
    int feed_ticks, events, coming_orders;
} detail;

static void fill_own(fh_composer *composer, detail wanted) {
    const fh_server *server = composer->server;
    const fh_player *player = composer->player;
    fh_snapshot *snapshot = &composer->snapshot;
    snapshot->event_count = 0;
    snapshot->own_events =
        fh_compose_events(composer, player->actor, player->acked_tick, wanted.events, true);

    fh_feed *feed = &snapshot->feed;
    bool all = server->tick - player->acked_tick <= (fh_tick)wanted.feed_ticks;
    fh_ledger_fill(&player->ledger,
                   all ? player->acked_tick : server->tick - (fh_tick)wanted.feed_ticks,
                   server->tick, feed);
    const fh_schedule *schedule = &player->actor->schedule;
    for (int i = 0; i < schedule->count && i < wanted.coming_orders; i++) {
        int64_t ahead = fh_ticks_between(server->tick, schedule->waiting[i].tick);
        if (ahead > fh_player_notice_ticks(server, player) + server->def.tick_rate) {
            break;
        }
        fh_scheduled_order *order = &feed->orders[feed->order_count++];
        *order = schedule->waiting[i];
        order->tick = ahead < 0 ? server->tick : order->tick;
    }
}

/* The state always fits. Of the rest, what the client needs least gives way first: it loses at
 * worst the notice of an order, then the proof of a cause, then old events. */
static fh_stream *write_own(fh_composer *composer, fh_datagram *datagram) {
    fh_snapshot *snapshot = &composer->snapshot;
    detail wanted = {FH_MAX_FEED_TICKS, FH_MAX_PAWN_EVENTS, FH_MAX_SCHEDULED_ORDERS};
    for (;;) {
        fill_own(composer, wanted);
        fh_stream *stream = fh_datagram_begin(datagram);
        fh_code_kind(stream, FH_DATAGRAM_SNAPSHOT);
        fh_code_snapshot_head(stream, snapshot);
        fh_code_snapshot_own(stream, &composer->past, snapshot);
        if (fh_stream_bits_written(stream) <= MAX_BITS - LEAST_OTHER_BITS || wanted.events == 0) {
            return stream;
        }
        if (wanted.coming_orders > 0) {
            wanted.coming_orders /= 2;
        } else if (snapshot->feed.count > 0) {
            wanted.feed_ticks = snapshot->feed.count / 2;
        } else {
            wanted.events /= 2;
        }
    }
}

static void remember(const fh_composer *composer) {
    const fh_server *server = composer->server;
    fh_player *player = composer->player;
    const fh_snapshot *snapshot = &composer->snapshot;
    fh_sent_snapshot *sent = &player->sent[fh_frame_place(server, server->frame)];
    fh_snapshot_summarise(snapshot, &sent->summary);
    sent->at = fh_server_seconds(server);
    sent->acked = false;
    sent->gone_count = snapshot->gone_count;
    memcpy(sent->gone, snapshot->gone, sizeof sent->gone);
    player->sent_frame = server->frame;
    player->counts.snapshots++;
    fh_throttle_spend(&player->throttle, player->outgoing_size);
}

/* Leaves the snapshot sealed in the player's `outgoing`, unless its link has no room for one. */
static void compose(fh_composer *composer, fh_player *player) {
    const fh_server *server = composer->server;
    int credit = fh_throttle_credit(&player->throttle, fh_server_seconds(server));
    if (credit < 0) {
        return;
    }
    const fh_sent_snapshot *baseline = fh_snapshot_sent(server, player, player->acked_frame);
    composer->player = player;
    composer->past = (fh_snapshot_past){.codecs = &server->codecs,
                                        .baseline = baseline ? &baseline->summary : NULL,
                                        .exact = past_exact,
                                        .user = composer};
    fill_head(composer);
    fh_stream *stream = write_own(composer, &player->outgoing);

    int least = (int)fh_stream_bits_written(stream) + LEAST_OTHER_BITS;
    int limit = credit * 8 > least ? credit * 8 : least;
    limit = limit < MAX_BITS ? limit : MAX_BITS;
    absorb_acknowledgements(server, player);
    fh_compose_look(composer);
    fh_compose_companions(composer, stream, limit - LEAST_OTHER_BITS);
    fh_compose_sightings(composer, stream, limit, MAX_BITS);
    player->outgoing_size = fh_connection_seal(&player->guest->connection, &player->outgoing);
    remember(composer);
}

/* Neighbours see the same pawns, so going through them by place keeps those in the cache. */
static fh_actor *actor_by_place(const fh_server *server, int at) {
    return server->slots[server->grid.sorted[at].slot];
}

/* Players take turns, so that each frame does an equal share. */
static bool sits_out(const fh_server *server, const fh_actor *actor) {
    return actor->player->interest.watches.count > FH_MAX_SIGHTINGS &&
           (server->frame + actor->id) % server->crowded_interval != 0;
}

static void prefetch_rings(const fh_server *server, const fh_actor *actor) {
    size_t bytes = fh_delta_bytes(&server->codecs.state);
    const fh_player *player = actor->player;
    fh_prefetch(exact_words(server, actor, server->frame), bytes);
    if (!player || sits_out(server, actor)) {
        return;
    }
    const fh_list *watches = &player->interest.watches;
    size_t usual = watches->count < USUAL_WATCHES ? (size_t)watches->count : USUAL_WATCHES;
    size_t sent_bytes =
        offsetof(fh_sent_snapshot, summary.sighted) + usual * sizeof(struct fh_sighted);
    fh_prefetch(exact_words(server, actor, player->acked_frame), bytes);
    fh_prefetch(&player->sent[fh_frame_place(server, player->acked_frame)], sent_bytes);
    fh_prefetch(&player->sent[fh_frame_place(server, server->frame)], sent_bytes);
    fh_prefetch(watches->items, usual * sizeof(fh_watch));
    fh_prefetch(player->guest, player->guest ? offsetof(fh_guest, origin) : 0);
    fh_prefetch(player->outgoing.bytes, sent_bytes);
    fh_ledger_prefetch(&player->ledger, player->acked_tick, server->tick);
}

/* Each stage follows pointers that the one before has fetched. */
static void prefetch_after(const fh_server *server, int at, int end) {
    if (at + 3 < end) {
        fh_prefetch_line(actor_by_place(server, at + 3));
    }
    if (at + 2 < end) {
        const fh_actor *actor = actor_by_place(server, at + 2);
        fh_prefetch(actor->state.words, fh_delta_bytes(&server->codecs.state));
        fh_prefetch_line(&actor->schedule.count);
        if (actor->player) {
            fh_player_prefetch(actor->player);
        }
    }
    if (at + 1 < end) {
        prefetch_rings(server, actor_by_place(server, at + 1));
    }
}

static void compose_some(void *user, int hand, int first, int end) {
    const fh_server *server = user;
    for (int i = first; i < end; i++) {
        prefetch_after(server, i, end);
        const fh_actor *actor = actor_by_place(server, i);
        /* No baseline is in this frame's place, so no other thread is reading it. */
        memcpy(exact_words(server, actor, server->frame), actor->state.words,
               fh_delta_bytes(&server->codecs.state));
        fh_player *player = actor->player;
        if (player && player->guest && player->guest->stage == FH_CONNECTION_PLAYING &&
            !sits_out(server, actor)) {
            compose(server->hands[hand].composer, player);
        }
    }
}

/* Keeps the pawns as they are in this frame, for all snapshots to be made from. */
static void capture_some(void *user, int hand, int first, int end) {
    (void)hand;
    const fh_server *server = user;
    for (int i = first; i < end; i++) {
        const fh_actor *actor = server->actors[i];
        int slot = fh_slot_of(actor->id);
        fh_coarsen(&server->codecs, actor->id, &actor->state,
                   fh_coarse_at(server, server->frame, slot));
        server->sights[slot] =
            (fh_sight){actor->state.core.watching ? 0 : actor->id, actor->shared_events_until};
        server->grid.added[i] = (fh_grid_entry){actor->state.core.position, slot};
    }
}

/* Returns how many pawns the connected players have in view, added up. */
static uint64_t post_snapshots(const fh_server *server) {
    uint64_t watches = 0;
    for (int i = 0; i < server->actor_count; i++) {
        const fh_player *coming =
            i + 2 < server->actor_count ? server->actors[i + 2]->player : NULL;
        if (coming) {
            fh_prefetch(coming, offsetof(fh_player, ledger));
            fh_prefetch(coming->outgoing.bytes, 2 * FH_CACHE_LINE);
        }
        fh_player *player = server->actors[i]->player;
        watches += player && player->guest ? (uint64_t)player->interest.watches.count : 0;
        if (player && player->guest && player->outgoing_size > 0) {
            fh_connection *connection = &player->guest->connection;
            fh_connection_post(connection, &player->outgoing, player->outgoing_size);
            fh_connection_meter(connection, &player->counts.bytes_sent,
                                &player->counts.bytes_received);
            player->outgoing_size = 0;
        }
    }
    return watches;
}

void fh_snapshots_send(fh_server *server) {
    /* The work of a crowd grows with its square. It is counted, not timed, so a match repeats. */
    uint64_t rate = (uint64_t)server->def.snapshot_rate;
    uint64_t interval = 1 + server->watches * rate / FH_MAX_WATCHES_A_SECOND;
    uint64_t longest = rate / FH_MIN_SNAPSHOT_RATE;
    server->crowded_interval = interval < longest ? interval : longest;

    server->frame++;
    fh_crew_run(server->crew, capture_some, server, server->actor_count);
    fh_pawn_grid_sort(&server->grid, server->actor_count);
    fh_crew_run(server->crew, compose_some, server, server->actor_count);
    server->watches = post_snapshots(server);
}

#include "server/internal.h"

#include "shared/mover/rules.h"

#include <string.h>

enum {
    /* For the counts and presence bits that an empty list of others still takes. */
    LIST_BITS = FH_MAX_SIGHTINGS + 48,
    /* However thin the link, a snapshot has this much room for others. */
    LEAST_OTHER_BITS = 80 * 8,
    MAX_BITS = FH_MAX_PAYLOAD_BYTES * 8 - LIST_BITS,
};

static size_t place_of(const fh_server *server, uint64_t frame) {
    return (size_t)(frame % (uint64_t)server->baseline_frames);
}

static int32_t *exact_words(const fh_server *server, const fh_actor *actor, uint64_t frame) {
    return actor->exact + place_of(server, frame) * (size_t)server->codecs.state.layout.count;
}

int32_t *fh_actor_coarse(const fh_server *server, const fh_actor *actor, uint64_t frame) {
    return actor->coarse + place_of(server, frame) * (size_t)server->codecs.coarse.layout.count;
}

static const int32_t *past_exact(void *user, uint64_t frame, fh_pawn_id pawn) {
    const fh_server *server = user;
    return exact_words(server, server->slots[fh_slot_of(pawn)], frame);
}

static const int32_t *past_coarse(void *user, uint64_t frame, int slot) {
    const fh_server *server = user;
    return fh_actor_coarse(server, server->slots[slot], frame);
}

const fh_sent_snapshot *fh_snapshot_sent(const fh_server *server, const fh_player *player,
                                         uint64_t frame) {
    const fh_sent_snapshot *sent = &player->sent[place_of(server, frame)];
    bool held = frame >= player->first_frame && sent->summary.frame == frame &&
                server->frame - frame < (uint64_t)server->baseline_frames;
    return held ? sent : NULL;
}

void fh_snapshots_restart(fh_server *server, fh_player *player) {
    player->first_frame = server->frame + 1;
    player->sent_frame = server->frame;
    player->acked_frame = 0;
    player->acked_tick = server->tick;
    player->ledger.from = server->tick;
    player->interval_frames = 1;
    fh_interest_clear(&player->interest);
}

void fh_snapshots_acknowledge(fh_server *server, fh_player *player, const fh_inputs *inputs) {
    uint64_t frame = fh_widen(inputs->acked_frame, server->frame);
    if (frame <= player->acked_frame || frame < player->first_frame || frame > server->frame) {
        return;
    }
    player->acked_frame = frame;
    const fh_sent_snapshot *sent = fh_snapshot_sent(server, player, frame);
    double now = fh_server_seconds(server);
    double sent_at =
        sent ? sent->at : now - (double)(server->frame - frame) / server->def.snapshot_rate;
    fh_throttle_sample(&player->throttle, sent_at, now, inputs->loss / 16.0);
    if (!sent) {
        return;
    }
    const fh_snapshot_summary *summary = &sent->summary;
    player->acked_tick = summary->tick;
    for (int i = 0; i < summary->slot_count; i++) {
        fh_interest_acknowledge(&player->interest, summary->slots[i], frame, summary->tick);
    }
    for (int i = 0; i < sent->gone_count; i++) {
        fh_interest_acknowledge(&player->interest, sent->gone[i], frame, summary->tick);
    }
}

fh_event_span fh_snapshot_add_events(fh_server *server, const fh_actor *actor, fh_tick from,
                                     int limit, bool for_owner) {
    fh_snapshot *snapshot = &server->scratch.snapshot;
    int room = FH_MAX_SNAPSHOT_EVENTS - snapshot->event_count;
    limit = limit < room ? limit : room;
    const fh_timed_event *found[FH_MAX_PAWN_EVENTS];
    int count = 0;
    for (uint64_t back = 1;
         back <= actor->event_count && back <= FH_MAX_PAWN_EVENTS && count < limit; back++) {
        const fh_timed_event *timed =
            &actor->events[(actor->event_count - back) % FH_MAX_PAWN_EVENTS];
        if (timed->tick < from ||
            server->tick - timed->tick > (fh_tick)(FH_HISTORY_SECONDS * server->def.tick_rate)) {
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

static void fill_head(fh_server *server, fh_player *player, const fh_snapshot_past *past) {
    fh_snapshot *snapshot = &server->scratch.snapshot;
    snapshot->epoch = server->epoch;
    snapshot->frame = server->frame;
    snapshot->low_frame = (uint16_t)server->frame;
    snapshot->age = past->baseline ? (uint8_t)(server->frame - past->baseline->frame) : 0;
    snapshot->tick = server->tick;
    snapshot->revision = fh_world_revision(server->level.world);
    snapshot->pawn = player->actor->id;
    snapshot->state = player->actor->state;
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

static void fill_own(fh_server *server, const fh_player *player, detail wanted) {
    fh_snapshot *snapshot = &server->scratch.snapshot;
    snapshot->event_count = 0;
    snapshot->own_events =
        fh_snapshot_add_events(server, player->actor, player->acked_tick, wanted.events, true);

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
static fh_stream *write_own(fh_server *server, const fh_player *player,
                            const fh_snapshot_past *past, fh_datagram *datagram) {
    fh_snapshot *snapshot = &server->scratch.snapshot;
    detail wanted = {FH_MAX_FEED_TICKS, FH_MAX_PAWN_EVENTS, FH_MAX_SCHEDULED_ORDERS};
    for (;;) {
        fill_own(server, player, wanted);
        fh_stream *stream = fh_datagram_begin(datagram);
        fh_code_kind(stream, FH_DATAGRAM_SNAPSHOT);
        fh_code_snapshot_head(stream, snapshot);
        fh_code_snapshot_own(stream, past, snapshot);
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

static void remember(fh_server *server, fh_player *player, size_t size) {
    const fh_snapshot *snapshot = &server->scratch.snapshot;
    fh_sent_snapshot *sent = &player->sent[place_of(server, server->frame)];
    fh_snapshot_summarise(snapshot, &sent->summary);
    sent->at = fh_server_seconds(server);
    sent->gone_count = snapshot->gone_count;
    memcpy(sent->gone, snapshot->gone, sizeof sent->gone);
    player->sent_frame = server->frame;
    player->counts.snapshots++;
    fh_throttle_spend(&player->throttle, size);
    fh_connection_meter(&player->guest->connection, &player->counts.bytes_sent, &player->counts.bytes_received);
}

static void send_snapshot(fh_server *server, fh_player *player) {
    int credit = fh_throttle_credit(&player->throttle, fh_server_seconds(server));
    if (credit < 0) {
        return;
    }
    const fh_sent_snapshot *baseline = fh_snapshot_sent(server, player, player->acked_frame);
    fh_snapshot_past past = {&server->codecs, baseline ? &baseline->summary : NULL, past_exact,
                             past_coarse, server};
    fill_head(server, player, &past);
    fh_datagram datagram;
    fh_stream *stream = write_own(server, player, &past, &datagram);

    int used = (int)fh_stream_bits_written(stream);
    int room = (int)fmin(MAX_BITS - used, fmax(credit * 8 - used, LEAST_OTHER_BITS));
    int spare = MAX_BITS - used - room;
    fh_others_look(server, player);
    room -= fh_others_add_companions(server, player, &past, room - LEAST_OTHER_BITS);
    fh_others_add_sightings(server, player, &past, room, spare);
    fh_code_snapshot_others(stream, &past, &server->scratch.snapshot);
    remember(server, player, fh_connection_send(&player->guest->connection, &datagram));
}

void fh_snapshots_send(fh_server *server) {
    server->frame++;
    fh_pawn_grid_clear(&server->grid);
    for (int i = 0; i < server->actor_count; i++) {
        const fh_actor *actor = server->actors[i];
        memcpy(exact_words(server, actor, server->frame), actor->state.words,
               fh_delta_bytes(&server->codecs.state));
        fh_coarsen(&server->codecs, actor->id, &actor->state,
                   fh_actor_coarse(server, actor, server->frame));
        fh_pawn_grid_add(&server->grid, fh_slot_of(actor->id), actor->state.core.position);
    }
    for (int i = 0; i < server->actor_count; i++) {
        fh_player *player = server->actors[i]->player;
        if (player && player->guest && player->guest->stage == FH_STAGE_PLAYING) {
            send_snapshot(server, player);
        }
    }
}

#include "server/internal.h"

#include "shared/base/report.h"

#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>

static void announce(fh_server *server, const fh_player *player, fh_presence presence,
                     fh_reason reason) {
    static const char *const verbs[] = {"joined", "dropped", "is back", "left"};
    const fh_actor *actor = player->actor;
    char why[256] = "";
    if (reason != FH_REASON_NONE) {
        (void)snprintf(why, sizeof why, ": %s (%s)", fh_reason_text(reason),
                       fh_reason_name(reason));
    }
    /* The name comes last, so that it cannot pass for any other part of the line. */
    fh_log(server->def.logger, FH_LOG_INFO, "player %u at %s:%d %s%s; name \"%s\"", actor->id,
           player->origin.host, player->origin.port, verbs[presence], why, actor->name);
    if (server->def.on_player) {
        fh_player_notice notice = {presence, actor->id, actor->name, reason, server};
        server->def.on_player(server->def.user, &notice);
    }
}

fh_player *fh_player_with_ticket(const fh_server *server, const fh_ticket *ticket) {
    for (int i = 0; i < server->actor_count; i++) {
        fh_player *player = server->actors[i]->player;
        if (player && !player->leaving &&
            sodium_memcmp(&player->ticket, ticket, sizeof *ticket) == 0) {
            return player;
        }
    }
    return NULL;
}

void fh_player_free(fh_server *server, fh_player *player) {
    if (!player) {
        return;
    }
    fh_add_counts(&server->stats.counts, &player->counts);
    fh_inbox_free(&player->inbox);
    fh_ledger_free(&player->ledger);
    fh_interest_free(&player->interest);
    free(player->sent);
    free(player);
}

static fh_player *new_player(fh_server *server, const fh_guest *guest) {
    fh_player *player = calloc(1, sizeof *player);
    if (!player) {
        return NULL;
    }
    player->ticket = guest->ticket;
    player->origin = guest->origin;
    player->sent = calloc((size_t)server->baseline_frames, sizeof *player->sent);
    if (!player->sent || !fh_inbox_init(&player->inbox, server->rules, server->def.tick_rate) ||
        !fh_ledger_init(&player->ledger, server->rules, server->def.tick_rate)) {
        fh_player_free(server, player);
        return NULL;
    }
    return fh_actor_add(server, guest->name, player, fh_next_spawn(server), NULL) ? player : NULL;
}

void fh_player_begin(fh_server *server, fh_guest *guest) {
    bool is_new = !guest->player;
    if (is_new) {
        guest->player = new_player(server, guest);
    }
    fh_player *player = guest->player;
    if (!player) {
        bool full = server->actor_count == server->slot_count;
        fh_guest_dismiss(server, guest, full ? FH_REASON_FULL : FH_REASON_FAILURE);
        return;
    }
    player->guest = guest;
    guest->stage = FH_CONNECTION_PLAYING;
    fh_inbox_clear(&player->inbox);
    fh_snapshots_restart(server, player);
    if (guest->has_played) {
        return;
    }
    guest->has_played = true;
    fh_gate_seat(&server->gate, &guest->ticket);
    player->throttle = fh_throttle_start(server->def.max_bytes_a_second, guest->handshake_rtt,
                                         fh_server_seconds(server));
    *(is_new ? &server->stats.joins : &server->stats.resumes) += 1;
    announce(server, player, is_new ? FH_PLAYER_JOINED : FH_PLAYER_RESUMED, FH_REASON_NONE);
}

static void leave(fh_server *server, fh_player *player, fh_reason reason) {
    if (!player->leaving) {
        player->leaving = true;
        announce(server, player, FH_PLAYER_LEFT, reason);
        fh_actor_remove(server, player->actor);
    }
}

void fh_player_part(fh_server *server, fh_player *player, fh_reason reason) {
    bool was_playing = player->guest && player->guest->has_played;
    player->guest = NULL;
    server->next_expiry = 0;
    fh_inbox_clear(&player->inbox);
    if (!fh_reason_keeps_pawn(reason)) {
        leave(server, player, reason);
    } else if (was_playing) {
        player->dropped_at = fh_server_seconds(server);
        server->stats.drops++;
        announce(server, player, FH_PLAYER_DROPPED, reason);
    }
}

void fh_players_expire(fh_server *server) {
    double now = fh_server_seconds(server);
    if (now < server->next_expiry) {
        return;
    }
    server->next_expiry = INFINITY;
    for (int i = 0; i < server->actor_count; i++) {
        fh_player *player = server->actors[i]->player;
        if (!player || player->guest) {
            continue;
        }
        double expiry = player->dropped_at + server->def.grace_seconds;
        if (expiry <= now) {
            leave(server, player, FH_REASON_TIMED_OUT);
        } else {
            server->next_expiry = fmin(server->next_expiry, expiry);
        }
    }
}

void fh_player_expect_inputs(const fh_server *server, const fh_player *player) {
    const fh_inbox *inbox = &player->inbox;
    fh_inbox_prefetch(inbox, inbox->run_to, inbox->run_to + 1);
    fh_inbox_prefetch(inbox, inbox->baseline, inbox->baseline + 3);
    const fh_sent_snapshot *next = &player->sent[fh_frame_place(server, player->acked_frame + 1)];
    fh_prefetch(next, offsetof(fh_sent_snapshot, summary.sighted));
}

bool fh_player_read_inputs(fh_server *server, fh_player *player, fh_stream *stream, bool newest) {
    fh_inputs *inputs = &server->scratch.inputs;
    fh_inbox *inbox = &player->inbox;
    fh_code_inputs_head(stream, inputs);
    fh_tick tick = fh_widen(inputs->newest_tick, server->tick);
    if (stream->failed || tick + 1 < (fh_tick)inputs->count) {
        return false;
    }
    bool restarts = inbox->receipt.any && inputs->generation != inbox->receipt.generation;
    const int32_t *baseline =
        inputs->baseline_age ? fh_inbox_find(inbox, tick - (fh_tick)inputs->baseline_age) : NULL;
    bool outdated = inputs->epoch != (server->epoch & FH_NIBBLE_MASK) || (restarts && !newest) ||
                    (inputs->baseline_age && !baseline);
    if (outdated) {
        return true;
    }
    fh_code_inputs_body(stream, &server->codecs, baseline, inputs);
    if (!fh_stream_ended(stream)) {
        return false;
    }
    if (restarts) {
        fh_inbox_clear(inbox);
        fh_ledger_disown(&player->ledger);
    }
    fh_inbox_put(inbox, inputs, tick, fh_server_now(server), &player->counts);
    if (newest) {
        player->companions_wanted = server->def.reveal_state ? inputs->companions : 0;
    }
    fh_snapshots_acknowledge(server, player, inputs);
    return true;
}

/* The client is ahead by its round trip and its inputs' wait. The rest allows for lost snapshots.
 */
int fh_player_notice_ticks(const fh_server *server, const fh_player *player) {
    const fh_receipt *receipt = &player->inbox.receipt;
    if (!receipt->has_newest) {
        return 0;
    }
    double wait = fmax(0, (double)fh_ticks_between(server->tick, receipt->newest));
    double seconds = player->throttle.rtt + 4 * player->throttle.jitter +
                     4 * player->interval_frames / server->def.snapshot_rate;
    return (int)ceil(wait + seconds * server->def.tick_rate) + 2;
}

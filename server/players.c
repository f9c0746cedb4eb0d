#include "server/internal.h"

#include "shared/base/report.h"

#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>

static void announce(fh_server *server, const fh_player *player, fh_presence presence,
                     fh_reason reason) {
    static const char *const verbs[] = {"joined", "dropped", "is back", "left"};
    const fh_match_pawn *server_pawn = player->server_pawn;
    char why[256] = "";
    if (reason != FH_REASON_NONE) {
        (void)snprintf(why, sizeof why, ": %s (%s)", fh_reason_text(reason),
                       fh_reason_name(reason));
    }
    /* The name comes last, so that it cannot pass for any other part of the line. */
    fh_log(server->def.logger, FH_LOG_INFO, "player %u at %s:%d %s%s; name \"%s\"", server_pawn->id,
           player->origin.host, player->origin.port, verbs[presence], why, server_pawn->name);
    if (server->def.on_player) {
        fh_player_notice notice = {presence, server_pawn->id, server_pawn->name, reason, server};
        server->def.on_player(server->def.user, &notice);
    }
}

fh_player *fh_player_with_ticket(const fh_server *server, const fh_ticket *ticket) {
    for (int i = 0; i < server->pawn_count; i++) {
        fh_player *player = server->server_pawns[i]->player;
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
    fh_input_buffer_free(&player->input_buffer);
    fh_external_history_free(&player->external_history);
    fh_relevancy_free(&player->relevancy);
    free(player->sent);
    free(player);
}

static fh_player *new_player(fh_server *server, const fh_connection *connection) {
    fh_player *player = calloc(1, sizeof *player);
    if (!player) {
        return NULL;
    }
    player->ticket = connection->ticket;
    player->origin = connection->origin;
    player->sent = calloc((size_t)server->baseline_window, sizeof *player->sent);
    if (!player->sent ||
        !fh_input_buffer_init(&player->input_buffer, server->rules, server->def.tick_rate) ||
        !fh_external_history_init(&player->external_history, server->rules,
                                  server->def.tick_rate)) {
        fh_player_free(server, player);
        return NULL;
    }
    return fh_match_pawn_add(server, connection->name, player, fh_next_spawn(server), NULL) ? player
                                                                                            : NULL;
}

void fh_player_begin(fh_server *server, fh_connection *connection) {
    bool is_new = !connection->player;
    if (is_new) {
        connection->player = new_player(server, connection);
    }
    fh_player *player = connection->player;
    if (!player) {
        bool full = server->pawn_count == server->slot_count;
        fh_connection_dismiss(server, connection, full ? FH_REASON_FULL : FH_REASON_FAILURE);
        return;
    }
    player->connection = connection;
    connection->stage = FH_CONNECTION_PLAYING;
    fh_input_buffer_clear(&player->input_buffer);
    fh_snapshots_restart(server, player);
    if (connection->has_played) {
        return;
    }
    connection->has_played = true;
    fh_auth_seat(&server->auth, &connection->ticket);
    player->throttle = fh_throttle_start(server->def.max_bytes_a_second, connection->handshake_rtt,
                                         fh_server_seconds(server));
    *(is_new ? &server->stats.joins : &server->stats.resumes) += 1;
    announce(server, player, is_new ? FH_PLAYER_JOINED : FH_PLAYER_RESUMED, FH_REASON_NONE);
}

static void leave(fh_server *server, fh_player *player, fh_reason reason) {
    if (!player->leaving) {
        player->leaving = true;
        announce(server, player, FH_PLAYER_LEFT, reason);
        fh_match_pawn_remove(server, player->server_pawn);
    }
}

void fh_player_part(fh_server *server, fh_player *player, fh_reason reason) {
    bool was_playing = player->connection && player->connection->has_played;
    player->connection = NULL;
    server->next_expiry = 0;
    fh_input_buffer_clear(&player->input_buffer);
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
    for (int i = 0; i < server->pawn_count; i++) {
        fh_player *player = server->server_pawns[i]->player;
        if (!player || player->connection) {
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
    const fh_input_buffer *input_buffer = &player->input_buffer;
    fh_input_buffer_prefetch(input_buffer, input_buffer->run_to, input_buffer->run_to + 1);
    fh_input_buffer_prefetch(input_buffer, input_buffer->baseline, input_buffer->baseline + 3);
    const fh_sent_snapshot *next =
        &player->sent[fh_sequence_place(server, player->acked_sequence + 1)];
    fh_prefetch(next, offsetof(fh_sent_snapshot, summary.updated));
}

bool fh_player_read_inputs(fh_server *server, fh_player *player, fh_stream *stream, bool newest) {
    fh_inputs *inputs = &server->scratch.inputs;
    fh_input_buffer *input_buffer = &player->input_buffer;
    fh_code_inputs_head(stream, inputs);
    fh_tick tick = fh_widen(inputs->newest_tick, server->tick);
    if (stream->failed || tick + 1 < (fh_tick)inputs->count) {
        return false;
    }
    bool restarts = input_buffer->ack.any && inputs->generation != input_buffer->ack.generation;
    const int32_t *baseline =
        inputs->baseline_age
            ? fh_input_buffer_find(input_buffer, tick - (fh_tick)inputs->baseline_age)
            : NULL;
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
        fh_input_buffer_clear(input_buffer);
        fh_external_history_disown(&player->external_history);
    }
    fh_input_buffer_put(input_buffer, inputs, tick, fh_server_now(server), &player->counts);
    if (newest) {
        player->predicted_remotes_wanted = server->def.reveal_state ? inputs->predicted_remotes : 0;
    }
    fh_snapshots_acknowledge(server, player, inputs);
    return true;
}

/* The client is ahead by its round trip and its inputs' wait. The rest allows for lost snapshots.
 */
int fh_player_notice_ticks(const fh_server *server, const fh_player *player) {
    const fh_input_ack *ack = &player->input_buffer.ack;
    if (!ack->has_newest) {
        return 0;
    }
    double wait = fmax(0, (double)fh_ticks_between(server->tick, ack->newest));
    double seconds = player->throttle.rtt + 4 * player->throttle.jitter +
                     4 * player->interval_snapshots / server->def.snapshot_rate;
    return (int)ceil(wait + seconds * server->def.tick_rate) + 2;
}

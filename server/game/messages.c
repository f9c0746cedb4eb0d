/* A game's messages, to and from players. Each player's are rationed on their own, so that a flood
 * in either direction holds up nobody else. */
#include "server/game/internal.h"
#include "shared/base/report.h"

#include <sodium.h>

static fh_reliable_channel *channel_of(const fh_server *server, fh_match_pawn *server_pawn) {
    fh_extras *extras = fh_extras_of(server_pawn);
    if (!extras) {
        return NULL;
    }
    fh_reliable_channel *channel = &extras->channel;
    if (channel->series == 0) {
        channel->series = randombytes_random() | 1U << 31;
    }
    fh_bucket_refill(&channel->bucket,
                     fh_byte_rate(server_pawn->player->throttle.allowance * FH_MESSAGES_SHARE),
                     fh_server_seconds(server));
    return channel;
}

static bool post(fh_server *server, fh_match_pawn *server_pawn, fh_packed_message *packed,
                 fh_error *error) {
    fh_reliable_channel *channel = channel_of(server, server_pawn);
    if (!channel) {
        return fh_fail_memory(error);
    }
    double credit = channel->bucket.tokens;
    if (!fh_reliable_channel_post(channel, fh_session_of(server_pawn), packed, &server->game->stats,
                                  error)) {
        fh_error_prefix(error, "player %u", server_pawn->id);
        return false;
    }
    server_pawn->extras->owed_bytes += credit - channel->bucket.tokens;
    return true;
}

bool fh_server_send(fh_server *server, fh_pawn_id to, const fh_message *message, fh_error *error) {
    fh_match_pawn *only = to ? fh_find_player(server, to, error) : NULL;
    fh_packed_message packed;
    if ((to && !only) ||
        !fh_message_pack(&server->game->catalog, message, server->tick, &packed, error) ||
        (only && !post(server, only, &packed, error))) {
        return false;
    }
    bool reached_all = true;
    for (int i = 0; !only && i < server->pawn_count; i++) {
        fh_match_pawn *server_pawn = server->server_pawns[i];
        if (server_pawn->player && !server_pawn->removed) {
            reached_all &= post(server, server_pawn, &packed, error);
        }
    }
    fh_message sent = {message->type, message->data, message->bytes, message->size, 0,
                       server->tick};
    FH_PROBE(server, message, &sent, to);
    return reached_all;
}

void fh_messages_flush(fh_server *server, fh_match_pawn *server_pawn) {
    fh_session *session = fh_session_of(server_pawn);
    fh_reliable_channel *channel = session ? channel_of(server, server_pawn) : NULL;
    if (!channel) {
        return;
    }
    double credit = channel->bucket.tokens;
    if (!session->carries_messages) {
        fh_reliable_channel_greet(channel, session);
    }
    fh_reliable_channel_flush(channel, session);
    server_pawn->extras->owed_bytes += credit - channel->bucket.tokens;
}

int fh_server_messages_waiting(const fh_server *server, fh_pawn_id pawn) {
    const fh_match_pawn *server_pawn = fh_match_pawn_find(server, pawn, NULL);
    return server_pawn && server_pawn->extras ? server_pawn->extras->channel.waiting.count : 0;
}

/* ---- Receiving ---- */

/* False if it is not one that a player may send. */
static bool hand_over(fh_server *server, const fh_match_pawn *server_pawn,
                      const fh_packed_message *packed) {
    fh_unpacked_message opened;
    if (!fh_message_unpack(&server->game->catalog, packed, &opened) ||
        !opened.message.type->from_players) {
        return false;
    }
    opened.message.sender = server_pawn->id;
    server->game->stats.messages_received++;
    FH_PROBE(server, message, &opened.message, 0);
    if (server->def.on_message) {
        server->def.on_message(server->def.user, server, &opened.message);
    }
    return true;
}

static void start_counting(const fh_server *server, fh_extras *extras) {
    if (extras->counted_tick != server->tick) {
        extras->counted_tick = server->tick;
        extras->reliable_count = extras->unreliable_count = 0;
    }
}

bool fh_messages_read_unreliable(fh_server *server, fh_match_pawn *server_pawn, fh_stream *stream) {
    fh_extras *extras = server_pawn->extras;
    if (!extras) {
        return false;
    }
    start_counting(server, extras);
    if (++extras->unreliable_count > FH_MAX_GAME_MESSAGES_A_TICK) {
        server->game->stats.messages_dropped++;
        return true;
    }
    fh_packed_message packed = {0};
    fh_code_packed_message(stream, &packed);
    return fh_stream_ended(stream) && hand_over(server, server_pawn, &packed);
}

void fh_messages_deliver(fh_server *server, fh_match_pawn *server_pawn) {
    fh_extras *extras = server_pawn->extras;
    if (!extras) {
        return;
    }
    start_counting(server, extras);
    for (fh_packed_message packed; !server_pawn->removed &&
                                   extras->reliable_count < FH_MAX_GAME_MESSAGES_A_TICK &&
                                   fh_reliable_channel_next(&extras->channel, &packed);) {
        extras->reliable_count++;
        if (!hand_over(server, server_pawn, &packed)) {
            server->stats.malformed++;
            if (server_pawn->player->connection) {
                fh_connection_dismiss(server, server_pawn->player->connection,
                                      FH_REASON_BAD_MESSAGE);
            }
        }
    }
}

bool fh_game_read_control(fh_server *server, fh_connection *connection, const fh_control *control) {
    if (!connection->session.carries_messages) {
        return false;
    }
    fh_match_pawn *server_pawn = connection->player->server_pawn;
    if (!fh_reliable_channel_receive(&server_pawn->extras->channel, &connection->session, control,
                                     &server->game->stats)) {
        return false;
    }
    fh_messages_deliver(server, server_pawn);
    return true;
}

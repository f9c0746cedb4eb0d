#include "server/connection/messages.h"

#include "shared/base/report.h"

#include <sodium.h>

/* ---- Sending ---- */

/* Returns the bytes that may be sent. */
static double prepare_channel(const fh_match *match, fh_player *player) {
    if (player->messages.series == 0) {
        player->messages.series = randombytes_random() | 1U << 31;
    }
    return fh_bucket_refill(&player->messages.bucket,
                            fh_byte_rate(player->throttle.allowance * FH_MESSAGES_SHARE),
                            fh_match_seconds(match));
}

static bool post(fh_match *match, fh_player *player, fh_packed_message *packed, fh_error *error) {
    double room = prepare_channel(match, player);
    if (!fh_reliable_channel_post(&player->messages, player->session, packed, &match->game_stats,
                                  error)) {
        fh_error_prefix(error, "player %u", player->pawn->sim.id);
        return false;
    }
    player->owed_bytes += room - player->messages.bucket.tokens;
    return true;
}

bool fh_messages_send(fh_match *match, fh_pawn_id to, const fh_message *message, fh_error *error) {
    fh_player *only = to ? fh_player_find(match, to, error) : NULL;
    fh_packed_message packed;
    if ((to && !only) || !fh_message_pack(&match->catalog, message, match->tick, &packed, error) ||
        (only && !post(match, only, &packed, error))) {
        return false;
    }
    bool reached_all = true;
    for (int i = 0; !only && i < match->sim.pawns.count; i++) {
        const fh_match_pawn *pawn = fh_match_pawn_at(match, i);
        if (pawn->player && !pawn->sim.is_removed) {
            reached_all &= post(match, pawn->player, &packed, error);
        }
    }
    fh_message sent = {message->type, message->data, message->bytes, message->size, 0, match->tick};
    FH_SERVER_PROBE(match, message, &sent, to);
    return reached_all;
}

void fh_messages_flush(const fh_match *match, fh_player *player) {
    if (!player->session || match->catalog.messages.count == 0) {
        return;
    }
    double room = prepare_channel(match, player);
    if (!player->session->carries_messages) {
        fh_reliable_channel_greet(&player->messages, player->session);
    }
    fh_reliable_channel_flush(&player->messages, player->session);
    player->owed_bytes += room - player->messages.bucket.tokens;
}

/* ---- Receiving ---- */

/* False if it is not one that a player may send. */
static bool hand_over(fh_match *match, const fh_player *player, const fh_packed_message *packed) {
    fh_unpacked_message unpacked;
    fh_message *message = &unpacked.message;
    if (!fh_message_unpack(&match->catalog, packed, &unpacked) || !message->type->from_players) {
        return false;
    }
    message->sender = player->pawn->sim.id;
    match->game_stats.messages_received++;
    FH_SERVER_PROBE(match, message, message, 0);
    if (match->def.on_message) {
        match->def.on_message(match->def.user, match->server, message);
    }
    if (match->game.server_message) {
        match->game.server_message(match->game_state, match->server, message);
    }
    return true;
}

static void start_counting(const fh_match *match, fh_player *player) {
    if (player->counted_tick != match->tick) {
        player->counted_tick = match->tick;
        player->reliable_count = player->unreliable_count = 0;
    }
}

bool fh_messages_read_unreliable(fh_match *match, fh_player *player, fh_stream *stream) {
    if (match->catalog.messages.count == 0) {
        return false;
    }
    start_counting(match, player);
    if (++player->unreliable_count > FH_MAX_GAME_MESSAGES_A_TICK) {
        match->game_stats.messages_dropped++;
        return true;
    }
    fh_packed_message packed = {0};
    fh_code_packed_message(stream, &packed);
    return fh_stream_ended(stream) && hand_over(match, player, &packed);
}

void fh_messages_deliver(fh_listener *listener, fh_player *player) {
    fh_match *match = listener->match;
    start_counting(match, player);
    for (fh_packed_message packed; !player->pawn->sim.is_removed &&
                                   player->reliable_count < FH_MAX_GAME_MESSAGES_A_TICK &&
                                   fh_reliable_channel_next(&player->messages, &packed);) {
        player->reliable_count++;
        if (!hand_over(match, player, &packed)) {
            match->stats.malformed++;
            if (player->connection) {
                fh_connection_close(listener, player->connection, FH_REASON_BAD_MESSAGE);
            }
        }
    }
}

bool fh_messages_read_reliable(fh_listener *listener, fh_connection *connection,
                               const fh_control *batch) {
    fh_player *player = connection->player;
    if (!connection->session.carries_messages ||
        !fh_reliable_channel_receive(&player->messages, &connection->session, batch,
                                     &listener->match->game_stats)) {
        return false;
    }
    fh_messages_deliver(listener, player);
    return true;
}

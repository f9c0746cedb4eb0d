#include "client/connection/messages.h"

#include "shared/base/report.h"
#include "shared/schema/rules.h"

/* NULL until the server has greeted this connection, which it does once the client plays. */
static fh_session *open_session(fh_client_messages *messages) {
    fh_session *session = &messages->connection->session;
    fh_bucket_refill(&messages->channel.bucket, fh_byte_rate(FH_MAX_MESSAGE_BYTES_A_SECOND),
                     messages->connection->now);
    return session->host && session->carries_messages ? session : NULL;
}

bool fh_client_messages_send(fh_client_messages *messages, const fh_message *message, fh_tick tick,
                             fh_error *error) {
    fh_packed_message packed;
    if (!fh_message_pack(messages->catalog, message, tick, &packed, error)) {
        return false;
    }
    if (!message->type->from_players) {
        return fh_fail(error, FH_ERROR_INVALID,
                       "only the server may send a \"%s\" message: it lacks from_players",
                       message->type->name);
    }
    if (messages->connection->stage == FH_STAGE_CLOSED) {
        return fh_fail(error, FH_ERROR_NETWORK, "the connection has ended");
    }
    return fh_reliable_channel_post(&messages->channel, open_session(messages), &packed,
                                    messages->stats, error);
}

void fh_client_messages_flush(fh_client_messages *messages) {
    if (messages->catalog->messages.count > 0 && open_session(messages)) {
        fh_reliable_channel_flush(&messages->channel, &messages->connection->session);
    }
}

static bool deliver(fh_client_messages *messages, const fh_packed_message *packed) {
    const fh_client_def *def = messages->connection->def;
    fh_unpacked_message unpacked;
    if (!fh_message_unpack(messages->catalog, packed, &unpacked)) {
        return false;
    }
    messages->stats->messages_received++;
    if (def->on_message) {
        def->on_message(def->user, messages->client, &unpacked.message);
    }
    const fh_game *game = fh_rules_game(def->rules);
    if (game->client_message) {
        game->client_message(messages->game_state, messages->client, &unpacked.message);
    }
    return true;
}

bool fh_client_messages_read_reliable(fh_client_messages *messages, const fh_control *control) {
    fh_reliable_channel *channel = &messages->channel;
    bool is_valid = fh_reliable_channel_receive(channel, &messages->connection->session, control,
                                                messages->stats);
    for (fh_packed_message packed; is_valid && fh_reliable_channel_next(channel, &packed);) {
        is_valid = deliver(messages, &packed);
    }
    return is_valid;
}

bool fh_client_messages_read_datagram(fh_client_messages *messages, fh_stream *stream) {
    fh_packed_message packed = {0};
    fh_code_packed_message(stream, &packed);
    return fh_stream_ended(stream) && deliver(messages, &packed);
}

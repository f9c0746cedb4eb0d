/* Setting up for a game, and its messages. */
#include "client/game/internal.h"
#include "shared/base/report.h"

#include <stdlib.h>

/* With inputs, aims and acks, this stays within what a server takes from one client. */
enum { SENDS_A_SECOND = 100 };

bool fh_client_game_create(fh_client *client, fh_error *error) {
    client->play = fh_arena_take(&client->arena, 1, sizeof *client->play);
    if (!client->play) {
        return fh_fail_memory(error);
    }
    client->play->channel.least_cost = FH_MAX_MESSAGE_BYTES_A_SECOND / SENDS_A_SECOND;
    return fh_catalog_init(&client->play->catalog, client->rules, error);
}

void fh_client_game_destroy(fh_client *client) {
    fh_client_game *play = client->play;
    if (play) {
        fh_replicas_clear(client, false);
        fh_reliable_channel_free(&play->channel);
        free(play->aims.pawns.items);
        fh_catalog_free(&play->catalog);
    }
}

void fh_client_game_end_match(fh_client *client) {
    fh_replicas_clear(client, true);
    client->play->aims.is_noted = false;
    client->play->aims.open_count = 0;
}

/* NULL until the server has greeted this connection, which it does once the client plays. */
static fh_session *message_session(fh_client *client) {
    fh_session *session = &client->session;
    fh_bucket_refill(&client->play->channel.bucket, fh_byte_rate(FH_MAX_MESSAGE_BYTES_A_SECOND),
                     client->now);
    return session->host && session->carries_messages ? session : NULL;
}

void fh_client_game_after_update(fh_client *client) {
    fh_client_game *play = client->play;
    if (play->catalog.objects.count > 0 && client->stage == FH_CLIENT_STAGE_PLAY) {
        fh_replicas_update(client);
    }
    if (play->aims.open_count > 0 && client->stage == FH_CLIENT_STAGE_PLAY) {
        fh_aims_send(client);
    }
    if (play->catalog.messages.count > 0 && message_session(client)) {
        fh_reliable_channel_flush(&play->channel, &client->session);
    }
}

bool fh_client_send(fh_client *client, const fh_message *message, fh_error *error) {
    fh_client_game *play = client->play;
    fh_packed_message packed;
    if (!fh_message_pack(&play->catalog, message, fh_is_running(client) ? client->match->head : 0,
                         &packed, error)) {
        return false;
    }
    if (!message->type->from_players) {
        return fh_fail(error, FH_ERROR_INVALID,
                       "only the server may send a \"%s\" message: it lacks from_players",
                       message->type->name);
    }
    if (client->stage == FH_CLIENT_STAGE_CLOSED) {
        return fh_fail(error, FH_ERROR_NETWORK, "the connection has ended");
    }
    return fh_reliable_channel_post(&play->channel, message_session(client), &packed, &play->stats,
                                    error);
}

static bool hand_over(fh_client *client, const fh_packed_message *packed) {
    fh_unpacked_message opened;
    if (!fh_message_unpack(&client->play->catalog, packed, &opened)) {
        return false;
    }
    client->play->stats.messages_received++;
    if (client->def.on_message) {
        client->def.on_message(client->def.user, client, &opened.message);
    }
    return true;
}

bool fh_client_game_read_control(fh_client *client, const fh_control *control) {
    fh_client_game *play = client->play;
    bool sound = client->match && fh_reliable_channel_receive(&play->channel, &client->session,
                                                              control, &play->stats);
    for (fh_packed_message packed; sound && fh_reliable_channel_next(&play->channel, &packed);) {
        sound = hand_over(client, &packed);
    }
    return sound;
}

bool fh_client_game_read_datagram(fh_client *client, fh_stream *stream) {
    fh_subject subject = fh_read_subject(stream);
    if (subject == FH_SUBJECT_OBJECTS) {
        return client->play->catalog.objects.count > 0 && fh_replicas_read(client, stream);
    }
    fh_packed_message packed = {0};
    fh_code_packed_message(stream, &packed);
    return subject == FH_SUBJECT_MESSAGE && fh_stream_ended(stream) && hand_over(client, &packed);
}

fh_game_stats fh_client_game_statistics(const fh_client *client) {
    fh_game_stats stats = client->play->stats;
    stats.messages_waiting = client->play->channel.waiting.count;
    return stats;
}

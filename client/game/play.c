/* Setting up for a game, and its messages. */
#include "client/game/internal.h"
#include "shared/base/report.h"

#include <stdlib.h>

/* With inputs, aims and receipts, this stays within what a server takes from one client. */
enum { SENDS_A_SECOND = 100 };

bool fh_client_game_create(fh_client *client, fh_error *error) {
    client->play = fh_arena_take(&client->arena, 1, sizeof *client->play);
    if (!client->play) {
        return fh_fail_memory(error);
    }
    client->play->mailbox.least_cost = FH_MAX_MESSAGE_BYTES_A_SECOND / SENDS_A_SECOND;
    return fh_catalog_init(&client->play->catalog, client->rules, error);
}

void fh_client_game_destroy(fh_client *client) {
    fh_client_game *play = client->play;
    if (play) {
        fh_replicas_clear(client, false);
        fh_mailbox_free(&play->mailbox);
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
static fh_connection *mail_connection(fh_client *client) {
    fh_connection *connection = &client->connection;
    fh_purse_refill(&client->play->mailbox.purse, FH_MAX_MESSAGE_BYTES_A_SECOND, client->now);
    return connection->host && connection->carries_mail ? connection : NULL;
}

void fh_client_game_after_update(fh_client *client) {
    fh_client_game *play = client->play;
    if (play->catalog.objects.count > 0 && client->stage == FH_SESSION_PLAY) {
        fh_replicas_update(client);
    }
    if (play->aims.open_count > 0 && client->stage == FH_SESSION_PLAY) {
        fh_aims_send(client);
    }
    if (play->catalog.messages.count > 0 && mail_connection(client)) {
        fh_mailbox_flush(&play->mailbox, &client->connection);
    }
}

bool fh_client_send(fh_client *client, const fh_message *message, fh_error *error) {
    fh_client_game *play = client->play;
    fh_letter letter;
    if (!fh_letter_write(&play->catalog, message, fh_is_running(client) ? client->match->head : 0,
                         &letter, error)) {
        return false;
    }
    if (!message->type->from_players) {
        return fh_fail(error, FH_ERROR_INVALID,
                       "only the server may send a \"%s\" message: it lacks from_players",
                       message->type->name);
    }
    if (client->stage == FH_SESSION_CLOSED) {
        return fh_fail(error, FH_ERROR_NETWORK, "the connection has ended");
    }
    return fh_mailbox_post(&play->mailbox, mail_connection(client), &letter, &play->stats, error);
}

static bool hand_over(fh_client *client, const fh_letter *letter) {
    fh_opened_letter opened;
    if (!fh_letter_open(&client->play->catalog, letter, &opened)) {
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
    bool sound = client->match &&
                 fh_mailbox_receive(&play->mailbox, &client->connection, control, &play->stats);
    for (fh_letter letter; sound && fh_mailbox_next(&play->mailbox, &letter);) {
        sound = hand_over(client, &letter);
    }
    return sound;
}

bool fh_client_game_read_datagram(fh_client *client, fh_stream *stream) {
    fh_subject subject = fh_read_subject(stream);
    if (subject == FH_SUBJECT_OBJECTS) {
        return client->play->catalog.objects.count > 0 && fh_replicas_read(client, stream);
    }
    fh_letter letter = {0};
    fh_code_letter(stream, &letter);
    return subject == FH_SUBJECT_MESSAGE && fh_stream_ended(stream) && hand_over(client, &letter);
}

fh_game_stats fh_client_game_statistics(const fh_client *client) {
    fh_game_stats stats = client->play->stats;
    stats.messages_waiting = client->play->mailbox.waiting.count;
    return stats;
}

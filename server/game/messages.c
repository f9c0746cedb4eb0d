/* A game's messages, to and from players. Each player's are rationed on their own, so that a flood
 * in either direction holds up nobody else. */
#include "server/game/internal.h"
#include "shared/base/report.h"

#include <sodium.h>

static fh_mailbox *mailbox_of(const fh_server *server, fh_actor *actor) {
    fh_extras *extras = fh_extras_of(actor);
    if (!extras) {
        return NULL;
    }
    fh_mailbox *mailbox = &extras->mailbox;
    if (mailbox->series == 0) {
        mailbox->series = randombytes_random() | 1U << 31;
    }
    fh_purse_refill(&mailbox->purse, actor->player->throttle.allowance * FH_MESSAGES_SHARE,
                    fh_server_seconds(server));
    return mailbox;
}

static bool post(fh_server *server, fh_actor *actor, fh_letter *letter, fh_error *error) {
    fh_mailbox *mailbox = mailbox_of(server, actor);
    if (!mailbox) {
        return fh_fail_memory(error);
    }
    double credit = mailbox->purse.credit;
    if (!fh_mailbox_post(mailbox, fh_connection_of(actor), letter, &server->game->stats, error)) {
        fh_error_prefix(error, "player %u", actor->id);
        return false;
    }
    actor->extras->owed_bytes += credit - mailbox->purse.credit;
    return true;
}

bool fh_server_send(fh_server *server, fh_pawn_id to, const fh_message *message, fh_error *error) {
    fh_actor *only = to ? fh_find_player(server, to, error) : NULL;
    fh_letter letter;
    if ((to && !only) ||
        !fh_letter_write(&server->game->catalog, message, server->tick, &letter, error) ||
        (only && !post(server, only, &letter, error))) {
        return false;
    }
    bool reached_all = true;
    for (int i = 0; !only && i < server->actor_count; i++) {
        fh_actor *actor = server->actors[i];
        if (actor->player && !actor->removed) {
            reached_all &= post(server, actor, &letter, error);
        }
    }
    fh_message sent = {message->type, message->data, message->bytes, message->size, 0,
                       server->tick};
    FH_PROBE(server, message, &sent, to);
    return reached_all;
}

void fh_messages_flush(fh_server *server, fh_actor *actor) {
    fh_connection *connection = fh_connection_of(actor);
    fh_mailbox *mailbox = connection ? mailbox_of(server, actor) : NULL;
    if (!mailbox) {
        return;
    }
    double credit = mailbox->purse.credit;
    if (!connection->carries_mail) {
        fh_mailbox_greet(mailbox, connection);
    }
    fh_mailbox_flush(mailbox, connection);
    actor->extras->owed_bytes += credit - mailbox->purse.credit;
}

int fh_server_messages_waiting(const fh_server *server, fh_pawn_id pawn) {
    const fh_actor *actor = fh_actor_find(server, pawn, NULL);
    return actor && actor->extras ? actor->extras->mailbox.waiting.count : 0;
}

/* ---- Receiving ---- */

/* False if it is not one that a player may send. */
static bool hand_over(fh_server *server, const fh_actor *actor, const fh_letter *letter) {
    fh_opened_letter opened;
    if (!fh_letter_open(&server->game->catalog, letter, &opened) ||
        !opened.message.type->from_players) {
        return false;
    }
    opened.message.sender = actor->id;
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

bool fh_messages_read_unreliable(fh_server *server, fh_actor *actor, fh_stream *stream) {
    fh_extras *extras = actor->extras;
    if (!extras) {
        return false;
    }
    start_counting(server, extras);
    if (++extras->unreliable_count > FH_MAX_GAME_MESSAGES_A_TICK) {
        server->game->stats.messages_dropped++;
        return true;
    }
    fh_letter letter = {0};
    fh_code_letter(stream, &letter);
    return fh_stream_ended(stream) && hand_over(server, actor, &letter);
}

void fh_messages_deliver(fh_server *server, fh_actor *actor) {
    fh_extras *extras = actor->extras;
    if (!extras) {
        return;
    }
    start_counting(server, extras);
    for (fh_letter letter; !actor->removed &&
                           extras->reliable_count < FH_MAX_GAME_MESSAGES_A_TICK &&
                           fh_mailbox_next(&extras->mailbox, &letter);) {
        extras->reliable_count++;
        if (!hand_over(server, actor, &letter)) {
            server->stats.malformed++;
            if (actor->player->guest) {
                fh_guest_dismiss(server, actor->player->guest, FH_REASON_BAD_MESSAGE);
            }
        }
    }
}

bool fh_game_read_control(fh_server *server, fh_guest *guest, const fh_control *control) {
    if (!guest->connection.carries_mail) {
        return false;
    }
    fh_actor *actor = guest->player->actor;
    if (!fh_mailbox_receive(&actor->extras->mailbox, &guest->connection, control,
                            &server->game->stats)) {
        return false;
    }
    fh_messages_deliver(server, actor);
    return true;
}

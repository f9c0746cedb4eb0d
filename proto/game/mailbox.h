/* One end of the messages between a player and the server.
 *
 * Reliable letters go in batches over the connection's reliable channel. They are numbered, and
 * kept until the other end has read them. That lets them outlive a connection, and makes a sender
 * wait for a reader that takes its time. The server speaks first on each connection. */
#ifndef FH_GAME_MAILBOX_H
#define FH_GAME_MAILBOX_H

#include "proto/game/letter.h"
#include "proto/session/connection.h"

/* Bytes that may be sent, building up at a steady rate. Start from zero. */
typedef struct fh_purse {
    double credit, credited_at;
    bool started;
} fh_purse;

void fh_purse_refill(fh_purse *purse, double bytes_a_second, double now);

typedef struct fh_letters {
    fh_list bytes; /* each is its size in two bytes, and then itself */
    int count;
} fh_letters;

/* Start from zero. */
typedef struct fh_mailbox {
    uint32_t series; /* the server picks it for each player, and the client adopts it */
    fh_purse purse;
    int least_cost; /* of a datagram or a batch, which bounds how many go in a second */

    fh_letters waiting;
    uint64_t acknowledged; /* the number of the oldest that is waiting */
    int sent, sent_bytes;  /* of those, on this connection */
    int ever_sent;

    fh_letters unread;
    uint64_t read, read_told;
} fh_mailbox;

void fh_mailbox_free(fh_mailbox *mailbox);

/* Queues a reliable letter, or sends an unreliable one. `connection` is NULL while there is none.
 * Adds what it did to `stats`, like the functions below. */
bool fh_mailbox_post(fh_mailbox *mailbox, fh_connection *connection, fh_letter *letter,
                     fh_game_stats *stats, fh_error *error);
/* The server's first words on a connection, after which the mailbox may be flushed. */
void fh_mailbox_greet(fh_mailbox *mailbox, fh_connection *connection);
/* Sends the letters that the purse and the other end have room for. */
void fh_mailbox_flush(fh_mailbox *mailbox, fh_connection *connection);

/* Takes in a batch. False if it is malformed, or more than the other end was allowed to send. */
bool fh_mailbox_receive(fh_mailbox *mailbox, fh_connection *connection, const fh_control *batch,
                        fh_game_stats *stats);
/* The oldest unread letter, which then counts as read. */
bool fh_mailbox_next(fh_mailbox *mailbox, fh_letter *letter);

#endif

/* One end of the messages between a player and the server.
 *
 * Reliable messages go in batches over the connection's reliable channel. They are numbered, and
 * kept until the other end has read them. That lets them outlive a connection, and makes a sender
 * wait for a reader that takes its time. The server speaks first on each connection. */
#ifndef FH_GAME_RELIABLE_CHANNEL_H
#define FH_GAME_RELIABLE_CHANNEL_H

#include "proto/game/catalog.h"
#include "proto/session/session.h"
#include "shared/base/token_bucket.h"

/* ---- message.c: one of a game's messages, as the bytes that either delivery carries ---- */

/* A word takes under six bytes at worst, and the type, tick and size take under 20. */
enum { FH_MAX_PACKED_MESSAGE_BYTES = FH_MAX_MESSAGE_BYTES + 6 * FH_MAX_RECORD_WORDS + 20 };

typedef struct fh_packed_message {
    uint8_t bytes[FH_MAX_PACKED_MESSAGE_BYTES];
    size_t size;
    bool unreliable;
} fh_packed_message;

/* Its message points into it. */
typedef struct fh_unpacked_message {
    fh_message message;
    fh_record_memory data;
    char bytes[FH_MAX_MESSAGE_BYTES + 1];
} fh_unpacked_message;

/* Fails for a type that is not registered, a value that is not finite, and too many bytes. */
bool fh_message_pack(const fh_catalog *catalog, const fh_message *message, fh_tick tick,
                     fh_packed_message *packed, fh_error *error);
/* Trusts nothing. It leaves the sender 0. */
bool fh_message_unpack(const fh_catalog *catalog, const fh_packed_message *packed,
                       fh_unpacked_message *opened);
/* As the body of a datagram, which is where only an unreliable one goes. */
void fh_code_packed_message(fh_stream *stream, fh_packed_message *packed);

/* ---- The channel ---- */

/* For a bucket of bytes: a quarter of a second's worth may go at once, and always a datagram. */
static inline fh_rate fh_byte_rate(double bytes_a_second) {
    return (fh_rate){bytes_a_second, fmax(bytes_a_second * 0.25, 1500)};
}

typedef struct fh_message_queue {
    fh_list bytes; /* each is its size in two bytes, and then itself */
    int count;
} fh_message_queue;

/* Start from zero. */
typedef struct fh_reliable_channel {
    uint32_t series; /* the server picks it for each player, and the client adopts it */
    fh_token_bucket bucket;
    int least_cost; /* of a datagram or a batch, which bounds how many go in a second */

    fh_message_queue waiting;
    uint64_t acknowledged; /* the number of the oldest that is waiting */
    int sent, sent_bytes;  /* of those, on this connection */
    int ever_sent;

    fh_message_queue unread;
    uint64_t read, read_told;
} fh_reliable_channel;

void fh_reliable_channel_free(fh_reliable_channel *channel);

/* Queues a reliable message, or sends an unreliable one. `session` is NULL while there is none.
 * Adds what it did to `stats`, like the functions below. */
bool fh_reliable_channel_post(fh_reliable_channel *channel, fh_session *session,
                              fh_packed_message *packed, fh_game_stats *stats, fh_error *error);
/* The server's first words on a connection, after which the reliable channel may be flushed. */
void fh_reliable_channel_greet(fh_reliable_channel *channel, fh_session *session);
/* Sends the messages that the bucket and the other end have room for. */
void fh_reliable_channel_flush(fh_reliable_channel *channel, fh_session *session);

/* Takes in a batch. False if it is malformed, or more than the other end was allowed to send. */
bool fh_reliable_channel_receive(fh_reliable_channel *channel, fh_session *session,
                                 const fh_control *batch, fh_game_stats *stats);
/* The oldest unread message, which then counts as read. */
bool fh_reliable_channel_next(fh_reliable_channel *channel, fh_packed_message *packed);

#endif

/* One of a game's messages, as the bytes that either delivery carries. */
#ifndef FH_GAME_MESSAGE_H
#define FH_GAME_MESSAGE_H

#include "proto/game/catalog.h"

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

#endif

/* One of a game's messages, as the bytes that either delivery carries. */
#ifndef FH_GAME_LETTER_H
#define FH_GAME_LETTER_H

#include "proto/game/catalog.h"

/* A word takes under six bytes at worst, and the type, tick and size take under 20. */
enum { FH_MAX_LETTER_BYTES = FH_MAX_MESSAGE_BYTES + 6 * FH_MAX_RECORD_WORDS + 20 };

typedef struct fh_letter {
    uint8_t bytes[FH_MAX_LETTER_BYTES];
    size_t size;
    bool unreliable;
} fh_letter;

/* Its message points into it. */
typedef struct fh_opened_letter {
    fh_message message;
    fh_record_memory data;
    char bytes[FH_MAX_MESSAGE_BYTES + 1];
} fh_opened_letter;

/* Fails for a type that is not registered, a value that is not finite, and too many bytes. */
bool fh_letter_write(const fh_catalog *catalog, const fh_message *message, fh_tick tick,
                     fh_letter *letter, fh_error *error);
/* Trusts nothing. It leaves the sender 0. */
bool fh_letter_open(const fh_catalog *catalog, const fh_letter *letter, fh_opened_letter *opened);
/* As the body of a datagram, which is where only an unreliable one goes. */
void fh_code_letter(fh_stream *stream, fh_letter *letter);

#endif

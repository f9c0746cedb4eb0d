/* A game's objects and messages in a replay. One block describes their types, so that they can be
 * shown without the game; the others hold entries, each of which stands alone. */
#ifndef FH_REPLAY_JOURNAL_H
#define FH_REPLAY_JOURNAL_H

#include "proto/game/catalog.h"
#include "shared/base/bytes.h"

/* These numbers are stored. */
typedef enum fh_entry_kind {
    FH_ENTRY_OBJECT, /* it is new, or has changed */
    FH_ENTRY_REMOVAL,
    FH_ENTRY_MESSAGE
} fh_entry_kind;

typedef struct fh_entry {
    fh_entry_kind kind;
    fh_tick tick; /* that the server was about to step */
    const char *type;
    fh_layout layout;
    int32_t words[FH_MAX_RECORD_WORDS];

    fh_object_id object;
    fh_pawn_id owner;
    const char *cause; /* the name of an event, or "" */
    uint8_t occurrence;

    fh_pawn_id from, to; /* 0 is the server, or from the server everybody */
    fh_tick stamp;       /* the sender's */
    const uint8_t *bytes;
    size_t size;
} fh_entry;

void fh_journal_write_types(fh_byte_writer *writer, const fh_catalog *catalog);
void fh_journal_write_object(fh_byte_writer *writer, const fh_catalog *catalog, fh_tick tick,
                             const fh_object *object, bool removed);
void fh_journal_write_message(fh_byte_writer *writer, const fh_catalog *catalog, fh_tick tick,
                              const fh_message *message, fh_pawn_id to);

/* Hands over a replay's entries in order, until `visit` returns false. Each lasts for its call. It
 * trusts nothing, and errors do not name the path. */
bool fh_journal_read(const char *path, bool (*visit)(void *user, const fh_entry *entry), void *user,
                     fh_error *error);

#endif

/* A game's objects and messages in a replay. One block describes their types, so that they can be
 * shown without the game; the others hold entries, each of which stands alone. */
#ifndef FH_REPLAY_JOURNAL_H
#define FH_REPLAY_JOURNAL_H

#include "proto/game/catalog.h"
#include "proto/replay/block.h"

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
    int type_index; /* among the journal's types of its kind */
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

typedef struct fh_stored_types {
    int count;
    const char *names[FH_MAX_PARTS_OF_A_KIND];
    fh_layout layouts[FH_MAX_PARTS_OF_A_KIND];
} fh_stored_types;

/* Reads the entries in order, and holds one block in memory at a time. */
typedef struct fh_journal {
    const fh_block_file *blocks;
    fh_stored_types objects, messages;
    fh_arena memory;
    int next_block;
    uint8_t *content;
    fh_byte_reader unread;
} fh_journal;

/* Fills a zeroed journal, which is to be closed even if this fails. `blocks` must outlive it. */
bool fh_journal_open(fh_journal *journal, const fh_block_file *blocks, fh_error *error);
void fh_journal_close(fh_journal *journal);
void fh_journal_rewind(fh_journal *journal);
/* The next entry, which lasts until the next call. False with FH_OK in `error` means that there is
 * no more up to the tick `last`, so `error` may not be NULL. */
bool fh_journal_next(fh_journal *journal, fh_tick last, fh_entry *entry, fh_error *error);

/* Hands over a replay's entries in order, until `visit` returns false. Each lasts for its call. It
 * trusts nothing, and errors do not name the path. */
bool fh_journal_read(const char *path, bool (*visit)(void *user, const fh_entry *entry), void *user,
                     fh_error *error);

#endif

/* The container of a replay: a signature, then blocks that are each checked and compressed alone,
 * so that a file that ends anywhere is good up to its last whole block. See docs/replays.md. */
#ifndef FH_REPLAY_BLOCK_H
#define FH_REPLAY_BLOCK_H

#include "shared/base/bytes.h"

#include <stdio.h>

/* A reader skips the kinds that it does not know. */
enum {
    FH_BLOCK_SCHEMA = 'S',
    FH_BLOCK_LEVEL = 'L',
    FH_BLOCK_CHANGES = 'W',
    FH_BLOCK_TICKS = 'T',
    FH_BLOCK_GAME_TYPES = 'C',
    FH_BLOCK_GAME = 'G',
    FH_BLOCK_DESYNC = 'D',
    FH_BLOCK_END = 'E'
};

/* Whether the count in the last block includes a block of this kind. The list is fixed, so that a
 * reader which does not know a later kind still comes to the same count. */
bool fh_block_is_counted(uint32_t kind);

typedef struct fh_block_label {
    uint32_t kind;
    fh_tick first_tick;
    uint32_t tick_count;
} fh_block_label;

/* Refuses a path that exists. */
FILE *fh_blocks_create(const char *path, fh_error *error);
/* The block has reached the system when this returns. */
bool fh_blocks_append(FILE *file, fh_block_label label, const fh_byte_writer *content,
                      fh_error *error);

typedef struct fh_block_entry {
    fh_block_label label;
    uint32_t size, stored_size, checksum;
    uint64_t offset;
    fpos_t content;
} fh_block_entry;

typedef struct fh_block_file {
    FILE *file;
    fh_block_entry *entries; /* the whole ones, in order */
    int count;
    uint32_t version;
    uint64_t damaged_at; /* where a header made no sense and the list ends, or 0 */
} fh_block_file;

/* Reads only the headers. Close it even if this fails. */
bool fh_blocks_open(fh_block_file *blocks, const char *path, fh_error *error);
void fh_blocks_close(fh_block_file *blocks);
/* `size` bytes, in memory from malloc. */
uint8_t *fh_blocks_load(const fh_block_file *blocks, int index, fh_error *error);
/* Fills in the error for a block that makes no sense, and is false. */
bool fh_blocks_fail(uint64_t offset, fh_error *error);

#endif

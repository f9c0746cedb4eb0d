/* The level and world at one place in a replay, brought up to date as the reader moves. */
#ifndef FH_REPLAY_CACHE_H
#define FH_REPLAY_CACHE_H

#include "proto/replay/block.h"
#include "proto/replay/schema.h"

/* Start from zero. */
typedef struct fh_replay_cache {
    fh_level *level;
    int level_block, checked_block; /* no other level starts between these */
    fh_world *world;
    int next_block; /* to look for changes in */
    uint8_t *changes;
    fh_byte_reader unapplied;
} fh_replay_cache;

void fh_replay_cache_free(fh_replay_cache *cache);
/* `block` is the index of a block of ticks, and `tick` one of them. */
const fh_level *fh_replay_cache_level(fh_replay_cache *cache, const fh_block_file *blocks,
                                      int block, fh_error *error);
fh_world *fh_replay_cache_world(fh_replay_cache *cache, const fh_block_file *blocks, int block,
                                fh_tick tick, const fh_schema *schema, const fh_rules *rules,
                                fh_error *error);

#endif

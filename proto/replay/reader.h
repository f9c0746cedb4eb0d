/* Reads a replay, from any tick. It trusts nothing, and holds one block in memory at a time. */
#ifndef FH_REPLAY_READER_H
#define FH_REPLAY_READER_H

#include "proto/replay/block.h"
#include "proto/replay/tick.h"

typedef struct fh_replay fh_replay;

typedef struct fh_replay_info {
    fh_schema schema;
    fh_tick first_tick, end_tick; /* the steps recorded are from the first up to the end */
    int level_count;
    bool is_finished; /* its writer closed it, and was not killed */
    bool is_desync;   /* a dump: see dump.h */
} fh_replay_info;

/* Errors do not name the path. */
fh_replay *fh_replay_open(const char *path, fh_error *error);
void fh_replay_close(fh_replay *replay);
const fh_replay_info *fh_replay_about(const fh_replay *replay);
const fh_block_file *fh_replay_blocks(const fh_replay *replay);
/* Fails if a block is missing, repeated or out of order. Reading alone does not mind. */
bool fh_replay_check_sequence(const fh_replay *replay, fh_error *error);

/* The next tick, which lasts until the next call. NULL with FH_OK in `error` is the end. */
const fh_replay_tick *fh_replay_next(fh_replay *replay, fh_error *error);
/* The next tick read will be the first at or after `tick`. */
void fh_replay_seek(fh_replay *replay, fh_tick tick);

/* The level of the last tick read. It needs no simulation, and lasts until the next call of this
 * or of fh_replay_world. */
const fh_level *fh_replay_level(fh_replay *replay, fh_error *error);
/* The world as it was at the last tick read, which lasts as long. `rules` may be NULL, and must be
 * the same each time. FH_ERROR_REFUSED means that another simulation recorded the replay. */
fh_world *fh_replay_world(fh_replay *replay, const fh_rules *rules, fh_error *error);
/* From now on that is not refused. The world is then good to show, but not to step in. */
void fh_replay_accept_foreign(fh_replay *replay);

/* The content of the first block of a kind, which lasts until the next read. Its place and tick
 * then count as those of the last tick read. */
bool fh_replay_read_block(fh_replay *replay, uint32_t kind, fh_byte_reader *content, fh_tick *tick,
                          fh_error *error);

#endif

/* Checks that a match's blocks are those that its writer wrote, in their order. Each block has a
 * checksum of its own, which says nothing of one that is missing, repeated or moved. */
#ifndef FH_REPLAY_SEQUENCE_H
#define FH_REPLAY_SEQUENCE_H

#include "proto/replay/block.h"

/* A file that merely stops early passes. */
bool fh_blocks_check_sequence(const fh_block_file *blocks, fh_error *error);

#endif

/* Streams a match to a file, half a second at a time. */
#ifndef FH_REPLAY_WRITER_H
#define FH_REPLAY_WRITER_H

#include "proto/replay/tick.h"
#include "shared/sim/sim.h"

typedef struct fh_replay_writer fh_replay_writer;

/* Fails if the file exists or cannot be created. After that, the first failure sticks, and
 * everything else does nothing. */
fh_replay_writer *fh_replay_writer_create(const char *path, const fh_world *world, fh_error *error);
/* Writes the rest and marks the end. False if anything was lost. Accepts NULL. */
bool fh_replay_writer_close(fh_replay_writer *writer, fh_error *error);
/* NULL while all is well. */
const fh_error *fh_replay_writer_failure(const fh_replay_writer *writer);

/* The ticks that follow are in this new world. */
void fh_replay_write_level(fh_replay_writer *writer, const fh_world *world);
/* Adds a step to the tick that the world is at. */
void fh_replay_write_step(fh_replay_writer *writer, const fh_world *world,
                          const fh_pawn_step *taken);
/* Adds the objects and bodies of the simulation, whose tick is being committed. */
void fh_replay_write_entities(fh_replay_writer *writer, const fh_sim *sim);
/* Ends the tick that the world is at. */
void fh_replay_write_tick(fh_replay_writer *writer, const fh_world *world);

/* Adds a block of another kind, after the world's changes so far. */
void fh_replay_write_block(fh_replay_writer *writer, const fh_world *world, uint32_t kind,
                           fh_tick tick, const fh_byte_writer *content);
/* Where to put the entries of journal.h. They are written with the ticks. */
fh_byte_writer *fh_replay_writer_journal(fh_replay_writer *writer);
const fh_schema *fh_replay_writer_schema(const fh_replay_writer *writer);

#endif

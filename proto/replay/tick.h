/* One tick of a replay: the step of every pawn, object and body, coded against the tick before. */
#ifndef FH_REPLAY_TICK_H
#define FH_REPLAY_TICK_H

#include "proto/replay/schema.h"
#include "shared/base/arena.h"
#include "shared/sim/object_step.h"

#include <foothold/session.h>

typedef union fh_external_words {
    fh_external_input external;
    int32_t words[FH_EXTERNAL_WORDS];
} fh_external_words;

typedef struct fh_replay_event {
    fh_step_event step; /* its type is an index into the schema's events */
    const char *detail;
} fh_replay_event;

/* The words mean what the schema's layouts say, which need not be what this build's structs say. */
typedef struct fh_replay_step {
    fh_pawn_id pawn;
    char name[FH_MAX_PLAYER_NAME_BYTES + 1];
    fh_state before, after;
    fh_command command;
    fh_external_words external_words;
    fh_replay_event events[FH_MAX_EVENTS_A_TICK];
    int event_count;
} fh_replay_step;

/* The steps from `tick` to the next. Start from zero. */
typedef struct fh_replay_tick {
    fh_tick tick;
    fh_replay_step *steps;
    int count, capacity;
    fh_list objects; /* of fh_sim_object: those that stepped, and then those that were spawned */
    fh_list bodies_before, bodies_after; /* of fh_saved_body */
} fh_replay_tick;

void fh_replay_tick_free(fh_replay_tick *present);

static inline void fh_replay_tick_clear(fh_replay_tick *present) {
    present->count = present->objects.count = 0;
    present->bodies_before.count = present->bodies_after.count = 0;
}

/* Room for one more step, not cleared. NULL if memory runs out. */
fh_replay_step *fh_replay_tick_add(fh_replay_tick *present);

/* After a `previous` tick with no steps, a tick stands alone. */
void fh_replay_tick_write(const fh_schema *schema, const fh_replay_tick *previous,
                          const fh_replay_tick *present, fh_byte_writer *writer);
/* The details of events point into the reader's bytes. */
bool fh_replay_tick_read(const fh_schema *schema, const fh_replay_tick *previous,
                         fh_replay_tick *present, fh_byte_reader *reader);

/* The words that differ from `base`. A value that is out of its range fails the reader. */
void fh_put_words(fh_byte_writer *writer, fh_layout layout, const int32_t *base,
                  const int32_t *words);
void fh_get_words(fh_byte_reader *reader, fh_layout layout, const int32_t *base, int32_t *words);
/* Likewise for an object's state. `base` may be NULL. */
void fh_put_stepped(fh_byte_writer *writer, const fh_schema *schema, const fh_stepped_state *base,
                    const fh_stepped_state *state);
void fh_get_stepped(fh_byte_reader *reader, const fh_schema *schema, const fh_stepped_state *base,
                    fh_stepped_state *state);

#endif

/* What was predicted for the own pawn and its objects, from the last tick that the server confirmed
 * to the present.
 */
#ifndef FH_CLIENT_HISTORY_H
#define FH_CLIENT_HISTORY_H

#include "shared/base/assert.h"
#include "shared/mover/step.h"

/* All that a step depends on, beside the tick and the state. cause.c sorts it into kinds. */
typedef struct fh_step_inputs {
    fh_command command;
    fh_external_input external;
    uint32_t revision; /* of the world */
} fh_step_inputs;

typedef struct fh_predicted_tick {
    fh_state state;         /* before the step */
    uint64_t remotes_hash;  /* of the predicted remotes, likewise */
    fh_step_inputs assumed; /* when the step was last predicted */
    bool is_disturbed;      /* in that step, the objects met a predicted remote */
    fh_stepped_set objects; /* before the step */
} fh_predicted_tick;

typedef struct fh_history {
    fh_world *world;          /* at `head`, between updates */
    fh_predicted_tick *ticks; /* a ring */
    int size;
    bool has_started;       /* until a first snapshot, the rest is unset */
    fh_tick confirmed_tick; /* the newest state that the server has given... */
    fh_state confirmed;
    fh_tick head; /* ...and the newest predicted */
} fh_history;

static inline fh_predicted_tick *fh_history_at(const fh_history *history, fh_tick tick) {
    FH_ASSERT(history->head - history->confirmed_tick < (fh_tick)history->size);
    FH_ASSERT(tick - history->confirmed_tick <= history->head - history->confirmed_tick);
    return &history->ticks[tick & (fh_tick)(history->size - 1)];
}

#endif

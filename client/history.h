/* What was predicted for the own pawn, its objects and the near bodies, from the last tick that the
 * server confirmed to the present.
 */
#ifndef FH_CLIENT_HISTORY_H
#define FH_CLIENT_HISTORY_H

#include "shared/base/assert.h"
#include "shared/base/ring.h"
#include "shared/mover/step.h"
#include "shared/schema/body_layout.h"
#include "shared/world/doors.h"

/* All that a step depends on, beside the tick and the state. cause.c sorts it into kinds. */
typedef struct fh_step_inputs {
    fh_command command;
    fh_external_input external;
    uint32_t revision;     /* of the world... */
    fh_door_guesses doors; /* ...and the doors that the own pawn has opened beyond that */
} fh_step_inputs;

typedef struct fh_predicted_tick {
    fh_state state;             /* before the step */
    uint64_t remotes_hash;      /* of the predicted remotes, likewise */
    fh_step_inputs assumed;     /* when the step was last predicted */
    bool is_disturbed;          /* in that step, the objects met a predicted remote */
    bool were_bodies_disturbed; /* in that step, by an object or a predicted remote */
    fh_list bodies;             /* of fh_saved_body, before the step */
    fh_stepped_set objects;     /* likewise. It must be last: see fh_size_with_stepped_set. */
} fh_predicted_tick;

typedef struct fh_history {
    fh_world *world;        /* at `head`, between updates */
    fh_ring ticks;          /* of fh_predicted_tick */
    int size;               /* that the ring may grow to */
    bool has_started;       /* until a first snapshot, the rest is unset */
    fh_tick confirmed_tick; /* the newest state that the server has given... */
    fh_state confirmed;
    fh_tick head; /* ...and the newest predicted */
} fh_history;

void fh_history_init(fh_history *history, fh_world *world, int size);
/* Makes room for that many ticks, which moves those that it holds. False for want of memory. */
bool fh_history_reserve(fh_history *history, int count);
size_t fh_history_bytes(const fh_history *history);
void fh_history_free(fh_history *history);

static inline fh_predicted_tick *fh_history_at(const fh_history *history, fh_tick tick) {
    FH_ASSERT(history->head - history->confirmed_tick < (fh_tick)history->ticks.capacity);
    FH_ASSERT(tick - history->confirmed_tick <= history->head - history->confirmed_tick);
    return fh_ring_at(&history->ticks, tick);
}

/* To the world in which a step ran. */
static inline void fh_history_seek(const fh_history *history, fh_tick tick,
                                   const fh_step_inputs *inputs) {
    fh_world_set_door_guesses(history->world, &inputs->doors);
    fh_world_seek_as_of(history->world, tick, inputs->revision);
}

#endif

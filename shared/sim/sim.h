/* The tick. The server, the standalone back end, the client's prediction and the sync test each run
 * this one, on their own set of pawns, rigid bodies and objects that have a step:
 *
 *   1. objects  each a pure function of the world, its state, and the pawns and bodies as they
 * stand
 *   2. bodies   island by island, against the pawns as they stand
 *   3. poses    a read-only view of every pawn as the last tick left it
 *   4. pawns    each a pure function of the world, its state, its command and its external input
 *   5. commit   what came of the steps is handed on, in order, the pawns' spawns become objects,
 *               doors begin to open, and the world moves to the next tick
 *
 * Whatever reaches a pawn from another pawn, a body or an object is in its external input, and
 * follows from how the last tick left them. So neither the order of the pawns nor the number of
 * threads can change a result, and states are all that a rollback has to restore. */
#ifndef FH_SIM_SIM_H
#define FH_SIM_SIM_H

#include "shared/base/arena.h"
#include "shared/sim/bodies.h"
#include "shared/sim/crowd.h"
#include "shared/sim/object_step.h"
#include "shared/sim/schedule.h"

/* A back end makes this the first member of its own struct for a pawn. */
typedef struct fh_sim_pawn {
    fh_pawn_id id;
    bool is_local, is_removed;
    const char *name; /* NULL reads as "" */
    fh_state state;

    /* Its last step: what went in, and what came out beside the state. */
    fh_command command;
    fh_external_input external;
    fh_step_result result;
    fh_solid_id base_before;
    fh_state previous; /* the state before it, while the simulation `keeps_previous` */

    fh_stepped_set objects;  /* a copy of those that its player predicts, made by each tick */
    fh_tick disturbed_until; /* one past the last tick in which it was: see object_step.h */
} fh_sim_pawn;

/* Does the items from `first` up to `end`. Calls that run at once differ in `worker`. */
typedef void fh_sim_task(void *user, int worker, int first, int end);

/* What differs between back ends. Only `supply` is required. */
typedef struct fh_sim_def {
    /* Sets the pawn's `command`, and completes its `external`, which holds only its neighbours'
     * push, the near bodies and the objects' orders. It runs on any worker, so it must write to
     * nothing but what is that pawn's. If it replaces the push, that one stands. */
    void (*supply)(void *user, const fh_world *world, fh_sim_pawn *pawn);
    /* The push or the bodies in `external` have changed since `supply`. On the same worker. */
    void (*revised)(void *user, const fh_world *world, fh_sim_pawn *pawn);
    /* For each object in order, once all have stepped, with the world still at their tick. */
    void (*object_stepped)(void *user, const fh_world *world, const fh_sim_object *object);
    /* Then for each spawn. Returns its id, or 0 for no room. Without it, ids count from 1. */
    fh_object_id (*admit_object)(void *user, const fh_sim_object *object);
    /* For each pawn in order, once all have stepped, with the world still at their tick. */
    void (*stepped)(void *user, const fh_world *world, fh_sim_pawn *pawn);
    /* After the last of those, and the game's `after_tick`. It may look at `bodies`. */
    void (*committed)(void *user, const fh_world *world);
    /* A removed pawn is out of the set, and may be freed. */
    void (*released)(void *user, fh_sim_pawn *pawn);
    /* The pawns after `at` are stepped next, up to `end`: a chance to prefetch. */
    void (*look_ahead)(void *user, int at, int end);
    void *user;
    fh_hooks hooks;
    /* Its only objects and bodies are those that the player of the first pawn predicts, and its
     * world is a replica. */
    bool is_prediction;

    int lanes; /* as for fh_workspace_create */
    /* Scratch memory to borrow, for a simulation with one worker; or NULL. */
    fh_workspace *workspace;
    fh_body_set *lender;
    /* With more than one, `parallel_for` shares a task among that many workers of `pool`. */
    int workers;
    void (*parallel_for)(void *pool, fh_sim_task *task, void *user, int count);
    void *pool;
} fh_sim_def;

typedef struct fh_sim {
    fh_sim_def def;
    bool keeps_previous;   /* it costs a copy, and may be switched between ticks */
    fh_list pawns;         /* of fh_sim_pawn *, in order of arrival */
    int removed_count;     /* of those */
    int callback_depth;    /* while above 0, somebody may be pointing at a removed pawn */
    fh_list poses;         /* of fh_pawn_pose, one for each pawn */
    fh_list crowd_entries; /* of fh_crowd_entry, likewise */
    fh_list targets;       /* of fh_object_target, likewise */
    /* Of fh_sim_object, oldest first. One that is removed stays until the next tick. A back end may
     * change the list between ticks. */
    fh_list objects;
    fh_object_id last_object;
    /* The authority's are loaded from the world by the first tick. A back end may change the set
     * between ticks. */
    fh_body_set bodies;
    fh_list body_pawns; /* of fh_body_pawn, one for each pawn */
    fh_workspace *workspaces[FH_MAX_THREADS];
} fh_sim;

/* Free it even if this fails. */
bool fh_sim_init(fh_sim *sim, const fh_sim_def *def, fh_error *error);
/* Releases every pawn. A zeroed one is fine. */
void fh_sim_free(fh_sim *sim);

static inline fh_sim_pawn *fh_sim_pawn_at(const fh_sim *sim, int index) {
    return ((fh_sim_pawn **)sim->pawns.items)[index];
}

static inline fh_sim_object *fh_sim_object_at(const fh_sim *sim, int index) {
    return (fh_sim_object *)sim->objects.items + index;
}

/* Makes room for that many pawns. False for want of memory. */
bool fh_sim_reserve(fh_sim *sim, int count);
/* The pawn stays the caller's, and must not move until it is released. This fails only for want of
 * memory, which a set that has been as large before does not need. */
bool fh_sim_add(fh_sim *sim, fh_sim_pawn *pawn, fh_error *error);
/* The pawn is neither stepped nor shown to a hook again, but stays in `pawns` until a sweep. */
void fh_sim_remove(fh_sim *sim, fh_sim_pawn *pawn);
/* Releases the removed pawns, unless it is called from a callback. */
void fh_sim_sweep(fh_sim *sim);
/* Removes and releases them all. */
void fh_sim_clear(fh_sim *sim);

/* Starts the bodies of a new world, and shows them to it. */
bool fh_sim_load_bodies(fh_sim *sim, fh_world *world, fh_error *error);

/* Steps every pawn from the world's tick, which is `info.tick`, and leaves the world at the next.
 */
void fh_sim_tick(fh_sim *sim, fh_world *world, fh_tick_info info);

typedef void fh_hook(void *user, const fh_pawn *pawn, fh_tick_info info);
/* Calls one of the game's hooks, if it has it, for every pawn. */
void fh_sim_call_hook(fh_sim *sim, const fh_world *world, fh_hook *hook, fh_tick_info info);
/* The pawn as a game sees it, in `state`: its own, or one that is drawn in its place. */
fh_pawn fh_sim_view(const fh_world *world, const fh_sim_pawn *pawn, const fh_state *state);

/* Saving and restoring are both this copy, and comparing is a test of equality. */
void fh_state_copy(const fh_world *world, fh_state *to, const fh_state *from);
bool fh_state_equal(const fh_world *world, const fh_state *a, const fh_state *b);

/* A pawn whose input and orders are given in this process. Start from zero. */
typedef struct fh_local_pawn {
    fh_sim_pawn sim;
    fh_schedule schedule;
    fh_accumulator input;
} fh_local_pawn;

/* The `supply` for a set of those. */
void fh_local_pawn_supply(void *user, const fh_world *world, fh_sim_pawn *pawn);

/* One pawn's step from `tick` to the next, for whoever records or checks it. */
typedef struct fh_pawn_step {
    fh_tick tick;
    fh_pawn_id pawn;
    const char *name;
    const fh_state *before, *after;
    const fh_command *command;
    const fh_external_input *external;
    const fh_step_result *result;
    bool missed_input;
} fh_pawn_step;

/* From `stepped`, in a simulation that `keeps_previous`. */
fh_pawn_step fh_sim_last_step(const fh_world *world, const fh_sim_pawn *pawn);

/* The hash of a short built-in run. It differs between builds whose simulations differ. */
bool fh_simulation_hash(uint64_t *hash, fh_error *error);

#endif

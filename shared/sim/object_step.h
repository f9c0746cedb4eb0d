/* One tick of one object: a pure function of the world, its own state, and the pawns as the last
 * tick left them. Like a pawn's state, its state is whole numbers between ticks.
 *
 * It reaches a pawn only by adding an order to that pawn's external input. Such an order has no
 * handle yet, and comes before those of the game, which have one.
 *
 * A player predicts its own objects without knowing where the other pawns will be. So whenever one
 * of those objects meets another pawn or a body, or anybody else's object gives an order to the
 * player's pawn, that pawn is "disturbed". Only while it is not must both ends get the same
 * objects. */
#ifndef FH_SIM_OBJECT_STEP_H
#define FH_SIM_OBJECT_STEP_H

#include "shared/sim/bodies.h"

/* A pawn as objects meet it. */
typedef struct fh_object_target {
    fh_pawn_id pawn;
    fh_capsule capsule;
    bool is_in_play, is_disturbed;
    fh_external_input *external; /* which takes their orders */
    void *user;
} fh_object_target;

typedef struct fh_object_targets {
    fh_object_target *items; /* by rising id */
    int count;
    fh_body_set *bodies; /* or NULL */
} fh_object_targets;

fh_object_target fh_object_target_of(fh_pawn_id pawn, const fh_state *state,
                                     fh_external_input *external);
void fh_object_targets_sort(fh_object_targets targets);
/* NULL if it is not among them. */
fh_object_target *fh_object_targets_find(fh_object_targets targets, fh_pawn_id pawn);

typedef struct fh_sim_object {
    fh_object_id id;
    fh_pawn_id owner;
    bool is_predicted; /* it is in its owner's set */
    fh_stepped_state state;

    /* The last tick, in which it either was spawned or stepped. */
    bool is_new, is_removed;
    fh_stepped_state previous;
    fh_step_event events[FH_MAX_OBJECT_EVENTS_A_TICK];
    int event_count;
    const char *fault, *fault_subject; /* as in an fh_step_result */
} fh_sim_object;

/* Steps it from fh_world_tick to the next. Its state must be valid, and stays so. It uses the
 * world's own workspace, so only one thread may step objects. */
void fh_step_object(const fh_world *world, fh_object_targets targets, fh_sim_object *object);

/* What two runs of one step left: the state, the removal and the events. */
fh_difference fh_object_steps_compare(const fh_rules *rules, const fh_sim_object *first,
                                      const fh_sim_object *second);
/* How many of the orders, from the first, came from objects. */
int fh_object_order_count(const fh_external_input *external);
fh_difference fh_object_orders_compare(const fh_rules *rules, const fh_external_input *first,
                                       const fh_external_input *second);

/* One tick of a pawn that is not disturbed and of its set of objects, for replaying a prediction.
 * The pawn gets `external`. The result says how the objects' orders in that, which are first,
 * differ from those that the objects gave now. */
fh_difference fh_step_owner(fh_world *world, fh_workspace *workspace, fh_pawn_id pawn,
                            fh_state *state, fh_stepped_set *objects, const fh_command *command,
                            const fh_external_input *external);

/* The object between its last two states, as a game sees it. The result points into `data`, which
 * has room for FH_MAX_RECORD_BYTES. `offset` is added to its position. */
fh_object fh_object_between(const fh_rules *rules, const fh_sim_object *object, float share,
                            fh_vec3 offset, void *data);

#endif

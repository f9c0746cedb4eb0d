/* The bodies' part of a tick, and how they and pawns act on each other.
 *
 * Bodies step first, against the pawns as the last tick left them. All that they need of a pawn is
 * in its state, from which it gets a proxy: a capsule with its mass, which pushes the way that
 * it means to go. Then each pawn is told of the bodies that it could meet in its own step, and of
 * how hard they have knocked it.
 *
 * Stepping only the bodies of some islands, with only the pawns that those islands name, gives them
 * the same bits as stepping everything. */
#ifndef FH_SIM_BODY_CONTACTS_H
#define FH_SIM_BODY_CONTACTS_H

#include "shared/mover/step.h"
#include "shared/physics/body.h"

typedef struct fh_body_pawn {
    fh_pawn_id id;
    const fh_state *state;
    fh_body_input *input; /* filled by the step; zero beforehand */
} fh_body_pawn;

/* `run` shares a task's items among the workers of `pool`, as fh_sim_def's `parallel_for` does. */
typedef struct fh_parallel {
    void (*run)(void *pool, void (*task)(void *user, int worker, int first, int end), void *user,
                int count);
    void *pool;
} fh_parallel;

/* Scratch memory. What it holds between steps never changes a result. It reserves some megabytes
 * for each worker, of which only the pages that are used take up memory. */
typedef struct fh_body_stepper fh_body_stepper;

fh_body_stepper *fh_body_stepper_create(int workers, fh_error *error);
void fh_body_stepper_destroy(fh_body_stepper *stepper);

/* From the world's tick to the next. `bodies` are by rising id, and one that has no form in the
 * world is left as it is. `pawns` are in any order. `parallel` may be NULL. */
void fh_step_bodies(fh_body_stepper *stepper, const fh_world *world, fh_physics_body *bodies,
                    int count, const fh_body_pawn *pawns, int pawn_count,
                    const fh_parallel *parallel);

/* Lists a body that has stepped, in order of id. False if it is there already, or has no room. */
bool fh_body_input_add(fh_body_input *input, const fh_physics_body *body);

/* After a pawn's step. An order may have taken it further than its list of bodies allowed for. This
 * gives one that was in its way and is not listed, or 0. */
fh_body_id fh_unlisted_body_in_way(const fh_world *world, fh_pawn_id pawn, const fh_state *before,
                                   const fh_state *after, const fh_body_input *input);

/* While it is watched, the stepper keeps the contacts of its last step, in no particular order. */
void fh_body_stepper_watch(fh_body_stepper *stepper, bool is_watched);
int fh_body_stepper_contacts(const fh_body_stepper *stepper, const fh_body_contact **contacts);
/* For an overlay, from outside a tick: the contacts of the bodies that the world shows within
 * `range` of a place, asleep or not. It steps a copy of them, with no pawns. */
int fh_body_stepper_inspect(fh_body_stepper *stepper, const fh_world *world, fh_point centre,
                            float range, const fh_body_contact **contacts);

#endif

/* The rigid bodies that one end simulates: all of them on the authority, and some whole islands on
 * a client. Their states are all that a rollback restores. What the game does to them comes from
 * the world, whose changes every end has.
 *
 * A player can replay an island only if nothing reached it that the player does not know of. The
 * step says which pawns did. Anything else, such as a blast, leaves a body "disturbed". */
#ifndef FH_SIM_BODIES_H
#define FH_SIM_BODIES_H

#include "shared/schema/body_layout.h"
#include "shared/sim/body_contacts.h"

/* A body comes to be predicted within this many metres of a pawn that is at rest. */
#define FH_BODY_PREDICTION_REACH 8.0F

/* Which of the bodies that the game adds join the set. */
typedef enum fh_body_admission { FH_ADMITS_ALL, FH_ADMITS_NEAR, FH_ADMITS_NONE } fh_body_admission;

/* Start from zero, and set the first three members if need be. */
typedef struct fh_body_set {
    fh_body_admission admits; /* near means near the first pawn */
    int workers;
    fh_parallel parallel;

    bool is_loaded;
    fh_list bodies;    /* of fh_physics_body, by rising id */
    fh_list before;    /* of fh_saved_body: all of them, as the last step found them */
    fh_list disturbed; /* of fh_body_id, since whoever reads it last emptied it */
    fh_body_stepper *stepper;
    struct fh_body_set *lender; /* if set, its stepper is used, and this set has none */
} fh_body_set;

void fh_body_set_free(fh_body_set *set);
/* Makes the stepper, as the first step otherwise does. False for want of memory. */
bool fh_body_set_prepare(fh_body_set *set);

static inline fh_physics_body *fh_body_set_at(const fh_body_set *set, int index) {
    return (fh_physics_body *)set->bodies.items + index;
}

/* NULL if it is not in the set. */
fh_physics_body *fh_body_set_find(const fh_body_set *set, fh_body_id id);
/* Adds a body, or replaces its state. NULL for want of memory. */
fh_physics_body *fh_body_set_put(fh_body_set *set, fh_body_id id, const fh_body_state *state);
void fh_body_set_drop(fh_body_set *set, fh_body_id id);

/* These are false for want of memory. Loading gives every body of the world, as it starts. */
bool fh_body_set_load(fh_body_set *set, const fh_world *world);
bool fh_body_set_save(const fh_body_set *set, fh_list *saved);
bool fh_body_set_restore(fh_body_set *set, fh_saved_bodies saved);

/* Adds their ids and states to a hash. */
uint64_t fh_body_set_hash(const fh_body_set *set, uint64_t hash);

/* An impulse for the next step, at a place in the world or, with NULL, at the centre. */
void fh_body_push(fh_physics_body *body, fh_vec3 impulse, const fh_point *at);
/* From the world's tick to the next. It fills in each pawn's input. */
void fh_body_set_step(fh_body_set *set, const fh_world *world, const fh_body_pawn *pawns,
                      int pawn_count);
/* After a pawn's step, or as it leaves. A pawn can come and go without touching anything, as by a
 * teleport, and what carried its weight must then wake. */
void fh_body_set_change_base(fh_body_set *set, fh_solid_id from, fh_solid_id to);
/* A tick of the set and of one pawn, for replaying. The pawn itself meets what `external` lists. */
void fh_body_set_replay(fh_body_set *set, const fh_world *world, fh_workspace *workspace,
                        fh_pawn_id pawn, fh_state *state, const fh_command *command,
                        const fh_external_input *external);

/* Whether the last step gave it an impact. */
bool fh_body_has_struck(const fh_body_set *set, const fh_physics_body *body);

/* Lets queries meet them where they are. A client's are drawn elsewhere, and that is left alone. */
void fh_body_set_show(const fh_body_set *set, fh_world *world);
/* The same after a jump in time, when others may have been shown. */
void fh_body_set_show_only(const fh_body_set *set, fh_world *world);
/* Has them drawn at that share of the last tick. */
void fh_body_set_draw(const fh_body_set *set, fh_world *world, float share);
/* Removes from the world those that have fallen out of it for good. */
void fh_body_set_remove_fallen(const fh_body_set *set, fh_world *world);

/* One that has jumped, as by a respawn, is not blended. */
fh_body_pose fh_body_pose_blend(const fh_body_pose *from, const fh_body_pose *to, float share);
/* No point of it is further than this from its centre. */
float fh_body_form_reach(const fh_body_form *form);

#endif

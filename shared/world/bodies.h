/* The rigid bodies of a world.
 *
 * Which bodies and joints exist, and what the game does to them, are changes like any other, and so
 * a function of the tick. Where a body is is not: the back end simulates or receives that, and
 * shows it here for queries and for drawing. No pawn's step may depend on what is shown. */
#ifndef FH_WORLD_BODIES_H
#define FH_WORLD_BODIES_H

#include "shared/level/cooked.h"
#include "shared/math/box.h"

#include <foothold/world.h>

enum { FH_LAST_SOLID_ID = FH_MAX_SOLIDS + FH_MAX_BODIES };

/* The inverse of fh_body_of_solid; 0 for an id that no body can have. */
fh_solid_id fh_solid_of_body(fh_body_id body);

/* At the world's tick; NULL if there is none. It lasts until the next fh_world_forget. */
const fh_body_form *fh_world_body_form(const fh_world *world, fh_body_id body);
/* Those whose bodies exist, in an order that every end agrees on. They last until the next seek. */
const fh_joint_form *fh_world_joints(const fh_world *world, int *count);

/* These numbers are sent and stored. */
typedef enum fh_body_action_kind {
    FH_BODY_ADDED,
    FH_BODY_REMOVED,
    FH_BODY_PLACED,
    FH_BODY_PUSHED,
    /* Never sent: a joint of the body is added, or the one at its other end is removed or placed.
     */
    FH_BODY_WOKEN
} fh_body_action_kind;

typedef struct fh_body_action {
    fh_body_action_kind kind;
    fh_body_id body;
    const fh_body_form *form; /* never NULL; of a removed body, the one that it had */
    fh_body_state state;      /* where it is added or placed, awake and with no impacts */
    fh_vec3 impulse;
    bool has_point;
    fh_point point;
} fh_body_action;

/* The actions of exactly the world's tick, in order. `cursor` starts at 0. */
bool fh_world_next_body_action(const fh_world *world, int *cursor, fh_body_action *action);
/* Says that those have been carried out. What a hook does to a body for this tick, from now on, is
 * put off to the next. */
void fh_world_close_body_actions(fh_world *world);
/* As a form starts. */
fh_body_state fh_body_first_state(const fh_body_form *form);

/* Whether a solid moves, is switched or is added there in this tick, or gravity changes. */
bool fh_world_solids_moved_near(const fh_world *world, fh_box box);
/* Before it, nothing moves. */
fh_tick fh_world_start_tick(const fh_world *world);

typedef struct fh_shown_body {
    bool is_known, is_predicted;
    fh_body_state state; /* which queries meet */
    fh_body_pose drawn;
    fh_body_id island;
    fh_pawn_id driver;
} fh_shown_body;

/* An id past fh_world_body_slots is ignored. */
void fh_world_show_body(fh_world *world, fh_body_id body, const fh_shown_body *shown);
/* Never NULL. */
const fh_shown_body *fh_world_shown_body(const fh_world *world, fh_body_id body);
/* While they are hidden, queries meet none. */
void fh_world_hide_bodies(fh_world *world, bool hidden);
/* Rises whenever a query from outside a pawn's step is answered by a body. */
uint64_t fh_world_bodies_met(const fh_world *world);

#endif

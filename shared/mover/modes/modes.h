/* What the built-in modes and moves share. */
#ifndef FH_MODES_MODES_H
#define FH_MODES_MODES_H

#include "shared/mover/modes/steering.h"

extern const fh_transition fh_transition_jump, fh_transition_dash, fh_transition_crouch;
extern const fh_transition fh_transition_enter_water, fh_transition_leave_water;
extern const fh_block fh_spring_block;

/* Like fh_step_wanted_velocity, with forward tilted to the view's pitch. */
fh_vec3 fh_wanted_along_view(fh_step *step, float top_speed);
/* Whether it is mantling, climbing or seated. */
bool fh_is_holding_on(const fh_step *step);
/* Starts falling if the pawn is on the ground or holding on. */
void fh_leave_ground(fh_step *step);

/* Fields that the data of several built-in orders has. */
#define FH_SPEED_FIELD(owner, member, type)                                                        \
    FH_FIELD(owner, member, type), .min = -1000, .max = 1000, .step = 1.0F / 4096
#define FH_LENGTH_FIELD(owner, member)                                                             \
    FH_FIELD(owner, member, FH_FIELD_FLOAT), .max = 10000, .step = 1.0F / FH_GRID

#endif

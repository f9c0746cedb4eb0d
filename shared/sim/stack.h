/* Solid pawns that are one above another.
 *
 * Where one of two pawns is solid, both count as upright cylinders, and a plane divides them. If it
 * is upright, push.h keeps each on its side. If it is level, it is the floor of one and the ceiling
 * of the other. Both work it out alike from the poses, so their order cannot matter.
 *
 * A plane rises as fast as the lower pawn is known to. It does not sink ahead of that pawn, which
 * may be about to land. */
#ifndef FH_SIM_STACK_H
#define FH_SIM_STACK_H

#include "shared/mover/step.h"
#include "shared/sim/crowd.h"

/* Solid pawns that overlap by less than this only touch. */
#define FH_SOLID_SLACK 0.005F

typedef enum fh_contact_kind { FH_APART, FH_SIDE_BY_SIDE, FH_STACKED } fh_contact_kind;

static inline bool fh_meet_solidly(const fh_pawn_pose *pose, const fh_pawn_pose *other) {
    return pose->is_solid || other->is_solid;
}

/* For two that meet solidly. It is the same either way round. */
fh_contact_kind fh_contact_between(const fh_pawn_pose *pose, const fh_pawn_pose *other);

/* Finds each rider's carrier, and how far that will take it, and how far heads will lift those over
 * them. True if there was any rider, and the crowd must then be indexed again. */
bool fh_stack_link(const fh_crowd *crowd, fh_pawn_pose *poses);
/* The pawn that holds up the stack, which may be this one. */
const fh_pawn_pose *fh_stack_bottom(const fh_pawn_pose *pose);
/* A step's travel, beyond where the pose expected to be carried. A wall may have stopped a rider
 * short of that, and its push must not take back what never happened. */
fh_vec3 fh_own_travel(const fh_pawn_pose *pose, const fh_step_result *result);
/* Fills in a zeroed input. */
void fh_stack_input_of(const fh_crowd *crowd, const fh_pawn_pose *pose, fh_stack_input *input);

/* For whoever cannot see the pawn below: what `known` would be `ticks` later if that one kept its
 * course. It is all zero unless `rider` is over that head. */
fh_stack_input fh_stack_input_after(const fh_stack_input *known, fh_tick ticks, int tick_rate,
                                    const fh_core_state *rider);

#endif

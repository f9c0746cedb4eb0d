/* Driving. A seated pawn has a vehicle as its base, and keeps its player's controls in its state,
 * where the vehicle's step reads them in the next tick. */
#ifndef FH_ACTIONS_SEAT_H
#define FH_ACTIONS_SEAT_H

#include <foothold/mover.h>

extern const fh_block fh_seat_block;

/* False if the pawn cannot take the seat. */
bool fh_board(fh_step *step, fh_solid_id vehicle);
/* The body that a pawn is seated in, with its controls; or 0. */
fh_body_id fh_state_driving(const fh_world *world, const fh_state *state,
                            fh_vehicle_controls *controls);

#endif

/* The client's side of a rig, as the rig drives it. */
#ifndef FH_RIG_SEAT_H
#define FH_RIG_SEAT_H

#include "tools/rig/rig.h"

/* Makes the seat's link, without its outages, and joins. Close it even if this fails. */
bool fh_seat_open(fh_seat *seat, fh_rig *rig, int index, fh_error *error);
void fh_seat_close(fh_seat *seat);
/* Gives the link its outages, counted from now. */
void fh_seat_arm_outages(fh_seat *seat);
/* Runs a frame of a seat that is not empty. */
void fh_seat_update(fh_seat *seat);
/* Empties the seat, with a failure in the report. */
void fh_seat_give_up(fh_seat *seat);

#endif

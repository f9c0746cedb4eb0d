/* Mantling: finding a ledge, and climbing onto it. */
#ifndef FH_MANTLE_MANTLE_H
#define FH_MANTLE_MANTLE_H

#include <foothold/mover.h>

/* The way up is planned this far above the landing point. */
#define FH_MANTLE_CLEARANCE 0.02F

typedef struct fh_ledge {
    fh_point landing;
    float height; /* above the feet */
    float yaw;    /* facing into the wall */
    fh_solid_id solid;
} fh_ledge;

/* NULL if there is a ledge in front of the pawn; otherwise why not, in a few words. */
const char *fh_find_ledge(fh_step *step, fh_ledge *ledge);

extern const fh_transition fh_transition_mantle;
extern const fh_block fh_mantle_plan_block;

#endif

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

typedef enum fh_ledge_stage { FH_LEDGE_WALL, FH_LEDGE_TOP, FH_LEDGE_ROOM } fh_ledge_stage;

typedef struct fh_ledge_sweep {
    fh_ledge_stage stage;
    fh_capsule capsule;
    fh_vec3 travel;
    bool has_hit;
    fh_hit hit; /* with none, its fraction is 1 */
} fh_ledge_sweep;

/* What a check did. Only a debugger's own copy of a step takes these. */
typedef struct fh_ledge_notes {
    bool was_checked;
    const char *failure;
    float height;
    fh_ledge_sweep sweeps[5];
    int sweep_count;
} fh_ledge_notes;

/* NULL if there is a ledge in front of the pawn; otherwise why not, in a few words. */
const char *fh_find_ledge(fh_step *step, fh_ledge *ledge);

extern const fh_transition fh_transition_mantle;
extern const fh_block fh_mantle_plan_block;

#endif

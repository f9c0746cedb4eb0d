/* Finds a pawn that passed through a surface or ended a tick inside one. It uses neither the
 * mover's sweeps nor its index. */
#ifndef FH_GEOMETRY_CHECK_H
#define FH_GEOMETRY_CHECK_H

#include "shared/mover/step.h"
#include "shared/world/timeline.h"

#define FH_GEOMETRY_TOLERANCE 0.01
/* A body's contacts are soft, so one that lands hard or bears a load sinks in for a while. One that
 * is thinner than four times this may sink by a quarter of its thickness. */
#define FH_BODY_TOLERANCE 0.05

typedef struct fh_geometry fh_geometry;

typedef struct fh_geometry_finding {
    double depth; /* how far inside a solid the pawn ended, in metres */
    bool passed_through;
    /* It began the tick past the tolerance, as when a solid is switched on around it, and is on its
     * way out. */
    bool clearing;
    bool imposed;      /* the overlap is an earlier one, or a moving solid's doing */
    bool violation;    /* it passed through, or is past the tolerance and not clearing */
    fh_solid_id solid; /* the one concerned, or 0 */
} fh_geometry_finding;

/* For worlds of that level, whatever is added to them or set moving. */
fh_geometry *fh_geometry_create(const fh_level *level, fh_error *error);
void fh_geometry_destroy(fh_geometry *geometry);

/* Judges one step. Call it while the world is still at the tick that was stepped. */
fh_geometry_finding fh_geometry_check(fh_geometry *geometry, const fh_world *world, fh_pawn_id pawn,
                                      const fh_state *before, const fh_state *after);
/* Judges that step against the bodies: those in its input, and the rest where they are shown, which
 * must be where the tick leaves them. A pawn may be in one only if it began there or has no room to
 * get out, and not deep in any for more than two seconds. The finding names a body's solid. */
fh_geometry_finding fh_geometry_check_among_bodies(fh_geometry *geometry, const fh_world *world,
                                                   fh_pawn_id pawn, const fh_state *before,
                                                   const fh_state *after,
                                                   const fh_body_input *input);
/* Judges one step of a body against the solids, at the same time. `before` is where the step began,
 * after any placing. For a box, `depth` is good to a millimetre, and is 0 within the tolerance. */
fh_geometry_finding fh_geometry_check_body(fh_geometry *geometry, const fh_world *world,
                                           fh_body_id body, const fh_body_pose *before,
                                           const fh_body_pose *after);
/* How far inside a solid a drawn pawn is, with the platforms as they are at `moment`. */
double fh_geometry_depth(fh_geometry *geometry, const fh_pawn *pawn, fh_moment moment);

#endif

/* Whether a capsule can have got from one place to another without crossing a surface.
 *
 * A pawn's path within a tick need not be straight, so this looks for any short way, on a lattice
 * of half a radius, for a capsule half as wide. Such a capsule cannot hop a surface in one stride,
 * and it fits at the lattice points along every way that the whole capsule could take. */
#ifndef FH_GEOMETRY_PASSAGE_H
#define FH_GEOMETRY_PASSAGE_H

#include "tools/geometry/grid.h"

typedef struct fh_passage fh_passage;

fh_passage *fh_passage_create(void);
void fh_passage_destroy(fh_passage *passage);
/* 0 if there is a way that strays no further than one of `length` could; else a solid in the way.
 */
fh_solid_id fh_passage_obstacle(fh_passage *passage, const fh_blockers *blockers,
                                fh_tilted_capsule from, fh_tilted_capsule end, double length);

#endif

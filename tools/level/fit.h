/* The upright box that holds a mesh most snugly. */
#ifndef FH_TOOLS_LEVEL_FIT_H
#define FH_TOOLS_LEVEL_FIT_H

#include "tools/level/mesh.h"

#include <foothold/level.h>

/* The box is turned about Y only, so that its longer side runs along its Z. The mesh must not be
 * empty. */
bool fh_fit_box(const fh_mesh *mesh, fh_shape_def *box, fh_error *error);

#endif

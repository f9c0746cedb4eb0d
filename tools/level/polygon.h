/* Cutting a face into triangles. Assimp's own way covers the notch of some L-shaped faces, which
 * would put an unseen wall there. */
#ifndef FH_TOOLS_LEVEL_POLYGON_H
#define FH_TOOLS_LEVEL_POLYGON_H

#include "tools/level/mesh.h"

/* The face may be concave, or reach around a hole. `corners` is used up. */
bool fh_weld_polygon(fh_welder *welder, fh_dvec *corners, int count, fh_error *error);

#endif

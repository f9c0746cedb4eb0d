/* Cooking a solid's shape into triangles. */
#ifndef FH_LEVEL_SHAPE_H
#define FH_LEVEL_SHAPE_H

#include "shared/base/arena.h"
#include "shared/level/cooked.h"
#include "shared/level/space.h"

enum { FH_LARGEST_SIZE = 2 * FH_WORLD_EXTENT };

/* Appends to a list of fh_triangle, leaving out degenerate ones. `frame` is the shape's own. */
bool fh_shape_triangulate(const fh_shape_def *shape, const fh_transform *frame, fh_list *triangles,
                          fh_error *error);
bool fh_triangle_place(const fh_transform *frame, fh_dvec a, fh_dvec b, fh_dvec c, fh_triangle *out,
                       fh_error *error);
/* Thinner than about half a grid step, so without a normal to trust. Exact on every platform. */
bool fh_triangle_is_degenerate(const fh_triangle *triangle);
/* Turns a closed surface inside out if it is wound inward. */
void fh_wind_outward(fh_triangle *triangles, int count);
/* Fails unless it is above 0 and fits the world. */
bool fh_check_extent(const char *what, double value, fh_error *error);
bool fh_check_size(const double size[3], fh_error *error);

#endif

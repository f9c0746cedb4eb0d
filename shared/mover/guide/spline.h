/* A smooth curve through points, which may be unevenly spaced. */
#ifndef FH_GUIDE_SPLINE_H
#define FH_GUIDE_SPLINE_H

#include <foothold/math.h>

/* The unit tangent at the curve's point nearest to `from`; zero if the points make no curve. */
fh_vec3 fh_spline_tangent(const fh_point *points, int count, fh_point from);
/* From 0 at point `span` to 1 at the next. */
fh_point fh_spline_point(const fh_point *points, int count, int span, float along);

#endif

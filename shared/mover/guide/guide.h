/* Guide snapping: a filter on input, ahead of the mover, which knows nothing of it. */
#ifndef FH_GUIDE_GUIDE_H
#define FH_GUIDE_GUIDE_H

#include "shared/level/cooked.h"
#include "shared/schema/state.h"

#include <foothold/mover.h>

/* Brings `state` up to where the pawn is now, and steers its intent. */
void fh_guide_filter(fh_step *step, fh_guide_state *state, const fh_capsule *pawn, fh_vec3 *intent);
/* Horizontal and of unit length, or zero if the guide has no direction there. */
fh_vec3 fh_guide_axis(const fh_guide *guide, fh_point at);

/* spline.c */
/* The unit tangent at the curve's point nearest to `from`; zero if the points make no curve. */
fh_vec3 fh_spline_tangent(const fh_point *points, int count, fh_point from);
/* From 0 at point `span` to 1 at the next. */
fh_point fh_spline_point(const fh_point *points, int count, int span, float along);

#endif

/* Plain double-precision geometry. It shares no code with the mover, whose work it checks. */
#ifndef FH_GEOMETRY_DISTANCE_H
#define FH_GEOMETRY_DISTANCE_H

#include "shared/level/space.h"

static inline double fh_dvec_distance(fh_dvec a, fh_dvec b) {
    return fh_dlength(fh_dsub(a, b));
}

bool fh_triangle_cuts_box(const fh_dvec corners[3], fh_dvec centre, const fh_dvec axes[3],
                          fh_dvec half);
double fh_segment_triangle_distance(fh_dvec from, fh_dvec to, const fh_dvec corners[3]);
/* 1 if a ray straight up from `point` leaves through the triangle's front, -1 if it enters through
 * it, and 0 if it misses. */
int fh_upward_crossing(fh_dvec point, const fh_dvec corners[3]);

#endif

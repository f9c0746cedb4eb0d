/* Plain double-precision geometry. It shares no code with the mover, whose work it checks. */
#ifndef FH_GEOMETRY_DISTANCE_H
#define FH_GEOMETRY_DISTANCE_H

#include <foothold/math.h>

typedef struct fh_dvec {
    double x, y, z;
} fh_dvec;

static inline fh_dvec fh_dvec_of(fh_point point) {
    return (fh_dvec){fh_metres(point.x), fh_metres(point.y), fh_metres(point.z)};
}

/* a + b * factor */
static inline fh_dvec fh_dvec_along(fh_dvec a, fh_dvec b, double factor) {
    return (fh_dvec){a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor};
}

static inline fh_dvec fh_dvec_sub(fh_dvec a, fh_dvec b) {
    return fh_dvec_along(a, b, -1);
}

static inline double fh_dvec_dot(fh_dvec a, fh_dvec b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline double fh_dvec_distance(fh_dvec a, fh_dvec b) {
    fh_dvec gap = fh_dvec_sub(a, b);
    return sqrt(fh_dvec_dot(gap, gap));
}

double fh_segment_triangle_distance(fh_dvec from, fh_dvec to, const fh_dvec corners[3]);
/* 1 if a ray straight up from `point` leaves through the triangle's front, -1 if it enters through
 * it, and 0 if it misses. */
int fh_upward_crossing(fh_dvec point, const fh_dvec corners[3]);

#endif

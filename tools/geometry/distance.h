/* Plain double-precision geometry. It shares no code with the mover, whose work it checks. */
#ifndef FH_GEOMETRY_DISTANCE_H
#define FH_GEOMETRY_DISTANCE_H

#include <foothold/math.h>

typedef struct fh_check_vec {
    double x, y, z;
} fh_check_vec;

static inline fh_check_vec fh_dvec_of(fh_point point) {
    return (fh_check_vec){fh_metres(point.x), fh_metres(point.y), fh_metres(point.z)};
}

/* a + b * factor */
static inline fh_check_vec fh_dvec_along(fh_check_vec a, fh_check_vec b, double factor) {
    return (fh_check_vec){a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor};
}

static inline fh_check_vec fh_dvec_sub(fh_check_vec a, fh_check_vec b) {
    return fh_dvec_along(a, b, -1);
}

static inline double fh_dvec_dot(fh_check_vec a, fh_check_vec b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline double fh_dvec_distance(fh_check_vec a, fh_check_vec b) {
    fh_check_vec gap = fh_dvec_sub(a, b);
    return sqrt(fh_dvec_dot(gap, gap));
}

double fh_segment_triangle_distance(fh_check_vec from, fh_check_vec to,
                                    const fh_check_vec corners[3]);
/* 1 if a ray straight up from `point` leaves through the triangle's front, -1 if it enters through
 * it, and 0 if it misses. */
int fh_upward_crossing(fh_check_vec point, const fh_check_vec corners[3]);

#endif

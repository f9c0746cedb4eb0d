/* Geometry in doubles, for preparing levels and casting rays. cglm has only floats. */
#ifndef FH_LEVEL_SPACE_H
#define FH_LEVEL_SPACE_H

#include <foothold/math.h>

typedef struct fh_dvec {
    double x, y, z;
} fh_dvec;

static inline fh_dvec fh_dvec_of(const double xyz[3]) {
    return (fh_dvec){xyz[0], xyz[1], xyz[2]};
}

static inline void fh_dvec_store(fh_dvec v, double xyz[3]) {
    xyz[0] = v.x;
    xyz[1] = v.y;
    xyz[2] = v.z;
}

static inline fh_dvec fh_dvec_at(fh_point point) {
    return (fh_dvec){fh_metres(point.x), fh_metres(point.y), fh_metres(point.z)};
}

/* In steps of the grid, and exact. */
static inline fh_dvec fh_dvec_between(fh_point from, fh_point to) {
    return (fh_dvec){(double)to.x - from.x, (double)to.y - from.y, (double)to.z - from.z};
}

static inline fh_vec3 fh_dvec_narrow(fh_dvec v) {
    return fh_vec((float)v.x, (float)v.y, (float)v.z);
}

static inline fh_dvec fh_dadd(fh_dvec a, fh_dvec b) {
    return (fh_dvec){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline fh_dvec fh_dsub(fh_dvec a, fh_dvec b) {
    return (fh_dvec){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline fh_dvec fh_dscale(fh_dvec v, double factor) {
    return (fh_dvec){v.x * factor, v.y * factor, v.z * factor};
}

/* a + b * factor */
static inline fh_dvec fh_dadd_scaled(fh_dvec a, fh_dvec b, double factor) {
    return fh_dadd(a, fh_dscale(b, factor));
}

static inline double fh_ddot(fh_dvec a, fh_dvec b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline fh_dvec fh_dcross(fh_dvec a, fh_dvec b) {
    return (fh_dvec){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double fh_dlength(fh_dvec v) {
    return sqrt(fh_ddot(v, v));
}

/* Zero stays zero. */
static inline fh_dvec fh_dunit(fh_dvec v) {
    double length = fh_dlength(v);
    return length > 0 ? fh_dscale(v, 1 / length) : v;
}

/* A place and an orientation. The origin is on the grid, and offsets are rounded before they are
 * added to it, so a shape is exactly the same wherever it is put. */
typedef struct fh_transform {
    fh_point origin;
    fh_dvec axes[3];
} fh_transform;

extern const fh_transform fh_world_transform;
/* The frame that is placed so within `parent`. */
bool fh_transform_within(const fh_transform *parent, const double position[3],
                         const double rotation[3], fh_transform *out, fh_error *error);
fh_dvec fh_transform_turn(const fh_transform *frame, fh_dvec local);
/* Fails if that is not a place in the world. `what` names it in the message. */
bool fh_transform_place(const fh_transform *frame, fh_dvec local, const char *what, fh_point *out,
                        fh_error *error);

/* Gives the unit vector along `axis`, or Y for one of no length. */
bool fh_axis_cook(const double axis[3], fh_vec3 *out, fh_error *error);
static inline bool fh_is_unit(fh_vec3 v) {
    return fabsf(fh_length(v) - 1) <= 1e-4F;
}
/* A vector with each part up to `limit` either way. `what` names it in the message. */
bool fh_vector_cook(const char *what, const double xyz[3], double limit, fh_vec3 *out,
                    fh_error *error);

/* Fails on a NaN too. */
bool fh_check_range(const char *what, double value, double min, double max, fh_error *error);

#endif

/* Rotations. cglm's quaternions use libm and pick instructions by CPU, so their bits would differ.
 */
#ifndef FH_MATH_QUAT_H
#define FH_MATH_QUAT_H

#include <foothold/math.h>

static inline fh_quat fh_quat_identity(void) {
    return (fh_quat){0, 0, 0, 1};
}

static inline fh_quat fh_quat_inverse(fh_quat q) {
    return (fh_quat){-q.x, -q.y, -q.z, q.w};
}

static inline float fh_quat_dot(fh_quat a, fh_quat b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

/* Turns by `b`, and then by `a`. */
static inline fh_quat fh_quat_product(fh_quat a, fh_quat b) {
    return (fh_quat){a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
                     a.w * b.y + a.y * b.w + a.z * b.x - a.x * b.z,
                     a.w * b.z + a.z * b.w + a.x * b.y - a.y * b.x,
                     a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

/* One with no length, or that is not finite, gives the identity. */
static inline fh_quat fh_quat_unit(fh_quat q) {
    float square = fh_quat_dot(q, q);
    if (!(square > 1e-12F && square < 1e30F)) {
        return fh_quat_identity();
    }
    float factor = 1 / sqrtf(square);
    return (fh_quat){q.x * factor, q.y * factor, q.z * factor, q.w * factor};
}

/* By the shorter way. The pace is even only over a small turn. */
static inline fh_quat fh_quat_blend(fh_quat from, fh_quat to, float share) {
    float a = 1 - share, b = fh_quat_dot(from, to) < 0 ? -share : share;
    return fh_quat_unit((fh_quat){a * from.x + b * to.x, a * from.y + b * to.y,
                                  a * from.z + b * to.z, a * from.w + b * to.w});
}

/* `axis` has unit length. */
static inline fh_quat fh_quat_about(fh_vec3 axis, float degrees) {
    fh_vec3 part = fh_scale(axis, fh_sin(degrees / 2));
    return (fh_quat){part.x, part.y, part.z, fh_cos(degrees / 2)};
}

#endif

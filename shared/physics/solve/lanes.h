/* Four floats at once: either one vector, as X, Y, Z and a zero, or one number from each of four
 * contacts. Each lane is plain IEEE arithmetic, so the bits are the same with vector instructions
 * and without. */
#ifndef FH_PHYSICS_SOLVE_LANES_H
#define FH_PHYSICS_SOLVE_LANES_H

#include <foothold/math.h>

#if defined(__SSE2__) && !defined(FH_SCALAR)
#include <emmintrin.h>
#define FH_SSE_LANES 1
#endif

/* A struct of vectors that goes through a call goes through memory. */
#define FH_LANES_INLINE static inline __attribute__((always_inline))

enum { FH_LANES = 4 };

typedef float fh_lanes __attribute__((vector_size(16)));
typedef int32_t fh_lane_mask __attribute__((vector_size(16)));

/* One vector from each of four contacts. */
typedef struct fh_wide {
    fh_lanes x, y, z;
} fh_wide;

FH_LANES_INLINE fh_lanes fh_splat(float value) {
    return (fh_lanes){value, value, value, value};
}

FH_LANES_INLINE fh_lanes fh_lanes_of(fh_vec3 v) {
    return (fh_lanes){v.x, v.y, v.z, 0};
}

FH_LANES_INLINE fh_vec3 fh_vec_of(fh_lanes v) {
    return fh_vec(v[0], v[1], v[2]);
}

FH_LANES_INLINE float fh_lanes_square(fh_lanes v) {
    v *= v;
    return v[0] + v[1] + v[2];
}

FH_LANES_INLINE fh_lanes fh_pick(fh_lane_mask which, fh_lanes chosen, fh_lanes otherwise) {
    return (fh_lanes)((which & (fh_lane_mask)chosen) | (~which & (fh_lane_mask)otherwise));
}

FH_LANES_INLINE fh_lanes fh_only(fh_lane_mask which, fh_lanes chosen) {
    return (fh_lanes)(which & (fh_lane_mask)chosen);
}

#ifdef FH_SSE_LANES
#define fh_lesser _mm_min_ps
#define fh_greater _mm_max_ps
#define fh_roots _mm_sqrt_ps
#define fh_any(mask) (_mm_movemask_ps((fh_lanes)(mask)) != 0)
#else
FH_LANES_INLINE fh_lanes fh_lesser(fh_lanes a, fh_lanes b) {
    return fh_pick(a < b, a, b);
}

FH_LANES_INLINE fh_lanes fh_greater(fh_lanes a, fh_lanes b) {
    return fh_pick(a > b, a, b);
}

FH_LANES_INLINE fh_lanes fh_roots(fh_lanes v) {
    return (fh_lanes){sqrtf(v[0]), sqrtf(v[1]), sqrtf(v[2]), sqrtf(v[3])};
}

FH_LANES_INLINE bool fh_any(fh_lane_mask mask) {
    return (mask[0] | mask[1] | mask[2] | mask[3]) != 0;
}
#endif

FH_LANES_INLINE fh_lanes fh_within(fh_lanes value, fh_lanes limit) {
    return fh_lesser(fh_greater(value, -limit), limit);
}

/* Rows become columns. */
FH_LANES_INLINE void fh_transpose(fh_lanes *a, fh_lanes *b, fh_lanes *c, fh_lanes *d) {
#ifdef FH_SSE_LANES
    _MM_TRANSPOSE4_PS(*a, *b, *c, *d);
#else
    const fh_lanes p = *a, q = *b, r = *c, s = *d;
    *a = (fh_lanes){p[0], q[0], r[0], s[0]};
    *b = (fh_lanes){p[1], q[1], r[1], s[1]};
    *c = (fh_lanes){p[2], q[2], r[2], s[2]};
    *d = (fh_lanes){p[3], q[3], r[3], s[3]};
#endif
}

FH_LANES_INLINE fh_wide fh_wide_of(fh_lanes a, fh_lanes b, fh_lanes c, fh_lanes d) {
    fh_transpose(&a, &b, &c, &d);
    return (fh_wide){a, b, c};
}

FH_LANES_INLINE void fh_wide_split(fh_wide v, fh_lanes *a, fh_lanes *b, fh_lanes *c, fh_lanes *d) {
    fh_lanes zero = fh_splat(0);
    fh_transpose(&v.x, &v.y, &v.z, &zero);
    *a = v.x;
    *b = v.y;
    *c = v.z;
    *d = zero;
}

FH_LANES_INLINE fh_wide fh_wide_sub(fh_wide a, fh_wide b) {
    return (fh_wide){a.x - b.x, a.y - b.y, a.z - b.z};
}

FH_LANES_INLINE fh_wide fh_wide_scale(fh_wide v, fh_lanes factor) {
    return (fh_wide){v.x * factor, v.y * factor, v.z * factor};
}

FH_LANES_INLINE fh_wide fh_wide_add_scaled(fh_wide a, fh_wide b, fh_lanes factor) {
    return (fh_wide){a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor};
}

FH_LANES_INLINE fh_wide fh_wide_sub_scaled(fh_wide a, fh_wide b, fh_lanes factor) {
    return (fh_wide){a.x - b.x * factor, a.y - b.y * factor, a.z - b.z * factor};
}

FH_LANES_INLINE fh_lanes fh_wide_dot(fh_wide a, fh_wide b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

FH_LANES_INLINE fh_wide fh_wide_cross(fh_wide a, fh_wide b) {
    return (fh_wide){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

#endif

/* From floats to integers without an out-of-range cast, which would differ between CPUs. */
#ifndef FH_MATH_ROUND_H
#define FH_MATH_ROUND_H

#include <foothold/math.h>

enum { FH_MAX_COORDINATE = FH_WORLD_EXTENT * FH_GRID };

static inline bool fh_is_finite(float value) {
    return fabsf(value) <= 0x1.FFFFFEp127F;
}

static inline bool fh_is_finite_vec(fh_vec3 v) {
    return fh_is_finite(v.x) && fh_is_finite(v.y) && fh_is_finite(v.z);
}

/* To the nearest, halves away from zero, within a range that holds 0. A NaN gives 0. */
static inline int32_t fh_round_within(double value, int32_t low, int32_t high) {
    if (value > low && value < high) {
        return (int32_t)(value + copysign(0.5, value));
    }
    if (value >= high) {
        return high;
    }
    return value <= low ? low : 0;
}

static inline int32_t fh_round(double value, int32_t limit) {
    return fh_round_within(value, -limit, limit);
}

/* The quick kind, for the step: halves go to the even neighbour. */
static inline int32_t fh_nearest(float value, int32_t limit) {
    return fabsf(value) < (float)limit ? (int32_t)lrintf(value) : fh_round(value, limit);
}

static inline int32_t fh_clamp_int(int64_t value, int32_t low, int32_t high) {
    if (value < low) {
        return low;
    }
    return value > high ? high : (int32_t)value;
}

/* A turn is 65,536 steps, stored from 0 up and read back above -180 and up to 180. */
static inline int32_t fh_angle_word(float degrees) {
    return fh_round(fh_wrap_degrees(degrees) * (65536.0 / 360), 32768) & 0xFFFF;
}

static inline float fh_angle_degrees(int32_t word) {
    return (float)((int32_t)(((uint32_t)word + 32767) & 0xFFFF) - 32767) * (360.0F / 65536);
}

static inline void fh_pack_vec(fh_vec3 v, int units, int32_t limit, int32_t words[3]) {
    words[0] = fh_nearest(v.x * (float)units, limit);
    words[1] = fh_nearest(v.y * (float)units, limit);
    words[2] = fh_nearest(v.z * (float)units, limit);
}

static inline fh_vec3 fh_unpack_vec(const int32_t words[3], int units) {
    return fh_scale(fh_vec((float)words[0], (float)words[1], (float)words[2]), 1 / (float)units);
}

/* The offset is rounded on its own, so that the result is the same anywhere in the world. */
static inline int32_t fh_shifted(int32_t coordinate, float offset) {
    int64_t sum = (int64_t)coordinate + fh_nearest(offset * FH_GRID, 2 * FH_MAX_COORDINATE);
    bool is_inside = (uint64_t)(sum + FH_MAX_COORDINATE) <= 2 * (uint64_t)FH_MAX_COORDINATE;
    return __builtin_expect(is_inside, 1)
               ? (int32_t)sum
               : fh_clamp_int(sum, -FH_MAX_COORDINATE, FH_MAX_COORDINATE);
}

/* fh_point_offset, for hot paths: gcc passes structs of three numbers to and from calls slowly. */
static inline __attribute__((always_inline)) fh_point fh_point_shifted(fh_point point,
                                                                       fh_vec3 offset) {
    return (fh_point){fh_shifted(point.x, offset.x), fh_shifted(point.y, offset.y),
                      fh_shifted(point.z, offset.z)};
}

static inline bool fh_same_point(fh_point a, fh_point b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

#endif

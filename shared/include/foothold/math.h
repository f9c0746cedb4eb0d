/* Maths that gives the same bits on every platform.
 *
 * Simulation code may use these, + - * /, sqrtf, floorf, ceilf, truncf, roundf, fabsf and fmodf. It
 * must not use libm's sinf, cosf, atan2f, expf or powf, nor fminf and fmaxf, and must be compiled
 * with -ffp-contract=off -fno-fast-math (gcc: also -fno-tree-vectorize). */
#ifndef FOOTHOLD_MATH_H
#define FOOTHOLD_MATH_H

#include <foothold/base.h>
#include <math.h>

FH_BEGIN_C

/* A direction, a velocity or a short offset. */
typedef struct fh_vec3 {
    float x, y, z;
} fh_vec3;

/* A place in the world, on a grid of FH_GRID steps a metre, equally fine everywhere. */
typedef struct fh_point {
    int32_t x, y, z;
} fh_point;

/* A rotation, as a quaternion of unit length. With none it is {0, 0, 0, 1}. */
typedef struct fh_quat {
    float x, y, z, w;
} fh_quat;

#define FH_GRID 8192
/* Points stay within this many metres of the origin on each axis. */
#define FH_WORLD_EXTENT 100000

/* Both saturate at FH_WORLD_EXTENT, and take a NaN for 0. */
FH_API fh_point fh_point_at(double x, double y, double z);
FH_API fh_point fh_point_offset(fh_point point, fh_vec3 offset);

static inline double fh_metres(int32_t coordinate) {
    return (double)coordinate / FH_GRID;
}

static inline fh_vec3 fh_vec(float x, float y, float z) {
    fh_vec3 v = {x, y, z};
    return v;
}

/* The offset that leads from one point to another. */
static inline fh_vec3 fh_between(fh_point from, fh_point to) {
    return fh_vec((float)((int64_t)to.x - from.x) / FH_GRID,
                  (float)((int64_t)to.y - from.y) / FH_GRID,
                  (float)((int64_t)to.z - from.z) / FH_GRID);
}

static inline float fh_min(float a, float b) {
    return a < b ? a : b;
}

static inline float fh_max(float a, float b) {
    return a > b ? a : b;
}

static inline float fh_clamp(float value, float low, float high) {
    return fh_min(fh_max(value, low), high);
}

static inline fh_vec3 fh_add(fh_vec3 a, fh_vec3 b) {
    return fh_vec(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline fh_vec3 fh_sub(fh_vec3 a, fh_vec3 b) {
    return fh_vec(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline fh_vec3 fh_scale(fh_vec3 v, float factor) {
    return fh_vec(v.x * factor, v.y * factor, v.z * factor);
}

/* a + b * factor */
static inline fh_vec3 fh_add_scaled(fh_vec3 a, fh_vec3 b, float factor) {
    return fh_add(a, fh_scale(b, factor));
}

static inline fh_vec3 fh_lerp(fh_vec3 from, fh_vec3 to, float share) {
    return fh_add_scaled(from, fh_sub(to, from), share);
}

static inline float fh_dot(fh_vec3 a, fh_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline fh_vec3 fh_cross(fh_vec3 a, fh_vec3 b) {
    return fh_vec(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline float fh_length(fh_vec3 v) {
    return sqrtf(fh_dot(v, v));
}

/* Without its vertical part. */
static inline fh_vec3 fh_flat(fh_vec3 v) {
    return fh_vec(v.x, 0, v.z);
}

static inline bool fh_is_zero(fh_vec3 v) {
    return fh_dot(v, v) < 1e-14F;
}

/* At unit length; zero stays zero. */
static inline fh_vec3 fh_unit(fh_vec3 v) {
    return fh_is_zero(v) ? fh_vec(0, 0, 0) : fh_scale(v, 1 / fh_length(v));
}

/* No longer than `limit`. */
static inline fh_vec3 fh_limit(fh_vec3 v, float limit) {
    return fh_dot(v, v) > limit * limit ? fh_scale(v, limit / fh_length(v)) : v;
}

/* Moves straight toward `to` by at most `step`. */
static inline fh_vec3 fh_approach(fh_vec3 from, fh_vec3 to, float step) {
    return fh_add(from, fh_limit(fh_sub(to, from), step));
}

static inline fh_vec3 fh_rotate(fh_quat rotation, fh_vec3 v) {
    fh_vec3 axis = fh_vec(rotation.x, rotation.y, rotation.z);
    fh_vec3 twice = fh_scale(fh_cross(axis, v), 2);
    return fh_add(fh_add_scaled(v, twice, rotation.w), fh_cross(axis, twice));
}

/* In degrees, good to about 1e-7, and exact at multiples of 90. */
FH_API float fh_sin(float degrees);
FH_API float fh_cos(float degrees);
FH_API float fh_atan2(float y, float x);

/* The same angle, above -180 and up to 180. */
FH_API float fh_wrap_degrees(float degrees);
/* Turns a vector about Y. Turning north, (0, 0, -1), by a yaw gives the way that yaw faces. */
FH_API fh_vec3 fh_turn(fh_vec3 v, float yaw);
/* The yaw that faces along a vector; 0 for a vertical one. */
FH_API float fh_yaw_of(fh_vec3 v);

/* Direction 0 is none, 1 is up the screen (-Z), and 2 to 8 go clockwise in steps of 45 degrees.
 * The vectors have unit length; any other number gives zero. */
FH_API fh_vec3 fh_direction_vector(int direction);
/* The sector that holds a vector. A boundary belongs to the clockwise neighbour. To round a stick
 * to the eight, pass the result to fh_direction_vector. */
FH_API int fh_direction_of(fh_vec3 v);
/* A facing as 1 to 8 on a screen whose top is `view_yaw`, to pick a sprite. */
FH_API int fh_direction_of_yaw(float yaw, float view_yaw);

FH_END_C
#endif

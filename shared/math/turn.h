/* The inside of fh_wrap_degrees, fh_sin, fh_cos and fh_turn, for hot paths. */
#ifndef FH_MATH_TURN_H
#define FH_MATH_TURN_H

#include <foothold/math.h>

static inline float fh_wrapped(float degrees) {
    return fabsf(degrees) < 180 ? degrees : fh_wrap_degrees(degrees);
}

typedef struct fh_circle_point {
    float cos, sin;
} fh_circle_point;

/* Taylor series within 45 degrees of the nearest axis, then a quarter turn at a time. */
static inline fh_circle_point fh_on_circle(float degrees) {
    const float radians_a_degree = 0.017453292519943295F;
    degrees = fh_wrapped(degrees);
    int quarters = (int)lrintf(degrees * (1.0F / 90));
    float x = (degrees - 90 * (float)quarters) * radians_a_degree;
    float xx = x * x;
    float sine =
        x + x * xx * (-1.0F / 6 + xx * (1.0F / 120 + xx * (-1.0F / 5040 + xx * (1.0F / 362880))));
    float cosine = 1 + xx * (-0.5F + xx * (1.0F / 24 + xx * (-1.0F / 720 + xx * (1.0F / 40320))));
    const float sines[4] = {sine, cosine, -sine, -cosine};
    return (fh_circle_point){sines[(unsigned)(quarters + 1) % 4], sines[(unsigned)quarters % 4]};
}

static inline fh_vec3 fh_turned(fh_vec3 v, float yaw) {
    if (yaw == 0) {
        return v;
    }
    fh_circle_point turn = fh_on_circle(yaw);
    return fh_vec(v.x * turn.cos + v.z * turn.sin, v.y, v.z * turn.cos - v.x * turn.sin);
}

#endif

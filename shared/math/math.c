/* The functions of <foothold/math.h> that are not inline. Trigonometry is made from the basic
 * operations alone, because libm's differs between machines. */
#include "shared/math/round.h"
#include "shared/math/turn.h"

#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "-ffast-math breaks the promise that every machine computes the same bits"
#endif
#if defined(__i386__) && !defined(__SSE2_MATH__)
#error "x87 floats break the promise that every machine computes the same bits: use -mfpmath=sse"
#endif

#define DIAGONAL 0.70710678F

static const float degrees_a_radian = 57.29577951308232F;

fh_point fh_point_at(double x, double y, double z) {
    return (fh_point){fh_round(x * FH_GRID, FH_MAX_COORDINATE),
                      fh_round(y * FH_GRID, FH_MAX_COORDINATE),
                      fh_round(z * FH_GRID, FH_MAX_COORDINATE)};
}

fh_point fh_point_offset(fh_point point, fh_vec3 offset) {
    return fh_point_shifted(point, offset);
}

float fh_wrap_degrees(float degrees) {
    if (!(fabsf(degrees) <= 360)) {
        degrees = fh_is_finite(degrees) ? fmodf(degrees, 360) : 0;
    }
    if (degrees > 180) {
        return degrees - 360;
    }
    return degrees <= -180 ? degrees + 360 : degrees;
}

float fh_sin(float degrees) {
    return fh_on_circle(degrees).sin;
}

float fh_cos(float degrees) {
    return fh_on_circle(degrees).cos;
}

/* For a ratio from 0 to 1. Past 22.5 degrees it measures from 45, so the series stays short. */
static float atan_of_ratio(float ratio) {
    float start = 0;
    if (ratio > 0.41421356F) {
        start = 45;
        ratio = (ratio - 1) / (ratio + 1);
    }
    float xx = ratio * ratio;
    float tail = 1.0F / 9 + xx * (-1.0F / 11 + xx * (1.0F / 13 + xx * (-1.0F / 15)));
    float series = 1 + xx * (-1.0F / 3 + xx * (1.0F / 5 + xx * (-1.0F / 7 + xx * tail)));
    return start + ratio * series * degrees_a_radian;
}

float fh_atan2(float y, float x) {
    float across = fabsf(x);
    float up = fabsf(y);
    if (across == 0 && up == 0) {
        return 0;
    }
    float angle = up > across ? 90 - atan_of_ratio(across / up) : atan_of_ratio(up / across);
    if (x < 0) {
        angle = 180 - angle;
    }
    return y < 0 ? -angle : angle;
}

fh_vec3 fh_turn(fh_vec3 v, float yaw) {
    return fh_turned(v, yaw);
}

float fh_yaw_of(fh_vec3 v) {
    return fh_atan2(-v.x, -v.z);
}

fh_vec3 fh_direction_vector(int direction) {
    static const fh_vec3 vectors[] = {{0, 0, 0},
                                      {0, 0, -1},
                                      {DIAGONAL, 0, -DIAGONAL},
                                      {1, 0, 0},
                                      {DIAGONAL, 0, DIAGONAL},
                                      {0, 0, 1},
                                      {-DIAGONAL, 0, DIAGONAL},
                                      {-1, 0, 0},
                                      {-DIAGONAL, 0, -DIAGONAL}};
    return vectors[direction > 0 && direction < FH_COUNT(vectors) ? direction : 0];
}

int fh_direction_of_yaw(float yaw, float view_yaw) {
    /* No float vector lies exactly on a boundary, so one that misses by rounding counts as on it.
     */
    const double rounding = 1e-4;
    double clockwise = fh_wrap_degrees(view_yaw - yaw) + 360.0 + rounding;
    return fh_round(clockwise / 45, 16) % 8 + 1;
}

int fh_direction_of(fh_vec3 v) {
    return v.x == 0 && v.z == 0 ? 0 : fh_direction_of_yaw(fh_yaw_of(v), 0);
}

#include "shared/math/round.h"

#define DIAGONAL 0.70710678F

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

#include "shared/math/round.h"

fh_point fh_point_at(double x, double y, double z) {
    return (fh_point){fh_round(x * FH_GRID, FH_MAX_COORDINATE),
                      fh_round(y * FH_GRID, FH_MAX_COORDINATE),
                      fh_round(z * FH_GRID, FH_MAX_COORDINATE)};
}

/* The offset is rounded on its own, so that the result is the same anywhere in the world. */
static int32_t shifted(int32_t coordinate, float offset) {
    int64_t sum = (int64_t)coordinate + fh_round((double)offset * FH_GRID, 2 * FH_MAX_COORDINATE);
    return fh_clamp_int(sum, -FH_MAX_COORDINATE, FH_MAX_COORDINATE);
}

fh_point fh_point_offset(fh_point point, fh_vec3 offset) {
    return (fh_point){shifted(point.x, offset.x), shifted(point.y, offset.y),
                      shifted(point.z, offset.z)};
}

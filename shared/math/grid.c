#include "shared/math/round.h"

fh_point fh_point_at(double x, double y, double z) {
    return (fh_point){fh_round(x * FH_GRID, FH_MAX_COORDINATE),
                      fh_round(y * FH_GRID, FH_MAX_COORDINATE),
                      fh_round(z * FH_GRID, FH_MAX_COORDINATE)};
}

fh_point fh_point_offset(fh_point point, fh_vec3 offset) {
    return fh_point_shifted(point, offset);
}

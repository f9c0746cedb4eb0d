#include "shared/level/space.h"

#include "shared/base/report.h"

#include <float.h>

const fh_transform fh_world_transform = {.axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

fh_dvec fh_transform_turn(const fh_transform *frame, fh_dvec local) {
    fh_dvec turned = fh_dscale(frame->axes[0], local.x);
    turned = fh_dadd_scaled(turned, frame->axes[1], local.y);
    return fh_dadd_scaled(turned, frame->axes[2], local.z);
}

/* Turns a frame about one of its own axes. The simulation's trigonometry is exact at right angles,
 * and makes a level built in memory the same on every platform. */
static void turn_about(fh_transform *frame, int axis, double degrees) {
    float angle = (float)remainder(degrees, 360);
    double sine = fh_sin(angle);
    double cosine = fh_cos(angle);
    fh_dvec u = frame->axes[(axis + 1) % 3];
    fh_dvec v = frame->axes[(axis + 2) % 3];
    frame->axes[(axis + 1) % 3] = fh_dunit(fh_dadd_scaled(fh_dscale(u, cosine), v, sine));
    frame->axes[(axis + 2) % 3] = fh_dunit(fh_dadd_scaled(fh_dscale(v, cosine), u, -sine));
}

bool fh_transform_within(const fh_transform *parent, const double position[3],
                         const double rotation[3], fh_transform *out, fh_error *error) {
    fh_transform frame = *parent;
    if (!fh_transform_place(parent, fh_dvec_of(position), "position", &frame.origin, error)) {
        return false;
    }
    /* Z, X, Y about fixed axes is Y, X, Z about the moving ones. */
    static const int order[] = {1, 0, 2};
    for (int i = 0; i < 3; i++) {
        if (!fh_check_range("rotation", rotation[order[i]], -DBL_MAX, DBL_MAX, error)) {
            return false;
        }
        turn_about(&frame, order[i], rotation[order[i]]);
    }
    *out = frame;
    return true;
}

static bool add_on_grid(int32_t origin, double offset, int32_t *out) {
    double sum = origin + round(offset * FH_GRID);
    bool is_in_world = fabs(sum) <= (double)FH_WORLD_EXTENT * FH_GRID;
    *out = is_in_world ? (int32_t)sum : 0;
    return is_in_world;
}

bool fh_transform_place(const fh_transform *frame, fh_dvec local, const char *what, fh_point *out,
                        fh_error *error) {
    fh_dvec offset = fh_transform_turn(frame, local);
    if (add_on_grid(frame->origin.x, offset.x, &out->x) &&
        add_on_grid(frame->origin.y, offset.y, &out->y) &&
        add_on_grid(frame->origin.z, offset.z, &out->z)) {
        return true;
    }
    if (!isfinite(local.x) || !isfinite(local.y) || !isfinite(local.z)) {
        return fh_fail(error, FH_ERROR_INVALID, "%s is not a finite number", what);
    }
    return fh_fail(error, FH_ERROR_LIMIT, "%s is past the limit of %d m from the origin", what,
                   FH_WORLD_EXTENT);
}

bool fh_check_range(const char *what, double value, double min, double max, fh_error *error) {
    if (!isfinite(value)) {
        return fh_fail(error, FH_ERROR_INVALID, "%s is not a finite number", what);
    }
    return (value >= min && value <= max) ||
           fh_fail(error, FH_ERROR_INVALID, "%s is %.12g, but must be from %.12g to %.12g", what,
                   value, min, max);
}

bool fh_vector_cook(const char *what, const double xyz[3], double limit, fh_vec3 *out,
                    fh_error *error) {
    for (int i = 0; i < 3; i++) {
        if (!fh_check_range(what, xyz[i], -limit, limit, error)) {
            return false;
        }
    }
    *out = fh_dvec_narrow(fh_dvec_of(xyz));
    return true;
}

bool fh_axis_cook(const double axis[3], fh_vec3 *out, fh_error *error) {
    if (!fh_vector_cook("axis", axis, FH_WORLD_EXTENT, out, error)) {
        return false;
    }
    *out = fh_is_zero(*out) ? fh_vec(0, 1, 0) : fh_dvec_narrow(fh_dunit(fh_dvec_of(axis)));
    return true;
}

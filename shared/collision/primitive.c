/* All of it comes down to the nearest points of a segment and a box. It is worked in the box's
 * frame, and in doubles, since a ray may be long. */
#include "shared/collision/primitive.h"

#include "shared/level/space.h"

/* A cast that starts less deep than this is taken to touch, and not to be inside. */
#define ROUNDING 0.0005
#define ARRIVED 1e-6

/* Only a cast that grazes a curve needs more than a few. */
enum { MOST_ADVANCES = 48 };

typedef struct segment {
    fh_dvec from, along;
} segment;

typedef struct frame {
    fh_dvec axes[3];
    fh_dvec half;
} frame;

static fh_dvec widened(fh_vec3 v) {
    return (fh_dvec){v.x, v.y, v.z};
}

static frame frame_of(const fh_primitive *shape, const fh_pose *pose) {
    return (frame){{widened(fh_rotate(pose->rotation, fh_vec(1, 0, 0))),
                    widened(fh_rotate(pose->rotation, fh_vec(0, 1, 0))),
                    widened(fh_rotate(pose->rotation, fh_vec(0, 0, 1)))},
                   widened(shape->half_size)};
}

static fh_dvec into(const frame *box, fh_dvec v) {
    return (fh_dvec){fh_ddot(v, box->axes[0]), fh_ddot(v, box->axes[1]), fh_ddot(v, box->axes[2])};
}

static fh_vec3 out_of(const frame *box, fh_dvec v) {
    fh_dvec sum = fh_dadd_scaled(fh_dscale(box->axes[0], v.x), box->axes[1], v.y);
    return fh_dvec_narrow(fh_dadd_scaled(sum, box->axes[2], v.z));
}

static segment axis_of(const frame *box, const fh_pose *pose, fh_capsule capsule) {
    fh_dvec from = fh_dscale(fh_dvec_between(pose->position, capsule.position), 1.0 / FH_GRID);
    from.y += capsule.radius;
    fh_dvec along = {0, fh_max(capsule.height - 2 * capsule.radius, 0), 0};
    return (segment){into(box, from), into(box, along)};
}

static double beyond(double value, double half) {
    if (value > half) {
        return value - half;
    }
    return value < -half ? value + half : 0;
}

/* From the box to the point at `share` of the segment. */
static fh_dvec offset_at(const frame *box, segment line, double share) {
    fh_dvec at = fh_dadd_scaled(line.from, line.along, share);
    return (fh_dvec){beyond(at.x, box->half.x), beyond(at.y, box->half.y),
                     beyond(at.z, box->half.z)};
}

/* Of the square of that distance. It only rises, and in straight lines between the places where
 * the segment crosses the plane of a face. */
static double slope_at(const frame *box, segment line, double share) {
    return fh_ddot(offset_at(box, line, share), line.along);
}

static double nearest_share(const frame *box, segment line) {
    double ends[2] = {0, 1};
    double slopes[2] = {slope_at(box, line, 0), slope_at(box, line, 1)};
    if (slopes[0] >= 0 || slopes[1] <= 0) {
        return slopes[0] >= 0 ? 0 : 1;
    }
    double from[3], along[3], half[3];
    fh_dvec_store(line.from, from);
    fh_dvec_store(line.along, along);
    fh_dvec_store(box->half, half);
    for (int face = 0; face < 6; face++) {
        int i = face / 2;
        double share = along[i] == 0 ? 0 : ((face % 2 ? half[i] : -half[i]) - from[i]) / along[i];
        if (share > ends[0] && share < ends[1]) {
            double slope = slope_at(box, line, share);
            ends[slope >= 0] = share;
            slopes[slope >= 0] = slope;
        }
    }
    return ends[0] + (ends[1] - ends[0]) * slopes[0] / (slopes[0] - slopes[1]);
}

float fh_primitive_gap(const fh_primitive *shape, const fh_pose *pose, fh_capsule capsule) {
    frame box = frame_of(shape, pose);
    segment axis = axis_of(&box, pose, capsule);
    double distance = fh_dlength(offset_at(&box, axis, nearest_share(&box, axis)));
    return (float)(distance - shape->radius - capsule.radius);
}

/* Of the faces of a box that meet where it has this normal, the one most against the way. */
static fh_dvec face_at(fh_dvec normal, fh_dvec way) {
    const fh_dvec faces[] = {{copysign(1, normal.x), 0, 0},
                             {0, copysign(1, normal.y), 0},
                             {0, 0, copysign(1, normal.z)}};
    const fh_dvec *best = NULL;
    for (int i = 0; i < 3; i++) {
        if (fh_ddot(faces[i], normal) > 0.03 &&
            (!best || fh_ddot(faces[i], way) < fh_ddot(*best, way))) {
            best = &faces[i];
        }
    }
    return best ? *best : normal;
}

/* The shape lies wholly behind the plane through its nearest point, so the cast advances to that
 * plane, and looks again. */
bool fh_primitive_cast(const fh_primitive *shape, const fh_pose *pose, fh_capsule capsule,
                       fh_vec3 travel, float skin, fh_hit *hit) {
    const frame box = frame_of(shape, pose);
    const segment start = axis_of(&box, pose, capsule);
    const fh_dvec way = into(&box, widened(travel));
    fh_dvec normal = {0, 0, 0};
    double fraction = 0;
    for (int i = 0; i < MOST_ADVANCES && fraction < hit->fraction; i++) {
        segment axis = {fh_dadd_scaled(start.from, way, fraction), start.along};
        double share = nearest_share(&box, axis);
        fh_dvec offset = offset_at(&box, axis, share);
        double distance = fh_dlength(offset);
        double gap = distance - shape->radius - capsule.radius - skin;
        normal = distance > ARRIVED ? fh_dscale(offset, 1 / distance) : normal;
        double closing = -fh_ddot(normal, way);
        if (gap < -skin - ROUNDING ||
            closing <= (i == 0 && gap < ROUNDING ? 1e-3 : 1e-9) * fh_dlength(way)) {
            return false;
        }
        if (gap <= ARRIVED) {
            fh_dvec core = fh_dsub(fh_dadd_scaled(axis.from, axis.along, share), offset);
            fh_vec3 face = out_of(&box, shape->radius > 0 ? normal : face_at(normal, way));
            fh_vec3 touch = out_of(&box, fh_dadd_scaled(core, normal, shape->radius));
            *hit = (fh_hit){(float)fraction, fh_point_offset(pose->position, touch),
                            capsule.radius > 0 ? out_of(&box, normal) : face, face};
            return true;
        }
        fraction += gap / closing;
    }
    return false;
}

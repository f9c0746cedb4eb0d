/* Shapes, and the patches of points at which they touch or may come to.
 *
 * Every shape is all that lies within `radius` of a core, which is a box, an upright segment or a
 * point. Places are offsets from the centre of the first shape of a pair, so that a result is the
 * same anywhere in the world. */
#ifndef FH_PHYSICS_COLLIDE_COLLIDER_H
#define FH_PHYSICS_COLLIDE_COLLIDER_H

#include <foothold/math.h>

/* Shapes that are this near have a contact, however slow they are. */
#define FH_CONTACT_MARGIN 0.02F

typedef struct fh_collider {
    fh_vec3 axes[3];
    fh_vec3 half; /* of the core. A sphere has none, and a capsule only Y. */
    float radius; /* 0 for a box */
} fh_collider;

typedef struct fh_touch {
    fh_vec3 at; /* on the first shape; the other's point is `gap` further against the normal */
    float gap;  /* negative where they overlap */
} fh_touch;

/* A finished patch has up to FH_PATCH_POINTS. The rest of the room is for making it. */
enum { FH_PATCH_POINTS = 4, FH_PATCH_ROOM = 24 };

typedef struct fh_patch {
    fh_vec3 normal; /* toward the first shape */
    int count;
    fh_touch points[FH_PATCH_ROOM];
} fh_patch;

static inline fh_vec3 fh_negated(fh_vec3 v) {
    return fh_vec(-v.x, -v.y, -v.z);
}

static inline fh_vec3 fh_absolute(fh_vec3 v) {
    return fh_vec(fabsf(v.x), fabsf(v.y), fabsf(v.z));
}

static inline float fh_component(fh_vec3 v, int axis) {
    const float parts[3] = {v.x, v.y, v.z};
    return parts[axis];
}

static inline fh_vec3 fh_basis(int axis) {
    static const fh_vec3 axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    return axes[axis];
}

static inline bool fh_is_box(const fh_collider *shape) {
    return shape->radius == 0;
}

/* Between the world's axes and the shape's own. */
static inline fh_vec3 fh_into_frame(const fh_collider *shape, fh_vec3 v) {
    return fh_vec(fh_dot(shape->axes[0], v), fh_dot(shape->axes[1], v), fh_dot(shape->axes[2], v));
}

static inline fh_vec3 fh_out_of_frame(const fh_collider *shape, fh_vec3 v) {
    return fh_add_scaled(fh_add_scaled(fh_scale(shape->axes[0], v.x), shape->axes[1], v.y),
                         shape->axes[2], v.z);
}

static inline void fh_collider_turn(fh_collider *shape, fh_quat q) {
    float xx = 2 * q.x * q.x, yy = 2 * q.y * q.y, zz = 2 * q.z * q.z;
    float xy = 2 * q.x * q.y, xz = 2 * q.x * q.z, yz = 2 * q.y * q.z;
    float wx = 2 * q.w * q.x, wy = 2 * q.w * q.y, wz = 2 * q.w * q.z;
    shape->axes[0] = fh_vec(1 - yy - zz, xy + wz, xz - wy);
    shape->axes[1] = fh_vec(xy - wz, 1 - xx - zz, yz + wx);
    shape->axes[2] = fh_vec(xz + wy, yz - wx, 1 - xx - yy);
}

/* Upright, and a sphere unless it is taller than it is wide. */
static inline fh_collider fh_upright_capsule(float radius, float height) {
    return (fh_collider){
        {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {0, fh_max(height / 2 - radius, 0), 0}, radius};
}

/* How far it reaches along each of the world's axes, plus `more`. */
static inline fh_vec3 fh_collider_reach(const fh_collider *shape, float more) {
    more += shape->radius;
    fh_vec3 reach =
        fh_add_scaled(fh_vec(more, more, more), fh_absolute(shape->axes[0]), shape->half.x);
    reach = fh_add_scaled(reach, fh_absolute(shape->axes[1]), shape->half.y);
    return fh_add_scaled(reach, fh_absolute(shape->axes[2]), shape->half.z);
}

/* Of the largest sphere about its centre that it holds. */
static inline float fh_inner_radius(const fh_collider *shape) {
    return shape->radius + fh_min(shape->half.x, fh_min(shape->half.y, shape->half.z));
}

/* The point of a core that is nearest to `point`, both in the shape's own frame. */
static inline fh_vec3 fh_nearest_in_core(fh_vec3 half, fh_vec3 point) {
    return fh_vec(fh_clamp(point.x, -half.x, half.x), fh_clamp(point.y, -half.y, half.y),
                  fh_clamp(point.z, -half.z, half.z));
}

/* Whether two shapes come within `margin` of each other. `offset` leads from the centre of `a` to
 * that of `b`. The patch is along the world's axes. */
bool fh_collide(const fh_collider *a, const fh_collider *b, fh_vec3 offset, float margin,
                fh_patch *patch);
/* The least gap of a patch. */
float fh_patch_gap(const fh_patch *patch);
/* A ray from outside the shape, which starts at `from` from its centre. */
bool fh_collider_ray(const fh_collider *shape, fh_vec3 from, fh_vec3 travel, float *fraction,
                     fh_vec3 *normal);

#endif

/* The triangles around a pawn, gathered once as floats relative to it and then measured against a
 * capsule many times. Every place here is an offset from `origin`. */
#ifndef FH_COLLISION_NEARBY_H
#define FH_COLLISION_NEARBY_H

#include "shared/base/hot.h"
#include "shared/base/limits.h"
#include "shared/collision/kernel.h"
#include "shared/collision/scene.h"
#include "shared/math/round.h"

#include <cglm/vec3.h>

/* Capsules keep this far from surfaces, which is what absorbs rounding. A gap is counted from it.
 */
#define FH_SKIN (16.0F / FH_GRID)
/* A gap under this is a contact. It is several grid steps, so rounding does not break one. */
#define FH_TOUCH 0.0005F
/* A gap over this is no contact, however it is rounded. */
#define FH_FAR (2 * FH_TOUCH)
/* Corners that are meant to share a plane miss it by a grid step or two. */
#define FH_FLUSH 0.0003F

/* Offsets up to this long are exact to well under a grid step. */
#define FH_FARTHEST_FROM_ORIGIN 64.0F

enum { FH_MAX_CONTACTS = 16 };

typedef struct fh_extent {
    float radius, height;
} fh_extent;

typedef struct fh_contact {
    fh_vec3 normal;
    fh_vec3 point;
    float gap;
    int triangle;
} fh_contact;

typedef struct fh_nearby {
    const fh_kernel *kernel;
    fh_filter filter;
    fh_point origin;
    bool is_gathered, is_measured;
    bool overflowed; /* some gather since fh_nearby_reset could not hold all that it found */
    bool is_partial; /* the latest could not, so nothing may move */
    vec3 low, high;
    int count;

    /* The latest measurement. */
    fh_extent extent;
    fh_vec3 at;
    /* Nearest first, without those that lie wholly behind a nearer one, which removes seams. A
     * touching triangle that finds no room here still stops every move toward it. */
    fh_contact contacts[FH_MAX_CONTACTS];
    fh_plane planes[FH_MAX_CONTACTS]; /* one for each */
    int contact_count;
    int touching_count;

    uint16_t touching[FH_MAX_NEARBY_TRIANGLES]; /* the hidden ones too */
    int32_t found_nodes[FH_MAX_NEARBY_TRIANGLES + FH_TREE_WIDTH];
    int32_t found_faces[FH_MAX_NEARBY_TRIANGLES + FH_TREE_WIDTH];
    fh_solid_id solids[FH_MAX_NEARBY_TRIANGLES];
    const fh_face *faces[FH_MAX_NEARBY_TRIANGLES + FH_BATCH];
    fh_batch batches[FH_MAX_NEARBY_TRIANGLES / FH_BATCH];
} fh_nearby;

FH_HOT fh_segment fh_axis_of(fh_extent extent, fh_vec3 at) {
    return (fh_segment){{at.x, at.y + extent.radius, at.z},
                        extent.height - 2 * extent.radius,
                        extent.radius + FH_SKIN};
}

/* Forgets everything. */
static inline void fh_nearby_reset(fh_nearby *nearby, fh_point origin) {
    nearby->origin = origin;
    nearby->is_gathered = false;
    nearby->overflowed = false;
}

/* Starts a query, keeping the triangles if it can. Returns `point` as an offset. */
FH_HOT fh_vec3 fh_nearby_begin(fh_nearby *nearby, const fh_filter *filter, fh_point point) {
    fh_vec3 at = fh_between(nearby->origin, point);
    const fh_filter *old = &nearby->filter;
    if (fh_dot(at, at) > FH_FARTHEST_FROM_ORIGIN * FH_FARTHEST_FROM_ORIGIN) {
        nearby->origin = point;
        nearby->is_gathered = false;
        at = fh_vec(0, 0, 0);
    }
    if (!nearby->is_gathered || old->scene != filter->scene || old->layers != filter->layers ||
        old->skipped != filter->skipped || old->fixed_only != filter->fixed_only ||
        old->moment != filter->moment || old->share != filter->share ||
        old->has_floor != filter->has_floor || old->floor != filter->floor) {
        /* A copy of the whole would wait for the caller's narrower stores to finish. */
        nearby->filter.scene = filter->scene;
        nearby->filter.moment = filter->moment;
        nearby->filter.layers = filter->layers;
        nearby->filter.skipped = filter->skipped;
        nearby->filter.fixed_only = filter->fixed_only;
        nearby->filter.share = filter->share;
        nearby->filter.has_floor = filter->has_floor;
        nearby->filter.floor = filter->floor;
        nearby->is_gathered = false;
    }
    return at;
}

/* Gathers at least the triangles in a box, in place of those that it had. */
void fh_nearby_gather(fh_nearby *nearby, float low_x, float low_y, float low_z, float high_x,
                      float high_y, float high_z, float radius);
/* For that: the triangles of a body, and one triangle, if there is room. */
void fh_nearby_gather_body(fh_nearby *nearby, const fh_platform *platform);
void fh_nearby_add(fh_nearby *nearby, const fh_vec3 corners[3], fh_vec3 normal, fh_solid_id solid);
/* Measures the triangles as they are against `extent` and `at`, and lists those that touch. */
void fh_nearby_measure(fh_nearby *nearby);
/* Also sorts those into contacts. */
void fh_nearby_find_contacts(fh_nearby *nearby);

/* Makes sure of every triangle that a capsule could touch from within a box. */
FH_HOT void fh_nearby_cover_box(fh_nearby *nearby, fh_extent extent, fh_vec3 low, fh_vec3 high) {
    const float margin = FH_SKIN + 2 * FH_TOUCH;
    const fh_vec3 reach = {extent.radius + margin, margin, extent.radius + margin};
    high.y += extent.height;
    low = fh_sub(low, reach);
    high = fh_add(high, reach);
    if (!nearby->is_gathered || low.x < nearby->low[0] || low.y < nearby->low[1] ||
        low.z < nearby->low[2] || high.x > nearby->high[0] || high.y > nearby->high[1] ||
        high.z > nearby->high[2]) {
        fh_nearby_gather(nearby, low.x, low.y, low.z, high.x, high.y, high.z, extent.radius);
    }
}

/* Likewise between any two opposite corners. */
FH_HOT void fh_nearby_cover(fh_nearby *nearby, fh_extent extent, fh_vec3 a, fh_vec3 b) {
    fh_nearby_cover_box(nearby, extent,
                        fh_vec(fh_min(a.x, b.x), fh_min(a.y, b.y), fh_min(a.z, b.z)),
                        fh_vec(fh_max(a.x, b.x), fh_max(a.y, b.y), fh_max(a.z, b.z)));
}

/* Makes the contacts those of a capsule at a place. */
FH_HOT void fh_nearby_touch(fh_nearby *nearby, fh_extent extent, fh_vec3 at) {
    if (!nearby->is_gathered || !nearby->is_measured || at.x != nearby->at.x ||
        at.y != nearby->at.y || at.z != nearby->at.z || extent.radius != nearby->extent.radius ||
        extent.height != nearby->extent.height) {
        nearby->extent = extent;
        nearby->at = fh_vec(at.x, at.y, at.z);
        fh_nearby_find_contacts(nearby);
    }
}

/* Whether the triangles' planes alone show that a capsule touches nothing on a way that is covered.
 */
FH_HOT bool fh_nearby_is_far_from(const fh_nearby *nearby, fh_extent extent, fh_vec3 at,
                                  fh_vec3 travel) {
    if (nearby->count == 0 || nearby->is_partial) {
        return !nearby->is_partial;
    }
    const fh_segment axis = fh_axis_of(extent, at);
    return nearby->kernel->is_far(nearby->batches, nearby->count, &axis,
                                  &(fh_vec3){travel.x, travel.y, travel.z}, FH_FAR, NULL);
}

/* Leaves a triangle out until the next gather. The last one takes its place. */
void fh_nearby_drop(fh_nearby *nearby, int triangle);
/* The share of `travel` that is certainly free, given that it does not run into a contact. */
float fh_nearby_advance(fh_nearby *nearby, const fh_vec3 *travel);

static inline fh_vec3 fh_nearby_lane(const float values[3][FH_BATCH], int triangle) {
    unsigned lane = (unsigned)triangle % FH_BATCH;
    return fh_vec(values[0][lane], values[1][lane], values[2][lane]);
}

static inline const fh_batch *fh_nearby_batch(const fh_nearby *nearby, int triangle) {
    return &nearby->batches[(unsigned)triangle / FH_BATCH];
}

static inline fh_vec3 fh_nearby_corner(const fh_nearby *nearby, int triangle, int corner) {
    return fh_nearby_lane(fh_nearby_batch(nearby, triangle)->corners[corner], triangle);
}

static inline fh_vec3 fh_nearby_normal(const fh_nearby *nearby, int triangle) {
    return fh_nearby_lane(fh_nearby_batch(nearby, triangle)->normal, triangle);
}

static inline fh_vec3 fh_nearby_away(const fh_nearby *nearby, int triangle) {
    return fh_nearby_lane(fh_nearby_batch(nearby, triangle)->away, triangle);
}

static inline float fh_nearby_gap(const fh_nearby *nearby, int triangle) {
    return fh_nearby_batch(nearby, triangle)->gap[(unsigned)triangle % FH_BATCH];
}

/* Whether the nearest point is inside the triangle, and not on its rim. */
static inline bool fh_nearby_is_on_face(const fh_nearby *nearby, int triangle) {
    return fh_nearby_batch(nearby, triangle)->on_face[(unsigned)triangle % FH_BATCH] != 0;
}

static inline bool fh_nearby_is_filled(const fh_nearby *nearby, int triangle) {
    fh_solid_id solid = nearby->solids[triangle];
    return fh_is_body(solid) || nearby->filter.scene->solids[solid].filled;
}

/* A contact as a hit. Of the faces that meet at an edge, it names the one most against `cast`. */
void fh_nearby_hit(const fh_nearby *nearby, const fh_contact *contact, fh_vec3 cast, fh_hit *hit);

#endif

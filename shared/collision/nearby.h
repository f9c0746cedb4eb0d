/* The triangles around a pawn, gathered once as floats relative to it and then measured against a
 * capsule many times. Every place here is an offset from `origin`. */
#ifndef FH_COLLISION_NEARBY_H
#define FH_COLLISION_NEARBY_H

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
    uint16_t ahead[FH_MAX_NEARBY_TRIANGLES];
    fh_solid_id solids[FH_MAX_NEARBY_TRIANGLES];
    const fh_face *faces[FH_MAX_NEARBY_TRIANGLES + FH_BATCH];
    fh_batch batches[FH_MAX_NEARBY_TRIANGLES / FH_BATCH];
} fh_nearby;

/* Forgets everything. */
static inline void fh_nearby_reset(fh_nearby *nearby, fh_point origin) {
    nearby->origin = origin;
    nearby->is_gathered = false;
    nearby->overflowed = false;
}

/* Starts a query, keeping the triangles if it can. Returns `point` as an offset. */
static inline fh_vec3 fh_nearby_begin(fh_nearby *nearby, const fh_filter *filter, fh_point point) {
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
        nearby->filter = *filter;
        nearby->is_gathered = false;
    }
    return at;
}

/* Gathers the triangles between `low` and `high`, in place of those that it had. */
void fh_nearby_gather(fh_nearby *nearby);
/* For that: the triangles of a body, and one triangle, if there is room. */
void fh_nearby_gather_body(fh_nearby *nearby, const fh_platform *platform);
void fh_nearby_add(fh_nearby *nearby, const fh_vec3 corners[3], fh_vec3 normal, fh_solid_id solid);
/* Measures the triangles as they are against `extent` and `at`, and lists those that touch. */
void fh_nearby_measure(fh_nearby *nearby);
/* Also sorts those into contacts. */
void fh_nearby_find_contacts(fh_nearby *nearby);

/* Makes sure of every triangle that a capsule could touch between two corners of a box. */
static inline void fh_nearby_cover(fh_nearby *nearby, fh_extent extent, fh_vec3 from, fh_vec3 to) {
    const float margin = FH_SKIN + 2 * FH_TOUCH;
    vec3 a = {from.x, from.y, from.z}, b = {to.x, to.y, to.z}, low, high;
    vec3 reach = {extent.radius + margin, margin, extent.radius + margin};
    glm_vec3_minv(a, b, low);
    glm_vec3_maxv(a, b, high);
    high[1] += extent.height;
    glm_vec3_sub(low, reach, low);
    glm_vec3_add(high, reach, high);
    if (!nearby->is_gathered || low[0] < nearby->low[0] || low[1] < nearby->low[1] ||
        low[2] < nearby->low[2] || high[0] > nearby->high[0] || high[1] > nearby->high[1] ||
        high[2] > nearby->high[2]) {
        /* More than was asked for lets corrections reuse the list; one that needed more, will
         * again. */
        float more = nearby->is_gathered ? extent.radius / 2 : 0.01F;
        glm_vec3_subs(low, more, nearby->low);
        glm_vec3_adds(high, more, nearby->high);
        fh_nearby_gather(nearby);
    }
}

/* Makes the contacts those of a capsule at a place. */
static inline void fh_nearby_touch(fh_nearby *nearby, fh_extent extent, fh_vec3 at) {
    if (!nearby->is_gathered || !nearby->is_measured || at.x != nearby->at.x ||
        at.y != nearby->at.y || at.z != nearby->at.z || extent.radius != nearby->extent.radius ||
        extent.height != nearby->extent.height) {
        nearby->extent = extent;
        nearby->at = at;
        fh_nearby_find_contacts(nearby);
    }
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

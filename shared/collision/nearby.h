/* The triangles around a pawn, gathered once as floats relative to it and then measured against a
 * capsule many times. Every place here is an offset from `origin`. */
#ifndef FH_COLLISION_NEARBY_H
#define FH_COLLISION_NEARBY_H

#include "shared/base/limits.h"
#include "shared/collision/kernel.h"
#include "shared/collision/scene.h"

/* Capsules keep this far from surfaces, which is what absorbs rounding. A gap is counted from it.
 */
#define FH_SKIN (16.0F / FH_GRID)
/* A gap under this is a contact. It is several grid steps, so rounding does not break one. */
#define FH_TOUCH 0.0005F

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
    fh_kernel *kernel;
    fh_filter filter;
    fh_point origin;
    bool is_gathered, is_measured;
    bool overflowed; /* some gather since fh_nearby_reset could not hold all that it found */
    bool is_partial; /* the latest could not, so nothing may move */
    fh_vec3 low, high;
    int count;

    /* The latest measurement. */
    fh_extent extent;
    fh_vec3 at;
    /* Nearest first, without those that lie wholly behind a nearer one, which removes seams. A
     * touching triangle that finds no room here still stops every move toward it. */
    fh_contact contacts[FH_MAX_CONTACTS];
    int contact_count;
    int touching_count;

    uint16_t touching[FH_MAX_NEARBY_TRIANGLES]; /* the hidden ones too */
    fh_solid_id solids[FH_MAX_NEARBY_TRIANGLES];
    fh_batch batches[FH_MAX_NEARBY_TRIANGLES / FH_BATCH];
} fh_nearby;

/* Forgets everything. */
void fh_nearby_reset(fh_nearby *nearby, fh_point origin);
/* Starts a query, keeping the triangles if it can. Returns `point` as an offset. */
fh_vec3 fh_nearby_begin(fh_nearby *nearby, const fh_filter *filter, fh_point point);
/* Makes sure of every triangle that a capsule could touch between two corners of a box. */
void fh_nearby_cover(fh_nearby *nearby, fh_extent extent, fh_vec3 from, fh_vec3 to);
/* Measures the triangles as they are; fh_nearby_touch also covers the place and finds contacts. */
void fh_nearby_measure(fh_nearby *nearby, fh_extent extent, fh_vec3 at);
void fh_nearby_touch(fh_nearby *nearby, fh_extent extent, fh_vec3 at);
/* Leaves a triangle out until the next gather. The last one takes its place. */
void fh_nearby_drop(fh_nearby *nearby, int triangle);
/* The share of `travel` that is certainly free, given that it does not run into a contact. */
float fh_nearby_advance(const fh_nearby *nearby, fh_vec3 travel);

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
    float distance = fh_nearby_batch(nearby, triangle)->distance[(unsigned)triangle % FH_BATCH];
    return distance - (nearby->extent.radius + FH_SKIN);
}

static inline bool fh_nearby_is_filled(const fh_nearby *nearby, int triangle) {
    return nearby->filter.scene->solids[nearby->solids[triangle]].filled;
}

/* A contact as a hit. Of the faces that meet at an edge, it names the one most against `cast`. */
fh_hit fh_nearby_hit(const fh_nearby *nearby, const fh_contact *contact, fh_vec3 cast);

#endif

/* The one geometric test that all capsule queries are built on: the nearest point of each of many
 * triangles to an upright line segment. Every vector width does the same operations on each lane,
 * so all give the same bits. */
#ifndef FH_COLLISION_KERNEL_H
#define FH_COLLISION_KERNEL_H

#include "shared/collision/tree.h"

enum { FH_BATCH = 8 };

typedef struct fh_batch {
    float corners[3][3][FH_BATCH]; /* corner, axis, triangle */
    float normal[3][FH_BATCH];

    float gap[FH_BATCH];     /* the distance, less the segment's reach */
    float away[3][FH_BATCH]; /* from the nearest point toward the segment; zero if they meet */
    float height[FH_BATCH];  /* of the segment's nearest point, above its foot */
    int32_t on_face[FH_BATCH];

    float share[FH_BATCH];
} fh_batch;

/* It rises by `length` from `foot`. */
typedef struct fh_segment {
    fh_vec3 foot;
    float length, reach;
} fh_segment;

/* What is no further along `normal` than `limit` lies behind it. */
typedef struct fh_plane {
    fh_vec3 normal;
    float limit;
} fh_plane;

/* A horizontal stride, and what ground must be to hold a segment. */
typedef struct fh_footing {
    float x, z;
    float walkable;
    float least_gap, most_gap;
} fh_footing;

/* The one triangle on whose inside a segment rests before a stride along it, and the one after.
 * Each is negative if there is none, or more than one. */
typedef struct fh_ground {
    int before, after;
} fh_ground;

/* Each works on the first `count` triangles; lanes past those are computed and mean nothing. */
typedef struct fh_kernel {
    /* As offsets from `origin`. `faces` must be valid to the end of the last batch. */
    void (*load)(fh_batch *batches, int count, const fh_face *const *faces, fh_point origin);
    /* Lists in order those whose gap is under `touch`, and returns how many. */
    int (*measure)(fh_batch *batches, int count, const fh_segment *segment, float touch,
                   uint16_t *picked);
    /* Gives each the share of `travel` that would close its gap, or else 1, and returns the least.
     * One that lies wholly behind some plane gets 1. */
    float (*advance)(fh_batch *batches, int count, const fh_vec3 *travel, const fh_plane *planes,
                     int plane_count);
    fh_ground (*find_ground)(const fh_batch *batches, int count, const fh_segment *segment,
                             const fh_footing *footing);
    /* Whether, all along `travel`, the segment leaves over `gap` to the plane of each that is not
     * wholly behind `ground`. That may be NULL. */
    bool (*is_far)(const fh_batch *batches, int count, const fh_segment *segment,
                   const fh_vec3 *travel, float gap, const fh_plane *ground);
} fh_kernel;

#if !defined(FH_SCALAR) && (defined(__SSE2__) || defined(__aarch64__))
#define FH_HAS_4_LANES 1
#endif
#if !defined(FH_SCALAR) && defined(__x86_64__) && !defined(_WIN32)
#define FH_HAS_8_LANES 1
#endif

extern const fh_kernel fh_kernel_1, fh_kernel_4, fh_kernel_8;

#endif

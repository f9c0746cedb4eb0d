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

/* Each works on the first `count` triangles; lanes past those are computed and mean nothing. Those
 * that pick triangles list them in order, and return how many. */
typedef struct fh_kernel {
    /* As offsets from `origin`. `faces` must be valid to the end of the last batch. */
    void (*load)(fh_batch *batches, int count, const fh_face *const *faces, fh_point origin);
    /* Picks those whose gap is under `touch`. */
    int (*measure)(fh_batch *batches, int count, const fh_segment *segment, float touch,
                   uint16_t *picked);
    /* Picks those whose gap `travel` could close, unless they lie wholly behind some plane. */
    int (*find_ahead)(const fh_batch *batches, int count, const fh_vec3 *travel,
                      const fh_plane *planes, int plane_count, uint16_t *picked);
} fh_kernel;

#if !defined(FH_SCALAR) && (defined(__SSE2__) || defined(__aarch64__))
#define FH_HAS_4_LANES 1
#endif
#if !defined(FH_SCALAR) && defined(__x86_64__) && !defined(_WIN32)
#define FH_HAS_8_LANES 1
#endif

extern const fh_kernel fh_kernel_1, fh_kernel_4, fh_kernel_8;

#endif

/* The one geometric test that all capsule queries are built on: the nearest point of each of many
 * triangles to an upright line segment. Every vector width does the same operations on each lane,
 * so all give the same bits. */
#ifndef FH_COLLISION_KERNEL_H
#define FH_COLLISION_KERNEL_H

#include <foothold/math.h>

enum { FH_BATCH = 8 };

typedef struct fh_batch {
    float corners[3][3][FH_BATCH]; /* corner, axis, triangle */
    float normal[3][FH_BATCH];

    float distance[FH_BATCH];
    float away[3][FH_BATCH]; /* from the nearest point toward the segment; zero if they meet */
    float height[FH_BATCH];  /* of the segment's nearest point, above its foot */
    int32_t on_face[FH_BATCH];
} fh_batch;

/* The segment rises by `length` from `foot`. Lanes past `count` are computed and mean nothing. */
typedef void fh_kernel(fh_batch *batches, int count, fh_vec3 foot, float length);

#if !defined(FH_SCALAR) && (defined(__SSE2__) || defined(__aarch64__))
#define FH_HAS_4_LANES 1
#endif
#if !defined(FH_SCALAR) && defined(__x86_64__) && !defined(_WIN32)
#define FH_HAS_8_LANES 1
#endif

fh_kernel fh_kernel_1, fh_kernel_4, fh_kernel_8;

#endif

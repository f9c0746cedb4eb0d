/* The spatial index: a tree of integer boxes, four children a node, over triangles. */
#ifndef FH_COLLISION_TREE_H
#define FH_COLLISION_TREE_H

#include "shared/base/arena.h"
#include "shared/level/cooked.h"
#include "shared/math/box.h"

#include <foothold/world.h>

enum { FH_TREE_WIDTH = 4, FH_TREE_STACK = 256 };

/* The kernel reads the corners and the normal as twelve words in a row. */
typedef struct fh_face {
    fh_point corners[3];
    fh_vec3 normal;
    fh_solid_id solid;
} fh_face;

typedef int32_t fh_tree_lanes __attribute__((vector_size(16), aligned(4)));

/* A child is a node's index, or the complement of a face's. An unused one has an empty box. */
typedef struct fh_tree_node {
    fh_tree_lanes low[3], high[3];
    fh_tree_lanes children;
} fh_tree_node;

typedef struct fh_tree {
    fh_tree_node *nodes; /* NULL if there are no faces */
    fh_face *faces;
    int face_count;
    fh_box bounds;
    struct fh_columns *columns; /* or NULL */
} fh_tree;

/* Appends a solid's triangles to a list of fh_face. */
bool fh_faces_add(fh_list *faces, const fh_triangle *triangles, int count, fh_solid_id solid,
                  fh_error *error);
/* Every end builds the same tree from the same faces. It takes the list's memory, even on failure.
 */
bool fh_tree_build(fh_list faces, fh_tree *tree, fh_error *error);
void fh_tree_free(fh_tree *tree);

/* Hands out the faces whose boxes touch a box, always in the same order. */
typedef struct fh_tree_search {
    const fh_tree *tree;
    fh_box box;
    int depth;
    int32_t stack[FH_TREE_STACK];
} fh_tree_search;

static inline void fh_tree_search_begin(fh_tree_search *search, const fh_tree *tree, fh_box box) {
    search->tree = tree;
    search->box = box;
    search->stack[0] = 0;
    search->depth = tree->nodes ? 1 : 0;
}

/* -1 for each child that the box misses, and 0 for the rest. */
static inline fh_tree_lanes fh_tree_misses(const fh_tree_node *node, const fh_box *box) {
    return (node->low[0] > box->high.x) | (node->high[0] < box->low.x) |
           (node->low[1] > box->high.y) | (node->high[1] < box->low.y) |
           (node->low[2] > box->high.z) | (node->high[2] < box->low.z);
}

static inline const fh_face *fh_tree_search_next(fh_tree_search *search) {
    const fh_box *box = &search->box;
    int depth = search->depth;
    while (depth > 0) {
        int32_t next = search->stack[--depth];
        if (next < 0) {
            search->depth = depth;
            return &search->tree->faces[~next];
        }
        const fh_tree_node *node = &search->tree->nodes[next];
        fh_tree_lanes misses = fh_tree_misses(node, box);
        /* A miss is -1, so its child is overwritten by the next: no branch to mispredict. */
#pragma GCC unroll 4
        for (int i = 0; i < FH_TREE_WIDTH; i++) {
            search->stack[depth] = node->children[i];
            depth += 1 + misses[i];
        }
    }
    search->depth = 0;
    return NULL;
}

/* The same faces all at once, as complements of their indexes, or -1 past `limit`. Going level by
 * level lets the CPU test several nodes at a time. Both arrays need FH_TREE_WIDTH places to spare.
 */
static inline int fh_tree_collect(const fh_tree *tree, const fh_box *within, int32_t *nodes,
                                  int32_t *faces, int limit) {
    const fh_box box = *within;
    int face_count = 0;
    int node_count = tree->nodes ? 1 : 0;
    nodes[0] = 0;
    for (int next = 0; next < node_count; next++) {
        const fh_tree_node *node = &tree->nodes[nodes[next]];
        fh_tree_lanes hits = ~fh_tree_misses(node, &box);
        fh_tree_lanes is_face = hits & (node->children < 0);
        fh_tree_lanes is_node = hits & ~is_face;
#pragma GCC unroll 4
        for (int i = 0; i < FH_TREE_WIDTH; i++) {
            faces[face_count] = nodes[node_count] = node->children[i];
            face_count -= is_face[i];
            node_count -= is_node[i];
        }
        if (face_count > limit || node_count > limit) {
            return -1;
        }
    }
    return face_count;
}

#endif

/* Building the spatial index. Every end builds the same tree from the same faces. */
#ifndef FH_COLLISION_TREE_BUILD_H
#define FH_COLLISION_TREE_BUILD_H

#include "shared/collision/tree.h"

/* Start from zero. */
typedef struct fh_tree_builder {
    fh_face *faces;
    int count, capacity;
} fh_tree_builder;

bool fh_tree_add(fh_tree_builder *builder, const fh_triangle *triangles, int count,
                 fh_solid_id solid, fh_error *error);
/* The tree takes the builder's faces, also on failure. */
bool fh_tree_build(fh_tree_builder *builder, fh_tree *tree, fh_error *error);
void fh_tree_free(fh_tree *tree);

#endif

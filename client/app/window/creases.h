/* The edges of a solid that are worth a line: where its surface bends sharply, or ends. */
#ifndef FH_WINDOW_CREASES_H
#define FH_WINDOW_CREASES_H

#include "shared/base/arena.h"
#include "shared/level/cooked.h"

typedef struct fh_crease {
    fh_point ends[2];
    fh_vec3 normal; /* of one of the faces that meet there */
} fh_crease;

fh_vec3 fh_triangle_normal(const fh_triangle *triangle);
/* Replaces the fh_crease items of `creases`. */
bool fh_find_creases(const fh_triangle *triangles, int count, fh_list *creases, fh_error *error);

#endif

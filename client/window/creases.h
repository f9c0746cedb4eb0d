/* The edges of a solid that are worth a line: where its surface bends sharply, or ends. */
#ifndef FH_WINDOW_CREASES_H
#define FH_WINDOW_CREASES_H

#include "shared/base/arena.h"

#include <foothold/world.h>

typedef struct fh_crease {
    fh_point ends[2];
    /* Of the faces that meet there, or twice of one: the normal, and the way off the face. */
    fh_vec3 normals[2], outward[2];
} fh_crease;

fh_vec3 fh_triangle_normal(const fh_triangle *triangle);
/* Replaces the fh_crease items of `creases`. */
bool fh_find_creases(const fh_triangle *triangles, int count, fh_list *creases, fh_error *error);
/* Takes out the stretches where the surface runs on flush into another solid's, as a floor of slabs
 * does. */
bool fh_drop_seams(const fh_world *world, fh_list *creases, fh_error *error);

#endif

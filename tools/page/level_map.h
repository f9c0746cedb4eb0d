/* A level from above, as the start of an SVG drawing that a page then draws on. */
#ifndef FH_PAGE_LEVEL_MAP_H
#define FH_PAGE_LEVEL_MAP_H

#include "shared/level/cooked.h"

#include <stdio.h>

/* Start from zero, with the first three set. */
typedef struct fh_level_map {
    FILE *out;
    const fh_cooked *cooked;
    fh_point origin;   /* any point that is shown */
    fh_vec3 low, high; /* what is shown, from the origin */
    float scale;       /* of the drawing, in a metre */
    float smallest;    /* triangle that is drawn */
} fh_level_map;

/* Widens what is shown. */
void fh_map_include(fh_level_map *view, fh_point point);
/* Opens the <svg>, and draws the solids, water and guides. */
void fh_map_begin(fh_level_map *view);
/* The drawing's X and Y are the result's X and Z. */
fh_vec3 fh_map_project(const fh_level_map *view, fh_point point);
fh_vec3 fh_map_size(const fh_level_map *view);
/* One command of a path: a line to the point, or a move. */
void fh_map_pen(const fh_level_map *view, bool down, fh_point point);

#endif

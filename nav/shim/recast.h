/* Recast, as C: from triangles to one tile of walkable polygons. */
#ifndef FH_NAV_SHIM_RECAST_H
#define FH_NAV_SHIM_RECAST_H

#include <foothold/math.h>

FH_BEGIN_C

typedef struct fh_tile_def {
    int x, z;
    fh_vec3 low; /* its corner, at the height of the lowest triangle */
    float height;
    float cell, cell_height;
    int side, border, radius; /* in cells */
    float pawn_height, step_height;
    const fh_vec3 *corners;   /* three for each triangle */
    const uint8_t *is_ground; /* 1 or 0 for each */
    int triangle_count;
} fh_tile_def;

typedef struct fh_tile {
    int x, z;
    struct rcPolyMesh *polygons;
    struct rcPolyMeshDetail *heights;
    int polygon_count;
} fh_tile;

/* Free the tile either way. */
bool fh_tile_bake(const fh_tile_def *def, fh_tile *tile);
void fh_tile_free(fh_tile *tile);

FH_END_C
#endif

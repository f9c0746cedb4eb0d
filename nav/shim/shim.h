/* Recast and Detour, as C. Places are floats, measured from the middle of the level. */
#ifndef FH_NAV_SHIM_SHIM_H
#define FH_NAV_SHIM_SHIM_H

#include <foothold/nav.h>

FH_BEGIN_C

/* ---- Recast: from triangles to one tile of walkable polygons ---- */

/* No ground is found in this upright prism. */
typedef struct fh_keep_out {
    fh_vec3 corners[4];
    float low, high;
} fh_keep_out;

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
    const fh_keep_out *keep_outs;
    int keep_out_count;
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

/* ---- Detour: a graph of polygons and links, and searches in it ---- */

typedef struct fh_graph fh_graph;
/* A chain of polygons that leads from a walker to its goal. */
typedef struct fh_route fh_route;

typedef struct fh_nav_point {
    uint32_t polygon; /* 0 for nowhere */
    fh_vec3 at;
} fh_nav_point;

typedef struct fh_nav_link {
    fh_vec3 from, to;
    fh_vec3 heading; /* the way to push at `from` */
    fh_nav_passage passage;
    fh_vec3 onward;   /* the way to keep pushing on a ladder, or after a pad has acted; or zero */
    fh_solid_id door; /* or lift */
    bool has_button;  /* at `from`; the door itself is then passed from `via` */
    fh_vec3 via;
    bool swings_out; /* at the walker, who waits at `standby` meanwhile */
    fh_vec3 standby;
} fh_nav_link;

typedef struct fh_graph_def {
    const fh_tile *tiles;
    int tile_count;
    fh_vec3 origin; /* the corner of tile 0, 0 */
    float tile_width;
    float radius, height, step_height;
    const fh_nav_link *links;
    int link_count;
} fh_graph_def;

/* NULL if memory runs out, or if the tiles and polygons are too many for Detour to number. */
fh_graph *fh_graph_create(const fh_graph_def *def);
void fh_graph_destroy(fh_graph *graph);

/* ---- Nodes: every polygon and every link, numbered from 0 ---- */

enum { FH_MOST_WALLS = 18 };

typedef struct fh_node {
    fh_nav_point middle;
    fh_vec3 corners[6];
    int corner_count; /* 0 for a link, and for a polygon that was removed */
} fh_node;

int fh_graph_node_count(const fh_graph *graph);
int fh_graph_index(const fh_graph *graph, uint32_t polygon);
fh_node fh_graph_node(const fh_graph *graph, int index);
void fh_graph_remove(fh_graph *graph, uint32_t polygon);
/* Gives the nodes that one leads to, then -1. `cursor` starts at 0. */
int fh_graph_next_neighbour(const fh_graph *graph, int index, uint32_t *cursor);
/* The edges that lead nowhere, as pairs of ends. Returns how many. */
int fh_graph_walls(const fh_graph *graph, uint32_t polygon, fh_vec3 ends[2 * FH_MOST_WALLS]);
/* One of the triangles that follow the ground under a polygon. False past the last. */
bool fh_graph_triangle(const fh_graph *graph, uint32_t polygon, int index, fh_vec3 corners[3]);

/* ---- Queries ---- */

fh_nav_point fh_graph_nearest(const fh_graph *graph, fh_vec3 point, fh_vec3 reach);
/* The point of a polygon that is nearest from above, at the ground's height. */
fh_nav_point fh_graph_settle(const fh_graph *graph, uint32_t polygon, fh_vec3 point);
/* A short move that slides along the mesh's edge. It keeps the height of `from`. */
fh_nav_point fh_graph_slide(const fh_graph *graph, fh_nav_point from, fh_vec3 to);
/* The share of a straight walk that stays on the mesh. `end` may be NULL. */
float fh_graph_ray(const fh_graph *graph, fh_nav_point from, fh_vec3 to, fh_nav_point *end);

/* ---- Routes ---- */

typedef enum fh_search {
    FH_SEARCH_FOUND,
    FH_SEARCH_NO_WAY,  /* the route ends as near as it can */
    FH_SEARCH_TOO_FAR, /* the route is only a start */
    FH_SEARCH_NO_MEMORY
} fh_search;

typedef struct fh_corner {
    fh_vec3 at;
    int link;    /* the one that starts here, or -1 */
    bool is_end; /* of the route */
} fh_corner;

/* `*route` starts as NULL, and may be replaced. It can be used with this graph only. */
fh_search fh_route_find(fh_route **route, fh_graph *graph, fh_nav_point from, fh_nav_point to);
void fh_route_destroy(fh_route *route);
/* Slides the route's start toward a point, and returns where that leaves it. */
fh_nav_point fh_route_follow(fh_route *route, fh_graph *graph, fh_vec3 point);
/* Cuts straight to a point of the route, if the mesh is clear that far. */
void fh_route_shorten(fh_route *route, fh_graph *graph, fh_vec3 point);
/* The route pulled tight, from its start. Returns how many were stored. */
int fh_route_corners(const fh_route *route, fh_graph *graph, fh_corner *corners, int capacity);

FH_END_C
#endif

/* A baked navigation mesh. */
#ifndef FH_NAV_MESH_MESH_H
#define FH_NAV_MESH_MESH_H

#include "nav/shim/shim.h"
#include "shared/base/arena.h"
#include "shared/base/hash.h"
#include "shared/collision/tree.h"

#include <foothold/parts.h>

/* Nodes that can all be reached from each other. */
typedef struct fh_island {
    int first, count; /* among `members` */
    float area;
    int home; /* the largest island that it leads to, which may be itself */
} fh_island;

typedef struct fh_navmesh {
    fh_point origin; /* what the graph's places are measured from */
    float radius, step_height;
    uint64_t stamp; /* of the world that it was baked from */
    fh_graph *graph;
    fh_list links; /* of fh_nav_link */

    fh_arena arena;
    fh_island *islands;
    int *island_of;     /* by node */
    int *members;       /* nodes, island by island */
    float *area_so_far; /* by member, within its island */
} fh_navmesh;

static inline fh_vec3 fh_navmesh_local(const fh_navmesh *mesh, fh_point point) {
    return fh_between(mesh->origin, point);
}

static inline fh_point fh_navmesh_point(const fh_navmesh *mesh, fh_vec3 local) {
    return fh_point_offset(mesh->origin, local);
}

static inline const fh_nav_link *fh_navmesh_link(const fh_navmesh *mesh, int index) {
    return (const fh_nav_link *)mesh->links.items + index;
}

static inline float fh_flat_distance(fh_vec3 a, fh_vec3 b) {
    return fh_length(fh_flat(fh_sub(a, b)));
}

/* Free the mesh either way. */
bool fh_navmesh_bake(fh_navmesh *mesh, const fh_world *world, const fh_nav_def *def,
                     fh_error *error);
void fh_navmesh_free(fh_navmesh *mesh);
fh_nav_point fh_navmesh_nearest(const fh_navmesh *mesh, fh_vec3 point);
/* Like the nearest, but nowhere unless a pawn there would be at the point. */
fh_nav_point fh_navmesh_spot_at(const fh_navmesh *mesh, fh_vec3 point);
/* Where a pawn's feet are; for a swimmer, the bed below it. */
fh_vec3 fh_navmesh_footing(const fh_navmesh *mesh, const fh_pawn *pawn);

/* ground.c: the solids that stay where they are. */
/* Appends the fh_face of each one that touches a box, in the world's frame, until there are `most`.
 */
bool fh_gather_ground(const fh_world *world, fh_box box, int most, fh_list *faces, fh_error *error);
fh_box fh_ground_bounds(const fh_world *world);
/* Whether it is a door that the mesh has shut, wherever it is now. */
bool fh_is_baked_shut(const fh_world *world, fh_solid_id solid);
bool fh_is_still(const fh_world *world, fh_solid_id solid);
/* Differs if those solids do, or the settings that shape a mesh. */
uint64_t fh_ground_stamp(const fh_world *world);

/* tiles.c. Fills in all but the links of `layout`, whose tiles are those of the list. */
bool fh_bake_tiles(const fh_world *world, fh_point origin, float cell_size, fh_list *tiles,
                   fh_graph_def *layout, fh_error *error);

/* links.c. Fills `links`, from a graph that has none yet. */
bool fh_find_links(fh_navmesh *mesh, const fh_world *world, float max_drop, fh_error *error);

/* action_links.c and door_links.c. Each adds to `links`. Those of buttons need a graph that has all
 * the others, to tell which side of its door a button is on. */
bool fh_find_action_links(fh_navmesh *mesh, const fh_world *world, fh_error *error);
bool fh_find_door_links(fh_navmesh *mesh, const fh_world *world, fh_error *error);
bool fh_find_button_links(fh_navmesh *mesh, const fh_world *world, fh_error *error);

/* islands.c */
bool fh_find_islands(fh_navmesh *mesh, fh_error *error);
/* In the home island of `from`. */
fh_nav_point fh_navmesh_random_spot(const fh_navmesh *mesh, fh_nav_point from, fh_random *random);

/* How a pawn gets through a link. The trials that find links and the walkers that use them both
 * go by these, so that a walker does what was tried. */

enum { FH_LONGEST_LINK_SECONDS = 30 }; /* a long ladder, or a slow lift */

static inline bool fh_is_aloft(const fh_pawn *pawn) {
    return fh_pawn_has_tag(pawn, &fh_tag_falling) || fh_pawn_has_tag(pawn, &fh_tag_mantling) ||
           pawn->mode == &fh_mode_climbing;
}

static inline fh_vec3 fh_link_facing(const fh_nav_link *link) {
    return fh_is_zero(link->onward) ? link->heading : link->onward;
}

/* A swimmer mantles from the surface. Held for a moment, the input to rise shows if it is there. */
static inline bool fh_is_surfacing(const fh_pawn *pawn, float seconds_held) {
    return pawn->mode == &fh_mode_swimming && (seconds_held < 0.1F || pawn->velocity.y > 0.01F);
}

/* A pawn that runs off a ledge pulls back, so that it lands near the foot and not at the end of a
 * leap. It keeps facing ahead meanwhile, or it would catch the ledge again. */
static inline bool fh_should_pull_back(const fh_pawn *pawn, fh_vec3 heading) {
    return fh_pawn_has_tag(pawn, &fh_tag_falling) && fh_dot(pawn->velocity, heading) > 2;
}

#endif

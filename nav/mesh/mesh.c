#include "nav/mesh/mesh.h"

#include "shared/base/report.h"
#include "shared/world/world.h"

#include <stdlib.h>

/* Recast sees only surfaces, so it finds a floor inside every tall solid. */
static void remove_buried(fh_navmesh *mesh, const fh_world *world) {
    const fh_settings *pawn = fh_world_settings(world, 0);
    fh_filter solids = {&world->scene, FH_TICK_START, (uint32_t)pawn->layers, .fixed_only = true};
    for (int i = 0; i < fh_graph_node_count(mesh->graph); i++) {
        fh_node node = fh_graph_node(mesh->graph, i);
        fh_vec3 waist = fh_add(node.middle.at, fh_vec(0, pawn->height / 2, 0));
        if (node.corner_count > 0 && fh_inside_solid(&solids, fh_navmesh_point(mesh, waist))) {
            fh_graph_remove(mesh->graph, node.middle.polygon);
        }
    }
}

static bool join_tiles(fh_navmesh *mesh, const fh_world *world, fh_graph_def layout,
                       fh_error *error) {
    layout.links = mesh->links.items;
    layout.link_count = mesh->links.count;
    fh_graph_destroy(mesh->graph);
    mesh->graph = fh_graph_create(&layout);
    if (!mesh->graph) {
        return fh_fail(error, FH_ERROR_LIMIT,
                       "the navigation mesh has too many polygons for Detour, or for the memory");
    }
    remove_buried(mesh, world);
    return true;
}

/* Links are found on a graph without them, which is then made again with them. */
static bool add_links(fh_navmesh *mesh, const fh_world *world, float max_drop, fh_graph_def layout,
                      fh_error *error) {
    if (!fh_find_links(mesh, world, max_drop, error) || !fh_find_action_links(mesh, world, error) ||
        !fh_find_door_links(mesh, world, error) ||
        (mesh->links.count > 0 && !join_tiles(mesh, world, layout, error))) {
        return false;
    }
    int count = mesh->links.count;
    return fh_find_button_links(mesh, world, error) &&
           (mesh->links.count == count || join_tiles(mesh, world, layout, error));
}

bool fh_navmesh_bake(fh_navmesh *mesh, const fh_world *world, const fh_nav_def *def,
                     fh_error *error) {
    const fh_settings *pawn = fh_world_settings(world, 0);
    fh_point low = world->cooked->low;
    fh_point high = world->cooked->high;
    *mesh = (fh_navmesh){
        {low.x / 2 + high.x / 2, low.y / 2 + high.y / 2, low.z / 2 + high.z / 2},
        pawn->radius,
        pawn->step_height,
        fh_ground_stamp(world),
    };
    fh_list tiles = {0};
    fh_graph_def layout;
    bool ok = fh_bake_tiles(world, mesh->origin, def->cell_size, &tiles, &layout, error) &&
              join_tiles(mesh, world, layout, error) &&
              (!def->links || add_links(mesh, world, def->max_drop, layout, error)) &&
              fh_find_islands(mesh, error);
    for (int i = 0; i < tiles.count; i++) {
        fh_tile_free((fh_tile *)tiles.items + i);
    }
    free(tiles.items);
    return ok;
}

void fh_navmesh_free(fh_navmesh *mesh) {
    fh_graph_destroy(mesh->graph);
    free(mesh->links.items);
    fh_arena_free(&mesh->arena);
}

/* ---- Between the world's points and the mesh ---- */

#define FURTHEST 2.0F
#define DEEPEST_BED 100.0F

/* A pawn can stand nearer to a wall or a drop than the mesh reaches. */
static float fringe_of(const fh_navmesh *mesh) {
    return 2.5F * mesh->radius;
}

/* The floor that the point is on comes before a nearer edge of another floor. */
fh_nav_point fh_navmesh_nearest(const fh_navmesh *mesh, fh_vec3 point) {
    float fringe = fringe_of(mesh);
    fh_nav_point spot =
        fh_graph_nearest(mesh->graph, point, fh_vec(fringe, mesh->step_height + 0.05F, fringe));
    return spot.polygon
               ? spot
               : fh_graph_nearest(mesh->graph, point, fh_vec(FURTHEST, FURTHEST, FURTHEST));
}

fh_nav_point fh_navmesh_spot_at(const fh_navmesh *mesh, fh_vec3 point) {
    fh_nav_point spot = fh_navmesh_nearest(mesh, point);
    return fh_flat_distance(spot.at, point) <= fringe_of(mesh) ? spot : (fh_nav_point){0, point};
}

fh_vec3 fh_navmesh_footing(const fh_navmesh *mesh, const fh_pawn *pawn) {
    fh_hit bed;
    bool is_afloat = pawn->mode == &fh_mode_swimming &&
                     fh_world_ray(pawn->world, fh_point_offset(pawn->position, fh_vec(0, 0.1F, 0)),
                                  fh_vec(0, -DEEPEST_BED, 0),
                                  (uint32_t)fh_world_settings(pawn->world, pawn->id)->layers, &bed);
    return fh_navmesh_local(mesh, is_afloat ? bed.point : pawn->position);
}

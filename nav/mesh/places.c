/* Between the world's points and the mesh. */
#include "nav/mesh/mesh.h"

#include "shared/world/timeline.h"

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

static void draw_polygon(const fh_navmesh *mesh, uint32_t polygon, const fh_nav_drawer *drawer) {
    fh_vec3 p[2 * FH_MOST_WALLS];
    for (int i = 0; drawer->triangle && fh_graph_triangle(mesh->graph, polygon, i, p); i++) {
        const fh_point corners[] = {fh_navmesh_point(mesh, p[0]), fh_navmesh_point(mesh, p[1]),
                                    fh_navmesh_point(mesh, p[2])};
        drawer->triangle(drawer->user, corners);
    }
    int count = drawer->edge ? fh_graph_walls(mesh->graph, polygon, p) : 0;
    for (int i = 0; i < count; i++) {
        drawer->edge(drawer->user, fh_navmesh_point(mesh, p[2 * i]),
                     fh_navmesh_point(mesh, p[2 * i + 1]));
    }
}

void fh_navmesh_draw(const fh_navmesh *mesh, const fh_nav_drawer *drawer) {
    for (int i = 0; i < fh_graph_node_count(mesh->graph); i++) {
        fh_node node = fh_graph_node(mesh->graph, i);
        if (node.corner_count > 0) {
            draw_polygon(mesh, node.middle.polygon, drawer);
        }
    }
    for (int i = 0; drawer->link && i < mesh->links.count; i++) {
        const fh_nav_link *link = fh_navmesh_link(mesh, i);
        drawer->link(drawer->user, fh_navmesh_point(mesh, link->from),
                     fh_navmesh_point(mesh, link->to), link->passage);
    }
}

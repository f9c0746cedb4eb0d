#include "nav/shim/graph.hpp"

#include <DetourPathCorridor.h>
#include <algorithm>
#include <new>

/* A walker that strays adds polygons to the front of its route. */
constexpr int SPARE_POLYGONS = 64;

struct fh_route {
    dtPathCorridor corridor;
    int capacity;
};

static bool make_room(fh_route **route, int count) {
    if (*route != nullptr && (*route)->capacity >= count + SPARE_POLYGONS) {
        return true;
    }
    delete *route;
    *route = new (std::nothrow) fh_route{{}, count + 2 * SPARE_POLYGONS};
    if (*route != nullptr && !(*route)->corridor.init((*route)->capacity)) {
        delete *route;
        *route = nullptr;
    }
    return *route != nullptr;
}

fh_search fh_route_find(fh_route **route, fh_graph *graph, fh_nav_point from, fh_nav_point to) {
    int count = 0;
    const dtStatus status =
        graph->query.findPath(from.polygon, to.polygon, &from.at.x, &to.at.x, &graph->filter,
                              graph->polygons, &count, FH_MAX_PATH_POLYGONS);
    if (count == 0) {
        graph->polygons[count++] = from.polygon;
    }
    /* A route that falls short may stop on a link, where nobody can stand. */
    while (count > 1 &&
           graph->mesh.getOffMeshConnectionByRef(graph->polygons[count - 1]) != nullptr) {
        count--;
    }
    if (!make_room(route, count)) {
        return FH_SEARCH_NO_MEMORY;
    }
    const fh_nav_point end = fh_graph_settle(graph, graph->polygons[count - 1], to.at);
    (*route)->corridor.reset(from.polygon, &from.at.x);
    (*route)->corridor.setCorridor(&end.at.x, graph->polygons, count);
    if (end.polygon == to.polygon) {
        return FH_SEARCH_FOUND;
    }
    return dtStatusDetail(status, DT_OUT_OF_NODES | DT_BUFFER_TOO_SMALL) ? FH_SEARCH_TOO_FAR
                                                                         : FH_SEARCH_NO_WAY;
}

void fh_route_destroy(fh_route *route) {
    delete route;
}

fh_nav_point fh_route_follow(fh_route *route, fh_graph *graph, fh_vec3 point) {
    dtPathCorridor &corridor = route->corridor;
    corridor.movePosition(&point.x, &graph->query, &graph->filter);
    const fh_nav_point spot = {corridor.getFirstPoly(), fh_vec_of(corridor.getPos())};
    /* On the very edge of the mesh, Detour may keep an old height. */
    return fabsf(spot.at.y - point.y) < 0.2F ? spot : fh_graph_settle(graph, spot.polygon, spot.at);
}

void fh_route_shorten(fh_route *route, fh_graph *graph, fh_vec3 point) {
    const float range = fh_length(fh_flat(fh_sub(point, fh_vec_of(route->corridor.getPos()))));
    route->corridor.optimizePathVisibility(&point.x, range - 0.05F, &graph->query, &graph->filter);
}

int fh_route_corners(const fh_route *route, fh_graph *graph, fh_corner *corners, int capacity) {
    const dtPathCorridor &corridor = route->corridor;
    int count = 0;
    graph->query.findStraightPath(corridor.getPos(), corridor.getTarget(), corridor.getPath(),
                                  corridor.getPathCount(), &graph->corners->x, graph->corner_flags,
                                  graph->polygons, &count,
                                  std::min<int>(capacity, FH_MAX_PATH_CORNERS));
    for (int i = 0; i < count; i++) {
        const dtOffMeshConnection *link =
            (graph->corner_flags[i] & DT_STRAIGHTPATH_OFFMESH_CONNECTION) != 0
                ? graph->mesh.getOffMeshConnectionByRef(graph->polygons[i])
                : nullptr;
        corners[i] = {graph->corners[i], link != nullptr ? static_cast<int>(link->userId) : -1,
                      (graph->corner_flags[i] & DT_STRAIGHTPATH_END) != 0};
    }
    return count;
}

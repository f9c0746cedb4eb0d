#include "nav/shim/shim.h"

#include "shared/base/limits.h"

#include <DetourCommon.h>
#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>
#include <DetourNavMeshQuery.h>
#include <DetourPathCorridor.h>
#include <Recast.h>
#include <algorithm>
#include <memory>
#include <new>
#include <vector>

struct fh_graph {
    dtNavMesh mesh;
    dtNavMeshQuery query;
    dtQueryFilter filter;
    std::vector<dtPolyRef> nodes;
    std::vector<int> first_node; /* of each tile */

    /* Scratch for searches. */
    dtPolyRef polygons[FH_MAX_PATH_POLYGONS];
    fh_vec3 corners[FH_MAX_PATH_CORNERS];
    unsigned char corner_flags[FH_MAX_PATH_CORNERS];
};

namespace {

/* A link's cost is its length times this: a mantle is slow, and a drop cannot be taken back. */
constexpr float MANTLE_COST = 4;
constexpr float DROP_COST = 2;
constexpr float WAITING_COST = 3; /* of a ladder, a door or a lift */
constexpr int MOST_SEARCH_NODES = 65535;
constexpr int MOST_RAY_POLYGONS = 256;
constexpr int MOST_SLIDE_POLYGONS = 32;

fh_vec3 fh_vec_of(const float *xyz) {
    return fh_vec(xyz[0], xyz[1], xyz[2]);
}

bool add_tile(fh_graph *graph, const fh_tile &tile, dtNavMeshCreateParams params) {
    const rcPolyMesh &polygons = *tile.polygons;
    params.verts = polygons.verts;
    params.vertCount = polygons.nverts;
    params.polys = polygons.polys;
    params.polyFlags = polygons.flags;
    params.polyAreas = polygons.areas;
    params.polyCount = polygons.npolys;
    params.nvp = polygons.nvp;
    params.detailMeshes = tile.heights->meshes;
    params.detailVerts = tile.heights->verts;
    params.detailVertsCount = tile.heights->nverts;
    params.detailTris = tile.heights->tris;
    params.detailTriCount = tile.heights->ntris;
    params.tileX = tile.x;
    params.tileY = tile.z;
    rcVcopy(params.bmin, polygons.bmin);
    rcVcopy(params.bmax, polygons.bmax);
    params.cs = polygons.cs;
    params.ch = polygons.ch;
    unsigned char *data = nullptr;
    int size = 0;
    dtTileRef added = 0;
    if (!dtCreateNavMeshData(&params, &data, &size) ||
        dtStatusFailed(graph->mesh.addTile(data, size, DT_TILE_FREE_DATA, 0, &added))) {
        dtFree(data);
        return false;
    }
    const dtMeshTile *stored = graph->mesh.getTileByRef(added);
    graph->first_node[graph->mesh.decodePolyIdTile(added)] = static_cast<int>(graph->nodes.size());
    for (int i = 0; i < stored->header->polyCount; i++) {
        graph->nodes.push_back(graph->mesh.getPolyRefBase(stored) | static_cast<dtPolyRef>(i));
    }
    return stored->header->polyCount <= graph->mesh.getParams()->maxPolys;
}

bool add_tiles(fh_graph *graph, const fh_graph_def *def) {
    const auto count = static_cast<size_t>(def->link_count);
    std::vector<float> ends;
    std::vector<unsigned char> areas;
    std::vector<unsigned> ids;
    for (unsigned i = 0; i < count; i++) {
        const fh_nav_link &link = def->links[i];
        ends.insert(ends.end(),
                    {link.from.x, link.from.y, link.from.z, link.to.x, link.to.y, link.to.z});
        areas.push_back(static_cast<unsigned char>(link.passage));
        ids.push_back(i);
    }
    const std::vector<float> radii(count, def->radius);
    const std::vector<unsigned short> flags(count, 1);
    const std::vector<unsigned char> both_ways(count, 0);
    dtNavMeshCreateParams params = {};
    params.offMeshConVerts = ends.data();
    params.offMeshConRad = radii.data();
    params.offMeshConFlags = flags.data();
    params.offMeshConAreas = areas.data();
    params.offMeshConDir = both_ways.data();
    params.offMeshConUserID = ids.data();
    params.offMeshConCount = def->link_count;
    params.walkableHeight = def->height;
    params.walkableRadius = def->radius;
    params.walkableClimb = def->step_height;
    params.buildBvTree = true;
    graph->first_node.resize(static_cast<size_t>(def->tile_count));
    return std::all_of(def->tiles, def->tiles + def->tile_count,
                       [&](const fh_tile &tile) { return add_tile(graph, tile, params); });
}

const dtPoly *polygon_of(const fh_graph *graph, dtPolyRef reference, const dtMeshTile **tile) {
    const dtPoly *polygon = nullptr;
    graph->mesh.getTileAndPolyByRefUnsafe(reference, tile, &polygon);
    return polygon;
}

/* Detour joins a link to its far end only in the same tile or the next. A teleporter goes further.
 * The tile has room, since it keeps a slot for every edge and its walls use none. */
void join_far_end(fh_graph *graph, dtPolyRef reference, const dtOffMeshConnection &link,
                  float climb) {
    const dtMeshTile *found = nullptr;
    auto *polygon = const_cast<dtPoly *>(polygon_of(graph, reference, &found));
    auto *tile = const_cast<dtMeshTile *>(found);
    for (unsigned i = polygon->firstLink; i != DT_NULL_LINK; i = tile->links[i].next) {
        if (tile->links[i].edge == 1) {
            return;
        }
    }
    const fh_nav_point end =
        fh_graph_nearest(graph, fh_vec_of(&link.pos[3]), fh_vec(link.rad, climb, link.rad));
    const unsigned slot = tile->linksFreeList;
    if (end.polygon != 0 && slot != DT_NULL_LINK) {
        tile->linksFreeList = tile->links[slot].next;
        tile->links[slot] = {end.polygon, polygon->firstLink, 1, UINT8_MAX, 0, 0};
        polygon->firstLink = slot;
    }
}

} // namespace

fh_graph *fh_graph_create(const fh_graph_def *def) try {
    /* Tiles and the polygons of one share 22 bits of a reference. */
    const int tiles = static_cast<int>(dtNextPow2(static_cast<unsigned>(def->tile_count) | 1U));
    const dtNavMeshParams params = {{def->origin.x, def->origin.y, def->origin.z},
                                    def->tile_width,
                                    def->tile_width,
                                    tiles,
                                    std::min((1 << 22) / tiles, 1 << 15)};
    std::unique_ptr<fh_graph> graph(new fh_graph);
    graph->filter.setAreaCost(FH_NAV_MANTLE, MANTLE_COST);
    graph->filter.setAreaCost(FH_NAV_DROP, DROP_COST);
    for (const int passage : {FH_NAV_LADDER, FH_NAV_DOOR, FH_NAV_LIFT}) {
        graph->filter.setAreaCost(passage, WAITING_COST);
    }
    if (dtStatusFailed(graph->mesh.init(&params)) || !add_tiles(graph.get(), def)) {
        return nullptr;
    }
    /* A search has a node for each side of a tile by which it enters a polygon. */
    const size_t nodes = std::min<size_t>(4 * graph->nodes.size() + 64, MOST_SEARCH_NODES);
    if (dtStatusFailed(graph->query.init(&graph->mesh, static_cast<int>(nodes)))) {
        return nullptr;
    }
    for (const dtPolyRef node : graph->nodes) {
        if (const dtOffMeshConnection *link = graph->mesh.getOffMeshConnectionByRef(node)) {
            join_far_end(graph.get(), node, *link, def->step_height);
        }
    }
    return graph.release();
} catch (const std::bad_alloc &) {
    return nullptr;
}

void fh_graph_destroy(fh_graph *graph) {
    delete graph;
}

int fh_graph_node_count(const fh_graph *graph) {
    return static_cast<int>(graph->nodes.size());
}

int fh_graph_index(const fh_graph *graph, uint32_t polygon) {
    return graph->first_node[graph->mesh.decodePolyIdTile(polygon)] +
           static_cast<int>(graph->mesh.decodePolyIdPoly(polygon));
}

fh_node fh_graph_node(const fh_graph *graph, int index) {
    const dtPolyRef reference = graph->nodes[static_cast<size_t>(index)];
    const dtMeshTile *tile = nullptr;
    const dtPoly *polygon = polygon_of(graph, reference, &tile);
    fh_node node = {};
    if (polygon->getType() != DT_POLYTYPE_GROUND || polygon->flags == 0) {
        return node;
    }
    fh_vec3 sum = {};
    for (; node.corner_count < polygon->vertCount; node.corner_count++) {
        node.corners[node.corner_count] =
            fh_vec_of(&tile->verts[3 * polygon->verts[node.corner_count]]);
        sum = fh_add(sum, node.corners[node.corner_count]);
    }
    node.middle =
        fh_graph_settle(graph, reference, fh_scale(sum, 1 / static_cast<float>(node.corner_count)));
    return node;
}

void fh_graph_remove(fh_graph *graph, uint32_t polygon) {
    graph->mesh.setPolyFlags(polygon, 0);
}

int fh_graph_next_neighbour(const fh_graph *graph, int index, uint32_t *cursor) {
    const dtMeshTile *tile = nullptr;
    const dtPoly *polygon = polygon_of(graph, graph->nodes[static_cast<size_t>(index)], &tile);
    const unsigned link = *cursor == 0 ? polygon->firstLink : tile->links[*cursor - 1].next;
    if (link == DT_NULL_LINK || polygon->flags == 0) {
        return -1;
    }
    *cursor = link + 1;
    return fh_graph_index(graph, tile->links[link].ref);
}

int fh_graph_walls(const fh_graph *graph, uint32_t polygon, fh_vec3 ends[2 * FH_MOST_WALLS]) {
    int count = 0;
    graph->query.getPolyWallSegments(polygon, &graph->filter, &ends->x, nullptr, &count,
                                     FH_MOST_WALLS);
    return count;
}

bool fh_graph_triangle(const fh_graph *graph, uint32_t polygon, int index, fh_vec3 corners[3]) {
    const dtMeshTile *tile = nullptr;
    const dtPoly *outline = polygon_of(graph, polygon, &tile);
    const dtPolyDetail &detail = tile->detailMeshes[outline - tile->polys];
    for (unsigned i = 0; i < 3 && index < detail.triCount; i++) {
        const unsigned vertex =
            tile->detailTris[4 * (detail.triBase + static_cast<unsigned>(index)) + i];
        corners[i] = fh_vec_of(
            vertex < outline->vertCount
                ? &tile->verts[3 * outline->verts[vertex]]
                : &tile->detailVerts[3 * (detail.vertBase + vertex - outline->vertCount)]);
    }
    return index < detail.triCount;
}

fh_nav_point fh_graph_nearest(const fh_graph *graph, fh_vec3 point, fh_vec3 reach) {
    fh_nav_point spot = {0, point};
    graph->query.findNearestPoly(&point.x, &reach.x, &graph->filter, &spot.polygon, &spot.at.x);
    /* Detour tests only the polygons' boxes against the reach. */
    const fh_vec3 off = fh_sub(spot.at, point);
    if (fabsf(off.x) > reach.x || fabsf(off.y) > reach.y || fabsf(off.z) > reach.z) {
        spot.polygon = 0;
    }
    return spot;
}

fh_nav_point fh_graph_settle(const fh_graph *graph, uint32_t polygon, fh_vec3 point) {
    fh_nav_point spot = {polygon, point};
    graph->query.closestPointOnPoly(polygon, &point.x, &spot.at.x, nullptr);
    return spot;
}

fh_nav_point fh_graph_slide(const fh_graph *graph, fh_nav_point from, fh_vec3 to) {
    dtPolyRef visited[MOST_SLIDE_POLYGONS];
    int count = 0;
    fh_vec3 end = from.at;
    graph->query.moveAlongSurface(from.polygon, &from.at.x, &to.x, &graph->filter, &end.x, visited,
                                  &count, MOST_SLIDE_POLYGONS);
    return {count > 0 ? visited[count - 1] : from.polygon, fh_vec(end.x, from.at.y, end.z)};
}

float fh_graph_ray(const fh_graph *graph, fh_nav_point from, fh_vec3 to, fh_nav_point *end) {
    dtPolyRef visited[MOST_RAY_POLYGONS];
    int count = 0;
    float share = 0;
    graph->query.raycast(from.polygon, &from.at.x, &to.x, &graph->filter, &share, nullptr, visited,
                         &count, MOST_RAY_POLYGONS);
    share = std::min(share, 1.0F);
    if (end != nullptr) {
        *end = count > 0 ? fh_graph_settle(graph, visited[count - 1], fh_lerp(from.at, to, share))
                         : from;
    }
    return share;
}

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

/* Detour gives a height for any point beside a link, and only for one inside a polygon. */
static bool is_over(const fh_graph *graph, dtPolyRef polygon, fh_vec3 point, float *height) {
    return graph->mesh.getOffMeshConnectionByRef(polygon) == nullptr &&
           dtStatusSucceed(graph->query.getPolyHeight(polygon, &point.x, height));
}

fh_nav_point fh_route_follow(fh_route *route, fh_graph *graph, fh_vec3 point) {
    dtPathCorridor &corridor = route->corridor;
    /* Most moves stay on one polygon, and need no search. The corridor cannot be told so. */
    float height = 0;
    if (is_over(graph, corridor.getFirstPoly(), point, &height)) {
        dtVset(const_cast<float *>(corridor.getPos()), point.x, height, point.z);
    } else {
        corridor.movePosition(&point.x, &graph->query, &graph->filter);
    }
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

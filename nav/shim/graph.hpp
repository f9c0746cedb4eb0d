/* What the two halves of the Detour shim share. */
#ifndef FH_NAV_SHIM_GRAPH_HPP
#define FH_NAV_SHIM_GRAPH_HPP

#include "nav/shim/detour.h"
#include "shared/base/limits.h"

#include <DetourNavMesh.h>
#include <DetourNavMeshQuery.h>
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

inline fh_vec3 fh_vec_of(const float *xyz) {
    return fh_vec(xyz[0], xyz[1], xyz[2]);
}

#endif

#include "nav/shim/shim.h"

#include <Recast.h>
#include <algorithm>

namespace {

constexpr float EDGE_ERROR_CELLS = 1.1F;
constexpr float SMALLEST_ISLAND_AREA = 0.1F;
constexpr float MERGED_REGION_AREA = 9;
constexpr float HEIGHT_SAMPLE_SPACING = 0.9F;
constexpr float HEIGHT_ERROR = 0.12F;
constexpr int MOST_CORNERS = 6;

/* Recast's filter of ledges is left out. Erosion already keeps a radius from every drop, and the
 * filter's extra cell on each side would close narrow bridges. */
bool find_ground(rcContext *context, const fh_tile_def *def, rcCompactHeightfield &ground) {
    const int cells = def->side + 2 * def->border;
    const float margin = static_cast<float>(def->border) * def->cell;
    const float width = static_cast<float>(cells) * def->cell;
    const float low[] = {def->low.x - margin, def->low.y, def->low.z - margin};
    const float high[] = {low[0] + width, low[1] + def->height, low[2] + width};
    const int headroom = std::max(3, static_cast<int>(ceilf(def->pawn_height / def->cell_height)));
    const int climb = static_cast<int>(def->step_height / def->cell_height + 0.01F);
    rcHeightfield solid;
    if (!rcCreateHeightfield(context, solid, cells, cells, low, high, def->cell,
                             def->cell_height) ||
        !rcRasterizeTriangles(context, &def->corners->x, def->is_ground, def->triangle_count, solid,
                              climb)) {
        return false;
    }
    rcFilterLowHangingWalkableObstacles(context, climb, solid);
    rcFilterWalkableLowHeightSpans(context, headroom, solid);
    return rcBuildCompactHeightfield(context, std::min(headroom, UINT8_MAX), climb, solid, ground);
}

} // namespace

bool fh_tile_bake(const fh_tile_def *def, fh_tile *tile) {
    *tile = {def->x, def->z, rcAllocPolyMesh(), rcAllocPolyMeshDetail(), 0};
    rcContext context(false);
    rcCompactHeightfield ground;
    rcContourSet outlines;
    const float cell_area = def->cell * def->cell;
    if (tile->polygons == nullptr || tile->heights == nullptr ||
        !find_ground(&context, def, ground)) {
        return false;
    }
    if (ground.spanCount == 0) {
        return true;
    }
    for (int i = 0; i < def->keep_out_count; i++) {
        const fh_keep_out &prism = def->keep_outs[i];
        rcMarkConvexPolyArea(&context, &prism.corners->x, 4, prism.low, prism.high, RC_NULL_AREA,
                             ground);
    }
    if (!rcErodeWalkableArea(&context, def->radius, ground) ||
        !rcBuildDistanceField(&context, ground) ||
        !rcBuildRegions(&context, ground, def->border,
                        static_cast<int>(SMALLEST_ISLAND_AREA / cell_area),
                        static_cast<int>(MERGED_REGION_AREA / cell_area)) ||
        !rcBuildContours(&context, ground, EDGE_ERROR_CELLS, 0, outlines)) {
        return false;
    }
    if (outlines.nconts == 0) {
        return true;
    }
    if (!rcBuildPolyMesh(&context, outlines, MOST_CORNERS, *tile->polygons) ||
        !rcBuildPolyMeshDetail(&context, *tile->polygons, ground,
                               std::max(HEIGHT_SAMPLE_SPACING, 4 * def->cell), HEIGHT_ERROR,
                               *tile->heights)) {
        return false;
    }
    tile->polygon_count = tile->polygons->npolys;
    std::fill_n(tile->polygons->flags, tile->polygon_count, 1);
    std::fill_n(tile->polygons->areas, tile->polygon_count, 0);
    return true;
}

void fh_tile_free(fh_tile *tile) {
    rcFreePolyMesh(tile->polygons);
    rcFreePolyMeshDetail(tile->heights);
}

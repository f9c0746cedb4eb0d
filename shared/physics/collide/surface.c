#include "shared/physics/collide/surface.h"

static fh_surface_patch *furthest_patch(fh_surface *surface, float beyond) {
    fh_surface_patch *furthest = NULL;
    for (int i = 0; i < surface->patch_count; i++) {
        float gap = fh_patch_gap(&surface->patches[i].patch);
        if (gap > beyond) {
            beyond = gap;
            furthest = &surface->patches[i];
        }
    }
    return furthest;
}

fh_patch *fh_surface_patch_for(fh_surface *surface, const fh_surface_triangle *triangle,
                               fh_vec3 normal, float gap) {
    for (int i = 0; i < surface->patch_count; i++) {
        fh_surface_patch *known = &surface->patches[i];
        bool moves_alike = known->solid == triangle->solid || (!known->moves && !triangle->moves);
        if (moves_alike && fh_dot(known->patch.normal, normal) > FH_SAME_NORMAL) {
            if (known->patch.count > FH_PATCH_ROOM - FH_POLYGON_ROOM) {
                fh_patch_reduce(&known->patch, surface->margin);
            }
            return &known->patch;
        }
    }
    fh_surface_patch *made = surface->patch_count < FH_SURFACE_PATCHES
                                 ? &surface->patches[surface->patch_count++]
                                 : furthest_patch(surface, gap);
    if (!made) {
        return NULL;
    }
    made->solid = triangle->solid;
    made->moves = triangle->moves;
    made->patch.normal = normal;
    made->patch.count = 0;
    return &made->patch;
}

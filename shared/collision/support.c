/* Whether the things that a capsule touches hold it up. */
#include "shared/collision/clip.h"
#include "shared/collision/slide.h"

/* An edge whose normal is any closer to level is beside the capsule, not under it. */
#define LEAST_EDGE_NORMAL 0.04F

static const fh_vec3 down = {0, -1, 0};

/* A walkable face may meet an edge and yet be buried, like the underside of a steep mesh. So look
 * from above at what lies just beyond the edge. */
static bool is_buried(const fh_probe *probe, const fh_hit *edge) {
    const float beyond = 0.004F;
    const float above = beyond / LEAST_EDGE_NORMAL;
    fh_vec3 offset = fh_scale(fh_unit(fh_flat(edge->normal)), -beyond);
    offset.y = above;
    fh_hit top;
    return fh_cast_ray(&probe->nearby->filter, fh_point_offset(edge->point, offset),
                       fh_scale(down, above), &top) &&
           top.normal.y < probe->walkable;
}

static bool find_edge(const fh_probe *probe, fh_hit *floor) {
    const fh_nearby *nearby = probe->nearby;
    float most_level = LEAST_EDGE_NORMAL;
    for (int i = 0; i < nearby->contact_count; i++) {
        if (nearby->contacts[i].normal.y > most_level) {
            fh_hit edge;
            fh_nearby_hit(nearby, &nearby->contacts[i], down, &edge);
            if (edge.face_normal.y >= probe->walkable && !is_buried(probe, &edge)) {
                most_level = edge.normal.y;
                *floor = edge;
            }
        }
    }
    return most_level > LEAST_EDGE_NORMAL;
}

fh_support fh_find_support(const fh_probe *probe, fh_hit *floor) {
    const fh_nearby *nearby = probe->nearby;
    fh_nearby_touch(probe->nearby, probe->extent, probe->at);
    if (nearby->contact_count == 0) {
        return FH_UNSUPPORTED;
    }
    const fh_contact *lowest = nearby->contacts;
    for (int i = 1; i < nearby->contact_count; i++) {
        lowest = nearby->contacts[i].normal.y > lowest->normal.y ? &nearby->contacts[i] : lowest;
    }
    if (lowest->normal.y >= probe->walkable) {
        fh_nearby_hit(nearby, lowest, down, floor);
        return FH_ON_FACE;
    }
    if (find_edge(probe, floor)) {
        return FH_ON_EDGE;
    }
    /* Steep faces hold a capsule if the way down between them is no steeper than walkable. */
    fh_vec3 held = fh_sub(fh_clip_free(nearby, down), down);
    if (nearby->contact_count < 2 || fh_length(held) < probe->walkable) {
        return FH_UNSUPPORTED;
    }
    fh_nearby_hit(nearby, lowest, down, floor);
    floor->normal = floor->face_normal = fh_unit(held);
    return FH_WEDGED;
}

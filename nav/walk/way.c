/* Reading a walker's route. */
#include "nav/walk/walker.h"

/* Of a radius. Walkers that aim at the very corner scrape it. */
#define CLEARANCE 0.45F
#define UNDERFOOT 0.02F
#define FRESH_SECONDS 0.09F

void fh_way_ahead(const fh_steerer *s, int most, fh_path_ahead *way) {
    const fh_navmesh *mesh = &s->nav->mesh;
    fh_corner *tight = s->nav->corners;
    int count = fh_route_corners(s->walker->route, mesh->graph, tight, most + 2);
    way->count = 0;
    way->stops = false;
    for (int i = 0; i < count && way->count < most && !way->stops; i++) {
        fh_corner corner = tight[i];
        way->stops = corner.is_end || corner.link >= 0;
        if (!way->stops && (i == 0 || fh_flat_distance(corner.at, s->spot.at) < UNDERFOOT)) {
            continue;
        }
        if (!way->stops && i + 1 < count) {
            fh_vec3 in = fh_unit(fh_flat(fh_sub(corner.at, tight[i - 1].at)));
            fh_vec3 out = fh_unit(fh_flat(fh_sub(tight[i + 1].at, corner.at)));
            corner.at =
                fh_add_scaled(corner.at, fh_unit(fh_sub(in, out)), CLEARANCE * mesh->radius);
        }
        way->corners[way->count++] = corner;
    }
    if (way->count == 0) {
        way->corners[way->count++] = (fh_corner){s->spot.at, -1, true};
        way->stops = true;
    }
}

const fh_path_ahead *fh_way_near(const fh_steerer *s) {
    fh_walker *walker = s->walker;
    walker->way_seconds += s->seconds;
    if (walker->way_polygon != s->spot.polygon || walker->way_seconds > FRESH_SECONDS ||
        fh_flat_distance(walker->way.corners[0].at, s->at) < 2 * s->speed * FRESH_SECONDS) {
        fh_way_ahead(s, 2, &walker->way);
        walker->way_polygon = s->spot.polygon;
        walker->way_seconds = 0;
    }
    return &walker->way;
}

float fh_way_left(const fh_steerer *s) {
    fh_corner *corners = s->nav->corners;
    int count =
        fh_route_corners(s->walker->route, s->nav->mesh.graph, corners, FH_MAX_PATH_CORNERS);
    float length = fh_flat_distance(s->at, s->spot.at);
    for (int i = 1; i < count; i++) {
        length += fh_length(fh_sub(corners[i].at, corners[i - 1].at));
    }
    return length;
}

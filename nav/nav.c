#include "nav/walk/walker.h"

#include "shared/base/prefetch.h"
#include "shared/base/report.h"
#include "shared/level/space.h"
#include "shared/schema/state.h"
#include "shared/world/timeline.h"

#include <stdlib.h>

/* Walkers' periodic work is spread over this long. */
#define STAGGER_SECONDS 0.1

fh_nav_def fh_nav_defaults(void) {
    return (fh_nav_def){.links = true,
                        .max_drop = 5,
                        .avoidance = true,
                        .searches_an_update = 16,
                        .near_distance = 15,
                        .sight_distance = 60};
}

static bool check_def(const fh_nav_def *def, fh_error *error) {
    return (def->cell_size == 0 || fh_check_range("cell_size", def->cell_size, 0.02F, 2, error)) &&
           fh_check_range("max_drop", def->max_drop, 0, FH_WORLD_EXTENT, error) &&
           fh_check_range("searches_an_update", def->searches_an_update, 1, INT32_MAX, error) &&
           fh_check_range("near_distance", def->near_distance, 0, INFINITY, error) &&
           fh_check_range("sight_distance", def->sight_distance, 0, INFINITY, error);
}

fh_nav *fh_nav_create(const fh_world *world, const fh_nav_def *def, fh_error *error) {
    fh_nav *nav = fh_allocate(sizeof *nav, error);
    if (!nav) {
        return NULL;
    }
    nav->def = def ? *def : fh_nav_defaults();
    nav->random = fh_random_from(nav->def.seed, 0);
    if (!check_def(&nav->def, error) || !fh_nav_rebake(nav, world, error)) {
        free(nav);
        return NULL;
    }
    return nav;
}

void fh_nav_destroy(fh_nav *nav) {
    if (!nav) {
        return;
    }
    for (int i = 0; i < nav->walkers.count; i++) {
        fh_route_destroy(((fh_walker *)nav->walkers.items)[i].route);
    }
    fh_route_destroy(nav->spare_route);
    fh_navmesh_free(&nav->mesh);
    free(nav->ids.items);
    free(nav->walkers.items);
    free(nav->neighbours.items);
    free(nav->watchers.items);
    free(nav);
}

bool fh_nav_is_stale(const fh_nav *nav, const fh_world *world) {
    return nav->mesh.stamp != fh_ground_stamp(world);
}

bool fh_nav_rebake(fh_nav *nav, const fh_world *world, fh_error *error) {
    fh_navmesh mesh;
    if (!fh_navmesh_bake(&mesh, world, &nav->def, error)) {
        fh_navmesh_free(&mesh);
        return false;
    }
    fh_navmesh_free(&nav->mesh);
    nav->mesh = mesh;
    fh_walker *walkers = nav->walkers.items;
    for (int i = 0; i < nav->walkers.count; i++) {
        if (walkers[i].goal.wander || walkers[i].steering.status != FH_NAV_ARRIVED) {
            fh_walker_restart(&walkers[i]);
        }
    }
    return true;
}

/* ---- Places and paths ---- */

bool fh_nav_nearest(fh_nav *nav, fh_point point, fh_point *place) {
    fh_nav_point spot = fh_navmesh_nearest(&nav->mesh, fh_navmesh_local(&nav->mesh, point));
    if (spot.polygon) {
        *place = fh_navmesh_point(&nav->mesh, spot.at);
    }
    return spot.polygon != 0;
}

bool fh_nav_random_place(fh_nav *nav, fh_point from, fh_point *place) {
    const fh_navmesh *mesh = &nav->mesh;
    fh_nav_point spot = fh_navmesh_nearest(mesh, fh_navmesh_local(mesh, from));
    if (spot.polygon) {
        *place = fh_navmesh_point(mesh, fh_navmesh_random_spot(mesh, spot, &nav->random).at);
    }
    return spot.polygon != 0;
}

static int store_route(fh_nav *nav, const fh_route *route, fh_nav_waypoint *out, int capacity) {
    const fh_corner *corners = nav->corners;
    int count = capacity > 0 ? fh_route_corners(route, nav->mesh.graph, nav->corners, capacity) : 0;
    for (int i = 0; i < count; i++) {
        int link = i > 0 ? corners[i - 1].link : -1;
        out[i] =
            (fh_nav_waypoint){fh_navmesh_point(&nav->mesh, corners[i].at),
                              link < 0 ? FH_NAV_WALK : fh_navmesh_link(&nav->mesh, link)->passage};
    }
    return count;
}

int fh_nav_find_path(fh_nav *nav, fh_point from, fh_point to, fh_nav_waypoint *waypoints,
                     int capacity) {
    const fh_navmesh *mesh = &nav->mesh;
    fh_nav_point start = fh_navmesh_nearest(mesh, fh_navmesh_local(mesh, from));
    fh_nav_point end = fh_navmesh_spot_at(mesh, fh_navmesh_local(mesh, to));
    bool is_found = start.polygon && end.polygon &&
                    fh_route_find(&nav->spare_route, mesh->graph, start, end) == FH_SEARCH_FOUND;
    return is_found ? store_route(nav, nav->spare_route, waypoints, capacity) : 0;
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

void fh_nav_draw(const fh_nav *nav, const fh_nav_drawer *drawer) {
    const fh_navmesh *mesh = &nav->mesh;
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

/* ---- Walkers ---- */

/* Where the pawn's walker is, or would go. */
static int place_of(const fh_nav *nav, fh_pawn_id pawn) {
    const fh_pawn_id *ids = nav->ids.items;
    int low = 0;
    for (int count = nav->ids.count; count > 1; count -= count / 2) {
        low += ids[low + count / 2 - 1] < pawn ? count / 2 : 0;
    }
    return low + (nav->ids.count > 0 && ids[low] < pawn);
}

static fh_walker *walker_of(const fh_nav *nav, fh_pawn_id pawn) {
    const fh_pawn_id *ids = nav->ids.items;
    int at = place_of(nav, pawn);
    return at < nav->ids.count && ids[at] == pawn ? (fh_walker *)nav->walkers.items + at : NULL;
}

/* Pawns mostly come in the walkers' order, so the place after `*last` is tried first. */
static fh_walker *next_walker(const fh_nav *nav, fh_pawn_id pawn, int *last) {
    const fh_pawn_id *ids = nav->ids.items;
    const bool is_next = *last + 1 < nav->ids.count && ids[*last + 1] == pawn;
    const int at = is_next ? *last + 1 : place_of(nav, pawn);
    if (at == nav->ids.count || ids[at] != pawn) {
        return NULL;
    }
    *last = at;
    return (fh_walker *)nav->walkers.items + at;
}

static fh_walker *add_walker(fh_nav *nav, fh_pawn_id pawn, fh_error *error) {
    float phase = (float)fh_random_between(&nav->random, 0, STAGGER_SECONDS);
    fh_walker fresh = {.dodge_in = phase};
    int at = place_of(nav, pawn);
    if (nav->ids.count == FH_MAX_PAWNS) {
        fh_error_set(error, FH_ERROR_LIMIT, "past the limit of %d walkers", FH_MAX_PAWNS);
        return NULL;
    }
    if (!fh_list_insert(&nav->ids, at, &pawn, sizeof pawn, error)) {
        return NULL;
    }
    if (!fh_list_insert(&nav->walkers, at, &fresh, sizeof fresh, error)) {
        fh_list_remove(&nav->ids, at, sizeof pawn);
        return NULL;
    }
    return walker_of(nav, pawn);
}

bool fh_nav_go(fh_nav *nav, fh_pawn_id pawn, const fh_nav_goal *goal, fh_error *error) {
    if (pawn == 0) {
        return fh_fail(error, FH_ERROR_NOT_FOUND, "there is no pawn 0");
    }
    if (!fh_check_range("pace", goal->pace, 0, 1, error) ||
        !fh_check_range("view_yaw", goal->view_yaw, -1e6, 1e6, error)) {
        return false;
    }
    fh_walker *walker = walker_of(nav, pawn);
    walker = walker ? walker : add_walker(nav, pawn, error);
    if (walker) {
        walker->goal = *goal;
        fh_walker_restart(walker);
    }
    return walker != NULL;
}

void fh_nav_forget(fh_nav *nav, fh_pawn_id pawn) {
    fh_walker *walker = walker_of(nav, pawn);
    if (walker) {
        int at = place_of(nav, pawn);
        fh_route_destroy(walker->route);
        fh_list_remove(&nav->walkers, at, sizeof *walker);
        fh_list_remove(&nav->ids, at, sizeof pawn);
    }
}

static void find_watchers(fh_nav *nav, const fh_pawn *pawns, int count) {
    nav->watchers.count = 0;
    for (int i = 0, last = -1; i < count; i++) {
        if (!next_walker(nav, pawns[i].id, &last)) {
            fh_point eyes =
                fh_point_offset(pawns[i].position, fh_vec(0, 0.9F * pawns[i].height, 0));
            (void)fh_list_push(&nav->watchers, &eyes, NULL);
        }
    }
}

static void update_walker(fh_nav *nav, fh_walker *walker, const fh_pawn *pawn, int index,
                          float seconds) {
    const fh_settings *settings = fh_world_settings(pawn->world, pawn->id);
    float top_speed = pawn->mode == &fh_mode_swimming            ? settings->swim_speed
                      : fh_pawn_has_tag(pawn, &fh_tag_crouching) ? settings->crouch_speed
                                                                 : settings->max_speed;
    fh_steerer s = {nav,
                    walker,
                    pawn,
                    index,
                    settings,
                    seconds,
                    top_speed * fh_walker_pace(walker),
                    fh_navmesh_footing(&nav->mesh, pawn),
                    fh_flat(pawn->velocity)};
    fh_walker_steer(&s);
    fh_choose_mode(&s);
}

/* A large crowd does not stay in the cache from one update to the next. */
static void fetch_ahead(const fh_pawn *pawn, const fh_walker *walker) {
    fh_prefetch_line(&pawn->state->core.tags);
    fh_prefetch_line(&pawn->state->core.more_tags);
    fh_prefetch_line(walker->route);
    fh_prefetch(walker + 1, sizeof *walker);
}

void fh_nav_update(fh_nav *nav, const fh_pawn *pawns, int count, float seconds) {
    seconds = fh_clamp(seconds, 0, FH_MAX_NAV_UPDATE_MS / 1000.0F);
    fh_crowd_index(nav, pawns, count, seconds);
    find_watchers(nav, pawns, count);
    nav->searches_left = nav->def.searches_an_update;
    int first = nav->first_served;
    for (int i = 0, last = -1; i < count; i++) {
        int index = (first + i) % count;
        fh_walker *walker = next_walker(nav, pawns[index].id, &last);
        if (index + 2 < count && last + 3 < nav->walkers.count) {
            fetch_ahead(&pawns[index + 2], (const fh_walker *)nav->walkers.items + last + 2);
        }
        nav->first_served = nav->searches_left > 0 ? index : nav->first_served;
        if (walker) {
            update_walker(nav, walker, &pawns[index], index, seconds);
        }
    }
}

fh_nav_steering fh_nav_steer(const fh_nav *nav, fh_pawn_id pawn) {
    const fh_walker *walker = walker_of(nav, pawn);
    return walker ? walker->steering : (fh_nav_steering){FH_NAV_IDLE};
}

int fh_nav_path(fh_nav *nav, fh_pawn_id pawn, fh_nav_waypoint *waypoints, int capacity) {
    const fh_walker *walker = walker_of(nav, pawn);
    bool has_route = walker && walker->phase != FH_PHASE_SEARCH &&
                     walker->phase != FH_PHASE_WRIGGLE && walker->phase != FH_PHASE_DONE;
    return has_route ? store_route(nav, walker->route, waypoints, capacity) : 0;
}

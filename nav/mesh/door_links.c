/* Links through doors and up lifts. The mesh has every door shut, so it need not be baked again
 * when one opens. Baking cannot move a door, so these are found by rays, and not by a pawn. */
#include "nav/mesh/mesh.h"

#include "shared/collision/region.h"
#include "shared/level/region.h"
#include "shared/world/world.h"

#define GAP 0.3F   /* between a door and the capsule of a walker that waits for it */
#define SNAP 0.45F /* how far from there the mesh may be */
#define SPACING 1.5F
#define THICKEST 2.5F
#define LEAST_ANGLE 45.0F
#define BUTTON_REACH 1.2F

enum { MOST_WAYS = 8 }; /* through one door, in one direction */

/* A door as it stands shut. Its box is along `normal`, which is that of its largest upright face.
 */
typedef struct shut_door {
    fh_navmesh *mesh;
    const fh_world *world;
    fh_solid_id solid;
    const fh_door *door;
    fh_vec3 travel;
    fh_vec3 normal, along;
    fh_vec3 foot;      /* the middle of its bottom */
    fh_vec3 half_size; /* along it, up, and through it */
} shut_door;

static bool measure(shut_door *shut, fh_navmesh *mesh, const fh_world *world, fh_solid_id solid) {
    const fh_triangle *triangles = NULL;
    const fh_solid *form = fh_world_form(world, solid, &triangles);
    if (!fh_is_baked_shut(world, solid) || !world->solids[solid].enabled ||
        form->triangle_count == 0) {
        return false;
    }
    *shut = (shut_door){mesh, world, solid, form->door, fh_between(form->position, form->door->to)};
    for (int i = 0; i < form->triangle_count; i++) {
        const fh_point *p = triangles[i].corners;
        fh_vec3 area = fh_flat(fh_cross(fh_between(p[0], p[1]), fh_between(p[0], p[2])));
        shut->normal = fh_length(area) > fh_length(shut->normal) ? area : shut->normal;
    }
    shut->normal = fh_unit(shut->normal);
    shut->along = fh_vec(-shut->normal.z, 0, shut->normal.x);
    fh_vec3 low = fh_vec(INFINITY, INFINITY, INFINITY), high = fh_scale(low, -1);
    for (int i = 0; i < 3 * form->triangle_count; i++) {
        fh_vec3 corner = fh_between(form->position, triangles[i / 3].corners[i % 3]);
        corner = fh_vec(fh_dot(corner, shut->along), corner.y, fh_dot(corner, shut->normal));
        low = fh_vec(fh_min(low.x, corner.x), fh_min(low.y, corner.y), fh_min(low.z, corner.z));
        high = fh_vec(fh_max(high.x, corner.x), fh_max(high.y, corner.y), fh_max(high.z, corner.z));
    }
    shut->half_size = fh_scale(fh_sub(high, low), 0.5F);
    shut->foot = fh_add(fh_navmesh_local(mesh, form->position), fh_vec(0, low.y, 0));
    shut->foot = fh_add_scaled(shut->foot, shut->along, (low.x + high.x) / 2);
    shut->foot = fh_add_scaled(shut->foot, shut->normal, (low.z + high.z) / 2);
    return true;
}

/* Of the solids that never move, at the knees and the head, and to each side. */
static bool is_clear(const shut_door *shut, fh_vec3 from, fh_vec3 to) {
    const fh_settings *pawn = fh_world_settings(shut->world, 0);
    const fh_filter fixed = {&shut->world->scene, FH_TICK_START, (uint32_t)pawn->layers,
                             .fixed_only = true};
    fh_vec3 way = fh_sub(to, from), right = fh_unit(fh_vec(-way.z, 0, way.x));
    for (int i = 0; i < 6; i++) {
        fh_vec3 start = fh_add_scaled(from, right, (float)(i % 3 - 1) * 0.9F * pawn->radius);
        start.y += i < 3 ? pawn->step_height + 0.05F : 0.9F * pawn->height;
        if (fh_cast_ray(&fixed, fh_navmesh_point(shut->mesh, start), way, NULL)) {
            return false;
        }
    }
    return true;
}

static fh_nav_link way_through(const shut_door *shut, fh_nav_point from, fh_vec3 to) {
    const fh_door *door = shut->door;
    fh_nav_link link = {
        from.at,       to, fh_unit(fh_flat(fh_sub(to, from.at))), FH_NAV_DOOR, .door = shut->solid,
        .via = from.at};
    const fh_vec3 arm = fh_flat(fh_sub(shut->foot, fh_navmesh_local(shut->mesh, door->pivot)));
    link.swings_out = door->angle * fh_dot(fh_cross(door->axis, arm), link.heading) < 0;
    /* Level with the door's free edge, and beyond its sweep. */
    const fh_vec3 back = fh_add_scaled(arm, link.heading, -1.5F * fh_length(arm));
    link.standby = fh_graph_slide(shut->mesh->graph, from, fh_add(from.at, back)).at;
    return link;
}

/* Stores a link in each direction, that far along the door from its middle. Returns how many. */
static int find_ways_at(const shut_door *shut, float aside, fh_nav_link ways[2]) {
    const fh_navmesh *mesh = shut->mesh;
    const float back = shut->half_size.z + mesh->radius + GAP;
    const fh_vec3 reach = fh_vec(SNAP, shut->half_size.y + mesh->step_height, SNAP);
    const fh_vec3 middle = fh_add_scaled(shut->foot, shut->along, aside);
    fh_nav_point a =
        fh_graph_nearest(mesh->graph, fh_add_scaled(middle, shut->normal, -back), reach);
    fh_nav_point b =
        fh_graph_nearest(mesh->graph, fh_add_scaled(middle, shut->normal, back), reach);
    if (!a.polygon || !b.polygon || fabsf(a.at.y - b.at.y) >= 2 * mesh->step_height ||
        !is_clear(shut, a.at, b.at)) {
        return 0;
    }
    ways[0] = way_through(shut, a, b.at);
    ways[1] = way_through(shut, b, a.at);
    return 2;
}

static int find_ways(const shut_door *shut, fh_nav_link ways[2 * MOST_WAYS]) {
    const float half = shut->half_size.x;
    /* Each leaf of a double door need only make room for half a pawn. */
    const float least_travel =
        (shut->door->linked_count > 1 && !*shut->door->target ? 1.0F : 2.0F) * shut->mesh->radius;
    if (2 * shut->half_size.z > THICKEST ||
        (fh_length(shut->travel) < least_travel && fabsf(shut->door->angle) < LEAST_ANGLE)) {
        return 0;
    }
    const int places = (int)fh_clamp(2 * half / SPACING, 1, MOST_WAYS);
    int count = 0;
    for (int i = 0; i < places; i++) {
        count += find_ways_at(shut, ((2 * (float)i + 1) / (float)places - 1) * half, ways + count);
    }
    /* A narrow leaf is passed where it meets the other. */
    for (int side = -1; side <= 1 && count == 0 && shut->door->linked_count > 1; side += 2) {
        count = find_ways_at(shut, (float)side * half, ways);
    }
    return count;
}

/* From its middle, to each side on which there is ground at the other end of its travel. */
static bool add_lift(const shut_door *shut, fh_error *error) {
    fh_navmesh *mesh = shut->mesh;
    const fh_vec3 top = fh_add(shut->foot, fh_vec(0, 2 * shut->half_size.y, 0));
    const fh_vec3 reach = fh_vec(SNAP, mesh->step_height, SNAP);
    fh_nav_point from = fh_graph_nearest(mesh->graph, top, reach);
    for (int side = 0; side < 4 && from.polygon && fh_length(shut->travel) > mesh->step_height;
         side++) {
        fh_vec3 heading = fh_scale(side < 2 ? shut->along : shut->normal, side % 2 ? -1 : 1);
        float out = (side < 2 ? shut->half_size.x : shut->half_size.z) + mesh->radius + GAP;
        fh_vec3 arrival = fh_add(top, shut->travel);
        fh_nav_point to =
            fh_graph_nearest(mesh->graph, fh_add_scaled(arrival, heading, out), reach);
        fh_nav_link link = {from.at,       to.at, heading, FH_NAV_LIFT, .door = shut->solid,
                            .via = arrival};
        if (to.polygon && is_clear(shut, arrival, to.at) &&
            !fh_list_push(&mesh->links, &link, error)) {
            return false;
        }
    }
    return true;
}

bool fh_find_door_links(fh_navmesh *mesh, const fh_world *world, fh_error *error) {
    for (fh_solid_id solid = 1; solid <= world->solid_count; solid++) {
        shut_door shut;
        if (!measure(&shut, mesh, world, solid)) {
            continue;
        }
        fh_door_opens opens = shut.door->opens;
        fh_nav_link ways[2 * MOST_WAYS];
        int count = opens == FH_OPENS_TOUCH || opens == FH_OPENS_USE ? find_ways(&shut, ways) : 0;
        if ((count > 0 && !fh_list_add(&mesh->links, ways, count, sizeof *ways, error)) ||
            (opens != FH_OPENS_TRIGGER && !add_lift(&shut, error))) {
            return false;
        }
    }
    return true;
}

/* ---- Buttons ---- */

static bool opens_with(const fh_world *world, fh_solid_id asked, fh_solid_id solid) {
    const fh_solid *form = fh_world_form(world, asked, NULL);
    for (int i = 0; form && form->door && i < form->door->linked_count; i++) {
        if (form->door->linked[i] == solid) {
            return true;
        }
    }
    return false;
}

/* From the ground at something that opens the door, through each way that can be reached from it.
 */
static bool add_opener(const shut_door *shut, fh_vec3 foot, fh_vec3 reach, const fh_region *volume,
                       fh_error *error) {
    fh_navmesh *mesh = shut->mesh;
    fh_nav_point from = fh_graph_nearest(mesh->graph, foot, reach);
    fh_nav_link ways[2 * MOST_WAYS];
    int count = from.polygon ? find_ways(shut, ways) : 0;
    fh_route *route = NULL;
    bool ok = true;
    for (int i = 0; ok && i < count; i++) {
        fh_nav_link link = ways[i];
        /* A volume around the door opens it as a touch would, and on both sides. */
        const fh_capsule at_door = {
            fh_navmesh_point(mesh, fh_add_scaled(link.from, link.heading, GAP)), mesh->radius,
            fh_world_settings(shut->world, 0)->height};
        if (volume && fh_region_touches(volume, at_door)) {
            ok = fh_list_push(&mesh->links, &link, error);
            continue;
        }
        link.from = from.at;
        link.heading = fh_unit(fh_flat(fh_sub(foot, from.at)));
        link.has_button = true;
        ok = fh_route_find(&route, mesh->graph, from, fh_navmesh_nearest(mesh, link.via)) !=
                 FH_SEARCH_FOUND ||
             fh_list_push(&mesh->links, &link, error);
    }
    fh_route_destroy(route);
    return ok;
}

static bool add_openers(const shut_door *shut, fh_error *error) {
    const fh_world *world = shut->world;
    const float height = fh_world_settings(world, 0)->height;
    bool ok = true;
    for (int i = 0; ok && i < world->scene.platform_count; i++) {
        shut_door button;
        fh_solid_id solid = world->scene.platforms[i]->solid;
        if (opens_with(world, solid, shut->solid) && measure(&button, shut->mesh, world, solid) &&
            button.door->opens != FH_OPENS_TRIGGER) {
            ok = add_opener(shut, button.foot, fh_vec(BUTTON_REACH, height + 0.5F, BUTTON_REACH),
                            NULL, error);
        }
    }
    for (int i = 0; ok && i < world->cooked->volume_count; i++) {
        const fh_volume *volume = &world->cooked->volumes[i];
        if (volume->action.kind == FH_ACTION_OPEN &&
            opens_with(world, volume->action.door, shut->solid)) {
            fh_vec3 reach = fh_region_reach(&volume->region, 0);
            fh_vec3 foot =
                fh_sub(fh_navmesh_local(shut->mesh, volume->region.centre), fh_vec(0, reach.y, 0));
            ok =
                add_opener(shut, foot, fh_add(reach, fh_vec(0, height, 0)), &volume->region, error);
        }
    }
    return ok;
}

bool fh_find_button_links(fh_navmesh *mesh, const fh_world *world, fh_error *error) {
    for (fh_solid_id solid = 1; solid <= world->solid_count; solid++) {
        shut_door shut;
        if (measure(&shut, mesh, world, solid) && shut.door->opens == FH_OPENS_TRIGGER &&
            !add_openers(&shut, error)) {
            return false;
        }
    }
    return true;
}

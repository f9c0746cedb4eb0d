/* Finding the ledges that join the mesh's edges. Each is tried by a real pawn, so a link exists
 * exactly where the mover can do it, whatever the settings and the game's own rules are. */
#include "nav/mesh/trial.h"

#define SPACING 2.0F /* along an edge */
#define CLOSEST 1.0F /* to a link of the same kind */
#define INSET 0.05F
#define RUN_UP_SECONDS 0.6F
#define LONGEST_SECONDS 6
#define SLOPPINESS 0.6F /* of a radius: how far to one side a walker may come at a link */

enum { RECENT_LINKS = 64 };

static bool mantles(fh_link_trial *t, fh_vec3 heading) {
    while (fh_is_surfacing(&t->pawn, fh_trial_seconds(t)) &&
           fh_trial_seconds(t) < LONGEST_SECONDS) {
        fh_trial_step(t, (fh_input){{0, 1, 0}});
    }
    fh_trial_step(t, (fh_input){heading, .gamepad = true, .jump = true});
    return fh_pawn_has_tag(&t->pawn, &fh_tag_mantling);
}

static bool drops(fh_link_trial *t, const fh_nav_link *link) {
    while (!fh_pawn_has_tag(&t->pawn, &fh_tag_falling)) {
        fh_trial_step(t, (fh_input){link->heading, .gamepad = true});
        fh_vec3 gone = fh_flat(fh_sub(fh_navmesh_local(t->mesh, t->pawn.position), link->from));
        bool is_turned_aside = fabsf(fh_cross(gone, link->heading).y) > t->mesh->radius / 2;
        if (fh_trial_seconds(t) > RUN_UP_SECONDS || is_turned_aside ||
            fh_length(gone) > 4 * t->mesh->radius) {
            return false;
        }
    }
    return true;
}

static bool lands(fh_link_trial *t, fh_nav_link *link) {
    while (fh_is_aloft(&t->pawn)) {
        fh_vec3 move =
            fh_scale(link->heading, fh_should_pull_back(&t->pawn, link->heading) ? -1 : 0);
        fh_trial_step(t, (fh_input){move, .gamepad = true, .face = true,
                                    .face_yaw = fh_yaw_of(link->heading)});
        float fallen = link->from.y - fh_navmesh_local(t->mesh, t->pawn.position).y;
        if (fh_trial_seconds(t) > LONGEST_SECONDS || fallen > t->max_drop ||
            t->state.core.warps != 0 || t->has_met_action) {
            return false;
        }
    }
    fh_nav_point end = fh_navmesh_spot_at(t->mesh, fh_navmesh_footing(t->mesh, &t->pawn));
    link->to = end.at;
    float rise = end.at.y - link->from.y;
    return end.polygon && (t->state.core.base == 0 || fh_is_still(t->world, t->state.core.base)) &&
           (link->passage == FH_NAV_MANTLE ? rise : -rise) > t->mesh->step_height * 0.9F;
}

static bool works(fh_link_trial *t, fh_nav_link *link) {
    return fh_trial_stand(t, link) &&
           (link->passage == FH_NAV_DROP ? drops(t, link) : mantles(t, link->heading)) &&
           lands(t, link);
}

static bool is_reliable(fh_link_trial *t, uint32_t polygon, const fh_nav_link *link) {
    fh_vec3 right = fh_vec(-link->heading.z, 0, link->heading.x);
    for (int side = -1; side <= 1; side += 2) {
        fh_nav_link beside = *link;
        fh_vec3 start =
            fh_add_scaled(link->from, right, (float)side * SLOPPINESS * t->mesh->radius);
        beside.from = fh_graph_slide(t->mesh->graph, (fh_nav_point){polygon, link->from}, start).at;
        if (!works(t, &beside) || fabsf(beside.to.y - link->to.y) > 2 * t->mesh->step_height) {
            return false;
        }
    }
    return true;
}

static bool is_crowded(const fh_navmesh *mesh, const fh_nav_link *link) {
    for (int i = mesh->links.count - 1; i >= 0 && i >= mesh->links.count - RECENT_LINKS; i--) {
        const fh_nav_link *other = fh_navmesh_link(mesh, i);
        if (other->passage == link->passage && fh_dot(other->heading, link->heading) > 0.5F &&
            fh_length(fh_sub(other->from, link->from)) < CLOSEST) {
            return true;
        }
    }
    return false;
}

/* Along one of the eight directions, so that a link serves both ways of steering. */
static bool try_edge(fh_link_trial *t, uint32_t polygon, fh_vec3 from, fh_vec3 to,
                     fh_error *error) {
    fh_vec3 along = fh_flat(fh_sub(to, from));
    fh_vec3 out = fh_unit(fh_vec(-along.z, 0, along.x));
    int count = fh_length(along) < INSET ? 0 : (int)ceilf(fh_length(along) / SPACING);
    for (int i = 0; i < 2 * count; i++) {
        int place = i / 2;
        fh_vec3 at = fh_lerp(from, to, ((float)place + 0.5F) / (float)count);
        fh_nav_link link = {
            fh_graph_settle(t->mesh->graph, polygon, fh_add_scaled(at, out, -INSET)).at,
            .heading = fh_direction_vector(fh_direction_of(out)),
            .passage = i % 2 ? FH_NAV_DROP : FH_NAV_MANTLE};
        if (!is_crowded(t->mesh, &link) && works(t, &link) && is_reliable(t, polygon, &link) &&
            !fh_list_push(&t->mesh->links, &link, error)) {
            return false;
        }
    }
    return true;
}

bool fh_find_links(fh_navmesh *mesh, const fh_world *world, float max_drop, fh_error *error) {
    fh_world started = fh_trial_world(world);
    fh_link_trial t = {mesh, &started, max_drop};
    for (int i = 0; i < fh_graph_node_count(mesh->graph); i++) {
        fh_node node = fh_graph_node(mesh->graph, i);
        fh_vec3 ends[2 * FH_MOST_WALLS];
        int count = node.corner_count ? fh_graph_walls(mesh->graph, node.middle.polygon, ends) : 0;
        for (int k = 0; k < count; k++) {
            if (!try_edge(&t, node.middle.polygon, ends[2 * k], ends[2 * k + 1], error)) {
                return false;
            }
        }
    }
    return true;
}

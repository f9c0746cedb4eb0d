/* Links through ladders, pads and teleporters. A real pawn walks into each from every side. */
#include "nav/mesh/trial.h"

#include "shared/level/region.h"

#define RUN_UP 0.45F /* beyond where the capsule would touch the volume */
#define RUN_UP_SECONDS 1.0F
#define LONGEST_FLIGHT_SECONDS 8
#define SAME_LANDING 2.0F
#define STRAY 0.25F

static fh_nav_passage passage_of(fh_action_kind kind) {
    switch (kind) {
    case FH_ACTION_LADDER:
        return FH_NAV_LADDER;
    case FH_ACTION_LAUNCH:
        return FH_NAV_LAUNCH;
    case FH_ACTION_TELEPORT:
        return FH_NAV_TELEPORT;
    default:
        return FH_NAV_WALK;
    }
}

static bool works(fh_link_trial *t, fh_nav_link *link) {
    fh_input input = {link->heading, .gamepad = true, .face = true,
                      .face_yaw = fh_yaw_of(link->heading)};
    if (!fh_trial_stand(t, link) || t->has_met_action) {
        return false;
    }
    while (!t->has_met_action) {
        if (fh_trial_seconds(t) > RUN_UP_SECONDS) {
            return false;
        }
        fh_trial_step(t, input);
    }
    input.move = link->onward;
    input.face_yaw = fh_yaw_of(fh_link_facing(link));
    float most = link->passage == FH_NAV_LADDER ? FH_LONGEST_LINK_SECONDS : LONGEST_FLIGHT_SECONDS;
    do {
        fh_trial_step(t, input);
    } while (fh_is_aloft(&t->pawn) && fh_trial_seconds(t) < most && !t->has_respawned);
    fh_nav_point end = fh_navmesh_nearest(t->mesh, fh_navmesh_footing(t->mesh, &t->pawn));
    link->to = end.at;
    return end.polygon && !fh_is_aloft(&t->pawn) && !t->has_respawned &&
           fh_length(fh_sub(link->to, link->from)) > 1;
}

/* A walker does not start exactly at `from`, and a flight may only just reach a ledge. */
static bool is_reliable(fh_link_trial *t, fh_nav_link *link) {
    if (!works(t, link)) {
        return false;
    }
    const fh_vec3 right = fh_vec(-link->heading.z, 0, link->heading.x);
    for (int side = -1; side <= 1; side += 2) {
        fh_nav_link beside = *link;
        beside.from = fh_add_scaled(link->from, right, (float)side * STRAY);
        if (!works(t, &beside) || fh_length(fh_sub(beside.to, link->to)) > SAME_LANDING) {
            return false;
        }
    }
    return true;
}

/* A pad that throws straight up leads somewhere only if the pawn keeps pushing. */
static bool try_side(fh_link_trial *t, const fh_volume *volume, fh_vec3 heading, fh_error *error) {
    const fh_region *region = &volume->region;
    const float height = fh_region_reach_along(region, fh_vec(0, 1, 0));
    const float back = fh_region_reach_along(region, heading) + t->mesh->radius + RUN_UP;
    fh_vec3 start = fh_add_scaled(fh_navmesh_local(t->mesh, region->centre), heading, -back);
    start.y -= height;
    fh_nav_point from = fh_graph_nearest(t->mesh->graph, start, fh_vec(RUN_UP, height + 1, RUN_UP));
    fh_nav_link link = {from.at, .heading = heading, .passage = passage_of(volume->action.kind)};
    fh_nav_link pushed = link;
    const fh_vec3 thrown = fh_flat(volume->action.velocity);
    pushed.onward = fh_length(thrown) > 1 ? fh_unit(thrown) : heading;
    bool coasts = from.polygon && link.passage != FH_NAV_LADDER && is_reliable(t, &link);
    bool pushes = from.polygon && link.passage != FH_NAV_TELEPORT && is_reliable(t, &pushed) &&
                  !(coasts && fh_length(fh_sub(pushed.to, link.to)) < SAME_LANDING);
    return (!coasts || fh_list_push(&t->mesh->links, &link, error)) &&
           (!pushes || fh_list_push(&t->mesh->links, &pushed, error));
}

bool fh_find_action_links(fh_navmesh *mesh, const fh_world *world, fh_error *error) {
    fh_world started = fh_trial_world(world);
    fh_link_trial t = {mesh, &started};
    for (int i = 0; i < world->cooked->volume_count; i++) {
        const fh_volume *volume = &world->cooked->volumes[i];
        for (int key = 1; key <= 8 && passage_of(volume->action.kind) != FH_NAV_WALK; key++) {
            if (!try_side(&t, volume, fh_direction_vector(key), error)) {
                return false;
            }
        }
    }
    return true;
}

#include "nav/mesh/trial.h"

void fh_trial_step(fh_link_trial *t, fh_input input) {
    const fh_world *world = t->world;
    fh_command command;
    fh_step_result result;
    (void)fh_accumulator_add(&t->input, world->rules, &fh_input_block, &input, NULL);
    fh_accumulator_take(&t->input, world->rules, world->tick_rate, t->tick++, &command);
    fh_step_pawn(world, world->workspace, 0, &t->state, &command, NULL, &result);
    t->pawn = fh_state_view(world, 0, &t->state);
    t->has_met_action |= t->pawn.mode == &fh_mode_climbing;
    for (int i = 0; i < result.event_count; i++) {
        const void *type = fh_part_at(world->rules, FH_KIND_EVENT, result.events[i].type)->def;
        t->has_met_action |= type == &fh_event_launch || type == &fh_event_teleport;
        t->has_respawned |= type == &fh_event_respawn;
    }
}

float fh_trial_seconds(const fh_link_trial *t) {
    return (float)t->tick * t->world->tick_seconds;
}

/* The mesh only roughly follows the ground, so the pawn is lowered onto that. */
bool fh_trial_stand(fh_link_trial *t, const fh_nav_link *link) {
    const fh_settings *settings = fh_world_settings(t->world, 0);
    float lift = settings->step_height + 0.1F;
    fh_capsule ball = {fh_navmesh_point(t->mesh, fh_add(link->from, fh_vec(0, lift, 0))),
                       settings->radius};
    fh_hit ground;
    if (!fh_world_sweep(t->world, ball, fh_vec(0, -2 * lift, 0), (uint32_t)settings->layers,
                        &ground)) {
        return false;
    }
    fh_point feet = fh_point_offset(ball.position, fh_vec(0, -2 * lift * ground.fraction, 0));
    fh_state_spawn(t->world, 0, feet, fh_yaw_of(link->heading), 0, &t->state);
    t->input = (fh_accumulator){0};
    t->tick = 0;
    t->has_met_action = t->has_respawned = false;
    fh_trial_step(t, (fh_input){0});
    return !fh_pawn_has_tag(&t->pawn, &fh_tag_falling);
}

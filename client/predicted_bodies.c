#include "client/predicted_bodies.h"

#include "shared/world/bodies.h"

/* Beyond the capsule: as far as a pawn goes in a tick, or reaches for a ledge. */
static const float pawn_reach = 0.75F;

static bool has_all_awake(fh_saved_bodies bodies, fh_saved_bodies of) {
    for (int i = 0; i < of.count; i++) {
        if (!fh_body_sleeps(&of.items[i].state) && !fh_saved_body_find(bodies, of.items[i].id)) {
            return false;
        }
    }
    return true;
}

bool fh_bodies_match(fh_saved_bodies predicted, fh_saved_bodies actual) {
    return has_all_awake(predicted, actual) && has_all_awake(actual, predicted) &&
           !fh_saved_bodies_compare(predicted, actual, NULL).field;
}

bool fh_bodies_take_sleepers(fh_body_set *set, fh_saved_bodies predicted, fh_saved_bodies actual) {
    bool has_changed = false;
    for (int i = 0; i < predicted.count; i++) {
        fh_body_id id = predicted.items[i].id;
        const fh_physics_body *body = fh_body_set_find(set, id);
        if (body && fh_body_sleeps(&body->state) && !fh_saved_body_find(actual, id)) {
            fh_body_set_drop(set, id);
            has_changed = true;
        }
    }
    for (int i = 0; i < actual.count && set->bodies.count < FH_MAX_PREDICTED_BODIES; i++) {
        const fh_saved_body *body = &actual.items[i];
        if (!fh_saved_body_find(predicted, body->id) && !fh_body_set_find(set, body->id)) {
            has_changed |= fh_body_set_put(set, body->id, &body->state) != NULL;
        }
    }
    return has_changed;
}

bool fh_bodies_were_disturbed(const fh_body_set *set, fh_pawn_id pawn) {
    bool were = set->disturbed.count > 0;
    for (int i = 0; !were && i < set->bodies.count; i++) {
        const fh_physics_body *body = fh_body_set_at(set, i);
        were = body->island && (body->has_many_pawns || (body->pawn && body->pawn != pawn));
    }
    return were;
}

/* Since its second pose it has gone on for `ticks`, as it did from its first. Only level motion is
 * kept, since a fall soon ends. */
static void add_guess(const fh_body_view *bodies, fh_sim_pawn *own, fh_near_body guess,
                      float ticks) {
    if (fh_body_set_find(&bodies->view->predicted->bodies, guess.body)) {
        return;
    }
    fh_vec3 travel = fh_flat(fh_between(guess.poses[0].position, guess.poses[1].position));
    fh_physics_body body = {guess.body,
                            {guess.poses[1]},
                            .previous = guess.poses[1],
                            .driver = (fh_pawn_id)guess.driver};
    body.previous.position = fh_point_offset(body.previous.position, fh_scale(travel, ticks));
    body.state.pose.position = fh_point_offset(body.previous.position, travel);
    (void)fh_body_input_add(&own->external.bodies, &body);
}

/* A predicted vehicle lacks a driver who is not predicted, and its seat would seem free. */
static void keep_other_driver(fh_body_input *input, const fh_near_body *met) {
    for (int i = 0; met->driver == FH_OTHER_DRIVER && i < input->count; i++) {
        if (input->near[i].body == met->body && !input->near[i].driver) {
            input->near[i].driver = FH_OTHER_DRIVER;
        }
    }
}

void fh_bodies_add_unpredicted(const fh_body_view *bodies, const fh_replication *replication,
                               fh_tick tick, fh_sim_pawn *own) {
    const fh_server_step *last =
        fh_replication_server_step(replication, replication->newest_tick - 1);
    float ticks = tick > replication->newest_tick ? (float)(tick - replication->newest_tick) : 0;
    for (int i = 0; last && i < last->external.bodies.count; i++) {
        add_guess(bodies, own, last->external.bodies.near[i], ticks);
        keep_other_driver(&own->external.bodies, &last->external.bodies.near[i]);
    }
    const fh_core_state *core = &own->state.core;
    float half = (float)core->height / FH_GRID / 2;
    fh_point middle = fh_point_offset(core->position, fh_vec(0, half, 0));
    float across = (float)core->radius / FH_GRID + pawn_reach;
    fh_box around = fh_box_around(middle, fh_vec(across, half + pawn_reach, across));
    for (fh_body_id id = 1; id <= bodies->bodies.count; id++) {
        const fh_body_buffer *buffer = &fh_viewed_body_of(bodies, id)->buffer;
        const fh_body_form *form = fh_world_body_form(bodies->view->history->world, id);
        if (buffer->count > 0 && form &&
            fh_length(fh_between(middle, buffer->newest.pose.position)) <
                fh_body_form_reach(form) + half + 2 * across &&
            fh_boxes_touch(fh_body_bounds(form, buffer->newest.pose), around)) {
            add_guess(bodies, own,
                      (fh_near_body){id, 0, {buffer->newest.pose, buffer->newest.pose}}, 0);
        }
    }
}

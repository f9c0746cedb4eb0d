#include "shared/sim/bodies.h"

#include "shared/base/hash.h"
#include "shared/world/bodies.h"
#include "shared/world/timeline.h"

#include <stdlib.h>

/* Further than any body goes between two states that are drawn one after the other. */
static const float longest_blend = 32;

/* ---- The set ---- */

void fh_body_set_free(fh_body_set *set) {
    free(set->bodies.items);
    free(set->before.items);
    free(set->disturbed.items);
    fh_body_stepper_destroy(set->stepper);
}

bool fh_body_set_prepare(fh_body_set *set) {
    if (!set->stepper) {
        set->stepper = fh_body_stepper_create(set->workers > 1 ? set->workers : 1, NULL);
    }
    return set->stepper != NULL;
}

/* Where it is, or would go. */
static int place_of(const fh_body_set *set, fh_body_id id) {
    int low = 0;
    for (int high = set->bodies.count; low < high;) {
        int middle = (low + high) / 2;
        if (fh_body_set_at(set, middle)->id < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

fh_physics_body *fh_body_set_find(const fh_body_set *set, fh_body_id id) {
    int at = place_of(set, id);
    return at < set->bodies.count && fh_body_set_at(set, at)->id == id ? fh_body_set_at(set, at)
                                                                       : NULL;
}

fh_physics_body *fh_body_set_put(fh_body_set *set, fh_body_id id, const fh_body_state *state) {
    const fh_physics_body fresh = {id, *state, .previous = state->pose};
    int at = place_of(set, id);
    if (at < set->bodies.count && fh_body_set_at(set, at)->id == id) {
        *fh_body_set_at(set, at) = fresh;
    } else if (!fh_list_insert(&set->bodies, at, &fresh, sizeof fresh, NULL)) {
        return NULL;
    }
    return fh_body_set_at(set, at);
}

void fh_body_set_drop(fh_body_set *set, fh_body_id id) {
    if (fh_body_set_find(set, id)) {
        fh_list_remove(&set->bodies, place_of(set, id), sizeof(fh_physics_body));
    }
}

bool fh_body_set_load(fh_body_set *set, const fh_world *world) {
    bool is_whole = fh_body_set_restore(set, (fh_saved_bodies){0});
    for (fh_body_id id = 1; is_whole && id <= fh_world_body_slots(world); id++) {
        const fh_body_form *form = fh_world_body_form(world, id);
        if (form) {
            fh_body_state state = fh_body_first_state(form);
            is_whole = fh_body_set_put(set, id, &state);
        }
    }
    return is_whole;
}

bool fh_body_set_save(const fh_body_set *set, fh_list *saved) {
    saved->count = 0;
    for (int i = 0; i < set->bodies.count; i++) {
        const fh_physics_body *body = fh_body_set_at(set, i);
        fh_saved_body item = {body->id, {body->state}};
        if (saved->count < saved->capacity) {
            ((fh_saved_body *)saved->items)[saved->count++] = item;
        } else if (!fh_list_push(saved, &item, NULL)) {
            return false;
        }
    }
    return true;
}

bool fh_body_set_restore(fh_body_set *set, fh_saved_bodies saved) {
    set->is_loaded = true;
    set->bodies.count = set->before.count = set->disturbed.count = 0;
    for (int i = 0; i < saved.count; i++) {
        if (!fh_body_set_put(set, saved.items[i].id, &saved.items[i].state)) {
            return false;
        }
    }
    return true;
}

uint64_t fh_body_set_hash(const fh_body_set *set, uint64_t hash) {
    for (int i = 0; i < set->bodies.count; i++) {
        fh_saved_body body = {fh_body_set_at(set, i)->id, {fh_body_set_at(set, i)->state}};
        hash = fh_hash_add(fh_hash_add(hash, (uint64_t)body.id),
                           fh_words_hash(fh_body_layout(), body.words));
    }
    return hash;
}

/* ---- What reaches a body from outside its step ---- */

static void note_disturbed(fh_body_set *set, fh_body_id id) {
    (void)fh_list_push(&set->disturbed, &id, NULL);
}

void fh_body_push(fh_physics_body *body, fh_vec3 impulse, const fh_point *at) {
    body->impulse = fh_add(body->impulse, impulse);
    if (at) {
        fh_vec3 arm = fh_between(body->state.pose.position, *at);
        body->angular_impulse = fh_add(body->angular_impulse, fh_cross(arm, impulse));
    }
    body->wakes = true;
}

static void wake(fh_body_set *set, fh_physics_body *body) {
    if (body && fh_body_sleeps(&body->state)) {
        body->state.calm_ticks = 0;
        note_disturbed(set, body->id);
    }
}

void fh_body_set_change_base(fh_body_set *set, fh_solid_id from, fh_solid_id to) {
    if (from != to && set->bodies.count > 0) {
        wake(set, fh_body_set_find(set, fh_body_of_solid(from)));
        wake(set, fh_body_set_find(set, fh_body_of_solid(to)));
    }
}

/* Those that may have rested on a body that is about to go. */
static void wake_dependants(fh_body_set *set, const fh_world *world, const fh_physics_body *going,
                            const fh_body_form *form) {
    fh_box bounds = fh_body_bounds(form, going->state.pose);
    for (int i = 0; i < set->bodies.count; i++) {
        fh_physics_body *other = fh_body_set_at(set, i);
        const fh_body_form *other_form = fh_world_body_form(world, other->id);
        if (other != going && other_form && fh_body_sleeps(&other->state) &&
            fh_boxes_touch(bounds, fh_body_bounds(other_form, other->state.pose))) {
            wake(set, other);
        }
    }
}

static bool admits(const fh_body_set *set, const fh_body_action *action,
                   const fh_body_pawn *pawns) {
    if (set->admits != FH_ADMITS_NEAR) {
        return set->admits == FH_ADMITS_ALL;
    }
    float distance =
        fh_length(fh_between(pawns->state->core.position, action->state.pose.position));
    return set->bodies.count < FH_MAX_PREDICTED_BODIES &&
           distance - fh_body_form_reach(action->form) < FH_BODY_PREDICTION_REACH;
}

/* The count of impacts goes on, so that none is taken for a new one. */
static void place(fh_physics_body *body, fh_body_state state) {
    state.impacts = body->state.impacts;
    state.impact_speed = body->state.impact_speed;
    state.impact_solid = body->state.impact_solid;
    body->state = state;
    body->previous = state.pose;
}

static void carry_out(fh_body_set *set, const fh_world *world, const fh_body_action *action,
                      const fh_body_pawn *pawns) {
    fh_physics_body *body = fh_body_set_find(set, action->body);
    if (action->kind == FH_BODY_ADDED && admits(set, action, pawns)) {
        (void)fh_body_set_put(set, action->body, &action->state);
    } else if (body && action->kind == FH_BODY_PUSHED) {
        fh_body_push(body, action->impulse, action->has_point ? &action->point : NULL);
    } else if (action->kind == FH_BODY_WOKEN) {
        wake(set, body);
    } else if (body && action->kind == FH_BODY_PLACED) {
        wake_dependants(set, world, body, action->form);
        place(body, action->state);
    } else if (body && action->kind == FH_BODY_REMOVED) {
        wake_dependants(set, world, body, action->form);
        fh_body_set_drop(set, action->body);
    }
}

/* ---- The step ---- */

static bool has_fallen(const fh_world *world, const fh_physics_body *body) {
    return body->state.pose.position.y < fh_level_cooked(fh_world_level(world))->kill_y;
}

/* One that is not put back lies still until the authority's removal of it takes effect. */
static void catch_fallen(fh_body_set *set, const fh_world *world) {
    for (int i = 0; i < set->bodies.count; i++) {
        fh_physics_body *body = fh_body_set_at(set, i);
        const fh_body_form *form =
            body->island && has_fallen(world, body) ? fh_world_body_form(world, body->id) : NULL;
        if (form) {
            place(body, form->respawns
                            ? fh_body_first_state(form)
                            : (fh_body_state){body->state.pose, .calm_ticks = FH_BODY_ASLEEP});
        }
    }
}

void fh_body_set_step(fh_body_set *set, const fh_world *world, const fh_body_pawn *pawns,
                      int pawn_count) {
    (void)fh_body_set_save(set, &set->before);
    for (int i = 0; i < set->bodies.count; i++) {
        if (fh_body_set_at(set, i)->wakes) {
            note_disturbed(set, fh_body_set_at(set, i)->id); /* by an object */
        }
    }
    fh_body_action action;
    for (int cursor = 0; fh_world_next_body_action(world, &cursor, &action);) {
        carry_out(set, world, &action, pawns);
    }
    if (set->bodies.count == 0 || fh_world_tick(world) < fh_world_start_tick(world)) {
        return;
    }
    fh_body_set *holder = set->lender ? set->lender : set;
    if (!fh_body_set_prepare(holder)) {
        fh_body_set_at(set, 0)->fault = "there is no memory to step the bodies in";
        return;
    }
    fh_step_bodies(holder->stepper, world, set->bodies.items, set->bodies.count, pawns, pawn_count,
                   set->workers > 1 ? &set->parallel : NULL);
    catch_fallen(set, world);
}

void fh_body_set_replay(fh_body_set *set, const fh_world *world, fh_workspace *workspace,
                        fh_pawn_id pawn, fh_state *state, const fh_command *command,
                        const fh_external_input *external) {
    fh_body_input unused = {0};
    fh_solid_id base = state->core.base;
    fh_step_result result;
    set->disturbed.count = 0;
    fh_body_set_step(set, world, &(fh_body_pawn){pawn, state, &unused}, 1);
    fh_step_pawn(world, workspace, pawn, state, command, external, &result);
    fh_body_set_change_base(set, base, state->core.base);
}

bool fh_body_has_struck(const fh_body_set *set, const fh_physics_body *body) {
    if (!body->island) {
        return false;
    }
    const fh_saved_body *before = fh_saved_body_find(fh_saved_bodies_in(&set->before), body->id);
    return body->state.impacts != (before ? before->state.impacts : 0);
}

void fh_body_set_remove_fallen(const fh_body_set *set, fh_world *world) {
    for (int i = 0; i < set->bodies.count; i++) {
        const fh_physics_body *body = fh_body_set_at(set, i);
        if (fh_body_sleeps(&body->state) && has_fallen(world, body)) {
            /* If the log of changes is full, the next tick tries again. */
            (void)fh_world_remove_body(world, fh_world_tick(world) + 1, body->id, NULL);
        }
    }
}

/* ---- Showing them ---- */

void fh_body_set_show(const fh_body_set *set, fh_world *world) {
    bool is_client = set->admits != FH_ADMITS_ALL;
    for (int i = 0; i < set->bodies.count; i++) {
        const fh_physics_body *body = fh_body_set_at(set, i);
        const fh_shown_body *old = fh_world_shown_body(world, body->id);
        fh_body_pose drawn = is_client && old->is_known ? old->drawn : body->state.pose;
        fh_world_show_body(
            world, body->id,
            &(fh_shown_body){true, is_client, body->state, drawn, body->island, body->driver});
    }
}

void fh_body_set_show_only(const fh_body_set *set, fh_world *world) {
    for (fh_body_id id = 1; id <= fh_world_body_slots(world); id++) {
        fh_world_show_body(world, id, &(fh_shown_body){0});
    }
    fh_body_set_show(set, world);
}

void fh_body_set_draw(const fh_body_set *set, fh_world *world, float share) {
    for (int i = 0; i < set->bodies.count; i++) {
        const fh_physics_body *body = fh_body_set_at(set, i);
        if (body->island) {
            fh_shown_body shown = *fh_world_shown_body(world, body->id);
            shown.drawn = fh_body_pose_blend(&body->previous, &body->state.pose, share);
            fh_world_show_body(world, body->id, &shown);
        }
    }
}

fh_body_pose fh_body_pose_blend(const fh_body_pose *from, const fh_body_pose *to, float share) {
    fh_vec3 way = fh_between(from->position, to->position);
    if (share == 1 || fh_length(way) > longest_blend || memcmp(from, to, sizeof *to) == 0) {
        return share < 1 ? *from : *to;
    }
    fh_body_pose pose = {fh_point_offset(from->position, fh_scale(way, share))};
    fh_pack_rotation(
        fh_quat_blend(fh_unpack_rotation(from->rotation), fh_unpack_rotation(to->rotation), share),
        pose.rotation);
    return pose;
}

float fh_body_form_reach(const fh_body_form *form) {
    return fh_length(form->half_size) + form->radius;
}

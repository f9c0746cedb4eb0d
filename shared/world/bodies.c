#include "shared/world/bodies.h"

#include "shared/base/report.h"
#include "shared/math/round.h"
#include "shared/schema/vehicles.h"
#include "shared/world/body_index.h"
#include "shared/world/change.h"

#include <stdlib.h>

fh_solid_id fh_solid_of_body(fh_body_id body) {
    return body >= 1 && body <= FH_MAX_BODIES ? FH_MAX_SOLIDS + body : 0;
}

fh_body_id fh_body_of_solid(fh_solid_id solid) {
    return solid > FH_MAX_SOLIDS && solid <= FH_LAST_SOLID_ID ? solid - FH_MAX_SOLIDS : 0;
}

/* ---- Slots ---- */

static bool make_room_for_body(fh_body_table *table, int body) {
    if (body < table->room) {
        return true;
    }
    const int room = fh_clamp_int(2 * (int64_t)table->room, body + 1, FH_MAX_BODIES + 1);
    fh_body_slot *slots =
        fh_lengthen(table->slots, (size_t)table->room, (size_t)room, sizeof *slots);
    table->slots = slots ? slots : table->slots;
    if (!slots || !fh_body_index_reserve(&table->index, room)) {
        return false;
    }
    table->room = room;
    return true;
}

static bool make_room_for_joint(fh_body_table *table, int joint) {
    if (joint < table->joint_room) {
        return true;
    }
    const size_t had = (size_t)table->joint_room;
    const int room = fh_clamp_int(2 * (int64_t)had, joint + 1, FH_MAX_JOINTS + 1);
    fh_joint_slot *slots = fh_lengthen(table->joints, had, (size_t)room, sizeof *slots);
    table->joints = slots ? slots : table->joints;
    fh_joint_form *forms =
        slots ? fh_lengthen(table->valid_joints, had, (size_t)room, sizeof *forms) : NULL;
    if (forms) {
        table->valid_joints = forms;
        table->joint_room = room;
    }
    return forms != NULL;
}

bool fh_bodies_ensure(fh_world *world, int body, int joint, fh_error *error) {
    return (make_room_for_body(&world->bodies, body) &&
            make_room_for_joint(&world->bodies, joint)) ||
           fh_fail_memory(error);
}

void fh_bodies_destroy(fh_world *world) {
    fh_body_table *table = &world->bodies;
    fh_body_index_free(&table->index);
    free(table->slots);
    free(table->joints);
    free(table->valid_joints);
}

bool fh_body_check_drive(const fh_world *world, const fh_body_form *form, fh_error *error) {
    return world->is_foreign || fh_check_vehicle(world->rules, form->drive, error);
}

bool fh_bodies_create(fh_world *world, fh_error *error) {
    const fh_cooked *cooked = world->cooked;
    fh_body_table *table = &world->bodies;
    if (cooked->body_count == 0) {
        return true;
    }
    fh_bound_joint *joints =
        fh_arena_take(&world->arena, (size_t)cooked->joint_count, sizeof *joints);
    if (!joints || !fh_bodies_ensure(world, cooked->body_count, cooked->joint_count, error)) {
        return fh_fail_memory(error);
    }
    for (int i = 0; i < cooked->body_count; i++) {
        if (!fh_body_check_drive(world, &cooked->bodies[i], error)) {
            fh_error_prefix(error, "bodies[%d]", i);
            return false;
        }
        table->slots[i + 1] = (fh_body_slot){{&cooked->bodies[i]}, .is_taken = true};
    }
    for (int i = 0; i < cooked->joint_count; i++) {
        joints[i].form = cooked->joints[i];
        table->joints[i + 1] = (fh_joint_slot){&joints[i], &joints[i]};
    }
    table->count = cooked->body_count;
    table->joint_count = cooked->joint_count;
    fh_joints_refresh(world);
    return true;
}

static fh_body_slot *slot_of(const fh_world *world, fh_body_id body) {
    return body >= 1 && body <= world->bodies.count ? &world->bodies.slots[body] : NULL;
}

int fh_world_body_slots(const fh_world *world) {
    return world->bodies.count;
}

const fh_body_form *fh_world_body_form(const fh_world *world, fh_body_id body) {
    const fh_body_slot *slot = slot_of(world, body);
    return slot ? slot->life.form : NULL;
}

/* ---- Joints ---- */

static bool is_valid(const fh_world *world, const fh_bound_joint *joint) {
    for (int i = 0; i < 2 && joint->form.bodies[i]; i++) {
        const fh_body_slot *slot = slot_of(world, joint->form.bodies[i]);
        if (!slot || !slot->life.form || slot->life.revision != joint->revisions[i]) {
            return false;
        }
    }
    return true;
}

void fh_joints_refresh(fh_world *world) {
    fh_body_table *table = &world->bodies;
    table->valid_joint_count = 0;
    for (int id = 1; id <= table->joint_count; id++) {
        const fh_bound_joint *joint = table->joints[id].joint;
        if (joint && is_valid(world, joint)) {
            table->valid_joints[table->valid_joint_count++] = joint->form;
        }
    }
    table->joints_are_stale = false;
}

const fh_joint_form *fh_world_joints(const fh_world *world, int *count) {
    *count = world->bodies.valid_joint_count;
    return world->bodies.valid_joints;
}

/* ---- Actions ---- */

fh_body_state fh_body_first_state(const fh_body_form *form) {
    fh_body_state state = {form->pose};
    fh_pack_vec(form->velocity, FH_BODY_SPEED_UNITS, FH_MAX_BODY_SPEED * FH_BODY_SPEED_UNITS,
                state.velocity);
    return state;
}

static bool woken(const fh_world *world, fh_body_id body, fh_body_action *action) {
    *action = (fh_body_action){FH_BODY_WOKEN, body, fh_world_body_form(world, body)};
    return action->form != NULL;
}

/* The body at the other end of a joint, if it holds one that a change takes from its place. */
static fh_body_id other_end(const fh_world *world, const fh_change *change, int joint_id) {
    const fh_bound_joint *joint = world->bodies.joints[joint_id].joint;
    const fh_body_action *action = change->action;
    const fh_body_life *life = action->kind == FH_BODY_REMOVED
                                   ? &change->value.life
                                   : &world->bodies.slots[action->body].life;
    for (int i = 0; joint && i < 2; i++) {
        if (joint->form.bodies[i] == action->body && joint->revisions[i] == life->revision) {
            return joint->form.bodies[1 - i];
        }
    }
    return 0;
}

/* A change has a place for its own action, and then one for each body that it may wake. */
static int places_in(const fh_world *world, const fh_change *change) {
    if (fh_change_is_hidden(world, change) || !change->action) {
        return !fh_change_is_hidden(world, change) && change->key.kind == FH_CHANGE_JOINT ? 2 : 0;
    }
    fh_body_action_kind kind = change->action->kind;
    return kind == FH_BODY_REMOVED || kind == FH_BODY_PLACED ? 1 + world->bodies.joint_count : 1;
}

static bool action_at(const fh_world *world, const fh_change *change, int place,
                      fh_body_action *action) {
    if (!change->action) {
        return woken(world, world->bodies.joints[change->key.target].joint->form.bodies[place],
                     action);
    }
    if (place > 0) {
        return woken(world, other_end(world, change, place), action);
    }
    *action = *change->action;
    action->form = action->kind == FH_BODY_REMOVED ? change->value.life.form
                                                   : fh_world_body_form(world, action->body);
    return action->form != NULL;
}

bool fh_world_next_body_action(const fh_world *world, int *cursor, fh_body_action *action) {
    enum { PLACES = FH_MAX_JOINTS + 2 };
    const int first =
        world->bodies.count > 0 ? fh_changes_before(world, world->tick) : world->applied;
    while (first + *cursor / PLACES < world->applied) {
        const fh_change *change = fh_change_at(world, first + *cursor / PLACES);
        int place = *cursor % PLACES;
        if (change->tick != world->tick) {
            break;
        }
        if (place >= places_in(world, change)) {
            *cursor += PLACES - place;
            continue;
        }
        ++*cursor;
        if (action_at(world, change, place, action)) {
            return true;
        }
    }
    return false;
}

void fh_world_close_body_actions(fh_world *world) {
    if (world->bodies.open_tick <= world->tick) {
        world->bodies.open_tick = world->tick + 1;
    }
}

/* ---- What is shown ---- */

/* They hold it however it is turned. */
void fh_body_refresh(fh_world *world, fh_body_id body) {
    const fh_body_slot *slot = &world->bodies.slots[body];
    const fh_body_form *form = slot->life.form;
    fh_box bounds = fh_box_empty();
    if (form && slot->shown.is_known) {
        float reach = fh_length(form->half_size) + form->radius + 0.01F;
        bounds = fh_box_around(slot->shown.state.pose.position, fh_vec(reach, reach, reach));
    }
    fh_body_index_put(&world->bodies.index, body, bounds);
}

void fh_world_show_body(fh_world *world, fh_body_id body, const fh_shown_body *shown) {
    fh_body_slot *slot = slot_of(world, body);
    if (!slot) {
        return;
    }
    bool has_moved = slot->shown.is_known != shown->is_known ||
                     !fh_same_point(slot->shown.state.pose.position, shown->state.pose.position);
    slot->shown = *shown;
    if (has_moved) {
        fh_body_refresh(world, body);
    }
}

const fh_shown_body *fh_world_shown_body(const fh_world *world, fh_body_id body) {
    static const fh_shown_body unknown;
    const fh_body_slot *slot = slot_of(world, body);
    return slot ? &slot->shown : &unknown;
}

void fh_world_hide_bodies(fh_world *world, bool hidden) {
    world->bodies.are_hidden = hidden;
}

uint64_t fh_world_bodies_met(const fh_world *world) {
    return world->workspace->bodies_met;
}

fh_solid_info fh_body_as_solid(const fh_body_form *form, fh_pose pose) {
    fh_solid_info info = {.label = &form->label,
                          .enabled = true,
                          .mantle = true,
                          .moves = true,
                          .layers = form->layers,
                          .color = form->color,
                          .visible = true,
                          .filled = true};
    fh_pose_describe(pose, &info);
    return info;
}

bool fh_world_body(const fh_world *world, fh_body_id body, fh_body_info *info) {
    const fh_body_form *form = fh_world_body_form(world, body);
    const fh_shown_body *shown = fh_world_shown_body(world, body);
    if (!form || !shown->is_known) {
        return false;
    }
    const fh_body_state *state = &shown->state;
    *info = (fh_body_info){.label = &form->label,
                           .shape = form->shape,
                           .half_size = form->half_size,
                           .radius = form->radius,
                           .mass = form->mass,
                           .layers = form->layers,
                           .color = form->color,
                           .drive = form->drive,
                           .position = state->pose.position,
                           .rotation = fh_unpack_rotation(state->pose.rotation),
                           .velocity = fh_unpack_vec(state->velocity, FH_BODY_SPEED_UNITS),
                           .angular_velocity =
                               fh_unpack_vec(state->angular_velocity, FH_BODY_SPEED_UNITS),
                           .asleep = fh_body_sleeps(state),
                           .drawn_position = shown->drawn.position,
                           .drawn_rotation = fh_unpack_rotation(shown->drawn.rotation),
                           .predicted = shown->is_predicted,
                           .driver = shown->driver};
    return true;
}

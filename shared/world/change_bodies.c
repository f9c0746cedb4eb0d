/* Changes to bodies and joints: making them, and reading them back. */
#include "shared/base/report.h"
#include "shared/base/suggest.h"
#include "shared/level/body.h"
#include "shared/world/change.h"

#include <string.h>

/* By then no end still holds anything of the body that had the id before. */
enum { ID_REST_SECONDS = 10 };

static fh_tick first_open_tick(const fh_world *world, fh_tick tick) {
    tick = tick > world->tick ? tick : world->tick;
    return tick > world->bodies.open_tick ? tick : world->bodies.open_tick;
}

/* What the id will stand for at a tick that has not passed, as far as the changes so far go. */
static fh_body_life life_at(const fh_world *world, fh_body_id body, fh_tick tick) {
    if (body < 1 || body > world->bodies.count) {
        return (fh_body_life){NULL};
    }
    const fh_body_slot *slot = &world->bodies.slots[body];
    fh_body_life life = slot->life;
    for (int i = world->applied; slot->last_tick > world->tick && i < world->changes.count; i++) {
        const fh_change *change = fh_change_at(world, i);
        if (change->tick <= tick && change->key.kind == FH_CHANGE_BODY_FORM &&
            change->key.target == (uint32_t)body) {
            life = change->value.life;
        }
    }
    return life;
}

static fh_body_id named_at(const fh_world *world, const char *name, fh_tick tick) {
    for (fh_body_id id = 1; name && *name && id <= world->bodies.count; id++) {
        const fh_body_form *form = life_at(world, id, tick).form;
        if (form && strcmp(form->label.name, name) == 0) {
            return id;
        }
    }
    return 0;
}

fh_body_id fh_world_find_body(const fh_world *world, const char *name) {
    fh_body_id present = named_at(world, name, world->tick);
    return present ? present : named_at(world, name, UINT64_MAX);
}

static bool require_body(const fh_world *world, fh_body_id body, fh_tick tick, fh_error *error) {
    return fh_changes_allow(world, 1, error) &&
           (life_at(world, body, tick).form ||
            fh_fail(error, FH_ERROR_NOT_FOUND, "there is no body %d at that tick", body));
}

/* ---- Adding and removing ---- */

static fh_body_id unused_body_id(const fh_world *world, fh_tick tick) {
    fh_tick rest = (fh_tick)world->tick_rate * ID_REST_SECONDS;
    fh_body_id id = 1;
    for (; id <= world->bodies.count; id++) {
        const fh_body_slot *slot = &world->bodies.slots[id];
        if (!slot->is_taken && tick >= rest && slot->last_tick <= tick - rest) {
            break;
        }
    }
    return id;
}

static fh_body_id add_form(fh_world *world, fh_tick tick, const fh_body_form *form,
                           fh_error *error) {
    fh_body_id id = unused_body_id(world, tick);
    if (id > FH_MAX_BODIES) {
        return fh_fail(error, FH_ERROR_LIMIT,
                       "a world holds %d bodies at most, with those removed in the last %d seconds",
                       FH_MAX_BODIES, ID_REST_SECONDS);
    }
    fh_byte_writer writer = fh_change_begin(world, tick, FH_CHANGE_BODY_FORM, (uint32_t)id);
    fh_put_uint(&writer, FH_BODY_ADDED);
    fh_body_form_write(&writer, form);
    return fh_change_commit(world, &writer, error) ? id : 0;
}

fh_body_id fh_world_add_body(fh_world *world, fh_tick tick, const fh_body_def *body,
                             fh_error *error) {
    fh_arena arena = {NULL};
    fh_body_form form;
    fh_body_id id = fh_changes_allow(world, 1, error) && fh_body_cook(body, &arena, &form, error)
                        ? add_form(world, first_open_tick(world, tick), &form, error)
                        : 0;
    fh_arena_free(&arena);
    return id;
}

bool fh_world_remove_body(fh_world *world, fh_tick tick, fh_body_id body, fh_error *error) {
    tick = first_open_tick(world, tick);
    return require_body(world, body, tick, error) &&
           fh_change_make_number(world, tick, FH_CHANGE_BODY_FORM, (uint32_t)body, FH_BODY_REMOVED,
                                 error);
}

static bool keep_action(fh_world *world, fh_change *change, fh_body_action action,
                        fh_error *error) {
    if (change->key.target < 1 || change->key.target > FH_MAX_BODIES) {
        return fh_change_malformed(error);
    }
    action.body = (fh_body_id)change->key.target;
    change->action = fh_arena_copy(&change->arena, &action, 1, sizeof action);
    return change->action ? fh_bodies_ensure(world, action.body, 0, error) : fh_fail_memory(error);
}

bool fh_read_body_form(fh_world *world, fh_byte_reader *reader, fh_change *change,
                       fh_error *error) {
    fh_body_action action = {(fh_body_action_kind)fh_get_uint(reader, FH_BODY_REMOVED)};
    if (action.kind == FH_BODY_ADDED) {
        fh_body_form *form = fh_arena_take(&change->arena, 1, sizeof *form);
        if (!form) {
            return fh_fail_memory(error);
        }
        if (!fh_body_form_read(reader, &change->arena, form, error) ||
            !fh_body_check_drive(world, form, error)) {
            return false;
        }
        change->value.life = (fh_body_life){form, change->revision};
        action.state = fh_body_first_state(form);
    }
    if (!fh_change_is_whole(reader, error) || !keep_action(world, change, action, error)) {
        return false;
    }
    int id = (int)change->key.target;
    /* The removal of one of the level's own bodies must reach every later player too. */
    change->is_removal = action.kind == FH_BODY_REMOVED && id > world->cooked->body_count;
    fh_body_table *table = &world->bodies;
    table->count = id > table->count ? id : table->count;
    if (change->tick >= table->slots[id].last_tick) {
        table->slots[id].last_tick = change->tick;
        table->slots[id].is_taken = action.kind == FH_BODY_ADDED;
    }
    return true;
}

/* ---- Placing and pushing ---- */

static bool check_vector(const char *what, fh_vec3 v, float limit, fh_error *error) {
    return (fabsf(v.x) <= limit && fabsf(v.y) <= limit && fabsf(v.z) <= limit) ||
           fh_fail(error, FH_ERROR_INVALID, "each part of a body's %s must be from %.0f to %.0f",
                   what, -limit, limit);
}

static bool check_place(const char *what, fh_point point, fh_error *error) {
    return fh_same_point(point, fh_point_offset(point, fh_vec(0, 0, 0))) ||
           fh_fail(error, FH_ERROR_INVALID, "%s must be within %d m of the origin along each axis",
                   what, (int)FH_WORLD_EXTENT);
}

/* Enough to turn the heaviest body round at the highest speed. */
static const float most_impulse = 2.0F * FH_MAX_BODY_KILOGRAMS * FH_MAX_BODY_SPEED;

bool fh_world_place_body(fh_world *world, fh_tick tick, fh_body_id body, fh_point position,
                         fh_quat rotation, fh_vec3 velocity, fh_vec3 angular_velocity,
                         fh_error *error) {
    tick = first_open_tick(world, tick);
    if (!require_body(world, body, tick, error) ||
        !check_place("a body's position", position, error) ||
        !check_vector("velocity", velocity, FH_MAX_BODY_SPEED, error) ||
        !check_vector("angular velocity", angular_velocity, FH_MAX_BODY_SPIN, error)) {
        return false;
    }
    if (!fh_is_finite(fh_quat_dot(rotation, rotation))) {
        return fh_fail(error, FH_ERROR_INVALID, "a body's rotation must be finite");
    }
    int32_t words[4];
    fh_pack_rotation(fh_quat_unit(rotation), words);
    fh_byte_writer writer = fh_change_begin(world, tick, FH_CHANGE_BODY_ACTION, (uint32_t)body);
    fh_put_uint(&writer, FH_BODY_PLACED);
    fh_put_point(&writer, position);
    for (int i = 0; i < 4; i++) {
        fh_put_int(&writer, words[i]);
    }
    fh_put_vec3(&writer, velocity);
    fh_put_vec3(&writer, angular_velocity);
    return fh_change_commit(world, &writer, error);
}

bool fh_world_push_body(fh_world *world, fh_tick tick, fh_body_id body, fh_vec3 impulse,
                        const fh_point *at, fh_error *error) {
    tick = first_open_tick(world, tick);
    if (!require_body(world, body, tick, error) ||
        !check_vector("impulse", impulse, most_impulse, error) ||
        (at && !check_place("the point of an impulse", *at, error))) {
        return false;
    }
    fh_byte_writer writer = fh_change_begin(world, tick, FH_CHANGE_BODY_ACTION, (uint32_t)body);
    fh_put_uint(&writer, FH_BODY_PUSHED);
    fh_put_vec3(&writer, impulse);
    fh_put_uint(&writer, at != NULL);
    if (at) {
        fh_put_point(&writer, *at);
    }
    return fh_change_commit(world, &writer, error);
}

static void read_speeds(fh_byte_reader *reader, int limit, int32_t words[3]) {
    fh_pack_vec(fh_get_vec3(reader, (float)-limit, (float)limit), FH_BODY_SPEED_UNITS,
                limit * FH_BODY_SPEED_UNITS, words);
}

bool fh_read_body_action(fh_world *world, fh_byte_reader *reader, fh_change *change,
                         fh_error *error) {
    fh_body_action action = {(fh_body_action_kind)fh_get_uint(reader, FH_BODY_PUSHED)};
    if (action.kind == FH_BODY_PLACED) {
        action.state.pose.position = fh_get_point(reader);
        for (int i = 0; i < 4; i++) {
            action.state.pose.rotation[i] =
                (int32_t)fh_get_int(reader, i < 3 ? -FH_ROTATION_UNITS : 0, FH_ROTATION_UNITS);
        }
        read_speeds(reader, FH_MAX_BODY_SPEED, action.state.velocity);
        read_speeds(reader, FH_MAX_BODY_SPIN, action.state.angular_velocity);
    } else {
        reader->failed |= action.kind != FH_BODY_PUSHED;
        action.impulse = fh_get_vec3(reader, -most_impulse, most_impulse);
        action.has_point = fh_get_uint(reader, 1);
        action.point = action.has_point ? fh_get_point(reader) : action.point;
    }
    return fh_change_is_whole(reader, error) && keep_action(world, change, action, error);
}

/* ---- Joints ---- */

static bool has_ended(const fh_world *world, const fh_joint_slot *slot, fh_tick tick) {
    const fh_bound_joint *joint = slot->last;
    for (int i = 0; slot->last_tick <= tick && i < 2 && joint->form.bodies[i]; i++) {
        fh_body_life life = life_at(world, joint->form.bodies[i], tick);
        if (!life.form || life.revision != joint->revisions[i]) {
            return true;
        }
    }
    return false;
}

static bool find_end(const fh_world *world, const char *name, fh_tick tick, fh_body_id *body,
                     fh_error *error) {
    *body = named_at(world, name, tick);
    if (*body) {
        return true;
    }
    fh_suggestion nearest = fh_suggest_for(name ? name : "");
    for (fh_body_id id = 1; id <= world->bodies.count; id++) {
        const fh_body_form *form = life_at(world, id, tick).form;
        if (form && *form->label.name) {
            fh_suggest(&nearest, form->label.name);
        }
    }
    return fh_fail(error, FH_ERROR_NOT_FOUND, "no body is named \"%.130s\" at that tick%s",
                   nearest.typed, nearest.hint);
}

bool fh_world_add_joint(fh_world *world, fh_tick tick, const fh_joint_def *joint, fh_error *error) {
    tick = first_open_tick(world, tick);
    fh_joint_form form;
    if (!fh_changes_allow(world, 1, error) || !fh_joint_cook(joint, &form, error) ||
        !find_end(world, joint->body, tick, &form.bodies[0], error) ||
        (joint->to && *joint->to && !find_end(world, joint->to, tick, &form.bodies[1], error))) {
        return false;
    }
    if (form.bodies[0] == form.bodies[1]) {
        return fh_fail(error, FH_ERROR_INVALID, "a joint cannot join a body to itself");
    }
    int id = 1;
    while (id <= world->bodies.joint_count && !has_ended(world, &world->bodies.joints[id], tick)) {
        id++;
    }
    if (id > FH_MAX_JOINTS) {
        return fh_fail(error, FH_ERROR_LIMIT, "a world holds %d joints at most", FH_MAX_JOINTS);
    }
    fh_byte_writer writer = fh_change_begin(world, tick, FH_CHANGE_JOINT, (uint32_t)id);
    fh_joint_form_write(&writer, &form);
    fh_put_uint(&writer, life_at(world, form.bodies[0], tick).revision);
    fh_put_uint(&writer, life_at(world, form.bodies[1], tick).revision);
    return fh_change_commit(world, &writer, error);
}

bool fh_read_joint_change(fh_world *world, fh_byte_reader *reader, fh_change *change,
                          fh_error *error) {
    fh_bound_joint *joint = fh_arena_take(&change->arena, 1, sizeof *joint);
    if (!joint) {
        return fh_fail_memory(error);
    }
    if (!fh_joint_form_read(reader, FH_MAX_BODIES, &joint->form, error)) {
        return false;
    }
    joint->revisions[0] = (uint32_t)fh_get_uint(reader, UINT32_MAX);
    joint->revisions[1] = (uint32_t)fh_get_uint(reader, UINT32_MAX);
    reader->failed |= change->key.target < 1 || change->key.target > FH_MAX_JOINTS;
    if (!fh_change_is_whole(reader, error) ||
        !fh_bodies_ensure(world, 0, (int)change->key.target, error)) {
        return false;
    }
    fh_body_table *table = &world->bodies;
    int id = (int)change->key.target;
    table->joint_count = id > table->joint_count ? id : table->joint_count;
    table->joints[id].last = change->value.joint = joint;
    table->joints[id].last_tick = change->tick;
    return true;
}

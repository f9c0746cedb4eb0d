#include "shared/physics/roster.h"

#include "shared/base/assert.h"
#include "shared/collision/region.h"
#include "shared/physics/solve/sort.h"
#include "shared/world/bodies.h"
#include "shared/world/world.h"

/* Beyond what its speed and the body's can close, for the skin and for what each gains in a tick.
 */
#define PAWN_MARGIN 0.03F

static fh_box grown(fh_box box, fh_vec3 below, fh_vec3 above) {
    return (fh_box){fh_point_shifted(box.low, fh_scale(below, -1)),
                    fh_point_shifted(box.high, above)};
}

/* Along its way, and a little to every side, since it may be turned aside or be turning. */
static fh_box swept_bounds(const fh_roster *roster, int index, float gravity) {
    const fh_physics_body *body = &roster->bodies[index];
    const fh_body_form *form = roster->entries[index].form;
    const float seconds = roster->world->tick_seconds, core = fh_length(form->half_size);
    fh_vec3 velocity = fh_add_scaled(fh_unpack_vec(body->state.velocity, FH_BODY_SPEED_UNITS),
                                     body->impulse, 1 / form->mass);
    velocity.y -= gravity * seconds / 2;
    const fh_vec3 way = fh_scale(fh_limit(velocity, FH_MAX_BODY_SPEED), seconds);
    const float spin = fh_length(fh_unpack_vec(body->state.angular_velocity, FH_BODY_SPEED_UNITS));
    const float turn = fh_is_zero(body->angular_impulse) ? fh_min(spin * seconds, 1) : 1;
    const float more = fh_length(way) / 4 + turn * core;
    return grown(
        fh_body_bounds(form, body->state.pose),
        fh_vec(more + fh_max(-way.x, 0), more + fh_max(-way.y, 0), more + fh_max(-way.z, 0)),
        fh_vec(more + fh_max(way.x, 0), more + fh_max(way.y, 0), more + fh_max(way.z, 0)));
}

static void stir(fh_roster_entry *entry) {
    entry->is_awake = entry->is_stirred = true;
}

static bool is_usable(fh_vec3 impulse) {
    return fh_dot(impulse, impulse) < 1e30F;
}

static void enter(fh_roster *roster, int index, float gravity) {
    fh_physics_body *body = &roster->bodies[index];
    fh_roster_entry *entry = &roster->entries[index];
    FH_ASSERT(index == 0 || roster->bodies[index - 1].id < body->id);
    *entry = (fh_roster_entry){fh_world_body_form(roster->world, body->id), .first_joint = -1,
                               .place = -1};
    body->previous = body->state.pose;
    body->island = 0;
    body->pawn = body->driver = 0;
    body->has_many_pawns = false;
    body->fault = NULL;
    roster->body_bounds.boxes[index] = fh_box_empty();
    if (!is_usable(body->impulse) || !is_usable(body->angular_impulse)) {
        body->fault = "an impulse on it is not finite, or far too large";
        body->impulse = body->angular_impulse = fh_vec(0, 0, 0);
    }
    if (entry->form) {
        roster->index_of[body->id] = (int16_t)index;
        entry->is_awake = !fh_body_sleeps(&body->state);
        if (body->wakes || !fh_is_zero(body->impulse) || !fh_is_zero(body->angular_impulse)) {
            stir(entry);
        }
        roster->body_bounds.boxes[index] = entry->is_awake
                                               ? swept_bounds(roster, index, gravity)
                                               : fh_body_bounds(entry->form, body->state.pose);
    }
    body->wakes = false;
    if (!entry->is_awake) {
        body->impulse = body->angular_impulse = fh_vec(0, 0, 0);
    }
}

static void link_joints(fh_roster *roster) {
    int count = 0;
    roster->joints = fh_world_joints(roster->world, &count);
    for (int i = count - 1; i >= 0; i--) {
        const fh_body_id *ids = roster->joints[i].bodies;
        const int ends[2] = {fh_roster_find(roster, ids[0]), fh_roster_find(roster, ids[1])};
        for (int end = 0; end < (ids[1] ? 2 : 1) && ends[0] >= 0 && (!ids[1] || ends[1] >= 0);
             end++) {
            roster->next_joints[2 * i + end] = roster->entries[ends[end]].first_joint;
            roster->entries[ends[end]].first_joint = 2 * i + end;
        }
    }
}

void fh_roster_begin(fh_roster *roster, const fh_world *world, fh_physics_body *bodies, int count) {
    FH_ASSERT(count <= FH_MAX_BODIES);
    roster->world = world;
    roster->bodies = bodies;
    roster->count = roster->body_bounds.count = count;
    roster->proxy_bounds.count = roster->contact_count = 0;
    const float gravity = fh_world_settings(world, 0)->gravity;
    for (int i = 0; i < count; i++) {
        enter(roster, i, gravity);
    }
    link_joints(roster);
    fh_box_index_build(&roster->body_bounds);
    if (count == 0 || !fh_world_solids_moved_near(world, roster->body_bounds.all)) {
        return;
    }
    for (int i = 0; i < count; i++) {
        if (roster->entries[i].form &&
            fh_world_solids_moved_near(world, roster->body_bounds.boxes[i])) {
            stir(&roster->entries[i]);
        }
    }
}

/* ---- Pawns ---- */

static float reach_of(const fh_roster *roster, const fh_pawn_proxy *proxy) {
    return PAWN_MARGIN + fh_length(proxy->velocity) * roster->world->tick_seconds;
}

bool fh_roster_reaches(const fh_roster *roster, const fh_pawn_proxy *proxy, int index) {
    const fh_body_form *form = roster->entries[index].form;
    const fh_body_state *state = &roster->bodies[index].state;
    const float reach =
        reach_of(roster, proxy) + fh_body_top_speed(form, state) * roster->world->tick_seconds;
    return (form->layers & proxy->layers) &&
           fh_body_gap(form, state->pose, proxy->capsule, reach) <= reach;
}

void fh_roster_add_proxy(fh_roster *roster, const fh_pawn_proxy *proxy) {
    const float reach = reach_of(roster, proxy);
    const fh_vec3 more = {reach, reach, reach};
    const fh_box bounds = grown(fh_capsule_bounds(proxy->capsule), more, more);
    const int count = fh_box_index_find(&roster->body_bounds, bounds, roster->found);
    if (count == 0) {
        return;
    }
    FH_ASSERT(roster->proxy_bounds.count < FH_MAX_PAWNS);
    roster->proxies[roster->proxy_bounds.count] = *proxy;
    roster->proxy_bounds.boxes[roster->proxy_bounds.count++] = bounds;
    for (int i = 0; i < count && proxy->is_moving; i++) {
        if (!roster->entries[roster->found[i]].is_stirred &&
            fh_roster_reaches(roster, proxy, roster->found[i])) {
            stir(&roster->entries[roster->found[i]]);
        }
    }
}

void fh_roster_add_driver(fh_roster *roster, fh_body_id body, const fh_driver *driver) {
    const int index = fh_roster_find(roster, body);
    if (index < 0 || !roster->entries[index].form->drive[0]) {
        return;
    }
    fh_pawn_id *holder = &roster->bodies[index].driver;
    if (*holder == 0 || driver->view.id < *holder) {
        *holder = driver->view.id;
        roster->drivers[index] = *driver;
        stir(&roster->entries[index]);
    }
}

/* ---- Islands ---- */

static void gather(fh_roster *roster, int index, int *count) {
    if (index >= 0 && roster->entries[index].place < 0) {
        roster->entries[index].place = 0;
        roster->keys[(*count)++] = fh_sort_key(0, index);
    }
}

/* Leaves the members in `keys`, and returns how many. `left` bodies are in no island yet. */
static int flood(fh_roster *roster, int seed, int left) {
    int count = 0;
    gather(roster, seed, &count);
    for (int next = 0; next < count && count < left; next++) {
        const int index = fh_sorted_index(roster->keys[next]);
        const fh_roster_entry *entry = &roster->entries[index];
        const int found = fh_box_index_find(&roster->body_bounds, roster->body_bounds.boxes[index],
                                            roster->found);
        for (int i = 0; i < found; i++) {
            if (roster->entries[roster->found[i]].form->layers & entry->form->layers) {
                gather(roster, roster->found[i], &count);
            }
        }
        for (int end = entry->first_joint; end >= 0; end = roster->next_joints[end]) {
            gather(roster, fh_roster_find(roster, roster->joints[end / 2].bodies[1 - end % 2]),
                   &count);
        }
    }
    return count;
}

void fh_roster_divide(fh_roster *roster) {
    fh_box_index_build(&roster->proxy_bounds);
    int total = 0;
    roster->island_count = roster->island_starts[0] = 0;
    for (int seed = 0; seed < roster->count; seed++) {
        if (!roster->entries[seed].is_awake || roster->entries[seed].place >= 0) {
            continue;
        }
        const int count = flood(roster, seed, roster->count - total);
        fh_sort_keys(roster->keys, count);
        for (int i = 0; i < count; i++) {
            const int index = fh_sorted_index(roster->keys[i]);
            roster->members[total++] = (uint16_t)index;
            roster->entries[index].place = i;
        }
        roster->island_starts[++roster->island_count] = total;
    }
}

void fh_roster_follow_jumps(fh_roster *roster) {
    bool has_changed = false;
    for (int i = 0; i < roster->island_starts[roster->island_count]; i++) {
        const int index = roster->members[i];
        const fh_roster_entry *entry = &roster->entries[index];
        if (entry->has_jumped) {
            fh_box *box = &roster->body_bounds.boxes[index];
            *box =
                fh_box_union(*box, fh_body_bounds(entry->form, roster->bodies[index].state.pose));
            has_changed = true;
        }
    }
    if (has_changed) {
        fh_box_index_build(&roster->body_bounds);
    }
}

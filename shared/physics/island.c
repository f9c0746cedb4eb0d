#include "shared/physics/island.h"

#include "shared/physics/crush.h"
#include "shared/physics/pass.h"
#include "shared/physics/pawns.h"
#include "shared/physics/vehicles/vehicle.h"
#include "shared/physics/water.h"
#include "shared/schema/vehicles.h"
#include "shared/world/world.h"

#include <string.h>

#define CALM_SPEED 0.05F
/* So that a swing comes to rest, a hung body loses this share of its speed in a second, and this
 * many metres a second more. */
#define JOINT_DRAG 0.15F
#define JOINT_FRICTION 0.05F

enum { SUBSTEPS_A_SECOND = 480, MOST_SUBSTEPS_OF_A_FORCE = 8, CALMS_A_SECOND = 2 };

/* ---- Unpacking ---- */

static void load_body(fh_body_island *island, int place) {
    const int index = island->members[place];
    fh_physics_body *body = &island->roster->bodies[index];
    const fh_roster_entry *entry = &island->roster->entries[index];
    const fh_body_state *state = &body->state;
    fh_rigid *rigid = &island->rigids[place];
    fh_rigid_init(rigid, entry->form, state->pose.position,
                  fh_unpack_rotation(state->pose.rotation));
    rigid->solid = fh_solid_of_body(body->id);
    rigid->is_jointed = entry->first_joint >= 0;
    rigid->velocity = fh_twist_of(state);
    rigid->velocity.linear += fh_lanes_of(body->impulse) * rigid->inverse_mass;
    rigid->velocity.angular += fh_rigid_spin_from(rigid, body->angular_impulse);
    fh_twist_limit(&rigid->velocity);
    body->impulse = body->angular_impulse = fh_vec(0, 0, 0);
}

static void load_joints(fh_body_island *island) {
    const fh_roster *roster = island->roster;
    island->joint_count = 0;
    for (int place = 0; place < island->body_count; place++) {
        const fh_roster_entry *entry = &roster->entries[island->members[place]];
        for (int end = entry->first_joint; end >= 0; end = roster->next_joints[end]) {
            if (end % 2 == 1) {
                continue;
            }
            const fh_joint_form *form = &roster->joints[end / 2];
            const int other = fh_roster_find(roster, form->bodies[1]);
            fh_rigid *const ends[2] = {&island->rigids[place],
                                       other < 0 ? &island->still
                                                 : &island->rigids[roster->entries[other].place]};
            const fh_body_form *const forms[2] = {entry->form,
                                                  other < 0 ? NULL : roster->entries[other].form};
            fh_joint_init(&island->joints[island->joint_count++], form, ends, forms);
        }
    }
}

/* Spreads from the world along the joints. */
static void find_hung(fh_body_island *island) {
    island->still.is_hung = true;
    for (bool has_spread = true; has_spread;) {
        has_spread = false;
        for (int i = 0; i < 2 * island->joint_count; i++) {
            fh_rigid *const *ends =
                island->joints[i < island->joint_count ? i : 2 * island->joint_count - 1 - i].ends;
            if (ends[0]->is_hung != ends[1]->is_hung) {
                has_spread = ends[0]->is_hung = ends[1]->is_hung = true;
            }
        }
    }
}

static void load(fh_body_island *island, fh_roster *roster, int index) {
    const int tick_rate = roster->world->tick_rate;
    island->roster = roster;
    island->world = roster->world;
    island->members = &roster->members[roster->island_starts[index]];
    island->body_count = roster->island_starts[index + 1] - roster->island_starts[index];
    island->substep_count = (SUBSTEPS_A_SECOND + tick_rate - 1) / tick_rate;
    island->substep_seconds = 1 / (float)(island->substep_count * tick_rate);
    island->substeps_done = 0;
    island->fault = NULL;
    for (int place = 0; place < island->body_count; place++) {
        load_body(island, place);
    }
    memset(&island->still, 0, sizeof island->still);
    island->still.origin = island->rigids[0].origin;
    island->still.rotation = fh_quat_identity();
    load_joints(island);
    find_hung(island);
    fh_pawns_load(island);
}

/* ---- Forces ---- */

static float surface_speed(const fh_rigid *rigid) {
    return sqrtf(fh_lanes_square(rigid->velocity.linear)) +
           sqrtf(fh_lanes_square(rigid->velocity.angular)) *
               (rigid->core_reach + rigid->shape.radius);
}

static void drive(fh_body_island *island, int place, float gravity, float seconds) {
    const int index = island->members[place];
    fh_physics_body *body = &island->roster->bodies[index];
    const fh_driver *driver = &island->roster->drivers[index];
    fh_vehicle_step step = {island->world,      &island->rigids[place],  island->rigids,
                            island->body_count, fh_island_share(island), island->substep_seconds};
    fh_chassis chassis = fh_chassis_of(&step, gravity, seconds);
    if (body->driver) {
        chassis.driver = &driver->view;
        chassis.controls = driver->controls;
        chassis.controls.jump &= island->substeps_done == 0;
        chassis.controls.dash &= island->substeps_done == 0;
    }
    const fh_vehicle *vehicle =
        fh_find_vehicle(island->world->rules, island->roster->entries[index].form->drive);
    if (vehicle && vehicle->drive) {
        vehicle->drive(&step, &chassis);
    }
    body->fault = body->fault ? body->fault : step.fault;
}

/* They hold for `seconds`, and are spread over its substeps: given all at once, they would make a
 * parked car creep. */
static void find_forces(fh_body_island *island, float seconds) {
    const float gravity = fh_world_settings(island->world, 0)->gravity,
                substep = island->substep_seconds;
    for (int place = 0; place < island->body_count; place++) {
        fh_rigid *rigid = &island->rigids[place];
        rigid->pull = (fh_twist){{0, -gravity * substep, 0, 0}};
        float drag =
            rigid->is_hung ? JOINT_DRAG + JOINT_FRICTION / (surface_speed(rigid) + CALM_SPEED) : 0;
        if (island->world->cooked->water_count > 0) {
            drag += fh_float_in_water(island->world, rigid, gravity, seconds, substep);
        }
        rigid->kept = 1 / (1 + drag * substep);
    }
    for (int place = 0; place < island->body_count; place++) {
        if (island->roster->entries[island->members[place]].form->drive[0]) {
            drive(island, place, gravity, seconds);
        }
    }
}

/* ---- Packing ---- */

/* It goes by how far the body has gone. One that is being parted moves with no velocity, and one
 * that is wedged in a pile has more velocity than it ever uses. */
static bool is_calm(const fh_rigid *rigid, const fh_body_pose *before, float tick_seconds) {
    const fh_quat turn =
        fh_quat_product(rigid->rotation, fh_quat_inverse(fh_unpack_rotation(before->rotation)));
    const float radians = 2 * fh_length(fh_vec(turn.x, turn.y, turn.z));
    const float gone =
        fh_length(rigid->shift) + radians * (rigid->core_reach + rigid->shape.radius);
    return gone < CALM_SPEED * tick_seconds && surface_speed(rigid) < 3 * CALM_SPEED;
}

static void store_body(const fh_body_island *island, int place) {
    const int index = island->members[place];
    const fh_rigid *rigid = &island->rigids[place];
    fh_body_state *state = &island->roster->bodies[index].state;
    state->pose.position = fh_rigid_position(rigid);
    fh_pack_rotation(rigid->rotation, state->pose.rotation);
    fh_pack_vec(fh_vec_of(rigid->velocity.linear), FH_BODY_SPEED_UNITS,
                FH_MAX_BODY_SPEED * FH_BODY_SPEED_UNITS, state->velocity);
    fh_pack_vec(fh_vec_of(rigid->velocity.angular), FH_BODY_SPEED_UNITS,
                FH_MAX_BODY_SPIN * FH_BODY_SPEED_UNITS, state->angular_velocity);
    bool stays_calm =
        !fh_body_sleeps(state) && !island->roster->entries[index].is_stirred &&
        is_calm(rigid, &island->roster->bodies[index].previous, island->world->tick_seconds);
    const int32_t enough = island->world->tick_rate / CALMS_A_SECOND;
    state->calm_ticks = stays_calm ? fh_clamp_int((int64_t)state->calm_ticks + 1, 0, enough) : 0;
    if (rigid->impact_speed > 0) {
        state->impacts = (int32_t)(((uint32_t)state->impacts + 1) & UINT8_MAX);
        state->impact_speed = fh_nearest(rigid->impact_speed * FH_IMPACT_SPEED_UNITS, UINT8_MAX);
        state->impact_solid = rigid->impact_solid;
    }
}

static void note_pawn(fh_physics_body *summary, fh_pawn_id pawn) {
    if (pawn != 0) {
        summary->has_many_pawns |= summary->pawn != 0 && summary->pawn != pawn;
        summary->pawn = summary->pawn != 0 && summary->pawn < pawn ? summary->pawn : pawn;
    }
}

static void store(const fh_body_island *island) {
    fh_physics_body *bodies = island->roster->bodies, *first = &bodies[island->members[0]];
    bool sleeps = true;
    for (int i = 0; i < island->pawn_count; i++) {
        note_pawn(first, island->pawns[i].proxy->pawn);
    }
    for (int place = 0; place < island->body_count; place++) {
        store_body(island, place);
        const fh_physics_body *body = &bodies[island->members[place]];
        note_pawn(first, body->driver);
        sleeps &= body->state.calm_ticks == island->world->tick_rate / CALMS_A_SECOND;
    }
    first->fault = first->fault ? first->fault : island->fault;
    for (int place = 0; place < island->body_count; place++) {
        fh_physics_body *body = &bodies[island->members[place]];
        body->island = first->id;
        body->pawn = first->pawn;
        body->has_many_pawns = first->has_many_pawns;
        if (sleeps) {
            body->state.calm_ticks = FH_BODY_ASLEEP;
            memset(body->state.velocity, 0, sizeof body->state.velocity);
            memset(body->state.angular_velocity, 0, sizeof body->state.angular_velocity);
        }
    }
}

void fh_island_step(fh_body_island *island, fh_roster *roster, int index) {
    load(island, roster, index);
    const int periods =
        (island->substep_count + MOST_SUBSTEPS_OF_A_FORCE - 1) / MOST_SUBSTEPS_OF_A_FORCE;
    for (int period = 1; period <= periods; period++) {
        const int end = island->substep_count * period / periods;
        find_forces(island, (float)(end - island->substeps_done) * island->substep_seconds);
        fh_run_passes(island, end);
    }
    fh_let_out_crushed(island);
    fh_pawns_store(island);
    store(island);
}

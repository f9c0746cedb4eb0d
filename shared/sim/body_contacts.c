#include "shared/sim/body_contacts.h"

#include "shared/base/arena.h"
#include "shared/base/assert.h"
#include "shared/collision/region.h"
#include "shared/collision/slide.h"
#include "shared/mover/actions/seat.h"
#include "shared/physics/island.h"
#include "shared/world/bodies.h"
#include "shared/world/world.h"

#include <stdlib.h>

/* Beyond what the settings say that a pawn can reach, for its skin and its probes. */
#define REACH_MARGIN 0.1F
/* How far a blow may have sent a body out of the bounds that it was expected to keep to. */
#define STRAY_MARGIN 0.5F

enum { PAWNS_WORTH_SHARING = 64 };

struct fh_body_stepper {
    fh_roster roster;
    const fh_body_pawn *pawns;
    fh_physics_body inspected[FH_MAX_BODIES];
    fh_body_island *islands[FH_MAX_THREADS];
    void *memory[FH_MAX_THREADS]; /* that each lies in */
};

fh_body_stepper *fh_body_stepper_create(int workers, fh_error *error) {
    FH_ASSERT(workers <= FH_MAX_THREADS);
    fh_body_stepper *stepper = fh_allocate(sizeof *stepper, error);
    for (int i = 0; stepper && (i == 0 || i < workers); i++) {
        /* On some platforms, allocations are not aligned for vectors. */
        const size_t alignment = _Alignof(fh_body_island);
        char *memory = stepper->memory[i] = fh_allocate(sizeof(fh_body_island) + alignment, error);
        if (!memory) {
            fh_body_stepper_destroy(stepper);
            return NULL;
        }
        stepper->islands[i] = (void *)(memory + alignment - (uintptr_t)memory % alignment);
    }
    return stepper;
}

void fh_body_stepper_destroy(fh_body_stepper *stepper) {
    for (int i = 0; stepper && i < FH_MAX_THREADS; i++) {
        free(stepper->memory[i]);
    }
    free(stepper);
}

void fh_body_stepper_watch(fh_body_stepper *stepper, bool is_watched) {
    stepper->roster.is_watched = is_watched;
}

int fh_body_stepper_contacts(const fh_body_stepper *stepper, const fh_body_contact **contacts) {
    *contacts = stepper->roster.contacts;
    return fh_clamp_int(stepper->roster.contact_count, 0, FH_MAX_SHOWN_CONTACTS);
}

static fh_capsule capsule_of(const fh_core_state *core) {
    return (fh_capsule){core->position, (float)core->radius / FH_GRID,
                        (float)core->height / FH_GRID};
}

static bool has_tag(const fh_world *world, const fh_core_state *core, const fh_tag *tag) {
    return fh_tags_of(core) >> fh_part_of(world->rules, tag)->index & 1;
}

/* ---- Pawns act on bodies ---- */

static float top_speed_of(const fh_world *world, const fh_core_state *core,
                          const fh_settings *settings) {
    if (has_tag(world, core, &fh_tag_swimming)) {
        return settings->swim_speed;
    }
    if (has_tag(world, core, &fh_tag_flying)) {
        return settings->fly_speed;
    }
    return has_tag(world, core, &fh_tag_crouching) ? settings->crouch_speed : settings->max_speed;
}

/* That of the moving solid that it rides, if it rides one. */
static fh_vec3 carried_velocity(const fh_world *world, const fh_core_state *core) {
    const fh_platform *base = fh_moving_platform(world, core->base);
    return base ? fh_platform_velocity(
                      base, fh_between(base->poses[FH_TICK_START].position, core->position))
                : fh_vec(0, 0, 0);
}

static void add_proxy(fh_roster *roster, const fh_body_pawn *pawn) {
    const fh_world *world = roster->world;
    const fh_core_state *core = &pawn->state->core;
    const fh_settings *settings = fh_world_settings(world, pawn->id);
    const bool is_grounded = has_tag(world, core, &fh_tag_on_ground),
               falls = has_tag(world, core, &fh_tag_falling);
    const fh_vec3 carried = carried_velocity(world, core),
                  intent = fh_unpack_vec(core->intent, FH_UNIT_LENGTH);
    fh_pawn_proxy proxy = {
        .pawn = pawn->id,
        .capsule = capsule_of(core),
        .velocity = fh_add(carried, fh_unpack_vec(core->velocity, FH_SPEED_UNITS)),
        .wanted_velocity = fh_add_scaled(carried, intent, top_speed_of(world, core, settings)),
        .mass = settings->pawn_mass,
        .push_force = settings->push_force,
        .acceleration = (fh_is_zero(intent) ? settings->deceleration : settings->acceleration) *
                        (falls ? settings->air_control : 1),
        .gravity = is_grounded || falls ? settings->gravity : 0,
        .step_height = settings->step_height,
        .layers = (uint32_t)settings->layers,
        .base = is_grounded ? fh_body_of_solid(core->base) : 0,
        .is_grounded = is_grounded,
        .knock = pawn->input->knock};
    proxy.is_moving = falls || !fh_is_zero(proxy.velocity) || !fh_is_zero(intent);
    fh_roster_add_proxy(roster, &proxy);
}

/* A pawn that is mantling follows a path that it has checked, and must not shove its ledge away. */
static void add_pawn(fh_roster *roster, const fh_body_pawn *pawn) {
    const fh_core_state *core = &pawn->state->core;
    if (core->watching) {
        return;
    }
    fh_driver driver;
    const fh_body_id vehicle = fh_state_driving(roster->world, pawn->state, &driver.controls);
    if (vehicle) {
        driver.view = fh_state_view(roster->world, pawn->id, pawn->state);
        fh_roster_add_driver(roster, vehicle, &driver);
    } else if (core->radius > 0 && !has_tag(roster->world, core, &fh_tag_mantling)) {
        add_proxy(roster, pawn);
    }
}

/* ---- Bodies act on pawns ---- */

bool fh_body_input_add(fh_body_input *input, const fh_physics_body *body) {
    int place = 0;
    while (place < input->count && input->near[place].body < body->id) {
        place++;
    }
    if (input->count == FH_MAX_NEAR_BODIES ||
        (place < input->count && input->near[place].body == body->id)) {
        return false;
    }
    memmove(&input->near[place + 1], &input->near[place],
            (size_t)(input->count++ - place) * sizeof *input->near);
    input->near[place] =
        (fh_near_body){body->id, (int32_t)body->driver, {body->previous, body->state.pose}};
    return true;
}

typedef struct nearest {
    int count;
    struct near_body {
        float gap;
        int index;
    } items[FH_MAX_NEAR_BODIES + 1];
} nearest;

static void offer(nearest *list, float gap, int index) {
    int place = list->count;
    for (;
         place > 0 && (list->items[place - 1].gap > gap ||
                       (list->items[place - 1].gap == gap && list->items[place - 1].index > index));
         place--) {
        list->items[place] = list->items[place - 1];
    }
    list->items[place] = (struct near_body){gap, index};
    list->count += list->count < FH_MAX_NEAR_BODIES;
}

/* Its next command is not known here, so this allows for a dash, a jump, a step and a mantle. */
static float reach_of(const fh_roster *roster, const fh_body_pawn *pawn,
                      const fh_settings *settings) {
    const fh_core_state *core = &pawn->state->core;
    const float seconds = roster->world->tick_seconds;
    const int base = fh_roster_find(roster, fh_body_of_solid(core->base));
    float carried = base >= 0
                        ? fh_body_top_speed(roster->entries[base].form, &roster->bodies[base].state)
                        : fh_length(carried_velocity(roster->world, core));
    float speed = fh_length(fh_unpack_vec(core->velocity, FH_SPEED_UNITS)) +
                  fh_length(fh_unpack_vec(pawn->input->knock, FH_SPEED_UNITS));
    speed = fh_max(speed + settings->jump_speed + settings->acceleration * seconds,
                   settings->dash_speed);
    const float ledge =
        settings->mantle ? fh_max(settings->mantle_reach, settings->mantle_air_reach) : 0;
    return REACH_MARGIN + carried * seconds +
           fh_max(speed * seconds, fh_max(ledge, settings->step_height));
}

static void list_near_bodies(const fh_roster *roster, const fh_body_pawn *pawn, uint16_t *found) {
    const fh_core_state *core = &pawn->state->core;
    const fh_settings *settings = fh_world_settings(roster->world, pawn->id);
    const int base = fh_roster_find(roster, fh_body_of_solid(core->base));
    if (base >= 0) {
        fh_body_input_add(pawn->input, &roster->bodies[base]);
    }
    const float reach = reach_of(roster, pawn, settings),
                use_reach = fh_max(reach, settings->use_reach + REACH_MARGIN);
    const fh_capsule capsule = capsule_of(core);
    fh_capsule raised = capsule;
    raised.height = fh_max(capsule.height, settings->mantle ? settings->mantle_max_height : 0);
    const float widest = use_reach + STRAY_MARGIN;
    const fh_box bounds = fh_capsule_bounds(raised);
    const int count =
        fh_box_index_find(&roster->body_bounds,
                          (fh_box){fh_point_shifted(bounds.low, fh_vec(-widest, -widest, -widest)),
                                   fh_point_shifted(bounds.high, fh_vec(widest, widest, widest))},
                          found);
    nearest list;
    list.count = 0;
    for (int i = 0; i < count; i++) {
        const fh_body_form *form = roster->entries[found[i]].form;
        const fh_physics_body *body = &roster->bodies[found[i]];
        if (found[i] == base || !(form->drive[0] || (form->layers & (uint32_t)settings->layers))) {
            continue;
        }
        const float limit =
            (form->drive[0] ? use_reach : reach) +
            fh_length(fh_between(body->previous.position, body->state.pose.position));
        /* What it could only mantle past comes after what it could touch. */
        const float gap = fh_body_gap(form, body->state.pose, raised, limit);
        if (gap <= limit) {
            offer(&list, fh_body_gap(form, body->state.pose, capsule, limit), found[i]);
        }
    }
    for (int i = 0; i < list.count; i++) {
        fh_body_input_add(pawn->input, &roster->bodies[list.items[i].index]);
    }
}

fh_body_id fh_unlisted_body_in_way(const fh_world *world, fh_pawn_id pawn, const fh_state *before,
                                   const fh_state *after, const fh_body_input *input) {
    const fh_vec3 travel = fh_between(before->core.position, after->core.position);
    const float coasting =
        fh_length(fh_unpack_vec(before->core.velocity, FH_SPEED_UNITS)) * world->tick_seconds;
    if (fh_length(travel) <= coasting + REACH_MARGIN || before->core.warps != after->core.warps ||
        after->core.watching || fh_state_is_seated(world, after)) {
        return 0;
    }
    fh_platform listed[FH_MAX_NEAR_BODIES];
    const fh_scene known = {.bodies = listed, .body_count = input->count};
    for (int i = 0; i < input->count; i++) {
        listed[i].solid = fh_solid_of_body(input->near[i].body);
    }
    const uint32_t layers = (uint32_t)fh_world_settings(world, pawn)->layers;
    fh_capsule capsule = fh_clamp_capsule(capsule_of(&after->core));
    const fh_body_id at_end = fh_body_overlapping(world, &known, capsule, layers);
    capsule.position = before->core.position;
    fh_hit hit = {.fraction = 1};
    return fh_cast_at_bodies(world, &known, capsule, travel, layers, &hit)
               ? fh_body_of_solid(hit.solid)
               : at_end;
}

/* ---- The step ---- */

static void step_islands(void *user, int worker, int first, int end) {
    fh_body_stepper *stepper = user;
    for (int i = first; i < end; i++) {
        fh_island_step(stepper->islands[worker], &stepper->roster, i);
    }
}

static void fill_inputs(void *user, int worker, int first, int end) {
    const fh_body_stepper *stepper = user;
    for (const fh_body_pawn *pawn = stepper->pawns + first; pawn < stepper->pawns + end; pawn++) {
        if (!pawn->state->core.watching) {
            list_near_bodies(&stepper->roster, pawn, stepper->islands[worker]->found);
        }
    }
}

void fh_step_bodies(fh_body_stepper *stepper, const fh_world *world, fh_physics_body *bodies,
                    int count, const fh_body_pawn *pawns, int pawn_count,
                    const fh_parallel *parallel) {
    fh_roster *roster = &stepper->roster;
    fh_roster_begin(roster, world, bodies, count);
    if (count == 0) {
        return;
    }
    for (int i = 0; i < pawn_count; i++) {
        add_pawn(roster, &pawns[i]);
    }
    fh_roster_divide(roster);
    if (parallel && roster->island_count > 1) {
        parallel->run(parallel->pool, step_islands, stepper, roster->island_count);
    } else {
        step_islands(stepper, 0, 0, roster->island_count);
    }
    fh_roster_follow_jumps(roster);
    stepper->pawns = pawns;
    if (parallel && pawn_count >= PAWNS_WORTH_SHARING) {
        parallel->run(parallel->pool, fill_inputs, stepper, pawn_count);
    } else if (pawn_count > 0) {
        fill_inputs(stepper, 0, 0, pawn_count);
    }
}

int fh_body_stepper_inspect(fh_body_stepper *stepper, const fh_world *world, fh_point centre,
                            float range, const fh_body_contact **contacts) {
    int count = 0;
    for (fh_body_id id = 1; id <= fh_world_body_slots(world); id++) {
        const fh_shown_body *shown = fh_world_shown_body(world, id);
        if (shown->is_known) {
            const bool is_near = fh_length(fh_between(centre, shown->state.pose.position)) <= range;
            stepper->inspected[count] = (fh_physics_body){id, shown->state, .wakes = is_near};
            stepper->inspected[count++].state.calm_ticks = FH_BODY_ASLEEP;
        }
    }
    const bool was_watched = stepper->roster.is_watched;
    stepper->roster.is_watched = true;
    fh_step_bodies(stepper, world, stepper->inspected, count, NULL, 0, NULL);
    stepper->roster.is_watched = was_watched;
    return fh_body_stepper_contacts(stepper, contacts);
}

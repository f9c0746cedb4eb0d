/* The standalone back end: the simulation on the caller's clock, drawn between its last two ticks.
 */
#include <foothold/solo.h>

#include "shared/base/report.h"
#include "shared/mover/placement.h"
#include "shared/schema/registry.h"
#include "shared/sim/event_queue.h"
#include "shared/world/timeline.h"

#include <stdlib.h>

typedef struct solo_pawn {
    fh_local_pawn local;
    fh_state drawn;
} solo_pawn;

struct fh_solo {
    fh_world *world;
    fh_sim sim; /* its pawns are in order of their ids */
    fh_event_queue events;
    fh_pawn_id last_id;
    fh_list drawn_objects; /* of fh_record_memory */

    bool has_time;
    double now, ticks_owed;
};

fh_solo_def fh_solo_defaults(void) {
    return (fh_solo_def){.tick_rate = FH_DEFAULT_TICK_RATE};
}

static void queue_events(void *user, const fh_world *world, fh_sim_pawn *pawn) {
    fh_event_queue_push_step(&((fh_solo *)user)->events, world, pawn);
}

static void queue_object_events(void *user, const fh_world *world, const fh_sim_object *object) {
    fh_event_queue_push_object(&((fh_solo *)user)->events, world, object);
}

static void queue_impacts(void *user, const fh_world *world) {
    fh_solo *solo = user;
    fh_event_queue_push_bodies(&solo->events, world, &solo->sim.bodies);
}

static void free_pawn(void *user, fh_sim_pawn *pawn) {
    (void)user;
    free(pawn);
}

fh_solo *fh_solo_create(const fh_solo_def *def, fh_error *error) {
    fh_solo *solo = calloc(1, sizeof *solo);
    if (!solo) {
        (void)fh_fail_memory(error);
        return NULL;
    }
    solo->events.logger = def->logger;
    solo->world = fh_world_create(
        &(fh_world_def){def->level, def->rules, def->tick_rate, def->settings, def->setting_count},
        error);
    fh_sim_def sim = {.supply = fh_local_pawn_supply,
                      .object_stepped = queue_object_events,
                      .stepped = queue_events,
                      .committed = queue_impacts,
                      .released = free_pawn,
                      .user = solo,
                      .hooks = def->hooks};
    if (!solo->world || !fh_sim_init(&solo->sim, &sim, error) ||
        !fh_sim_load_bodies(&solo->sim, solo->world, error)) {
        fh_solo_destroy(solo);
        return NULL;
    }
    solo->sim.keeps_previous = true;
    return solo;
}

void fh_solo_destroy(fh_solo *solo) {
    if (solo) {
        fh_sim_free(&solo->sim);
        fh_event_queue_free(&solo->events);
        fh_world_destroy(solo->world);
        free(solo->drawn_objects.items);
        free(solo);
    }
}

fh_world *fh_solo_world(fh_solo *solo) {
    return solo->world;
}

/* ---- Pawns ---- */

static int compare_id(const void *id, const void *pawn) {
    fh_pawn_id wanted = *(const fh_pawn_id *)id;
    fh_pawn_id found = (*(fh_sim_pawn *const *)pawn)->id;
    return (wanted > found) - (wanted < found);
}

static fh_local_pawn *find(const fh_solo *solo, fh_pawn_id id, fh_error *error) {
    fh_sim_pawn **pawns = solo->sim.pawns.items, **found = NULL;
    size_t count = (size_t)solo->sim.pawns.count;
    /* Ids count up from 1, so a pawn is at its own until an earlier one is removed. */
    if (id - 1 < count && pawns[id - 1]->id == id) {
        found = &pawns[id - 1];
    } else if (count > 0) {
        found = bsearch(&id, pawns, count, sizeof(fh_sim_pawn *), compare_id);
    }
    if (!found || (*found)->is_removed) {
        fh_error_set(error, FH_ERROR_NOT_FOUND, "there is no pawn %u; the id may be stale", id);
        return NULL;
    }
    return (fh_local_pawn *)*found;
}

fh_pawn_id fh_solo_spawn(fh_solo *solo, fh_point position, float yaw, fh_error *error) {
    if (solo->sim.pawns.count - solo->sim.removed_count == FH_MAX_PAWNS) {
        return fh_fail(error, FH_ERROR_LIMIT, "a world holds %d pawns at most", FH_MAX_PAWNS);
    }
    solo_pawn *made = calloc(1, sizeof *made);
    if (!made || !fh_sim_add(&solo->sim, &made->local.sim, error)) {
        free(made);
        return fh_fail_memory(error);
    }
    fh_sim_pawn *pawn = &made->local.sim;
    pawn->id = ++solo->last_id;
    pawn->is_local = true;
    fh_state_spawn(solo->world, pawn->id, position, yaw, pawn->id, &pawn->state);
    pawn->previous = pawn->state;
    return pawn->id;
}

bool fh_solo_remove(fh_solo *solo, fh_pawn_id pawn, fh_error *error) {
    fh_local_pawn *found = find(solo, pawn, error);
    if (!found) {
        return false;
    }
    fh_sim_remove(&solo->sim, &found->sim);
    fh_sim_sweep(&solo->sim);
    fh_world_forget_pawn(solo->world, pawn);
    return true;
}

bool fh_solo_input_block(fh_solo *solo, fh_pawn_id pawn, const fh_block *block, const void *data,
                         fh_error *error) {
    fh_local_pawn *found = find(solo, pawn, error);
    return found &&
           fh_accumulator_add(&found->input, fh_world_rules(solo->world), block, data, error);
}

bool fh_solo_input(fh_solo *solo, fh_pawn_id pawn, const fh_input *input, fh_error *error) {
    return fh_solo_input_block(solo, pawn, &fh_input_block, input, error);
}

fh_handle fh_solo_order(fh_solo *solo, fh_pawn_id pawn, fh_tick tick, const fh_order *order,
                        fh_error *error) {
    fh_local_pawn *found = find(solo, pawn, error);
    return found ? fh_schedule_add(&found->schedule, solo->world, &found->sim.state, tick, order,
                                   error)
                 : 0;
}

bool fh_solo_target(fh_solo *solo, fh_pawn_id pawn, const fh_point *target, fh_error *error) {
    fh_local_pawn *found = find(solo, pawn, error);
    if (found) {
        fh_schedule_target(&found->schedule, target);
    }
    return found != NULL;
}

bool fh_solo_pawn(const fh_solo *solo, fh_pawn_id id, fh_pawn *pawn) {
    const fh_local_pawn *found = find(solo, id, NULL);
    if (found) {
        *pawn = fh_sim_view(solo->world, &found->sim, &found->sim.state);
    }
    return found != NULL;
}

/* ---- Time ---- */

void fh_solo_tick(fh_solo *solo) {
    fh_tick tick = fh_world_tick(solo->world);
    fh_sim_tick(&solo->sim, solo->world, (fh_tick_info){.tick = tick});
    fh_world_forget(solo->world, tick + 1);
}

/* How far the view is from the last state but one, to the last. */
static float view_share(const fh_solo *solo) {
    return solo->has_time ? fh_clamp((float)solo->ticks_owed, 0, 1) : 1;
}

void fh_solo_update(fh_solo *solo, double now) {
    if (!isfinite(now)) {
        return;
    }
    double passed = solo->has_time && now > solo->now ? now - solo->now : 0;
    solo->has_time = true;
    solo->now = now;
    solo->ticks_owed += fmin(passed, FH_MAX_CATCH_UP_MS / 1000.0) * fh_world_tick_rate(solo->world);
    /* A frame of exactly one tick must run one, however its time was rounded. */
    while (solo->ticks_owed > 1 - 1e-6) {
        solo->ticks_owed--;
        fh_solo_tick(solo);
    }
    fh_body_set_draw(&solo->sim.bodies, solo->world, view_share(solo));
    fh_sim_call_hook(&solo->sim, solo->world, solo->sim.def.hooks.frame_final,
                     (fh_tick_info){.tick = fh_world_tick(solo->world)});
}

bool fh_solo_next_event(fh_solo *solo, fh_event *event) {
    return fh_event_queue_next(&solo->events, event);
}

bool fh_solo_solid(const fh_solo *solo, fh_solid_id solid, fh_solid_info *info) {
    fh_tick tick = fh_world_tick(solo->world);
    return fh_world_solid_at(solo->world, solid, (fh_moment){tick - (tick > 0), view_share(solo)},
                             info);
}

int fh_solo_view(fh_solo *solo, fh_pawn *pawns, int capacity) {
    fh_tick tick = fh_world_tick(solo->world);
    float share = view_share(solo);
    int count = 0;
    for (int i = 0; i < solo->sim.pawns.count && count < capacity; i++) {
        fh_sim_pawn *pawn = fh_sim_pawn_at(&solo->sim, i);
        fh_state *drawn = &((solo_pawn *)pawn)->drawn;
        if (!pawn->is_removed) {
            fh_state_blend(solo->world, &pawn->previous, &pawn->state, share, tick - (tick > 0),
                           share, drawn);
            pawns[count] = fh_sim_view(solo->world, pawn, drawn);
            fh_place_between(&pawn->previous, &pawn->state, (fh_moment){tick - (tick > 0), share},
                             &pawns[count++]);
        }
    }
    return count;
}

int fh_solo_objects(fh_solo *solo, const fh_object_type *type, fh_object *objects, int capacity) {
    fh_list *drawn = &solo->drawn_objects;
    while (drawn->count < capacity && drawn->count < solo->sim.objects.count) {
        capacity = fh_list_push(drawn, &(fh_record_memory){{0}}, NULL) ? capacity : drawn->count;
    }
    float share = view_share(solo);
    int count = 0;
    for (int i = 0; i < solo->sim.objects.count && count < capacity; i++) {
        const fh_sim_object *object = fh_sim_object_at(&solo->sim, i);
        fh_object view =
            fh_object_between(fh_world_rules(solo->world), object, share, fh_vec(0, 0, 0),
                              (fh_record_memory *)drawn->items + count);
        if ((!type || view.type == type) && !(object->is_removed && share == 1)) {
            objects[count++] = view;
        }
    }
    return count;
}

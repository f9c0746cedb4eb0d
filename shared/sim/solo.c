#include <foothold/solo.h>

#include "shared/base/arena.h"
#include "shared/base/report.h"
#include "shared/schema/rules.h"
#include "shared/sim/event_queue.h"
#include "shared/sim/push.h"
#include "shared/sim/schedule.h"
#include "shared/world/timeline.h"

#include <stdlib.h>
#include <string.h>

#define MOST_CATCH_UP_SECONDS 0.25

typedef struct solo_pawn {
    fh_pawn_id id;
    fh_state state, previous, drawn;
    fh_accumulator input;
    fh_schedule schedule;
} solo_pawn;

struct fh_solo {
    fh_world *world;
    fh_workspace *workspace;
    fh_hooks hooks;
    fh_event_queue event_queue;
    fh_list pawns;  /* of solo_pawn *, by id */
    fh_list bodies; /* of fh_body, one for each pawn */
    fh_pawn_id last_id;

    bool has_time;
    double now, ticks_owed;
};

fh_solo_def fh_solo_defaults(void) {
    return (fh_solo_def){.tick_rate = FH_DEFAULT_TICK_RATE};
}

fh_solo *fh_solo_create(const fh_solo_def *def, fh_error *error) {
    fh_solo *solo = calloc(1, sizeof *solo);
    if (!solo) {
        (void)fh_fail_memory(error);
        return NULL;
    }
    solo->hooks = def->hooks;
    solo->event_queue.logger = def->logger;
    solo->world = fh_world_create(
        &(fh_world_def){def->level, def->rules, def->tick_rate, def->settings, def->setting_count},
        error);
    solo->workspace = solo->world ? fh_workspace_create(0, error) : NULL;
    if (!solo->workspace) {
        fh_solo_destroy(solo);
        return NULL;
    }
    return solo;
}

static solo_pawn **pawns_of(const fh_solo *solo) {
    return solo->pawns.items;
}

void fh_solo_destroy(fh_solo *solo) {
    if (!solo) {
        return;
    }
    for (int i = 0; i < solo->pawns.count; i++) {
        free(pawns_of(solo)[i]);
    }
    free(solo->pawns.items);
    free(solo->bodies.items);
    fh_workspace_destroy(solo->workspace);
    fh_world_destroy(solo->world);
    free(solo);
}

fh_world *fh_solo_world(fh_solo *solo) {
    return solo->world;
}

/* ---- Pawns ---- */

static int compare_id(const void *id, const void *pawn) {
    fh_pawn_id wanted = *(const fh_pawn_id *)id;
    fh_pawn_id found = (*(solo_pawn *const *)pawn)->id;
    return (wanted > found) - (wanted < found);
}

static solo_pawn **find(const fh_solo *solo, fh_pawn_id id, fh_error *error) {
    /* Ids count up from 1, so a pawn is at its own until an earlier one is removed. */
    if (id - 1 < (uint32_t)solo->pawns.count && pawns_of(solo)[id - 1]->id == id) {
        return &pawns_of(solo)[id - 1];
    }
    solo_pawn **found = solo->pawns.count == 0
                            ? NULL
                            : bsearch(&id, solo->pawns.items, (size_t)solo->pawns.count,
                                      sizeof(solo_pawn *), compare_id);
    if (!found) {
        fh_error_set(error, FH_ERROR_NOT_FOUND, "there is no pawn %u; the id may be stale", id);
    }
    return found;
}

fh_pawn_id fh_solo_spawn(fh_solo *solo, fh_point position, float yaw, fh_error *error) {
    if (solo->pawns.count == FH_MAX_PAWNS) {
        return fh_fail(error, FH_ERROR_LIMIT, "a world holds %d pawns at most", FH_MAX_PAWNS);
    }
    solo_pawn *pawn = calloc(1, sizeof *pawn);
    solo->bodies.count = solo->pawns.count;
    if (!pawn || !fh_list_push(&solo->bodies, &(fh_body){0}, error) ||
        !fh_list_add(&solo->pawns, &pawn, 1, sizeof(solo_pawn *), error)) {
        free(pawn);
        return fh_fail_memory(error);
    }
    pawn->id = ++solo->last_id;
    fh_state_spawn(solo->world, pawn->id, position, yaw, pawn->id, &pawn->state);
    pawn->previous = pawn->state;
    return pawn->id;
}

bool fh_solo_remove(fh_solo *solo, fh_pawn_id pawn, fh_error *error) {
    solo_pawn **found = find(solo, pawn, error);
    if (!found) {
        return false;
    }
    free(*found);
    solo_pawn **last = pawns_of(solo) + --solo->pawns.count;
    memmove(found, found + 1, (size_t)(last - found) * sizeof(solo_pawn *));
    fh_world_forget_pawn(solo->world, pawn);
    return true;
}

bool fh_solo_input_block(fh_solo *solo, fh_pawn_id pawn, const fh_block *block, const void *data,
                         fh_error *error) {
    solo_pawn **found = find(solo, pawn, error);
    return found &&
           fh_accumulator_add(&(*found)->input, fh_world_rules(solo->world), block, data, error);
}

bool fh_solo_input(fh_solo *solo, fh_pawn_id pawn, const fh_input *input, fh_error *error) {
    return fh_solo_input_block(solo, pawn, &fh_input_block, input, error);
}

fh_handle fh_solo_order(fh_solo *solo, fh_pawn_id pawn, fh_tick tick, const fh_order *order,
                        fh_error *error) {
    solo_pawn **found = find(solo, pawn, error);
    return found ? fh_schedule_add(&(*found)->schedule, solo->world, &(*found)->state, tick, order,
                                   error)
                 : 0;
}

bool fh_solo_target(fh_solo *solo, fh_pawn_id pawn, const fh_point *target, fh_error *error) {
    solo_pawn **found = find(solo, pawn, error);
    if (found) {
        (*found)->schedule.has_target = target != NULL;
        (*found)->schedule.target = target ? *target : (fh_point){0, 0, 0};
    }
    return found != NULL;
}

static fh_pawn view_of(const fh_solo *solo, fh_pawn_id id, const fh_state *state) {
    fh_pawn view = fh_state_view(solo->world, id, state);
    view.is_local = true;
    return view;
}

bool fh_solo_pawn(const fh_solo *solo, fh_pawn_id id, fh_pawn *pawn) {
    solo_pawn **found = find(solo, id, NULL);
    if (found) {
        *pawn = view_of(solo, id, &(*found)->state);
    }
    return found != NULL;
}

/* ---- Time ---- */

static void call_hook(const fh_solo *solo, void (*hook)(void *, const fh_pawn *, fh_tick_info),
                      fh_tick tick) {
    for (int i = 0; hook && i < solo->pawns.count; i++) {
        fh_pawn view = view_of(solo, pawns_of(solo)[i]->id, &pawns_of(solo)[i]->state);
        hook(solo->hooks.user, &view, (fh_tick_info){.tick = tick});
    }
}

static void take_result(fh_solo *solo, fh_pawn_id pawn, const fh_step_result *result) {
    fh_tick tick = fh_world_tick(solo->world);
    for (int i = 0; i < result->event_count; i++) {
        fh_event_queue_push(&solo->event_queue,
                            fh_event_from_step(solo->world, pawn, tick, result->events[i]));
    }
    fh_event_queue_fault(&solo->event_queue, pawn, tick, result);
}

static void step(fh_solo *solo, solo_pawn *pawn, const fh_body *body) {
    fh_world *world = solo->world;
    fh_command command;
    fh_external_input external;
    fh_step_result result;
    fh_accumulator_take(&pawn->input, fh_world_rules(world), fh_world_tick_rate(world),
                        fh_world_tick(world), &command);
    fh_schedule_take(&pawn->schedule, fh_world_tick(world), &external);
    memcpy(external.push, body->push, sizeof external.push);
    pawn->previous = pawn->state;
    fh_step_pawn(world, solo->workspace, pawn->id, &pawn->state, &command, &external, &result);
    take_result(solo, pawn->id, &result);
}

void fh_solo_tick(fh_solo *solo) {
    fh_tick tick = fh_world_tick(solo->world);
    call_hook(solo, solo->hooks.before_tick, tick);
    fh_body *bodies = solo->bodies.items;
    for (int i = 0; i < solo->pawns.count; i++) {
        bodies[i] = fh_body_of(pawns_of(solo)[i]->id, &pawns_of(solo)[i]->state);
    }
    fh_bodies_push(bodies, solo->pawns.count, fh_world_tick_rate(solo->world));
    for (int i = 0; i < solo->pawns.count; i++) {
        step(solo, pawns_of(solo)[i], &bodies[i]);
    }
    fh_world_seek(solo->world, tick + 1);
    fh_world_forget(solo->world, tick + 1);
    call_hook(solo, solo->hooks.after_tick, tick);
}

void fh_solo_update(fh_solo *solo, double now) {
    if (!isfinite(now)) {
        return;
    }
    double passed = solo->has_time && now > solo->now ? now - solo->now : 0;
    solo->has_time = true;
    solo->now = now;
    solo->ticks_owed += (passed < MOST_CATCH_UP_SECONDS ? passed : MOST_CATCH_UP_SECONDS) *
                        fh_world_tick_rate(solo->world);
    /* A frame of exactly one tick must run one, however its time was rounded. */
    while (solo->ticks_owed > 1 - 1e-6) {
        solo->ticks_owed--;
        fh_solo_tick(solo);
    }
    call_hook(solo, solo->hooks.frame_final, fh_world_tick(solo->world));
}

bool fh_solo_next_event(fh_solo *solo, fh_event *event) {
    return fh_event_queue_next(&solo->event_queue, event);
}

/* How far the view is from the last state but one, to the last. */
static float view_share(const fh_solo *solo) {
    return solo->has_time ? fh_clamp((float)solo->ticks_owed, 0, 1) : 1;
}

bool fh_solo_solid(const fh_solo *solo, fh_solid_id solid, fh_solid_info *info) {
    if (!fh_world_solid(solo->world, solid, info)) {
        return false;
    }
    fh_tick tick = fh_world_tick(solo->world);
    fh_pose pose = fh_world_pose(solo->world, solid, tick - (tick > 0), view_share(solo));
    info->position = pose.position;
    info->yaw = pose.yaw;
    return true;
}

int fh_solo_view(fh_solo *solo, fh_pawn *pawns, int capacity) {
    fh_tick tick = fh_world_tick(solo->world);
    float share = view_share(solo);
    int count = 0;
    for (; count < solo->pawns.count && count < capacity; count++) {
        solo_pawn *pawn = pawns_of(solo)[count];
        fh_state_blend(solo->world, &pawn->previous, &pawn->state, share, tick - (tick > 0), share,
                       &pawn->drawn);
        pawns[count] = view_of(solo, pawn->id, &pawn->drawn);
    }
    return count;
}

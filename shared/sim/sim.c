#include "shared/sim/sim.h"

#include "shared/base/assert.h"
#include "shared/base/report.h"
#include "shared/schema/rules.h"
#include "shared/sim/objects.h"
#include "shared/sim/push.h"
#include "shared/sim/stack.h"
#include "shared/world/bodies.h"
#include "shared/world/doors.h"
#include "shared/world/timeline.h"

#include <stdlib.h>
#include <string.h>

/* ---- The tick ---- */

typedef struct tick_work {
    const fh_sim *sim;
    const fh_world *world;
    fh_crowd crowd;   /* empty for a lone pawn, which nobody pushes */
    bool has_objects; /* the rules have a type with a step */
    bool has_bodies;  /* the world has, or has had */
} tick_work;

static void step_bodies(const tick_work *work, fh_sim *sim, fh_world *world) {
    fh_body_pawn *pawns = sim->body_pawns.items;
    for (int i = 0; i < sim->pawns.count; i++) {
        fh_sim_pawn *pawn = fh_sim_pawn_at(sim, i);
        if (!work->has_objects) {
            fh_external_clear(&pawn->external);
        }
        pawn->base_before = pawn->state.core.base;
        pawns[i] = (fh_body_pawn){pawn->id, &pawn->state, &pawn->external.bodies};
    }
    fh_body_set_step(&sim->bodies, world, pawns, sim->pawns.count);
    fh_body_set_show(&sim->bodies, world);
}

/* Lists a far body that the pawn's step has asked for. A client may only be drawing it.
 */
static bool list_wanted_body(const tick_work *work, fh_sim_pawn *pawn) {
    fh_body_id id = pawn->result.wanted_body;
    const fh_physics_body *stepped = fh_body_set_find(&work->sim->bodies, id);
    const fh_body_state *shown = &fh_world_shown_body(work->world, id)->state;
    return fh_body_input_add(&pawn->external.bodies,
                             stepped ? stepped
                                     : &(fh_physics_body){id, *shown, .previous = shown->pose});
}

static void take_poses(void *user, int worker, int first, int end) {
    (void)worker;
    const tick_work *work = user;
    const fh_sim *sim = work->sim;
    fh_pawn_pose *poses = sim->poses.items;
    for (int i = first; i < end; i++) {
        const fh_sim_pawn *pawn = fh_sim_pawn_at(sim, i);
        fh_pawn_pose_take(&poses[i], work->world, pawn->id, &pawn->state);
    }
}

static fh_crowd index_poses(const fh_sim *sim, int tick_rate) {
    fh_crowd crowd =
        fh_crowd_of(sim->poses.items, sim->crowd_entries.items, sim->pawns.count, tick_rate);
    return crowd.has_solid && fh_stack_link(&crowd, sim->poses.items)
               ? fh_crowd_of(sim->poses.items, sim->crowd_entries.items, sim->pawns.count,
                             tick_rate)
               : crowd;
}

static void step_pawn(const tick_work *work, int worker, int index) {
    const fh_sim *sim = work->sim;
    const fh_world *world = work->world;
    fh_sim_pawn *pawn = fh_sim_pawn_at(sim, index);
    fh_external_input *external = &pawn->external;
    if (!work->has_objects && !work->has_bodies) {
        fh_external_clear(external); /* or else their steps have begun it */
    }
    fh_push push;
    bool may_revise =
        work->crowd.count > 0 && fh_push_begin(&push, &work->crowd, index, external->push);
    if (work->crowd.has_solid) {
        fh_stack_input_of(&work->crowd, &work->crowd.poses[index], &external->stack);
    }
    const int32_t first_push[2] = {external->push[0], external->push[1]};
    sim->def.supply(sim->def.user, world, pawn);
    may_revise &= memcmp(first_push, external->push, sizeof first_push) == 0;

    fh_state scratch;
    fh_state *before = sim->keeps_previous ? &pawn->previous : &scratch;
    if (sim->keeps_previous || may_revise || work->has_bodies) {
        fh_state_copy(world, before, &pawn->state);
    }
    for (;;) {
        fh_step_pawn(world, sim->workspaces[worker], pawn->id, &pawn->state, &pawn->command,
                     external, &pawn->result);
        if (work->has_bodies && !pawn->result.wanted_body) {
            pawn->result.wanted_body =
                fh_unlisted_body_in_way(world, pawn->id, before, &pawn->state, &external->bodies);
        }
        bool has_more_bodies = pawn->result.wanted_body && list_wanted_body(work, pawn);
        /* A warp does not cross what lies between its ends. */
        if (!has_more_bodies &&
            (!may_revise || pawn->state.core.warps != before->core.warps ||
             !fh_push_revise(&push, pawn->state.core.position,
                             fh_own_travel(push.pose, &pawn->result), external->push))) {
            return;
        }
        fh_state_copy(world, &pawn->state, before);
        if (sim->def.revised) {
            sim->def.revised(sim->def.user, world, pawn);
        }
    }
}

static void step_pawns(void *user, int worker, int first, int end) {
    const tick_work *work = user;
    const fh_sim *sim = work->sim;
    for (int i = first; i < end; i++) {
        FH_ASSERT(!fh_sim_pawn_at(sim, i)->is_removed);
        if (sim->def.look_ahead) {
            sim->def.look_ahead(sim->def.user, i, end);
        }
        step_pawn(work, worker, i);
        /* Or the wire could not carry it exactly. */
        FH_ASSERT(fh_words_in_range(fh_state_layout(fh_world_rules(work->world)),
                                    fh_sim_pawn_at(sim, i)->state.words));
    }
}

static void for_each_pawn(const fh_sim *sim, fh_sim_task *task, tick_work *work) {
    if (sim->def.workers > 1) {
        sim->def.parallel_for(sim->def.pool, task, work, sim->pawns.count);
    } else {
        task(work, 0, 0, sim->pawns.count);
    }
}

static void call_hook(const fh_sim *sim, const fh_world *world, fh_hook *hook,
                      const fh_sim_pawn *pawn, fh_tick_info info) {
    if (hook && !pawn->is_removed) {
        fh_pawn view = fh_sim_view(world, pawn, &pawn->state);
        hook(sim->def.hooks.user, &view, info);
    }
}

/* A client guesses only at its own pawn's doors. The authority asks once, however often a tick is
 * run. */
static void open_doors(const fh_sim *sim, fh_world *world, const fh_sim_pawn *pawn,
                       fh_tick_info info) {
    bool may_ask = sim->def.is_prediction ? pawn->is_local : !info.resimulating;
    for (int i = 0; may_ask && i < pawn->result.door_count; i++) {
        fh_world_ask_door(world, pawn->result.doors[i]);
    }
}

static void commit_bodies(fh_sim *sim, fh_world *world, fh_tick_info info) {
    int disturbed = sim->bodies.disturbed.count;
    for (int i = 0; i < sim->pawns.count; i++) {
        const fh_sim_pawn *pawn = fh_sim_pawn_at(sim, i);
        fh_body_set_change_base(&sim->bodies, pawn->base_before, pawn->state.core.base);
    }
    if (sim->bodies.disturbed.count > disturbed) {
        fh_body_set_show(&sim->bodies, world);
    }
    if (!sim->def.is_prediction && !info.resimulating) {
        fh_body_set_remove_fallen(&sim->bodies, world);
    }
}

/* A pawn that a callback adds has not stepped, so it is left out. */
static void commit(const tick_work *work, fh_sim *sim, fh_world *world, fh_tick_info info) {
    const fh_sim_def *def = &sim->def;
    const int count = sim->pawns.count;
    sim->callback_depth++;
    if (work->has_bodies) {
        commit_bodies(sim, world, info);
    }
    if (work->has_objects) {
        fh_sim_commit_objects(sim, world);
    }
    for (int i = 0; i < count; i++) {
        fh_sim_pawn *pawn = fh_sim_pawn_at(sim, i);
        if (def->stepped && !pawn->is_removed) {
            def->stepped(def->user, world, pawn);
        }
        call_hook(sim, world, def->hooks.after_tick, pawn, info);
    }
    if (def->committed) {
        def->committed(def->user, world);
    }
    sim->bodies.disturbed.count = 0;
    /* Last, so that the callbacks see the world as the steps did. */
    for (int i = 0; i < count; i++) {
        open_doors(sim, world, fh_sim_pawn_at(sim, i), info);
    }
    sim->callback_depth--;
    fh_world_seek(world, info.tick + 1);
}

void fh_sim_tick(fh_sim *sim, fh_world *world, fh_tick_info info) {
    FH_ASSERT(fh_world_tick(world) == info.tick);
    fh_sim_call_hook(sim, world, sim->def.hooks.before_tick, info);
    fh_sim_sweep(sim);
    if (!sim->bodies.is_loaded && !sim->def.is_prediction) {
        (void)fh_sim_load_bodies(sim, world, NULL);
    }

    tick_work work = {sim, world, .has_objects = fh_rules_step_objects(fh_world_rules(world)),
                      .has_bodies = fh_world_body_slots(world) > 0};
    if (work.has_objects) {
        fh_sim_step_objects(sim, world);
    }
    if (work.has_bodies) {
        step_bodies(&work, sim, world);
    }
    if (!sim->def.is_prediction && !info.resimulating) {
        fh_world_close_body_actions(world);
    }
    if (sim->pawns.count > 1) {
        for_each_pawn(sim, take_poses, &work);
        work.crowd = index_poses(sim, fh_world_tick_rate(world));
    }
    for_each_pawn(sim, step_pawns, &work);
    commit(&work, sim, world, info);
}

void fh_local_pawn_supply(void *user, const fh_world *world, fh_sim_pawn *pawn) {
    (void)user;
    fh_local_pawn *local = (fh_local_pawn *)pawn;
    fh_tick tick = fh_world_tick(world);
    fh_accumulator_take(&local->input, fh_world_rules(world), fh_world_tick_rate(world), tick,
                        &pawn->command);
    fh_schedule_take(&local->schedule, tick, &pawn->external);
}

/* ---- The set of pawns ---- */

bool fh_sim_init(fh_sim *sim, const fh_sim_def *def, fh_error *error) {
    FH_ASSERT(def->supply && def->workers <= FH_MAX_THREADS);
    FH_ASSERT(def->workers <= 1 || (def->parallel_for && !def->workspace && !def->lender));
    *sim = (fh_sim){.def = *def,
                    .bodies = {def->is_prediction ? FH_ADMITS_NEAR : FH_ADMITS_ALL,
                               def->workers,
                               {def->parallel_for, def->pool},
                               .lender = def->lender}};
    for (int i = 0; i == 0 || i < def->workers; i++) {
        sim->workspaces[i] =
            def->workspace ? def->workspace : fh_workspace_create(def->lanes, error);
        if (!sim->workspaces[i]) {
            return false;
        }
    }
    return true;
}

bool fh_sim_load_bodies(fh_sim *sim, fh_world *world, fh_error *error) {
    bool is_whole = fh_body_set_load(&sim->bodies, world);
    fh_body_set_show(&sim->bodies, world);
    return is_whole || fh_fail_memory(error);
}

void fh_sim_free(fh_sim *sim) {
    fh_sim_clear(sim);
    free(sim->pawns.items);
    free(sim->poses.items);
    free(sim->crowd_entries.items);
    free(sim->targets.items);
    free(sim->objects.items);
    free(sim->body_pawns.items);
    fh_body_set_free(&sim->bodies);
    for (int i = 0; !sim->def.workspace && i < FH_MAX_THREADS; i++) {
        fh_workspace_destroy(sim->workspaces[i]);
    }
}

bool fh_sim_reserve(fh_sim *sim, int count) {
    return fh_list_reserve(&sim->poses, count, sizeof(fh_pawn_pose)) &&
           fh_list_reserve(&sim->crowd_entries, count, sizeof(fh_crowd_entry)) &&
           fh_list_reserve(&sim->targets, count, sizeof(fh_object_target)) &&
           fh_list_reserve(&sim->body_pawns, count, sizeof(fh_body_pawn)) &&
           fh_list_reserve(&sim->pawns, count, sizeof(fh_sim_pawn *));
}

bool fh_sim_add(fh_sim *sim, fh_sim_pawn *pawn, fh_error *error) {
    pawn->is_removed = false;
    sim->crowd_entries.count = sim->pawns.count;
    sim->poses.count = sim->targets.count = sim->body_pawns.count = sim->pawns.count;
    return fh_list_push(&sim->poses, &(fh_pawn_pose){0}, error) &&
           fh_list_push(&sim->crowd_entries, &(fh_crowd_entry){0}, error) &&
           fh_list_push(&sim->targets, &(fh_object_target){0}, error) &&
           fh_list_push(&sim->body_pawns, &(fh_body_pawn){0}, error) &&
           fh_list_add(&sim->pawns, &pawn, 1, sizeof(fh_sim_pawn *), error);
}

void fh_sim_remove(fh_sim *sim, fh_sim_pawn *pawn) {
    sim->removed_count += !pawn->is_removed;
    pawn->is_removed = true;
}

void fh_sim_sweep(fh_sim *sim) {
    if (sim->removed_count == 0 || sim->callback_depth > 0) {
        return;
    }
    fh_sim_pawn **pawns = sim->pawns.items;
    int kept = 0;
    for (int i = 0; i < sim->pawns.count; i++) {
        if (!pawns[i]->is_removed) {
            pawns[kept++] = pawns[i];
            continue;
        }
        fh_body_set_change_base(&sim->bodies, pawns[i]->state.core.base, 0);
        if (sim->def.released) {
            sim->def.released(sim->def.user, pawns[i]);
        }
    }
    FH_ASSERT(kept + sim->removed_count == sim->pawns.count);
    sim->pawns.count = kept;
    sim->removed_count = 0;
}

void fh_sim_clear(fh_sim *sim) {
    FH_ASSERT(sim->callback_depth == 0);
    for (int i = 0; i < sim->pawns.count; i++) {
        fh_sim_remove(sim, fh_sim_pawn_at(sim, i));
    }
    fh_sim_sweep(sim);
}

/* ---- Looking at them ---- */

void fh_sim_call_hook(fh_sim *sim, const fh_world *world, fh_hook *hook, fh_tick_info info) {
    sim->callback_depth++;
    for (int i = 0; hook && i < sim->pawns.count; i++) {
        call_hook(sim, world, hook, fh_sim_pawn_at(sim, i), info);
    }
    sim->callback_depth--;
}

fh_pawn fh_sim_view(const fh_world *world, const fh_sim_pawn *pawn, const fh_state *state) {
    fh_pawn view = fh_state_view(world, pawn->id, state);
    view.name = pawn->name ? pawn->name : "";
    view.is_local = pawn->is_local;
    view.command = &pawn->command;
    view.view_pitch = fh_command_view_pitch(&pawn->command);
    return view;
}

fh_pawn_step fh_sim_last_step(const fh_world *world, const fh_sim_pawn *pawn) {
    return (fh_pawn_step){fh_world_tick(world), pawn->id,     pawn->name ? pawn->name : "",
                          &pawn->previous,      &pawn->state, &pawn->command,
                          &pawn->external,      &pawn->result};
}

/* Only the words in use, since a rollback does this in every tick. */
static size_t state_bytes(const fh_world *world) {
    return (size_t)fh_state_layout(fh_world_rules(world)).count * sizeof(int32_t);
}

void fh_state_copy(const fh_world *world, fh_state *to, const fh_state *from) {
    memcpy(to->words, from->words, state_bytes(world));
}

bool fh_state_equal(const fh_world *world, const fh_state *a, const fh_state *b) {
    return memcmp(a->words, b->words, state_bytes(world)) == 0;
}

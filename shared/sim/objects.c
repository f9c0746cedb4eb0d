/* The objects' two parts in a tick: their steps, and then the commit of those and of new ones. */
#include "shared/sim/objects.h"

#include "shared/base/assert.h"
#include "shared/world/timeline.h"

static fh_object_targets targets_of(fh_sim *sim) {
    return (fh_object_targets){sim->targets.items, sim->targets.count, &sim->bodies};
}

static void forget_removed(fh_sim *sim) {
    int kept = 0;
    for (int i = 0; i < sim->objects.count; i++) {
        if (!fh_sim_object_at(sim, i)->is_removed && kept++ != i) {
            *fh_sim_object_at(sim, kept - 1) = *fh_sim_object_at(sim, i);
        }
    }
    sim->objects.count = kept;
}

void fh_sim_step_objects(fh_sim *sim, const fh_world *world) {
    sim->targets.count = sim->pawns.count; /* fh_sim_add made the room */
    fh_object_targets targets = targets_of(sim);
    for (int i = 0; i < targets.count; i++) {
        fh_sim_pawn *pawn = fh_sim_pawn_at(sim, i);
        fh_external_clear(&pawn->external);
        targets.items[i] = fh_object_target_of(pawn->id, &pawn->state, &pawn->external);
        targets.items[i].user = pawn;
    }
    fh_object_targets_sort(targets);
    forget_removed(sim);
    for (int i = 0; i < sim->objects.count; i++) {
        fh_step_object(world, targets, fh_sim_object_at(sim, i));
    }
}

static fh_object_id give_id(fh_sim *sim, const fh_sim_object *object) {
    if (sim->def.is_prediction) {
        return fh_id_of_key(object->state.key);
    }
    if (sim->def.admit_object) {
        return sim->def.admit_object(sim->def.user, object);
    }
    if (sim->objects.count > FH_MAX_OBJECTS) {
        return 0;
    }
    sim->last_object = sim->last_object % UINT32_MAX + 1;
    return sim->last_object;
}

static void spawn(fh_sim *sim, const fh_world *world, fh_sim_pawn *pawn, fh_stepped_state state) {
    const fh_rules *rules = fh_world_rules(world);
    bool is_predicted = fh_stepped_set_add(rules, &pawn->objects, &state);
    if (sim->def.is_prediction && !is_predicted) {
        return;
    }
    fh_sim_object made = {0, pawn->id, is_predicted, state, .is_new = true, .previous = state};
    if (fh_list_push(&sim->objects, &made, NULL)) {
        fh_sim_object *added = fh_sim_object_at(sim, sim->objects.count - 1);
        added->id = give_id(sim, added);
        if (added->id) {
            return;
        }
        sim->objects.count--;
    }
    pawn->objects.count -= is_predicted;
    pawn->disturbed_until = fh_world_tick(world) + 1;
    if (!pawn->result.fault) {
        pawn->result.fault = "there is no room for another object; see max_objects";
        pawn->result.fault_subject = fh_stepped_view(rules, 0, 0, &state).type->name;
    }
}

void fh_sim_commit_objects(fh_sim *sim, const fh_world *world) {
    fh_object_targets targets = targets_of(sim);
    for (int i = 0; i < targets.count; i++) {
        fh_sim_pawn *pawn = targets.items[i].user;
        pawn->objects.count = 0;
        if (targets.items[i].is_disturbed) {
            pawn->disturbed_until = fh_world_tick(world) + 1;
        }
    }
    for (int i = 0, count = sim->objects.count; i < count; i++) {
        const fh_sim_object *object = fh_sim_object_at(sim, i);
        const fh_object_target *owner = object->is_predicted && !object->is_removed
                                            ? fh_object_targets_find(targets, object->owner)
                                            : NULL;
        if (owner) {
            fh_stepped_set *set = &((fh_sim_pawn *)owner->user)->objects;
            FH_ASSERT(set->count < FH_MAX_PREDICTED_OBJECTS);
            set->items[set->count++] = object->state;
        }
        if (sim->def.object_stepped) {
            sim->def.object_stepped(sim->def.user, world, object);
        }
    }
    for (int i = 0; i < targets.count; i++) {
        fh_sim_pawn *pawn = targets.items[i].user;
        bool may_spawn = pawn->is_local || !sim->def.is_prediction;
        for (int j = 0; may_spawn && j < pawn->result.spawn_count; j++) {
            spawn(sim, world, pawn, pawn->result.spawns[j]);
        }
    }
}

void fh_sim_restore_objects(fh_sim *sim, fh_sim_pawn *owner, const fh_stepped_set *set) {
    FH_ASSERT(sim->def.is_prediction);
    fh_stepped_set_copy(&owner->objects, set);
    owner->disturbed_until = 0;
    sim->objects.count = 0;
    for (const fh_stepped_state *state = set->items; state < set->items + set->count; state++) {
        fh_sim_object object = {fh_id_of_key(state->key), owner->id, true, *state,
                                .previous = *state};
        /* Without the memory, the next snapshot brings another rollback. */
        (void)fh_list_push(&sim->objects, &object, NULL);
    }
}

#include "server/match/objects.h"

#include "proto/game/wire.h"
#include "shared/base/assert.h"
#include "shared/base/report.h"
#include "shared/schema/registry.h"

#include <string.h>

/* Changes closer together than this are one movement, and are drawn as one. */
enum { LONGEST_PAUSE_MS = 100 };

bool fh_object_store_init(fh_object_store *store, fh_match *match) {
    int count = match->catalog.objects.count > 0 ? 2 * match->def.max_objects : 0;
    *store = (fh_object_store){match, .slot_count = count, .vacant_count = count};
    store->slots = fh_arena_take(&match->arena, (size_t)count, sizeof *store->slots);
    store->vacant = fh_arena_take(&match->arena, (size_t)count, sizeof *store->vacant);
    store->listed = fh_arena_take(&match->arena, (size_t)count, sizeof *store->listed);
    for (int i = 0; store->vacant && i < count; i++) {
        store->vacant[i] = (uint16_t)i;
    }
    return store->slots && store->vacant && store->listed;
}

/* Of those that were gone by a tick, the first `most`. */
static void vacate(fh_object_store *store, fh_tick tick, int most) {
    int kept = 0;
    for (int i = 0; i < store->listed_count; i++) {
        uint16_t slot = store->listed[i];
        const fh_stored_object *stored = &store->slots[slot];
        if (stored->removed && stored->exact.changed <= tick && most-- > 0) {
            store->vacant[(store->first_vacant + store->vacant_count++) % store->slot_count] = slot;
        } else {
            store->listed[kept++] = slot;
        }
    }
    store->listed_count = kept;
}

void fh_object_store_sweep(fh_object_store *store, fh_tick tick) {
    if (store->listed_count > store->live_count) {
        vacate(store, tick, store->listed_count);
    }
}

fh_stored_object *fh_object_store_find(const fh_object_store *store, fh_object_id id,
                                       fh_error *error) {
    int slot = fh_object_slot(id);
    fh_stored_object *stored = slot >= 0 && slot < store->slot_count ? &store->slots[slot] : NULL;
    if (!stored || stored->object.id != id || stored->removed) {
        fh_error_set(error, FH_ERROR_NOT_FOUND, "there is no object %u", id);
        return NULL;
    }
    return stored;
}

/* What is done at a tick shows in the state after it. */
static bool change(const fh_match *match, fh_object_state *state, const int32_t *words,
                   size_t size) {
    if (state->version > 0 && memcmp(state->words, words, size) == 0) {
        return false;
    }
    fh_tick tick = match->tick + 1;
    if (state->version++ == 0 ||
        tick - state->changed > (fh_tick)fh_ticks_in_ms(match->def.tick_rate, LONGEST_PAUSE_MS)) {
        state->began = tick;
    }
    state->changed = tick;
    memcpy(state->words, words, size);
    return true;
}

static void store_words(fh_match *match, fh_stored_object *stored, const int32_t *words) {
    size_t size = fh_delta_bytes(&stored->type->exact);
    if (change(match, &stored->exact, words, size)) {
        int32_t shared[FH_MAX_RECORD_WORDS];
        fh_record_coarsen(stored->type, words, shared);
        change(match, &stored->shared, shared, size);
        fh_record_unpack(&match->catalog, stored->type, words, &stored->data);
        FH_SERVER_PROBE(match, object_changed, &stored->object, false);
    }
}

static bool check_new(const fh_object_store *store, const fh_new_object *object, fh_error *error) {
    const fh_match *match = store->match;
    const fh_event *cause = object->cause;
    if (cause && (fh_part_of(match->rules, cause->type)->kind != FH_KIND_EVENT ||
                  (object->owner && object->owner != cause->pawn))) {
        return fh_fail(error, FH_ERROR_INVALID, "an object's cause must be an event of its owner");
    }
    if (store->live_count == match->def.max_objects) {
        return fh_fail(error, FH_ERROR_LIMIT, "max_objects allows only %d objects",
                       match->def.max_objects);
    }
    return !object->owner || fh_match_find(match, object->owner, error);
}

/* There must be room. It gives the object its id and its data. */
static fh_stored_object *insert(fh_object_store *store, fh_object object,
                                const fh_record_type *type, const int32_t *words) {
    if (store->vacant_count == 0) {
        vacate(store, UINT64_MAX, 1); /* players will learn of its end from what takes its slot */
    }
    uint16_t slot = store->vacant[store->first_vacant];
    store->first_vacant = (store->first_vacant + 1) % store->slot_count;
    store->vacant_count--;
    store->listed[store->listed_count++] = slot;
    store->live_count++;
    FH_ASSERT(store->listed_count + store->vacant_count == store->slot_count);

    fh_stored_object *stored = &store->slots[slot];
    object.id = stored->object.id ? stored->object.id + (1U << FH_OBJECT_SLOT_BITS) : slot + 1U;
    object.data = &stored->data;
    *stored = (fh_stored_object){object, type, .born = store->match->tick};
    memcpy(stored->birth, words, fh_delta_bytes(&type->exact));
    store_words(store->match, stored, words);
    return stored;
}

fh_object_id fh_object_store_add(fh_object_store *store, const fh_new_object *object,
                                 fh_error *error) {
    fh_match *match = store->match;
    const fh_record_type *type = fh_catalog_object(&match->catalog, object->type, error);
    fh_sim_object stepped = {.owner = object->cause ? object->cause->pawn : object->owner};
    if (!type || !check_new(store, object, error) ||
        !fh_record_pack(&match->catalog, type, object->data, stepped.state.words, error)) {
        return 0;
    }
    stepped.state.type = type->index;
    stepped.previous = stepped.state;
    if (type->has_step && !fh_list_push(&match->sim.objects, &stepped, error)) {
        return 0;
    }
    fh_object added = {.type = object->type, .owner = stepped.owner};
    if (object->cause) {
        added.cause = object->cause->type;
        added.occurrence = object->cause->occurrence;
    }
    fh_object_id id = insert(store, added, type, stepped.state.words)->object.id;
    if (type->has_step) {
        fh_sim_object_at(&match->sim, match->sim.objects.count - 1)->id = id;
    }
    return id;
}

bool fh_object_store_set(fh_object_store *store, fh_stored_object *stored, const void *data,
                         fh_error *error) {
    int32_t words[FH_MAX_RECORD_WORDS];
    if (!fh_record_pack(&store->match->catalog, stored->type, data, words, error)) {
        return false;
    }
    store_words(store->match, stored, words);
    return true;
}

void fh_object_store_remove(fh_object_store *store, fh_stored_object *stored) {
    FH_ASSERT(!stored->removed);
    stored->removed = true;
    stored->exact.changed = stored->shared.changed = store->match->tick + 1;
    store->live_count--;
    FH_SERVER_PROBE(store->match, object_changed, &stored->object, true);
}

void fh_object_store_leave_level(fh_object_store *store) {
    for (int i = 0; i < store->listed_count; i++) {
        fh_stored_object *stored = &store->slots[store->listed[i]];
        if (!stored->removed && stored->type->place >= 0) {
            fh_object_store_remove(store, stored);
        }
    }
    store->match->sim.objects.count = 0;
    fh_object_store_sweep(store, UINT64_MAX);
}

/* ---- Those that have a step ---- */

/* Not at once, so that a snapshot always holds a player's objects as a tick left them. */
void fh_object_store_begin_tick(fh_object_store *store) {
    fh_match *match = store->match;
    for (int i = 0; i < match->sim.objects.count; i++) {
        fh_sim_object *object = fh_sim_object_at(&match->sim, i);
        const fh_stored_object *stored = fh_object_store_find(store, object->id, NULL);
        size_t size = stored ? fh_delta_bytes(&stored->type->exact) : 0;
        if (object->is_removed ||
            (stored && memcmp(object->state.words, stored->exact.words, size) == 0)) {
            continue;
        }
        if (stored) {
            memcpy(object->state.words, stored->exact.words, size);
        }
        object->is_removed = !stored;
        fh_match_pawn *owner =
            object->is_predicted ? fh_match_find(match, object->owner, NULL) : NULL;
        if (owner) {
            owner->sim.disturbed_until = match->tick + 1;
        }
    }
}

/* An event is news even of an object that has not changed. */
static void mark_changed(const fh_match *match, fh_object_state *state) {
    state->version++;
    state->changed = match->tick + 1;
}

void fh_object_store_commit(fh_object_store *store, const fh_sim_object *object) {
    fh_match *match = store->match;
    fh_stored_object *stored = fh_object_store_find(store, object->id, NULL);
    if (!stored) {
        return;
    }
    store_words(match, stored, object->state.words);
    for (int i = 0; i < object->event_count; i++) {
        stored->events[stored->event_count++ % FH_MAX_OBJECT_EVENTS] =
            (fh_timed_event){match->tick, object->events[i]};
        mark_changed(match, &stored->exact);
        if (!fh_rules_event(match->rules, object->events[i].type)->owner_only) {
            mark_changed(match, &stored->shared);
        }
    }
    if (object->is_removed) {
        fh_object_store_remove(store, stored);
    }
}

fh_object_id fh_object_store_admit(fh_object_store *store, const fh_sim_object *object) {
    const fh_match *match = store->match;
    if (store->live_count == match->def.max_objects) {
        return 0;
    }
    fh_stored_object *stored =
        insert(store, fh_stepped_view(match->rules, 0, object->owner, &object->state),
               &match->catalog.objects.items[object->state.type], object->state.words);
    stored->is_predicted = object->is_predicted;
    stored->born++; /* the tick that is under way made it */
    return stored->object.id;
}

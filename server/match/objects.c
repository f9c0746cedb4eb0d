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

/* Of the removed ones, the first `most`. */
static void vacate(fh_object_store *store, int most) {
    int kept = 0;
    for (int i = 0; i < store->listed_count; i++) {
        uint16_t slot = store->listed[i];
        if (store->slots[slot].removed && most-- > 0) {
            store->vacant[(store->first_vacant + store->vacant_count++) % store->slot_count] = slot;
        } else {
            store->listed[kept++] = slot;
        }
    }
    store->listed_count = kept;
}

void fh_object_store_sweep(fh_object_store *store) {
    if (store->listed_count > store->live_count) {
        vacate(store, store->listed_count);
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

fh_object_id fh_object_store_add(fh_object_store *store, const fh_new_object *object,
                                 fh_error *error) {
    const fh_catalog *catalog = &store->match->catalog;
    const fh_record_type *type = fh_catalog_object(catalog, object->type, error);
    int32_t words[FH_MAX_RECORD_WORDS];
    if (!type || !check_new(store, object, error) ||
        !fh_record_pack(catalog, type, object->data, words, error)) {
        return 0;
    }
    if (store->vacant_count == 0) {
        vacate(store, 1); /* players will learn of its end from what takes its slot */
    }
    uint16_t slot = store->vacant[store->first_vacant];
    store->first_vacant = (store->first_vacant + 1) % store->slot_count;
    store->vacant_count--;
    store->listed[store->listed_count++] = slot;
    store->live_count++;
    FH_ASSERT(store->listed_count + store->vacant_count == store->slot_count);

    fh_stored_object *stored = &store->slots[slot];
    fh_object_id id =
        stored->object.id ? stored->object.id + (1U << FH_OBJECT_SLOT_BITS) : slot + 1U;
    *stored = (fh_stored_object){{id, object->type, &stored->data, object->owner}, type};
    if (object->cause) {
        stored->object.owner = object->cause->pawn;
        stored->object.cause = object->cause->type;
        stored->object.occurrence = object->cause->occurrence;
    }
    store_words(store->match, stored, words);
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
    fh_object_store_sweep(store);
}

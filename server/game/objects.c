/* The server's objects. */
#include "server/game/internal.h"
#include "shared/base/report.h"
#include "shared/schema/registry.h"

#include <string.h>

/* Changes closer together than this are one movement, and are drawn as one. */
enum { LONGEST_PAUSE_MS = 100 };
/* An object that has not changed for a second is looked at only once in this many snapshots. */
enum { RESTING_SNAPSHOTS = 4 };

bool fh_store_create(fh_server *server) {
    fh_store *store = &server->game->store;
    store->slot_count = store->vacant_count = 2 * server->def.max_objects;
    size_t count = (size_t)store->slot_count;
    store->slots = fh_arena_take(&server->arena, count, sizeof *store->slots);
    store->vacant = fh_arena_take(&server->arena, count, sizeof *store->vacant);
    store->listed = fh_arena_take(&server->arena, count, sizeof *store->listed);
    server->game->due = fh_arena_take(&server->arena, count, sizeof(fh_due_object));
    store->summaries = fh_arena_take(&server->arena, count, sizeof *store->summaries);
    for (size_t i = 0; store->vacant && i < count; i++) {
        store->vacant[i] = (uint16_t)i;
    }
    return store->slots && store->vacant && store->listed && store->summaries && server->game->due;
}

void fh_store_summarise(fh_server *server) {
    fh_store *store = &server->game->store;
    store->summary_count = 0;
    for (int i = 0; i < store->listed_count; i++) {
        uint16_t slot = store->listed[i];
        const fh_entity *entity = &store->slots[slot];
        bool rests = !entity->removed &&
                     entity->exact.changed + (fh_tick)server->def.tick_rate < server->tick;
        if (rests && (server->sequence + slot) % RESTING_SNAPSHOTS != 0) {
            continue;
        }
        fh_object_summary summary = {
            .reach = INFINITY, entity->object.owner, slot, rests ? RESTING_SNAPSHOTS : 1};
        if (entity->type->place >= 0) {
            const int32_t *at = &entity->exact.words[entity->type->place];
            float reach = entity->object.type->view_distance;
            summary.position = (fh_point){at[0], at[1], at[2]};
            summary.reach = reach > 0 ? reach : server->def.view_distance;
        }
        store->summaries[store->summary_count++] = summary;
    }
}

/* Of the removed ones, the first `most`. */
static void vacate(fh_store *store, int most) {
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

void fh_store_sweep(fh_store *store) {
    if (store->listed_count > store->live_count) {
        vacate(store, store->listed_count);
    }
}

static fh_entity *find(const fh_server *server, fh_object_id id, fh_error *error) {
    const fh_store *store = &server->game->store;
    int slot = fh_object_slot(id);
    fh_entity *entity = slot >= 0 && slot < store->slot_count ? &store->slots[slot] : NULL;
    if (!entity || entity->object.id != id || entity->removed) {
        fh_error_set(error, FH_ERROR_NOT_FOUND, "there is no object %u", id);
        return NULL;
    }
    return entity;
}

/* What is done at a tick shows in the state after it. */
static bool change(const fh_server *server, fh_aspect *aspect, const int32_t *words, size_t size) {
    if (aspect->version > 0 && memcmp(aspect->words, words, size) == 0) {
        return false;
    }
    fh_tick tick = server->tick + 1;
    if (aspect->version++ == 0 ||
        tick - aspect->changed > (fh_tick)fh_ticks_in_ms(server->def.tick_rate, LONGEST_PAUSE_MS)) {
        aspect->began = tick;
    }
    aspect->changed = tick;
    memcpy(aspect->words, words, size);
    return true;
}

static void store_words(fh_server *server, fh_entity *entity, const int32_t *words) {
    size_t size = fh_delta_bytes(&entity->type->exact);
    if (change(server, &entity->exact, words, size)) {
        int32_t shared[FH_MAX_RECORD_WORDS];
        fh_record_coarsen(entity->type, words, shared);
        change(server, &entity->shared, shared, size);
        fh_record_unpack(&server->game->catalog, entity->type, words, &entity->data);
        FH_PROBE(server, object_changed, &entity->object, false);
    }
}

static bool check_new(const fh_server *server, const fh_new_object *object, fh_error *error) {
    const fh_event *cause = object->cause;
    if (cause && (fh_part_of(server->rules, cause->type)->kind != FH_KIND_EVENT ||
                  (object->owner && object->owner != cause->pawn))) {
        return fh_fail(error, FH_ERROR_INVALID, "an object's cause must be an event of its owner");
    }
    if (server->game->store.live_count == server->def.max_objects) {
        return fh_fail(error, FH_ERROR_LIMIT, "max_objects allows only %d objects",
                       server->def.max_objects);
    }
    return !object->owner || fh_match_pawn_find(server, object->owner, error);
}

fh_object_id fh_server_add_object(fh_server *server, const fh_new_object *object, fh_error *error) {
    const fh_catalog *catalog = &server->game->catalog;
    const fh_record_type *type = fh_catalog_object(catalog, object->type, error);
    int32_t words[FH_MAX_RECORD_WORDS];
    if (!type || !check_new(server, object, error) ||
        !fh_record_pack(catalog, type, object->data, words, error)) {
        return 0;
    }
    fh_store *store = &server->game->store;
    if (store->vacant_count == 0) {
        vacate(store, 1); /* players will learn of its end from what takes its slot */
    }
    uint16_t slot = store->vacant[store->first_vacant];
    store->first_vacant = (store->first_vacant + 1) % store->slot_count;
    store->vacant_count--;
    store->listed[store->listed_count++] = slot;
    store->live_count++;

    fh_entity *entity = &store->slots[slot];
    fh_object_id id =
        entity->object.id ? entity->object.id + (1U << FH_OBJECT_SLOT_BITS) : slot + 1U;
    *entity = (fh_entity){{id, object->type, &entity->data, object->owner}, type};
    if (object->cause) {
        entity->object.owner = object->cause->pawn;
        entity->object.cause = object->cause->type;
        entity->object.occurrence = object->cause->occurrence;
    }
    store_words(server, entity, words);
    return id;
}

bool fh_server_set_object(fh_server *server, fh_object_id id, const void *data, fh_error *error) {
    fh_entity *entity = find(server, id, error);
    int32_t words[FH_MAX_RECORD_WORDS];
    if (!entity || !fh_record_pack(&server->game->catalog, entity->type, data, words, error)) {
        return false;
    }
    store_words(server, entity, words);
    return true;
}

bool fh_server_remove_object(fh_server *server, fh_object_id id, fh_error *error) {
    fh_entity *entity = find(server, id, error);
    if (entity) {
        entity->removed = true;
        entity->exact.changed = entity->shared.changed = server->tick + 1;
        server->game->store.live_count--;
        FH_PROBE(server, object_changed, &entity->object, true);
    }
    return entity != NULL;
}

void fh_game_change_level(fh_server *server) {
    fh_store *store = &server->game->store;
    for (int i = 0; i < store->listed_count; i++) {
        const fh_entity *entity = &store->slots[store->listed[i]];
        if (entity->type->place >= 0) {
            fh_server_remove_object(server, entity->object.id, NULL);
        }
    }
    fh_store_sweep(store);
}

bool fh_server_object(const fh_server *server, fh_object_id id, fh_object *object) {
    const fh_entity *entity = find(server, id, NULL);
    if (entity) {
        *object = entity->object;
    }
    return entity != NULL;
}

int fh_server_objects(const fh_server *server, const fh_object_type *type, fh_object *objects,
                      int capacity) {
    const fh_store *store = &server->game->store;
    int count = 0;
    for (int i = 0; i < store->listed_count && count < capacity; i++) {
        const fh_entity *entity = &store->slots[store->listed[i]];
        if (!entity->removed && (!type || entity->object.type == type)) {
            objects[count++] = entity->object;
        }
    }
    return count;
}

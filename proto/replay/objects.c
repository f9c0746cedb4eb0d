#include "proto/replay/objects.h"

#include "shared/base/report.h"
#include "shared/schema/table.h"

#include <foothold/replay.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct live_object {
    fh_object object;
    const fh_translated_type *type;
    int32_t before[FH_MAX_RECORD_WORDS], after[FH_MAX_RECORD_WORDS]; /* its last change */
    fh_tick changed;
    bool is_moving; /* it changed in the step before that too; a lone change is drawn as a jump */
    fh_record_memory data;
} live_object;

static live_object *live_at(const fh_replay_objects *self, int index) {
    return (live_object *)self->live.items + index;
}

/* The entry's struct, which lasts for the tick. */
static void *keep_data(fh_replay_objects *self, const fh_translated_type *type,
                       const int32_t *words, fh_error *error) {
    if (self->news.count + self->messages.count == FH_MAX_REPLAY_TICK_ENTRIES) {
        fh_error_set(error, FH_ERROR_LIMIT, "a tick has over %d messages and news of objects",
                     FH_MAX_REPLAY_TICK_ENTRIES);
        return NULL;
    }
    void *data = fh_arena_take(&self->memory, 1, type->table->size);
    if (!data) {
        (void)fh_fail_memory(error);
        return NULL;
    }
    fh_table_unpack(self->translation->rules, type->table, words, data);
    return data;
}

static bool add_news(fh_replay_objects *self, const live_object *live, fh_object_news news,
                     fh_error *error) {
    fh_replay_object_news added = {live->object, news};
    added.object.data = keep_data(self, live->type, live->after, error);
    return added.object.data && fh_list_push(&self->news, &added, error);
}

static bool add_message(fh_replay_objects *self, const fh_entry *entry, fh_error *error) {
    const fh_translated_type *type = &self->translation->messages[entry->type_index];
    const fh_message_type *def = type->def;
    size_t size = entry->size < def->max_bytes ? entry->size : def->max_bytes;
    char *bytes = fh_arena_take(&self->memory, size + 1, 1);
    if (!bytes) {
        return fh_fail_memory(error);
    }
    memcpy(bytes, entry->bytes, size);
    int32_t words[FH_MAX_RECORD_WORDS];
    fh_word_map_apply(&type->map, entry->words, words);
    fh_replay_message added = {
        {def, keep_data(self, type, words, error), bytes, size, entry->from, entry->stamp},
        entry->to};
    return added.message.data && fh_list_push(&self->messages, &added, error);
}

static void remove_live(fh_replay_objects *self, int slot) {
    int place = self->place_of_slot[slot];
    live_object *last = live_at(self, --self->live.count);
    self->place_of_slot[fh_object_slot(last->object.id)] = place;
    self->place_of_slot[slot] = 0;
    memmove(live_at(self, place - 1), last, sizeof *last);
}

static bool apply_to_object(fh_replay_objects *self, const fh_entry *entry, bool tells,
                            fh_error *error) {
    const fh_translated_type *type = &self->translation->objects[entry->type_index];
    int slot = fh_object_slot(entry->object);
    bool has_slot = slot >= 0 && slot < FH_OBJECT_SLOTS;
    live_object *live =
        has_slot && self->place_of_slot[slot] ? live_at(self, self->place_of_slot[slot] - 1) : NULL;
    if (live ? live->object.id != entry->object || live->type != type
             : !has_slot || entry->kind == FH_ENTRY_REMOVAL || self->live.count == FH_MAX_OBJECTS) {
        return fh_fail(error, FH_ERROR_INVALID,
                       "its record of object %" PRIu32 " at tick %" PRIu64 " is damaged",
                       entry->object, entry->tick);
    }
    if (!live) {
        live_object added = {{entry->object, type->def, NULL, entry->owner,
                              fh_translate_event_name(self->translation, entry->cause),
                              entry->occurrence},
                             type,
                             .changed = entry->tick};
        fh_word_map_apply(&type->map, entry->words, added.after);
        if (!fh_list_push(&self->live, &added, error)) {
            return false;
        }
        self->place_of_slot[slot] = self->live.count;
        return !tells || add_news(self, &added, FH_OBJECT_APPEARED, error);
    }
    if (entry->tick != live->changed) {
        memcpy(live->before, live->after, sizeof live->before);
        live->is_moving = entry->tick == live->changed + 1;
        live->changed = entry->tick;
    }
    fh_word_map_apply(&type->map, entry->words, live->after);
    if (entry->kind != FH_ENTRY_REMOVAL) {
        return true;
    }
    bool is_told = !tells || add_news(self, live, FH_OBJECT_REMOVED, error);
    remove_live(self, slot);
    return is_told;
}

static bool list_shown(fh_replay_objects *self, fh_error *error) {
    for (int i = 0; i < self->live.count; i++) {
        live_object *live = live_at(self, i);
        live->object.data = &live->data;
        if (!fh_list_push(&self->shown, &live->object, error)) {
            return false;
        }
    }
    return true;
}

bool fh_replay_objects_advance(fh_replay_objects *objects, fh_tick tick, bool skips,
                               fh_error *error) {
    if (tick < objects->end_tick) {
        fh_journal_rewind(objects->journal);
        memset(objects->place_of_slot, 0, sizeof objects->place_of_slot);
        objects->live.count = 0;
        skips = true;
    }
    fh_arena_free(&objects->memory);
    objects->shown.count = objects->news.count = objects->messages.count = 0;
    /* After a failure, whichever tick comes next starts again. */
    objects->end_tick = UINT64_MAX;
    for (fh_entry entry; fh_journal_next(objects->journal, tick, &entry, error);) {
        bool tells = !skips || entry.tick == tick;
        if (entry.kind == FH_ENTRY_MESSAGE ? tells && !add_message(objects, &entry, error)
                                           : !apply_to_object(objects, &entry, tells, error)) {
            return false;
        }
    }
    if (error->status != FH_OK) {
        return false;
    }
    objects->end_tick = tick + 1;
    return list_shown(objects, error);
}

void fh_replay_objects_blend(fh_replay_objects *objects, float share) {
    for (int i = 0; i < objects->live.count; i++) {
        live_object *live = live_at(objects, i);
        int32_t words[FH_MAX_RECORD_WORDS];
        bool is_between = share < 1 && live->is_moving && live->changed + 1 == objects->end_tick;
        if (is_between) {
            fh_words_blend(live->type->map.to, live->before, live->after, share, words);
        }
        fh_table_unpack(objects->translation->rules, live->type->table,
                        is_between ? words : live->after, &live->data);
    }
}

void fh_replay_objects_free(fh_replay_objects *objects) {
    free(objects->shown.items);
    free(objects->news.items);
    free(objects->messages.items);
    free(objects->live.items);
    fh_arena_free(&objects->memory);
}

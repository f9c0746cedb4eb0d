#include "proto/replay/translation.h"

#include "shared/base/report.h"
#include "shared/math/round.h"
#include "shared/schema/table.h"

#include <float.h>
#include <string.h>

/* ---- Words ---- */

/* The same place is tried first, since two blocks of different kinds may share a name. */
static bool map_words(fh_arena *memory, fh_layout from, fh_layout to, fh_word_map *map) {
    *map = (fh_word_map){from, to, fh_arena_take(memory, (size_t)to.count, sizeof(int))};
    for (int i = 0; map->sources && i < to.count; i++) {
        map->sources[i] = fh_layout_find(from, to.words[i].name, i);
    }
    return map->sources;
}

static int32_t convert(const fh_word *from, const fh_word *to, int32_t word) {
    if (from->kind == to->kind && from->step == to->step && to->kind != FH_WORD_FLOAT) {
        return fh_clamp_int(word, to->min, to->max);
    }
    double value = fh_word_value(from, word);
    float number = fabs(value) <= FLT_MAX ? (float)value : 0;
    if (to->kind == FH_WORD_FLOAT) {
        memcpy(&word, &number, sizeof word);
        return word;
    }
    if (to->kind == FH_WORD_ANGLE) {
        return fh_angle_word(number);
    }
    return number == 0 ? 0
                       : fh_round_within(to->kind == FH_WORD_NUMBER ? value / to->step : value,
                                         to->min, to->max);
}

void fh_word_map_apply(const fh_word_map *map, const int32_t *from, int32_t *to) {
    for (int i = 0; i < map->to.count; i++) {
        int source = map->sources[i];
        to[i] = source < 0 || from[source] == 0
                    ? 0
                    : convert(&map->from.words[source], &map->to.words[i], from[source]);
    }
}

/* ---- Types ---- */

/* NULL if the rules have none. */
static const fh_part *find_part(const fh_rules *rules, fh_kind kind, const char *name) {
    for (int i = 0; i < rules->kind_count[kind]; i++) {
        if (strcmp(fh_part_at(rules, kind, i)->name, name) == 0) {
            return fh_part_at(rules, kind, i);
        }
    }
    return NULL;
}

static bool match_modes_and_tags(fh_translation *self) {
    fh_names modes = self->schema->modes, tags = self->schema->tags;
    fh_mode *stand_ins = fh_arena_take(&self->memory, (size_t)modes.count, sizeof *stand_ins);
    self->modes = fh_arena_take(&self->memory, (size_t)modes.count, sizeof(fh_mode *));
    self->tags = fh_arena_take(&self->memory, (size_t)tags.count, sizeof *self->tags);
    if (!stand_ins || !self->modes || !self->tags) {
        return false;
    }
    for (int i = 0; i < modes.count; i++) {
        const fh_part *part = find_part(self->rules, FH_KIND_MODE, modes.names[i]);
        stand_ins[i].name = modes.names[i];
        self->modes[i] = part ? part->def : &stand_ins[i];
    }
    for (int i = 0; i < tags.count; i++) {
        const fh_part *part = find_part(self->rules, FH_KIND_TAG, tags.names[i]);
        self->tags[i] = part ? UINT64_C(1) << part->index : 0;
    }
    return true;
}

static bool is_coordinate(const fh_word *word) {
    return word->kind == FH_WORD_NUMBER && word->step == 1.0F / FH_GRID &&
           word->min == -FH_MAX_COORDINATE && word->max == FH_MAX_COORDINATE;
}

/* The words of the first point, or none. */
static fh_layout place_in(fh_layout layout) {
    for (int i = 0; i + 3 <= layout.count; i++) {
        const fh_word *words = &layout.words[i];
        if (is_coordinate(words) && is_coordinate(words + 1) && is_coordinate(words + 2)) {
            return (fh_layout){words, 3};
        }
    }
    return (fh_layout){0};
}

/* Returns the layout of the stand-in's table. Its `def` is NULL if memory runs out. */
static fh_layout make_stand_in(fh_arena *memory, fh_kind kind, const char *name, fh_layout recorded,
                               fh_translated_type *type) {
    static const fh_field position = {"position", FH_FIELD_POINT, .flags = FH_FIELD_SHARED};
    static const fh_table empty, placed = {sizeof(fh_point), &position, 1};
    fh_layout place = kind == FH_KIND_OBJECT ? place_in(recorded) : (fh_layout){0};
    type->table = place.count > 0 ? &placed : &empty;
    if (kind == FH_KIND_OBJECT) {
        fh_object_type def = {name, *type->table};
        type->def = fh_arena_copy(memory, &def, 1, sizeof def);
    } else if (kind == FH_KIND_MESSAGE) {
        fh_message_type def = {name, .max_bytes = FH_MAX_MESSAGE_BYTES};
        type->def = fh_arena_copy(memory, &def, 1, sizeof def);
    } else {
        fh_event_type def = {name};
        type->def = fh_arena_copy(memory, &def, 1, sizeof def);
    }
    return place;
}

static fh_layout use_part(const fh_translation *self, const fh_part *part,
                          fh_translated_type *type) {
    type->def = part->def;
    type->table = part->table;
    if (part->kind == FH_KIND_EVENT) {
        return fh_event_layout(self->rules, part->index);
    }
    const fh_catalog *catalog = &self->catalog;
    const fh_record_types *types =
        part->kind == FH_KIND_OBJECT ? &catalog->objects : &catalog->messages;
    return types->items[part->index].exact.layout;
}

static fh_translated_type *match_types(fh_translation *self, fh_kind kind, const char *const *names,
                                       const fh_layout *layouts, int count) {
    fh_translated_type *types = fh_arena_take(&self->memory, (size_t)count, sizeof *types);
    for (int i = 0; types && i < count; i++) {
        const fh_part *part = find_part(self->rules, kind, names[i]);
        fh_layout to = part ? use_part(self, part, &types[i])
                            : make_stand_in(&self->memory, kind, names[i], layouts[i], &types[i]);
        if (!types[i].def || !map_words(&self->memory, layouts[i], to, &types[i].map)) {
            return NULL;
        }
    }
    return types;
}

bool fh_translation_init(fh_translation *translation, const fh_journal *journal, fh_error *error) {
    const fh_rules *rules = translation->rules;
    const fh_schema *schema = translation->schema;
    fh_arena *memory = &translation->memory;
    if (!fh_catalog_init(&translation->catalog, rules, error)) {
        return false;
    }
    const fh_stored_types *objects = &journal->objects, *messages = &journal->messages;
    translation->events = match_types(translation, FH_KIND_EVENT, schema->events.names,
                                      schema->event_data, schema->events.count);
    translation->objects =
        match_types(translation, FH_KIND_OBJECT, objects->names, objects->layouts, objects->count);
    translation->messages = match_types(translation, FH_KIND_MESSAGE, messages->names,
                                        messages->layouts, messages->count);
    return (translation->events && translation->objects && translation->messages &&
            match_modes_and_tags(translation) &&
            map_words(memory, schema->state, fh_state_layout(rules), &translation->state) &&
            map_words(memory, schema->command, fh_command_layout(rules), &translation->command)) ||
           fh_fail_memory(error);
}

void fh_translation_free(fh_translation *translation) {
    fh_catalog_free(&translation->catalog);
    fh_arena_free(&translation->memory);
}

/* ---- Using them ---- */

static int32_t recorded_word(const fh_translation *self, const fh_state *recorded, int word) {
    int source = self->state.sources[word];
    return source < 0 ? 0 : recorded->words[source];
}

const fh_mode *fh_translate_state(const fh_translation *translation, const fh_state *recorded,
                                  fh_state *state) {
    static const fh_mode unknown = {.name = "unknown"};
    const fh_schema *schema = translation->schema;
    fh_word_map_apply(&translation->state, recorded->words, state->words);
    int32_t index = recorded_word(translation, recorded, FH_CORE_WORD(mode));
    const fh_mode *mode =
        index >= 0 && index < schema->modes.count ? translation->modes[index] : &unknown;
    if (!translation->is_foreign) {
        return mode;
    }
    /* These words are indices into the rules that recorded them. */
    fh_core_state *core = &state->core;
    core->mode = fh_part_of(translation->rules, mode)->index;
    core->replaced_mode = core->next_mode = core->disabled_modes = core->more_disabled_modes = 0;
    memset(core->orders, 0, sizeof core->orders);
    uint64_t tags = 0;
    uint64_t had = fh_mask_of(recorded_word(translation, recorded, FH_CORE_WORD(tags)),
                              recorded_word(translation, recorded, FH_CORE_WORD(more_tags)));
    for (int i = 0; had && i < schema->tags.count; i++, had >>= 1) {
        tags |= had & 1 ? translation->tags[i] : 0;
    }
    fh_mask_store(tags, &core->tags, &core->more_tags);
    return mode;
}

const fh_event_type *fh_translate_event_name(const fh_translation *translation, const char *name) {
    fh_names events = translation->schema->events;
    for (int i = 0; *name && i < events.count; i++) {
        if (strcmp(events.names[i], name) == 0) {
            return translation->events[i].def;
        }
    }
    return NULL;
}

#include "shared/schema/stepped.h"

#include "shared/schema/registry.h"

#include <string.h>

_Static_assert(FH_MAX_PARTS_OF_A_KIND < FH_KEY_LAP >> 8, "a key has room for any type of event");

bool fh_rules_step_objects(const fh_rules *rules) {
    return rules->stepped_word_count > 0;
}

fh_layout fh_stepped_layout(const fh_rules *rules, int type) {
    const fh_part *part = fh_part_at(rules, FH_KIND_OBJECT, type);
    const fh_object_type *def = part->def;
    return (fh_layout){&rules->stepped_words[part->first], def && def->step ? part->count : 0};
}

fh_point fh_stepped_position(const fh_rules *rules, int type, const int32_t *words) {
    const int32_t *at = words + fh_part_at(rules, FH_KIND_OBJECT, type)->offset;
    return (fh_point){at[0], at[1], at[2]};
}

fh_object fh_stepped_view(const fh_rules *rules, fh_object_id id, fh_pawn_id owner,
                          const fh_stepped_state *state) {
    return (fh_object){.id = id,
                       .type = fh_part_at(rules, FH_KIND_OBJECT, state->type)->def,
                       .owner = owner,
                       .cause = fh_rules_event(rules, (state->key % FH_KEY_LAP >> 8) - 1),
                       .occurrence = (uint8_t)state->key};
}

bool fh_stepped_is_valid(const fh_rules *rules, const fh_stepped_state *state) {
    fh_layout layout = fh_stepped_layout(rules, state->type);
    return layout.count > 0 && fh_words_in_range(layout, state->words);
}

fh_difference fh_stepped_compare(const fh_rules *rules, const fh_stepped_state *first,
                                 const fh_stepped_state *second) {
    if (first->type != second->type) {
        return (fh_difference){"objects.type", first->type, second->type};
    }
    fh_difference found =
        fh_words_compare(fh_stepped_layout(rules, first->type), first->words, second->words);
    if (!found.field && first->key != second->key) {
        return (fh_difference){"objects.key", first->key, second->key};
    }
    if (!found.field && first->events != second->events) {
        return (fh_difference){"objects.events", first->events, second->events};
    }
    return found;
}

static int bits_of(const fh_rules *rules, const fh_stepped_state *state) {
    fh_layout layout = fh_stepped_layout(rules, state->type);
    int bits = FH_STEPPED_HEAD_BITS;
    for (int i = 0; i < layout.count; i++) {
        bits += layout.words[i].bits;
    }
    return bits;
}

static bool has_key(const fh_stepped_set *set, int32_t key) {
    for (int i = 0; i < set->count; i++) {
        if (set->items[i].key == key) {
            return true;
        }
    }
    return false;
}

bool fh_stepped_set_add(const fh_rules *rules, fh_stepped_set *set, fh_stepped_state *spawned) {
    int bits = bits_of(rules, spawned);
    for (int i = 0; i < set->count; i++) {
        bits += bits_of(rules, &set->items[i]);
    }
    int32_t key = spawned->key;
    while (has_key(set, key)) {
        key += FH_KEY_LAP;
    }
    if (set->count == FH_MAX_PREDICTED_OBJECTS || bits > 8 * FH_MAX_PREDICTED_OBJECT_BYTES ||
        key >> FH_KEY_BITS) {
        return false;
    }
    spawned->key = key;
    set->items[set->count++] = *spawned;
    return true;
}

size_t fh_size_with_stepped_set(const fh_rules *rules, size_t offset, size_t alignment) {
    const size_t set =
        fh_rules_step_objects(rules) ? sizeof(fh_stepped_set) : offsetof(fh_stepped_set, items);
    return (offset + set + alignment - 1) / alignment * alignment;
}

void fh_stepped_set_copy(fh_stepped_set *to, const fh_stepped_set *from) {
    to->count = from->count;
    memcpy(to->items, from->items, (size_t)from->count * sizeof *from->items);
}

fh_difference fh_stepped_set_compare(const fh_rules *rules, const fh_stepped_set *first,
                                     const fh_stepped_set *second) {
    if (first->count != second->count) {
        return (fh_difference){"objects.count", first->count, second->count};
    }
    fh_difference found = {0};
    for (int i = 0; i < first->count && !found.field; i++) {
        found = fh_stepped_compare(rules, &first->items[i], &second->items[i]);
    }
    return found;
}

/* Checking a part and giving it its id, words and memory. */
#include "shared/base/report.h"
#include "shared/math/round.h"
#include "shared/schema/settings.h"
#include "shared/schema/words.h"

#include <foothold/game.h>
#include <string.h>

static bool too_many(fh_error *error, int limit, const char *what) {
    return fh_fail(error, FH_ERROR_LIMIT, "there is room for only %d %s in all", limit, what);
}

static bool require(const fh_rules *rules, const void *def, fh_kind kind, fh_error *error) {
    return !def || fh_part_of(rules, def)->kind == kind ||
           fh_fail(error, FH_ERROR_NOT_FOUND, "register the %s \"%.40s\" first", fh_kind_name(kind),
                   fh_name_of(def));
}

static bool take_tags(const fh_rules *rules, fh_part *part, const fh_tag *const *tags,
                      fh_error *error) {
    for (int i = 0; i < FH_MAX_PART_TAGS; i++) {
        if (!require(rules, tags[i], FH_KIND_TAG, error)) {
            return false;
        }
        part->tags |= tags[i] ? UINT64_C(1) << fh_part_of(rules, tags[i])->index : 0;
    }
    return true;
}

static bool take_state_words(fh_rules *rules, int count, int *first, fh_error *error) {
    if (count > FH_MAX_STATE_WORDS - rules->state_word_count) {
        return too_many(error, FH_MAX_STATE_WORDS, "numbers in a pawn's state");
    }
    *first = rules->state_word_count;
    rules->state_word_count += count;
    return true;
}

static bool pack_defaults(const fh_rules *rules, const fh_block *block, int32_t *words,
                          fh_error *error) {
    const fh_block_memory zeros = {{0}};
    const fh_field *refused =
        fh_table_pack(rules, &block->table, block->defaults ? block->defaults : &zeros, words);
    return !refused ||
           fh_fail(error, FH_ERROR_INVALID,
                   "the default of \"%s\" is not finite, or not registered yet", refused->name);
}

static bool enter_state(fh_rules *rules, fh_part *part, fh_error *error) {
    if (!take_state_words(rules, part->count, &part->first, error)) {
        return false;
    }
    int word = part->first;
    for (int i = 0; i < part->table->field_count; i++) {
        const fh_field *field = &part->table->fields[i];
        fh_describe_field(part->name, field, &rules->state_words[word]);
        for (int j = 0; j < fh_field_word_count(field); j++, word++) {
            if (field->flags & FH_FIELD_TRANSIENT) {
                rules->transient_words[rules->transient_count++] = (uint16_t)word;
            }
        }
    }
    return pack_defaults(rules, part->def, &rules->spawn_words[part->first], error);
}

static bool enter_input(fh_rules *rules, fh_part *part, fh_error *error) {
    if (part->count > FH_MAX_INPUT_WORDS - rules->command_word_count) {
        return too_many(error, FH_MAX_INPUT_WORDS, "numbers in an input");
    }
    part->first = rules->command_word_count;
    for (int i = 0; i < part->table->field_count; i++) {
        const fh_field *field = &part->table->fields[i];
        int word = rules->command_word_count;
        fh_describe_field(part->name, field, &rules->command_words[word]);
        rules->command_word_count += fh_field_word_count(field);
        if (field->type == FH_FIELD_PRESS) {
            fh_press *press = &rules->presses[rules->press_count++];
            *press = (fh_press){word, .offset = part->offset + (int)field->offset};
            if (!take_state_words(rules, 1, &press->consumed_word, error)) {
                return false;
            }
            fh_describe_counter("presses", field->name, &rules->state_words[press->consumed_word]);
        }
    }
    return true;
}

static bool enter_settings(fh_rules *rules, fh_part *part, fh_error *error) {
    if (part->count > FH_MAX_SETTINGS - rules->setting_count) {
        return too_many(error, FH_MAX_SETTINGS, "settings");
    }
    part->first = rules->setting_count;
    for (int i = 0; i < part->table->field_count; i++) {
        const fh_field *field = &part->table->fields[i];
        for (int j = 0; j < part->first; j++) {
            if (!rules->settings[j].yields &&
                strcmp(rules->settings[j].field->name, field->name) == 0) {
                return fh_fail(error, FH_ERROR_INVALID, "there is already a setting \"%s\"",
                               field->name);
            }
        }
        rules->settings[rules->setting_count++] = (fh_setting_slot){field, part->offset};
    }
    return pack_defaults(rules, part->def, &rules->default_settings[part->first], error);
}

static bool enter_block(fh_rules *rules, fh_part *part, fh_error *error) {
    const size_t alignment = _Alignof(max_align_t);
    part->table = &((const fh_block *)part->def)->table;
    part->offset = rules->block_bytes[part->kind];
    if (part->table->size > (size_t)(FH_MAX_BLOCK_BYTES - part->offset)) {
        return too_many(error, FH_MAX_BLOCK_BYTES, "bytes of such structs");
    }
    rules->block_bytes[part->kind] +=
        (int)((part->table->size + alignment - 1) / alignment * alignment);
    if (!fh_table_check(part->table, part->kind, &part->count, error) ||
        !fh_table_check_defaults(part->table, ((const fh_block *)part->def)->defaults, error)) {
        return false;
    }
    if (part->kind == FH_KIND_STATE) {
        return enter_state(rules, part, error);
    }
    return part->kind == FH_KIND_INPUT ? enter_input(rules, part, error)
                                       : enter_settings(rules, part, error);
}

static bool enter_data(fh_rules *rules, fh_part *part, const fh_table *data, fh_error *error) {
    part->table = data;
    if (!fh_table_check(data, part->kind, &part->count, error)) {
        return false;
    }
    if (part->count > FH_MAX_DATA_WORDS || data->size > FH_MAX_DATA_BYTES) {
        return fh_fail(error, FH_ERROR_LIMIT, "its data may hold %d numbers in %d bytes at most",
                       FH_MAX_DATA_WORDS, FH_MAX_DATA_BYTES);
    }
    fh_widen_order_data(rules, data);
    return true;
}

static bool enter_record(fh_part *part, const fh_table *table, fh_error *error) {
    part->table = table;
    return fh_table_check(table, part->kind, &part->count, error) &&
           ((part->count <= FH_MAX_RECORD_WORDS && table->size <= FH_MAX_RECORD_BYTES) ||
            fh_fail(error, FH_ERROR_LIMIT, "it may hold %d numbers in %d bytes at most",
                    FH_MAX_RECORD_WORDS, FH_MAX_RECORD_BYTES));
}

static void describe_table(fh_word *words, const fh_part *part) {
    for (int i = 0; i < part->table->field_count; i++) {
        fh_describe_field(part->name, &part->table->fields[i], words);
        words += fh_field_word_count(&part->table->fields[i]);
    }
}

static bool enter_step(fh_rules *rules, fh_part *part, fh_error *error) {
    const fh_field *field = part->table->fields;
    for (int left = part->table->field_count; left > 0 && field->type != FH_FIELD_POINT; left--) {
        part->offset += fh_field_word_count(field++);
    }
    if (part->offset == part->count) {
        return fh_fail(error, FH_ERROR_INVALID, "with a step, it needs an FH_FIELD_POINT");
    }
    if (part->count > FH_MAX_STEPPED_WORDS - rules->stepped_word_count) {
        return too_many(error, FH_MAX_STEPPED_WORDS, "numbers in types of object with a step");
    }
    part->first = rules->stepped_word_count;
    rules->stepped_word_count += part->count;
    describe_table(&rules->stepped_words[part->first], part);
    return true;
}

static bool enter_object(fh_rules *rules, fh_part *part, fh_error *error) {
    const fh_object_type *type = part->def;
    if (!(type->view_distance >= 0 && type->priority >= 0 &&
          fh_is_finite(type->view_distance + type->priority))) {
        return fh_fail(error, FH_ERROR_INVALID, "view_distance and priority must be 0 or more");
    }
    return enter_record(part, &type->table, error) &&
           (!type->step || enter_step(rules, part, error));
}

static bool enter_message(fh_part *part, fh_error *error) {
    const fh_message_type *type = part->def;
    if (type->max_bytes > FH_MAX_MESSAGE_BYTES) {
        return fh_fail(error, FH_ERROR_LIMIT, "max_bytes may be %d at most", FH_MAX_MESSAGE_BYTES);
    }
    return enter_record(part, &type->table, error);
}

static bool enter_event(fh_rules *rules, fh_part *part, fh_error *error) {
    part->table = &((const fh_event_type *)part->def)->data;
    if (!fh_table_check(part->table, part->kind, &part->count, error) ||
        !take_state_words(rules, 1, &part->first, error)) {
        return false;
    }
    if (part->count > FH_MAX_EVENT_WORDS || part->table->size > FH_MAX_EVENT_BYTES) {
        return fh_fail(error, FH_ERROR_LIMIT, "its data may hold %d numbers in %d bytes at most",
                       FH_MAX_EVENT_WORDS, FH_MAX_EVENT_BYTES);
    }
    describe_table(rules->event_words[part->index], part);
    fh_describe_counter("events", part->name, &rules->state_words[part->first]);
    return true;
}

static bool goes_before(const fh_transition *newer, const fh_transition *older) {
    if ((newer->from != NULL) != (older->from != NULL)) {
        return newer->from != NULL;
    }
    return newer->priority >= older->priority;
}

static bool enter_transition(fh_rules *rules, fh_part *part, fh_error *error) {
    const fh_transition *transition = part->def;
    uint16_t *order = rules->transition_order;
    int place = part->index;
    for (; place > 0 && goes_before(transition, rules->parts[order[place - 1]].def); place--) {
        order[place] = order[place - 1];
    }
    order[place] = (uint16_t)(part - rules->parts);
    part->to = (uint16_t)(fh_part_of(rules, transition->to) - rules->parts);
    return require(rules, transition->from, FH_KIND_MODE, error) &&
           require(rules, transition->to, FH_KIND_MODE, error);
}

static bool check_curve(const fh_curve *curve, fh_error *error) {
    bool is_valid = curve->samples && curve->sample_count >= 2;
    for (int i = 0; is_valid && i < curve->sample_count; i++) {
        is_valid =
            fh_is_finite_vec(curve->samples[i]) && (!curve->yaws || fh_is_finite(curve->yaws[i]));
    }
    return is_valid || fh_fail(error, FH_ERROR_INVALID, "it needs two or more finite samples");
}

static bool enter_preset(fh_rules *rules, fh_part *part, fh_error *error) {
    const fh_preset *preset = part->def;
    part->first = rules->preset_value_count;
    for (; part->count < preset->setting_count; part->count++) {
        if (rules->preset_value_count == FH_MAX_PRESET_VALUES) {
            return too_many(error, FH_MAX_PRESET_VALUES, "values in presets");
        }
        if (!fh_setting_parse(rules, preset->settings[part->count],
                              &rules->preset_values[rules->preset_value_count++], error)) {
            return false;
        }
    }
    return true;
}

static bool enter_by_kind(fh_rules *rules, fh_part *part, fh_error *error) {
    const fh_move *move = part->def;
    const fh_modifier *modifier = part->def;
    switch (part->kind) {
    case FH_KIND_STATE:
    case FH_KIND_INPUT:
    case FH_KIND_SETTINGS:
        return enter_block(rules, part, error);
    case FH_KIND_TAG:
        fh_widen_mask(rules, part);
        return part->index < FH_MAX_TAGS || too_many(error, FH_MAX_TAGS, "tags");
    case FH_KIND_EVENT:
        return enter_event(rules, part, error);
    case FH_KIND_MODE:
        fh_widen_mask(rules, part);
        return (part->index < FH_MAX_MODES || too_many(error, FH_MAX_MODES, "modes")) &&
               take_tags(rules, part, ((const fh_mode *)part->def)->tags, error);
    case FH_KIND_TRANSITION:
        return enter_transition(rules, part, error);
    case FH_KIND_MOVE:
        return enter_data(rules, part, &move->data, error) &&
               take_tags(rules, part, move->tags, error);
    case FH_KIND_MODIFIER:
        return enter_data(rules, part, &modifier->data, error) &&
               take_tags(rules, part, modifier->tags, error);
    case FH_KIND_EFFECT:
        return enter_data(rules, part, &((const fh_effect *)part->def)->data, error);
    case FH_KIND_CURVE:
        return check_curve(part->def, error);
    case FH_KIND_PRESET:
        return enter_preset(rules, part, error);
    case FH_KIND_OBJECT:
        return enter_object(rules, part, error);
    case FH_KIND_MESSAGE:
        return enter_message(part, error);
    default:
        return true;
    }
}

static void yield_name(fh_rules *rules, fh_kind kind, const char *name) {
    for (int i = 0; i < rules->kind_count[kind]; i++) {
        fh_part *part = &rules->parts[rules->of_kind[kind][i]];
        if (!part->spare_name || strcmp(part->name, name) != 0) {
            continue;
        }
        part->name = part->spare_name;
        if (kind == FH_KIND_EVENT) {
            fh_describe_counter("events", part->name, &rules->state_words[part->first]);
        } else if (kind == FH_KIND_STATE) {
            describe_table(&rules->state_words[part->first], part);
        } else if (kind == FH_KIND_INPUT) {
            describe_table(&rules->command_words[part->first], part);
        }
    }
}

static bool is_new(const fh_rules *rules, fh_kind kind, const void *def, const char *name,
                   fh_error *error) {
    bool is_taken = fh_part_of(rules, def)->def != NULL;
    for (int i = 0; i < rules->kind_count[kind]; i++) {
        is_taken |= strcmp(fh_part_at(rules, kind, i)->name, name) == 0;
    }
    if (is_taken) {
        return fh_fail(error, FH_ERROR_INVALID, "it, or one of that name, is already registered");
    }
    if (rules->kind_count[kind] == FH_MAX_PARTS_OF_A_KIND) {
        return too_many(error, FH_MAX_PARTS_OF_A_KIND, "of that kind");
    }
    return rules->part_count < FH_MAX_PARTS || too_many(error, FH_MAX_PARTS, "registered things");
}

static fh_part *append(fh_rules *rules, fh_kind kind, const void *def, const char *name) {
    uint16_t id = (uint16_t)++rules->part_count;
    int index = rules->kind_count[kind]++;
    rules->of_kind[kind][index] = id;
    unsigned bucket = fh_bucket_of(def);
    while (rules->buckets[bucket]) {
        bucket = (bucket + 1) % FH_PART_BUCKETS;
    }
    rules->buckets[bucket] = id;
    rules->parts[id] = (fh_part){kind, def, name, .index = index};
    return &rules->parts[id];
}

bool fh_rules_enter(fh_rules *rules, fh_kind kind, const void *def, fh_error *error) {
    const char *name = def ? fh_name_of(def) : NULL;
    if (!name || !fh_is_valid_name(name)) {
        return fh_fail(error, FH_ERROR_INVALID,
                       "%s \"%.40s\": a name is 1 to %d letters, digits and underscores",
                       fh_kind_name(kind), name ? name : "", FH_MAX_NAME_BYTES);
    }
    yield_name(rules, kind, name);
    if (is_new(rules, kind, def, name, error) &&
        enter_by_kind(rules, append(rules, kind, def, name), error)) {
        return true;
    }
    fh_error_prefix(error, "%s \"%s\"", fh_kind_name(kind), name);
    return false;
}

bool fh_rules_enter_yielding(fh_rules *rules, fh_kind kind, const void *def, const char *spare_name,
                             fh_error *error) {
    const size_t prefix = strlen(FH_BUILT_IN_PREFIX);
    if (strlen(spare_name) > FH_MAX_NAME_BYTES ||
        strncmp(spare_name, FH_BUILT_IN_PREFIX, prefix) != 0 ||
        strcmp(spare_name + prefix, fh_name_of(def)) != 0) {
        return fh_fail(error, FH_ERROR_INVALID, "\"%s\" cannot be the spare name of \"%s\"",
                       spare_name, fh_name_of(def));
    }
    if (!fh_rules_enter(rules, kind, def, error)) {
        return false;
    }
    rules->parts[rules->part_count].spare_name = spare_name;
    return true;
}

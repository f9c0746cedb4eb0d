/* What two ends compare to know that they registered the same things. */
#include "shared/base/hash.h"
#include "shared/schema/table.h"

#include <foothold/game.h>
#include <string.h>

static uint64_t add_int(uint64_t hash, int64_t value) {
    return fh_hash_add(hash, (uint64_t)value);
}

static uint64_t add_float(uint64_t hash, float value) {
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return fh_hash_add(hash, bits);
}

static uint64_t add_vec(uint64_t hash, fh_vec3 v) {
    return add_float(add_float(add_float(hash, v.x), v.y), v.z);
}

static uint64_t add_text(uint64_t hash, const char *text) {
    return fh_hash_bytes(hash, text, strlen(text));
}

static uint64_t add_words(uint64_t hash, const int32_t *words, int count) {
    for (int i = 0; i < count; i++) {
        hash = add_int(hash, words[i]);
    }
    return hash;
}

static uint64_t add_table(uint64_t hash, const fh_table *table) {
    for (int i = 0; table && i < table->field_count; i++) {
        const fh_field *field = &table->fields[i];
        hash = add_int(add_int(add_text(hash, field->name), field->type), field->flags);
        hash = add_vec(hash, fh_vec(field->min, field->max, field->step));
        hash = add_float(hash, field->shared_step);
        for (int j = 0; field->type == FH_FIELD_CHOICE && field->choices[j]; j++) {
            hash = add_text(hash, field->choices[j]);
        }
    }
    return hash;
}

static uint64_t add_transition(uint64_t hash, const fh_transition *transition) {
    hash = add_text(hash, transition->from ? transition->from->name : "");
    hash = add_text(hash, transition->to ? transition->to->name : "");
    hash = add_int(hash, transition->priority);
    return add_int(add_int(hash, transition->reenter), transition->first_substep_only);
}

static uint64_t add_curve(uint64_t hash, const fh_curve *curve) {
    for (int i = 0; i < curve->sample_count; i++) {
        hash = add_float(add_vec(hash, curve->samples[i]), curve->yaws ? curve->yaws[i] : 0);
    }
    return hash;
}

static uint64_t add_particulars(uint64_t hash, const fh_rules *rules, const fh_part *part) {
    const fh_mode *mode = part->def;
    const fh_message_type *message = part->def;
    switch (part->kind) {
    case FH_KIND_STATE:
        return add_words(hash, &rules->spawn_words[part->first], part->count);
    case FH_KIND_SETTINGS:
        return add_words(hash, &rules->default_settings[part->first], part->count);
    case FH_KIND_EVENT:
        return add_int(hash, ((const fh_event_type *)part->def)->owner_only);
    case FH_KIND_MODE:
        return add_int(add_int(hash, mode->open_to_input), mode->ignores_push);
    case FH_KIND_TRANSITION:
        return add_transition(hash, part->def);
    case FH_KIND_MOVE:
        return add_int(hash, ((const fh_move *)part->def)->mix);
    case FH_KIND_CURVE:
        return add_curve(hash, part->def);
    case FH_KIND_OBJECT:
        return ((const fh_object_type *)part->def)->step ? add_int(hash, 1) : hash;
    case FH_KIND_MESSAGE:
        hash = add_int(hash, (int64_t)message->max_bytes);
        return add_int(add_int(hash, message->unreliable), message->from_players);
    case FH_KIND_PRESET:
        for (int i = part->first; i < part->first + part->count; i++) {
            const fh_setting_value *value = &rules->preset_values[i];
            hash = add_int(add_int(hash, value->slot), value->word);
        }
        return hash;
    default:
        return hash;
    }
}

bool fh_rules_manifest(const fh_rules *rules, int index, fh_manifest_line *line) {
    const fh_game *game = &rules->game;
    if (index == rules->part_count && game->name) {
        *line = (fh_manifest_line){FH_MANIFEST_GAME, game->name,
                                   add_text(FH_HASH_START, game->version)};
        return true;
    }
    if (index < 0 || index >= rules->part_count) {
        return false;
    }
    const fh_part *part = &rules->parts[index + 1];
    uint64_t hash = add_table(fh_hash_add(FH_HASH_START, part->tags), part->table);
    *line = (fh_manifest_line){fh_kind_name(part->kind), part->name,
                               add_particulars(hash, rules, part)};
    return true;
}

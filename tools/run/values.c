/* Values that several parts of a scenario hold. */
#include "tools/run/read.h"

#include "shared/schema/table.h"

#include <stdlib.h>
#include <string.h>

#define MOST_UNBOUNDED 1e9

bool fh_has_key(fh_json object, const char *key) {
    return fh_json_has(fh_json_get(object, key));
}

void fh_refuse_alone(fh_json object, const char *key, const char *partner) {
    if (fh_has_key(object, key) && !fh_has_key(object, partner)) {
        fh_json_fail(fh_json_get(object, key), "needs \"%s\" beside it", partner);
    }
}

void *fh_keep_copy(fh_json value, const void *data, size_t size) {
    void *copy = fh_json_memory(value, 1, size);
    return copy ? memcpy(copy, data, size) : NULL;
}

fh_point fh_read_point(fh_json value) {
    double metres[3] = {0};
    fh_json_numbers(value, 3, -FH_WORLD_EXTENT, FH_WORLD_EXTENT, metres);
    return fh_point_at(metres[0], metres[1], metres[2]);
}

fh_vec3 fh_read_vector(fh_json value, double min, double max) {
    double parts[3] = {0};
    fh_json_numbers(value, 3, min, max, parts);
    return fh_vec((float)parts[0], (float)parts[1], (float)parts[2]);
}

float fh_read_angle(fh_json value, double most, float fallback) {
    return (float)fh_json_number(value, -most, most, fallback);
}

void fh_list_parts(const fh_rules *rules, fh_kind kind,
                   const char *names[FH_MAX_PARTS_OF_A_KIND + 1]) {
    for (int i = 0; i < rules->kind_count[kind]; i++) {
        names[i] = fh_part_at(rules, kind, i)->name;
    }
    names[rules->kind_count[kind]] = NULL;
}

const void *fh_read_part(fh_json value, const fh_rules *rules, fh_kind kind) {
    if (fh_json_has(value) && rules->kind_count[kind] == 0) {
        fh_json_fail(value, "the scenario defines no %s", fh_kind_name(kind));
    }
    const char *names[FH_MAX_PARTS_OF_A_KIND + 1];
    fh_list_parts(rules, kind, names);
    return fh_part_at(rules, kind, fh_json_choice(value, names, -1))->def;
}

void fh_read_field(fh_json value, const fh_rules *rules, const fh_field *field, void *owner) {
    void *member = (char *)owner + field->offset;
    bool bounded = field->min != 0 || field->max != 0;
    double min = bounded ? field->min : -MOST_UNBOUNDED;
    double max = bounded ? field->max : MOST_UNBOUNDED;
    switch (field->type) {
    case FH_FIELD_BOOL:
    case FH_FIELD_PRESS:
        *(bool *)member = fh_json_bool(value, false);
        break;
    case FH_FIELD_INT:
        *(int32_t *)member = fh_json_int(value, (int)min, (int)max, 0);
        break;
    case FH_FIELD_CHOICE:
        *(int32_t *)member = fh_json_choice(value, field->choices, 0);
        break;
    case FH_FIELD_FLOAT:
        *(float *)member = (float)fh_json_number(value, min, max, 0);
        break;
    case FH_FIELD_ANGLE:
        *(float *)member = fh_read_angle(value, FH_MOST_DEGREES, 0);
        break;
    case FH_FIELD_VEC3:
        *(fh_vec3 *)member = fh_read_vector(value, min, max);
        break;
    case FH_FIELD_POINT:
        *(fh_point *)member = fh_read_point(value);
        break;
    default: {
        const void *def = fh_read_part(value, rules, fh_field_target(field));
        memcpy(member, &def, sizeof def);
    }
    }
}

fh_named_field fh_read_field_key(fh_json member, const fh_rules *rules, fh_kind kind) {
    fh_error error;
    fh_named_field found = fh_find_game_field(rules, kind, fh_json_key(member), &error);
    if (!found.field && rules->kind_count[kind] == rules->built_in[kind]) {
        fh_json_fail(member, "%s",
                     rules->game.name ? "the game has no such block of fields"
                                      : "this needs a game; name it with --game");
    } else if (!found.field) {
        fh_json_blame(member, &error);
    }
    return found;
}

static int compare_entries(const void *first, const void *second) {
    const fh_timed_entry *a = first;
    const fh_timed_entry *b = second;
    return a->tick != b->tick ? a->tick - b->tick : a->place - b->place;
}

const fh_timed_entry *fh_read_timed(fh_json list, int most, const char *const *keys, int *count) {
    fh_timed_entry *sorted =
        fh_json_memory(list, (size_t)fh_json_count(fh_json_list(list, 0, most)), sizeof *sorted);
    *count = 0;
    if (!sorted) {
        return NULL;
    }
    fh_json_each (json, list) {
        fh_json_keys(json, keys);
        int tick = fh_json_int(fh_json_need(json, "tick"), 0, FH_MAX_SCENARIO_TICKS, 0);
        sorted[*count] = (fh_timed_entry){tick, *count, json};
        (*count)++;
    }
    qsort(sorted, (size_t)*count, sizeof *sorted, compare_entries);
    return sorted;
}

/* Values that several parts of a scenario hold. */
#include "tools/run/read.h"

#include <string.h>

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

#include "shared/schema/table.h"

#include "shared/base/report.h"
#include "shared/math/round.h"

#include <string.h>

fh_kind fh_field_target(const fh_field *field) {
    switch (field->type) {
    case FH_FIELD_MODE:
        return FH_KIND_MODE;
    case FH_FIELD_CURVE:
        return FH_KIND_CURVE;
    case FH_FIELD_PRESET:
        return FH_KIND_PRESET;
    default:
        return FH_KIND_NONE;
    }
}

static bool is_bounded(const fh_field *field) {
    return field->min != 0 || field->max != 0;
}

static int32_t last_choice(const fh_field *field) {
    int32_t last = 0;
    while (field->choices[last + 1]) {
        last++;
    }
    return last;
}

fh_range fh_field_range(const fh_field *field) {
    double step = field->type == FH_FIELD_INT ? 1 : field->step;
    switch (field->type) {
    case FH_FIELD_BOOL:
        return (fh_range){0, 1};
    case FH_FIELD_CHOICE:
        return (fh_range){0, last_choice(field)};
    case FH_FIELD_ANGLE:
        return (fh_range){0, FH_FULL_TURN - 1};
    case FH_FIELD_POINT:
        return (fh_range){-FH_MAX_COORDINATE, FH_MAX_COORDINATE};
    case FH_FIELD_PRESS:
        return (fh_range){0, UINT8_MAX};
    case FH_FIELD_INT:
    case FH_FIELD_FLOAT:
    case FH_FIELD_VEC3:
        if (step == 0 || !is_bounded(field)) {
            return (fh_range){INT32_MIN, INT32_MAX};
        }
        return (fh_range){fh_round(field->min / step, INT32_MAX),
                          fh_round(field->max / step, INT32_MAX)};
    default:
        return (fh_range){0, FH_MAX_PARTS_OF_A_KIND};
    }
}

static float within(const fh_field *field, float value) {
    return is_bounded(field) ? fh_clamp(value, field->min, field->max) : value;
}

static int32_t whole_within(const fh_field *field, int32_t value) {
    fh_range range = fh_field_range(field);
    return fh_clamp_int(value, range.min, range.max);
}

static int32_t pack_float(const fh_field *field, float value) {
    value = within(field, value);
    if (field->step > 0) {
        return fh_round(value / (double)field->step, INT32_MAX);
    }
    int32_t bits = 0;
    if (value != 0) {
        memcpy(&bits, &value, sizeof bits);
    }
    return bits;
}

static inline float unpack_float(const fh_field *field, int32_t word) {
    float value = (float)word * field->step;
    if (field->step == 0) {
        memcpy(&value, &word, sizeof value);
    }
    return within(field, fh_is_finite(value) ? value : 0);
}

static bool pack_floats(const fh_field *field, const float *values, int32_t *words) {
    int count = fh_field_word_count(field);
    for (int i = 0; i < count; i++) {
        if (!fh_is_finite(values[i])) {
            return false;
        }
    }
    for (int i = 0; i < count; i++) {
        words[i] =
            field->type == FH_FIELD_ANGLE ? fh_angle_word(values[i]) : pack_float(field, values[i]);
    }
    return true;
}

static bool pack_part(const fh_rules *rules, const fh_field *field, const void *member,
                      int32_t *words) {
    const void *def = NULL;
    memcpy(&def, member, sizeof def);
    const fh_part *part = fh_part_of(rules, def);
    if (def && part->kind != fh_field_target(field)) {
        return false;
    }
    words[0] = def ? part->index + 1 : 0;
    return true;
}

bool fh_field_pack(const fh_rules *rules, const fh_field *field, const void *owner,
                   int32_t *words) {
    const void *member = (const char *)owner + field->offset;
    switch (field->type) {
    case FH_FIELD_PRESS:
        return true;
    case FH_FIELD_BOOL:
        words[0] = *(const bool *)member;
        return true;
    case FH_FIELD_INT:
    case FH_FIELD_CHOICE:
    case FH_FIELD_POINT:
        for (int i = 0; i < fh_field_word_count(field); i++) {
            words[i] = whole_within(field, ((const int32_t *)member)[i]);
        }
        return true;
    case FH_FIELD_FLOAT:
    case FH_FIELD_ANGLE:
    case FH_FIELD_VEC3:
        return pack_floats(field, member, words);
    default:
        return pack_part(rules, field, member, words);
    }
}

void fh_field_unpack(const fh_rules *rules, const fh_field *field, const int32_t *words,
                     void *owner) {
    void *member = (char *)owner + field->offset;
    switch (field->type) {
    case FH_FIELD_PRESS:
        break;
    case FH_FIELD_BOOL:
        *(bool *)member = words[0] != 0;
        break;
    case FH_FIELD_INT:
    case FH_FIELD_CHOICE:
    case FH_FIELD_POINT:
        for (int i = 0; i < fh_field_word_count(field); i++) {
            ((int32_t *)member)[i] = whole_within(field, words[i]);
        }
        break;
    case FH_FIELD_ANGLE:
        *(float *)member = fh_angle_degrees(words[0]);
        break;
    case FH_FIELD_FLOAT:
        *(float *)member = unpack_float(field, words[0]);
        break;
    case FH_FIELD_VEC3:
        *(fh_vec3 *)member = fh_vec(unpack_float(field, words[0]), unpack_float(field, words[1]),
                                    unpack_float(field, words[2]));
        break;
    default: {
        const void *def =
            words[0] > 0 ? fh_part_at(rules, fh_field_target(field), words[0] - 1)->def : NULL;
        memcpy(member, &def, sizeof def);
    }
    }
}

const fh_field *fh_table_pack(const fh_rules *rules, const fh_table *table, const void *owner,
                              int32_t *words) {
    const fh_field *refused = NULL;
    for (int i = 0; i < table->field_count; i++) {
        const fh_field *field = &table->fields[i];
        if (!fh_field_pack(rules, field, owner, words) && !refused) {
            refused = field;
        }
        words += fh_field_word_count(field);
    }
    return refused;
}

void fh_table_unpack(const fh_rules *rules, const fh_table *table, const int32_t *words,
                     void *owner) {
    memset(owner, 0, table->size);
    for (int i = 0; i < table->field_count; i++) {
        fh_field_unpack(rules, &table->fields[i], words, owner);
        words += fh_field_word_count(&table->fields[i]);
    }
}

static bool is_number(const fh_field *field) {
    return field->type != FH_FIELD_BOOL && field->type != FH_FIELD_PRESS && !fh_field_target(field);
}

/* Of one number of the field, which packing would change by more than its step if it lay outside.
 */
static bool check_default(const fh_field *field, const char *number, fh_error *error) {
    fh_range words = fh_field_range(field);
    double value = 0, min = words.min, max = words.max;
    if (field->type == FH_FIELD_INT || field->type == FH_FIELD_CHOICE ||
        field->type == FH_FIELD_POINT) {
        int32_t whole = 0;
        memcpy(&whole, number, sizeof whole);
        value = whole;
    } else {
        float real = 0;
        memcpy(&real, number, sizeof real);
        value = real;
        bool is_stepped = field->step > 0 && field->type != FH_FIELD_ANGLE;
        double most = is_stepped ? (double)field->step * INT32_MAX : (double)INFINITY;
        min = is_bounded(field) ? field->min : -most;
        max = is_bounded(field) ? field->max : most;
    }
    return !(value < min || value > max) ||
           fh_fail(error, FH_ERROR_INVALID,
                   "the default of \"%s\" is %.10g, outside its range of %.10g to %.10g%s",
                   field->name, value, min, max,
                   value > max && max == 0 ? "; a max that is left out is 0" : "");
}

bool fh_table_check_defaults(const fh_table *table, const void *defaults, fh_error *error) {
    for (int i = 0; defaults && i < table->field_count; i++) {
        const fh_field *field = &table->fields[i];
        const char *number = (const char *)defaults + field->offset;
        for (int j = 0; is_number(field) && j < fh_field_word_count(field); j++) {
            if (!check_default(field, number + (size_t)j * sizeof(int32_t), error)) {
                return false;
            }
        }
    }
    return true;
}

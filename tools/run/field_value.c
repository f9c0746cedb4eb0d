#include "tools/run/field_value.h"

#include <string.h>

fh_field_value fh_field_value_of(const fh_rules *rules, const fh_field *field,
                                 const int32_t *words) {
    fh_field_value value = {field, {words[0]}};
    fh_field alone = *field;
    alone.offset = 0;
    union {
        float floats[3];
        const void *part;
    } member;
    fh_field_unpack(rules, &alone, words, &member);
    for (int i = 0; i < fh_field_word_count(field); i++) {
        if (field->type == FH_FIELD_POINT) {
            value.numbers[i] = fh_metres(words[i]);
        } else if (field->type >= FH_FIELD_FLOAT && field->type <= FH_FIELD_VEC3) {
            value.numbers[i] = member.floats[i];
        }
    }
    if (field->type == FH_FIELD_CHOICE) {
        int32_t index = 0;
        memcpy(&index, &member, sizeof index);
        value.name = field->choices[index];
    } else if (fh_field_target(field) && member.part) {
        value.name = fh_rules_name(rules, member.part);
    }
    return value;
}

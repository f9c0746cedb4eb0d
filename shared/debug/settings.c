/* A world's settings as text, the reverse of what fh_world_set reads. */
#include "shared/schema/settings.h"
#include "shared/world/world.h"

#include <foothold/debug.h>
#include <stdio.h>
#include <string.h>

enum { USUAL_DIGITS = 6, EXACT_DIGITS = 9 };

static bool is_number(const fh_field *field) {
    return field->type == FH_FIELD_INT || field->type == FH_FIELD_FLOAT ||
           field->type == FH_FIELD_ANGLE;
}

static const fh_block *block_of(const fh_rules *rules, const fh_setting_slot *slot) {
    int index = rules->kind_count[FH_KIND_SETTINGS] - 1;
    while (index > 0 && fh_part_at(rules, FH_KIND_SETTINGS, index)->offset != slot->offset) {
        index--;
    }
    return fh_part_at(rules, FH_KIND_SETTINGS, index)->def;
}

/* With as few digits as give the same word again. */
static void print_float(const fh_rules *rules, float number, int32_t word, fh_setting_info *info) {
    for (int digits = USUAL_DIGITS; digits <= EXACT_DIGITS; digits++) {
        (void)snprintf(info->value, sizeof info->value, "%.*g", digits, (double)number);
        char *comma = strchr(info->value, ','); /* of the locale */
        if (comma) {
            *comma = '.';
        }
        fh_setting_value read;
        if (fh_setting_parse(rules, (fh_setting){info->name, info->value}, &read, NULL) &&
            read.word == word) {
            return;
        }
    }
}

bool fh_debug_setting(const fh_world *world, int index, fh_setting_info *info) {
    const fh_rules *rules = world->rules;
    if (index < 0 || index >= rules->setting_count) {
        return false;
    }
    const fh_setting_slot *slot = &rules->settings[index];
    const fh_field *field = info->field = slot->field;
    info->block = block_of(rules, slot);
    bool is_taken = fh_setting_slot_of(rules, field->name, NULL) != index;
    (void)snprintf(info->name, sizeof info->name, "%s%s", is_taken ? FH_BUILT_IN_PREFIX : "",
                   field->name);

    const unsigned char *owner = &fh_settings_of(world, 0)->bytes[slot->offset];
    int32_t word = 0;
    (void)fh_field_pack(rules, field, owner, &word);
    if (field->type == FH_FIELD_INT) {
        (void)snprintf(info->value, sizeof info->value, "%ld", (long)word);
    } else if (is_number(field)) {
        float number = 0;
        memcpy(&number, owner + field->offset, sizeof number);
        print_float(rules, number, word, info);
    } else {
        (void)snprintf(info->value, sizeof info->value, "%s",
                       fh_setting_option(rules, field, word));
    }
    return true;
}

const char *fh_debug_setting_option(const fh_world *world, int index, int option) {
    const fh_rules *rules = world->rules;
    if (index < 0 || index >= rules->setting_count || is_number(rules->settings[index].field)) {
        return NULL;
    }
    const char *name = NULL;
    for (int word = 0; word <= option && (word == 0 || name); word++) {
        name = fh_setting_option(rules, rules->settings[index].field, word);
    }
    return name;
}

#include "shared/schema/settings.h"

#include "shared/base/report.h"
#include "shared/base/suggest.h"
#include "shared/math/round.h"

#include <stdio.h>
#include <string.h>

int fh_setting_slot_of(const fh_rules *rules, const char *name, fh_error *error) {
    name = name ? name : "";
    const size_t prefix = strlen(FH_BUILT_IN_PREFIX);
    bool is_built_in = strncmp(name, FH_BUILT_IN_PREFIX, prefix) == 0;
    /* From the last, so that a game's setting is found before a built-in one of its name. */
    for (int i = (is_built_in ? rules->built_in_settings : rules->setting_count) - 1; i >= 0; i--) {
        if (strcmp(rules->settings[i].field->name, is_built_in ? name + prefix : name) == 0) {
            return i;
        }
    }
    fh_suggestion nearest = fh_suggest_for(name);
    for (int i = 0; i < rules->setting_count; i++) {
        fh_suggest(&nearest, rules->settings[i].field->name);
    }
    fh_error_set(error, FH_ERROR_NOT_FOUND, "unknown setting \"%.80s\"%s", name, nearest.hint);
    return -1;
}

static double read_sign(const char **text) {
    double sign = **text == '-' ? -1 : 1;
    *text += **text == '-' || **text == '+';
    return sign;
}

static int read_digits(const char **text, double *value) {
    int count = 0;
    for (; **text >= '0' && **text <= '9' && count < 100; ++*text, count++) {
        *value = *value * 10 + (**text - '0');
    }
    return count;
}

/* strtod follows the locale, and C libraries round it differently. */
bool fh_number_parse(const char *text, double *number) {
    double sign = read_sign(&text);
    double digits = 0;
    int before_point = read_digits(&text, &digits);
    int after_point = 0;
    if (*text == '.') {
        text++;
        after_point = read_digits(&text, &digits);
    }
    int exponent = -after_point;
    if (*text == 'e' || *text == 'E') {
        text++;
        double exponent_sign = read_sign(&text);
        double written = 0;
        if (read_digits(&text, &written) == 0) {
            return false;
        }
        exponent += fh_round(exponent_sign * written, 150);
    }
    double power = 1;
    for (int i = 0; i < exponent || i < -exponent; i++) {
        power *= 10;
    }
    *number = sign * (exponent < 0 ? digits / power : digits * power);
    return before_point + after_point > 0 && *text == '\0' && fabs(*number) < 1e38;
}

static bool parse_quantity(const fh_rules *rules, const fh_field *field, const char *text,
                           int32_t *word, fh_error *error) {
    bool is_whole = field->type == FH_FIELD_INT;
    bool is_bounded = field->min != 0 || field->max != 0;
    double number = 0;
    bool is_valid = fh_number_parse(text, &number) &&
                    (!is_whole || number == fh_round(number, INT32_MAX)) &&
                    (!is_bounded || ((float)number >= field->min && (float)number <= field->max));
    if (!is_valid) {
        char range[64] = "";
        if (is_bounded) {
            (void)snprintf(range, sizeof range, " from %g to %g", field->min, field->max);
        }
        return fh_fail(error, FH_ERROR_INVALID, "setting \"%s\" takes a %snumber%s, not \"%.80s\"",
                       field->name, is_whole ? "whole " : "", range, text);
    }
    if (is_whole) {
        *word = (int32_t)number;
        return true;
    }
    fh_field alone = *field;
    alone.offset = 0;
    return fh_field_pack(rules, &alone, &(float){(float)number}, word);
}

const char *fh_setting_option(const fh_rules *rules, const fh_field *field, int word) {
    static const char *const truths[] = {"false", "true", NULL};
    if (fh_field_target(field)) {
        return word == 0 ? "none" : fh_part_at(rules, fh_field_target(field), word - 1)->name;
    }
    return field->type == FH_FIELD_BOOL ? truths[word] : field->choices[word];
}

static bool parse_option(const fh_rules *rules, const fh_field *field, const char *text,
                         int32_t *word, fh_error *error) {
    char options[320] = "";
    for (int i = 0; fh_setting_option(rules, field, i); i++) {
        const char *name = fh_setting_option(rules, field, i);
        if (strcmp(name, text) == 0) {
            *word = i;
            return true;
        }
        const char *joint = fh_setting_option(rules, field, i + 1) ? ", " : " or ";
        size_t used = strlen(options);
        (void)snprintf(options + used, sizeof options - used, "%s%s", i ? joint : "", name);
    }
    return fh_fail(error, FH_ERROR_INVALID, "setting \"%s\" takes %s, not \"%.80s\"", field->name,
                   options, text);
}

bool fh_setting_parse(const fh_rules *rules, fh_setting setting, fh_setting_value *value,
                      fh_error *error) {
    value->slot = fh_setting_slot_of(rules, setting.name, error);
    if (value->slot < 0) {
        return false;
    }
    const fh_field *field = rules->settings[value->slot].field;
    const char *text = setting.value ? setting.value : "";
    if (field->type == FH_FIELD_INT || field->type == FH_FIELD_FLOAT ||
        field->type == FH_FIELD_ANGLE) {
        return parse_quantity(rules, field, text, &value->word, error);
    }
    return parse_option(rules, field, text, &value->word, error);
}

bool fh_rules_check_setting(const fh_rules *rules, fh_setting setting, fh_error *error) {
    fh_rules *copy = fh_rules_copy(rules, error);
    bool is_valid = copy && fh_setting_parse(copy, setting, &(fh_setting_value){0}, error);
    fh_rules_destroy(copy);
    return is_valid;
}

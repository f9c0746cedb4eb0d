#include "shared/schema/bindings.h"

#include "shared/base/report.h"
#include "shared/base/suggest.h"
#include "shared/schema/command.h"
#include "shared/schema/table.h"

#include <string.h>

/* Runs of keys whose numbers follow each other. Esc, F1, F11 and F12 are left out, so that a player
 * can always leave, get help, change to full screen and take a screenshot. */
static const struct {
    int first;
    const char *names;
} key_runs[] = {
    {4, "A B C D E F G H I J K L M N O P Q R S T U V W X Y Z 1 2 3 4 5 6 7 8 9 0 Enter"},
    {42, "Backspace Tab Space - = [ ] \\"},
    {51, "; ' ` , . /"},
    {59, "F2 F3 F4 F5 F6 F7 F8 F9 F10"},
    {79, "Right Left Down Up"},
    {224, "Ctrl Shift Alt"},
    {228, "RightCtrl RightShift RightAlt"},
    {FH_KEY_MOUSE, "MouseLeft MouseMiddle MouseRight Mouse4 Mouse5"},
    {FH_KEY_WHEEL_UP, "WheelUp WheelDown PadLT PadRT PadA PadB PadX PadY PadBack"},
    {FH_KEY_PAD + 6,
     "PadStart PadLeftStick PadRightStick PadLB PadRB PadUp PadDown PadLeft PadRight"},
};

static int lower_case(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static bool is_same_word(const char *a, const char *b) {
    for (; *a && lower_case(*a) == lower_case(*b); a++, b++) {
    }
    return *a == *b;
}

static bool find_key(const char *wanted, int *key, fh_error *error) {
    fh_suggestion suggestion = fh_suggest_for(wanted);
    for (int run = 0; run < FH_COUNT(key_runs); run++) {
        *key = key_runs[run].first;
        for (const char *rest = key_runs[run].names; *rest; ++*key) {
            char name[16];
            size_t length = strcspn(rest, " ");
            (void)snprintf(name, sizeof name, "%.*s", (int)length, rest);
            if (is_same_word(name, wanted)) {
                return true;
            }
            fh_suggest(&suggestion, name);
            rest += length + (rest[length] == ' ');
        }
    }
    return fh_fail(error, FH_ERROR_INVALID, "there is no such key for a game to bind%s",
                   *suggestion.hint ? suggestion.hint : "; <foothold/window.h> lists them");
}

/* The rest of the built-in input comes from the camera and the sticks. */
static bool can_bind(const fh_block *block, const fh_field *field) {
    return block != &fh_input_block || field->type == FH_FIELD_PRESS ||
           field->offset == offsetof(fh_input, crouch);
}

/* The built-in input is registered first, so a game's field of the same name replaces it. */
static bool find_field(const fh_rules *rules, const char *wanted, fh_bound_key *bound,
                       fh_error *error) {
    fh_suggestion suggestion = fh_suggest_for(wanted);
    bound->block = NULL;
    bound->field = NULL;
    for (int i = 0; i < rules->kind_count[FH_KIND_INPUT]; i++) {
        const fh_block *block = fh_part_at(rules, FH_KIND_INPUT, i)->def;
        for (int j = 0; j < block->table.field_count; j++) {
            const fh_field *field = &block->table.fields[j];
            char whole[2 * FH_MAX_NAME_BYTES + 2];
            (void)snprintf(whole, sizeof whole, "%s.%s", block->name, field->name);
            const char *name = strchr(wanted, '.') ? whole : field->name;
            if (!can_bind(block, field)) {
                continue;
            }
            if (strcmp(name, wanted) != 0) {
                fh_suggest(&suggestion, name);
            } else if (bound->block) {
                return fh_fail(error, FH_ERROR_INVALID,
                               "two inputs have that field; write \"%s.%s\" or \"%s\"",
                               bound->block->name, field->name, whole);
            } else {
                bound->block = block == &fh_input_block ? NULL : block;
                bound->field = field;
            }
        }
    }
    return bound->field || fh_fail(error, FH_ERROR_INVALID, "no registered input has that field%s",
                                   suggestion.hint);
}

static bool check_number(const fh_binding *binding, const fh_field *field, fh_error *error) {
    double value = binding->value, low = field->min, high = field->max;
    if (field->type == FH_FIELD_CHOICE) {
        low = 0;
        high = fh_field_range(field).max;
    } else if (low == 0 && high == 0) {
        high = INT32_MAX;
        low = -high;
    }
    if (!(value >= low && value <= high)) {
        return fh_fail(error, FH_ERROR_INVALID, "its value is %g, but must be from %g to %g", value,
                       low, high);
    }
    bool is_whole = field->type == FH_FIELD_INT || field->type == FH_FIELD_CHOICE;
    return !is_whole || value == floor(value) ||
           fh_fail(error, FH_ERROR_INVALID, "its value is %g, but must be whole", value);
}

static bool check_value(const fh_binding *binding, const fh_field *field, fh_error *error) {
    switch (field->type) {
    case FH_FIELD_PRESS:
    case FH_FIELD_BOOL:
        if (binding->stays && field->type == FH_FIELD_PRESS) {
            return fh_fail(error, FH_ERROR_INVALID, "a press cannot stay");
        }
        return binding->value == 0 || binding->value == 1 ||
               fh_fail(error, FH_ERROR_INVALID, "a press or a bool takes no value");
    case FH_FIELD_INT:
    case FH_FIELD_CHOICE:
    case FH_FIELD_FLOAT:
    case FH_FIELD_ANGLE:
        return check_number(binding, field, error);
    default:
        return fh_fail(error, FH_ERROR_INVALID,
                       "a key can only set a press, a bool, a number or a choice");
    }
}

bool fh_resolve_binding(const fh_rules *rules, const fh_binding *binding, fh_bound_key *bound,
                        fh_error *error) {
    if (!binding->key || !binding->field) {
        return fh_fail(error, FH_ERROR_INVALID, "it needs a key and a field");
    }
    return find_key(binding->key, &bound->key, error) &&
           find_field(rules, binding->field, bound, error) &&
           check_value(binding, bound->field, error);
}

bool fh_check_bindings(const fh_rules *rules, fh_error *error) {
    const fh_game *game = &rules->game;
    int most = game->bindings ? FH_MAX_GAME_LIST : 0;
    if (game->binding_count < 0 || game->binding_count > most) {
        return fh_fail(error, FH_ERROR_LIMIT, "binding_count is %d, but must be from 0 to %d",
                       game->binding_count, most);
    }
    for (int i = 0; i < game->binding_count; i++) {
        const fh_binding *binding = &game->bindings[i];
        fh_bound_key bound;
        if (!fh_resolve_binding(rules, binding, &bound, error)) {
            fh_error_prefix(error, "the binding of \"%.40s\" to \"%.70s\"",
                            binding->key ? binding->key : "", binding->field ? binding->field : "");
            return false;
        }
    }
    return true;
}

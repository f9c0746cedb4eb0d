/* Reading a label's tags and properties. A step may, so this allocates nothing, and every end gets
 * the same bits. */
#include "shared/base/limits.h"
#include "shared/level/cooked.h"
#include "shared/schema/settings.h"

#include <string.h>

bool fh_label_has_tag(const fh_label *label, const char *tag) {
    for (int i = 0; i < label->tag_count; i++) {
        if (strcmp(label->tags[i], tag) == 0) {
            return true;
        }
    }
    return false;
}

static const char *after(const char *text) {
    return text + strlen(text) + 1;
}

const char *fh_label_text(const fh_label *label, const char *key, const char *fallback) {
    const char *known = label->parsed ? label->parsed->pairs : NULL;
    for (int i = 0; known && i < label->parsed->count; i++, known = after(after(known))) {
        if (strcmp(known, key) == 0) {
            return after(known);
        }
    }
    return fallback;
}

static bool is_separator(char c) {
    return c == ' ' || c == '\t' || c == ',';
}

/* Exactly `count` numbers, and then `closer`. */
static bool read_numbers(const char *text, char closer, double *numbers, int count) {
    for (int i = 0;; i++) {
        while (is_separator(*text)) {
            text++;
        }
        if (i == count) {
            return *text == closer && (!closer || !text[1]);
        }
        char word[FH_MAX_JSON_NUMBER_BYTES + 1] = "";
        for (size_t k = 0; *text && *text != closer && !is_separator(*text); k++) {
            if (k == FH_MAX_JSON_NUMBER_BYTES) {
                return false;
            }
            word[k] = *text++;
        }
        if (!fh_number_parse(word, &numbers[i])) {
            return false;
        }
    }
}

float fh_label_float(const fh_label *label, const char *key, float fallback) {
    double number = 0;
    return read_numbers(fh_label_text(label, key, ""), 0, &number, 1) ? (float)number : fallback;
}

int32_t fh_label_int(const fh_label *label, const char *key, int32_t fallback) {
    double number = 0;
    bool is_whole = read_numbers(fh_label_text(label, key, ""), 0, &number, 1) &&
                    number == floor(number) && number >= INT32_MIN && number <= INT32_MAX;
    return is_whole ? (int32_t)number : fallback;
}

bool fh_label_bool(const fh_label *label, const char *key, bool fallback) {
    static const char *const spellings[] = {"0", "1", "false", "true", "False", "True"};
    const char *text = fh_label_text(label, key, "");
    for (int i = 0; i < FH_COUNT(spellings); i++) {
        if (strcmp(text, spellings[i]) == 0) {
            return i % 2;
        }
    }
    return fallback;
}

fh_vec3 fh_label_vec3(const fh_label *label, const char *key, fh_vec3 fallback) {
    const char *text = fh_label_text(label, key, "");
    bool is_list = *text == '[';
    double xyz[3];
    return read_numbers(text + is_list, is_list ? ']' : 0, xyz, 3)
               ? fh_vec((float)xyz[0], (float)xyz[1], (float)xyz[2])
               : fallback;
}

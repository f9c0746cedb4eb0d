#include "tools/level/node_marks.h"

#include "shared/base/suggest.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#define SEPARATORS " ,[]\""

static const struct {
    const char *word;
    fh_node_marks marks;
    bool stands_alone; /* a node with just this name is marked too */
} known[] = {
    {"guide", {true, FH_IMPORT_GUIDE}, true},     {"spawn", {true, FH_IMPORT_SPAWN}, true},
    {"water", {true, FH_IMPORT_WATER}, true},     {"platform", {true, FH_IMPORT_PLATFORM}},
    {"volume", {true, FH_IMPORT_VOLUME}},         {"marker", {true, FH_IMPORT_MARKER}},
    {"solid", {true, FH_IMPORT_SOLID}},           {"ignore", {true, FH_IMPORT_IGNORED}},
    {"noimp", {true, FH_IMPORT_IGNORED}},         {"visual", {.traits = FH_VISUAL_ONLY}},
    {"collision", {.traits = FH_COLLISION_ONLY}}, {"colonly", {.traits = FH_COLLISION_ONLY}},
    {"nomantle", {.traits = FH_NO_MANTLE}},
};

static bool apply(const char *word, size_t length, bool is_alone, fh_node_marks *marks) {
    for (int i = 0; i < FH_COUNT(known); i++) {
        if (strlen(known[i].word) == length && strncasecmp(known[i].word, word, length) == 0 &&
            (!is_alone || known[i].stands_alone)) {
            marks->kind = known[i].marks.has_kind ? known[i].marks.kind : marks->kind;
            marks->has_kind = marks->has_kind || known[i].marks.has_kind;
            marks->traits |= known[i].marks.traits;
            return true;
        }
    }
    return false;
}

fh_node_marks fh_marks_from_name(char *name) {
    char *number = name + strlen(name);
    while (number > name && isdigit((unsigned char)number[-1])) {
        number--;
    }
    number -= *number && number > name && strchr("._ ", number[-1]);
    fh_node_marks marks = {0};
    char *end = number;
    for (char *dash = end; dash > name;) {
        if (*--dash == '-') {
            if (!apply(dash + 1, (size_t)(end - dash - 1), false, &marks)) {
                break;
            }
            end = dash;
        }
    }
    if (end == number) {
        (void)apply(name, (size_t)(end - name), true, &marks);
    }
    memmove(end, number, strlen(number) + 1);
    return marks;
}

bool fh_marks_from_words(const char *words, fh_node_marks *marks, fh_error *error) {
    for (words += strspn(words, SEPARATORS); *words; words += strspn(words, SEPARATORS)) {
        size_t length = strcspn(words, SEPARATORS);
        if (!apply(words, length, false, marks)) {
            char word[32];
            (void)snprintf(word, sizeof word, "%.*s", (int)length, words);
            fh_suggestion nearest = fh_suggest_for(word);
            for (int i = 0; i < FH_COUNT(known); i++) {
                fh_suggest(&nearest, known[i].word);
            }
            return fh_fail(error, FH_ERROR_INVALID, "unknown word \"%s\" in \"foothold\"%s", word,
                           nearest.hint);
        }
        words += length;
    }
    return true;
}

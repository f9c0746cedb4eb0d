/* Scenarios as text, with ' for " so that they can be read. */
#ifndef FH_TESTS_SCENARIO_TEXT_H
#define FH_TESTS_SCENARIO_TEXT_H

#include "tests/support/scratch.h"

#include <string.h>

#define FLOOR "{'solids': [{'shape': 'box', 'size': [200, 1, 200], 'position': [0, -0.5, 0]}]}"
#define SCRIPT(entries) "{'level': " FLOOR ", 'ticks': 120, 'pawns': [{'script': [" entries "]}]}"

/* Returns the file's path. */
static inline const char *write_json(const char *name, const char *text) {
    char *json = fh_test_keep(strdup(text));
    for (char *quote = strchr(json, '\''); quote; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    return fh_test_write(name, json);
}

#endif

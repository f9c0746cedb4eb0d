#include "shared/base/json.h"
#include "tests/support/scratch.h"

#include <cJSON.h>
#include <criterion/criterion.h>
#include <stdlib.h>

static fh_error error;

static bool parses(const char *text) {
    fh_json_file *file = fh_json_parse("a.json", text, strlen(text), &error);
    fh_json_destroy(file);
    return file != NULL;
}

Test(json, half_of_a_surrogate_pair_is_shown_where_it_is) {
    cr_assert(parses("[\"\\uD83D\\ude00 \\ud7ff \\ue000\"]"), "%s", error.message);
    const char *const halves[] = {"\\ud83d",        "\\ude00",  "\\ud83d\\u0041",
                                  "\\ud83d\\ud83d", "\\ud83dx", "\\ud83d\\ude"};
    for (int i = 0; i < FH_COUNT(halves); i++) {
        cr_assert_not(parses(fh_test_format("[1,\n \"%s\"]", halves[i])));
        cr_assert_eq(error.status, FH_ERROR_INVALID);
        fh_assert_contains(error.message, "a.json:2:3: this \\u escape is half of a pair");
    }
}

static int allocations_left;

static void *allocate_a_few(size_t size) {
    return allocations_left-- > 0 ? malloc(size) : NULL;
}

Test(json, running_out_of_memory_is_called_that) {
    cJSON_InitHooks(&(cJSON_Hooks){allocate_a_few, free});
    for (int allowed = 0; allowed < 4; allowed++) {
        allocations_left = allowed;
        cr_assert_not(parses("{\"name\": \"\\u00e9\"}"));
        cr_assert_eq(error.status, FH_ERROR_MEMORY);
        cr_assert_str_eq(error.message, "a.json: out of memory");
    }
    cJSON_InitHooks(NULL);
}

#include "client/source/settings_file.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <foothold/parts.h>

static const fh_field number = {.type = FH_FIELD_FLOAT}, choice = {.type = FH_FIELD_CHOICE};
static const fh_setting_info settings[] = {{"gravity", "3", &fh_settings_block, &number},
                                           {"walk_style", "spring", .field = &choice}};

#define BOTH "\"gravity\": 3, \"walk_style\": \"spring\""

static bool save(const char *level, fh_error *error) {
    return fh_settings_file_save(level, settings, FH_COUNT(settings), error);
}

Test(settings_file, changes_nothing_but_the_settings) {
    static const struct {
        const char *before, *after;
    } files[] = {
        {"{\"solids\": []}", "{\"settings\": {" BOTH "}, \"solids\": []}"},
        {"{\"settings\": {\"walk_style\": \"x\", \"foothold:walk_style\": \"y\", "
         "\"foothold:gravity\": 1}}",
         "{\"settings\": {\"walk_style\": \"spring\", \"foothold:walk_style\": \"y\", "
         "\"foothold:gravity\": 3}}"},
        {"{\"settings\":{}}", "{\"settings\":{" BOTH "}}"},
        {"\xEF\xBB\xBF// top {\r\n{ // why\r\n\t// floor\r\n\t\"solids\": [],\r\n}\r\n",
         "\xEF\xBB\xBF// top {\r\n{ // why\r\n\t\"settings\": {" BOTH
         "},\r\n\t// floor\r\n\t\"solids\": [],\r\n}\r\n"},
        {"{ /* a\n b */\n \"solids\": []}",
         "{\n \"settings\": {" BOTH "}, /* a\n b */\n \"solids\": []}"},
        {"{\"settings\": {\n    \"radius\": 0.50, // wide\n    \"gravity\" : /* g */ 1e1, // "
         "moon\n}}",
         "{\"settings\": {\n    \"walk_style\": \"spring\",\n    \"radius\": 0.50, // wide\n    "
         "\"gravity\" : /* g */ 3, // moon\n}}"},
        {"{\"name\": \"\\\"settings\\\": {\", \"markers\": [{\"properties\": {\"settings\": "
         "{\"gravity\": 1}}}], /* \"settings\": {} */ \"settings\": {\"gravity_2\": 1, "
         "\"walk_style\": \"direct\"}}",
         "{\"name\": \"\\\"settings\\\": {\", \"markers\": [{\"properties\": {\"settings\": "
         "{\"gravity\": 1}}}], /* \"settings\": {} */ \"settings\": {\"gravity\": 3, "
         "\"gravity_2\": 1, \"walk_style\": \"spring\"}}"},
    };
    for (int i = 0; i < FH_COUNT(files); i++) {
        const char *path = fh_test_write("level.json", files[i].before);
        for (int time = 0; time < 2; time++) {
            fh_error error;
            cr_assert(save(path, &error), "%d: %s", i, error.message);
            const char *text = fh_test_read(path, NULL);
            cr_assert_str_eq(text, files[i].after, "%d: %s", i, text);
        }
    }
}

Test(settings_file, an_editors_file_gets_a_level_that_includes_it) {
    const char *map = fh_test_write("old castle.MAP", "// brushes");
    fh_error error;
    cr_assert(fh_settings_file_save(map, settings, 1, &error), "%s", error.message);
    cr_assert(fh_settings_file_save(map, settings + 1, 1, &error), "%s", error.message);
    cr_assert_str_eq(fh_test_read(map, NULL), "// brushes");
    cr_assert_str_eq(fh_test_read(fh_test_path("old castle.MAP.json"), NULL),
                     "{\n  \"settings\": {\"walk_style\": \"spring\", \"gravity\": 3},\n"
                     "  \"include\": [\"old castle.MAP\"]\n}\n");
}

Test(settings_file, a_file_that_it_cannot_edit_is_left_as_it_was) {
    static const struct {
        const char *level, *file, *text, *complaint;
    } files[] = {{"a.json", "a.json", "{\"solids\": [", "a.json:1:13"},
                 {"a.json", "a.json", "[]", "object"},
                 {"a.json", "a.json", "{\"settings\": 5}", "object"},
                 {"a.json", "a.json", "{\"settings\": {\"gr\\u0061vity\": 1}}", "gravity"},
                 {"b.glb", "b.glb.json", "{\"solids\": []}", "does not include \"b.glb\""}};
    fh_error error;
    for (int i = 0; i < FH_COUNT(files); i++) {
        const char *path = fh_test_write(files[i].file, files[i].text);
        cr_assert_not(save(fh_test_path(files[i].level), &error), "%d", i);
        fh_assert_contains(error.message, files[i].complaint);
        cr_assert_str_eq(fh_test_read(path, NULL), files[i].text);
    }
    cr_assert_not(save(fh_test_write_bytes("cooked.level", "FH\0\1", 4), &error));
    fh_assert_contains(error.message, "cooked");
    cr_assert_not(save(fh_test_path("gone.json"), &error));
    fh_assert_contains(error.message, "cannot open");
}

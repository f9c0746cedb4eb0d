/* A game's own program gets the same level from a path as the stock programs do. */
#include "tests/support/program.h"
#include "tests/tools/level/editor.h"

#include <foothold/import.h>
#include <foothold/mover.h>

static fh_level *load(const char *path, const fh_rules *rules) {
    fh_error error;
    fh_level *level = fh_level_load(path, rules, (fh_logger){0}, &error);
    cr_assert(level, "%s", error.message);
    return level;
}

Test(level_load, an_editors_file_gives_the_level_that_the_tool_cooks) {
    const char *map =
        fh_test_write("hall.map", fh_quoted(fh_map_with(BRUSH("rock", 0, 0, 0, 48, 48, 48), "")));
    const char *cooked = fh_test_path("hall.level");
    fh_outcome outcome = fh_test_run("foothold", "level", "import", map, "-o", cooked, "--cooked");
    fh_assert_status(outcome, 0);
    size_t expected_size = 0;
    const char *expected = fh_test_read(cooked, &expected_size);
    for (int i = 0; i < 2; i++) {
        fh_level *level = load(i ? cooked : map, NULL);
        size_t size = 0;
        const uint8_t *bytes = fh_test_keep(fh_level_encode(level, &size, NULL));
        cr_assert(size == expected_size && memcmp(bytes, expected, size) == 0);
        fh_level_destroy(level);
    }
}

Test(level_load, includes_may_be_editors_files_and_settings_the_games_own) {
    typedef struct tuning {
        float blast;
    } tuning;
    static const fh_field fields[] = {{FH_FIELD(tuning, blast, FH_FIELD_FLOAT)}};
    static const fh_block block = {"tuning", FH_TABLE(tuning, fields)};
    (void)fh_test_write("hall.map", fh_quoted(fh_map_with("", "")));
    (void)fh_write_glb("crate.glb", "0", "{'name':'Crate','mesh':0}");
    const char *path = fh_test_write(
        "all.json", fh_quoted("{'include':['hall.map','crate.glb'],'settings':{'blast':2}}"));
    fh_error error;
    cr_assert_null(fh_level_load(path, NULL, (fh_logger){0}, &error));
    fh_assert_contains(error.message, "blast");

    fh_rules *rules = fh_rules_create(NULL);
    cr_assert(fh_rules_add_settings(rules, &block, NULL));
    fh_level *level = load(path, rules);
    fh_solid_info crate;
    cr_assert(fh_level_describe(level).triangle_count == 24 && fh_level_solid(level, 2, &crate));
    cr_assert_str_eq(crate.label->name, "Crate");
    fh_level_destroy(level);
    fh_rules_destroy(rules);
}

Test(level_load, a_bad_file_is_named_with_its_cause) {
    (void)fh_test_write("cut.obj", "v 0 0 0\nv 1 0");
    const char *const cases[][2] = {
        {fh_test_path("absent.glb"), "absent.glb: cannot open"},
        {fh_test_path("absent.json"), "absent.json: cannot open"},
        {fh_test_path("cut.obj"), "cut.obj:2: "},
        {fh_test_write("a.json", fh_quoted("{'include':['cut.obj']}")), "cut.obj:2: "}};
    for (int i = 0; i < FH_COUNT(cases); i++) {
        fh_error error;
        cr_assert_null(fh_level_load(cases[i][0], NULL, (fh_logger){0}, NULL));
        cr_assert_null(fh_level_load(cases[i][0], NULL, (fh_logger){0}, &error));
        fh_assert_contains(error.message, cases[i][1]);
    }
}

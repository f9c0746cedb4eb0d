/* What a game reads from a level is what was put in, also after it has been sent. */
#include "shared/level/cooked.h"
#include "tests/support/rig.h"

#include <criterion/criterion.h>

static fh_level *as_sent(fh_level *level) {
    size_t size = 0;
    uint8_t *bytes = fh_level_encode(level, &size, NULL);
    fh_level *sent = fh_level_decode(bytes, size, NULL);
    cr_assert(sent);
    free(bytes);
    fh_level_destroy(level);
    return sent;
}

Test(listing, a_level_lists_all_that_it_holds) {
    fh_level *level = as_sent(fh_test_level(FH_FLOOR_WITH(
        ",{\"shape\": \"ramp\", \"name\": \"r\", \"size\": [2, 4, 6], \"position\": [1, 2, 3],"
        "\"color\": \"#102030\", \"visible\": false, \"motion\": {\"spin\": 10}}",
        ",\"kill_y\": -7, \"water\": [{\"shape\": \"sphere\", \"radius\": 3}],"
        "\"volumes\": [{\"shape\": \"box\", \"name\": \"v\", \"size\": [2, 4, 6]}],"
        "\"guides\": [{\"name\": \"g\", \"shapes\": [{\"shape\": \"box\", \"size\": [9, 9, 9]}],"
        "\"spline\": [[0, 0, 0], [1, 0, 1], [4, 0, 0]]}]")));
    fh_level_info about = fh_level_describe(level);
    cr_assert(about.solid_count == 2 && about.triangle_count == 12 + 8 && about.spawn_count == 4);
    cr_assert(about.kill_y == -7 && about.high.y == 4 * FH_GRID && about.low.x == -200 * FH_GRID);

    fh_solid_info solid;
    cr_assert(fh_level_solid(level, 2, &solid));
    cr_assert(solid.color == 0x102030 && !solid.visible && solid.moves && solid.filled);
    cr_assert_eq(solid.triangle_count, 8);
    for (int i = 0; i < 3 * solid.triangle_count; i++) {
        fh_vec3 out = fh_between(solid.origin, solid.triangles[i / 3].corners[i % 3]);
        cr_assert(fabsf(out.x) == 1 && fabsf(out.y) == 2 && fabsf(out.z) == 3);
    }
    cr_assert(!fh_level_solid(level, 0, &solid) && !fh_level_solid(level, 3, &solid));

    cr_assert_eq(fh_level_water(level, 0)->radius, 3);
    cr_assert_str_eq(fh_level_volume(level, 0)->label.name, "v");
    cr_assert_eq(fh_level_volume(level, 0)->region.half_size.z, 3);
    cr_assert_eq(fh_level_spawn(level, 3)->position.x, 30 * FH_GRID);
    cr_assert(!fh_level_water(level, 1) && !fh_level_volume(level, -1) &&
              !fh_level_spawn(level, 4));

    fh_guide_info guide;
    cr_assert(!fh_level_guide(level, 1, &guide) && fh_level_guide(level, 0, &guide));
    cr_assert(guide.enabled && guide.region_count == 1 && guide.spline_count == 3);
    for (int i = 0; i < 3; i++) {
        cr_assert(fh_is_zero(fh_between(fh_guide_curve(&guide, (float)i / 2), guide.spline[i])));
    }
    fh_level_destroy(level);
}

Test(listing, properties_are_read_by_key_and_type) {
    fh_place_def marker = {
        .label.properties =
            "{\"speed\": 2.5, \"count\": -3, \"on\": true, \"to\": [1, -2, 0.5], // typed\n"
            "\"say\": \"a \\\"b\\\" \\u00e9\", \"map_speed\": \"4.5\", \"map_to\": \"1 2 3\","
            "\"map_on\": \"1\", \"inner\": {\"deep\": 1}, \"huge\": 1e300, \"big\": 3e9,"
            "\"four\": [1, 2, 3, 4], \"\": \"\",}"};
    fh_level_def def = fh_level_defaults();
    def.markers = (fh_place_def[]){marker, {.label.name = "bare"}};
    def.marker_count = 2;
    fh_level *level = as_sent(fh_level_create(&def, NULL));
    const fh_label *label = &fh_level_marker(level, 0)->label;
    fh_vec3 none = fh_vec(9, 9, 9);

    cr_assert_eq(fh_label_float(label, "speed", 0), 2.5F);
    cr_assert_eq(fh_label_float(label, "map_speed", 0), 4.5F);
    cr_assert_eq(fh_label_int(label, "count", 0), -3);
    cr_assert(fh_label_bool(label, "on", false) && fh_label_bool(label, "map_on", false));
    cr_assert(fh_is_zero(fh_sub(fh_label_vec3(label, "to", none), fh_vec(1, -2, 0.5F))));
    cr_assert(fh_is_zero(fh_sub(fh_label_vec3(label, "map_to", none), fh_vec(1, 2, 3))));
    cr_assert_str_eq(fh_label_text(label, "say", NULL), "a \"b\" \xC3\xA9");
    cr_assert_str_eq(fh_label_text(label, "inner", NULL), "{\"deep\":1}");
    cr_assert_str_eq(fh_label_text(label, "", "absent"), "");

    const char *const not_numbers[] = {"on", "to", "say", "map_to", "deep", "huge", "", "absent"};
    for (int i = 0; i < FH_COUNT(not_numbers); i++) {
        cr_assert_eq(fh_label_float(label, not_numbers[i], 7), 7, "%s", not_numbers[i]);
    }
    cr_assert(fh_label_int(label, "speed", 7) == 7 && fh_label_int(label, "big", 7) == 7);
    cr_assert(fh_label_bool(label, "count", true) && !fh_label_bool(label, "count", false));
    cr_assert(fh_label_vec3(label, "four", none).x == 9 &&
              fh_label_vec3(label, "speed", none).x == 9);
    cr_assert_null(fh_label_text(&fh_level_marker(level, 1)->label, "speed", NULL));
    fh_level_destroy(level);
}

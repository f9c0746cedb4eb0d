#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <foothold/debug.h>
#include <foothold/solo.h>

typedef struct drawing {
    int lines, triangles;
    char words[512];
} drawing;

static void line(void *user, fh_point from, fh_point to, uint32_t color) {
    (void)from;
    (void)to;
    (void)color;
    ((drawing *)user)->lines++;
}

static void triangle(void *user, const fh_point corners[3], uint32_t color) {
    (void)corners;
    (void)color;
    ((drawing *)user)->triangles++;
}

static void fact(void *user, const char *name, const char *value, uint32_t color) {
    (void)color;
    char *words = ((drawing *)user)->words;
    size_t used = strlen(words);
    (void)snprintf(words + used, sizeof((drawing *)user)->words - used, "%s=%s;", name, value);
}

static void label(void *user, fh_point at, const char *text, uint32_t color) {
    (void)at;
    fact(user, "label", text, color);
}

static drawing draw_near(fh_solo *solo, double x) {
    drawing drawn = {0};
    fh_debug_volumes(fh_solo_world(solo), fh_point_at(x, 0, 0),
                     &(fh_debug_draw){line, triangle, label, fact, .user = &drawn});
    return drawn;
}

Test(volumes, what_is_hidden_and_near_is_drawn_and_named) {
    fh_solid_def solids[] = {fh_solid_defaults(FH_SHAPE_BOX), fh_solid_defaults(FH_SHAPE_BOX)};
    for (int i = 0; i < 3; i++) {
        solids[0].shape.size[i] = solids[1].shape.size[i] = 2;
    }
    solids[1].label.name = "fence";
    solids[1].visible = false;
    fh_volume_def volume = {{.tags = (const char *[]){"goal"}, .tag_count = 1},
                            fh_shape_defaults(FH_SHAPE_BOX)};
    fh_level_def level = fh_level_defaults();
    level.solids = solids;
    level.solid_count = 2;
    level.volumes = &volume;
    level.volume_count = 1;
    level.markers = &(fh_place_def){{"light"}, {2, 0, 0}};
    level.marker_count = 1;
    fh_solo_def def = fh_solo_defaults();
    fh_level *cooked = fh_level_create(&level, NULL);
    def.level = cooked;
    fh_solo *solo = fh_solo_create(&def, NULL);
    cr_assert(cooked && solo);

    drawing drawn = draw_near(solo, 0);
    cr_assert_eq(drawn.triangles, 12, "only those of the hidden box");
    cr_assert_str_eq(drawn.words,
                     "label=goal;volumes=1;spawns=0;label=light;markers=1;label=fence;"
                     "hidden solids=1;solids off=0;inside=goal;",
                     "%s", drawn.words);
    drawn = draw_near(solo, 100);
    cr_assert(drawn.lines == 0 && drawn.triangles == 0);

    cr_assert(fh_world_switch_solid(fh_solo_world(solo), 0, "fence", false, NULL));
    fh_solo_tick(solo);
    drawn = draw_near(solo, 0);
    cr_assert_eq(drawn.triangles, 0);
    fh_assert_contains(drawn.words, "hidden solids=0;solids off=1;");
    fh_solo_destroy(solo);
    fh_level_destroy(cooked);
}

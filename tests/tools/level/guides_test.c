#include "platform/cli/files.h"
#include "shared/base/hash.h"
#include "shared/mover/guide/guide.h"
#include "shared/world/timeline.h"
#include "tests/tools/level/editor.h"
#include "tools/level/commands.h"
#include "tools/level/import/write.h"
#include "tools/level/walkways.h"

#include <foothold/solo.h>
#include <stdlib.h>

#define FLOOR "{'shape':'box','size':[80,1,80],'position':[0,-0.5,0]},"

typedef struct suggestion {
    int count;
    fh_walkway first;
    const char *bare, *guided; /* the levels' paths */
} suggestion;

static suggestion suggest(const char *solids) {
    suggestion made = {
        .bare = fh_test_write("bare.json", fh_quoted(fh_test_format("{'solids':[%s]}", solids)))};
    fh_error error;
    fh_level *level = fh_load_level(made.bare, &error);
    cr_assert_not_null(level, "%s", error.message);
    fh_world *world = fh_world_of(level, NULL);
    fh_arena arena = {0};
    fh_list found = {0};
    cr_assert(fh_suggest_guides(world, &arena, &found, NULL));
    const fh_suggested_guide *all = found.items;
    fh_guide_def *guides = fh_arena_take(&arena, (size_t)found.count, sizeof *guides);
    for (int i = 0; i < found.count; i++) {
        made.first = all[0].walkway;
        guides[i] = all[i].guide;
    }
    fh_level_def def = fh_level_defaults();
    def.guides = guides;
    def.guide_count = found.count;
    size_t size = 0;
    char *text = fh_test_keep(fh_level_text(&def, "bare.json", &size, NULL));
    made.guided = fh_test_write_bytes("guided.json", text, size);
    made.count = found.count;
    free(found.items);
    fh_arena_free(&arena);
    fh_world_destroy(world);
    fh_level_destroy(level);
    level = fh_load_level(made.guided, &error);
    cr_assert_not_null(level, "%s", error.message);
    cr_assert_eq(fh_level_warn(level, (fh_logger){0}), 0, "the guides overlap");
    fh_level_destroy(level);
    return made;
}

/* The highest that a pawn gets by holding the key nearest to a yaw, from `back` metres out. */
static double climb(const char *path, float yaw, float back) {
    fh_solo_def def = fh_solo_defaults();
    fh_level *level = fh_load_level(path, NULL);
    def.level = level;
    fh_solo *solo = fh_solo_create(&def, NULL);
    fh_point start = fh_point_offset(fh_point_at(0, 0, 0), fh_turn(fh_vec(0, 0, back), yaw));
    fh_pawn_id id = fh_solo_spawn(solo, start, yaw, NULL);
    fh_solo_input(solo, id, &(fh_input){fh_direction_vector(fh_direction_of_yaw(yaw, 0))}, NULL);
    double highest = 0;
    for (int tick = 0; tick < 150; tick++) {
        fh_pawn pawn;
        fh_solo_tick(solo);
        cr_assert(fh_solo_pawn(solo, id, &pawn));
        highest = fmax(highest, fh_metres(pawn.position.y));
    }
    fh_solo_destroy(solo);
    fh_level_destroy(level);
    return highest;
}

static const char *turned_box(fh_vec3 size, fh_vec3 at, float yaw) {
    at = fh_turn(at, yaw);
    return fh_test_format("{'shape':'box','size':[%f,%f,%f],'position':[%f,%f,%f],"
                          "'rotation':[0,%f,0]},",
                          size.x, size.y, size.z, at.x, at.y, at.z, yaw);
}

/* Each is 1.2 m wide and 8 m long, and rises 4 m. */
static const char *staircase(int style, float yaw) {
    if (style < 2) {
        return fh_test_format(FLOOR "{'shape':'%s','size':[1.2,4,8],'position':[0,2,0],"
                                    "'rotation':[0,%f,0]}",
                              style ? "ramp" : "stairs", yaw);
    }
    const char *solids = FLOOR;
    for (int step = 1; step <= 20; step++) {
        float top = 0.2F * (float)step;
        float thickness = style == 2 ? top : 0.05F;
        solids = fh_test_format("%s%s", solids,
                                turned_box(fh_vec(1.2F, thickness, 0.4F),
                                           fh_vec(0, top - thickness / 2, 4.2F - 2 * top), yaw));
    }
    return solids;
}

Test(guides, one_key_climbs_narrow_stairs_at_any_bearing_however_they_are_modelled) {
    int helped = 0;
    for (int i = 0; i < 144; i++) {
        int degrees = i / 4 * 10;
        float yaw = (float)degrees + (float)(i % 7) * 1.25F;
        suggestion made = suggest(staircase(i % 4, yaw));
        cr_assert_leq(made.count, 1, "style %d at %f", i % 4, yaw);
        cr_assert_gt(climb(made.guided, yaw, 5 + (float)(i % 3) * 0.7F), 3.99, "style %d at %f",
                     i % 4, yaw);
        helped += climb(made.bare, yaw, 5) < 3.9;
    }
    cr_assert_gt(helped, 90);
}

Test(guides, a_narrow_bridge_gets_one_and_a_wide_deck_does_not) {
    const float widths[] = {0.8F, 1.2F, 2.5F, 6};
    for (int i = 0; i < FH_COUNT(widths); i++) {
        suggestion made = suggest(fh_test_format(
            "%s%s%s", turned_box(fh_vec(widths[i], 0.3F, 14), fh_vec(0, -0.15F, 0), 25),
            turned_box(fh_vec(10, 3, 10), fh_vec(0, -1.5F, 11.5F), 25),
            turned_box(fh_vec(10, 3, 10), fh_vec(0, -1.5F, -11.5F), 25)));
        cr_assert_eq(made.count, widths[i] < 3, "%f wide", widths[i]);
        if (made.count) {
            cr_assert_eq(made.first.kind, FH_WALKWAY_BRIDGE);
            cr_assert_float_eq(made.first.width, widths[i], 0.11);
            cr_assert_float_eq(remainderf(fh_yaw_of(made.first.axis), 180), 25, 0.05);
        }
    }
}

typedef struct bend {
    fh_walkway_kind kind;
    float radius, width, degrees, rise;
    int parts;
} bend;

/* It starts at `yaw`, and turns left about the origin. */
static fh_vec3 on_bend(const bend *b, float yaw, float share, float outward) {
    return fh_turn(fh_vec(b->radius + outward, b->rise * share, 0), yaw + b->degrees * share);
}

static const char *curved_ramp(const bend *b, float yaw) {
    const char *vertices = "";
    const char *triangles = "";
    for (int i = 0; i < 2 * b->parts + 2; i++) {
        int rung = i / 2;
        fh_vec3 at =
            on_bend(b, yaw, (float)rung / (float)b->parts, b->width * (i % 2 ? 0.5F : -0.5F));
        vertices = fh_test_format("%s%f,%f,%f,", vertices, at.x, at.y, at.z);
        triangles =
            i < 2 ? "" : fh_test_format("%s%d,%d,%d,", triangles, i - 2 + i % 2, i - 1 - i % 2, i);
    }
    return fh_test_format(FLOOR "{'shape':'mesh','vertices':[%s],'triangles':[%s]}", vertices,
                          triangles);
}

/* Treads over a floor, or planks between two towers. */
static const char *curved_walkway(const bend *b, float yaw) {
    if (b->kind == FH_WALKWAY_RAMP) {
        return curved_ramp(b, yaw);
    }
    float length = (b->radius + b->width / 2) * fh_sin(b->degrees / (float)b->parts);
    const char *solids =
        b->rise > 0
            ? FLOOR
            : fh_test_format(
                  "%s%s", turned_box(fh_vec(4, 3, 4), fh_vec(b->radius, -1.5F, 2), yaw),
                  turned_box(fh_vec(4, 3, 4), fh_vec(b->radius, -1.5F, -2), yaw + b->degrees));
    for (int i = 1; i <= b->parts; i++) {
        float share = (float)i / (float)b->parts;
        solids = fh_test_format("%s%s", solids,
                                turned_box(fh_vec(b->width, 0.1F, length),
                                           fh_vec(b->radius, b->rise * share - 0.05F, 0),
                                           yaw + b->degrees * (share - 0.5F / (float)b->parts)));
    }
    return solids;
}

/* The share of the bend that a pawn covers, if it always holds the key nearest to the way on. */
static float follow_with_keys(const char *path, const bend *b, float yaw) {
    fh_solo_def def = fh_solo_defaults();
    fh_level *level = fh_load_level(path, NULL);
    def.level = level;
    fh_solo *solo = fh_solo_create(&def, NULL);
    fh_point origin = fh_point_at(0, 0, 0);
    fh_pawn pawn = {.position = fh_point_offset(origin, fh_turn(fh_vec(b->radius, 0, 1), yaw))};
    fh_pawn_id id = fh_solo_spawn(solo, pawn.position, yaw, NULL);
    float turned = 0;
    float worst = 0;
    for (int tick = 0; tick < 600 && turned < 0.95F * b->degrees && worst < 0.25F; tick++) {
        fh_vec3 out = fh_between(origin, pawn.position);
        turned += fh_wrap_degrees(fh_yaw_of(out) + 90 - yaw - turned);
        worst = fh_max(worst, b->rise * turned / b->degrees - out.y);
        fh_vec3 key = fh_direction_vector(fh_direction_of_yaw(yaw + fh_max(turned, 0), 0));
        fh_solo_input(solo, id, &(fh_input){key}, NULL);
        fh_solo_tick(solo);
        cr_assert(fh_solo_pawn(solo, id, &pawn));
    }
    fh_solo_destroy(solo);
    fh_level_destroy(level);
    return turned / b->degrees;
}

static float worst_tangent(const char *path, const bend *b, float yaw) {
    fh_level *level = fh_load_level(path, NULL);
    float worst = 0;
    for (int i = 1; i < 50; i++) {
        float share = (float)i / 50;
        fh_point at = fh_point_offset(fh_point_at(0, 0, 0), on_bend(b, yaw, share, 0));
        fh_vec3 axis = fh_guide_axis(&fh_level_cooked(level)->guides[0], at);
        worst = fh_max(worst, fabsf(remainderf(fh_yaw_of(axis) - yaw - b->degrees * share, 180)));
    }
    fh_level_destroy(level);
    return worst;
}

Test(guides, a_walkway_that_bends_gets_one_spline_along_it) {
    const bend bends[] = {
        {FH_WALKWAY_BRIDGE, 8, 1.2F, 90, 0, 24},  {FH_WALKWAY_BRIDGE, 30, 2, 35, 0, 12},
        {FH_WALKWAY_RAMP, 8, 1.5F, 120, 3, 16},   {FH_WALKWAY_RAMP, 3.5F, 2, 400, 5, 48},
        {FH_WALKWAY_STAIRS, 2, 1.6F, 540, 6, 30}, {FH_WALKWAY_STAIRS, 6, 1.2F, 90, 4, 20},
    };
    for (int i = 0; i < 2 * FH_COUNT(bends); i++) {
        const bend *b = &bends[i / 2];
        float yaw = 37 * (float)i;
        suggestion made = suggest(curved_walkway(b, yaw));
        cr_assert(made.count == 1 && made.first.is_curved, "bend %d has %d", i, made.count);
        cr_assert_eq(made.first.kind, b->kind, "bend %d", i);
        cr_assert_lt(worst_tangent(made.guided, b, yaw), 10, "bend %d", i);
        cr_assert_geq(follow_with_keys(made.guided, b, yaw), 0.95F, "bend %d", i);
    }
}

Test(guides, flights_that_share_a_landing_or_stand_side_by_side_do_not_overlap) {
    const char *solids =
        fh_test_format(FLOOR "%s", turned_box(fh_vec(2.4F, 2, 1.2F), fh_vec(0.6F, 1, -2.6F), 20));
    const fh_vec3 places[] = {{0, 1, 0}, {1.2F, 3, 0}, {4.6F, 1, -3}};
    const float yaws[] = {20, 200, 110};
    for (int i = 0; i < FH_COUNT(places); i++) {
        fh_vec3 at = fh_turn(places[i], 20);
        solids = fh_test_format("%s{'shape':'stairs','size':[1.2,2,4],'position':[%f,%f,%f],"
                                "'rotation':[0,%f,0]},",
                                solids, at.x, at.y, at.z, yaws[i]);
    }
    cr_assert_eq(suggest(solids).count, 3);
}

static const char *round_wall(void) {
    const char *solids = FLOOR;
    for (int i = 0; i < 18; i++) {
        solids = fh_test_format(
            "%s%s", solids, turned_box(fh_vec(0.8F, 3, 1.2F), fh_vec(6, 1.5F, 0), 10 * (float)i));
    }
    return solids;
}

static const char *hills(void) {
    enum { SIDE = 14 };
    fh_random random = fh_random_from(3, 0);
    const char *vertices = "";
    const char *triangles = "";
    for (int i = 0; i < SIDE * SIDE; i++) {
        int x = i % SIDE;
        int z = i / SIDE;
        vertices = fh_test_format("%s%d,%f,%d,", vertices, 3 * x,
                                  fh_random_between(&random, -1.2, 1.2), 3 * z);
        if (x > 0 && z > 0) {
            triangles = fh_test_format("%s%d,%d,%d,%d,%d,%d,", triangles, i, i - SIDE, i - 1, i - 1,
                                       i - SIDE, i - SIDE - 1);
        }
    }
    return fh_test_format("{'shape':'mesh','rotation':[0,17,0],'vertices':[%s],'triangles':[%s]}",
                          vertices, triangles);
}

Test(guides, nothing_is_suggested_on_open_ground_or_along_a_key) {
    const char *const levels[] = {
        FLOOR,
        turned_box(fh_vec(40, 1, 30), fh_vec(0, 0, 0), 20),
        "{'shape':'box','size':[40,1,40],'rotation':[10,20,0]}",
        fh_test_format(FLOOR "%s", turned_box(fh_vec(0.8F, 3, 12), fh_vec(0, 1.5F, 0), 20)),
        fh_test_format(FLOOR "%s", turned_box(fh_vec(1.2F, 0.1F, 12), fh_vec(0, 0, 0), 20)),
        fh_test_format(FLOOR "%s", turned_box(fh_vec(2, 1, 2), fh_vec(0, 0.5F, 0), 20)),
        hills(),
        round_wall(),
        staircase(0, 90),
        staircase(1, -135),
    };
    for (int i = 0; i < FH_COUNT(levels); i++) {
        cr_assert_eq(suggest(levels[i]).count, 0, "level %d", i);
    }
}

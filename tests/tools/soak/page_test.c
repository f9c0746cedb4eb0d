#include "tests/support/program.h"
#include "tests/support/rig.h"
#include "tools/page/page.h"

#include <criterion/criterion.h>

#define MARKUP "<b id=x>&'"

static const char *page_of(const char *flag, int status) {
    const char *level = fh_test_write(
        MARKUP ".json",
        "{\"name\": \"" MARKUP "\", \"spawns\": [{\"position\": [0, 0, 0]}], \"solids\": "
        "[{\"shape\": \"box\", \"size\": [90, 1, 90], \"position\": [0, -0.5, 0]}], \"guides\": "
        "[{\"name\": \"" MARKUP "\", \"shapes\": [{\"shape\": \"sphere\", \"radius\": 3}]}]}");
    const char *path = fh_test_path("page.html");
    fh_outcome outcome = fh_test_run("foothold", "soak", "--level", level, "--clients", "2",
                                     "--duration", "8", "--link", "wifi", "--html", path, flag);
    fh_assert_status(outcome, status);
    return fh_test_read(path, NULL);
}

Test(page, has_the_verdict_first_then_every_plot_then_the_map) {
    static const char *const parts[] = {"<h1>Soak failed",
                                        "was predicted as",
                                        "--inject-desync",
                                        "<figcaption>Round trip",
                                        "<figcaption>Loss",
                                        "<figcaption>Input buffer",
                                        "<figcaption>Rollback depth",
                                        "<figcaption>Corrections by cause",
                                        "<figcaption>Bandwidth",
                                        "class=\"map\"",
                                        "class=\"route",
                                        "class=\"alarm unexplained\""};
    const char *rest = page_of("--inject-desync", 1);
    for (int i = 0; i < FH_COUNT(parts); i++) {
        rest = strstr(rest, parts[i]);
        cr_assert_not_null(rest, "%s is missing or out of place", parts[i]);
    }
}

Test(page, needs_nothing_else_and_keeps_names_as_text) {
    static const char *const absent[] = {
        "<b id", "<script", "src=", "href=", "url(", "nan", "inf "};
    const char *page = page_of("--no-surprises", 0);
    fh_assert_contains(page, "<h1>Soak passed");
    fh_assert_contains(page, "<title>&#60;b id=x&#62;&#38;&#39;</title>");
    for (int i = 0; i < FH_COUNT(absent); i++) {
        cr_assert_null(strstr(page, absent[i]), "the page holds %s", absent[i]);
    }
}

/* Four bots each cross the same 20 m, but the last then runs on for this far, and fails there. */
static const char *map_with_a_stray(double metres) {
    fh_soak_timeline *timeline = fh_test_keep(fh_timeline_create(10));
    for (int bot = 0; bot < 4; bot++) {
        fh_bot_path *path = &timeline->paths[bot];
        for (int k = 0; k <= 100; k++) {
            double x = k * 0.2 + (bot == 3 ? metres * k / 100 : 0);
            path->points[path->count++] = (fh_path_point){fh_point_at(x, 0, bot * 5), k > 0};
        }
    }
    timeline->marks[FH_MARK_VIOLATION][timeline->mark_counts[FH_MARK_VIOLATION]++] =
        (fh_mark){3, 600, timeline->paths[3].points[100].position};
    fh_level *level = fh_test_level(FH_FLOOR);
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    fh_page_map(out, &(fh_page){NULL, timeline, level});
    cr_assert_eq(fclose(out), 0);
    fh_level_destroy(level);
    return fh_test_keep(text);
}

static double number_after(const char *text, const char *lead) {
    fh_assert_contains(text, lead);
    return strtod(strstr(text, lead) + strlen(lead), NULL);
}

Test(page, one_stray_bot_does_not_shrink_the_map_and_its_failure_stays_in_view) {
    const char *map = map_with_a_stray(0);
    cr_assert_eq(number_after(map, "the map is "), 28);
    cr_assert_null(strstr(map, "strayed"));

    map = map_with_a_stray(900);
    cr_assert_lt(number_after(map, "the map is "), 60);
    fh_assert_contains(map, "A bot strayed beyond the map");
    cr_assert_eq(number_after(map, "geometry_violation\" cx=\""), 1000 - 14);
    fh_assert_contains(map, "at [920.00, 0.00, 15.00]");
}

static const char *map_of(const char *solids, const char *seconds) {
    const char *level = fh_test_write(
        "level.json",
        fh_test_format("{\"spawns\": [{\"position\": [0, 0, 0]}], \"kill_y\": -3, \"solids\": "
                       "[{\"shape\": \"box\", \"size\": [2, 1, 2], \"position\": [0, -0.5, 0]}%s]}",
                       solids));
    const char *path = fh_test_path("page.html");
    fh_outcome outcome = fh_test_run("foothold", "soak", "--level", level, "--clients", "1",
                                     "--duration", seconds, "--no-surprises", "--html", path);
    fh_assert_status(outcome, 0);
    return fh_test_read(path, NULL);
}

#define WALL(size, position)                                                                       \
    ", {\"shape\": \"box\", \"size\": [" size "], \"position\": [" position "]}"

Test(page, marks_where_a_bot_fell_from_and_where_one_is_stuck) {
    const char *page = map_of("", "20");
    const char *mark = strstr(page, "class=\"mark respawn\"");
    cr_assert_not_null(mark);
    cr_assert_lt(fabs(number_after(mark, "at [")), 1.4);
    cr_assert_null(strstr(page, "alarm stuck"));

    page = map_of(WALL("1, 20, 4", "1.5, 0, 0") WALL("1, 20, 4", "-1.5, 0, 0")
                      WALL("4, 20, 1", "0, 0, 1.5") WALL("4, 20, 1", "0, 0, -1.5"),
                  "25");
    fh_assert_contains(page, "class=\"alarm stuck\"");
    cr_assert_null(strstr(page, "mark respawn"));
}

#include "tests/support/program.h"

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

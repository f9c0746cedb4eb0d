#include "tools/soak/link_check.h"

#include "tests/support/rig.h"
#include "tests/support/scratch.h"
#include "tools/soak/chaos.h"

#include <criterion/criterion.h>
#include <foothold/test.h>

static fh_link_spec parse(const char *text) {
    fh_link_spec spec;
    cr_assert(fh_link_parse(text, &spec, NULL), "%s", text);
    return spec;
}

/* Two clients play on `actual`. Returns the failures, as JSON. */
static const char *judge(const char *claimed, const char *actual, double seconds, unsigned faults,
                         uint64_t seed) {
    fh_link_spec link = parse(actual);
    fh_harness_def def = fh_harness_defaults(2, &link);
    fh_level *level = fh_test_level(FH_FLOOR);
    def.server.level = level;
    def.server.max_players += FH_CHAOS_SPARE_PLACES;
    def.seed = seed;
    def.report = fh_report_create();
    fh_harness *harness = fh_harness_create(&def, NULL);
    cr_assert(harness && fh_harness_settle(harness, 100));
    fh_harness_start_counting(harness);
    harness->def.link = parse(claimed);
    fh_chaos chaos = fh_chaos_from(faults, harness);
    fh_link_check *check = fh_link_check_create(harness, def.server.tick_rate);
    for (double end = harness->now + seconds; harness->now < end;) {
        cr_assert(fh_chaos_update(&chaos, harness, end - harness->now, NULL));
        fh_harness_advance(harness);
        fh_link_check_update(check);
    }
    fh_link_check_judge(check);
    char *printed = cJSON_PrintUnformatted(cJSON_GetObjectItem(def.report, "failures"));
    const char *failures = fh_test_format("%s", printed);
    free(printed);
    free(check);
    fh_harness_destroy(harness);
    fh_level_destroy(level);
    cJSON_Delete(def.report);
    return failures;
}

enum { FAULTS = FH_CHAOS_JOINS | FH_CHAOS_STALLS | FH_CHAOS_OUTAGES };

Test(link_check, a_round_trip_far_from_the_links_fails) {
    fh_assert_contains(judge("mobile", "rtt=0", 1, 0, 1), "ms on a link of 470 ms");
    fh_assert_contains(judge("broadband", "rtt=0", 1, 0, 1), "ms on a link of 60 ms");
    fh_assert_contains(judge("lan", "rtt=150", 1, 0, 1), "ms on a link of 2 ms");
    fh_assert_contains(judge("rtt=300", "rtt=150", 20, FAULTS, 1), "ms on a link of 300 ms");
}

Test(link_check, loss_far_from_the_links_fails) {
    fh_assert_contains(judge("loss=20", "rtt=0", 5, 0, 1), "lost 0.0% of");
    fh_assert_contains(judge("lan", "lan,loss=20", 5, 0, 1), "on a link that loses 0%");
    fh_assert_contains(judge("loss=20", "rtt=0", 20, FAULTS, 1), "on a link that loses 20%");
}

Test(link_check, short_runs_outages_queues_and_chaos_raise_no_alarm) {
    const char *links[] = {"lan",         "mobile",           "awful",
                           "jitter=200",  "loss=5,burst=50",  "wifi,rate=16",
                           "lan,dup=100", "wifi,outage=7@0.5"};
    for (int i = 0; i < FH_COUNT(links); i++) {
        cr_assert_str_eq(judge(links[i], links[i], 0.6, 0, (uint64_t)i), "[]");
        cr_assert_str_eq(judge(links[i], links[i], 15, i % 2 ? 0 : FAULTS, (uint64_t)i), "[]");
    }
}

/* A soak does not pass on corrections that nobody could check. */
#include "tests/support/report.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <foothold/parts.h>
#include <foothold/test.h>

/* More between two snapshots than the server keeps as evidence. */
static void shower_with_orders(void *user, fh_server *server, fh_tick tick) {
    (void)user;
    fh_pawn pawn;
    fh_impulse nudge = {.velocity = {tick % 40 < 20 ? 0.5F : -0.5F, 0, 0}, .add = true};
    for (int i = 0; i < 8 && fh_server_view(server, &pawn, 1) == 1; i++) {
        fh_order order = {.effect = &fh_effect_velocity, .data = &nudge};
        cr_assert(fh_server_order(server, pawn.id, 0, &order, NULL));
    }
}

static void prepare_server(void *user, fh_server_def *def) {
    (void)user;
    def->on_tick = shower_with_orders;
}

Test(proof, an_unproved_correction_is_counted_and_fails_unless_the_link_excuses_it) {
    const struct {
        const char *link;
        bool passes;
    } cases[] = {{"lan"}, {"mobile"}, {"mobile,loss=9", true}, {"lan,outage=0.1@1", true}};
    for (int i = 0; i < FH_COUNT(cases); i++) {
        fh_test_def def = fh_test_defaults();
        def.players = 1;
        def.duration = 3;
        def.snapshot_rate = 5;
        def.surprises = false;
        def.link = cases[i].link;
        def.prepare_server = prepare_server;
        def.report_path = fh_test_path("report.json");
        fh_error error = {0};
        cr_assert_eq(fh_soak(&def, &error), cases[i].passes, "%s: %s", def.link, error.message);
        fh_assert_contains(error.message, cases[i].passes ? "" : "did not fit in a snapshot");
        const cJSON *report = fh_test_json_file(def.report_path);
        fh_assert_field(report, "corrections.unproved", >, 5);
        fh_assert_field(report, "corrections.resync", ==, 0);
        fh_assert_field(report, "joining_mismatches", >, 0);
    }
}

#include "shared/base/limits.h"
#include "tests/support/program.h"
#include "tests/support/report.h"
#include "tests/support/udp.h"
#include "tools/commands.h"
#include "tools/page/summary.h"
#include "tools/soak/soak.h"

#include <criterion/criterion.h>
#include <signal.h>

#define LOSSY "rtt=150,jitter=20,loss=5"
#define soak(...)                                                                                  \
    fh_test_run("foothold", "soak", "--report", fh_test_path("report.json"), __VA_ARGS__)

static const cJSON *report_after(fh_outcome outcome, int status) {
    cr_assert_eq(outcome.status, status, "status %d: %s%s", outcome.status, outcome.out,
                 outcome.err);
    const cJSON *report = fh_test_json_file(fh_test_path("report.json"));
    cr_assert_eq(fh_report_ok(report), status == 0);
    return report;
}

Test(soak, bots_do_everything_and_rollbacks_land_in_mantles_and_blends) {
    static const char *const seen[] = {"events.jump",
                                       "events.dash",
                                       "events.stance",
                                       "events.guide_enter",
                                       "events.mantle_start",
                                       "events.teleport",
                                       "mode_ticks.swimming",
                                       "riding_ticks",
                                       "rollbacks.mid_mantle",
                                       "rollbacks.mid_blend",
                                       "corrections.server_effect",
                                       "corrections.pawn_contact",
                                       "corrections.world_change",
                                       "feel.correction_cm.p50",
                                       "feel.drawn_error_cm.p99",
                                       "presses.applied",
                                       "max_rollback_ticks",
                                       "resimulated_ticks",
                                       "input_wait_ticks_mean",
                                       "bytes_up_per_client_s",
                                       "bytes_down_per_client_s",
                                       "bytes_per_remote_update",
                                       "server_tick_us.p50"};
    fh_outcome outcome = soak("--clients", "8", "--duration", "90", "--link", LOSSY);
    const cJSON *report = report_after(outcome, 0);
    for (int i = 0; i < FH_COUNT(seen); i++) {
        fh_assert_field(report, seen[i], >, 0);
    }
    fh_assert_field(report, "ticks", ==, 5400);
    fh_assert_field(report, "client_ticks", ==, 8 * 5400);
    fh_assert_field(report, "presses.lost", ==, 0);
    cr_assert_float_eq(fh_test_number(report, "rtt_ms_mean"), 165, 15);
    cr_assert_float_eq(fh_test_number(report, "snapshot_loss_percent"), 5, 1);
    fh_assert_contains(outcome.out, "PASSED: 0 unexplained corrections, 0 geometry violations");
    cr_assert_null(strchr(outcome.err, '\r'), "a progress bar was drawn with no terminal");
}

Test(soak, the_summary_counts_one_in_the_singular) {
    cJSON *report = fh_report_create();
    fh_report_number(report, "ticks", 60);
    fh_report_number(report, "tick_rate", 60);
    fh_report_number(report, "events.jump", 1);
    fh_report_number(report, "events.mantle_start", 2);
    fh_report_number(report, "events.guide_enter", 1);
    fh_summary summary;
    fh_summary_of(report, &summary);
    int line = 0;
    while (line < summary.line_count && strcmp(summary.lines[line].title, "Bots") != 0) {
        line++;
    }
    cr_assert_lt(line, summary.line_count);
    cr_assert_str_eq(summary.lines[line].text, "1 jump, 2 mantles, 1 guide entry, 0 dashes");
    cJSON_Delete(report);
}

Test(soak, on_wifi_other_pawns_are_drawn_where_they_were) {
    const cJSON *report =
        report_after(soak("--clients", "4", "--duration", "400", "--link", "wifi"), 0);
    fh_assert_field(report, "feel.drawn_positions", >, 50000);
    fh_assert_field(report, "interpolation_ms_mean", <=, 70);
    fh_assert_field(report, "feel.within_5cm_percent", >=, 99.5);
    fh_assert_field(report, "feel.frozen_percent", <, 0.01);
    fh_assert_field(report, "feel.displaced_positions", <, 600);
    fh_assert_field(report, "feel.drawn_inside_solids", ==, 0);
    fh_assert_field(report, "feel.inside_solid_cm.max", >, 0);
}

Test(soak, delay_alone_corrects_nobody) {
    const cJSON *report =
        report_after(soak("--clients", "4", "--duration", "20", "--link", "rtt=200",
                          "--no-surprises", "--set", "pawn_collision=false"),
                     0);
    fh_assert_field(report, "corrections.total", ==, 0);
    fh_assert_field(report, "missed_inputs", ==, 0);
}

static const char *final_hash(const char *seed, const char *threads) {
    return fh_report_string(
        report_after(soak("--clients", "3", "--duration", "10", "--link", "awful", "--chaos", "all",
                          "--seed", seed, "--threads", threads),
                     0),
        "final_hash");
}

Test(soak, a_seed_repeats_exactly) {
    const char *first = final_hash("7", "1");
    cr_assert_eq(strlen(first), 16);
    const char *again = final_hash("7", "2");
    const char *other = final_hash("8", "1");
    cr_assert_str_eq(first, again);
    cr_assert_str_neq(first, other);
}

Test(soak, every_fault_is_survived_across_a_wrap_of_the_tick) {
    const cJSON *report =
        report_after(soak("--clients", "4", "--duration", "60", "--link", "wifi", "--chaos", "all",
                          "--tick-rate", "37", "--start-tick", "4294966296", "--predict-remotes"),
                     0);
    fh_assert_field(report, "chaos.leaves", >, 0);
    fh_assert_field(report, "chaos.stalls", >, 0);
    fh_assert_field(report, "chaos.outages", >, 0);
    fh_assert_field(report, "corrections.resync", >, 0);
    fh_assert_field(report, "feel.within_5cm_percent", <, 99.5);
    fh_assert_field(report, "mode_ticks.flying", >, 0);
}

Test(soak, an_injected_desync_fails_once_and_says_how_to_repeat_it) {
    fh_outcome outcome = soak("--clients", "2", "--duration", "8", "--link", LOSSY,
                              "--inject-desync", "--require", "ticks>0");
    const cJSON *report = report_after(outcome, 1);
    fh_assert_field(report, "corrections.unexplained", ==, 1);
    cr_assert(cJSON_IsNumber(fh_test_first_failure(report, "client")));
    cr_assert(cJSON_IsNumber(fh_test_first_failure(report, "tick")));
    cr_assert_str_not_empty(cJSON_GetStringValue(fh_test_first_failure(report, "field")));
    cr_assert_neq(cJSON_GetNumberValue(fh_test_first_failure(report, "predicted")),
                  cJSON_GetNumberValue(fh_test_first_failure(report, "actual")));
    fh_assert_contains(outcome.out, "FAILED: 1 unexplained correction,");
    fh_assert_contains(outcome.out, "--inject-desync --require 'ticks>0' --seed 1\n");
}

Test(soak, a_desync_in_the_last_round_trip_is_not_missed) {
    fh_outcome outcome =
        soak("--clients", "1", "--duration", "0.1", "--link", "mobile", "--inject-desync");
    fh_assert_field(report_after(outcome, 1), "corrections.unexplained", ==, 1);
}

Test(soak, a_missed_budget_fails) {
    fh_outcome outcome =
        soak("--duration", "1", "--require", "clients<=8", "--require", "ticks<60");
    const cJSON *report = report_after(outcome, 1);
    cr_assert_eq(cJSON_GetArraySize(fh_report_find(report, "failures")), 1);
    fh_assert_contains(outcome.out, "0 disconnects, 1 missed budget\n");
    fh_assert_contains(outcome.out, "ticks is 60, but must be < 60");
}

Test(soak, an_outage_with_no_end_is_a_disconnect) {
    fh_outcome outcome = soak("--clients", "1", "--duration", "5", "--link", "outage=9999@1");
    fh_assert_field(report_after(outcome, 1), "disconnects", ==, 1);
    fh_assert_contains(outcome.out, "Failure (disconnect): client 0");
}

Test(soak, runs_on_real_sockets) {
    const cJSON *report = report_after(
        soak("--net", "udp", "--clients", "2", "--duration", "1", "--link", "rtt=40"), 0);
    cr_assert_str_eq(fh_report_string(report, "net"), "udp");
    fh_assert_field(report, "ticks", >=, 60);
    fh_assert_field(report, "rtt_ms_mean", >=, 39);
}

Test(soak, joins_a_running_server_with_its_password) {
    const char *password = fh_test_write("password", "correct horse\n");
    fh_process server = fh_test_start("foothold-server", "--port", "0", "--duration", "100",
                                      "--tick-rate", "30", "--password-file", password);
    const char *address = fh_test_await(server, "listening on ");
    const cJSON *report = report_after(soak("--connect", address, "--clients", "2", "--duration",
                                            "1", "--password-file", password),
                                       0);
    fh_assert_field(report, "tick_rate", ==, 30);
    cr_assert_str_eq(fh_report_string(report, "level"), "showcase");
    cr_assert_null(fh_report_find(report, "final_hash"));

    fh_outcome outcome = soak("--connect", address, "--clients", "1", "--duration", "1");
    report_after(outcome, 1);
    fh_assert_contains(outcome.out, "password");
    outcome = fh_test_stop(server, SIGTERM);
    fh_assert_status(outcome, 0);
}

/* A floor of more triangles than a step can take in, one on top of another. */
static const char *dense_level(void) {
    const char *path = fh_test_path("dense.json");
    FILE *out = fopen(path, "w");
    (void)fputs("{\"solids\": [{\"shape\": \"mesh\", \"vertices\": [-9, 0, 9, 9, 0, 9, 0, 0, -9], "
                "\"triangles\": [0, 1, 2",
                out);
    for (int i = 0; i < FH_MAX_NEARBY_TRIANGLES; i++) {
        (void)fputs(", 0, 1, 2", out);
    }
    (void)fputs("]}]}", out);
    cr_assert_eq(fclose(out), 0);
    return path;
}

Test(soak, a_step_fault_fails_unless_the_flag_allows_it) {
    const char *level = dense_level();
    fh_outcome outcome = soak("--level", level, "--clients", "1", "--duration", "0.1");
    report_after(outcome, 1);
    fh_assert_contains(outcome.out, " step faults\n");
    fh_assert_contains(outcome.out, "Failure (step_fault): pawn 0");
    outcome = soak("--level", level, "--clients", "1", "--duration", "0.1", "--allow-step-faults");
    report_after(outcome, 0);
    fh_assert_contains(outcome.out, " step faults allowed\n");
}

/* Pawns start 20 m apart, under a ceiling that is 10 cm too low for them. */
static const char *cramped_level(void) {
    const char *solids = "{\"shape\": \"box\", \"size\": [90, 9, 90], \"position\": [0, -4.5, 0]},"
                         "{\"shape\": \"box\", \"size\": [90, 9, 90], \"position\": [0, 6.2, 0]}";
    return fh_test_write("cramped.json",
                         fh_test_format("{\"spawns\": [{\"position\": [0, 0, 0]}, "
                                        "{\"position\": [20, 0, 0]}], \"solids\": [%s]}",
                                        solids));
}

Test(soak, a_stuck_pawn_is_listed_once_with_a_count) {
    fh_outcome outcome =
        soak("--level", cramped_level(), "--clients", "2", "--duration", "2", "--no-surprises");
    const cJSON *report = report_after(outcome, 1), *failure = NULL;
    cr_assert_eq(cJSON_GetArraySize(fh_report_find(report, "failures")), 2, "%s", outcome.out);
    double count = 0;
    cJSON_ArrayForEach (failure, fh_report_find(report, "failures")) {
        count += fh_test_number(failure, "count");
        fh_assert_field(failure, "last_tick", >, fh_test_number(failure, "tick") + 60);
    }
    fh_assert_field(report, "geometry_violations", ==, count);
    fh_assert_contains(outcome.out, " times, until tick ");
}

static void stand_still(void *user, fh_test_player *player, const fh_pawn *pawn, fh_input *input) {
    (void)user;
    (void)player;
    (void)pawn;
    *input = (fh_input){0};
}

static bool change_level_once(const char *phase, double share) {
    static bool has_changed;
    (void)share;
    if (!has_changed && strcmp(phase, "soaking") == 0) {
        has_changed = true;
        fh_outcome outcome = fh_test_run("foothold", "admin", "--socket", fh_test_path("admin"),
                                         "level", cramped_level());
        fh_assert_status(outcome, 0);
    }
    return true;
}

Test(soak, checks_geometry_after_a_running_server_changes_its_level) {
    fh_process server = fh_test_start("foothold-server", "--port", "0", "--duration", "100",
                                      "--admin-socket", fh_test_path("admin"));
    fh_soak_plan plan = {fh_test_defaults(), .real_sockets = true,
                         .connect = fh_test_await(server, "listening on "),
                         .progress = change_level_once};
    plan.test.players = 2;
    plan.test.duration = 2;
    plan.test.link = NULL;
    plan.test.bot = stand_still;
    fh_error error;
    cr_assert_not(fh_soak_run(&plan, &error));
    fh_assert_contains(error.message, "cm inside solids[");
    fh_outcome outcome = fh_test_stop(server, SIGTERM);
    fh_assert_status(outcome, 0);
}

Test(soak, a_mistake_is_status_2_and_is_named) {
    static const char *const cases[][3] = {
        {"--clients", "0", "--clients"},
        {"--duration", "soon", "--duration"},
        {"--net", "tcp", "--net"},
        {"--link", "wifi,los=3", "did you mean \"loss\""},
        {"--set", "gravity=up", "gravity"},
        {"--chaos", "joins,stall", "did you mean \"stalls\""},
        {"--require", "missed_input<3", "did you mean \"missed_inputs\""},
        {"--require", "ticks", "one of < <= > >= == !="},
        {"--level", "absent.json", "absent.json"},
        {"--html", "/absent/page.html", "/absent/page.html"},
        {"--password-file", "absent", "goes with --connect"}};
    for (int i = 0; i < FH_COUNT(cases); i++) {
        fh_outcome outcome = fh_test_run("foothold", "soak", cases[i][0], cases[i][1]);
        fh_assert_status(outcome, 2);
        fh_assert_contains(outcome.err, cases[i][2]);
        cr_assert_str_empty(outcome.out);
    }
    fh_outcome outcome = soak("--connect", fh_test_socket_open().name, "--tick-rate", "30");
    fh_assert_status(outcome, 2);
    fh_assert_contains(outcome.err, "--tick-rate does not go with --connect");
}

Test(soak, the_repeat_command_quotes_what_a_shell_would_read) {
    char *arguments[] = {"soak", "it's $HOME", "a\nb", ""};
    const char *line =
        fh_test_keep(fh_command_line("foothold", FH_COUNT(arguments), arguments, ""));
    cr_assert_str_eq(line, "foothold soak 'it'\\''s $HOME' 'a'$'\\x0a''b' ''");
}

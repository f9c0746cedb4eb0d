/* Starting, reloading and stopping the real program. */
#include "platform/cli/report.h"
#include "platform/platform.h"
#include "proto/replay/reader.h"
#include "shared/world/timeline.h"
#include "tests/server/host/hosted.h"

#include <fcntl.h>
#include <foothold/replay.h>
#include <glob.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static const fh_settings *settings_of(const fh_client *client) {
    return fh_world_settings(fh_client_world(client), 0);
}

static bool plays_on(const fh_client *client, const char *level) {
    return fh_client_state(client).phase == FH_CLIENT_PLAYING &&
           strcmp(fh_level_name(fh_world_level(fh_client_world(client))), level) == 0;
}

static double number_in(const cJSON *root, const char *path) {
    return cJSON_GetNumberValue(fh_report_find(root, path));
}

Test(running, lasts_its_duration_exactly_and_reports) {
    const char *path = fh_test_path("report.json");
    fh_outcome outcome = fh_test_run("foothold-server", "--port", "0", "--duration", "0.5",
                                     "--tick-rate", "50", "--threads", "2", "--report", path);
    fh_assert_status(outcome, 0);
    fh_assert_contains(outcome.err, "listening on 127.0.0.1:");
    fh_assert_contains(outcome.err, "--bind 0.0.0.0");
    cr_assert_str_empty(outcome.out);
    cJSON *report = cJSON_Parse(fh_test_read(path, NULL));
    cr_assert(fh_report_ok(report));
    cr_assert_eq(number_in(report, "ticks"), 25);
    cr_assert_leq(number_in(report, "server_tick_us.p50"), number_in(report, "server_tick_us.max"));
    cJSON_Delete(report);
}

Test(running, warns_of_a_level_file_but_not_of_the_showcase) {
    fh_outcome outcome = fh_test_run("foothold-server", "--check");
    fh_assert_status(outcome, 0);
    cr_assert_str_empty(outcome.err);
    const char *level = fh_test_write(
        "level.json",
        "{\"solids\": [{\"shape\": \"box\", \"size\": [9, 1, 9]}], \"guides\": [{}]}");
    outcome = fh_test_run("foothold-server", "--check", "--level", level);
    fh_assert_status(outcome, 0);
    fh_assert_contains(outcome.err, "warning");
}

Test(running, a_start_that_fails_says_why_and_leaves_no_replay) {
    fh_hosted server = fh_hosted_start("--level", fh_hosted_floor(), "--log-level", "error");
    const char *replay = fh_test_path("match.replay");
    fh_outcome outcome = fh_test_run("foothold-server", "--port", server.port, "--record", replay,
                                     "--log-format", "json", "--duration", "1");
    fh_assert_status(outcome, 1);
    fh_assert_contains(outcome.err, "\"level\":\"error\"");
    fh_assert_contains(outcome.err, "the port is in use");
    cr_assert_neq(access(replay, F_OK), 0);
    cr_assert_eq(fh_count_text(fh_hosted_stop(server).err, "\n"), 1);
}

/* The unit's reload runs --check beside the server, with the same settings. */
Test(running, its_own_recording_stops_neither_a_reload_nor_a_restart) {
    fh_hosted_floor();
    const char *config = fh_test_write(
        "server.json", "{\"level\": \"floor.json\", \"record\": \"match.replay\","
                       "\"report\": \"report.json\", \"admin_socket\": \"admin.sock\"}");
    fh_hosted server = fh_hosted_start("--config", config);
    fh_outcome outcome = fh_test_run("foothold-server", "--config", config, "--check");
    fh_assert_status(outcome, 0);
    fh_hosted_stop(server);
    size_t size = 0, size_after = 0;
    const char *first = fh_test_read(fh_test_path("match.replay"), &size);
    for (int i = 0; i < 2; i++) {
        outcome = fh_hosted_stop(fh_hosted_start("--config", config));
        fh_assert_contains(outcome.err, "match.replay exists and is kept");
    }
    const char *after = fh_test_read(fh_test_path("match.replay"), &size_after);
    cr_assert(size_after == size && memcmp(first, after, size) == 0);
    glob_t found;
    cr_assert_eq(glob(fh_test_path("match-2*Z-*.replay"), 0, NULL, &found), 0);
    cr_assert_eq(found.gl_pathc, 2);
    cr_assert(fh_replay_verify(found.gl_pathv[0], NULL, (fh_logger){0}, NULL));
    globfree(&found);
}

Test(running, sigterm_tells_the_players_and_closes_the_replay) {
    fh_hosted server = fh_hosted_start("--level", fh_hosted_floor(), "--record", fh_test_path(""));
    fh_client *player = fh_hosted_player(server, "A\033[2J\nB");
    cr_assert_eq(kill(server.process.id, SIGTERM), 0);
    cr_assert_eq(fh_hosted_reason(player), FH_REASON_SHUTDOWN);
    fh_outcome outcome = fh_hosted_finish(server.process);
    fh_assert_status(outcome, 0);
    fh_assert_contains(outcome.err, "(shutdown); name \"A?[2J?B\"\n");
    glob_t found;
    cr_assert_eq(glob(fh_test_path("2*Z-*.replay"), 0, NULL, &found), 0);
    fh_replay *replay = fh_replay_open(found.gl_pathv[0], NULL);
    cr_assert(fh_replay_about(replay)->is_finished);
    fh_replay_close(replay);
    globfree(&found);
    fh_hosted_leave_all();
}

Test(running, a_killed_server_leaves_a_replay_that_verifies_and_prints) {
    const char *path = fh_test_path("match.replay");
    fh_hosted server = fh_hosted_start("--level", fh_hosted_floor(), "--record", path);
    fh_client *player = fh_hosted_player(server, "Ann");
    fh_tick start = 0, reached = 0;
    cr_assert(fh_client_server_state(player, &start));
    fh_client_game_until(fh_client_server_state(player, &reached) && reached > start + 90);
    cr_assert_eq(fh_test_stop(server.process, SIGKILL).status, 128 + SIGKILL);
    fh_hosted_leave_all();
    fh_outcome outcome = fh_test_run("foothold", "replay", "verify", path);
    fh_assert_status(outcome, 0);
    fh_assert_contains(outcome.out, "verified ");
    fh_assert_contains(outcome.err, "was not closed");
    const char *tick = fh_test_format("%d", (int)reached - 60);
    outcome = fh_test_run("foothold", "replay", "trace", path, "--from", tick, "--to", tick);
    cr_assert_eq(fh_count_text(outcome.out, "\n"), 1);
    fh_assert_contains(outcome.out,
                       fh_test_format("{\"tick\":%s,\"pawn\":1,\"name\":\"Ann\",", tick));
}

Test(running, a_client_that_gives_up_while_joining_is_logged) {
    fh_hosted server = fh_hosted_start("--level", fh_hosted_floor());
    fh_client *wary = fh_hosted_join(server, "Ann", (fh_credentials){.server = {{1}}});
    cr_assert_eq(fh_hosted_reason(wary), FH_REASON_IDENTITY);
    fh_hosted_await(server, "before it had joined: ", 1);
    fh_hosted_stop(server);
}

static fh_hosted start_draining(const char *seconds, fh_client **player) {
    fh_hosted server = fh_hosted_start("--level", fh_hosted_floor(), "--drain", seconds);
    *player = fh_hosted_player(server, "Ann");
    cr_assert_eq(kill(server.process.id, SIGTERM), 0);
    fh_hosted_await(server, "draining:", 1);
    return server;
}

Test(running, a_drain_lets_players_finish_and_nobody_join) {
    fh_client *player = NULL;
    fh_hosted server = start_draining("250", &player);
    cr_assert_eq(fh_hosted_reason(fh_hosted_join(server, "Bo", (fh_credentials){0})),
                 FH_REASON_DRAINING);
    uint64_t snapshots = fh_client_statistics(player).snapshots;
    fh_client_game_until(fh_client_statistics(player).snapshots > snapshots + 10);
    fh_hosted_leave_all();
    fh_outcome outcome = fh_hosted_finish(server.process);
    fh_assert_status(outcome, 0);
    fh_assert_contains(outcome.err, "(draining)");
}

Test(running, a_drain_ends_in_time_or_at_a_second_signal) {
    for (int is_signalled = 0; is_signalled < 2; is_signalled++) {
        fh_client *player = NULL;
        fh_hosted server = start_draining(is_signalled ? "250" : "0.3", &player);
        cr_assert(!is_signalled || kill(server.process.id, SIGINT) == 0);
        cr_assert_eq(fh_hosted_reason(player), FH_REASON_SHUTDOWN);
        fh_outcome outcome = fh_hosted_finish(server.process);
        fh_assert_status(outcome, 0);
        fh_hosted_leave_all();
    }
}

Test(running, may_stop_once_its_players_have_gone) {
    fh_hosted server = fh_hosted_start("--level", fh_hosted_floor(), "--stop-when-empty", "0.01");
    fh_client_game_until(number_in(fh_hosted_ask(server, "status"), "ticks") > 20);
    fh_client *player = fh_hosted_player(server, "Ann");
    fh_hosted_leave(player);
    fh_outcome outcome = fh_hosted_finish(server.process);
    fh_assert_status(outcome, 0);
    fh_assert_contains(outcome.err, "the last player has left");
}

static void hang_up(fh_hosted server, const char *config, const char *awaited, int times) {
    fh_test_write("server.json", config);
    cr_assert_eq(kill(server.process.id, SIGHUP), 0);
    fh_hosted_await(server, awaited, times);
}

static fh_reason try_password(fh_hosted server, const char *password) {
    fh_client *client = fh_hosted_join(server, "guest", (fh_credentials){password});
    fh_reason reason = fh_client_state(client).reason;
    fh_hosted_leave(client);
    return reason;
}

Test(running, sighup_changes_what_it_can_and_a_bad_file_nothing) {
    fh_hosted_floor();
    fh_test_write("slow.json", FH_FLOOR_WITH("", ", \"name\": \"slow\", \"settings\": "
                                                 "{\"max_speed\": 2}"));
    const char *config = fh_test_write(
        "server.json", "{\"level\": \"floor.json\", \"settings\": {\"max_speed\": 4}}");
    fh_hosted server = fh_hosted_start("--config", config, "--set", "gravity=7");
    fh_client *player = fh_hosted_player(server, "Ann");
    cr_assert_eq(settings_of(player)->max_speed, 4);

    hang_up(server, "{\"settings\": {\"max_speed\": 9}, \"port\": }", "keeping the old conf", 1);
    hang_up(server,
            "{\"settings\": {\"max_speed\": 9}, \"level\": \"no.json\", \"password\": \"x\"}",
            "keeping the old conf", 2);
    cr_assert_eq(try_password(server, NULL), FH_REASON_NONE);
    cr_assert_eq(number_in(fh_hosted_ask(server, "status"), "settings.max_speed"), 4);

    hang_up(server,
            "{\"level\": \"slow.json\", \"settings\": {\"max_speed\": 5, \"gravity\": 1},"
            "\"password\": \"hunter2\", \"tick_rate\": 30, \"log_format\": \"json\"}",
            "\"message\":\"reloaded", 1);
    fh_client_game_until(plays_on(player, "slow") && settings_of(player)->max_speed == 5);
    cr_assert_eq(settings_of(player)->gravity, 7);
    cr_assert_eq(try_password(server, NULL), FH_REASON_PASSWORD_NEEDED);
    cr_assert_eq(try_password(server, "hunter2"), FH_REASON_NONE);

    hang_up(server, "{\"level\": \"slow.json\"}", "reloaded", 2);
    fh_client_game_until(settings_of(player)->max_speed == 2);
    cr_assert_eq(fh_client_state(player).levels_loaded, 2);
    const char *log = fh_hosted_stop(server).err;
    cr_assert_eq(fh_count_text(log, "has changed, but that takes a restart"), 1);
    cr_assert_null(strstr(log, "hunter2"));
}

Test(running, watch_loads_each_save_and_outlasts_a_broken_one) {
    static const char floor[] = "v -9 0 -9\nv -9 0 9\nv 9 0 9\nv 9 0 -9\nf 1 2 3 4\n";
    fh_test_write("ground.obj", floor);
    const char *path = fh_test_write(
        "level.json", "{\"name\": \"one\", \"include\": [\"ground.obj\"], \"solids\": []}");
    fh_hosted server = fh_hosted_start("--level", path, "--watch");
    fh_client *player = fh_hosted_player(server, "Ann");
    fh_pawn_id pawn = fh_client_state(player).pawn;

    fh_test_write("ground.obj", "v 0 0 0\nf 1 2 3\n");
    fh_hosted_await(server, "keeping the old level", 1);
    fh_assert_contains(strstr(fh_hosted_log(server), "keeping the old level"), "ground.obj");
    cr_assert(plays_on(player, "one"));
    fh_test_write("ground.obj", floor);
    fh_hosted_await(server, "loaded from", 1);

    cr_assert_eq(rename(fh_hosted_floor(), path), 0);
    fh_client_game_until(plays_on(player, "floor"));
    cr_assert_eq(fh_client_state(player).pawn, pawn);
    const char *log = fh_hosted_stop(server).err;
    cr_assert_eq(fh_count_text(log, "keeping the old level"), 1, "%s", log);
    cr_assert_eq(fh_count_text(log, "loaded from"), 2, "%s", log);
}

static double status_field(fh_hosted server, const char *label) {
    char text[4096] = "";
    int file = open(fh_test_format("/proc/%d/status", server.process.id), O_RDONLY | O_CLOEXEC);
    cr_assert_gt(read(file, text, sizeof text - 1), 0);
    (void)close(file);
    return strtod(strstr(text, label) + strlen(label), NULL);
}

Test(running, an_empty_server_wakes_far_less_often_than_it_ticks) {
    fh_hosted server = fh_hosted_start("--level", fh_hosted_floor(), "--tick-rate", "128");
    double start = fh_clock_now(), before = status_field(server, "\nvoluntary_ctxt_switches:");
    fh_sleep(2);
    double wakes = status_field(server, "\nvoluntary_ctxt_switches:") - before;
    cr_assert_lt(wakes / (fh_clock_now() - start), 20);
    fh_hosted_stop(server);
}

Test(running, closed_streams_and_a_dead_log_pipe_are_harmless) {
    setenv("XDG_STATE_HOME", fh_test_path("state"), true);
    for (int has_pipe = 0; has_pipe < 2; has_pipe++) {
        const char *replay = fh_test_path(fh_test_format("%d.replay", has_pipe));
        int ends[2];
        cr_assert(pipe(ends) == 0 && close(ends[0]) == 0);
        fh_process process = {fork(), "/dev/null", "/dev/null"};
        if (process.id == 0) {
            (void)prctl(PR_SET_PDEATHSIG, SIGKILL);
            (void)close(STDIN_FILENO);
            (void)close(STDOUT_FILENO);
            (void)(has_pipe ? dup2(ends[1], STDERR_FILENO) : close(STDERR_FILENO));
            execl(FH_TEST_PROGRAMS "/foothold-server", "foothold-server", "--port", "0",
                  "--duration", "0.3", "--admin-socket", "off", "--record", replay, (char *)NULL);
            _exit(127);
        }
        cr_assert_eq(fh_test_finish(process).status, 0);
        fh_error error;
        cr_assert(fh_replay_verify(replay, NULL, (fh_logger){0}, &error), "%s", error.message);
    }
}

static void await_notice(int listener, const char *notice) {
    char text[256] = "";
    for (double deadline = fh_hosted_deadline(); !strstr(text, notice);) {
        ssize_t size = recv(listener, text, sizeof text - 1, MSG_DONTWAIT);
        text[size > 0 ? size : 0] = '\0';
        if (size <= 0) {
            fh_hosted_play(deadline, notice);
        }
    }
}

Test(running, systemd_hears_of_readiness_ticks_reloads_and_the_end) {
    struct sockaddr_un address = {AF_UNIX};
    (void)snprintf(address.sun_path, sizeof address.sun_path, "%s", fh_test_path("notify"));
    int listener = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    cr_assert_eq(bind(listener, (struct sockaddr *)&address, sizeof address), 0);
    setenv("NOTIFY_SOCKET", address.sun_path, true);
    setenv("WATCHDOG_USEC", "4000000", true);
    fh_hosted server = fh_hosted_start("--level", fh_hosted_floor());
    await_notice(listener, "READY=1");
    await_notice(listener, "WATCHDOG=1");
    await_notice(listener, "WATCHDOG=1");
    cr_assert_eq(kill(server.process.id, SIGHUP), 0);
    await_notice(listener, "RELOADING=1\nMONOTONIC_USEC=");
    await_notice(listener, "READY=1");
    fh_hosted_stop(server);
    await_notice(listener, "STOPPING=1");
}

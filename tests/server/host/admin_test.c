#include "platform/cli/report.h"
#include "shared/world/timeline.h"
#include "tests/server/host/hosted.h"

#include <signal.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <time.h>
#include <unistd.h>

#define assert_answer(outcome, status, stream, part)                                               \
    do {                                                                                           \
        fh_outcome answered = outcome;                                                             \
        fh_assert_status(answered, status);                                                        \
        fh_assert_contains(answered.stream, part);                                                 \
    } while (0)
#define assert_done(outcome, part) assert_answer(outcome, 0, out, part)
#define assert_refused(outcome, part) assert_answer(outcome, 1, err, part)

static const char *text_in(const cJSON *root, const char *path) {
    return cJSON_GetStringValue(fh_report_find(root, path));
}

static fh_reason try_joining(fh_hosted server, const char *token) {
    fh_client *client = fh_hosted_join(server, "guest", (fh_credentials){.token = token});
    fh_reason reason = fh_client_state(client).reason;
    fh_hosted_leave(client);
    return reason;
}

Test(admin, shows_the_server_and_its_players_and_kicks) {
    fh_hosted server = fh_hosted_start("--level", fh_hosted_floor(), "--name", "Café");
    assert_done(fh_hosted_admin(server, "players"), "no players");
    fh_client *first = fh_hosted_player(server, "Twin"), *second = fh_hosted_player(server, "Twin");
    fh_client *third = fh_hosted_player(server, "2");
    const cJSON *status = fh_hosted_ask(server, "status");
    cr_assert_str_eq(text_in(status, "name"), "Café");
    cr_assert_str_eq(text_in(status, "level"), "floor");
    cr_assert_str_eq(text_in(status, "identity"),
                     fh_identity_text(fh_client_server_identity(first)).text);
    cr_assert_eq(cJSON_GetNumberValue(fh_report_find(status, "players")), 3);
    const cJSON *row = fh_hosted_ask(server, "players")->child;
    fh_assert_contains(text_in(row, "address"), "127.0.0.1:");
    cr_assert(cJSON_IsNumber(fh_report_find(row, "rtt_ms")) &&
              cJSON_IsNumber(fh_report_find(row, "loss_percent")));
    assert_done(fh_test_run("foothold", "admin", "--port", server.port, "players"), "\n3   2  ");

    assert_refused(fh_hosted_admin(server, "kick", "Twin"), "2 players are called \"Twin\"");
    assert_refused(fh_hosted_admin(server, "kick", "9"), "no player has the id \"9\"");
    assert_done(fh_hosted_admin(server, "kick", "2"), "kicked player 2 \"Twin\"");
    cr_assert_eq(fh_hosted_reason(second), FH_REASON_KICKED);
    assert_done(fh_hosted_admin(server, "kick", "Twin"), "kicked player 1");
    cr_assert_eq(fh_hosted_reason(first), FH_REASON_KICKED);
    cr_assert_eq(fh_client_state(third).phase, FH_CLIENT_PLAYING);
    fh_assert_contains(fh_hosted_stop(server).err, "admin: kicked player 2");
}

Test(admin, a_ban_outlasts_a_kill_until_it_is_lifted) {
    fh_hosted server = fh_hosted_start("--level", fh_hosted_floor());
    fh_client *player = fh_hosted_player(server, "Ann");
    assert_done(fh_hosted_admin(server, "ban", "Ann", "--for", "2h", "--reason", "rude\033[0m"),
                "banned 127.0.0.1; 1 player sent away");
    cr_assert_eq(fh_hosted_reason(player), FH_REASON_BANNED);
    const char *told = "banned from this server: for 2 more hours; reason: rude?[0m";
    fh_assert_contains(fh_client_state(player).message, told);
    player = fh_hosted_join(server, "Ann", (fh_credentials){0});
    cr_assert_eq(fh_client_state(player).reason, FH_REASON_BANNED);
    fh_assert_contains(fh_client_state(player).message, told);
    fh_test_stop(server.process, SIGKILL);

    server = fh_hosted_start("--level", fh_hosted_floor());
    cr_assert_eq(try_joining(server, NULL), FH_REASON_BANNED);
    const cJSON *ban = fh_hosted_ask(server, "bans")->child;
    cr_assert_str_eq(text_in(ban, "name"), "Ann");
    cr_assert_str_eq(text_in(ban, "reason"), "rude?[0m");
    cr_assert_float_eq(cJSON_GetNumberValue(fh_report_find(ban, "until")),
                       (double)time(NULL) + 7200, 300);
    assert_refused(fh_hosted_admin(server, "unban", "127.0.0.2"), "there is no ban on");
    assert_done(fh_hosted_admin(server, "unban", "127.0.0.1"), "unbanned");
    player = fh_hosted_player(server, "Ann");

    fh_test_write("state/foothold/bans.json", "{\"bans\": [{\"target\": \"127.0.0.0/8\"}]}");
    cr_assert_eq(kill(server.process.id, SIGHUP), 0);
    cr_assert_eq(fh_hosted_reason(player), FH_REASON_BANNED);
    fh_assert_contains(fh_hosted_stop(server).err, "(banned)");
}

static const char *token_for(const char *account, const fh_secret_key *issuer) {
    fh_token_def def = fh_token_defaults();
    def.account = account;
    fh_token token;
    cr_assert(fh_token_make(&def, issuer, &token, NULL));
    return fh_test_format("%s", token.text);
}

Test(admin, a_player_with_a_token_is_banned_by_account_alone) {
    fh_secret_key issuer;
    cr_assert(fh_secret_key_make(&issuer, NULL));
    fh_key_text identity = fh_identity_text(fh_identity_of(&issuer));
    const char *config =
        fh_test_write("server.json", fh_test_format("{\"token_issuer\": \"%s\"}", identity.text));
    fh_hosted server = fh_hosted_start("--level", fh_hosted_floor(), "--config", config);
    cr_assert_eq(try_joining(server, NULL), FH_REASON_TOKEN_NEEDED);
    fh_client *ann = fh_hosted_join(server, "Ann", (fh_credentials){NULL, token_for("7", &issuer)});
    fh_client *bo = fh_hosted_join(server, "Bo", (fh_credentials){NULL, token_for("8", &issuer)});
    assert_done(fh_hosted_admin(server, "ban", "Ann"), "banned account:7; 1 player");
    cr_assert_eq(fh_hosted_reason(ann), FH_REASON_BANNED);
    cr_assert_eq(try_joining(server, token_for("7", &issuer)), FH_REASON_BANNED);
    cr_assert_eq(fh_client_state(bo).phase, FH_CLIENT_PLAYING);
    fh_hosted_stop(server);
}

static bool has_heard(fh_client *player, fh_pawn_id pawn, const fh_event_type *type) {
    bool has = false;
    for (fh_event event; fh_client_next_event(player, &event);) {
        has |= event.pawn == pawn && event.type == type;
    }
    return has;
}

Test(admin, set_guide_and_level_reach_the_players) {
    const char *guided = fh_test_write(
        "guided.json", FH_FLOOR_WITH("", ", \"name\": \"guided\", \"guides\": [{\"name\": \"all\", "
                                         "\"enabled\": false, \"shapes\": [{\"shape\": \"sphere\", "
                                         "\"radius\": 99}]}]"));
    fh_hosted server = fh_hosted_start("--level", guided);
    fh_client *player = fh_hosted_player(server, "Ann");
    fh_pawn_id pawn = fh_client_state(player).pawn;
    fh_settings usual = *fh_world_settings(fh_client_world(player), 0);
    assert_refused(fh_hosted_admin(server, "set", "gravity=1", "max_sped=3"), "did you mean");
    assert_done(fh_hosted_admin(server, "set", "max_speed=3"), "set max_speed=3 from tick");
    fh_client_game_until(fh_world_settings(fh_client_world(player), 0)->max_speed == 3);
    cr_assert_eq(fh_world_settings(fh_client_world(player), 0)->gravity, usual.gravity);

    assert_refused(fh_hosted_admin(server, "guide", "al", "on"), "did you mean \"all\"?");
    cr_assert_not(has_heard(player, pawn, &fh_event_guide_enter));
    assert_done(fh_hosted_admin(server, "guide", "all", "on"), "is on from tick");
    fh_client_game_until(has_heard(player, pawn, &fh_event_guide_enter));

    assert_refused(fh_hosted_admin(server, "level", fh_test_write("bad.map", "}")), "bad.map:1");
    fh_hosted_floor();
    cr_assert_eq(chdir(fh_test_path("")), 0);
    assert_done(fh_hosted_admin(server, "level", "floor.json"), "level \"floor\" loaded");
    fh_client_game_until(fh_client_state(player).levels_loaded == 2 &&
                         fh_client_state(player).phase == FH_CLIENT_PLAYING);
    cr_assert_eq(fh_client_state(player).pawn, pawn);
    cr_assert_eq(fh_world_settings(fh_client_world(player), 0)->max_speed, 3);
    assert_done(fh_hosted_admin(server, "set", "max_speed="), "set max_speed= from");
    fh_client_game_until(fh_world_settings(fh_client_world(player), 0)->max_speed ==
                         usual.max_speed);
    cr_assert_eq(fh_client_statistics(player).corrections_by_cause[FH_CAUSE_UNEXPLAINED], 0);
    fh_hosted_stop(server);
}

static int call(const char *path, const char *bytes) {
    struct sockaddr_un address = {AF_UNIX};
    (void)snprintf(address.sun_path, sizeof address.sun_path, "%s", path);
    int connection = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    cr_assert_eq(connect(connection, (struct sockaddr *)&address, sizeof address), 0);
    cr_assert_geq(send(connection, bytes, strlen(bytes), MSG_NOSIGNAL), 0);
    return connection;
}

static const char *answer_to(const char *path, const char *bytes) {
    int connection = call(path, bytes);
    char text[4096] = "";
    fh_client_game_until(recv(connection, text, sizeof text - 1, MSG_DONTWAIT) > 0);
    (void)close(connection);
    return fh_test_format("%s", text);
}

Test(admin, the_socket_is_private_and_takes_no_harm_from_bad_callers) {
    const char *path = fh_test_path("admin.sock");
    (void)umask(0);
    fh_hosted server = fh_hosted_start("--level", fh_hosted_floor(), "--admin-socket", path);
    struct stat info;
    cr_assert(stat(path, &info) == 0 && (info.st_mode & 0777) == 0600);
    int silent = call(path, "{\"command\": ");
    (void)close(call(path, "{\"command\": \"level\"}\n"));
    const char *cases[][2] = {
        {"status\n", "\"ok\":false"},
        {"{\"command\": \"stats\"}\n", "did you mean \\\"status\\\"?"},
        {"{\"command\": \"kick\"}\n", "player"},
        {"{\"command\": \"ban\", \"target\": \"10.0.0.1\", \"seconds\": -1}\n", "seconds"},
        {"{\"command\": \"ban\", \"target\": \"10.0.0\"}\n", "expected an address"},
        {fh_test_format("%40000s", ""), "a request has 32768 bytes at most"},
        {"{\"command\": \"bans\"}\n", "{\"ok\":true,\"result\":[]}\n"}};
    for (int i = 0; i < FH_COUNT(cases); i++) {
        const char *answer = answer_to(path, cases[i][0]);
        fh_assert_contains(answer, cases[i][1]);
    }
    fh_hosted_stop(server);
    (void)close(silent);
    cr_assert_neq(access(path, F_OK), 0);
    assert_refused(fh_test_run("foothold", "admin", "status", "--socket", path), "no server is");
}

Test(admin, only_a_dead_servers_socket_is_replaced) {
    const char *path = fh_test_path("admin.sock"), *file = fh_test_write("precious", "keep me");
    fh_hosted server = fh_hosted_start("--level", fh_hosted_floor(), "--admin-socket", path);
    assert_refused(
        fh_test_run("foothold-server", "--port", "0", "--duration", "1", "--admin-socket", path),
        "another program is listening");
    assert_answer(
        fh_test_run("foothold-server", "--port", "0", "--duration", "1", "--admin-socket", file), 2,
        err, "is not a socket");
    cr_assert_str_eq(fh_test_read(file, NULL), "keep me");
    fh_test_stop(server.process, SIGKILL);
    server = fh_hosted_start("--level", fh_hosted_floor(), "--admin-socket", path);
    setenv("FOOTHOLD_ADMIN_SOCKET", path, true);
    assert_done(fh_test_run("foothold", "admin", "status"), server.address);
    fh_hosted_stop(server);
}

Test(admin, a_default_folder_that_others_can_change_is_not_used) {
    (void)umask(0);
    cr_assert_eq(mkdir(fh_test_path("foothold"), 0777), 0);
    fh_hosted server = fh_hosted_start("--level", fh_hosted_floor());
    assert_answer(fh_hosted_admin(server, "status"), 2, err, "only this user");
    fh_assert_contains(fh_hosted_stop(server).err, "there is no admin socket");
}

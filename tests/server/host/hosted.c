#include "tests/server/host/hosted.h"

#include "platform/platform.h"

#include <signal.h>
#include <sys/wait.h>

static fh_client *players[16];

double fh_hosted_deadline(void) {
    return fh_clock_now() + 60;
}

void fh_hosted_play(double deadline, const char *awaited) {
    if (fh_clock_now() > deadline) {
        cr_assert_fail("this never came true: %s", awaited);
    }
    for (int i = 0; i < FH_COUNT(players); i++) {
        if (players[i]) {
            fh_client_update(players[i], fh_clock_now());
        }
    }
    fh_sleep(0.015);
}

const char *fh_hosted_floor(void) {
    static const char *path;
    if (!path) {
        path = fh_test_write("floor.json", FH_FLOOR_WITH("", ", \"name\": \"floor\""));
    }
    return path;
}

fh_hosted fh_hosted_start_list(const char *const *flags) {
    const char *arguments[32] = {"foothold-server", "--port", "0", "--duration", "300"};
    for (int i = 0; flags[i]; i++) {
        arguments[5 + i] = flags[i];
    }
    fh_hosted server = {fh_test_start_list(arguments)};
    const char *word = fh_test_await(server.process, "listening on ");
    server.address = fh_test_format("%.*s", (int)strcspn(word, "\""), word);
    server.port = strchr(server.address, ':') + 1;
    return server;
}

const char *fh_hosted_log(fh_hosted server) {
    return fh_test_read(server.process.err_path, NULL);
}

int fh_count_text(const char *text, const char *part) {
    int count = 0;
    for (; (text = strstr(text, part)); text++) {
        count++;
    }
    return count;
}

void fh_hosted_await(fh_hosted server, const char *text, int times) {
    double deadline = fh_hosted_deadline();
    for (const char *log; fh_count_text(log = fh_hosted_log(server), text) < times;) {
        fh_hosted_play(deadline, fh_test_format("\"%s\" in %s", text, log));
    }
}

static bool has_ended(fh_process process) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)process.id, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid;
}

fh_outcome fh_hosted_finish(fh_process process) {
    fh_client_game_until(has_ended(process));
    return fh_test_finish(process);
}

fh_outcome fh_hosted_stop(fh_hosted server) {
    fh_hosted_leave_all();
    fh_outcome outcome = fh_test_stop(server.process, SIGTERM);
    fh_assert_status(outcome, 0);
    return outcome;
}

const cJSON *fh_hosted_ask(fh_hosted server, const char *command) {
    static cJSON *answer;
    fh_outcome outcome = fh_hosted_admin(server, command, "--json");
    fh_assert_status(outcome, 0);
    cJSON_Delete(answer);
    answer = cJSON_Parse(outcome.out);
    cr_assert_not_null(answer, "not JSON: %s", outcome.out);
    return answer;
}

fh_client *fh_hosted_join(fh_hosted server, const char *name, fh_credentials credentials) {
    fh_client_def def = fh_client_defaults();
    def.address = server.address;
    def.name = name;
    def.credentials = credentials;
    def.connect_seconds = 30;
    fh_error error;
    fh_client *client = fh_client_create(&def, &error);
    cr_assert_not_null(client, "%s", error.message);
    fh_client **place = players;
    while (*place) {
        place++;
    }
    *place = client;
    fh_client_game_until(fh_client_state(client).phase == FH_CLIENT_PLAYING ||
                         fh_client_state(client).phase == FH_CLIENT_CLOSED);
    return client;
}

fh_client *fh_hosted_player(fh_hosted server, const char *name) {
    fh_client *client = fh_hosted_join(server, name, (fh_credentials){0});
    fh_client_status status = fh_client_state(client);
    cr_assert_eq(status.phase, FH_CLIENT_PLAYING, "%s", status.message);
    return client;
}

void fh_hosted_leave(fh_client *client) {
    for (int i = 0; i < FH_COUNT(players); i++) {
        players[i] = players[i] == client ? NULL : players[i];
    }
    fh_client_destroy(client);
}

void fh_hosted_leave_all(void) {
    for (int i = 0; i < FH_COUNT(players); i++) {
        fh_hosted_leave(players[i]);
    }
}

fh_reason fh_hosted_reason(fh_client *client) {
    fh_client_game_until(fh_client_state(client).phase == FH_CLIENT_CLOSED);
    return fh_client_state(client).reason;
}

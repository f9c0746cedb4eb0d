#include "client/cli/connect_flags.h"
#include "proto/keyfile/credentials.h"
#include "tools/commands.h"
#include "tools/ping/query.h"

#include <cJSON.h>
#include <math.h>
#include <stdio.h>

#define PROGRAM "foothold ping"

static const char *const lock_names[] = {"open", "password", "token"};

typedef struct options {
    const char *address, *identity;
    int count;
    double timeout;
    bool json;
} options;

static bool parse(options *chosen, int argc, char **argv, int *status) {
    const fh_flag flags[] = {
        {"HOST[:PORT]", NULL, "The server.", .required = true, .text = &chosen->address},
        {"--count", "N", "How many round trips to time (default 5).", .integer = &chosen->count,
         .min = 1, .max = 100},
        {"--timeout", "S", "How long to wait for the server (default 5).",
         .number = &chosen->timeout, .min = 0.1, .max = FH_HANDSHAKE_SECONDS},
        {"--server-identity", "IDENTITY",
         "Fail unless the server has this identity, which may be in a file.",
         .text = &chosen->identity},
        {"--json", NULL, "Print one JSON object.", .given = &chosen->json},
    };
    const fh_usage usage = {
        PROGRAM, "Shows a server's name, level, players, identity and round trip, without joining.",
        flags, FH_COUNT(flags),
        "foothold ping 127.0.0.1:7777\n"
        "foothold ping play.example.org --json"};
    return fh_parse_flags(&usage, argc, argv, status);
}

static double ms_of(double seconds) {
    return round(seconds * 1e5) / 100;
}

static void print_text(const fh_query_result *result) {
    const fh_about *about = &result->about;
    (void)printf("name:       %s\n", *about->name ? about->name : "(none)");
    (void)printf("level:      %s\n", *about->level ? about->level : "(no name)");
    (void)printf("players:    %d of %d\n", about->players, about->max_players);
    (void)printf("access:     %s\n", lock_names[result->lock]);
    (void)printf("tick rate:  %d\n", about->tick_rate);
    if (*about->game_version) {
        (void)printf("game:       %s\n", about->game_version);
    }
    (void)printf("identity:   %s\nround trip: ", fh_identity_text(result->identity).text);
    if (result->answered > 0) {
        (void)printf("%.1f ms (%.1f to %.1f), ", ms_of(result->rtt_total / result->answered),
                     ms_of(result->fastest), ms_of(result->slowest));
    }
    (void)printf("%d of %d answered\n", result->answered, result->sent);
}

static bool print_json(const fh_query_result *result, fh_error *error) {
    const fh_about *about = &result->about;
    cJSON *object = cJSON_CreateObject();
    cJSON_AddStringToObject(object, "name", about->name);
    cJSON_AddStringToObject(object, "level", about->level);
    cJSON_AddNumberToObject(object, "players", about->players);
    cJSON_AddNumberToObject(object, "max_players", about->max_players);
    cJSON_AddStringToObject(object, "access", lock_names[result->lock]);
    cJSON_AddNumberToObject(object, "tick_rate", about->tick_rate);
    cJSON_AddStringToObject(object, "game_version", about->game_version);
    cJSON_AddStringToObject(object, "identity", fh_identity_text(result->identity).text);
    cJSON_AddNumberToObject(object, "pings_sent", result->sent);
    cJSON_AddNumberToObject(object, "pings_answered", result->answered);
    if (result->answered > 0) {
        cJSON_AddNumberToObject(object, "rtt_ms_mean", ms_of(result->rtt_total / result->answered));
        cJSON_AddNumberToObject(object, "rtt_ms_min", ms_of(result->fastest));
        cJSON_AddNumberToObject(object, "rtt_ms_max", ms_of(result->slowest));
    }
    char *text = cJSON_PrintUnformatted(object);
    bool is_printed = text || fh_fail_memory(error);
    if (text) {
        (void)puts(text);
    }
    cJSON_free(text);
    cJSON_Delete(object);
    return is_printed;
}

static bool ping(const options *chosen, fh_error *error) {
    fh_identity expected = {0};
    fh_query_result result;
    if ((chosen->identity && !fh_read_identity(chosen->identity, &expected, error)) ||
        !fh_query(chosen->address, chosen->count, chosen->timeout, &result, error)) {
        return false;
    }
    if (chosen->identity && !fh_identity_equal(expected, result.identity)) {
        return fh_fail(error, FH_ERROR_REFUSED, "%s: %s: it is %s", chosen->address,
                       fh_reason_text(FH_REASON_IDENTITY), fh_identity_text(result.identity).text);
    }
    fh_make_printable(result.about.name);
    fh_make_printable(result.about.level);
    fh_make_printable(result.about.game_version);
    if (chosen->json) {
        return print_json(&result, error);
    }
    print_text(&result);
    return true;
}

int fh_ping_main(int argc, char **argv) {
    options chosen = {.count = 5, .timeout = 5};
    int status = FH_EXIT_OK;
    fh_error error;
    if (parse(&chosen, argc, argv, &status) && !ping(&chosen, &error)) {
        status = fh_console_fail(PROGRAM, &error);
    }
    return status;
}

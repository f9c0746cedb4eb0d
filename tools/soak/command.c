#include "client/cli/connect_flags.h"
#include "platform/cli/common_flags.h"
#include "platform/cli/files.h"
#include "platform/cli/game.h"
#include "platform/platform.h"
#include "proto/keyfile/credentials.h"
#include "shared/base/suggest.h"
#include "tools/commands.h"
#include "tools/players/area.h"
#include "tools/soak/soak.h"

#include <ctype.h>
#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PROGRAM "foothold soak"
#define MOST_START_TICK 1e14

enum { NET_VIRTUAL, NET_UDP };

typedef struct options {
    fh_soak_plan plan;
    const char *level;
    fh_link_option link;
    fh_setting_list settings;
    fh_text_list budgets;
    const char *password_file, *server_identity;
    int net;
    bool no_surprises, allow_step_faults;
    bool seed_given, net_given, tick_rate_given, snapshot_rate_given, start_tick_given;
} options;

static bool parse_chaos(void *custom, const char *text, fh_error *error) {
    static const struct {
        const char *name;
        unsigned kinds;
    } known[] = {{"joins", FH_CHAOS_JOINS},
                 {"stalls", FH_CHAOS_STALLS},
                 {"outages", FH_CHAOS_OUTAGES},
                 {"parts", FH_CHAOS_PARTS},
                 {"all", FH_CHAOS_JOINS | FH_CHAOS_STALLS | FH_CHAOS_OUTAGES | FH_CHAOS_PARTS}};
    do {
        int length = (int)strcspn(text, ",");
        char word[64];
        (void)snprintf(word, sizeof word, "%.*s", length, text);
        fh_suggestion suggestion = fh_suggest_for(word);
        unsigned kinds = 0;
        for (int i = 0; i < FH_COUNT(known); i++) {
            kinds |= strcmp(word, known[i].name) == 0 ? known[i].kinds : 0;
            fh_suggest(&suggestion, known[i].name);
        }
        if (!kinds) {
            return fh_fail(error, FH_ERROR_INVALID,
                           "\"%s\" is not joins, stalls, outages, parts or all%s", word,
                           suggestion.hint);
        }
        *(unsigned *)custom |= kinds;
        text += length;
    } while (*text++ == ',');
    return true;
}

static bool parse(options *chosen, int argc, char **argv, int *status) {
    static const char *const nets[] = {"virtual", "udp", NULL};
    fh_test_def *test = &chosen->plan.test;
    fh_flag tick_rate = fh_tick_rate_flag(&test->tick_rate);
    tick_rate.given = &chosen->tick_rate_given;
    const fh_flag flags[] = {
        fh_game_flag(),
        fh_level_flag(&chosen->level),
        {"--clients", "N", "How many bots play (default 8).", .integer = &test->players, .min = 1,
         .max = FH_MAX_TEST_PLAYERS},
        fh_duration_flag(&test->duration, "Seconds of game time, after joining (default 60)."),
        fh_link_flag(&chosen->link),
        {"--net", "virtual|udp",
         "A virtual clock and network, which is fast and repeats exactly (the default), or real "
         "sockets on loopback.",
         .given = &chosen->net_given, .choice = &chosen->net, .choices = nets},
        {"--connect", "HOST:PORT", "Join a running server instead of starting one.",
         .text = &chosen->plan.connect},
        {"--password-file", "FILE", "That server's password.", .text = &chosen->password_file},
        {"--server-identity", "ID",
         "Join it only if it has this identity, given as text or in a file.",
         .text = &chosen->server_identity},
        {"--seed", "N", "Decides all that is random (default 1).", .given = &chosen->seed_given,
         .large = &test->seed},
        fh_set_flag(&chosen->settings),
        tick_rate,
        {"--snapshot-rate", "HZ", "Snapshots a second (default 30).",
         .given = &chosen->snapshot_rate_given, .integer = &test->snapshot_rate,
         .min = FH_MIN_SNAPSHOT_RATE, .max = FH_MAX_TICK_RATE},
        {"--threads", "N", "The server's threads (default 1). Results do not depend on it.",
         .integer = &chosen->plan.threads, .min = 1, .max = FH_MAX_THREADS},
        {"--start-tick", "N", "The server's first tick, to run across a counter's wrap.",
         .given = &chosen->start_tick_given, .large = &test->start_tick, .max = MOST_START_TICK},
        fh_predict_remotes_flag(&test->predict_remotes),
        fh_input_delay_flag(&test->input_delay_ticks),
        {"--area", "MARKER", "Keep the bots, and the bodies that start there, near this marker.",
         .text = &test->area},
        {"--area-radius", "METRES", "How near (default 20).", .number = &test->area_radius,
         .min = FH_LEAST_AREA_RADIUS, .max = FH_MOST_AREA_RADIUS},
        {"--no-surprises", NULL, "The server launches, teleports and changes nothing.",
         .given = &chosen->no_surprises},
        {"--chaos", "KINDS",
         "Faults: all, or any of joins, stalls, outages and parts (random moves, modes and "
         "settings), joined by commas.",
         .custom = &test->chaos, .parse = parse_chaos},
        {"--inject-desync", NULL, "Disturb one client's simulation, to prove that the soak fails.",
         .given = &chosen->plan.inject_desync},
        {"--allow-step-faults", NULL, "Only count a mistake inside a step, such as a full queue.",
         .given = &chosen->allow_step_faults},
        {"--require", "'FIELD<N'", "Fail unless a field of the report is < <= > >= == or != N.",
         .texts = &chosen->budgets},
        fh_report_flag(&test->report_path),
        fh_dumps_flag(&test->dump_folder),
        fh_output_flag("--html", &test->html_path, "Write a page with plots and a map."),
    };
    const fh_usage usage = {
        PROGRAM,
        "Plays bots against a real server over a bad link. It fails on an unexplained correction, "
        "a pawn in or through a wall, a step fault, a disconnect or a missed budget.",
        flags, FH_COUNT(flags),
        "foothold soak --clients 16 --duration 600 --link rtt=150,jitter=20,loss=5\n"
        "foothold soak --level castle.json --link mobile --chaos all --html soak.html\n"
        "foothold soak --link wifi --require 'missed_input_percent<0.1'\n"
        "foothold soak --clients 16 --link wifi --area yard\n"
        "foothold soak --connect 127.0.0.1:7777 --clients 32 --duration 10"};
    return fh_parse_flags(&usage, argc, argv, status);
}

/* A flag that only a server of the soak's own could obey, or NULL. */
static const char *servers_flag(const options *chosen) {
    const struct {
        const char *name;
        bool given;
    } flags[] = {{"--level", chosen->level != NULL},
                 {"--set", chosen->settings.count > 0},
                 {"--tick-rate", chosen->tick_rate_given},
                 {"--snapshot-rate", chosen->snapshot_rate_given},
                 {"--start-tick", chosen->start_tick_given},
                 {"--area", chosen->plan.test.area != NULL},
                 {"--threads", chosen->plan.threads > 0},
                 {"--chaos parts", chosen->plan.test.chaos == FH_CHAOS_PARTS},
                 {"--net virtual", chosen->net_given && chosen->net == NET_VIRTUAL}};
    for (int i = 0; i < FH_COUNT(flags); i++) {
        if (flags[i].given) {
            return flags[i].name;
        }
    }
    return NULL;
}

static bool is_plain(const char *word) {
    bool plain = *word != 0;
    for (; *word; word++) {
        plain = plain && (isalnum((unsigned char)*word) || strchr("-_./:=,@+", *word));
    }
    return plain;
}

static void write_quoted(FILE *out, const char *word) {
    const char *quote = is_plain(word) ? "" : "'";
    (void)fputs(quote, out);
    for (; *word; word++) {
        if (*word == '\'') {
            (void)fputs("'\\''", out);
        } else if (iscntrl((unsigned char)*word)) {
            (void)fprintf(out, "'$'\\x%02x''", *word);
        } else {
            (void)fputc(*word, out);
        }
    }
    (void)fputs(quote, out);
}

char *fh_command_line(const char *program, int count, char *const *arguments, const char *ending) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out) {
        return NULL;
    }
    write_quoted(out, program);
    for (int i = 0; i < count; i++) {
        (void)fputc(' ', out);
        write_quoted(out, arguments[i]);
    }
    (void)fputs(ending, out);
    (void)fclose(out);
    return text;
}

static bool show_progress(const char *phase, double share) {
    fh_progress_show_or_log(phase, share);
    return !fh_stop_requested();
}

static void print_line(void *user, fh_log_level level, const char *message) {
    (void)user;
    (void)level;
    fh_progress_clear();
    (void)puts(message);
}

static int soak(const options *chosen) {
    const char *budgets[FH_MAX_REPEATED_FLAGS + 1] = {0};
    memcpy(budgets, chosen->budgets.items, (size_t)chosen->budgets.count * sizeof *budgets);
    fh_soak_plan plan = chosen->plan;
    plan.real_sockets = plan.connect || chosen->net == NET_UDP;
    plan.summary.write = print_line;
    plan.progress = show_progress;
    plan.test.rules = fh_program_rules();
    plan.test.link = chosen->link.text;
    plan.test.settings = chosen->settings.items;
    plan.test.setting_count = chosen->settings.count;
    plan.test.surprises = !chosen->no_surprises;
    plan.test.check_step_faults = !chosen->allow_step_faults;
    plan.test.require = budgets;
    plan.test.logger = fh_console_logger(FH_LOG_WARNING);

    fh_error error;
    char password[FH_MAX_PASSWORD_BYTES + 1];
    plan.credentials.password = chosen->password_file ? password : NULL;
    bool can_log_in =
        (!chosen->password_file || fh_read_password(chosen->password_file, password, &error)) &&
        (!chosen->server_identity ||
         fh_read_identity(chosen->server_identity, &plan.credentials.server, &error));
    fh_level *level = can_log_in ? fh_load_level(chosen->level, &error) : NULL;
    if (!level) {
        return fh_console_fail(PROGRAM, &error);
    }
    if (chosen->level) {
        fh_level_warn(level, plan.test.logger);
    }
    plan.test.level = level;
    fh_catch_signals();
    bool passed = fh_soak_run(&plan, &error);
    fh_level_destroy(level);
    if (!passed && error.status != FH_ERROR_CHECK) {
        return fh_console_fail(PROGRAM, &error);
    }
    if (!passed && plan.command) {
        (void)printf("%s\n  %s\n",
                     plan.real_sockets ? "To try again (real sockets never repeat exactly):"
                                       : "To repeat it:",
                     plan.command);
    }
    return passed ? FH_EXIT_OK : FH_EXIT_FAILED;
}

int fh_soak_main(int argc, char **argv) {
    options chosen = {.plan.test = fh_test_defaults()};
    chosen.plan.test.players = 8;
    int status = FH_EXIT_OK;
    if (!parse(&chosen, argc, argv, &status)) {
        return status;
    }
    if (chosen.plan.connect && servers_flag(&chosen)) {
        return fh_usage_error(PROGRAM, "%s does not go with --connect: that server decides",
                              servers_flag(&chosen));
    }
    if (!chosen.plan.connect && (chosen.password_file || chosen.server_identity)) {
        return fh_usage_error(PROGRAM, "%s goes with --connect",
                              chosen.password_file ? "--password-file" : "--server-identity");
    }
    if (chosen.plan.test.area_radius > 0 && !chosen.plan.test.area) {
        return fh_usage_error(PROGRAM, "--area-radius goes with --area");
    }
    char *command =
        fh_command_line(program_invocation_name, argc, argv, chosen.seed_given ? "" : " --seed 1");
    chosen.plan.command = command;
    status = soak(&chosen);
    free(command);
    return status;
}

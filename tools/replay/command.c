#include "platform/cli/flags.h"
#include "platform/cli/game.h"
#include "tools/commands.h"

#include <foothold/replay.h>
#include <stdio.h>

/* What was covered is the result, and a warning is a remark on it. */
static void print_finding(void *user, fh_log_level level, const char *message) {
    (void)user;
    if (level < FH_LOG_WARNING) {
        (void)puts(message);
        (void)fflush(stdout);
    } else {
        fh_log(fh_console_logger(FH_LOG_WARNING), level, "%s", message);
    }
}

static int verify_main(int argc, char **argv) {
    const char *path = NULL;
    const fh_flag flags[] = {
        {"FILE", NULL, "A recorded match or a desync dump.", .required = true, .text = &path},
        fh_game_flag()};
    const fh_usage usage = {
        "foothold replay verify",
        "Simulates every recorded step again. It exits 1 with the first tick and field that "
        "differ, or if another simulation recorded the file.",
        flags, FH_COUNT(flags),
        "foothold replay verify match.replay\n"
        "foothold replay verify match.replay --game ./yard.so\n"
        "foothold replay verify dumps/desync-1-1200.replay"};
    int status = FH_EXIT_OK;
    if (!fh_parse_flags(&usage, argc, argv, &status)) {
        return status;
    }
    fh_error error;
    if (fh_replay_verify(path, fh_program_rules(), (fh_logger){print_finding}, &error)) {
        return FH_EXIT_OK;
    }
    status = fh_console_fail(usage.program, &error);
    if (error.status == FH_ERROR_REFUSED && !fh_program_rules()) {
        (void)fputs("If it is a match of a game of your own, name that with --game.\n", stderr);
    }
    return status;
}

int fh_replay_main(int argc, char **argv) {
    static const fh_subcommand subcommands[] = {
        {"verify", "Simulate a replay or a desync dump again, and compare.", verify_main},
        {"trace", "Print a replay, one line of JSON for each pawn and tick.", fh_replay_trace_main},
        {"game", "Print a replay's objects and messages as lines of JSON.", fh_replay_game_main},
    };
    static const fh_usage usage = {
        .program = "foothold replay",
        .summary = "Reads what foothold-server --record wrote, and clients' desync dumps.",
        .examples = "foothold replay verify match.replay\n"
                    "foothold replay trace match.replay --pawn 1"};
    return fh_dispatch(&usage, subcommands, FH_COUNT(subcommands), argc, argv);
}

#include "platform/cli/flags.h"
#include "platform/cli/game.h"
#include "tools/commands.h"

static const fh_subcommand subcommands[] = {
    {"new", "Write a small game to start from.", fh_new_main},
    {"soak", "Play bots against a server over a bad link, and check every correction.",
     fh_soak_main},
    {"run", "Play scripted pawns through a level, and print what happened.", fh_run_main},
    {"lag", "Put a bad link in front of any UDP program.", fh_lag_main},
    {"level", "Check a level, import one from an editor, or suggest guides.", fh_level_main},
    {"ping", "Show a server's name, level, players and round trip.", fh_ping_main},
    {"key", "Make a secret key, or print the identity of one.", fh_key_main},
    {"token", "Make a token that lets one player join a server once.", fh_token_main},
    {"admin", "Manage a running server: players, bans, settings and level.", fh_admin_main},
    {"replay", "Verify or print a recorded match or a desync dump.", fh_replay_main},
};

int fh_tools_main(const fh_game *game, int argc, char **argv) {
    static const fh_usage usage = {
        .program = "foothold",
        .summary = "Tools for starting a Foothold game, testing its netcode and making its levels.",
        .examples = "foothold new yard\n"
                    "foothold soak --clients 16 --duration 60 --link wifi\n"
                    "foothold level check castle.json\n"
                    "foothold run --help",
    };
    fh_error error;
    if (!fh_program_link_game(game, argv[0], &error)) {
        return fh_console_fail(usage.program, &error);
    }
    int status = fh_dispatch(&usage, subcommands, FH_COUNT(subcommands), argc, argv);
    return fh_console_finish(usage.program, status);
}

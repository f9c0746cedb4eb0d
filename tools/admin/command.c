#include "platform/cli/flags.h"
#include "shared/base/json.h"
#include "tools/commands.h"

#include <foothold/transport.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PROGRAM "foothold admin"

/* What all the subcommands have in common. */
typedef struct subcommand {
    char program[32];
    const char *command, *socket;
    int port, status;
    bool has_port, as_json;
} subcommand;

static bool parse(subcommand *self, fh_usage usage, int argc, char **argv) {
    *self = (subcommand){.command = argv[0], .port = FH_DEFAULT_PORT};
    (void)snprintf(self->program, sizeof self->program, PROGRAM " %s", argv[0]);
    const fh_flag common[] = {
        {"--port", "N", "The server's UDP port, which names its socket (default 7777).",
         .given = &self->has_port, .integer = &self->port, .min = 1, .max = UINT16_MAX},
        {"--socket", "PATH", "The server's --admin-socket (default: $FOOTHOLD_ADMIN_SOCKET).",
         .text = &self->socket},
        {"--json", NULL, "Print the answer as JSON.", .given = &self->as_json},
    };
    fh_flag flags[8];
    for (int i = 0; i < usage.flag_count + FH_COUNT(common); i++) {
        flags[i] = i < usage.flag_count ? usage.flags[i] : common[i - usage.flag_count];
    }
    usage.program = self->program;
    usage.flags = flags;
    usage.flag_count += FH_COUNT(common);
    return fh_parse_flags(&usage, argc, argv, &self->status);
}

/* NULL leaves it out. The one custom flag is a time. */
static cJSON *value_of(const fh_flag *flag) {
    if (flag->texts) {
        return cJSON_CreateStringArray(flag->texts->items, flag->texts->count);
    }
    if (flag->custom) {
        double seconds = *(double *)flag->custom;
        return seconds > 0 ? cJSON_CreateNumber(seconds) : NULL;
    }
    if (flag->text) {
        return *flag->text ? cJSON_CreateString(*flag->text) : NULL;
    }
    return cJSON_CreateBool(flag->choice ? *flag->choice : flag->given && *flag->given);
}

/* The request holds the value of each of the subcommand's own flags, under its key. */
static int send_request(const subcommand *self, const fh_usage *usage, const char *const *keys) {
    cJSON *request = cJSON_CreateObject();
    (void)cJSON_AddStringToObject(request, "command", self->command);
    for (int i = 0; i < usage->flag_count; i++) {
        (void)cJSON_AddItemToObjectCS(request, keys[i], value_of(&usage->flags[i]));
    }
    const char *socket =
        self->socket || self->has_port ? self->socket : getenv("FOOTHOLD_ADMIN_SOCKET");
    fh_error error;
    cJSON *result =
        fh_admin_request(socket && *socket ? socket : NULL, self->port, request, &error);
    cJSON_Delete(request);
    if (!result) {
        return fh_console_fail(self->program, &error);
    }
    char *json = self->as_json ? cJSON_PrintUnformatted(result) : NULL;
    if (json) {
        (void)puts(json);
    } else {
        char if_empty[32];
        (void)snprintf(if_empty, sizeof if_empty, "no %s%s", self->command,
                       strcmp(self->command, "game") == 0 ? " commands" : "");
        fh_admin_print(result, if_empty);
    }
    cJSON_free(json);
    cJSON_Delete(result);
    return FH_EXIT_OK;
}

static int ask(fh_usage usage, const char *const *keys, int argc, char **argv) {
    subcommand self;
    return parse(&self, usage, argc, argv) ? send_request(&self, &usage, keys) : self.status;
}

static int status_main(int argc, char **argv) {
    const fh_usage usage = {NULL, "Shows the server's level, players, settings and tick times.",
                            .examples = PROGRAM " status\n" PROGRAM " status --port 7778 --json"};
    return ask(usage, NULL, argc, argv);
}

static int players_main(int argc, char **argv) {
    const fh_usage usage = {
        NULL,
        "Lists the players, with the round trip, jitter and loss of each, the share of its "
        "inputs that came too late, and how many are waiting.",
        .examples = PROGRAM " players"};
    return ask(usage, NULL, argc, argv);
}

static int bans_main(int argc, char **argv) {
    const fh_usage usage = {NULL, "Lists the bans in force.", .examples = PROGRAM " bans"};
    return ask(usage, NULL, argc, argv);
}

static int kick_main(int argc, char **argv) {
    const char *player = NULL;
    const fh_flag flag = {"PLAYER", NULL, "An id or a name.", .required = true, .text = &player};
    const fh_usage usage = {NULL, "Sends a player away, who is free to join again.", &flag, 1,
                            PROGRAM " kick 3"};
    return ask(usage, FH_JSON_NAMES("player"), argc, argv);
}

static bool parse_time(void *custom, const char *text, fh_error *error) {
    static const char units[] = "smhdw";
    static const double lengths[] = {1, 60, 3600, 86400, 604800};
    char *end = NULL;
    double count = strtod(text, &end);
    const char *unit = *end && !end[1] ? strchr(units, *end) : NULL;
    double seconds = unit ? count * lengths[unit - units] : 0;
    *(double *)custom = seconds;
    return (seconds >= 1 && seconds <= FH_MAX_BAN_SECONDS) ||
           fh_fail(error, FH_ERROR_INVALID,
                   "expected a time such as 90s, 30m, 12h, 7d or 2w, up to 30 years, not \"%s\"",
                   text);
}

static int ban_main(int argc, char **argv) {
    const char *target = NULL, *reason = "";
    double seconds = 0;
    const fh_flag flags[] = {
        {"TARGET", NULL, "A player's id or name, an address, a range or account:NAME.",
         .required = true, .text = &target},
        {"--for", "TIME", "Such as 30m, 12h or 7d (default: for ever).", .custom = &seconds,
         .parse = parse_time},
        {"--reason", "TEXT", "Shown to the player, and in the list of bans.", .text = &reason},
    };
    const fh_usage usage = {
        NULL,
        "Sends away whoever matches, and keeps them out. A player is banned by the account of its "
        "join token if it has one, and otherwise by its address.",
        flags, FH_COUNT(flags),
        PROGRAM " ban 3 --for 12h --reason 'blocks the stairs'\n" PROGRAM " ban 203.0.113.0/24"};
    return ask(usage, FH_JSON_NAMES("target", "seconds", "reason"), argc, argv);
}

static int unban_main(int argc, char **argv) {
    const char *target = NULL;
    const fh_flag flag = {"TARGET", NULL, "As \"" PROGRAM " bans\" lists it.", .required = true,
                          .text = &target};
    const fh_usage usage = {NULL, "Lifts a ban.", &flag, 1, PROGRAM " unban 203.0.113.5"};
    return ask(usage, FH_JSON_NAMES("target"), argc, argv);
}

static int set_main(int argc, char **argv) {
    fh_text_list settings = {.count = 0};
    const fh_flag flag = {"KEY=VALUE", NULL, "With no value, it goes back to the level's.",
                          .required = true, .texts = &settings};
    const fh_usage usage = {
        NULL, "Changes movement settings, far enough ahead that no player is corrected.", &flag, 1,
        PROGRAM " set max_speed=8 mantle=false\n" PROGRAM " set max_speed="};
    return ask(usage, FH_JSON_NAMES("settings"), argc, argv);
}

static int level_main(int argc, char **argv) {
    const char *path = NULL;
    bool is_showcase = false;
    const fh_flag flags[] = {
        {"FILE", NULL, "The level (default: the present one, read again).", .text = &path},
        {"--showcase", NULL, "Change to the built-in level.", .given = &is_showcase},
    };
    const fh_usage usage = {NULL, "Changes the level without dropping anyone.", flags,
                            FH_COUNT(flags), PROGRAM " level castle.json"};
    subcommand self;
    if (!parse(&self, usage, argc, argv)) {
        return self.status;
    }
    if (path && is_showcase) {
        return fh_usage_error(self.program, "give a file or --showcase, not both");
    }
    /* The server has a working folder of its own. */
    char folder[PATH_MAX], whole[2 * PATH_MAX];
    if (path && *path != '/' && getcwd(folder, sizeof folder)) {
        (void)snprintf(whole, sizeof whole, "%s/%s", folder, path);
        path = whole;
    }
    return send_request(&self, &usage, FH_JSON_NAMES("path", "showcase"));
}

static int guide_main(int argc, char **argv) {
    static const char *const states[] = {"off", "on", NULL};
    const char *name = NULL;
    int state = 0;
    const fh_flag flags[] = {
        {"NAME", NULL, "A guide of the level.", .required = true, .text = &name},
        {"STATE", NULL, "on or off.", .required = true, .choice = &state, .choices = states},
    };
    const fh_usage usage = {NULL, "Switches a guide, until the level is next loaded.", flags,
                            FH_COUNT(flags), PROGRAM " guide stairs off"};
    return ask(usage, FH_JSON_NAMES("name", "enabled"), argc, argv);
}

static int game_main(int argc, char **argv) {
    fh_text_list words = {.count = 0};
    const fh_flag flag = {
        "WORD", NULL,
        "A command's name, and what it takes. Put -- before a word that starts with a dash.",
        .texts = &words};
    const fh_usage usage = {NULL,
                            "Runs one of the game's own commands, or with no word lists them.",
                            &flag, 1, PROGRAM " game\n" PROGRAM " game reset"};
    return ask(usage, FH_JSON_NAMES("words"), argc, argv);
}

/* People also write the flags that pick the server before the command. */
static void move_command_first(int argc, char **argv) {
    int at = 1;
    while (at < argc && strncmp(argv[at], "--", 2) == 0) {
        at += strcmp(argv[at], "--port") == 0 || strcmp(argv[at], "--socket") == 0 ? 2 : 1;
    }
    if (at < argc) {
        char *command = argv[at];
        memmove(argv + 2, argv + 1, (size_t)(at - 1) * sizeof *argv);
        argv[1] = command;
    }
}

int fh_admin_main(int argc, char **argv) {
    static const fh_subcommand subcommands[] = {
        {"status", "Show how the server is doing.", status_main},
        {"players", "List the players, with the quality of their links.", players_main},
        {"kick", "Send a player away.", kick_main},
        {"ban", "Keep a player, address, range or account out.", ban_main},
        {"unban", "Lift a ban.", unban_main},
        {"bans", "List the bans.", bans_main},
        {"set", "Change movement settings.", set_main},
        {"level", "Change the level, or read it again.", level_main},
        {"guide", "Switch a guide on or off.", guide_main},
        {"game", "Run or list the game's own commands.", game_main},
    };
    static const fh_usage usage = {
        .program = PROGRAM,
        .summary = "Manages a foothold-server that runs on this machine as this user.",
        .examples = PROGRAM " status\n" PROGRAM " players --port 7778\n" PROGRAM
                            " ban 3 --for 12h --socket /run/foothold/admin.sock"};
    move_command_first(argc, argv);
    return fh_dispatch(&usage, subcommands, FH_COUNT(subcommands), argc, argv);
}

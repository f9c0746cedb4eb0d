/* The configuration from flags, and the order of its three sources. */
#include "server/host/config.h"

#include "platform/cli/common_flags.h"
#include "platform/cli/files.h"
#include "platform/cli/game.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool parse_setting(void *custom, const char *text, fh_error *error) {
    fh_config *config = custom;
    return config->skips_settings || fh_settings_put_text(&config->settings, text, error);
}

static bool parse(fh_config *config, fh_command_line *line, int *status) {
    fh_flag flags[FH_MOST_OPTIONS + 3] = {
        {"--config", "FILE", "Read settings from a JSON file.", .text = &line->config_path},
        {"--check", NULL, "Check everything, print the settings that result, and exit.",
         .given = &line->check},
        {"--set", "KEY=VALUE", "Change a movement setting. May be repeated.", .custom = config,
         .parse = parse_setting, .repeats = true},
    };
    int count = 3;
    char names[FH_COUNT(flags)][40];
    for (const fh_option *option = fh_options; option->key; option++) {
        if (option->kind != FH_OPTION_SECRET) {
            (void)snprintf(names[count], sizeof names[count], "--%s", option->key);
            for (char *joint; (joint = strchr(names[count], '_'));) {
                *joint = '-';
            }
            flags[count] = fh_option_flag(option, config);
            flags[count].name = names[count];
            count++;
        }
    }
    const fh_usage usage = {
        FH_SERVER_PROGRAM,
        "Hosts a match. Settings come from the --config file, then from variables, then from "
        "flags: --max-players is also \"max_players\" and FOOTHOLD_MAX_PLAYERS. SIGHUP reloads "
        "them, and SIGTERM stops the server cleanly.",
        flags, count,
        "foothold-server\n"
        "foothold-server --bind 0.0.0.0 --level castle.json --password-file secret.txt\n"
        "foothold-server --level castle.map --watch --set max_speed=8\n"
        "foothold-server --game ./yard.so --npcs 4\n"
        "foothold-server --config server.json --check"};
    return fh_parse_flags(&usage, line->argc, line->argv, status);
}

static bool check_flags(fh_command_line *line, bool skips_settings, int *status) {
    fh_config unused;
    fh_config_init(&unused);
    unused.skips_settings = skips_settings;
    bool goes_on = parse(&unused, line, status);
    fh_config_free(&unused);
    return goes_on;
}

static bool load_game(const fh_command_line *line, int *status) {
    fh_config config;
    fh_config_init(&config);
    config.skips_settings = true;
    fh_error error;
    bool is_loaded = fh_config_load(&config, line, &error) &&
                     (!config.game || fh_program_load_game(config.game, &error));
    fh_config_free(&config);
    *status = is_loaded ? FH_EXIT_OK : fh_console_fail(FH_SERVER_PROGRAM, &error);
    return is_loaded;
}

/* Any of the three sources may name the game, and any may change its settings. */
bool fh_command_line_read(fh_command_line *line, int *status) {
    const char *from_environment = getenv("FOOTHOLD_CONFIG");
    line->config_path = from_environment && *from_environment ? from_environment : NULL;
    return check_flags(line, true, status) && load_game(line, status) &&
           check_flags(line, false, status);
}

static bool read_file(fh_config *config, const fh_command_line *line, fh_error *error) {
    if (!line->config_path) {
        return true;
    }
    size_t size = 0;
    char *text = fh_read_file(line->config_path, FH_MAX_CONFIG_BYTES, &size, error);
    bool is_read = text && fh_config_parse(config, line->config_path, text, size, error);
    free(text);
    return is_read;
}

static bool read_environment(fh_config *config, const fh_command_line *line, fh_error *error) {
    (void)line;
    return fh_config_read_environment(config, environ, error);
}

/* They were checked at the start, and say the same every time. */
static bool read_flags(fh_config *config, const fh_command_line *line, fh_error *error) {
    fh_command_line again = *line;
    int status = FH_EXIT_OK;
    return parse(config, &again, &status) || fh_fail_memory(error);
}

/* A password and a password file are one setting, so a later source replaces either. */
static bool lay_over(fh_config *config, const fh_command_line *line,
                     bool (*read)(fh_config *, const fh_command_line *, fh_error *),
                     fh_error *error) {
    const char *password = config->password, *file = config->password_file;
    config->password = config->password_file = NULL;
    if (!read(config, line, error)) {
        return false;
    }
    if (!config->password && !config->password_file) {
        config->password = password;
        config->password_file = file;
    }
    return !config->password || !config->password_file ||
           fh_fail(error, FH_ERROR_INVALID, "give a password or a password file, not both");
}

bool fh_config_load(fh_config *config, const fh_command_line *line, fh_error *error) {
    config->level = fh_program_game()->level;
    return lay_over(config, line, read_file, error) &&
           lay_over(config, line, read_environment, error) &&
           lay_over(config, line, read_flags, error);
}

/* The server's configuration: a JSON file, then FOOTHOLD_* variables, then flags. */
#ifndef FH_HOST_CONFIG_H
#define FH_HOST_CONFIG_H

#include "platform/cli/flags.h"
#include "server/host/settings.h"
#include "shared/base/arena.h"

#include <cJSON.h>

#define FH_SERVER_PROGRAM "foothold-server"

enum { FH_CONFIG_VERSION = 1 };

/* Whether it is a key or an identity itself, where the path of a file may stand. */
bool fh_is_key_text(const char *text);

/* A text that was not given is NULL, and a time that was not given is 0. See options.c. */
typedef struct fh_config {
    const char *name, *game, *level, *bind, *record, *report;
    const char *password, *password_file, *key_file, *token_issuer, *ban_file;
    const char *admin_socket, *metrics;
    const char *web, *web_root, *web_proxy, *web_public_udp;
    int port, max_players, max_players_per_address, tick_rate, snapshot_rate;
    int max_bytes_a_second, npcs, threads;
    int log_format, log_level;
    double duration, drain, grace, stop_when_empty, view_distance;
    bool watch, accept_earlier_tokens;
    fh_setting_table settings;
    bool skips_settings; /* while the game that defines them is still being looked for */
    fh_arena memory;
} fh_config;

/* Whatever becomes of it, it is to be freed. */
void fh_config_init(fh_config *config);
void fh_config_free(fh_config *config);

/* Lays a file's text over the configuration. Paths in it count from the folder of `path`. It
 * touches no file. */
bool fh_config_parse(fh_config *config, const char *path, const char *text, size_t size,
                     fh_error *error);
/* `variables` is a list like `environ`. */
bool fh_config_read_environment(fh_config *config, char *const *variables, fh_error *error);
/* Of each FOOTHOLD_* variable that means nothing. */
void fh_config_warn_of_environment(char *const *variables, fh_logger logger);

typedef struct fh_command_line {
    int argc;
    char **argv;
    const char *config_path;
    bool check;
} fh_command_line;

/* Fills in the last two members, and loads the game that the configuration names. False means exit
 * now with `status`, as for fh_parse_flags. */
bool fh_command_line_read(fh_command_line *line, int *status);
/* Lays the file, the environment and the flags over the configuration. */
bool fh_config_load(fh_config *config, const fh_command_line *line, fh_error *error);

/* In the form of a file, but that a password reads as `true`. NULL if memory runs out. */
cJSON *fh_config_describe(const fh_config *config);
/* Warns of each difference that only a restart can make. */
void fh_config_warn_of_restart(const fh_config *running, const fh_config *wanted, fh_logger logger);

/* ---- One table says what the file, the environment and the flags may hold ---- */

typedef enum fh_option_kind {
    FH_OPTION_TEXT,
    FH_OPTION_PATH,
    FH_OPTION_SECRET, /* has no flag, since other users can read a command line */
    FH_OPTION_INTEGER,
    FH_OPTION_NUMBER,
    FH_OPTION_SWITCH,
    FH_OPTION_CHOICE
} fh_option_kind;

typedef struct fh_option {
    const char *key; /* "max_players" is also FOOTHOLD_MAX_PLAYERS and --max-players */
    size_t offset;   /* in fh_config */
    fh_option_kind kind;
    const char *value, *help;
    double min, max;
    const char *const *choices;
    bool (*is_literal)(const char *text); /* of a path: that the text is not one after all */
    bool is_live;                         /* a reload changes it */
} fh_option;

enum { FH_MOST_OPTIONS = 48 };

/* Ends with a row that has no key. */
extern const fh_option fh_options[];

static inline void *fh_option_in(const fh_config *config, const fh_option *option) {
    return (char *)config + option->offset;
}

/* A flag without a name that stores the option in `config`. */
fh_flag fh_option_flag(const fh_option *option, fh_config *config);

#endif

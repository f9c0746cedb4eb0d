/* One table says what the file, the environment and the flags may hold. */
#ifndef FH_HOST_OPTIONS_H
#define FH_HOST_OPTIONS_H

#include "platform/cli/flags.h"
#include "server/host/config.h"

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

/* Command lines, from tables. --help and --version come free, and a mistake is reported with the
 * flag, the cause and the nearest thing that would have been right. */
#ifndef FH_CLI_FLAGS_H
#define FH_CLI_FLAGS_H

#include "platform/cli/console.h"

typedef struct fh_text_list {
    const char *items[FH_MAX_REPEATED_FLAGS];
    int count;
} fh_text_list;

/* Point exactly one of the targets at a variable that already holds the default. */
typedef struct fh_flag {
    const char *name;  /* "--port"; without a dash, a positional argument such as "FILE" */
    const char *value; /* what --help calls the value, such as "N"; NULL if there is none */
    const char *help;
    const char *alias; /* such as "-o" */
    bool required;
    bool *given; /* set if the flag appears; alone, it makes a switch */

    const char **text;
    fh_text_list *texts; /* may be repeated */
    int *integer;        /* from `min` to `max` */
    uint64_t *large;     /* up to `max`, unless that is 0 */
    double *number;      /* from `min` to `max` */
    int *choice;         /* an index into `choices`, which ends with NULL */
    void *custom;        /* handed to `parse` */

    double min, max;
    const char *const *choices;
    bool (*parse)(void *custom, const char *text, fh_error *error);
    bool repeats;     /* `parse` may be called many times */
    bool comes_first; /* it is stored before the others, whose checks depend on it */
} fh_flag;

/* Checks a value and stores it in the flag's target. The error does not name the flag. */
bool fh_flag_store(const fh_flag *flag, const char *text, fh_error *error);

typedef struct fh_usage {
    const char *program; /* "foothold level check" */
    const char *summary;
    const fh_flag *flags;
    int flag_count;
    const char *examples; /* one a line */
} fh_usage;

/* argv[0] is skipped. False means exit now with `status`: help was shown, or a mistake reported. */
bool fh_parse_flags(const fh_usage *usage, int argc, char **argv, int *status);
/* Reports a mistake that the table cannot see, such as two flags that clash. Returns status 2. */
FH_PRINTF(2, 3) int fh_usage_error(const char *program, const char *format, ...);

typedef struct fh_subcommand {
    const char *name;
    const char *summary;
    int (*main)(int argc, char **argv); /* argv[0] is its name */
} fh_subcommand;

/* Runs the subcommand that argv[1] names. The usage's flags are not used. */
int fh_dispatch(const fh_usage *usage, const fh_subcommand *subcommands, int count, int argc,
                char **argv);

#endif

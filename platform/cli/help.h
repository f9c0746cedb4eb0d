/* The text of --help and --version. */
#ifndef FH_CLI_HELP_H
#define FH_CLI_HELP_H

#include "platform/cli/flags.h"

#include <stdio.h>

static inline bool fh_flag_is_positional(const fh_flag *flag) {
    return flag->name[0] != '-';
}

static inline bool fh_flag_repeats(const fh_flag *flag) {
    return flag->texts || flag->repeats;
}

void fh_print_help(FILE *out, const fh_usage *usage, const fh_subcommand *subcommands, int count);
void fh_print_version(const fh_usage *usage);

#endif

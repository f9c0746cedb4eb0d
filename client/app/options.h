/* The command line of foothold-client. */
#ifndef FH_APP_OPTIONS_H
#define FH_APP_OPTIONS_H

#include "proto/cli/common_flags.h"

#define FH_CLIENT_PROGRAM "foothold-client"

typedef struct fh_client_options {
    const char *address; /* NULL if none was given */
    const char *name;
    fh_link_option link;
    bool headless, bot, predict_remotes;
    uint64_t seed;
    double duration; /* INFINITY if none was given */
    double reconnect_seconds;
    const char *report, *dumps;
} fh_client_options;

/* False means exit now with `status`. */
bool fh_client_options_parse(fh_client_options *options, int argc, char **argv, int *status);

#endif

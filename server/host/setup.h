/* The configuration with all that it names, loaded: what a start, a check or a reload reads. */
#ifndef FH_HOST_SETUP_H
#define FH_HOST_SETUP_H

#include "proto/keyfile/credentials.h"
#include "server/host/bans.h"
#include "server/host/config.h"

#include <foothold/server.h>

typedef struct fh_setup {
    fh_config config;
    fh_access access;
    char password[FH_MAX_PASSWORD_BYTES + 1];
    const char *ban_file; /* NULL if none is named and there is no usual place */
    fh_bans bans;
} fh_setup;

fh_setup *fh_setup_load(const fh_command_line *line, fh_error *error);
void fh_setup_destroy(fh_setup *setup);
/* "open", "password" or "token". */
const char *fh_setup_access_name(const fh_setup *setup);
bool fh_setups_share_access(const fh_setup *first, const fh_setup *second);

#endif

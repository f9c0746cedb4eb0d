/* The flags of the programs that connect to a server: the link, the input delay, and how to log in.
 */
#ifndef FH_CLI_CONNECT_FLAGS_H
#define FH_CLI_CONNECT_FLAGS_H

#include "platform/cli/flags.h"
#include "proto/link/spec.h"

#include <foothold/keys.h>

typedef struct fh_link_option {
    const char *text; /* NULL unless the flag was given */
    fh_link_spec spec;
} fh_link_option;

fh_flag fh_link_flag(fh_link_option *link);
/* Sets what fh_client_def calls `input_delay_ticks`. */
fh_flag fh_input_delay_flag(int *ticks);

/* How a program logs in to a server, and remembers it. Start from zero. */
typedef struct fh_login {
    const char *password_file, *token_file, *server_identity, *known_servers;
    bool trust_new_identity;

    const char *address;
    fh_logger logger;
    char password[FH_MAX_PASSWORD_BYTES + 1];
    fh_token token;
    fh_identity accepted; /* the last in this run */
} fh_login;

/* Rows for a table of flags. */
#define FH_LOGIN_FLAGS(login)                                                                      \
    fh_login_flag(login, 0), fh_login_flag(login, 1), fh_login_flag(login, 2),                     \
        fh_login_flag(login, 3), fh_login_flag(login, 4)
fh_flag fh_login_flag(fh_login *login, int index);

/* Reads the files that the flags name. `credentials` then points into `login`. `address` is the
 * server's, as the user gave it. */
bool fh_login_prepare(fh_login *login, const char *address, fh_logger logger,
                      fh_credentials *credentials, fh_error *error);

#endif

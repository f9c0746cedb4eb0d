/* Passwords, keys and tokens in files, for the programs. No error repeats what a file holds. */
#ifndef FH_CLI_CREDENTIALS_H
#define FH_CLI_CREDENTIALS_H

#include "proto/cli/flags.h"

#include <foothold/keys.h>

/* The file's one line, without its ending. `password` has room for FH_MAX_PASSWORD_BYTES and a NUL.
 */
bool fh_read_password(const char *path, char *password, fh_error *error);
bool fh_read_token(const char *path, fh_token *token, fh_error *error);
/* `source` is an identity, or the path of a file that holds one. */
bool fh_read_identity(const char *source, fh_identity *identity, fh_error *error);
/* Warns if every user may read the file. */
bool fh_read_secret_key(const char *path, fh_secret_key *key, fh_logger logger, fh_error *error);
/* Reads the key, after making one that only its owner can read if there is no such file. */
bool fh_keep_secret_key(const char *path, fh_secret_key *key, fh_logger logger, fh_error *error);
/* The same, where NULL means server.key in the state folder. If that one cannot be made, it warns
 * and gives a key for this run only. */
bool fh_load_server_key(const char *path, fh_secret_key *key, fh_logger logger, fh_error *error);

/* A file in $XDG_STATE_HOME/foothold or ~/.local/state/foothold. It makes the folder. `path` has
 * room for FH_MAX_PATH_BYTES and a NUL. */
bool fh_state_path(const char *name, char *path, fh_error *error);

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

/* Passwords, keys and tokens in files, for the programs. No error repeats what a file holds. */
#ifndef FH_KEYFILE_CREDENTIALS_H
#define FH_KEYFILE_CREDENTIALS_H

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

/* The identities of the servers that a user has joined: a line that gives the version, and then one
 * line of "HOST:PORT IDENTITY" for each. */

/* These give a zero identity for a server that is not there, or if there is no such file. */
bool fh_known_server(const char *path, const char *address, fh_identity *identity, fh_error *error);
bool fh_known_server_in(const char *text, const char *address, fh_identity *identity,
                        fh_error *error);
/* Adds or replaces one. Past FH_MAX_KNOWN_SERVERS the oldest is forgotten. */
bool fh_remember_server(const char *path, const char *address, fh_identity identity,
                        fh_error *error);

#endif

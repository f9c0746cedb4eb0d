/* The identities of the servers that a user has joined: a line that gives the version, and then one
 * line of "HOST:PORT IDENTITY" for each. */
#ifndef FH_KEYFILE_KNOWN_SERVERS_H
#define FH_KEYFILE_KNOWN_SERVERS_H

#include <foothold/keys.h>

/* These give a zero identity for a server that is not there, or if there is no such file. */
bool fh_known_server(const char *path, const char *address, fh_identity *identity, fh_error *error);
bool fh_known_server_in(const char *text, const char *address, fh_identity *identity,
                        fh_error *error);
/* Adds or replaces one. Past FH_MAX_KNOWN_SERVERS the oldest is forgotten. */
bool fh_remember_server(const char *path, const char *address, fh_identity identity,
                        fh_error *error);

#endif

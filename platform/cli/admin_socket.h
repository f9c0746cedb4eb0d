/* Where `foothold admin` finds a server. It sends one line of JSON, {"command": ...}, and the
 * server answers {"ok": true, "result": ...} or {"ok": false, "error": ...} and hangs up. */
#ifndef FH_CLI_ADMIN_SOCKET_H
#define FH_CLI_ADMIN_SOCKET_H

#include <foothold/base.h>
#include <sys/un.h>

#define FH_ADMIN_OFF "off"

/* The socket at `path`, or with NULL the default one of the server on `port`. That is in a folder
 * which is created if need be, and refused unless it is this user's alone. */
bool fh_admin_address(const char *path, int port, struct sockaddr_un *address, fh_error *error);

#endif

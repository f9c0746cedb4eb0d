/* One request to a server's admin socket, and its answer. */
#ifndef FH_ADMIN_CALL_H
#define FH_ADMIN_CALL_H

#include <cJSON.h>
#include <foothold/base.h>

/* `path` and `port` are as for fh_admin_address. Returns the result, for cJSON_Delete. If the
 * server says no, that is FH_ERROR_REFUSED. */
cJSON *fh_admin_request(const char *path, int port, const cJSON *request, fh_error *error);
/* A list becomes a table, or `when_empty`; an object becomes its message, or a line for each
 * member. */
void fh_admin_print(const cJSON *result, const char *when_empty);

#endif

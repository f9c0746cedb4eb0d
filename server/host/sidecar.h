/* One small HTTP request to a program on this machine. */
#ifndef FH_HOST_SIDECAR_H
#define FH_HOST_SIDECAR_H

#include <foothold/base.h>

/* Sends JSON to 127.0.0.1, and takes a second at most. It fails with FH_ERROR_REFUSED if the status
 * is not 2xx, and with FH_ERROR_NETWORK if there is no answer. */
bool fh_sidecar_call(int port, const char *method, const char *path, const char *json,
                     fh_error *error);

#endif

/* The admin socket. It belongs to the thread that ticks, and never makes that thread wait. */
#ifndef FH_HOST_ADMIN_H
#define FH_HOST_ADMIN_H

#include "shared/base/json.h"

#include <cJSON.h>

typedef struct fh_admin fh_admin;
typedef struct fh_admin_call fh_admin_call;

/* As for fh_admin_address. It replaces a dead server's socket, and nothing else. */
fh_admin *fh_admin_open(const char *path, int port, fh_error *error);
void fh_admin_close(fh_admin *admin);
const char *fh_admin_path(const fh_admin *admin);

/* Returns false to be given the request again later. Otherwise it must answer the call once, now or
 * later; the request lasts only until it returns. */
typedef bool fh_admin_handler(void *user, fh_admin_call *call, fh_json request);

void fh_admin_serve(fh_admin *admin, double now, fh_admin_handler *handler, void *user);
/* It takes over `result`. Both do nothing if `call` is NULL. */
void fh_admin_answer(fh_admin_call *call, cJSON *result);
void fh_admin_refuse(fh_admin_call *call, const fh_error *error);

#endif

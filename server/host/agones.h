/* Keeps an Agones sidecar informed over its REST interface, from a thread of its own. */
#ifndef FH_HOST_AGONES_H
#define FH_HOST_AGONES_H

#include "server/host/metrics.h"

typedef struct fh_agones fh_agones;

/* From AGONES_SDK_HTTP_PORT; 0 if that is not set. */
bool fh_agones_port(int *port, fh_error *error);
/* The shared metrics must outlive it. */
fh_agones *fh_agones_start(int port, fh_shared_metrics *shared_metrics, fh_logger logger,
                           fh_error *error);
/* Posts /shutdown, trying for two seconds at most. */
void fh_agones_stop(fh_agones *agones);

#endif

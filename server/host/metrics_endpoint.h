/* /metrics and /healthz, served by libmicrohttpd on a thread of its own. */
#ifndef FH_HOST_METRICS_ENDPOINT_H
#define FH_HOST_METRICS_ENDPOINT_H

#include "server/host/metrics.h"

#include <stdio.h>

typedef struct fh_metrics_endpoint fh_metrics_endpoint;

/* An address is "ADDR:PORT", "[IPV6]:PORT", or a port alone for 127.0.0.1. */
bool fh_metrics_endpoint_check_address(const char *address, fh_error *error);
fh_metrics_endpoint *fh_metrics_endpoint_start(const char *address,
                                               fh_shared_metrics *shared_metrics, fh_error *error);
void fh_metrics_endpoint_stop(fh_metrics_endpoint *endpoint);
/* As bound. */
const char *fh_metrics_endpoint_address(const fh_metrics_endpoint *endpoint);

/* In Prometheus's text format. `started_at` is Unix time. */
void fh_metrics_endpoint_write(FILE *out, const fh_metrics *metrics, double started_at);

#endif

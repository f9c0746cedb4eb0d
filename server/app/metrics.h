/* /metrics and /healthz, served by libmicrohttpd on a thread of its own. */
#ifndef FH_APP_METRICS_H
#define FH_APP_METRICS_H

#include "server/app/vitals.h"

#include <stdio.h>

typedef struct fh_metrics fh_metrics;

/* An address is "ADDR:PORT", "[IPV6]:PORT", or a port alone for 127.0.0.1. */
bool fh_metrics_check_address(const char *address, fh_error *error);
fh_metrics *fh_metrics_start(const char *address, fh_vitals_board *board, fh_error *error);
void fh_metrics_stop(fh_metrics *metrics);
/* As bound. */
const char *fh_metrics_address(const fh_metrics *metrics);

/* In Prometheus's text format. `started_at` is Unix time. */
void fh_metrics_write(FILE *out, const fh_vitals *vitals, double started_at);

#endif

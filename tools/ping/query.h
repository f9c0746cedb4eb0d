/* Asks a server about itself and times the way there, without joining it. */
#ifndef FH_TOOLS_PING_QUERY_H
#define FH_TOOLS_PING_QUERY_H

#include "proto/message/control.h"

typedef struct fh_query_result {
    fh_about about;
    fh_identity identity;
    fh_lock lock;
    int sent, answered;                 /* of the pings */
    double fastest, slowest, rtt_total; /* seconds */
} fh_query_result;

/* Blocks for `seconds` at most until the server has answered, and then for the pings. */
bool fh_query(const char *address, int pings, double seconds, fh_query_result *result,
              fh_error *error);

#endif

/* Play on a server. */
#ifndef FH_SOURCE_ONLINE_H
#define FH_SOURCE_ONLINE_H

#include "client/source/source.h"
#include "proto/link/relay.h"

#include <foothold/desync.h>
#include <foothold/net_debug.h>

typedef struct fh_online {
    fh_session_source source;
    fh_client *client;
    fh_login login;
    fh_relay *relay; /* NULL for a headless client with no --link */
    fh_desync_saver *saver;
    fh_net_graph *graph;
    fh_client_phase announced;
    uint64_t ticks_counted;
    int link_preset; /* the last one chosen live, counted from 1; 0 for the link it started with */
} fh_online;

extern const fh_source_kind fh_online_kind;
/* NULL for another kind of session source, or none. */
fh_online *fh_source_online(fh_session_source *source);

/* Steps to a worse link, or with -1 to a better one. Past either end it starts again. */
fh_link_spec fh_online_cycle_link(fh_online *online, int step);
/* A preset's name, what --link said, or NULL if the link is left as it is. */
const char *fh_online_link_name(const fh_online *online);

#endif

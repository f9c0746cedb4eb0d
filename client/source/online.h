/* Play on a server. */
#ifndef FH_SOURCE_ONLINE_H
#define FH_SOURCE_ONLINE_H

#include "client/source/source.h"
#include "client/switches.h"
#include "proto/link/relay.h"

#include <foothold/desync.h>
#include <foothold/net_debug.h>

typedef struct fh_online {
    fh_session_source source;
    fh_client *client;
    fh_login login;
    fh_relay *relay;     /* NULL offline, and for a headless client with no --link */
    fh_link *local_link; /* offline */
    fh_desync_saver *saver;
    fh_net_graph *graph;
    fh_client_phase announced;
    uint64_t ticks_counted;
    int link_preset; /* the last one chosen live, counted from 1; 0 for the link it started with */
} fh_online;

extern const fh_source_kind fh_online_kind;
/* NULL for a session source that has no client, or for none. */
fh_online *fh_source_online(fh_session_source *source);

/* For a kind that reaches its server in another way: the def as the options have it, the making of
 * the client, the reading of its view after an update at `now`, and the rest of a kind. */
fh_client_def fh_online_def(const fh_online *online);
bool fh_online_connect(fh_online *online, const fh_client_def *def, fh_error *error);
void fh_online_read_view(fh_online *online, double now);
bool fh_online_solid(const fh_session_source *source, fh_solid_id id, fh_solid_info *info);
int fh_online_objects(const fh_session_source *source, fh_object *objects, int capacity);
void fh_online_close(fh_session_source *source);

/* It needs a relay or a local link. Steps to a worse link, or with -1 to a better one. Past either
 * end it starts again. */
fh_link_spec fh_online_cycle_link(fh_online *online, int step);
/* A preset's name, what --link said, or NULL if the link is left as it is. */
const char *fh_online_link_name(const fh_online *online);

#endif

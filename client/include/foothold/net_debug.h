/* Seeing the netcode at work, through the callbacks of debug.h. */
#ifndef FOOTHOLD_NET_DEBUG_H
#define FOOTHOLD_NET_DEBUG_H

#include <foothold/client.h>
#include <foothold/debug.h>

FH_BEGIN_C

/* Remembers the last ten seconds of a client's link, and its last corrections. */
typedef struct fh_net_graph fh_net_graph;

FH_API fh_net_graph *fh_net_graph_create(fh_client *client, fh_error *error);
/* Call it after fh_client_destroy. */
FH_API void fh_net_graph_destroy(fh_net_graph *graph);
/* Call it after each fh_client_update, with the same time. */
FH_API void fh_net_graph_update(fh_net_graph *graph, double now);

/* Plots of round trip, loss, input buffer, rollbacks and bandwidth; the last corrections. */
FH_API void fh_debug_network(const fh_net_graph *graph, const fh_debug_draw *draw);
/* The last state of the own pawn that the server sent, and the way from it to the prediction. */
FH_API void fh_debug_ghost(const fh_client *client, const fh_debug_draw *draw);

FH_END_C
#endif

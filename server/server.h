/* A server is its modules, each of which builds only on those listed before it. The files beside
 * this one wire them together, and are the public interface. */
#ifndef FH_SERVER_SERVER_H
#define FH_SERVER_SERVER_H

#include "server/connection/admission.h"
#include "server/lag_compensation/rewind.h"
#include "server/overload.h"
#include "server/replication/objects.h"
#include "server/replication/snapshots.h"

/* Datagrams are read a batch at a time, so that the senders of the next ones are known. */
typedef struct fh_datagram_batch {
    int count;
    size_t size;
    fh_net_event datagrams[128];
    uint8_t bytes[8 * FH_MAX_UNSEQUENCED_BYTES];
} fh_datagram_batch;

struct fh_server {
    fh_thread_pool *pool;
    fh_match match;
    fh_object_store objects;
    fh_lag_compensation rewind;
    fh_listener listener;
    fh_admission admission;
    fh_snapshots snapshots;
    fh_object_replication object_replication;
    fh_overload overload;

    bool is_updating, has_time;
    bool game_knows_level;
    uint64_t game_events_seen;
    double origin;      /* the caller's time when the match's clock read zero */
    double hitch_ticks; /* given up after hitches */

    fh_datagram_batch batch;
    fh_inputs inputs; /* room to read a message in, like the next */
    uint8_t opened[FH_MAX_RELIABLE_BYTES];
};

/* game.c. Tells the game of a new level, once, and gives it its turn before a tick. */
void fh_server_show_level(fh_server *server);
void fh_server_run_rules(fh_server *server);
/* tick.c: sets up the match's simulation. */
bool fh_tick_init(fh_server *server, fh_error *error);
/* receive.c: reads the network. `now` is the caller's time. */
void fh_server_receive(fh_server *server, double now);

#endif

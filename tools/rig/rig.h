/* A real server and real clients in one process, each client behind a link of its own. */
#ifndef FH_RIG_RIG_H
#define FH_RIG_RIG_H

#include "client/inspect.h"
#include "proto/link/relay.h"
#include "server/inspect.h"
#include "tools/audit/histogram.h"
#include "tools/rig/totals.h"
#include "tools/virtual/network.h"

#include <foothold/desync.h>

typedef struct fh_rig fh_rig;

/* The place of one client. A new client may take it after one has left. */
typedef struct fh_seat {
    fh_rig *rig;
    int index;
    char name[FH_MAX_PLAYER_NAME_BYTES + 1];
    fh_client *client; /* NULL while it is empty */
    fh_pawn_id pawn;   /* on the rig's own server */
    double next_frame; /* put it off to stall the client */
    fh_client_stats counted;
    fh_desync_saver *saver;
    fh_machine *machine; /* on the virtual network */
    fh_relay *relay;     /* on real sockets, if the link needs one */
} fh_seat;

/* Any function may be NULL. */
typedef struct fh_rig_observer {
    /* On the server. Steps and spawns are those of seated players only. */
    void (*spawned)(void *user, const fh_seat *seat, fh_state *state);
    void (*before_tick)(void *user, fh_world *world, fh_tick tick);
    void (*stepped)(void *user, const fh_world *world, const fh_seat *seat,
                    const fh_pawn_step *step);
    void (*after_tick)(void *user, const fh_world *world, fh_tick tick);
    /* On a client. */
    void (*produce)(void *user, fh_seat *seat, fh_tick tick);
    void (*frame)(void *user, fh_seat *seat);
    void (*corrected)(void *user, const fh_seat *seat, const fh_correction *correction,
                      const fh_state *actual);
    /* Asked now and then while waiting for clients. False gives up. */
    bool (*waiting)(void *user, double share_ready);
    void *user;
} fh_rig_observer;

typedef struct fh_rig_def {
    bool real_sockets;
    const char *connect; /* a server to join, in place of the rig's own */
    int seat_count;
    uint64_t seed;
    fh_link_spec link;
    bool may_block;          /* fh_seat_block will be called */
    const char *dump_folder; /* for desync dumps, or NULL */
    fh_server_def server;
    fh_client_def client; /* its hooks get the seat as their user */
    fh_rig_observer observer;
    cJSON *report; /* gets unexplained corrections and disconnects as failures */
} fh_rig_def;

struct fh_rig {
    fh_rig_def def;
    fh_virtual *network; /* NULL on real sockets */
    fh_server *server;   /* NULL if it is somebody else's */
    double now, clock_origin;
    double next_server_update; /* put it off to stall the server */
    fh_tick first_tick;        /* what the ticks of failures count from */

    bool counting;
    fh_totals clients, at_start;
    int max_rollback_ticks;
    uint64_t unexplained, disconnects; /* joining included */
    double observer_seconds;
    fh_histogram tick_us;
    fh_seat *seats;
};

/* With room and patience enough for that many clients on that link. */
fh_rig_def fh_rig_defaults(int seat_count, const fh_link_spec *link);
fh_rig *fh_rig_create(const fh_rig_def *def, fh_error *error);
void fh_rig_destroy(fh_rig *rig);

/* Lets about a millisecond pass, and updates whoever is due. */
void fh_rig_advance(fh_rig *rig);
/* Runs until every client is settled. One that never is becomes a failure in the report. */
bool fh_rig_settle(fh_rig *rig, double patience_seconds);
/* The link's outages count from here too. */
void fh_rig_start_counting(fh_rig *rig);
/* Since counting began. */
fh_totals fh_rig_totals(const fh_rig *rig);
/* NULL if the pawn is no seated player's. */
const fh_seat *fh_rig_seat_of(const fh_rig *rig, fh_pawn_id pawn);

bool fh_seat_join(fh_seat *seat, fh_error *error);
void fh_seat_leave(fh_seat *seat);
/* Drops everything one way for a while. */
void fh_seat_block(fh_seat *seat, fh_way way, double seconds);

#endif

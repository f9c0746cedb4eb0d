/* A real server and real clients in one process, each client behind a link of its own, and the
 * clock that says whose turn it is. The soak, `foothold run --link` and the tests all run on it. */
#ifndef FH_HARNESS_HARNESS_H
#define FH_HARNESS_HARNESS_H

#include "client/inspect.h"
#include "proto/link/relay.h"
#include "server/inspect.h"
#include "tools/audit/histogram.h"
#include "tools/harness/totals.h"
#include "tools/players/player.h"
#include "tools/virtual/network.h"

#include <foothold/desync.h>

typedef struct fh_harness fh_harness;

/* The place of one client. A new client may take it after one has left. */
typedef struct fh_test_client {
    fh_harness *harness;
    int index;
    char name[FH_MAX_PLAYER_NAME_BYTES + 1];
    fh_client *client; /* NULL while it is empty */
    fh_pawn_id pawn;   /* on the harness's own server */
    double next_frame; /* put it off to stall the client */
    double blocked_until;
    fh_client_stats counted;
    fh_desync_saver *saver;
    fh_machine *machine; /* on the virtual network */
    fh_relay *relay;     /* on real sockets, if the link needs one */
} fh_test_client;

/* Any function may be NULL. */
typedef struct fh_harness_observer {
    /* On the server. Steps and spawns are those of the harness's players only. */
    void (*spawned)(void *user, const fh_test_client *test_client, fh_state *state);
    void (*before_tick)(void *user, fh_world *world, fh_tick tick);
    void (*stepped)(void *user, const fh_world *world, const fh_test_client *test_client,
                    const fh_pawn_step *step);
    void (*after_tick)(void *user, const fh_world *world, fh_tick tick);
    void (*object_stepped)(void *user, fh_tick tick, const fh_sim_object *object);
    void (*server_updated)(void *user);
    /* On a client. */
    void (*produce)(void *user, fh_test_client *test_client, fh_tick tick);
    void (*joining)(void *user, const fh_test_client *test_client, fh_client_def *def);
    void (*frame)(void *user, fh_test_client *test_client);
    void (*corrected)(void *user, const fh_test_client *test_client,
                      const fh_correction *correction, const fh_state *predicted,
                      const fh_state *actual);
    /* In place of the harness's own frame. It updates the client and sets `next_frame`. */
    void (*update)(void *user, fh_test_client *test_client);
    /* Asked now and then while waiting for clients. False gives up. */
    bool (*waiting)(void *user, double share_ready);
    void *user;
} fh_harness_observer;

typedef struct fh_harness_def {
    bool real_sockets;
    const char *connect; /* a server to join, in place of the harness's own */
    int client_count;
    uint64_t seed;
    fh_link_spec link;
    bool may_block;          /* fh_test_client_block will be called */
    bool needs_proof;        /* an unproved correction is a failure, unless the link excuses it */
    const char *dump_folder; /* for desync dumps, or NULL */
    fh_server_def server;
    fh_client_def client; /* its hooks get the test client as their user */
    fh_harness_observer observer;
    cJSON *report; /* gets unexplained corrections and disconnects as failures */
} fh_harness_def;

struct fh_harness {
    fh_harness_def def;
    fh_virtual *network; /* NULL on real sockets */
    fh_server *server;   /* NULL if it is somebody else's */
    double now, clock_origin;
    double next_server_update; /* put it off to stall the server */
    fh_tick first_tick;        /* what the ticks of failures count from */

    bool counting;
    fh_totals client_totals, at_start;
    int max_rollback_ticks;
    uint64_t unexplained, unproved, disconnects; /* joining included */
    double observer_seconds;
    fh_histogram tick_us;
    fh_test_client *clients;
    const fh_test_client *client_of_slot[FH_MAX_PAWNS]; /* stale ones are harmless */
};

/* With room and patience enough for that many clients on that link. */
fh_harness_def fh_harness_defaults(int client_count, const fh_link_spec *link);
/* With its server started and every client joining, all of them observed. */
fh_harness *fh_harness_create(const fh_harness_def *def, fh_error *error);
/* With no server, links or clients. Those that the caller starts are updated, but not probed. */
fh_harness *fh_harness_create_empty(const fh_harness_def *def, fh_error *error);
void fh_harness_destroy(fh_harness *harness);
bool fh_harness_start_server(fh_harness *harness, const fh_server_def *def, fh_error *error);
void fh_harness_stop_server(fh_harness *harness);
/* NULL if the pawn is no test client's. */
const fh_test_client *fh_harness_client_of(const fh_harness *harness, fh_pawn_id pawn);
fh_test_backend fh_harness_backend(fh_harness *harness);

/* Lets about a millisecond pass, and updates whoever is due. */
void fh_harness_advance(fh_harness *harness);
/* Updates the server and each client at the very moment when it is due. */
void fh_harness_run(fh_harness *harness, double seconds);
/* Runs until every client is settled. One that never is becomes a failure in the report. */
bool fh_harness_settle(fh_harness *harness, double patience_seconds);
/* Runs until every client has compared all that it has predicted so far with the server's states,
 * or patience runs out. It ends their audits, so nothing is to be run after it. */
void fh_harness_confirm(fh_harness *harness, double patience_seconds);

/* ---- One client ---- */

/* Gives it its link to the server, which lasts as long as the harness. */
bool fh_test_client_link(fh_test_client *self, const fh_link_spec *link, fh_error *error);
/* Drops everything one way for a while. */
void fh_test_client_block(fh_test_client *self, fh_way way, double seconds);
/* With the harness's def, observed and audited. */
bool fh_test_client_join(fh_test_client *self, fh_error *error);
/* With this def, as it is. A client that was there leaves first. */
bool fh_test_client_connect(fh_test_client *self, const fh_client_def *def, fh_error *error);
void fh_test_client_update(fh_test_client *self);
/* Its audit is finished first. */
void fh_test_client_leave(fh_test_client *self);
/* The same without, for when the report is closed. */
void fh_test_client_destroy(fh_test_client *self);
/* Leaves, with a failure in the report. */
void fh_test_client_give_up(fh_test_client *self);

/* ---- The report ---- */

/* The link's outages count from here too. */
void fh_harness_start_counting(fh_harness *harness);
/* Since counting began. */
fh_totals fh_harness_totals(const fh_harness *harness);
/* A harness that is zero but for its `def` gives every field, blank. */
void fh_harness_report(const fh_harness *harness);
/* The counts of failures alone, which may rise after the rest is reported. */
void fh_harness_report_failures(const fh_harness *harness);

#endif

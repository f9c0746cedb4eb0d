/* A client is these modules, which client.c wires together and query.c reads. */
#ifndef FH_CLIENT_CLIENT_H
#define FH_CLIENT_CLIENT_H

#include "client/connection/join.h"
#include "client/connection/messages.h"
#include "client/interpolation/replicas.h"
#include "client/predict.h"

/* All that starts afresh with each level and each connection. */
typedef struct fh_client_match {
    fh_arena arena;
    fh_world *world;
    fh_replication replication;
    fh_prediction prediction;
    fh_view view;
    fh_own_objects own_objects;
    fh_body_view body_view;
    fh_client_events events;
} fh_client_match;

struct fh_client {
    fh_client_def def; /* its strings and rules are copies */
    fh_arena arena;
    fh_client_common *common;
    const fh_rules *rules; /* the common ones */
    fh_catalog catalog;
    fh_client_switches switches;
    fh_client_probes probes;

    fh_client_connection connection;
    fh_join join;
    fh_clock clock;
    bool has_time;
    double caller_time;
    fh_pending_input input;
    fh_client_match *match; /* NULL until a level has arrived */
    fh_aims aims;
    fh_client_messages messages;
    fh_replicas replicas;

    fh_event_queue event_queue;
    void *game_state;
    uint64_t game_events_seen;
    fh_pawn_id pawn; /* the last that it played */
    int levels_loaded;
    fh_client_stats stats;
    fh_game_stats game_stats;
};

/* NULL is fine. */
void fh_client_match_destroy(fh_client_match *match);

/* The match, once it is being predicted; else NULL. */
static inline fh_client_match *fh_client_running(const fh_client *client) {
    return client->match && client->match->prediction.history.has_started ? client->match : NULL;
}

#endif

/* The server's data, and what its files do for each other.
 *
 * A connection is a connection. A server pawn is a pawn. A player ties the two together, and
 * outlives its connection for the grace period. */
#ifndef FH_SERVER_INTERNAL_H
#define FH_SERVER_INTERNAL_H

#include "platform/thread_pool.h"
#include "proto/session/session.h"
#include "server/auth.h"
#include "server/external_history.h"
#include "server/grid.h"
#include "server/input_buffer.h"
#include "server/inspect.h"
#include "server/prefetch.h"
#include "server/rations.h"
#include "server/relevancy.h"
#include "server/throttle.h"
#include "shared/sim/event_queue.h"
#include "shared/sim/push.h"
#include "shared/world/timeline.h"

typedef struct fh_player fh_player;
typedef struct fh_snapshot_builder fh_snapshot_builder;

/* In server pawns and players, what every tick reads lies together. */
typedef struct fh_match_pawn {
    fh_pawn_id id;
    bool removed;                /* freed as soon as nothing can be pointing at it */
    fh_player *player;           /* or... */
    fh_accumulator *accumulator; /* ...the game's input */
    struct fh_extras *extras;    /* NULL unless the game needs them */
    int32_t *exact; /* its words in each recent snapshot, which every player's baselines share */
    uint64_t event_count;
    fh_tick shared_events_until; /* one past the tick of the last event that others may see */

    fh_state state;
    fh_command command; /* its last */
    fh_schedule schedule;
    fh_timed_event events[FH_MAX_PAWN_EVENTS]; /* a ring */
    char name[FH_MAX_PLAYER_NAME_BYTES + 1];
} fh_match_pawn;

typedef enum fh_connection_stage {
    FH_CONNECTION_VACANT,
    FH_CONNECTION_HELLO,
    FH_CONNECTION_QUEUED, /* for its challenge */
    FH_CONNECTION_PROOF,
    FH_CONNECTION_QUERIED,  /* it came only to ask */
    FH_CONNECTION_DOWNLOAD, /* from here on it is no stranger, and counts against max_players */
    FH_CONNECTION_LOADING,
    FH_CONNECTION_PLAYING
} fh_connection_stage;

typedef struct fh_connection {
    fh_connection_stage stage;
    fh_session session;
    fh_origin origin;
    uint64_t address; /* stands for the origin's host */
    fh_offer_key offer_key;
    char name[FH_MAX_PLAYER_NAME_BYTES + 1];
    fh_ticket ticket;
    fh_player *player;
    double heard_at, progressed_at;
    double challenged_at, handshake_rtt;
    fh_token_bucket datagrams, controls;
    size_t level_sent;
    uint32_t revision_sent;
    bool has_played;
} fh_connection;

struct fh_player {
    fh_match_pawn *server_pawn;
    fh_connection *connection; /* NULL during the grace period */
    fh_player_counts counts;

    fh_relevancy relevancy;
    fh_throttle throttle;
    int predicted_remotes_wanted;

    fh_sent_snapshot *sent; /* a ring, by snapshot */
    uint64_t first_sequence, sent_sequence, acked_sequence;
    uint64_t absorbed_sequence; /* the relevancy entries reflect the acknowledgements up to here */
    fh_tick acked_tick;
    double interval_snapshots;  /* between its snapshots, lately */
    float bits_a_remote_update; /* in its last one */
    size_t outgoing_size;       /* 0 unless one has been sealed and not yet sent */

    fh_external_history external_history;
    fh_input_buffer input_buffer;
    fh_datagram outgoing;

    double dropped_at;
    bool leaving;
    fh_ticket ticket;
    fh_origin origin;
};

/* A level as it is played and sent. */
typedef struct fh_hosted_level {
    fh_world *world;
    uint8_t *bytes;
    size_t size;
    uint64_t hash;
} fh_hosted_level;

/* One pawn's step, kept until all have stepped. */
typedef struct fh_outcome {
    bool missed_input;
    fh_step_result result;
    fh_external_input external; /* only if there are probes, like the next */
    fh_state before;
} fh_outcome;

/* Room for the work of one update. Its arrays run beside `server_pawns`. */
typedef struct fh_server_scratch {
    fh_inputs inputs;
    fh_pawn_pose *bodies;
    fh_crowd crowd;
    fh_outcome *outcomes;
    uint8_t opened[FH_MAX_RELIABLE_BYTES];
} fh_server_scratch;

/* What each thread has to itself. */
typedef struct fh_tick_worker {
    fh_workspace *workspace;
    fh_snapshot_builder *builder;
} fh_tick_worker;

/* A slot in the newest snapshot. A snapshot reads these, which lie together, rather than server
 * pawns. */
typedef struct fh_slot_summary {
    fh_pawn_id pawn; /* 0 if it is out of play */
    fh_tick events_until;
} fh_slot_summary;

struct fh_server {
    fh_server_def def; /* its strings, settings and rules are the server's own copies */
    fh_arena arena;
    fh_rules *rules;
    fh_codecs codecs;
    fh_fingerprint fingerprint;
    fh_thread_pool *pool;
    fh_tick_worker workers[FH_MAX_THREADS]; /* the first is of the thread that updates */
    fh_hosted_level level;
    uint8_t epoch;

    fh_transport transport;
    void *host;
    char address[64];
    int port;
    fh_connection *connections; /* by peer */
    int connection_capacity;
    fh_auth auth;
    fh_callers callers;
    fh_token_bucket handshakes;
    double challenged_at;
    int next_challenged;

    fh_match_pawn **server_pawns; /* in order of arrival */
    int pawn_count;
    fh_match_pawn **slots;
    uint32_t *slot_uses;
    int slot_count;
    int player_count, npc_count;
    uint32_t spawns_used;
    double next_expiry; /* no grace period ends before this */

    bool clock_started, updating;
    double origin; /* the caller's time when the clock read zero */
    double clock;  /* in ticks since the start tick; a tick is due once the clock reaches it */
    fh_tick tick;
    uint64_t sequence;
    int snapshot_credit, baseline_window;
    uint64_t relevant;         /* of all players, in the last snapshot */
    uint64_t crowded_interval; /* snapshots between the snapshots of a player in a crowd */
    fh_pawn_grid grid;
    fh_slot_summary *summaries;
    int32_t *coarse; /* every slot's words in each recent snapshot */

    struct fh_game *game;
    fh_event_queue event_queue;
    fh_server_probe probes[FH_MAX_PROBES];
    int probe_count;
    fh_server_stats stats; /* its counts are those of players that have left */
    fh_server_scratch scratch;
};

#define FH_PROBE(server, function, ...)                                                            \
    for (const fh_server_probe *probe = (server)->probes;                                          \
         probe < (server)->probes + (server)->probe_count; probe++)                                \
    (probe->function ? probe->function(probe->user, __VA_ARGS__) : (void)0)

static inline double fh_server_seconds(const fh_server *server) {
    return server->clock / server->def.tick_rate;
}

static inline fh_server_time fh_server_now(const fh_server *server) {
    return (fh_server_time){server->tick,
                            server->clock - (double)(server->tick - server->def.start_tick)};
}

static inline bool fh_reason_keeps_pawn(fh_reason reason) {
    return reason == FH_REASON_TIMED_OUT || reason == FH_REASON_REPLACED ||
           reason == FH_REASON_TOO_SLOW || reason == FH_REASON_FORGED;
}

/* Of a snapshot in the rings that hold the recent ones. */
static inline size_t fh_sequence_place(const fh_server *server, uint64_t sequence) {
    return (size_t)(sequence & (uint64_t)(server->baseline_window - 1));
}

/* The members that a tick uses, short of the rings. */
static inline void fh_player_prefetch(const fh_player *player) {
    fh_prefetch(player, offsetof(fh_player, input_buffer.held) + FH_CACHE_LINE);
}

/* server pawns.c */
fh_match_pawn *fh_match_pawn_find(const fh_server *server, fh_pawn_id pawn, fh_error *error);
/* With a `player`, the server pawn takes it over, even on failure. */
fh_match_pawn *fh_match_pawn_add(fh_server *server, const char *name, fh_player *player,
                                 fh_place place, fh_error *error);
void fh_match_pawn_restart(fh_server *server, fh_match_pawn *server_pawn, fh_place place);
void fh_match_pawn_remove(fh_server *server, fh_match_pawn *server_pawn);
void fh_match_pawns_sweep(fh_server *server);
fh_pawn fh_match_pawn_view(const fh_server *server, const fh_match_pawn *server_pawn);
fh_place fh_next_spawn(fh_server *server);

/* players.c */
fh_player *fh_player_with_ticket(const fh_server *server, const fh_ticket *ticket);
/* The connection has the level: it gets a new pawn, or goes on with the one that it has. */
void fh_player_begin(fh_server *server, fh_connection *connection);
/* Its connection is gone. Unless that was meant, its pawn waits for it. */
void fh_player_part(fh_server *server, fh_player *player, fh_reason reason);
void fh_players_expire(fh_server *server);
void fh_player_free(fh_server *server, fh_player *player);
/* Prefetches what reading them will touch. */
void fh_player_expect_inputs(const fh_server *server, const fh_player *player);
/* False if it is malformed. */
bool fh_player_read_inputs(fh_server *server, fh_player *player, fh_stream *stream, bool newest);
/* How many ticks ahead something must be announced to reach the player in time. */
int fh_player_notice_ticks(const fh_server *server, const fh_player *player);

/* connections.c */
void fh_connections_receive(fh_server *server, double now);
void fh_connections_tend(fh_server *server);
void fh_connection_dismiss(fh_server *server, fh_connection *connection, fh_reason reason);
/* If it fails, the connection is gone. */
bool fh_connection_tell(fh_server *server, fh_connection *connection, const fh_control *control);

/* admission.c */
void fh_connection_arrive(fh_server *server, int peer);
void fh_connections_challenge(fh_server *server);
/* False if the message has no place at the connection's stage. */
bool fh_stranger_read_control(fh_server *server, fh_connection *connection,
                              const fh_control *control);

/* joining.c. False if the message has no place at the connection's stage. */
bool fh_connection_read_control(fh_server *server, fh_connection *connection,
                                const fh_control *control);
void fh_connection_offer_level(fh_server *server, fh_connection *connection, uint64_t level_held);
void fh_connection_send_world(fh_server *server, fh_connection *connection);

/* tick.c */
void fh_server_step(fh_server *server);

/* snapshots.c */
void fh_snapshots_restart(fh_server *server, fh_player *player);
void fh_snapshots_send(fh_server *server);
void fh_snapshots_acknowledge(fh_server *server, fh_player *player, const fh_inputs *inputs);
/* NULL if that snapshot was not sent to the player, or is too old to be a baseline. */
fh_sent_snapshot *fh_snapshot_sent(const fh_server *server, const fh_player *player,
                                   uint64_t sequence);

/* statistics.c */
void fh_add_counts(fh_player_counts *sum, const fh_player_counts *counts);

#endif

/* The server's data, and what its files do for each other.
 *
 * A guest is a connection. An actor is a pawn. A player ties the two together, and outlives its
 * guest for the grace period. */
#ifndef FH_SERVER_INTERNAL_H
#define FH_SERVER_INTERNAL_H

#include "proto/platform/crew.h"
#include "proto/session/connection.h"
#include "server/gate.h"
#include "server/grid.h"
#include "server/inbox.h"
#include "server/inspect.h"
#include "server/interest.h"
#include "server/ledger.h"
#include "server/prefetch.h"
#include "server/rations.h"
#include "server/throttle.h"
#include "shared/mover/outlet.h"
#include "shared/mover/push.h"
#include "shared/world/timeline.h"

typedef struct fh_player fh_player;
typedef struct fh_composer fh_composer;

/* In actors and players, what every tick reads lies together. */
typedef struct fh_actor {
    fh_pawn_id id;
    bool removed;                /* freed as soon as nothing can be pointing at it */
    fh_player *player;           /* or... */
    fh_accumulator *accumulator; /* ...the game's input */
    struct fh_extras *extras;    /* NULL unless the game needs them */
    int32_t *exact; /* its words in each recent frame, which every player's baselines share */
    uint64_t event_count;
    fh_tick shared_events_until; /* one past the tick of the last event that others may see */

    fh_state state;
    fh_command command; /* its last */
    fh_schedule schedule;
    fh_timed_event events[FH_MAX_PAWN_EVENTS]; /* a ring */
    char name[FH_MAX_PLAYER_NAME_BYTES + 1];
} fh_actor;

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

typedef struct fh_guest {
    fh_connection_stage stage;
    fh_connection connection;
    fh_origin origin;
    uint64_t address; /* stands for the origin's host */
    fh_offer_key offer_key;
    char name[FH_MAX_PLAYER_NAME_BYTES + 1];
    fh_ticket ticket;
    fh_player *player;
    double heard_at, progressed_at;
    double challenged_at, handshake_rtt;
    fh_ration datagrams, controls;
    size_t level_sent;
    uint32_t revision_sent;
    bool has_played;
} fh_guest;

struct fh_player {
    fh_actor *actor;
    fh_guest *guest; /* NULL during the grace period */
    fh_player_counts counts;

    fh_interest interest;
    fh_throttle throttle;
    int companions_wanted;

    fh_sent_snapshot *sent; /* a ring, by frame */
    uint64_t first_frame, sent_frame, acked_frame;
    uint64_t absorbed_frame; /* the watches reflect the acknowledgements up to here */
    fh_tick acked_tick;
    double interval_frames; /* between its snapshots, lately */
    float bits_a_sighting;  /* in its last one */
    size_t outgoing_size;   /* 0 unless one has been sealed and not yet sent */

    fh_ledger ledger;
    fh_inbox inbox;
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
    fh_outside outside; /* only if there are probes, like the next */
    fh_state before;
} fh_outcome;

/* Room for the work of one update. Its arrays run beside `actors`. */
typedef struct fh_server_scratch {
    fh_inputs inputs;
    fh_body *bodies;
    fh_crowd crowd;
    fh_outcome *outcomes;
    uint8_t opened[FH_MAX_RELIABLE_BYTES];
} fh_server_scratch;

/* What each thread has to itself. */
typedef struct fh_hand {
    fh_workspace *workspace;
    fh_composer *composer;
} fh_hand;

/* A slot in the newest frame. A snapshot reads these, which lie together, rather than actors. */
typedef struct fh_sight {
    fh_pawn_id pawn; /* 0 if it is out of play */
    fh_tick events_until;
} fh_sight;

struct fh_server {
    fh_server_def def; /* its strings, settings and rules are the server's own copies */
    fh_arena arena;
    fh_rules *rules;
    fh_codecs codecs;
    fh_fingerprint fingerprint;
    fh_crew *crew;
    fh_hand hands[FH_MAX_THREADS]; /* the first is of the thread that updates */
    fh_hosted_level level;
    uint8_t epoch;

    fh_transport transport;
    void *host;
    char address[64];
    int port;
    fh_guest *guests; /* by peer */
    int guest_capacity;
    fh_gate gate;
    fh_callers callers;
    fh_ration handshakes;
    double challenged_at;
    int next_challenged;

    fh_actor **actors; /* in order of arrival */
    int actor_count;
    fh_actor **slots;
    uint32_t *slot_uses;
    int slot_count;
    int player_count, npc_count;
    uint32_t spawns_used;
    double next_expiry; /* no grace period ends before this */

    bool clock_started, updating;
    double origin; /* the caller's time when the clock read zero */
    double clock;  /* in ticks since the start tick; a tick is due once the clock reaches it */
    fh_tick tick;
    uint64_t frame;
    int frame_credit, baseline_frames;
    uint64_t watches;          /* of all players, in the last frame */
    uint64_t crowded_interval; /* frames between the snapshots of a player in a crowd */
    fh_pawn_grid grid;
    fh_sight *sights;
    int32_t *coarse; /* every slot's words in each recent frame */

    struct fh_game *game;
    fh_outlet outlet;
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

/* Of a frame in the rings that hold the recent ones. */
static inline size_t fh_frame_place(const fh_server *server, uint64_t frame) {
    return (size_t)(frame & (uint64_t)(server->baseline_frames - 1));
}

/* The members that a tick uses, short of the rings. */
static inline void fh_player_prefetch(const fh_player *player) {
    fh_prefetch(player, offsetof(fh_player, inbox.held) + FH_CACHE_LINE);
}

/* actors.c */
fh_actor *fh_actor_find(const fh_server *server, fh_pawn_id pawn, fh_error *error);
/* With a `player`, the actor takes it over, even on failure. */
fh_actor *fh_actor_add(fh_server *server, const char *name, fh_player *player, fh_place place,
                       fh_error *error);
void fh_actor_restart(fh_server *server, fh_actor *actor, fh_place place);
void fh_actor_remove(fh_server *server, fh_actor *actor);
void fh_actors_sweep(fh_server *server);
fh_pawn fh_actor_view(const fh_server *server, const fh_actor *actor);
fh_place fh_next_spawn(fh_server *server);

/* players.c */
fh_player *fh_player_with_ticket(const fh_server *server, const fh_ticket *ticket);
/* The guest has the level: it gets a new pawn, or goes on with the one that it has. */
void fh_player_begin(fh_server *server, fh_guest *guest);
/* Its guest is gone. Unless that was meant, its pawn waits for it. */
void fh_player_part(fh_server *server, fh_player *player, fh_reason reason);
void fh_players_expire(fh_server *server);
void fh_player_free(fh_server *server, fh_player *player);
/* Prefetches what reading them will touch. */
void fh_player_expect_inputs(const fh_server *server, const fh_player *player);
/* False if it is malformed. */
bool fh_player_read_inputs(fh_server *server, fh_player *player, fh_stream *stream, bool newest);
/* How many ticks ahead something must be announced to reach the player in time. */
int fh_player_notice_ticks(const fh_server *server, const fh_player *player);

/* guests.c */
void fh_guests_receive(fh_server *server, double now);
void fh_guests_tend(fh_server *server);
void fh_guest_dismiss(fh_server *server, fh_guest *guest, fh_reason reason);
/* If it fails, the guest is gone. */
bool fh_guest_tell(fh_server *server, fh_guest *guest, const fh_control *control);

/* admission.c */
void fh_guest_arrive(fh_server *server, int peer);
void fh_guests_challenge(fh_server *server);
/* False if the message has no place at the guest's stage. */
bool fh_stranger_read_control(fh_server *server, fh_guest *guest, const fh_control *control);

/* joining.c. False if the message has no place at the guest's stage. */
bool fh_guest_read_control(fh_server *server, fh_guest *guest, const fh_control *control);
void fh_guest_offer_level(fh_server *server, fh_guest *guest, uint64_t level_held);
void fh_guest_send_world(fh_server *server, fh_guest *guest);

/* tick.c */
void fh_server_step(fh_server *server);

/* snapshots.c */
void fh_snapshots_restart(fh_server *server, fh_player *player);
void fh_snapshots_send(fh_server *server);
void fh_snapshots_acknowledge(fh_server *server, fh_player *player, const fh_inputs *inputs);
/* NULL if that frame was not sent to the player, or is too old to be a baseline. */
fh_sent_snapshot *fh_snapshot_sent(const fh_server *server, const fh_player *player,
                                   uint64_t frame);

/* statistics.c */
void fh_add_counts(fh_player_counts *sum, const fh_player_counts *counts);

#endif

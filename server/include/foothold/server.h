/* The authority: it steps every pawn once a tick, and tells each player what came of it. */
#ifndef FOOTHOLD_SERVER_H
#define FOOTHOLD_SERVER_H

#include <foothold/game.h>
#include <foothold/session.h>
#include <foothold/world.h>

FH_BEGIN_C

typedef struct fh_server fh_server;

typedef enum fh_presence {
    FH_PLAYER_JOINED,
    FH_PLAYER_DROPPED, /* its pawn waits for it, for `grace_seconds` */
    FH_PLAYER_RESUMED,
    FH_PLAYER_LEFT /* its pawn is removed after the call */
} fh_presence;

typedef struct fh_player_notice {
    fh_presence presence;
    fh_pawn_id pawn;
    const char *name;
    fh_reason reason; /* for dropping and leaving */
    fh_server *server;
} fh_player_notice;

/* Where a player last connected from. */
typedef struct fh_origin {
    char host[48];
    int port;
    char account[FH_MAX_ACCOUNT_BYTES + 1]; /* as its token said, or "" */
} fh_origin;

typedef struct fh_applicant {
    fh_origin origin;
    const char *name;
    bool resumes; /* it has a pawn to come back to */
    /* To be shown if it is refused: room for FH_MAX_REASON_DETAIL_BYTES of text and a zero. */
    char *detail;
} fh_applicant;

typedef struct fh_server_def {
    const char *address; /* to bind: "127.0.0.1" by default, "0.0.0.0" for everyone */
    int port;            /* 0 picks a free one */
    int max_players;
    /* 0 means no limit. The default, -1, means 16, but no limit for a loopback or private address.
     */
    int max_players_per_address;
    int max_npcs;    /* pawns from fh_server_spawn; with players, 4,095 at most */
    int max_objects; /* up to 16,384 */

    const char *name;         /* shown to anyone who asks; up to FH_MAX_SERVER_NAME_BYTES */
    fh_secret_key secret_key; /* keep it, and clients can recognise the server; zero makes one up */
    fh_access access;

    const fh_level *level;      /* NULL means the showcase */
    const fh_rules *rules;      /* those of fh_game_rules bring the game's server functions */
    const char *game_version;   /* a client with another is refused; up to 63 bytes */
    const fh_setting *settings; /* on top of the level's */
    int setting_count;
    int tick_rate;     /* 20 to 128 */
    int snapshot_rate; /* one above the tick rate means every tick */
    fh_tick start_tick;
    uint64_t seed; /* of the pawns' random generators */
    /* How many threads step pawns and write snapshots, the caller's included: 1 to 64. Results do
     * not depend on it. A game's parts of the mover run on all of them, and its other callbacks on
     * the caller's. */
    int threads;

    float view_distance;    /* a player is told of the pawns within it */
    float near_distance;    /* within it, in every snapshot that has room */
    int max_bytes_a_second; /* to one player; a thin link gets less */
    double grace_seconds;
    double max_rewind_seconds; /* for fh_server_aim; up to 1 */
    /* A player that predicts its neighbours is sent what moves them: see FH_FIELD_MOVEMENT. With
     * this it is sent their whole state and input, owner-only fields included. */
    bool reveal_state;

    /* Called from fh_server_update. It may give orders and change the world. */
    void (*on_player)(void *user, const fh_player_notice *notice);
    /* Likewise: before the pawns step from `tick`, and for each message from a player. */
    void (*on_tick)(void *user, fh_server *server, fh_tick tick);
    void (*on_message)(void *user, fh_server *server, const fh_message *message);
    /* Called likewise, for each client that has passed `access`. Any reason but none refuses it. */
    fh_reason (*admit)(void *user, const fh_applicant *applicant);
    void *user;
    fh_hooks hooks;
    fh_logger logger;
    const fh_transport *transport; /* NULL means ENet */
    /* Optional: the time at this moment, in seconds on a steady clock. With it the server measures
     * its ticks, and if they take too long it slows the match down, and its clients with it. */
    double (*clock)(void *user);
    /* Tells players the `view_pitch` of each other's pawns, which costs bytes while it changes. */
    bool share_view_pitch;
} fh_server_def;

FH_API fh_server_def fh_server_defaults(void);
FH_API fh_server *fh_server_create(const fh_server_def *def, fh_error *error);
/* Tells the players that it is shutting down. */
FH_API void fh_server_destroy(fh_server *server);
/* As bound, such as "127.0.0.1:7777". */
FH_API const char *fh_server_address(const fh_server *server);
FH_API int fh_server_port(const fh_server *server);
FH_API fh_identity fh_server_identity(const fh_server *server);
/* Players who have joined stay, and can still resume. A password takes about 0.1 s to set. */
FH_API bool fh_server_set_access(fh_server *server, const fh_access *access, fh_error *error);

/* Reads the network, runs the ticks that are due and sends. `now` is seconds on any steady clock.
 * After a hitch it catches up a quarter of a second at most. With a `clock`, it may leave ticks
 * due so as to serve the network, and should then be called again at once. */
FH_API void fh_server_update(fh_server *server, double now);
/* When the next tick is due, on that clock. One update then is enough. */
FH_API double fh_server_next_update(const fh_server *server);
/* Blocks until traffic arrives or `seconds` pass. False, at once, if the transport cannot. */
FH_API bool fh_server_wait(fh_server *server, double seconds);

/* Valid until the level changes. */
FH_API fh_world *fh_server_world(fh_server *server);
/* Everyone stays connected and keeps their pawn's id. Each pawn starts afresh at a spawn, and a
 * player's waits there until the player has the level. Changes to the old world do not carry over,
 * but the settings of the `def` do. Not to be called from a callback. */
FH_API bool fh_server_change_level(fh_server *server, const fh_level *level, fh_error *error);

/* A pawn with no player, which the game steers through fh_server_input. `name` may be NULL. */
FH_API fh_pawn_id fh_server_spawn(fh_server *server, const char *name, fh_point position, float yaw,
                                  fh_error *error);
/* Removing a player's pawn kicks the player. */
FH_API bool fh_server_remove(fh_server *server, fh_pawn_id pawn, fh_error *error);
/* The same, with the reason that a player is given, such as FH_REASON_BANNED. */
FH_API bool fh_server_kick(fh_server *server, fh_pawn_id pawn, fh_reason reason, fh_error *error);
/* The same, with text that ends the player's fh_client_status.message. It may be NULL, and is cut
 * to FH_MAX_REASON_DETAIL_BYTES. */
FH_API bool fh_server_kick_with_detail(fh_server *server, fh_pawn_id pawn, fh_reason reason,
                                       const char *detail, fh_error *error);
/* For a pawn with no player. Input is held until the next call, and a tap between ticks counts. */
FH_API bool fh_server_input(fh_server *server, fh_pawn_id pawn, const fh_input *input,
                            fh_error *error);
FH_API bool fh_server_input_block(fh_server *server, fh_pawn_id pawn, const fh_block *block,
                                  const void *data, fh_error *error);
/* Carries out an order at a tick; one that has passed means the next with room, since a pawn takes
 * 16 in a tick. At fh_server_safe_tick or later, the pawn's player hears of it in time and is not
 * corrected. */
FH_API fh_handle fh_server_order(fh_server *server, fh_pawn_id pawn, fh_tick tick,
                                 const fh_order *order, fh_error *error);
/* The first tick that the pawn's player can still be told about in time; for pawn 0, every player.
 * It follows each link as measured, and allows for its usual loss and jitter but not an outage. */
FH_API fh_tick fh_server_safe_tick(const fh_server *server, fh_pawn_id pawn);
/* Where the pawn's moving target is, for fh_move_chase; NULL for nowhere. */
FH_API bool fh_server_target(fh_server *server, fh_pawn_id pawn, const fh_point *target,
                             fh_error *error);

/* Read them after each update: past 1,024 unread, the oldest are dropped. */
FH_API bool fh_server_next_event(fh_server *server, fh_event *event);
/* The pawns exactly as the last tick left them. Returns how many were stored. */
FH_API int fh_server_view(const fh_server *server, fh_pawn *pawns, int capacity);
FH_API bool fh_server_pawn(const fh_server *server, fh_pawn_id id, fh_pawn *pawn);

/* Counts that only rise, from the moment that a player has a pawn. */
typedef struct fh_player_counts {
    uint64_t ticks;          /* stepped since its input began, while it was connected */
    uint64_t missed_inputs;  /* those of them whose input had not come */
    uint64_t inputs;         /* that came in time */
    double input_wait_ticks; /* how long they waited, added up */
    uint64_t late_inputs;
    uint64_t early_inputs; /* refused, as too far ahead */
    uint64_t presses_applied, presses_skipped;
    uint64_t snapshots;
    uint64_t remote_updates, remote_update_bits; /* with their ids and masks, without events */
    uint64_t bytes_sent, bytes_received;         /* whole datagrams */
    /* Updates of rigid bodies, without their ids. */
    uint64_t exact_bodies, exact_body_bits, coarse_bodies, coarse_body_bits;
} fh_player_counts;

typedef struct fh_player_stats {
    bool connected;
    fh_origin origin;
    double rtt_ms, jitter_ms;
    double loss; /* the share of recent snapshots that the player has missed */
    int buffered_inputs;
    int bytes_a_second; /* the present allowance */
    fh_player_counts counts;
} fh_player_stats;

typedef struct fh_server_stats {
    int players; /* those within their grace period too */
    int pawns;
    uint64_t ticks;
    uint64_t ticks_dropped; /* given up after hitches, or by slowing down */
    uint64_t joins, refusals, drops, resumes;
    uint64_t refusals_by_reason[FH_REASON_LIMIT];
    uint64_t queries;        /* answered, such as those of `foothold ping` */
    uint64_t half_open;      /* connections that were begun and never completed */
    uint64_t turned_away;    /* requests to connect, ignored since their address has too many */
    uint64_t forged;         /* messages that did not come from their session's key */
    uint64_t malformed;      /* datagrams and messages that made no sense */
    uint64_t duplicates;     /* messages seen before, or too old to tell */
    uint64_t flooded;        /* dropped unread, as too many from one client */
    fh_player_counts counts; /* of all players, past and present */
    double time_scale;       /* seconds of the game in a real one: 1 unless it is overloaded */
} fh_server_stats;

FH_API fh_server_stats fh_server_statistics(const fh_server *server);
/* False if the pawn is not a player's. */
FH_API bool fh_server_player(const fh_server *server, fh_pawn_id pawn, fh_player_stats *stats);

FH_END_C
#endif

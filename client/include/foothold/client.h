/* A player's end: it joins a server, predicts its own pawn and interpolates the others.
 *
 *     fh_client_def def = fh_client_defaults();
 *     def.address = "127.0.0.1:7777";
 *     fh_client *client = fh_client_create(&def, &error);
 *     while (fh_client_state(client).phase != FH_CLIENT_CLOSED) {
 *         fh_client_input(client, &input);
 *         fh_client_update(client, now);
 *         for (fh_event event; fh_client_next_event(client, &event);) play_effect(&event);
 *         draw(pawns, fh_client_view(client, pawns, capacity));
 *     }
 */
#ifndef FOOTHOLD_CLIENT_H
#define FOOTHOLD_CLIENT_H

#include <foothold/game.h>
#include <foothold/session.h>
#include <foothold/world.h>

FH_BEGIN_C

typedef struct fh_client fh_client;

/* Why the server's pawn was not where the client had put it. */
typedef enum fh_cause {
    FH_CAUSE_MISSED_INPUT,  /* an input did not reach the server in time */
    FH_CAUSE_SERVER_EFFECT, /* an order or a moving target that the client had not heard of */
    FH_CAUSE_PAWN_CONTACT,
    FH_CAUSE_WORLD_CHANGE,
    FH_CAUSE_RESYNC,      /* the history was gone, after a stall or an outage */
    FH_CAUSE_UNEXPLAINED, /* a determinism bug */
    FH_CAUSE_UNPROVED, /* the evidence did not fit in the snapshots, so it could be any of these */
    FH_CAUSE_OBJECT_EFFECT, /* an order from an object's step that the client did not foresee */
    FH_CAUSE_BODY_CONTACT,  /* a rigid body was not where the client had it */
    FH_CAUSE_COUNT
} fh_cause;

/* Such as "missed_input". */
FH_API const char *fh_cause_name(fh_cause cause);

typedef struct fh_correction {
    /* Of the server's state. If the client could not repeat its own prediction, which is
     * unexplained, the tick and `actual` are those of its replay. */
    fh_tick tick;
    fh_cause cause;
    const char *field; /* the first that differs, or "" */
    double predicted, actual;
    float distance; /* how far the pawn's present position moved */
    int rollback_ticks;
    fh_point position; /* the server's */
} fh_correction;

enum { FH_INPUT_DELAY_AUTO = -1 };

typedef struct fh_client_def {
    const char *address;   /* "HOST" or "HOST:PORT" */
    const char *name;      /* up to FH_MAX_PLAYER_NAME_BYTES */
    const fh_rules *rules; /* those of fh_game_rules bring the game's client functions */
    const char *game_version;
    fh_ticket ticket; /* from an earlier client, to take over its pawn */
    fh_credentials credentials;

    /* Predict the nearest pawns too, so that bumping into one is foreseen. */
    bool predict_remotes;
    int max_predicted_remotes; /* 1 to 16 */

    double connect_seconds;   /* to wait for a server's first answer */
    double reconnect_seconds; /* to go on trying once it has fallen silent */

    void (*on_correction)(void *user, const fh_correction *correction);
    /* Called from fh_client_update: when the view reaches an object's coming or going, and as soon
     * as a message arrives. They may use game_client.h. */
    void (*on_object)(void *user, fh_client *client, const fh_object *object, fh_object_news news);
    void (*on_message)(void *user, fh_client *client, const fh_message *message);
    void *user;
    fh_hooks hooks;
    fh_logger logger;
    const fh_transport *transport; /* NULL means ENet */

    /* An input is sent at once but predicted this many ticks later, up to 16, and rollbacks are
     * that much shorter. FH_INPUT_DELAY_AUTO keeps it at half the round trip, up to 100 ms. */
    int input_delay_ticks;
} fh_client_def;

typedef enum fh_client_phase {
    FH_CLIENT_CONNECTING,
    FH_CLIENT_JOINING,
    FH_CLIENT_LOADING, /* the level, at first and whenever it changes */
    FH_CLIENT_PLAYING,
    FH_CLIENT_RECONNECTING, /* the server is silent; the view stays as it was */
    FH_CLIENT_CLOSED        /* for good */
} fh_client_phase;

typedef struct fh_client_status {
    fh_client_phase phase;
    float progress;      /* of loading, from 0 to 1 */
    fh_reason reason;    /* once closed */
    const char *message; /* the phase or the reason in plain words; valid until the next update */
    fh_pawn_id pawn;     /* 0 until it first plays */
    int levels_loaded;   /* it rises whenever fh_client_world is a new one */
} fh_client_status;

FH_API fh_client_def fh_client_defaults(void);
/* Fails for a bad `def` or address. Whether a server answers shows later, in fh_client_state. */
FH_API fh_client *fh_client_create(const fh_client_def *def, fh_error *error);
/* Tells the server that the player has left. */
FH_API void fh_client_destroy(fh_client *client);
FH_API fh_client_status fh_client_state(const fh_client *client);
FH_API fh_ticket fh_client_ticket(const fh_client *client);
/* Zero until the server has proved it. */
FH_API fh_identity fh_client_server_identity(const fh_client *client);

/* Input is held until the next call. Call as often as you like: even a tap between two ticks
 * counts. When the window loses focus, hand in an input that holds nothing. False for a value that
 * is not finite, or a block that is not a registered input; the earlier input then stays. */
FH_API bool fh_client_input(fh_client *client, const fh_input *input);
FH_API bool fh_client_input_block(fh_client *client, const fh_block *block, const void *data);

/* Reads the network, rolls back at most once, runs the ticks that are due and sends. `now` is
 * seconds on any steady clock. Call it every frame. */
FH_API void fh_client_update(fh_client *client, double now);
/* When the next tick is due, on that clock, for a loop that draws no frames. */
FH_API double fh_client_next_update(const fh_client *client);
/* Blocks until traffic arrives or `seconds` pass. False, at once, if the transport cannot. */
FH_API bool fh_client_wait(fh_client *client, double seconds);

/* The own pawn's events come as predicted and then as confirmed or cancelled, or as final if they
 * were not foreseen. Other pawns' come as final, when the view reaches them. Read them after each
 * update: past 1,024 unread, the oldest are dropped. */
FH_API bool fh_client_next_event(fh_client *client, fh_event *event);
/* The pawns to draw as of the last update, the own one first unless the player is a spectator.
 * Returns how many were stored. */
FH_API int fh_client_view(fh_client *client, fh_pawn *pawns, int capacity);
/* A solid, posed where it belongs in that view. */
FH_API bool fh_client_solid(const fh_client *client, fh_solid_id solid, fh_solid_info *info);
/* The own pawn exactly as the last tick left it. */
FH_API bool fh_client_pawn(const fh_client *client, fh_pawn *pawn);
/* NULL until a level has arrived. It lasts until an update loads another. */
FH_API const fh_world *fh_client_world(const fh_client *client);

/* Counts only rise, from the moment that play begins. */
typedef struct fh_client_stats {
    uint64_t ticks;
    uint64_t corrections, corrections_by_cause[FH_CAUSE_COUNT];
    uint64_t rollbacks, resimulated_ticks;
    int max_rollback_ticks;
    uint64_t missed_inputs; /* as far as the server has told */
    uint64_t presses;       /* handed in while playing */
    uint64_t snapshots;
    uint64_t snapshots_lost; /* this one falls again when a missing one turns up */
    uint64_t malformed, duplicates, forged;
    uint64_t reconnects;
    uint64_t bytes_sent, bytes_received; /* whole datagrams */

    /* Over the last seconds. */
    double rtt_ms, jitter_ms;
    double loss;             /* the share of snapshots */
    double input_wait_ticks; /* how early inputs reach the server */
    double input_wait_target_ticks;
    double interpolation_ms; /* how far other pawns are drawn behind the newest snapshot due */
    int lead_ticks;          /* predicted beyond the last confirmed state */
    int predicted_remotes;

    /* Since play began. */
    double rtt_ms_mean, input_wait_ticks_mean, interpolation_ms_mean;

    double time_scale; /* seconds of the game in a real one: 1 unless the server is overloaded */

    /* Wrong guesses that were put right, after a join or a resync, before the server had begun to
     * use this client's inputs. They are not corrections. */
    uint64_t joining_mismatches;

    /* How often a rollback moved the own pawn by over 5 cm, teleports aside. It includes those for
     * a predicted neighbour, which are not among the `corrections`. */
    uint64_t visible_corrections;
    double input_delay_ticks; /* at present */

    /* Rollbacks for an object or a body that the client could not replay, since something that it
     * does not know of had reached it. Any correction of the own pawn has its cause even so. */
    uint64_t unchecked_rollbacks;
} fh_client_stats;

FH_API fh_client_stats fh_client_statistics(const fh_client *client);

FH_END_C
#endif

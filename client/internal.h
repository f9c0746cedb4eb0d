/* The client's data, and what its files do for each other. */
#ifndef FH_CLIENT_INTERNAL_H
#define FH_CLIENT_INTERNAL_H

#include "client/clock.h"
#include "client/credentials.h"
#include "client/inspect.h"
#include "proto/message/inputs.h"
#include "proto/message/snapshot.h"
#include "proto/session/session.h"
#include "shared/sim/event_queue.h"
#include "shared/world/timeline.h"

/* One tick of the own pawn's history. */
typedef struct fh_record {
    fh_state state; /* before the step */
    uint64_t predicted_remotes_hash;

    /* What the step was last predicted with. */
    fh_command used;
    fh_external_input external;
    uint64_t stamp;

    fh_tick made_for; /* the tick plus one if `command` is the player's; 0 if it is a guess */
    fh_command command;
    double due_at, sent_at;
} fh_record;

/* What the server says that it fed one step. */
typedef struct fh_server_input_record {
    fh_tick after; /* the tick plus one, or 0 */
    bool substituted;
    fh_command command; /* if so */
    fh_external_input external;
} fh_server_input_record;

/* A pawn that is being predicted. */
typedef struct fh_predicted_pawn {
    fh_pawn_id pawn;
    fh_state state, previous;
    fh_command command;
} fh_predicted_pawn;

typedef struct fh_received {
    fh_snapshot_summary summary;
    int generation; /* of the inputs that the server was using, or -1 for none */
    fh_state state;
    int32_t *coarse;
    fh_predicted_remote *predicted_remotes; /* NULL until a snapshot has any */
} fh_received;

typedef struct fh_predicted_event {
    fh_timed_event timed;
    bool doubted; /* a rollback has not repeated it */
    double cancel_at;
} fh_predicted_event;

typedef struct fh_observed_event {
    fh_pawn_id pawn;
    fh_timed_event timed;
} fh_observed_event;

/* A pawn to draw. */
typedef struct fh_interpolation_buffer {
    fh_pawn_id pawn;
    char name[FH_MAX_PLAYER_NAME_BYTES + 1];
    fh_tick gone_at; /* 0 while it is in view */
    fh_tick events_until;

    int count; /* of samples, oldest first */
    fh_tick *ticks;
    int32_t *coarse;

    bool has_been_drawn;
    fh_state drawn;
    int32_t drawn_warps, drawn_base;
    fh_vec3 carried; /* how far its platform has taken it beyond the remote moment */
    fh_vec3 offset;  /* what is left of the jumps that are fading out */
    float yaw_offset;
    fh_vec3 handover; /* what is left of the jump from stepping on or off a platform */
    struct {
        bool set;
        fh_point position;
        int32_t yaw, warps;
    } mark;
} fh_interpolation_buffer;

/* All that starts afresh with each level and each connection. */
typedef struct fh_client_match {
    fh_world *world;
    fh_level_offer offer;
    fh_pawn_id pawn;

    fh_received *received; /* a ring, by snapshot */
    int received_size;
    uint64_t newest_sequence;
    fh_tick newest_tick;
    uint64_t first_serial, newest_serial;
    bool has_news; /* since the last update */

    fh_record *history; /* a ring, by tick, like the next */
    fh_server_input_record *actual;
    int history_size;
    fh_scheduled_order plan[FH_MAX_EXTERNAL_ORDERS];
    int plan_count;
    fh_external_tick last_external;
    fh_command server_command; /* the last that the server is known to have used */

    bool running, settled;
    fh_tick start;          /* of this generation's inputs */
    fh_tick head;           /* the newest predicted state */
    fh_tick confirmed_tick; /* the newest that the server has given */
    fh_state confirmed;
    fh_predicted_pawn group[1 + FH_MAX_PREDICTED_REMOTES]; /* the own pawn first */
    int group_count;
    fh_tick inputs_acked; /* one past the newest that the server has, or 0 */
    int timing_samples;
    double timed_at;
    int stranded_snapshots; /* in a row, that came while it could not predict */
    fh_tick disturb_at;     /* the tick plus one, or 0 */

    fh_predicted_event predicted_events[FH_MAX_OPEN_EVENTS];
    int predicted_event_count;
    fh_timed_event
        authoritative_events[FH_MAX_OPEN_EVENTS]; /* the server's, until their tick is reconciled */
    int authoritative_event_count;
    fh_tick authoritative_events_until;
    fh_list observed; /* until the view reaches them */

    fh_list buffers; /* of pointers, the own pawn's first */
    fh_interpolation_buffer *buffer_of_slot[FH_MAX_PAWNS];
    int buffer_samples;
} fh_client_match;

typedef enum fh_client_stage {
    FH_CLIENT_STAGE_DIALLING,
    FH_CLIENT_STAGE_CHALLENGE,
    FH_CLIENT_STAGE_OFFER,
    FH_CLIENT_STAGE_LEVEL,
    FH_CLIENT_STAGE_CHANGES,
    FH_CLIENT_STAGE_PLAY,
    FH_CLIENT_STAGE_CLOSED
} fh_client_stage;

/* The level that is on its way, or was loaded last. */
typedef struct fh_download {
    fh_level_offer offer;
    fh_list bytes;
    fh_level *level;
    uint64_t level_hash;
    fh_world *world; /* until its changes have all come */
} fh_download;

typedef struct fh_mean {
    double sum, weight;
} fh_mean;

struct fh_client {
    fh_client_def def; /* its strings and rules are the client's own copies */
    fh_arena arena;
    fh_rules *rules;
    fh_codecs codecs;
    fh_fingerprint fingerprint;
    fh_workspace *workspace;
    fh_client_switches switches;

    fh_transport transport;
    fh_session session; /* its host is NULL between two attempts */
    fh_client_stage stage;
    fh_ticket ticket;
    fh_client_credentials secrets;
    fh_greeting greeting;
    fh_reason setback; /* the last refusal that was worth another attempt */
    bool was_answered, has_played, reconnecting;
    double silence, since_dial; /* seconds, not counting the client's own hitches */
    double spoke_at;
    fh_reason reason;
    fh_error detail; /* adds to the reason */
    fh_client_phase described;
    char message[768];
    fh_pawn_id pawn; /* the last that it played */
    fh_download download;
    int levels_loaded;

    bool clock_started;
    double caller_time, now; /* `now` counts from the first update */
    fh_clock clock;

    fh_client_match *match; /* NULL until a level has arrived */
    uint8_t generation;
    fh_accumulator accumulator;
    double input_ticks; /* the accumulator's, which never run backward */

    struct fh_client_game *play;
    fh_event_queue event_queue;
    fh_client_probe probes[FH_MAX_PROBES];
    int probe_count;
    fh_client_stats stats;
    fh_mean rtt, input_wait, interpolation;

    fh_snapshot snapshot; /* scratch, like the rest */
    fh_inputs inputs;
    uint8_t opened[FH_MAX_RELIABLE_BYTES];
};

#define FH_PROBE(client, function, ...)                                                            \
    for (const fh_client_probe *probe = (client)->probes;                                          \
         probe < (client)->probes + (client)->probe_count; probe++)                                \
    (probe->function ? probe->function(probe->user, __VA_ARGS__) : (void)0)

static inline fh_record *fh_record_at(const fh_client_match *match, fh_tick tick) {
    return &match->history[tick & (fh_tick)(match->history_size - 1)];
}

/* NULL if the server has not told of that step. */
static inline const fh_server_input_record *fh_server_input_at(const fh_client_match *match,
                                                               fh_tick tick) {
    const fh_server_input_record *actual =
        &match->actual[tick & (fh_tick)(match->history_size - 1)];
    return actual->after == tick + 1 ? actual : NULL;
}

/* A tick as the clocks count. */
static inline double fh_clock_reading(const fh_client_match *match, fh_tick tick) {
    return (double)fh_ticks_between(match->offer.start_tick, tick);
}

static inline bool fh_is_running(const fh_client *client) {
    return client->match && client->match->running;
}

/* session.c */
bool fh_client_connection_dial(fh_client *client, fh_error *error);
void fh_client_connection_receive(fh_client *client, double seconds);
void fh_client_connection_send(fh_client *client);
void fh_client_connection_hang_up(fh_client *client, fh_reason reason);
/* For good. `client->detail` may say more. */
void fh_client_connection_close(fh_client *client, fh_reason reason);

/* joining.c. False if the message has no place at the client's stage. */
bool fh_joining_read(fh_client *client, const fh_control *control);
void fh_joining_greet(fh_client *client);
void fh_download_abandon(fh_download *download);

/* match.c. It takes over the world, even on failure. */
fh_client_match *fh_match_create(const fh_client *client, fh_world *world,
                                 const fh_level_offer *offer);
void fh_match_destroy(fh_client_match *match);
/* Rolls back if it must, predicts the ticks that are due, and sends their inputs. */
void fh_match_update(fh_client *client, double seconds);

/* snapshots.c. False if it is malformed. */
bool fh_snapshot_receive(fh_client *client, fh_stream *stream);
/* The newest snapshot of a tick up to `latest` whose world has arrived, or NULL. */
const fh_received *fh_snapshot_usable(const fh_client_match *match, fh_tick latest);

/* predict.c */
void fh_external_add_orders(fh_external_input *external, fh_tick tick,
                            const fh_scheduled_order *orders, int count);
/* The command that the server used or, as far as is known, will use. */
const fh_command *fh_command_at(const fh_client_match *match, fh_tick tick);
uint64_t fh_predicted_remote_hash(const fh_client *client, fh_pawn_id pawn, const fh_state *state,
                                  const fh_command *command);
void fh_predict_tick(fh_client *client, fh_tick_info info);
/* Puts the group back to a snapshot, and resimulates up to `head`. */
void fh_roll_back(fh_client *client, const fh_received *received, fh_tick head);
void fh_call_hook(const fh_client *client, void (*hook)(void *, const fh_pawn *, fh_tick_info),
                  fh_tick_info info);
fh_pawn fh_predicted_pawn_view(const fh_client *client, const fh_predicted_pawn *predicted_pawn);

/* inputs.c */
void fh_inputs_produce(fh_client *client);
void fh_inputs_discard(fh_client *client, double seconds);
void fh_inputs_send(fh_client *client, int fresh);

/* reconcile.c */
void fh_reconcile(fh_client *client);
/* Begins a new generation of inputs at the clock's target, if a snapshot is near enough to it. */
bool fh_restart(fh_client *client);

/* proof.c: why the prediction of a snapshot's state was wrong. */
fh_cause fh_prove_cause(fh_client *client, const fh_received *received);
void fh_report_desync(fh_client *client, const fh_received *received,
                      const fh_correction *correction);

/* events.c */
void fh_events_predict(fh_client *client, fh_tick tick, const fh_step_result *result);
void fh_events_hear(fh_client *client, const fh_snapshot *snapshot);
void fh_events_observe(fh_client *client, fh_pawn_id pawn, const fh_timed_event *timed);
/* The server's state of a tick has been adopted. If it was not the one predicted, every open
 * prediction is in doubt until the resimulation repeats it. */
void fh_events_settle(fh_client *client, fh_tick tick, bool as_predicted);
void fh_events_release(fh_client *client);
void fh_events_cancel_all(fh_client *client);

/* interpolation buffers.c */
fh_interpolation_buffer *fh_interpolation_find(const fh_client_match *match, fh_pawn_id pawn);
void fh_interpolation_hear(fh_client *client, const fh_snapshot *snapshot, bool newest);
void fh_interpolation_advance(fh_client *client, double seconds);
void fh_interpolation_free(fh_client_match *match);

/* view.c. Whatever moves an interpolation buffer between these two calls is faded in. `buffer` may
 * be NULL. */
void fh_interpolation_mark(const fh_client *client, fh_interpolation_buffer *buffer);
void fh_interpolation_absorb(const fh_client *client, fh_interpolation_buffer *buffer);

/* status.c */
void fh_status_describe(fh_client *client);

#endif

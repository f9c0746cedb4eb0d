/* A snapshot: what the server tells one client of one tick. It is coded as differences from a
 * baseline, an earlier snapshot that the client has acknowledged. */
#ifndef FH_MESSAGE_SNAPSHOT_H
#define FH_MESSAGE_SNAPSHOT_H

#include "proto/codec/delta.h"
#include "proto/message/bodies.h"
#include "proto/message/protocol.h"
#include "shared/sim/schedule.h"

#include <foothold/session.h>

enum { FH_TICK_PARTS = 8 }; /* times go on the wire in eighths of a tick */

/* How the client's inputs are arriving. */
typedef struct fh_input_ack {
    bool any;           /* if not, the rest is unused */
    uint8_t generation; /* of the inputs that it is about */
    bool has_newest;
    fh_tick newest; /* the newest input that the server holds */
    fh_tick echo;   /* the newest in the message that came last, for timing the round trip... */
    int echo_held;  /* ...and how long ago that came */
    bool has_sample;
    fh_tick sample;   /* the oldest input that is new since the last snapshot... */
    int sample_early; /* ...and how long before its tick it came */
} fh_input_ack;

typedef struct fh_timed_event {
    fh_tick tick;
    fh_step_event event;
    fh_object_id object; /* that emitted it, as the receiver knows it; or 0 for a pawn's own */
} fh_timed_event;

/* Some of a snapshot's events, oldest first. */
typedef struct fh_event_span {
    int first, count;
} fh_event_span;

/* The external input of one step, but for its bodies and orders. */
typedef struct fh_external_tick {
    union {
        struct {
            int32_t push[2];
            int32_t substituted; /* the command was not the client's own */
            int32_t has_target;
            fh_point target;
            fh_stack_input stack;
        };
        int32_t words[7 + sizeof(fh_stack_input) / sizeof(int32_t)];
    };
} fh_external_tick;

/* The last `count` steps before the snapshot's tick. The orders are all those of these steps, and
 * then some of those that are yet to come. */
typedef struct fh_external_window {
    int count;
    fh_external_tick ticks[FH_MAX_EXTERNAL_TICKS];
    fh_command commands[FH_MAX_EXTERNAL_TICKS]; /* where substituted */
    bool has_bodies;                            /* if not, the next is unused */
    fh_body_input bodies[FH_MAX_EXTERNAL_TICKS];
    int order_count;
    fh_scheduled_order orders[FH_MAX_EXTERNAL_ORDERS];
} fh_external_window;

/* The first changes to the world since the baseline, which has the revision `after`. */
typedef struct fh_repeated_changes {
    uint32_t after;
    int count;
    int sizes[FH_MAX_SNAPSHOT_CHANGES];
    uint8_t bytes[FH_MAX_SNAPSHOT_CHANGE_BYTES]; /* one after another */
} fh_repeated_changes;

/* A near pawn, sent exactly so that the client can predict it. */
typedef struct fh_predicted_remote {
    fh_pawn_id pawn;
    bool in_baseline;
    fh_state state;
    fh_command command; /* its last */
    /* Those that the server holds for the snapshot's tick and the next ones. */
    int coming_count;
    fh_command coming[FH_MAX_COMING_COMMANDS];
} fh_predicted_remote;

/* Another pawn, as everyone sees it. */
typedef struct fh_remote_update {
    uint16_t slot;
    bool named;
    fh_delta_predictor predictor; /* a reader fills this in from the age */
    char name[FH_MAX_PLAYER_NAME_BYTES + 1];
    int32_t *coarse; /* a reader points this at room for the words beforehand */
    fh_event_span events;
} fh_remote_update;

typedef struct fh_snapshot {
    uint8_t epoch;
    uint16_t low_sequence;
    uint8_t age; /* snapshots since the baseline; 0 for none */

    uint64_t sequence; /* counts the server's snapshots */
    fh_tick tick;
    uint64_t serial;   /* counts those sent to this player, which need not be every snapshot */
    uint32_t revision; /* of the world */
    fh_pawn_id pawn;
    int interval_ticks; /* between this client's snapshots */
    int dilation;
    fh_input_ack ack;
    fh_state state;
    fh_event_span own_events;
    fh_external_window externals;
    fh_repeated_changes changes;
    fh_stepped_set objects;  /* those that the player predicts */
    fh_tick disturbed_until; /* see shared/sim/object_step.h; it may be read as later than it is */
    fh_snapshot_bodies bodies;

    int predicted_count;
    bool are_remotes_redacted; /* see proto/codec/redaction.h */
    fh_predicted_remote predicted_remotes[FH_MAX_PREDICTED_REMOTES];
    int gone_count;
    uint16_t gone[FH_MAX_GONE]; /* slots that are no longer in view */
    int update_count;
    fh_remote_update updates[FH_MAX_REMOTE_UPDATES]; /* by rising slot */

    int event_count;
    fh_timed_event events[FH_MAX_SNAPSHOT_EVENTS];
} fh_snapshot;

/* What both ends remember of a snapshot, to use it as a baseline. */
typedef struct fh_snapshot_summary {
    uint64_t sequence;
    fh_tick tick;
    uint64_t serial;
    uint32_t revision;
    fh_pawn_id pawn;
    int slot_count, predicted_count;
    struct fh_updated_slot {
        uint16_t slot;
        uint8_t age;
    } updated[FH_MAX_REMOTE_UPDATES];
    fh_pawn_id predicted_remotes[FH_MAX_PREDICTED_REMOTES];
} fh_snapshot_summary;

typedef struct fh_snapshot_past {
    const fh_codecs *codecs;
    const fh_snapshot_summary *baseline; /* NULL if the snapshot's age is 0 */
    /* A pawn's words as they were sent in an earlier snapshot, or NULL. */
    const int32_t *(*exact)(void *user, uint64_t sequence, fh_pawn_id pawn);
    /* For a reader: fills in the delta predictor that a slot has in `sequence`, given its age. */
    bool (*predictor)(void *user, uint64_t sequence, int slot, fh_delta_predictor *predictor);
    void *user;
    fh_bodies_past bodies;
} fh_snapshot_past;

/* The head names the baseline that the rest needs. Then come the own pawn, and the others. */
void fh_code_snapshot_head(fh_stream *stream, fh_snapshot *snapshot);
void fh_code_snapshot_own(fh_stream *stream, const fh_snapshot_past *past, fh_snapshot *snapshot);
void fh_code_snapshot_others(fh_stream *stream, const fh_snapshot_past *past,
                             fh_snapshot *snapshot);

/* The others in their pieces, for a writer that has to fit them in. */
void fh_code_predicted_remotes(fh_stream *stream, const fh_snapshot_past *past,
                               fh_snapshot *snapshot);
void fh_code_gone(fh_stream *stream, fh_snapshot *snapshot);
void fh_code_remote_updates(fh_stream *stream, const fh_snapshot_past *past, fh_snapshot *snapshot);
void fh_code_remote_events(fh_stream *stream, const fh_codecs *codecs, fh_snapshot *snapshot);
/* After those, fh_code_other_bodies. This is what it needs. */
fh_bodies_context fh_bodies_context_of(const fh_snapshot_past *past, const fh_snapshot *snapshot);

/* All but its `object`, for an event from before the tick `now`. */
void fh_code_event(fh_stream *stream, const fh_codecs *codecs, fh_tick now, fh_timed_event *timed);
/* What is read is always valid. */
void fh_code_stepped(fh_stream *stream, const fh_rules *rules, fh_stepped_state *state);

void fh_snapshot_summarise(const fh_snapshot *snapshot, fh_snapshot_summary *summary);
/* Places in a summary, or -1. */
int fh_summary_slot(const fh_snapshot_summary *summary, int slot);
int fh_summary_predicted_remote(const fh_snapshot_summary *summary, fh_pawn_id pawn);

#endif

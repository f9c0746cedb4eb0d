/* Commands go up and snapshots come down, both unreliably. Each acknowledges the other: a command
 * is repeated until a snapshot says that it arrived, and a snapshot is a delta from one that an
 * inputs message has acknowledged. */
#ifndef FH_CLIENT_REPLICATION_H
#define FH_CLIENT_REPLICATION_H

#include "client/connection/common.h"
#include "client/connection/connection.h"
#include "shared/base/arena.h"
#include "shared/base/ring.h"

typedef struct fh_sent_command {
    fh_command command;
    double due_at, sent_at;
} fh_sent_command;

/* What the server says that it fed one step of the own pawn. */
typedef struct fh_server_step {
    fh_tick after; /* the tick plus one, or 0 */
    bool substituted;
    fh_command command; /* if so */
    fh_external_input external;
} fh_server_step;

/* What is kept of a snapshot, to roll back to and as a baseline. */
typedef struct fh_kept_snapshot {
    fh_snapshot_summary summary;
    fh_state state;
    fh_list coarse;            /* of the words of one update */
    fh_list predicted_remotes; /* of fh_predicted_remote */
    bool are_remotes_redacted;
    fh_tick disturbed_until;
    fh_list bodies; /* of fh_saved_body: those to predict */
    uint64_t disturbed_bodies;
    fh_list body_updates;   /* of fh_body_update, by rising id */
    fh_stepped_set objects; /* it must be last: see fh_size_with_stepped_set */
} fh_kept_snapshot;

typedef struct fh_replication {
    fh_client_connection *connection;
    const fh_codecs *codecs;
    fh_arena *arena;
    fh_level_offer offer;
    uint8_t generation; /* changes whenever the commands start again from another tick */
    fh_client_common *common;

    fh_sent_command *commands; /* a ring, by tick */
    int ring_ticks;
    /* Of fh_server_step, before `steps_end`. It grows to `ring_ticks` at most, so as to keep those
     * from `steps_needed` on, which the prediction moves up. */
    fh_ring server_steps;
    fh_tick steps_needed, steps_end;
    bool has_started;
    fh_tick start, end; /* this generation's commands; those before `start` are guesses */
    fh_tick acked;      /* one past the newest that the server has, or 0 */
    int timing_samples;
    double timed_at;

    char *snapshots; /* a ring of fh_kept_snapshot, by sequence */
    size_t snapshot_size;
    int ring_snapshots;
    fh_pawn_id pawn;
    uint64_t newest_sequence, first_serial, newest_serial;
    fh_tick newest_tick;
    /* The server's steps before the first of these were dropped unread, being about an earlier
     * generation. Those before the second had left its history by the end of a gap in snapshots. */
    fh_tick unread_until, gap_until;
    bool has_news;           /* since the last update */
    double unusable_seconds; /* for which snapshots have come, and it could not predict */

    /* What the server will go on feeding the pawn, unless it hears or says otherwise. */
    fh_scheduled_order orders[FH_MAX_EXTERNAL_ORDERS];
    int order_count;
    fh_external_tick last_external;
    fh_command last_command;

    fh_list sleepers; /* by id, from 1: each body as it was last sent asleep */
} fh_replication;

static inline const fh_predicted_remote *fh_kept_remote(const fh_kept_snapshot *kept, int index) {
    return (const fh_predicted_remote *)kept->predicted_remotes.items + index;
}

static inline double fh_ticks_since_start(const fh_replication *replication, fh_tick tick) {
    return (double)fh_ticks_between(replication->offer.start_tick, tick);
}

/* Set the first six members beforehand. False for want of memory. Free it even so, and before the
 * arena. */
bool fh_replication_init(fh_replication *replication);
/* For a world with that many. False for want of memory. */
bool fh_replication_make_room_for_bodies(fh_replication *replication, int count);
void fh_replication_free(fh_replication *replication);
/* Of the memory that grows with need, up to a bound. */
size_t fh_replication_buffer_bytes(const fh_replication *replication);
/* False if it is malformed. One that is of use is left in `*read`, in scratch memory. */
bool fh_replication_read_snapshot(fh_replication *replication, fh_stream *stream,
                                  const fh_snapshot **read);
/* After an update's snapshots have been read, and after its inputs have been sent. */
void fh_replication_begin_update(fh_replication *replication);
void fh_replication_end_update(fh_replication *replication, bool has_predicted);

/* The newest snapshot of a tick up to `latest` whose changes to the world have arrived, or NULL. */
const fh_kept_snapshot *fh_replication_snapshot(const fh_replication *replication,
                                                const fh_world *world, fh_tick latest);
/* NULL if it has not come, or is no longer kept. */
const fh_kept_snapshot *fh_replication_find(const fh_replication *replication, uint64_t sequence);

/* commands.c */
/* Begins a new generation of commands at `start`, and guesses the server's from `from` on. */
void fh_replication_restart(fh_replication *replication, fh_tick from, fh_tick start);
/* Where to put the command for the tick `end`, which became due at `due_at`. */
fh_command *fh_replication_add_command(fh_replication *replication, double due_at);
/* `fresh` commands are new, and should arrive `margin` ticks early. */
void fh_replication_send_inputs(fh_replication *replication, int fresh, double margin,
                                int predicted_remotes);
/* For each snapshot that is kept, once `newest_sequence` takes account of it. */
void fh_replication_read_steps(fh_replication *replication, const fh_snapshot *snapshot);
/* NULL if the server has not told of that step. */
const fh_server_step *fh_replication_server_step(const fh_replication *replication, fh_tick tick);
/* The command that the server used or, as far as is known, will use. */
const fh_command *fh_replication_command(const fh_replication *replication, fh_tick tick);
/* The same for the external input. Its `push`, `stack` and `bodies` are left alone unless the
 * server has told them. */
void fh_replication_external(const fh_replication *replication, fh_tick tick,
                             fh_external_input *external);

#endif

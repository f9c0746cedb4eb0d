/* For lag compensation: an input that aims, such as a shot, goes with a report of when and where
 * the player saw the other pawns. The client keeps that view for a while, to make the same cast as
 * the server will. For a game with no aimed field, nothing is noted or sent. */
#ifndef FH_CLIENT_AIMS_H
#define FH_CLIENT_AIMS_H

#include "client/connection/replication.h"
#include "client/view.h"
#include "proto/game/wire.h"

/* What was on the screen as the inputs from `first` to `aim.tick` were made. */
typedef struct fh_aimed_view {
    fh_tick first;
    fh_aim aim;
    fh_list pawns; /* the others, as they were drawn */
} fh_aimed_view;

/* An update attaches one view, unless a bot hands in its input tick by tick. A view has to
 * outlast the input delay. */
enum { FH_KEPT_AIMED_VIEWS = 8 + FH_MAX_INPUT_DELAY_TICKS };

typedef struct fh_aims {
    const fh_catalog *catalog;
    const fh_accumulator *input;
    bool is_noted, is_used; /* a note serves every input of the next update that makes any */
    fh_command noted_input;
    fh_aim_report noted;
    double local, remote; /* its two moments, as the clocks count */
    int32_t press_counts[FH_MAX_INPUT_WORDS];

    fh_aim_report open[FH_AIMS_A_DATAGRAM]; /* not yet acknowledged, oldest first */
    int open_count;
    fh_tick sent_until;

    fh_aimed_view noted_view;
    bool is_view_kept;
    fh_aimed_view kept[FH_KEPT_AIMED_VIEWS]; /* a ring */
    uint64_t kept_count;
} fh_aims;

/* Before an update moves anything, so that `view`, if there is one, is what the player saw. */
void fh_aims_note(fh_aims *aims, const fh_view *view);
/* The command for `tick` is about to be taken. */
void fh_aims_attach(fh_aims *aims, const fh_view *view, fh_tick tick);
void fh_aims_send(fh_aims *aims, const fh_replication *replication);
/* Forgets those of a match that is over. */
void fh_aims_clear(fh_aims *aims);
void fh_aims_free(fh_aims *aims);

/* As fh_client_aim and fh_client_cast. */
bool fh_aims_recall(const fh_aims *aims, const fh_view *view, fh_tick tick, fh_aim *aim);
bool fh_aims_cast(const fh_aims *aims, const fh_view *view, const fh_cast *cast, fh_cast_hit *hit);

#endif

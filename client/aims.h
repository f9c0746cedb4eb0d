/* For lag compensation: an input that aims, such as a shot, goes with a report of when and where
 * the player saw the other pawns. For a game with no aimed field, all this does nothing. */
#ifndef FH_CLIENT_AIMS_H
#define FH_CLIENT_AIMS_H

#include "client/connection/replication.h"
#include "client/view.h"
#include "proto/game/wire.h"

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
} fh_aims;

/* Before an update moves anything, so that `view`, if there is one, is what the player saw. */
void fh_aims_note(fh_aims *aims, const fh_view *view);
/* The command for `tick` is about to be taken. */
void fh_aims_attach(fh_aims *aims, const fh_view *view, fh_tick tick);
void fh_aims_send(fh_aims *aims, const fh_replication *replication);

#endif

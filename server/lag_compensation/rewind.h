/* Lag compensation. The server keeps a rewind history of every pawn, and a client says which moment
 * it drew.
 *
 * The rewind history alone is not what was drawn: the client bridges lost snapshots, guesses past
 * the last one and fades out its mistakes. So it also says where it drew the pawns nearest to its
 * line of sight. Such mistakes arise only where a pawn changed its velocity, so it is believed only
 * as far as the pawn's real changes of velocity could account for. */
#ifndef FH_LAG_COMPENSATION_REWIND_H
#define FH_LAG_COMPENSATION_REWIND_H

#include "proto/game/wire.h"
#include "server/match/match.h"

/* Each has a ring for every pawn slot, by tick. They are NULL in a game with no aimed input. */
typedef struct fh_lag_compensation {
    const fh_match *match;
    struct fh_rewind_sample *samples;
    fh_aim_report *reports;
} fh_lag_compensation;

/* Its memory is the match's. False if that runs out. */
bool fh_lag_compensation_init(fh_lag_compensation *rewind, fh_match *match);
/* The pawn's slot is about to be vacant. */
void fh_lag_compensation_forget(fh_lag_compensation *rewind, const fh_match_pawn *pawn);
/* After each tick. */
void fh_lag_compensation_record(fh_lag_compensation *rewind);
/* A client's reports of what it drew. False if they are malformed. */
bool fh_lag_compensation_read(fh_lag_compensation *rewind, const fh_match_pawn *pawn,
                              fh_stream *stream);

/* As fh_server_aim. */
fh_aim fh_lag_compensation_aim(const fh_lag_compensation *rewind, const fh_match_pawn *pawn,
                               fh_tick tick);
/* Where an aim's player drew a pawn. False if it was not in play then. */
bool fh_lag_compensation_locate(const fh_lag_compensation *rewind, const fh_aim *aim,
                                const fh_match_pawn *pawn, fh_capsule *capsule);

#endif

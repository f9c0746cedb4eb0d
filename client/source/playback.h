/* Watching a recording. */
#ifndef FH_SOURCE_PLAYBACK_H
#define FH_SOURCE_PLAYBACK_H

#include "client/source/marks.h"
#include "client/source/source.h"

#include <foothold/replay.h>

typedef struct fh_playback {
    fh_session_source source;
    fh_replay_player *player;
    const fh_replay_frame *frame;
    bool is_foreign; /* another game or release recorded it, so its pawns cannot be stepped */

    double position, length; /* in ticks from the start */
    fh_tick first_tick;      /* at position 0 */
    int tick_rate;
    double speed;
    bool is_paused;
    fh_replay_marks marks;
    fh_pawn_id followed;
    bool is_chosen;    /* the viewer picked that pawn; until then a human is preferred */
    bool needs_run_up; /* the debugger has yet to see the past of that pawn */
    bool has_skipped;  /* a seek has passed over more than the game should hear at once */
    fh_error damage;   /* why `length` was cut short, if it was */
} fh_playback;

extern const fh_source_kind fh_playback_kind;
/* NULL for another kind of session source, or none. */
fh_playback *fh_source_playback(fh_session_source *source);

/* These take effect in the next update. */
void fh_playback_seek(fh_playback *playback, double position);
/* At the end, it starts again. */
void fh_playback_toggle_pause(fh_playback *playback);
/* Pauses, and moves by whole ticks. */
void fh_playback_step(fh_playback *playback, int ticks);
/* To the next mark that concerns the pawn followed, or with -1 the one before. NULL if none. */
const fh_replay_mark *fh_playback_seek_mark(fh_playback *playback, int step);
void fh_playback_scale_speed(fh_playback *playback, double factor);
/* Follows the next pawn, or with -1 the one before. */
void fh_playback_cycle_pawn(fh_playback *playback, int step);

#endif

/* What happens when in a replay. A second player reads ahead, a little in each update, so that a
 * long recording opens at once. */
#ifndef FH_SOURCE_MARKS_H
#define FH_SOURCE_MARKS_H

#include "shared/base/arena.h"

#include <foothold/replay.h>

/* Where marks crowd together, a later kind is shown over an earlier one. */
typedef enum fh_mark_kind {
    FH_MARK_MOVE,    /* a jump, dash, launch or mantle */
    FH_MARK_EVENT,   /* any other event, such as a game's */
    FH_MARK_RESPAWN, /* or a teleport */
    FH_MARK_MATCH    /* a human joins or leaves, or the level changes; it concerns everybody */
} fh_mark_kind;

typedef struct fh_replay_mark {
    fh_tick tick; /* of the frame that shows it */
    fh_pawn_id pawn;
    fh_mark_kind kind;
    const char *text;
} fh_replay_mark;

/* Start from zero, with a player, which it then owns. */
typedef struct fh_replay_marks {
    fh_replay_player *player;
    fh_list list;        /* of fh_replay_mark, by tick */
    fh_tick read_to;     /* the last frame read, or 0 */
    fh_tick first_human; /* the first frame that has one, or 0 */
    bool is_done;        /* at the end, at damage or at the limit */
    fh_list humans;      /* those in the last frame */
    fh_level *level;
    fh_arena texts;
} fh_replay_marks;

/* Reads about that many steps of pawns further. */
void fh_replay_marks_read(fh_replay_marks *marks, int steps);
void fh_replay_marks_free(fh_replay_marks *marks);

static inline bool fh_mark_concerns(const fh_replay_mark *mark, fh_pawn_id pawn) {
    return mark->kind == FH_MARK_MATCH || mark->pawn == pawn;
}

#endif

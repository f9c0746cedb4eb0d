/* A desync dump: a replay that holds only what led to one unexplained correction. */
#ifndef FH_REPLAY_DUMP_H
#define FH_REPLAY_DUMP_H

#include "proto/replay/reader.h"
#include "shared/world/doors.h"

/* Beside a desync's three states of the pawn, if it was its objects that came out otherwise, or
 * bodies. If not, they are zero. */
typedef struct fh_desync_objects {
    const fh_stepped_set *confirmed, *predicted, *actual;
} fh_desync_objects;

typedef struct fh_desync_bodies {
    fh_saved_bodies confirmed, predicted, actual;
} fh_desync_bodies;

typedef struct fh_dump {
    fh_pawn_id pawn;
    fh_tick first_tick;
    int tick_count;
    const fh_state *confirmed; /* at the first tick; both ends agreed on it */
    const fh_command *commands;
    const fh_external_input *externals;
    const fh_state *predicted, *actual; /* the client's and the server's, after those ticks */
    /* The inputs are those that the client assumed, and `actual` is from its own replay of them. */
    bool is_own_replay;
    fh_desync_objects objects;
    fh_desync_bodies bodies;
    const fh_door_guesses *doors; /* that its own replay assumed, or NULL */
} fh_dump;

/* Refuses a path that exists. */
bool fh_dump_save(const char *path, const fh_world *world, const fh_dump *dump, fh_error *error);
/* What the dump points to is kept in `memory`. */
bool fh_dump_load(fh_replay *replay, fh_arena *memory, fh_dump *dump, fh_error *error);

#endif

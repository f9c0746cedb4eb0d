#ifndef FH_DEBUG_DEBUGGER_H
#define FH_DEBUG_DEBUGGER_H

#include "shared/mover/mantle/mantle.h"
#include "shared/mover/step.h"

#include <foothold/debug.h>

enum { FH_TRAIL_TICKS = 256 };

typedef struct fh_footprint {
    fh_point position;
    int32_t warps;
    const fh_mode *mode;
} fh_footprint;

typedef struct fh_mantle_check {
    fh_ledge_notes notes;
    fh_tick tick;
} fh_mantle_check;

struct fh_debugger {
    fh_workspace *workspace;
    fh_level *level; /* held, so that no other level can come to have its address */
    fh_pawn_id pawn;
    int tick_rate;

    fh_tick tick; /* of the last step watched */
    fh_state state;
    fh_footprint trail[FH_TRAIL_TICKS]; /* by tick */
    int trail_length;
    fh_mantle_check last_check, last_jump;
};

#endif

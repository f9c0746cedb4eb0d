/* Making a pawn a spectator, and spawning it again. Both are orders from the authority, so they
 * are predicted, explained and recorded like any other. */
#ifndef FH_MOVER_PRESENCE_H
#define FH_MOVER_PRESENCE_H

#include "shared/mover/step.h"

#include <foothold/mover.h>

typedef struct fh_presence_order {
    fh_point position;
    float yaw;
    int32_t watching; /* as in the state; unless it is 0, the place is unused */
} fh_presence_order;

/* It works only from outside the step, and with no delay. */
extern const fh_effect fh_effect_presence;

/* Carries out such orders before a step begins. Returns whether the pawn has spawned. */
bool fh_spawn_or_spectate(const fh_world *world, fh_pawn_id pawn, const fh_external_input *external,
                          fh_state *state);

#endif

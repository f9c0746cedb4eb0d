/* Keeping a drawn pawn out of solids. A step leaves a pawn clear of them, but what is drawn is
 * between two states or beyond them, has a correction fading out of it, and may be from an earlier
 * moment than the platforms around it.
 *
 * So a pawn slides from a state that it really had toward where it would be drawn, among the solids
 * as they stood at its own moment. Then the solids as they are drawn push it aside. */
#ifndef FH_MOVER_PLACEMENT_H
#define FH_MOVER_PLACEMENT_H

#include "shared/mover/step.h"

typedef struct fh_placement {
    const fh_world *world;
    fh_pawn_id pawn;
    const fh_state *from, *to; /* and `share`, as for fh_state_blend */
    float share;
    fh_moment own, drawn; /* when the pawn is shown, and when the platforms are */
    fh_vec3 offset;       /* to be added at its own moment */
    fh_vec3 carried;      /* to be added after that, by a platform between the two moments */
} fh_placement;

/* Cuts short a pawn's way from its last state to `position`, where it is extrapolated to. */
fh_point fh_placement_extrapolate(const fh_placement *placement, fh_point position);
/* Moves a pawn that is blended at its own moment to where it is drawn, and lowers it if it is part
 * way up from a crouch and has no room. Returns whether a platform pushed it. */
bool fh_placement_apply(const fh_placement *placement, fh_pawn *pawn);
/* For a pawn that is blended between two ticks, at the same moment as the platforms. */
void fh_place_between(const fh_state *from, const fh_state *to, fh_moment moment, fh_pawn *pawn);

#endif

/* How a pawn gets through a link. The trials that find links and the walkers that use them both
 * go by these, so that a walker does what was tried. */
#ifndef FH_NAV_MESH_PASSAGE_H
#define FH_NAV_MESH_PASSAGE_H

#include <foothold/parts.h>

static inline bool fh_is_aloft(const fh_pawn *pawn) {
    return fh_pawn_has_tag(pawn, &fh_tag_falling) || fh_pawn_has_tag(pawn, &fh_tag_mantling);
}

/* A swimmer mantles from the surface. Held for a moment, the input to rise shows if it is there. */
static inline bool fh_is_surfacing(const fh_pawn *pawn, float seconds_held) {
    return pawn->mode == &fh_mode_swimming && (seconds_held < 0.1F || pawn->velocity.y > 0.01F);
}

/* A pawn that runs off a ledge pulls back, so that it lands near the foot and not at the end of a
 * leap. It keeps facing ahead meanwhile, or it would catch the ledge again. */
static inline bool fh_should_pull_back(const fh_pawn *pawn, fh_vec3 heading) {
    return fh_pawn_has_tag(pawn, &fh_tag_falling) && fh_dot(pawn->velocity, heading) > 2;
}

#endif

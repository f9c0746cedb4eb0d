/* A ray, sphere or capsule against the solids and then against pawns. The caller says where each
 * pawn is, so the server's rewound cast and the client's cast at what it drew are the same code. */
#ifndef FH_SIM_CAST_H
#define FH_SIM_CAST_H

#include <foothold/game.h>
#include <foothold/world.h>

typedef struct fh_cast_search {
    const fh_cast *cast;
    fh_capsule moving;
    bool has_hit;
    fh_cast_hit nearest;
} fh_cast_search;

/* Casts against the solids. False for a cast that is not finite, or has a negative radius. */
bool fh_cast_begin(fh_cast_search *search, const fh_world *world, const fh_cast *cast);
void fh_cast_try_pawn(fh_cast_search *search, fh_pawn_id pawn, fh_capsule body);
/* Whether anything was hit. `hit` may be NULL. */
bool fh_cast_end(const fh_cast_search *search, fh_cast_hit *hit);

bool fh_capsules_touch(fh_capsule a, fh_capsule b);

#endif

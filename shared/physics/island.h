/* One tick of one island: a pure function of the world, its bodies' states, and its pawns.
 *
 * 1. The states are unpacked.
 * 2. At least 60 times a second, gravity, water and vehicles give their forces.
 * 3. Those hold for one pass, or for more if something is fast. A pass finds the contacts, guesses
 *    their impulses, and runs substeps, of which there are 480 in a second.
 * 4. A body that is being crushed is let out.
 * 5. The states are packed, and the island sleeps if all of it has been calm for long enough.
 *
 * The struct is one worker's scratch memory. */
#ifndef FH_PHYSICS_ISLAND_H
#define FH_PHYSICS_ISLAND_H

#include "shared/physics/collide/surface.h"
#include "shared/physics/roster.h"
#include "shared/physics/solve/bundle.h"
#include "shared/physics/solve/joint.h"

enum { FH_MAX_ISLAND_RIGIDS = FH_MAX_BODIES + 2 * FH_MAX_ISLAND_PAWNS };

typedef struct fh_island_pawn {
    const fh_pawn_proxy *proxy;
    fh_rigid *capsule;
    fh_rigid *base, *weight; /* both NULL unless it stands on one of this island's bodies */
    fh_vec3 first_velocity, wanted_velocity;
    float felt_mass;              /* the most that it has for any body that it meets */
    fh_vec3 impulse;              /* from bodies, so far */
    int first_solid, solid_count; /* its manifolds with solids, in this pass */
} fh_island_pawn;

typedef struct fh_body_island {
    fh_roster *roster;
    const fh_world *world;
    const uint16_t *members;
    float substep_seconds;
    int substep_count, substeps_done;
    float pass_seconds;
    const char *fault;

    /* Its bodies, then a capsule for each pawn, and then the riders' weights. */
    int body_count, pawn_count, rigid_count;
    fh_rigid rigids[FH_MAX_ISLAND_RIGIDS];
    fh_island_pawn pawns[FH_MAX_ISLAND_PAWNS];
    fh_rigid still; /* every solid that does not move */
    int platform_count;
    fh_rigid platforms[FH_MAX_MOVING_SOLIDS]; /* those met in this pass */

    int joint_count, manifold_count, bundle_count;
    fh_joint joints[FH_MAX_JOINTS];
    fh_manifold manifolds[FH_MAX_ISLAND_CONTACTS];
    fh_bundle bundles[FH_MAX_BUNDLES];

    fh_surface surface;
    fh_box bounds[FH_MAX_ISLAND_RIGIDS];
    uint16_t found[FH_INDEXED_BOXES];
    bool is_met[FH_INDEXED_BOXES]; /* by proxy; all false between steps */
    uint64_t keys[FH_INDEXED_BOXES];
} fh_body_island;

#define FH_TOO_MANY_CONTACTS "its island has too many contacts"

/* NULL if there is no room. */
static inline fh_manifold *fh_island_add_manifold(fh_body_island *island, fh_rigid *a, fh_rigid *b,
                                                  const fh_patch *patch) {
    if (island->manifold_count == FH_MAX_ISLAND_CONTACTS) {
        island->fault = FH_TOO_MANY_CONTACTS;
        return NULL;
    }
    fh_manifold *manifold = &island->manifolds[island->manifold_count++];
    fh_manifold_init(manifold, a, b, patch);
    return manifold;
}

/* How much of the tick has been stepped. */
static inline float fh_island_share(const fh_body_island *island) {
    return (float)island->substeps_done / (float)island->substep_count;
}

/* Steps the island with that index. Calls that run at once need scratch of their own. */
void fh_island_step(fh_body_island *island, fh_roster *roster, int index);

#endif

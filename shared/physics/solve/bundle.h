/* The contact solver, which works on bundles of four manifolds that share nothing that moves.
 *
 * Each row is one direction in which an impulse can act. A manifold has one for each point, two for
 * friction at the middle of them, one against twisting and two against rolling. A row keeps the
 * impulse that it gave in the last substep, and solving corrects that. */
#ifndef FH_PHYSICS_SOLVE_BUNDLE_H
#define FH_PHYSICS_SOLVE_BUNDLE_H

#include "shared/base/limits.h"
#include "shared/physics/solve/manifold.h"

/* Anything slower neither rebounds nor is reported. */
#define FH_SLOWEST_IMPACT 1.0F

/* Bundles are seldom less than three quarters full. */
enum { FH_MAX_BUNDLES = FH_MAX_ISLAND_CONTACTS / 3 };

typedef struct fh_row {
    fh_wide lever_a, lever_b; /* the angular impulse that a unit of impulse gives each side... */
    fh_wide spin_a, spin_b;   /* ...and the spin */
    fh_lanes impulse;
} fh_row;

typedef struct fh_point_row {
    fh_row row;
    fh_lanes mass; /* 0 in a lane that has no such point */
    fh_lanes first_gap, gap;
    fh_lanes closing; /* the speed, as the pass began */
    fh_lane_mask has_touched;
} fh_point_row;

typedef struct fh_bundle {
    fh_rigid *a[FH_LANES], *b[FH_LANES];
    fh_manifold *manifolds[FH_LANES];
    int count, point_count;
    float parting; /* the most speed at which overlap is undone */
    float give;    /* the overlap past which a point is no spring, but rigid */
    bool rolls;
    bool may_strike; /* some point closes fast enough for an impact */
    fh_lanes inverse_mass_a, inverse_mass_b;
    fh_wide normal, tangents[2];
    fh_lanes friction, rolling_friction, restitution;
    fh_lanes twist_friction; /* the most torque, for a unit of load */
    fh_lanes slide_mass, twist_mass, roll_mass;
    fh_lanes slips[2];    /* since the pass began */
    fh_lanes load, total; /* the sum of the points' impulses, in this substep and over the pass */
    fh_point_row points[FH_PATCH_POINTS];
    fh_row slide[2], twist, roll[2];
} fh_bundle;

/* One member from each of four pointers, as a vector in lanes. */
#define FH_GATHER(from, member)                                                                    \
    fh_wide_of((from)[0]->member, (from)[1]->member, (from)[2]->member, (from)[3]->member)

/* Those with solids come first. Returns how many bundles it made, and sets `is_short` if some
 * manifolds found no room. `still` is a solid at rest, for the lanes that are not used. */
int fh_bundles_make(fh_manifold *manifolds, int count, fh_rigid *still, fh_bundle *bundles,
                    bool *is_short);

/* These two run one round, and return whether it changed some speed so much that another is worth
 * running. */
/* Before the bodies move in a substep: stops them closing, and pushes apart those that overlap. */
bool fh_bundles_push(fh_bundle *bundles, int count, float seconds);
/* After they have moved: takes back the speed that pushing apart gave them. */
bool fh_bundles_relax(fh_bundle *bundles, int count, float seconds);
/* As a substep ends. */
void fh_bundles_tally(fh_bundle *bundles, int count);
/* After the last substep: makes what struck rebound, and fills in the manifolds' results. */
void fh_bundles_finish(fh_bundle *bundles, int count);

#endif

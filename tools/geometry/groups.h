/* Solids that keep their places among themselves, and so are judged in a frame of their own. */
#ifndef FH_GEOMETRY_GROUPS_H
#define FH_GEOMETRY_GROUPS_H

#include "shared/base/arena.h"
#include "shared/world/timeline.h"
#include "tools/geometry/check.h"
#include "tools/geometry/passage.h"

typedef struct fh_rigid_group {
    fh_solid_id mover; /* 0 for all that stay put */
    fh_dvec pivot;
    fh_grid grid;
} fh_rigid_group;

/* Since when a pawn has been deep in some body. */
typedef struct fh_lodging {
    fh_pawn_id pawn;
    fh_tick first, last;
} fh_lodging;

struct fh_geometry {
    fh_passage *passage;
    fh_list groups; /* the fixed one first */
    bool has_own_group[FH_MAX_SOLIDS + 1];
    bool has_looked;
    uint64_t stamp;                    /* of the world when it last looked for solids that move */
    fh_lodging lodgings[FH_MAX_PAWNS]; /* by the remainder of the pawn's id */
};

static inline fh_rigid_group *fh_group_at(const fh_geometry *geometry, int index) {
    return (fh_rigid_group *)geometry->groups.items + index;
}

/* Gives a group to each solid that has been added or set moving. */
void fh_find_groups(fh_geometry *geometry, const fh_world *world);
fh_blockers fh_group_blockers(const fh_geometry *geometry, const fh_rigid_group *group,
                              const fh_world *world, uint32_t layers);

/* check.c: whether the pawn was in a mode that collides with nothing, at either end of its step. */
bool fh_is_past_checking(const fh_world *world, fh_pawn_id pawn, const fh_state *before,
                         const fh_state *after);

/* A place, and the three axes of what is there. */
typedef struct fh_basis {
    fh_dvec origin, axes[3];
} fh_basis;

/* The quaternion may have any length. */
fh_basis fh_basis_of(fh_point position, double x, double y, double z, double w);
fh_basis fh_group_basis(const fh_world *world, const fh_rigid_group *group, fh_moment moment);
/* Of a direction. */
fh_dvec fh_basis_into(const fh_basis *basis, fh_dvec v);
fh_dvec fh_basis_out_of(const fh_basis *basis, fh_dvec v);
/* An upright capsule, moved as the group would have to be to put it back where it started. */
fh_tilted_capsule fh_into_group(const fh_world *world, const fh_rigid_group *group,
                                fh_tilted_capsule capsule, fh_moment moment);

#endif

#include "tools/geometry/groups.h"

#include "shared/base/report.h"

#include <stdlib.h>

#define RADIANS_PER_DEGREE 0.017453292519943295

/* Takes over the group's grid. */
static bool add_group(fh_geometry *geometry, fh_rigid_group *group, bool is_built) {
    if (!is_built || !fh_list_push(&geometry->groups, group, NULL)) {
        fh_grid_free(&group->grid);
        return false;
    }
    return true;
}

fh_geometry *fh_geometry_create(const fh_level *level, fh_error *error) {
    fh_geometry *geometry = calloc(1, sizeof *geometry);
    fh_rigid_group fixed = {0};
    if (geometry) {
        geometry->passage = fh_passage_create();
    }
    if (!geometry || !geometry->passage ||
        !add_group(geometry, &fixed, fh_grid_build_fixed(&fixed.grid, fh_level_cooked(level)))) {
        fh_geometry_destroy(geometry);
        fh_error_set(error, FH_ERROR_MEMORY, "out of memory for the geometry check");
        return NULL;
    }
    return geometry;
}

void fh_geometry_destroy(fh_geometry *geometry) {
    if (!geometry) {
        return;
    }
    for (int i = 0; i < geometry->groups.count; i++) {
        fh_grid_free(&fh_group_at(geometry, i)->grid);
    }
    free(geometry->groups.items);
    fh_passage_destroy(geometry->passage);
    free(geometry);
}

/* A solid may be added, or given a motion, at any tick. If memory runs out, it is tried again. */
void fh_find_groups(fh_geometry *geometry, const fh_world *world) {
    uint64_t stamp = fh_world_stamp(world, fh_world_tick(world));
    if (geometry->has_looked && stamp == geometry->stamp) {
        return;
    }
    geometry->has_looked = true;
    geometry->stamp = stamp;
    fh_solid_info info;
    for (fh_solid_id id = 1; id <= FH_MAX_SOLIDS && fh_world_solid(world, id, &info); id++) {
        if (info.moves && !geometry->has_own_group[id]) {
            fh_rigid_group group = {id, fh_dvec_at(fh_world_form(world, id, NULL)->position)};
            geometry->has_own_group[id] =
                add_group(geometry, &group, fh_grid_build_one(&group.grid, world, id));
            geometry->has_looked &= geometry->has_own_group[id];
        }
    }
}

fh_blockers fh_group_blockers(const fh_geometry *geometry, const fh_rigid_group *group,
                              const fh_world *world, uint32_t layers) {
    return (fh_blockers){&group->grid, group->mover ? NULL : geometry->has_own_group, world,
                         layers};
}

fh_basis fh_basis_of(fh_point position, double x, double y, double z, double w) {
    double square = x * x + y * y + z * z + w * w;
    double k = square > 0 ? 2 / square : 0;
    return (fh_basis){fh_dvec_at(position),
                      {{1 - k * (y * y + z * z), k * (x * y + z * w), k * (x * z - y * w)},
                       {k * (x * y - z * w), 1 - k * (x * x + z * z), k * (y * z + x * w)},
                       {k * (x * z + y * w), k * (y * z - x * w), 1 - k * (x * x + y * y)}}};
}

fh_basis fh_group_basis(const fh_world *world, const fh_rigid_group *group, fh_moment moment) {
    fh_pose pose = fh_world_pose(world, group->mover, moment.tick, moment.fraction);
    if (pose.is_tilted) {
        fh_quat q = pose.rotation;
        return fh_basis_of(pose.position, q.x, q.y, q.z, q.w);
    }
    double half = pose.yaw * RADIANS_PER_DEGREE / 2;
    return half == 0 ? fh_basis_of(pose.position, 0, 0, 0, 1)
                     : fh_basis_of(pose.position, 0, sin(half), 0, cos(half));
}

fh_dvec fh_basis_into(const fh_basis *basis, fh_dvec v) {
    const fh_dvec *axes = basis->axes;
    return (fh_dvec){fh_ddot(v, axes[0]), fh_ddot(v, axes[1]), fh_ddot(v, axes[2])};
}

fh_dvec fh_basis_out_of(const fh_basis *basis, fh_dvec v) {
    const fh_dvec *axes = basis->axes;
    return fh_dadd_scaled(fh_dadd_scaled(fh_dscale(axes[0], v.x), axes[1], v.y), axes[2], v.z);
}

fh_tilted_capsule fh_into_group(const fh_world *world, const fh_rigid_group *group,
                                fh_tilted_capsule capsule, fh_moment moment) {
    if (group->mover) {
        fh_basis basis = fh_group_basis(world, group, moment);
        capsule.bottom =
            fh_dadd(group->pivot, fh_basis_into(&basis, fh_dsub(capsule.bottom, basis.origin)));
        capsule.up = fh_basis_into(&basis, capsule.up);
    }
    return capsule;
}

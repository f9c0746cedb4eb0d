/* What a level holds, as a game sees it. */
#include "shared/level/cooked.h"

fh_level_info fh_level_describe(const fh_level *level) {
    const fh_cooked *cooked = fh_level_cooked(level);
    return (fh_level_info){.low = cooked->low,
                           .high = cooked->high,
                           .kill_y = fh_metres(cooked->kill_y),
                           .triangle_count = cooked->triangle_count,
                           .solid_count = cooked->solid_count,
                           .guide_count = cooked->guide_count,
                           .water_count = cooked->water_count,
                           .volume_count = cooked->volume_count,
                           .spawn_count = cooked->spawn_count,
                           .marker_count = cooked->marker_count,
                           .body_count = cooked->body_count,
                           .joint_count = cooked->joint_count};
}

fh_solid_info fh_solid_info_of(const fh_solid *solid, const fh_triangle *triangles) {
    return (fh_solid_info){.label = &solid->label,
                           .enabled = solid->enabled,
                           .mantle = solid->mantle,
                           .moves = fh_solid_moves(solid),
                           .position = solid->position,
                           .triangles = triangles,
                           .triangle_count = solid->triangle_count,
                           .origin = solid->position,
                           .layers = solid->layers,
                           .color = solid->color,
                           .visible = solid->visible,
                           .filled = solid->filled,
                           .opens = solid->door ? solid->door->opens : FH_OPENS_NEVER,
                           .rotation = fh_quat_identity()};
}

bool fh_level_solid(const fh_level *level, fh_solid_id solid, fh_solid_info *info) {
    const fh_cooked *cooked = fh_level_cooked(level);
    if (solid < 1 || solid > cooked->solid_count) {
        return false;
    }
    const fh_solid *form = &cooked->solids[solid - 1];
    *info = fh_solid_info_of(
        form, form->triangle_count > 0 ? cooked->triangles + form->first_triangle : NULL);
    return true;
}

fh_point fh_solid_corner(const fh_solid_info *solid, fh_point corner) {
    if (solid->rotation.x != 0 || solid->rotation.z != 0) {
        return fh_point_offset(solid->position,
                               fh_rotate(solid->rotation, fh_between(solid->origin, corner)));
    }
    if (solid->yaw == 0 && fh_is_zero(fh_between(solid->origin, solid->position))) {
        return corner;
    }
    return fh_point_offset(solid->position, fh_turn(fh_between(solid->origin, corner), solid->yaw));
}

fh_guide_info fh_guide_info_of(const fh_guide *guide) {
    return (fh_guide_info){.name = guide->name,
                           .enabled = guide->enabled,
                           .snap_angle = guide->snap_angle,
                           .arrow = guide->arrow,
                           .regions = guide->regions,
                           .region_count = guide->region_count,
                           .spline = guide->spline,
                           .spline_count = guide->spline_count};
}

bool fh_level_guide(const fh_level *level, int index, fh_guide_info *info) {
    const fh_cooked *cooked = fh_level_cooked(level);
    if (index < 0 || index >= cooked->guide_count) {
        return false;
    }
    *info = fh_guide_info_of(&cooked->guides[index]);
    return true;
}

const fh_region *fh_level_water(const fh_level *level, int index) {
    const fh_cooked *cooked = fh_level_cooked(level);
    return index >= 0 && index < cooked->water_count ? &cooked->water[index] : NULL;
}

const fh_volume *fh_level_volume(const fh_level *level, int index) {
    const fh_cooked *cooked = fh_level_cooked(level);
    return index >= 0 && index < cooked->volume_count ? &cooked->volumes[index] : NULL;
}

const fh_place *fh_level_spawn(const fh_level *level, int index) {
    const fh_cooked *cooked = fh_level_cooked(level);
    return index >= 0 && index < cooked->spawn_count ? &cooked->spawns[index] : NULL;
}

const fh_place *fh_level_marker(const fh_level *level, int index) {
    const fh_cooked *cooked = fh_level_cooked(level);
    return index >= 0 && index < cooked->marker_count ? &cooked->markers[index] : NULL;
}

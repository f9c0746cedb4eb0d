/* Looking at a world from outside a step. */
#include "shared/collision/region.h"
#include "shared/collision/slide.h"
#include "shared/world/world.h"

#include <string.h>

static fh_filter filter_of(const fh_world *world, uint32_t layers) {
    return (fh_filter){&world->scene, FH_TICK_START, layers};
}

static fh_probe probe_of(const fh_world *world, fh_capsule capsule, uint32_t layers) {
    fh_filter filter = filter_of(world, layers);
    fh_nearby_reset(&world->workspace->nearby, capsule.position);
    return fh_probe_begin(&world->workspace->nearby, &filter, capsule);
}

bool fh_world_ray(const fh_world *world, fh_point from, fh_vec3 travel, uint32_t layers,
                  fh_hit *hit) {
    fh_filter filter = filter_of(world, layers);
    return fh_is_finite_vec(travel) && fh_cast_ray(&filter, from, travel, hit);
}

bool fh_world_sweep(const fh_world *world, fh_capsule capsule, fh_vec3 travel, uint32_t layers,
                    fh_hit *hit) {
    fh_probe probe = probe_of(world, capsule, layers);
    return fh_is_finite_vec(travel) && fh_probe_sweep(&probe, travel, hit);
}

bool fh_world_overlaps(const fh_world *world, fh_capsule capsule, uint32_t layers) {
    fh_probe probe = probe_of(world, capsule, layers);
    return fh_probe_overlaps(&probe);
}

int fh_world_volumes(const fh_world *world, fh_capsule capsule, const char *tag,
                     const fh_label **out, int capacity) {
    fh_box bounds = fh_capsule_bounds(capsule);
    int count = 0;
    for (int i = 0; i < world->cooked->volume_count && count < capacity; i++) {
        const fh_volume *volume = &world->cooked->volumes[i];
        if (fh_boxes_touch(world->volume_bounds[i], bounds) &&
            (!tag || fh_label_has_tag(&volume->label, tag)) &&
            fh_region_touches(&volume->region, capsule)) {
            out[count++] = &volume->label;
        }
    }
    return count;
}

bool fh_world_in_water(const fh_world *world, fh_point point) {
    for (int i = 0; i < world->cooked->water_count; i++) {
        if (fh_boxes_touch(world->water_bounds[i], (fh_box){point, point}) &&
            fh_region_touches(&world->cooked->water[i], (fh_capsule){point})) {
            return true;
        }
    }
    return false;
}

bool fh_world_guide(const fh_world *world, int index, fh_guide_info *info) {
    const fh_guide_slot *slot = fh_guide_slot_of(world, (int64_t)index + 1);
    if (!slot) {
        return false;
    }
    *info = slot->form ? fh_guide_info_of(&slot->form->guide) : (fh_guide_info){.name = ""};
    info->enabled = slot->form && slot->enabled;
    return true;
}

bool fh_world_read_settings(const fh_world *world, fh_pawn_id pawn, const fh_block *block,
                            void *out) {
    const fh_part *part = fh_part_of(&world->rules, block);
    if (part->kind != FH_KIND_SETTINGS) {
        return false;
    }
    memcpy(out, &fh_settings_of(world, pawn)->bytes[part->offset], block->table.size);
    return true;
}

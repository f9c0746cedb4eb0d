/* Looking at a world from outside a step. */
#include "shared/collision/region.h"
#include "shared/collision/slide.h"
#include "shared/world/body_index.h"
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

/* ---- Bodies ---- */

/* False if no body can be met. */
static bool begin_search(fh_body_search *search, const fh_world *world, fh_capsule capsule,
                         fh_vec3 travel) {
    if (world->bodies.count == 0 || world->bodies.are_hidden) {
        return false;
    }
    fh_body_search_begin(search, &world->bodies.index, fh_capsule_bounds(capsule), travel);
    return true;
}

static const fh_body_form *next_body(fh_body_search *search, const fh_world *world,
                                     const fh_scene *known, uint32_t layers, fh_body_id *body) {
    while ((*body = fh_body_search_next(search))) {
        const fh_body_form *form = world->bodies.slots[*body].life.form;
        if ((form->layers & layers) && !fh_scene_body(known, fh_solid_of_body(*body))) {
            return form;
        }
    }
    return NULL;
}

static fh_pose shown_pose(const fh_world *world, fh_body_id body) {
    return fh_pose_of_body(&world->bodies.slots[body].shown.state.pose);
}

/* Spares a cast the bodies that it only comes near. */
static bool passes_near(fh_vec3 from, fh_vec3 travel, float reach) {
    float along = fh_clamp(-fh_dot(from, travel) / fh_max(fh_dot(travel, travel), 1e-12F), 0, 1);
    return fh_length(fh_add_scaled(from, travel, along)) < reach + 1e-5F * fh_length(from);
}

bool fh_cast_at_bodies(const fh_world *world, const fh_scene *known, fh_capsule capsule,
                       fh_vec3 travel, uint32_t layers, fh_hit *hit) {
    fh_body_search search;
    if (!begin_search(&search, world, capsule, travel)) {
        return false;
    }
    bool has_hit = false;
    fh_body_id body = 0;
    for (const fh_body_form *form; (form = next_body(&search, world, known, layers, &body));) {
        fh_point centre = world->bodies.slots[body].shown.state.pose.position;
        float reach = fh_length(form->half_size) + form->radius + capsule.height + 0.01F;
        if (!passes_near(fh_between(centre, capsule.position), fh_scale(travel, hit->fraction),
                         reach)) {
            continue;
        }
        fh_pose pose = shown_pose(world, body);
        if (fh_primitive_cast(&(fh_primitive){form->half_size, form->radius}, &pose, capsule,
                              travel, capsule.radius > 0 ? FH_SKIN : 0, hit)) {
            hit->solid = fh_solid_of_body(body);
            has_hit = true;
        }
    }
    return has_hit;
}

fh_body_id fh_body_overlapping(const fh_world *world, const fh_scene *known, fh_capsule capsule,
                               uint32_t layers) {
    fh_body_search search;
    if (!begin_search(&search, world, capsule, fh_vec(0, 0, 0))) {
        return 0;
    }
    fh_body_id body = 0;
    for (const fh_body_form *form; (form = next_body(&search, world, known, layers, &body));) {
        fh_pose pose = shown_pose(world, body);
        if (fh_primitive_gap(&(fh_primitive){form->half_size, form->radius}, &pose, capsule) <
            -FH_TOUCH) {
            return body;
        }
    }
    return 0;
}

/* Bodies are asked apart from the solids, so an answer that names none has the same bits as if
 * there were none. `nearest` is what the solids gave, if they were hit. */
static bool finish_cast(const fh_world *world, fh_capsule capsule, fh_vec3 travel, uint32_t layers,
                        bool has_hit, fh_hit nearest, fh_hit *hit) {
    nearest.fraction = has_hit ? nearest.fraction : 1;
    if (fh_cast_at_bodies(world, &world->scene, capsule, travel, layers, &nearest)) {
        world->workspace->bodies_met++;
        has_hit = true;
    }
    if (has_hit && hit) {
        *hit = nearest;
    }
    return has_hit;
}

/* ---- Queries ---- */

bool fh_world_ray(const fh_world *world, fh_point from, fh_vec3 travel, uint32_t layers,
                  fh_hit *hit) {
    if (!fh_is_finite_vec(travel)) {
        return false;
    }
    fh_filter filter = filter_of(world, layers);
    fh_hit nearest = {0};
    bool has_hit = fh_cast_ray(&filter, from, travel, &nearest);
    return finish_cast(world, (fh_capsule){from}, travel, layers, has_hit, nearest, hit);
}

bool fh_world_sweep(const fh_world *world, fh_capsule capsule, fh_vec3 travel, uint32_t layers,
                    fh_hit *hit) {
    if (!fh_is_finite_vec(travel)) {
        return false;
    }
    fh_probe probe = probe_of(world, capsule, layers);
    fh_hit nearest = {0};
    bool has_hit = fh_probe_sweep(&probe, travel, &nearest);
    return finish_cast(world, fh_clamp_capsule(capsule), travel, layers, has_hit, nearest, hit);
}

bool fh_world_overlaps(const fh_world *world, fh_capsule capsule, uint32_t layers) {
    fh_probe probe = probe_of(world, capsule, layers);
    if (fh_probe_overlaps(&probe)) {
        return true;
    }
    bool is_in_body = fh_body_overlapping(world, &world->scene, fh_clamp_capsule(capsule), layers);
    world->workspace->bodies_met += is_in_body;
    return is_in_body;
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
    const fh_part *part = fh_part_of(world->rules, block);
    if (part->kind != FH_KIND_SETTINGS) {
        return false;
    }
    memcpy(out, &fh_settings_of(world, pawn)->bytes[part->offset], block->table.size);
    return true;
}

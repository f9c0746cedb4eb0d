/* Making and ending a world, and the workspaces that its steps and queries run in. */
#include "shared/world/world.h"

#include "shared/base/report.h"
#include "shared/collision/region.h"
#include "shared/world/change.h"

#include <stdio.h>
#include <stdlib.h>

static const fh_kernel *kernel_for(int lanes) {
#ifdef FH_HAS_8_LANES
    if ((lanes == 0 || lanes == 8) && __builtin_cpu_supports("avx2")) {
        return &fh_kernel_8;
    }
#endif
#ifdef FH_HAS_4_LANES
    if (lanes == 0 || lanes == 4) {
        return &fh_kernel_4;
    }
#endif
    return lanes == 0 || lanes == 1 ? &fh_kernel_1 : NULL;
}

fh_workspace *fh_workspace_create(int lanes, fh_error *error) {
    const fh_kernel *kernel = kernel_for(lanes);
    if (!kernel) {
        fh_error_set(error, FH_ERROR_INVALID, "this CPU or build has no vectors of %d lanes",
                     lanes);
        return NULL;
    }
    /* Some megabytes, of which only the pages that are used ever take up memory. */
    fh_workspace *workspace = fh_allocate(sizeof *workspace, error);
    if (workspace) {
        workspace->nearby.kernel = kernel;
    }
    return workspace;
}

void fh_workspace_destroy(fh_workspace *workspace) {
    free(workspace);
}

fh_world_basis *fh_world_basis_create(const fh_level *level, fh_error *error) {
    fh_world_basis *basis = fh_allocate(sizeof *basis, error);
    if (!basis) {
        return NULL;
    }
    basis->references = 1;
    basis->level = level ? fh_level_retain(level) : fh_level_showcase(error);
    basis->workspace = basis->level ? fh_workspace_create(0, error) : NULL;
    if (!basis->workspace) {
        fh_world_basis_release(basis);
        return NULL;
    }
    return basis;
}

fh_world_basis *fh_world_basis_retain(fh_world_basis *basis) {
    basis->references++;
    return basis;
}

void fh_world_basis_release(fh_world_basis *basis) {
    if (basis && --basis->references == 0) {
        free(basis->placed);
        fh_tree_free(&basis->fixed);
        fh_workspace_destroy(basis->workspace);
        fh_level_destroy(basis->level);
        free(basis);
    }
}

fh_guide_form fh_guide_form_of(const fh_guide *guide, uint8_t generation) {
    fh_guide_form form = {*guide, fh_box_empty(), generation};
    for (int i = 0; i < guide->region_count; i++) {
        form.bounds = fh_box_union(form.bounds, fh_region_bounds(&guide->regions[i]));
    }
    return form;
}

static bool create_regions(fh_world *world, fh_error *error) {
    const fh_cooked *cooked = world->cooked;
    fh_arena *arena = &world->arena;
    fh_guide_form *forms = fh_arena_take(arena, (size_t)cooked->guide_count, sizeof *forms);
    world->volume_bounds = fh_arena_take(arena, (size_t)cooked->volume_count, sizeof(fh_box));
    world->water_bounds = fh_arena_take(arena, (size_t)cooked->water_count, sizeof(fh_box));
    if (!forms || !world->volume_bounds || !world->water_bounds) {
        return fh_fail_memory(error);
    }
    for (int i = 0; i < cooked->volume_count; i++) {
        world->volume_bounds[i] = fh_region_bounds(&cooked->volumes[i].region);
    }
    for (int i = 0; i < cooked->water_count; i++) {
        world->water_bounds[i] = fh_region_bounds(&cooked->water[i]);
    }
    for (int i = 0; i < cooked->guide_count; i++) {
        forms[i] = fh_guide_form_of(&cooked->guides[i], 0);
        fh_guide_strips_add(&world->guide_strips, (uint32_t)i + 1, forms[i].bounds);
        fh_guide_slot slot = {&forms[i], cooked->guides[i].enabled};
        (void)snprintf(slot.name, sizeof slot.name, "%s", cooked->guides[i].name);
        if (!fh_list_push(&world->guides, &slot, error)) {
            return false;
        }
    }
    return true;
}

static bool fill(fh_world *world, const fh_world_def *def, fh_error *error) {
    world->basis =
        def->basis ? fh_world_basis_retain(def->basis) : fh_world_basis_create(def->level, error);
    if (!world->basis) {
        return false;
    }
    world->level = world->basis->level;
    world->workspace = world->basis->workspace;
    world->cooked = fh_level_cooked(world->level);
    world->tick_rate = def->tick_rate;
    world->is_foreign = def->foreign;
    world->tick_seconds = 1 / (float)def->tick_rate;
    world->own_rules = def->borrows_rules ? NULL : fh_rules_copy(def->rules, error);
    world->rules = def->borrows_rules ? def->rules : world->own_rules;
    if (!world->rules) {
        return false;
    }
    if (!fh_settings_create(world, error) || !fh_solids_create(world, error) ||
        !fh_bodies_create(world, error) || !create_regions(world, error) ||
        !fh_spawns_create(world, error)) {
        return false;
    }
    for (int i = 0; i < def->setting_count; i++) {
        if (!fh_world_set(world, 0, 0, def->settings[i], error)) {
            return false;
        }
    }
    world->is_replica = def->replica;
    return true;
}

fh_world *fh_world_create(const fh_world_def *def, fh_error *error) {
    if (def->tick_rate < FH_MIN_TICK_RATE || def->tick_rate > FH_MAX_TICK_RATE) {
        fh_error_set(error, FH_ERROR_INVALID, "the tick rate must be from %d to %d, not %d",
                     FH_MIN_TICK_RATE, FH_MAX_TICK_RATE, def->tick_rate);
        return NULL;
    }
    fh_world *world = fh_allocate(sizeof *world, error);
    if (world && !fill(world, def, error)) {
        fh_world_destroy(world);
        return NULL;
    }
    return world;
}

fh_world *fh_world_copy(const fh_world *world, fh_error *error) {
    fh_world_def def = {fh_world_level(world), fh_world_rules(world), fh_world_tick_rate(world),
                        .replica = true, .foreign = world->is_foreign};
    fh_world *copy = fh_world_create(&def, error);
    uint32_t revision = 0;
    size_t size = 0;
    for (const uint8_t *change = NULL;
         copy && (change = fh_world_next_change(world, revision, &revision, &size));) {
        if (!fh_world_receive_change(copy, change, size, error)) {
            fh_world_destroy(copy);
            return NULL;
        }
    }
    if (copy) {
        fh_world_seek(copy, fh_world_tick(world));
    }
    return copy;
}

void fh_world_destroy(fh_world *world) {
    if (!world) {
        return;
    }
    if (world->as_of != world->revision) {
        /* Solids that an earlier revision hides have memory too. */
        fh_world_seek(world, world->tick);
    }
    fh_changes_destroy(world);
    fh_settings_destroy(world);
    fh_solids_destroy(world);
    fh_bodies_destroy(world);
    free(world->guides.items);
    fh_arena_free(&world->arena);
    fh_world_basis_release(world->basis);
    fh_rules_destroy(world->own_rules);
    free(world);
}

const fh_rules *fh_world_rules(const fh_world *world) {
    return world->rules;
}

const fh_level *fh_world_level(const fh_world *world) {
    return world->level;
}

fh_tick fh_world_tick(const fh_world *world) {
    return world->tick;
}

fh_tick fh_world_start_tick(const fh_world *world) {
    return world->start_tick;
}

int fh_world_tick_rate(const fh_world *world) {
    return world->tick_rate;
}

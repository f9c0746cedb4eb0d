/* A world's settings: the common ones, and a layer on top for each pawn that has its own. */
#include "shared/schema/settings.h"

#include "shared/base/assert.h"
#include "shared/base/report.h"
#include "shared/world/world.h"

#include <stdlib.h>

static fh_setting_layer **layers_of(const fh_world *world) {
    return world->pawn_layers.items;
}

/* Where the pawn's layer is, or would go. */
static int place_of(const fh_world *world, fh_pawn_id pawn) {
    int low = 0;
    int high = world->pawn_layers.count;
    while (low < high) {
        int middle = (low + high) / 2;
        if (layers_of(world)[middle]->pawn < pawn) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* NULL if the pawn has never been given a value. Pawn 0 has the common layer. */
static fh_setting_layer *find_layer(const fh_world *world, fh_pawn_id pawn) {
    if (pawn == 0) {
        return (fh_setting_layer *)&world->common;
    }
    int place = place_of(world, pawn);
    bool exists = place < world->pawn_layers.count && layers_of(world)[place]->pawn == pawn;
    return exists ? layers_of(world)[place] : NULL;
}

const fh_block_memory *fh_settings_of(const fh_world *world, fh_pawn_id pawn) {
    const fh_setting_layer *layer = world->pawn_layers.count ? find_layer(world, pawn) : NULL;
    return layer ? &layer->resolved : &world->common.resolved;
}

const fh_settings *fh_world_settings(const fh_world *world, fh_pawn_id pawn) {
    return &fh_settings_of(world, pawn)->settings;
}

static void resolve(const fh_world *world, fh_setting_layer *layer, int slot) {
    const fh_setting_slot *setting = &world->rules->settings[slot];
    const fh_setting_word *value = layer->own[slot].is_set ? layer->own : world->common.own;
    fh_field_unpack(world->rules, setting->field, &value[slot].word,
                    &layer->resolved.bytes[setting->offset]);
}

void fh_layer_swap(fh_world *world, fh_pawn_id pawn, int slot, fh_setting_word *value) {
    fh_setting_layer *layer = find_layer(world, pawn);
    FH_ASSERT(layer && slot < world->rules->setting_count);
    fh_setting_word old = layer->own[slot];
    layer->own[slot] = *value;
    *value = old;
    resolve(world, layer, slot);
    for (int i = 0; pawn == 0 && i < world->pawn_layers.count; i++) {
        resolve(world, layers_of(world)[i], slot);
    }
}

bool fh_layer_ensure(fh_world *world, fh_pawn_id pawn, fh_error *error) {
    if (pawn == 0 || find_layer(world, pawn)) {
        return true;
    }
    int place = place_of(world, pawn);
    fh_setting_layer *layer = calloc(1, sizeof *layer);
    if (!layer ||
        !fh_list_insert(&world->pawn_layers, place, &layer, sizeof(fh_setting_layer *), error)) {
        free(layer);
        return fh_fail_memory(error);
    }
    layer->pawn = pawn;
    layer->resolved = world->common.resolved;
    return true;
}

void fh_layer_remove(fh_world *world, fh_pawn_id pawn) {
    int place = place_of(world, pawn);
    FH_ASSERT(layers_of(world)[place]->pawn == pawn);
    free(layers_of(world)[place]);
    fh_list_remove(&world->pawn_layers, place, sizeof(fh_setting_layer *));
}

bool fh_settings_create(fh_world *world, fh_error *error) {
    const fh_rules *rules = world->rules;
    for (int slot = 0; slot < rules->setting_count; slot++) {
        fh_layer_swap(world, 0, slot, &(fh_setting_word){true, rules->default_settings[slot]});
    }
    for (int i = 0; i < world->cooked->setting_count; i++) {
        fh_setting_value value;
        if (fh_setting_parse(rules, world->cooked->settings[i], &value, error)) {
            fh_layer_swap(world, 0, value.slot, &(fh_setting_word){true, value.word});
        } else if (!world->is_foreign) {
            fh_error_prefix(error, "level \"%s\"", world->cooked->name);
            return false;
        }
    }
    return true;
}

void fh_settings_destroy(fh_world *world) {
    for (int i = 0; i < world->pawn_layers.count; i++) {
        free(layers_of(world)[i]);
    }
    free(world->pawn_layers.items);
}

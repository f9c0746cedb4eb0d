#include "shared/mover/presence.h"

#include "shared/schema/table.h"
#include "shared/world/world.h"

#include <string.h>

static const fh_field presence_fields[] = {
    {FH_FIELD(fh_presence_order, position, FH_FIELD_POINT)},
    {FH_FIELD(fh_presence_order, yaw, FH_FIELD_ANGLE)},
    {FH_FIELD(fh_presence_order, watching, FH_FIELD_INT), .max = 0x1p31F},
};

const fh_effect fh_effect_presence = {"presence", FH_TABLE(fh_presence_order, presence_fields)};

/* The counters go on, since they tell this life's events and presses from the last one's. */
static void spawn(const fh_world *world, fh_pawn_id pawn, const fh_presence_order *order,
                  fh_state *state) {
    const fh_rules *rules = world->rules;
    fh_state fresh;
    fh_state_spawn(world, pawn, order->position, order->yaw, 0, &fresh);
    fh_state_keep_lasting(world, state, &fresh);
    fresh.core.warps = (state->core.warps + 1) & UINT8_MAX;
    fresh.core.random = state->core.random;
    fresh.core.last_handle = state->core.last_handle;
    for (int i = 0; i < rules->kind_count[FH_KIND_EVENT]; i++) {
        int word = fh_part_at(rules, FH_KIND_EVENT, i)->first;
        fresh.words[word] = state->words[word];
    }
    for (int i = 0; i < rules->press_count; i++) {
        int word = rules->presses[i].consumed_word;
        fresh.words[word] = state->words[word];
    }
    memcpy(state->words, fresh.words, (size_t)rules->state_word_count * sizeof(int32_t));
}

static void spectate(fh_core_state *core, int32_t watching) {
    core->watching = watching;
    core->collides = core->base = 0;
    core->anchor = (fh_point){0, 0, 0};
    memset(core->velocity, 0, sizeof core->velocity);
}

bool fh_spawn_or_spectate(const fh_world *world, fh_pawn_id pawn, const fh_external_input *external,
                          fh_state *state) {
    bool has_spawned = false;
    for (int i = 0; i < external->order_count && i < FH_MAX_ORDERS_A_TICK; i++) {
        if (fh_part_by_id(world->rules, external->orders[i].part)->def != &fh_effect_presence) {
            continue;
        }
        fh_presence_order order;
        fh_table_unpack(world->rules, &fh_effect_presence.data, external->orders[i].data, &order);
        has_spawned = order.watching == 0;
        if (has_spawned) {
            spawn(world, pawn, &order, state);
        } else {
            spectate(&state->core, order.watching);
        }
    }
    return has_spawned;
}

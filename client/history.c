#include "client/history.h"

#include "shared/math/round.h"
#include "shared/world/bodies.h"

#include <stdlib.h>

void fh_history_init(fh_history *history, fh_world *world, int size) {
    const size_t record = offsetof(fh_predicted_tick, objects);
    *history = (fh_history){
        world,
        {fh_size_with_stepped_set(fh_world_rules(world), record, _Alignof(fh_predicted_tick))},
        size};
}

bool fh_history_reserve(fh_history *history, int count) {
    if (count <= history->ticks.capacity) {
        return true;
    }
    bool has_room = fh_ring_reserve(&history->ticks, count, history->head + 1);
    const int bodies =
        fh_clamp_int(fh_world_body_slots(history->world), 0, FH_MAX_PREDICTED_BODIES);
    for (int i = 0; has_room && bodies > 0 && i < history->ticks.capacity; i++) {
        fh_predicted_tick *record = fh_ring_at(&history->ticks, (uint64_t)i);
        has_room = fh_list_reserve(&record->bodies, bodies, sizeof(fh_saved_body));
    }
    return has_room;
}

size_t fh_history_bytes(const fh_history *history) {
    size_t bytes = fh_ring_bytes(&history->ticks);
    for (int i = 0; i < history->ticks.capacity; i++) {
        const fh_predicted_tick *record = fh_ring_at(&history->ticks, (uint64_t)i);
        bytes += (size_t)record->bodies.capacity * sizeof(fh_saved_body);
    }
    return bytes;
}

void fh_history_free(fh_history *history) {
    for (int i = 0; i < history->ticks.capacity; i++) {
        free(((fh_predicted_tick *)fh_ring_at(&history->ticks, (uint64_t)i))->bodies.items);
    }
    free(history->ticks.items);
}

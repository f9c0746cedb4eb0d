/* The life of a pawn's moves, modifiers and effects. Slots keep their places during a tick, so that
 * a part's pointer to its data stays good, and are closed up in order of age when it ends. */
#include "shared/base/assert.h"
#include "shared/math/round.h"
#include "shared/mover/context.h"
#include "shared/schema/pack_order.h"

#include <string.h>

static const fh_part *part_in(const fh_step *step, int slot) {
    return fh_part_by_id(step->rules, step->core->orders[slot].part);
}

static bool is_order(const fh_part *part) {
    return part->kind >= FH_KIND_MOVE && part->kind <= FH_KIND_EFFECT;
}

/* The slot's definition if it is of that kind and has started, else NULL. */
static const void *running(const fh_step *step, int slot, fh_kind kind) {
    if (step->core->orders[slot].phase == FH_ORDER_WAITING) {
        return NULL;
    }
    const fh_part *part = part_in(step, slot);
    return part->kind == kind ? part->def : NULL;
}

static void refresh_tags(fh_step *step) {
    step->order_tags = 0;
    for (int slot = 0; slot < FH_MAX_ORDERS; slot++) {
        if (step->core->orders[slot].phase != FH_ORDER_WAITING) {
            step->order_tags |= part_in(step, slot)->tags;
        }
    }
}

fh_instance fh_instance_in(fh_step *step, int slot) {
    FH_ASSERT(step->has_orders && slot >= 0 && slot < FH_MAX_ORDERS);
    const fh_packed_order *order = &step->core->orders[slot];
    float tick = step->world->tick_seconds;
    return (fh_instance){(fh_handle)order->handle, &step->order_data[slot],
                         (float)order->elapsed * tick + (tick - step->seconds),
                         order->duration > 0 ? (float)order->duration * tick : FH_UNTIL_CANCELLED,
                         (fh_mix)order->mix};
}

static void call(fh_step *step, int slot, void (*function)(fh_step *, fh_instance *)) {
    if (function) {
        fh_instance instance = fh_instance_in(step, slot);
        function(step, &instance);
    }
}

static void clear(fh_step *step, int slot) {
    step->core->orders[slot] = (fh_packed_order){0};
    refresh_tags(step);
}

/* ---- Taking orders in ---- */

static void queue_effect(fh_step *step, const fh_packed_order *order) {
    if (step->effect_count == FH_MAX_EFFECTS_A_TICK) {
        fh_step_fault(step, "too many effects in one tick",
                      fh_part_by_id(step->rules, order->part)->name);
    } else {
        step->effects[step->effect_count++] = *order;
    }
}

/* The slot of the modifier that a new one would duplicate, or -1. */
static int duplicate_of(const fh_step *step, const fh_part *part, const void *data) {
    const fh_modifier *modifier = part->def;
    for (int slot = 0; part->kind == FH_KIND_MODIFIER && slot < FH_MAX_ORDERS; slot++) {
        if (part_in(step, slot) == part &&
            !(modifier->differ && modifier->differ(data, &step->order_data[slot]))) {
            return slot;
        }
    }
    return -1;
}

static int free_slot(const fh_step *step) {
    for (int slot = 0; slot < FH_MAX_ORDERS; slot++) {
        if (!step->core->orders[slot].part) {
            return slot;
        }
    }
    return -1;
}

static bool admit(fh_step *step, fh_packed_order order) {
    const fh_part *part = fh_part_by_id(step->rules, order.part);
    if (!is_order(part)) {
        return false;
    }
    if (!fh_order_takes_slot(step->rules, &order)) {
        int before = step->effect_count;
        queue_effect(step, &order);
        return step->effect_count > before;
    }
    if (!step->has_orders) {
        memset(step->core->orders, 0, sizeof step->core->orders);
        step->has_orders = true;
    }
    fh_data_memory data;
    fh_table_unpack(step->rules, part->table, order.data, &data);
    int slot = duplicate_of(step, part, &data);
    bool renews = slot >= 0 && step->core->orders[slot].phase != FH_ORDER_WAITING;
    slot = slot >= 0 ? slot : free_slot(step);
    if (slot < 0) {
        fh_step_fault(step, "the pawn holds as many moves and modifiers as it can", part->name);
        return false;
    }
    order.elapsed = 0;
    order.phase = renews ? FH_ORDER_RUNNING : FH_ORDER_WAITING;
    order.delay = renews ? 0 : order.delay;
    step->core->orders[slot] = order;
    memcpy(&step->order_data[slot], &data, part->table->size);
    return true;
}

/* With the next of the handles that the step gives out. Returns that, or 0. */
static fh_handle admit_as_own(fh_step *step, fh_packed_order order) {
    order.handle = step->core->last_handle & FH_LAST_INNER_HANDLE;
    do {
        order.handle = order.handle % FH_LAST_INNER_HANDLE + 1;
    } while (fh_slot_of_handle(step->core, (fh_handle)order.handle) >= 0);
    if (!admit(step, order)) {
        return 0;
    }
    step->core->last_handle = order.handle;
    return (fh_handle)order.handle;
}

/* Slots are closed up, so if the first is empty the rest are never even read. */
void fh_load_orders(fh_step *step) {
    step->has_orders = step->core->orders[0].part != 0;
    for (int slot = 0; step->has_orders && slot < FH_MAX_ORDERS; slot++) {
        fh_packed_order *order = &step->core->orders[slot];
        if (!order->part) {
            continue;
        }
        const fh_part *part = part_in(step, slot);
        if (!is_order(part)) {
            *order = (fh_packed_order){0};
            continue;
        }
        fh_table_unpack(step->rules, part->table, order->data, &step->order_data[slot]);
        step->order_tags |= order->phase == FH_ORDER_WAITING ? 0 : part->tags;
    }
    for (int i = 0; i < step->external->order_count && i < FH_MAX_ORDERS_A_TICK; i++) {
        const fh_packed_order *order = &step->external->orders[i];
        if (!fh_words_in_range(fh_order_layout(step->rules), &order->part)) {
            continue;
        }
        if (order->handle == 0 && fh_order_takes_slot(step->rules, order)) {
            admit_as_own(step, *order); /* an object's */
        } else {
            admit(step, *order);
        }
    }
}

fh_handle fh_step_order(fh_step *step, const fh_order *order) {
    fh_packed_order packed;
    fh_order_flaw flaw = fh_pack_order(step->rules, step->world->tick_rate, order, &packed);
    if (flaw.text) {
        fh_step_fault(step, flaw.text, flaw.subject);
        return 0;
    }
    return admit_as_own(step, packed);
}

/* ---- Starting and ending ---- */

static void start(fh_step *step, int slot) {
    fh_packed_order *order = &step->core->orders[slot];
    const fh_part *part = part_in(step, slot);
    FH_ASSERT(order->phase == FH_ORDER_WAITING && is_order(part));
    if (part->kind == FH_KIND_EFFECT) {
        queue_effect(step, order);
        clear(step, slot);
        return;
    }
    order->phase = FH_ORDER_RUNNING;
    step->order_tags |= part->tags;
    if (part->kind == FH_KIND_MOVE) {
        call(step, slot, ((const fh_move *)part->def)->start);
    } else {
        const fh_modifier *modifier = part->def;
        call(step, slot, modifier->start);
        call(step, slot, modifier->before);
    }
}

static bool is_due(const fh_packed_order *order) {
    return order->part && order->phase == FH_ORDER_WAITING && order->delay <= 0;
}

static void end_move(fh_step *step, int slot) {
    fh_packed_order *order = &step->core->orders[slot];
    order->phase = FH_ORDER_ENDING;
    fh_vec3 finish = fh_unpack_vec(order->finish_velocity, FH_FINISH_UNITS);
    if (order->finish == FH_FINISH_SET) {
        step->velocity = finish;
    } else if (order->finish == FH_FINISH_CLAMP) {
        fh_vec3 slowed = fh_limit(fh_flat(step->velocity), fh_max(finish.x, 0));
        step->velocity = fh_vec(slowed.x, step->velocity.y, slowed.z);
    }
    call(step, slot, ((const fh_move *)part_in(step, slot)->def)->end);
    clear(step, slot);
}

static bool try_end_modifier(fh_step *step, int slot, const fh_modifier *modifier) {
    fh_instance instance = fh_instance_in(step, slot);
    if (modifier->may_end && !modifier->may_end(step, &instance)) {
        return false;
    }
    call(step, slot, modifier->end);
    clear(step, slot);
    return true;
}

/* A modifier ends only here, before it has had a say in the tick. */
void fh_run_modifiers_before(fh_step *step) {
    for (int slot = 0; step->has_orders && slot < FH_MAX_ORDERS; slot++) {
        const fh_packed_order *order = &step->core->orders[slot];
        const fh_modifier *modifier = running(step, slot, FH_KIND_MODIFIER);
        if (modifier) {
            if (order->phase != FH_ORDER_ENDING || !try_end_modifier(step, slot, modifier)) {
                call(step, slot, modifier->before);
            }
        } else if (is_due(order) && part_in(step, slot)->kind == FH_KIND_MODIFIER) {
            start(step, slot);
        }
    }
}

/* Moves and modifiers start only while there is time left for them to act in. */
static bool start_and_end_orders(fh_step *step) {
    bool has_acted = false;
    for (int slot = 0; step->has_orders && slot < FH_MAX_ORDERS; slot++) {
        const fh_packed_order *order = &step->core->orders[slot];
        if (order->phase == FH_ORDER_ENDING && running(step, slot, FH_KIND_MOVE)) {
            end_move(step, slot);
            has_acted = true;
        } else if (is_due(order) && step->seconds > 0) {
            start(step, slot);
            has_acted = true;
        }
    }
    return has_acted;
}

void fh_run_effects(fh_step *step) {
    int rounds = 0;
    do {
        while (step->effects_done < step->effect_count) {
            const fh_packed_order *order = &step->effects[step->effects_done++];
            const fh_effect *effect = fh_part_by_id(step->rules, order->part)->def;
            fh_data_memory data;
            fh_table_unpack(step->rules, &effect->data, order->data, &data);
            if (effect->apply) {
                effect->apply(step, &data);
            }
        }
    } while (++rounds < FH_MAX_SUBSTEPS && start_and_end_orders(step));
}

void fh_run_modifiers_after(fh_step *step) {
    for (int slot = 0; step->has_orders && slot < FH_MAX_ORDERS; slot++) {
        const fh_modifier *modifier = running(step, slot, FH_KIND_MODIFIER);
        if (modifier) {
            call(step, slot, modifier->after);
        }
    }
}

static void age(fh_packed_order *order) {
    if (order->phase == FH_ORDER_WAITING) {
        order->delay -= order->delay > 0;
    } else if (order->phase == FH_ORDER_RUNNING) {
        order->elapsed += order->elapsed < FH_MAX_ORDER_TICKS;
    }
}

static void store(fh_step *step, int slot, int place) {
    fh_packed_order *orders = step->core->orders;
    const fh_field *refused = fh_table_pack(step->rules, part_in(step, slot)->table,
                                            &step->order_data[slot], orders[slot].data);
    if (refused) {
        fh_step_fault(step, "an order's data is not finite, or not registered", refused->name);
    }
    age(&orders[slot]);
    FH_ASSERT(place == slot || !orders[place].part);
    if (place < slot) {
        orders[place] = orders[slot];
        orders[slot] = (fh_packed_order){0};
    }
}

void fh_store_orders(fh_step *step) {
    fh_packed_order *orders = step->core->orders;
    for (int slot = 0; step->has_orders && slot < FH_MAX_ORDERS; slot++) {
        fh_packed_order *order = &orders[slot];
        if (order->phase == FH_ORDER_RUNNING && order->duration > 0 &&
            order->elapsed >= order->duration - 1) {
            order->phase = FH_ORDER_ENDING;
        }
    }
    fh_run_effects(step);
    int kept = 0;
    for (int slot = 0; step->has_orders && slot < FH_MAX_ORDERS; slot++) {
        if (orders[slot].part) {
            store(step, slot, kept++);
        }
    }
}

/* ---- Finding and cancelling ---- */

static int slot_of(const fh_step *step, fh_handle handle) {
    return step->has_orders ? fh_slot_of_handle(step->core, handle) : -1;
}

void fh_cancel_moves(fh_step *step) {
    for (int slot = 0; step->has_orders && slot < FH_MAX_ORDERS; slot++) {
        if (running(step, slot, FH_KIND_MOVE) && step->core->orders[slot].duration > 0) {
            end_move(step, slot);
        }
    }
}

bool fh_step_cancel(fh_step *step, fh_handle handle) {
    int slot = slot_of(step, handle);
    if (slot < 0) {
        fh_step_fault(step, "a stale handle was cancelled", "handle");
        return false;
    }
    if (step->core->orders[slot].phase == FH_ORDER_WAITING) {
        clear(step, slot);
    } else {
        step->core->orders[slot].phase = FH_ORDER_ENDING;
    }
    return true;
}

fh_handle fh_step_find_order(const fh_step *step, const void *type) {
    for (int slot = FH_MAX_ORDERS - 1; slot >= 0 && type && step->has_orders; slot--) {
        if (part_in(step, slot)->def == type) {
            return (fh_handle)step->core->orders[slot].handle;
        }
    }
    return 0;
}

void *fh_step_order_data(fh_step *step, fh_handle handle) {
    int slot = slot_of(step, handle);
    return slot >= 0 ? &step->order_data[slot] : NULL;
}

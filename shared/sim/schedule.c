#include "shared/sim/schedule.h"

#include "shared/base/report.h"
#include "shared/schema/pack_order.h"
#include "shared/world/timeline.h"

#include <string.h>

/* Whether the pawn has the order now, or will have been given it by `tick`. */
static bool is_live(const fh_schedule *schedule, const fh_state *state, fh_handle handle,
                    fh_tick tick) {
    for (int i = 0; i < schedule->count && schedule->waiting[i].tick <= tick; i++) {
        if ((fh_handle)schedule->waiting[i].order.handle == handle) {
            return true;
        }
    }
    return fh_slot_of_handle(&state->core, handle) >= 0;
}

/* Whether a slot that is taken now is sure to be free `ticks` from now, or is the new order's. */
static bool yields(const fh_rules *rules, const fh_packed_order *held, int64_t ticks,
                   const fh_packed_order *order) {
    const fh_part *part = fh_part_by_id(rules, held->part);
    if (part->kind == FH_KIND_MODIFIER && held->part == order->part) {
        return true;
    }
    bool ends = part->kind == FH_KIND_EFFECT || held->duration > 0;
    int64_t life = (int64_t)held->delay + held->duration - held->elapsed;
    return !part->def || (ends && life + (part->kind != FH_KIND_MOVE) <= ticks);
}

static bool has_room(const fh_schedule *schedule, const fh_world *world, const fh_state *state,
                     const fh_scheduled_order *added, fh_error *error) {
    const fh_rules *rules = fh_world_rules(world);
    int in_same_tick = 0;
    int slots_taken = 0;
    for (int i = 0; i < schedule->count && schedule->waiting[i].tick <= added->tick; i++) {
        const fh_scheduled_order *earlier = &schedule->waiting[i];
        in_same_tick += earlier->tick == added->tick;
        slots_taken +=
            fh_order_takes_slot(rules, &earlier->order) &&
            !yields(rules, &earlier->order, (int64_t)(added->tick - earlier->tick), &added->order);
        slots_taken -= fh_part_by_id(rules, earlier->order.part)->def == &fh_effect_cancel &&
                       earlier->tick < added->tick;
    }
    for (int slot = 0; slot < FH_MAX_ORDERS; slot++) {
        slots_taken += !yields(rules, &state->core.orders[slot],
                               (int64_t)(added->tick - fh_world_tick(world)), &added->order);
    }
    if (schedule->count == FH_MAX_SCHEDULED_ORDERS || in_same_tick == FH_MAX_ORDERS_A_TICK) {
        return fh_fail(error, FH_ERROR_LIMIT,
                       "a pawn can have %d orders scheduled, and %d for any one tick",
                       FH_MAX_SCHEDULED_ORDERS, FH_MAX_ORDERS_A_TICK);
    }
    if (slots_taken >= FH_MAX_ORDERS && fh_order_takes_slot(rules, &added->order)) {
        return fh_fail(error, FH_ERROR_LIMIT,
                       "the pawn's queue is full: it holds %d moves, modifiers and delayed effects",
                       FH_MAX_ORDERS);
    }
    return true;
}

/* The first from now on that is not full. */
static fh_tick soonest_tick(const fh_schedule *schedule, fh_tick now) {
    fh_tick tick = now;
    for (int i = 0, taken = 0; i < schedule->count && schedule->waiting[i].tick <= tick; i++) {
        if (++taken == FH_MAX_ORDERS_A_TICK) {
            taken = 0;
            tick++;
        }
    }
    return tick;
}

fh_handle fh_schedule_add(fh_schedule *schedule, const fh_world *world, const fh_state *state,
                          fh_tick tick, const fh_order *order, fh_error *error) {
    fh_tick now = fh_world_tick(world);
    fh_scheduled_order added = {tick > now ? tick : soonest_tick(schedule, now)};
    fh_order_flaw flaw =
        fh_pack_order(fh_world_rules(world), fh_world_tick_rate(world), order, &added.order);
    if (flaw.text) {
        return fh_fail(error, FH_ERROR_INVALID, "%s: %s", flaw.subject, flaw.text);
    }
    if (order->effect == &fh_effect_cancel &&
        !is_live(schedule, state, (fh_handle)added.order.data[0], added.tick)) {
        return fh_fail(error, FH_ERROR_NOT_FOUND,
                       "handle %d is stale: its order has ended, or is for a later tick",
                       added.order.data[0]);
    }
    if (!has_room(schedule, world, state, &added, error)) {
        return 0;
    }
    do {
        uint32_t serial = schedule->handles_given++ & FH_LAST_INNER_HANDLE;
        added.order.handle = FH_LAST_INNER_HANDLE + 1 + (int32_t)serial;
    } while (is_live(schedule, state, (fh_handle)added.order.handle, UINT64_MAX));
    int place = schedule->count++;
    for (; place > 0 && schedule->waiting[place - 1].tick > added.tick; place--) {
        schedule->waiting[place] = schedule->waiting[place - 1];
    }
    schedule->waiting[place] = added;
    return (fh_handle)added.order.handle;
}

void fh_schedule_target(fh_schedule *schedule, const fh_point *target) {
    schedule->has_target = target != NULL;
    schedule->target = target ? *target : (fh_point){0};
}

void fh_schedule_take(fh_schedule *schedule, fh_tick tick, fh_external_input *external) {
    external->has_target = schedule->has_target;
    external->target = schedule->target;
    int due = 0;
    while (due < schedule->count && external->order_count < FH_MAX_ORDERS_A_TICK &&
           schedule->waiting[due].tick <= tick) {
        external->orders[external->order_count++] = schedule->waiting[due++].order;
    }
    schedule->count -= due;
    memmove(schedule->waiting, schedule->waiting + due,
            (size_t)schedule->count * sizeof *schedule->waiting);
}

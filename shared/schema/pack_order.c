#include "shared/schema/pack_order.h"

#include "shared/math/round.h"
#include "shared/schema/table.h"

static const char *flaw_in_numbers(const fh_order *order, int tick_rate) {
    if (!fh_is_finite_vec(order->finish_velocity) ||
        !fh_is_finite_vec(fh_vec(order->delay, order->duration, order->finish_speed))) {
        return "an order holds a number that is not finite";
    }
    if (order->delay < 0 ||
        fh_max(order->delay, order->duration) * (float)tick_rate > FH_MAX_ORDER_TICKS) {
        return "an order's delay is negative, or its delay or duration is over 524,287 ticks";
    }
    if ((unsigned)order->mix > FH_MIX_OVERRIDE_HORIZONTAL ||
        (unsigned)order->finish > FH_FINISH_CLAMP || order->priority < INT8_MIN ||
        order->priority > INT8_MAX) {
        return "an order's mix, finish or priority is out of range";
    }
    return NULL;
}

static int32_t duration_ticks(const fh_order *order, int tick_rate) {
    if (order->effect || order->duration < 0 || (order->modifier && order->duration == 0)) {
        return 0;
    }
    int32_t ticks = fh_round((double)order->duration * tick_rate, FH_MAX_ORDER_TICKS);
    return ticks > 0 ? ticks : 1;
}

static void pack_mixing(const fh_order *order, fh_packed_order *packed) {
    packed->mix = (int32_t)order->mix;
    packed->priority = order->priority;
    packed->finish = (int32_t)order->finish;
    if (order->finish != FH_FINISH_KEEP) {
        fh_vec3 finish = order->finish == FH_FINISH_SET
                             ? order->finish_velocity
                             : fh_vec(fh_max(order->finish_speed, 0), 0, 0);
        fh_pack_vec(finish, FH_FINISH_UNITS, FH_MAX_SPEED * FH_FINISH_UNITS,
                    packed->finish_velocity);
    }
}

fh_order_flaw fh_pack_order(const fh_rules *rules, int tick_rate, const fh_order *order,
                            fh_packed_order *packed) {
    if (!order ||
        (order->effect != NULL) + (order->move != NULL) + (order->modifier != NULL) != 1) {
        return (fh_order_flaw){"an order needs exactly one effect, move or modifier", "order"};
    }
    const void *def = order->move ? (const void *)order->move : order->modifier;
    def = def ? def : order->effect;
    const fh_part *part = fh_part_of(rules, def);
    const char *flaw =
        part->def ? flaw_in_numbers(order, tick_rate) : "an order's type is not registered";
    if (flaw) {
        return (fh_order_flaw){flaw, fh_name_of(def)};
    }
    *packed =
        (fh_packed_order){.part = (int32_t)(part - rules->parts),
                          .delay = fh_round((double)order->delay * tick_rate, FH_MAX_ORDER_TICKS),
                          .duration = duration_ticks(order, tick_rate)};
    if (order->move) {
        pack_mixing(order, packed);
    }
    const fh_data_memory zeros = {{0}};
    const fh_field *refused =
        fh_table_pack(rules, part->table, order->data ? order->data : &zeros, packed->data);
    if (refused) {
        return (fh_order_flaw){"an order's data is not finite, or not registered", refused->name};
    }
    return (fh_order_flaw){NULL, NULL};
}

bool fh_order_takes_slot(const fh_rules *rules, const fh_packed_order *order) {
    return fh_part_by_id(rules, order->part)->kind != FH_KIND_EFFECT || order->delay > 0;
}

int fh_slot_of_handle(const fh_core_state *core, fh_handle handle) {
    for (int slot = 0; slot < FH_MAX_ORDERS; slot++) {
        if (core->orders[slot].part && (fh_handle)core->orders[slot].handle == handle) {
            return slot;
        }
    }
    return -1;
}

/* One wish out of the layered moves' and the mode's. */
#include "shared/math/round.h"
#include "shared/mover/context.h"

typedef struct proposal {
    fh_wish wish;
    fh_mix mix;
    int priority;
    bool is_impulse;
} proposal;

/* Puts `fallback` in the place of a wish that is not finite, and bounds the rest. */
static inline void sanitise(fh_step *step, fh_wish *wish, const fh_wish *fallback,
                            const char *author) {
    float size = fh_dot(wish->velocity, wish->velocity) + fh_dot(wish->drift, wish->drift) +
                 fh_dot(wish->turn, wish->turn);
    if (size <= FH_MAX_SPEED * FH_MAX_SPEED) {
        return;
    }
    if (!fh_step_accepts(step, fh_add(fh_add(wish->velocity, wish->drift), wish->turn), author)) {
        *wish = *fallback;
    }
    wish->velocity = fh_limit(wish->velocity, FH_MAX_SPEED);
    wish->drift = fh_limit(wish->drift, FH_MAX_SPEED);
    wish->turn = fh_limit(wish->turn, FH_MAX_TURN_RATE);
}

static int collect(fh_step *step, proposal *proposals) {
    int count = 0;
    for (int slot = 0; slot < FH_MAX_ORDERS; slot++) {
        const fh_packed_order *order = &step->core->orders[slot];
        if (order->phase != FH_ORDER_RUNNING) {
            continue;
        }
        const fh_part *part = fh_part_by_id(step->rules, order->part);
        const fh_move *move = part->def;
        if (part->kind != FH_KIND_MOVE || !move->propose) {
            continue;
        }
        fh_instance instance = fh_instance_in(step, slot);
        instance.mix = instance.mix == FH_MIX_DEFAULT ? move->mix : instance.mix;
        proposal made = {.priority = order->priority, .is_impulse = order->duration == 1};
        if (move->propose(step, &instance, &made.wish)) {
            sanitise(step, &made.wish, &(fh_wish){.velocity = {0}}, move->name);
            made.mix = instance.mix == FH_MIX_DEFAULT ? FH_MIX_ADD : instance.mix;
            proposals[count++] = made;
        }
    }
    return count;
}

static void ask_mode(fh_step *step, fh_wish *wish) {
    const fh_mode *mode = step->mode->def;
    *wish = (fh_wish){.velocity = step->velocity};
    if (mode->propose) {
        mode->propose(step, wish);
        sanitise(step, wish, &(fh_wish){.velocity = step->velocity}, mode->name);
    }
}

static fh_wish overridden(fh_step *step, const proposal *winner) {
    fh_wish wish = winner->wish;
    if (winner->mix == FH_MIX_OVERRIDE_ALL) {
        return wish;
    }
    fh_wish own;
    ask_mode(step, &own);
    wish.mode = wish.mode ? wish.mode : own.mode;
    if (winner->mix == FH_MIX_OVERRIDE_HORIZONTAL) {
        wish.velocity.y = own.velocity.y;
        wish.drift.y = own.drift.y;
    }
    wish.turn = fh_is_zero(wish.turn) ? own.turn : wish.turn;
    return wish;
}

static void add(const fh_step *step, fh_wish *wish, const proposal *added) {
    if (!added->is_impulse) {
        wish->drift = fh_add(wish->drift, added->wish.velocity);
    } else if (step->seconds == step->world->tick_seconds) {
        /* After the first move of the tick the impulse is in the velocity already. */
        wish->velocity = fh_add(wish->velocity, added->wish.velocity);
    }
    wish->drift = fh_add(wish->drift, added->wish.drift);
    wish->turn = fh_add(wish->turn, added->wish.turn);
    wish->mode = wish->mode ? wish->mode : added->wish.mode;
}

static void mix_moves(fh_step *step, fh_wish *wish) {
    proposal proposals[FH_MAX_ORDERS];
    int count = collect(step, proposals);
    const proposal *winner = NULL;
    for (int i = 0; i < count; i++) {
        if (proposals[i].mix != FH_MIX_ADD &&
            (!winner || proposals[i].priority >= winner->priority)) {
            winner = &proposals[i];
        }
    }
    if (winner) {
        *wish = overridden(step, winner);
    } else {
        ask_mode(step, wish);
    }
    for (int i = 0; i < count; i++) {
        if (proposals[i].mix == FH_MIX_ADD &&
            (!winner || proposals[i].priority >= winner->priority)) {
            add(step, wish, &proposals[i]);
        }
    }
}

void fh_mix_wishes(fh_step *step, fh_wish *wish) {
    if (step->has_orders) {
        mix_moves(step, wish);
    } else {
        ask_mode(step, wish);
    }
    for (int i = 0; i < step->rules->kind_count[FH_KIND_ADJUSTER]; i++) {
        const fh_adjuster *adjuster = fh_part_at(step->rules, FH_KIND_ADJUSTER, i)->def;
        if (adjuster->adjust) {
            fh_wish before = *wish;
            adjuster->adjust(step, wish);
            sanitise(step, wish, &before, adjuster->name);
        }
    }
}

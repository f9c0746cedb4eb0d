#include "client/cause.h"

#include "shared/sim/sim.h"
#include "shared/world/timeline.h"

#include <string.h>

const char *fh_cause_name(fh_cause cause) {
    static const char *const names[FH_CAUSE_COUNT] = {
        "missed_input", "server_effect", "pawn_contact",  "world_change", "resync",
        "unexplained",  "unproved",      "object_effect", "body_contact"};
    return (unsigned)cause < FH_CAUSE_COUNT ? names[cause] : "";
}

static void replay(const fh_cause_check *check, fh_tick tick, const fh_step_inputs *inputs,
                   fh_state *state) {
    fh_step_result result;
    fh_history_seek(check->history, tick, inputs);
    fh_step_pawn(check->history->world, check->workspace, check->replication->pawn, state,
                 &inputs->command, &inputs->external, &result);
}

static bool was_predicted(const fh_history *history, fh_tick tick, const fh_state *state) {
    return fh_state_equal(history->world, state, &fh_history_at(history, tick)->state);
}

/* Names the first field in which `actual` is not what was predicted for `tick`. */
static void describe(const fh_cause_check *check, fh_tick tick, const fh_state *actual,
                     fh_correction *correction) {
    const fh_state *predicted = &fh_history_at(check->history, tick)->state;
    fh_layout layout = check->replication->codecs->state.layout;
    fh_describe_difference(tick, fh_words_compare(layout, predicted->words, actual->words),
                           correction);
}

/* ---- The client's own replay ---- */

bool fh_check_prediction(const fh_cause_check *check, fh_tick until, fh_correction *correction) {
    const fh_history *history = check->history;
    fh_state state = history->confirmed;
    fh_tick tick = history->confirmed_tick;
    for (; was_predicted(history, tick, &state); tick++) {
        if (tick == until) {
            return true;
        }
        replay(check, tick, &fh_history_at(history, tick)->assumed, &state);
    }
    describe(check, tick, &state, correction);
    fh_report_own_desync(check, tick, &state, (fh_desync){0}, correction);
    return false;
}

/* ---- Substitution ---- */

/* A run of the members of fh_step_inputs, and what is to blame if it matters. */
typedef struct input_kind {
    fh_cause cause;
    size_t begin, end;
} input_kind;

#define MEMBERS(first, last)                                                                       \
    offsetof(fh_step_inputs, first),                                                               \
        offsetof(fh_step_inputs, last) + sizeof((const fh_step_inputs *)NULL)->last

/* Every member is in one kind, but for the orders, of which the game and the objects each give
 * some. Where several kinds matter, the first is blamed. */
static const input_kind kinds[] = {
    {FH_CAUSE_SERVER_EFFECT, MEMBERS(external.has_target, external.orders)},
    {FH_CAUSE_WORLD_CHANGE, MEMBERS(revision, doors)},
    {FH_CAUSE_MISSED_INPUT, MEMBERS(command, command)},
    {FH_CAUSE_OBJECT_EFFECT, MEMBERS(external.order_count, external.orders)},
    {FH_CAUSE_BODY_CONTACT, MEMBERS(external.bodies, external.bodies)},
    {FH_CAUSE_PAWN_CONTACT, MEMBERS(external.push, external.stack)},
};

/* Gives `into` the objects' orders of one input, and then the game's of another. */
static void splice_orders(fh_external_input *into, const fh_external_input *objects,
                          const fh_external_input *game) {
    memset(into->orders, 0, sizeof into->orders);
    into->order_count = fh_object_order_count(objects);
    memcpy(into->orders, objects->orders, (size_t)into->order_count * sizeof *into->orders);
    for (int i = fh_object_order_count(game);
         i < game->order_count && into->order_count < FH_MAX_ORDERS_A_TICK; i++) {
        into->orders[into->order_count++] = game->orders[i];
    }
}

/* False if the two were alike in that kind already. */
static bool substitute(const input_kind *kind, fh_step_inputs *into, const fh_step_inputs *from) {
    const fh_step_inputs old = *into;
    memcpy((char *)into + kind->begin, (const char *)from + kind->begin, kind->end - kind->begin);
    if (kind->cause == FH_CAUSE_SERVER_EFFECT) {
        splice_orders(&into->external, &old.external, &from->external);
    } else if (kind->cause == FH_CAUSE_OBJECT_EFFECT) {
        splice_orders(&into->external, &from->external, &old.external);
    }
    return memcmp(into, &old, sizeof old) != 0;
}

static fh_state outcome_with(const fh_cause_check *check, fh_tick tick,
                             const fh_step_inputs *inputs) {
    fh_state state = fh_history_at(check->history, tick)->state;
    replay(check, tick, inputs, &state);
    return state;
}

/* Both ends began `tick` in one state, and with its inputs the server ended it in `reached`. The
 * best cause gives that state alone. The next best changes the outcome alone. Failing both, some
 * kinds matter only together, and the one that completes them is blamed. */
static fh_cause blame(const fh_cause_check *check, fh_tick tick, const fh_step_inputs *actual,
                      const fh_state *reached) {
    const fh_history *history = check->history;
    const fh_step_inputs *assumed = &fh_history_at(history, tick)->assumed;
    const input_kind *first_to_matter = NULL;
    for (const input_kind *kind = kinds; kind < kinds + FH_COUNT(kinds); kind++) {
        fh_step_inputs mixed = *assumed;
        if (!substitute(kind, &mixed, actual)) {
            continue;
        }
        fh_state outcome = outcome_with(check, tick, &mixed);
        if (fh_state_equal(history->world, &outcome, reached)) {
            return kind->cause;
        }
        if (!first_to_matter && !was_predicted(history, tick + 1, &outcome)) {
            first_to_matter = kind;
        }
    }
    fh_step_inputs mixed = *assumed;
    for (int i = 0; !first_to_matter && i < FH_COUNT(kinds); i++) {
        substitute(&kinds[i], &mixed, actual);
        fh_state outcome = outcome_with(check, tick, &mixed);
        first_to_matter = was_predicted(history, tick + 1, &outcome) ? NULL : &kinds[i];
    }
    return first_to_matter ? first_to_matter->cause : FH_CAUSE_UNEXPLAINED;
}

/* ---- The server's replay ---- */

static fh_cause find_cause(const fh_cause_check *check, const fh_kept_snapshot *snapshot) {
    const fh_history *history = check->history;
    fh_tick end = snapshot->summary.tick, untold = fh_first_untold(check, end);
    if (untold < end) {
        return untold < check->replication->gap_until ? FH_CAUSE_RESYNC : FH_CAUSE_UNPROVED;
    }
    /* A difference that healed again is no cause, so it is the last parting that counts. */
    fh_state state = history->confirmed, after_parting = state;
    fh_tick parting = history->confirmed_tick;
    for (fh_tick tick = history->confirmed_tick; tick < end; tick++) {
        bool is_together = was_predicted(history, tick, &state);
        fh_step_inputs actual = fh_server_inputs(check, tick);
        replay(check, tick, &actual, &state);
        if (is_together) {
            parting = tick;
            fh_state_copy(history->world, &after_parting, &state);
        }
    }
    if (!fh_state_equal(history->world, &state, &snapshot->state)) {
        return FH_CAUSE_UNEXPLAINED;
    }
    fh_step_inputs actual = fh_server_inputs(check, parting);
    return blame(check, parting, &actual, &after_parting);
}

void fh_prove_cause(const fh_cause_check *check, const fh_kept_snapshot *snapshot,
                    fh_correction *correction) {
    describe(check, snapshot->summary.tick, &snapshot->state, correction);
    correction->cause = find_cause(check, snapshot);
    if (correction->cause == FH_CAUSE_UNEXPLAINED) {
        fh_report_server_desync(check, snapshot, (fh_desync){0}, correction);
    }
}

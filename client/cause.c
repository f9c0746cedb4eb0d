#include "client/cause.h"

#include "shared/base/report.h"
#include "shared/sim/sim.h"
#include "shared/world/timeline.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

const char *fh_cause_name(fh_cause cause) {
    static const char *const names[FH_CAUSE_COUNT] = {
        "missed_input", "server_effect", "pawn_contact", "world_change",
        "resync",       "unexplained",   "unproved",     "object_effect"};
    return (unsigned)cause < FH_CAUSE_COUNT ? names[cause] : "";
}

static void replay(const fh_cause_check *check, fh_tick tick, const fh_step_inputs *inputs,
                   fh_state *state) {
    fh_step_result result;
    fh_world_seek_as_of(check->history->world, tick, inputs->revision);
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
    int at = fh_words_differ(layout, predicted->words, actual->words);
    FH_ASSERT(at >= 0);
    correction->tick = tick;
    correction->field = layout.words[at].name;
    correction->predicted = fh_word_value(&layout.words[at], predicted->words[at]);
    correction->actual = fh_word_value(&layout.words[at], actual->words[at]);
}

static void log_unexplained(const fh_cause_check *check, const fh_correction *correction) {
    fh_log(check->logger, FH_LOG_ERROR,
           "unexplained correction at tick %" PRIu64
           ": %s was predicted as %.10g, but should be %.10g",
           correction->tick, correction->field, correction->predicted, correction->actual);
}

/* Returns how the objects' orders in `inputs` differ from those that they give. */
static fh_difference replay_with_objects(const fh_cause_check *check, fh_tick tick,
                                         const fh_step_inputs *inputs, fh_state *state,
                                         fh_stepped_set *objects) {
    fh_world_seek_as_of(check->history->world, tick, inputs->revision);
    return fh_step_owner(check->history->world, check->workspace, check->replication->pawn, state,
                         objects, &inputs->command, &inputs->external);
}

static void blame_objects(const fh_cause_check *check, fh_tick tick, const char *field,
                          double predicted, double actual, fh_correction *correction) {
    correction->cause = FH_CAUSE_UNEXPLAINED;
    correction->tick = tick;
    correction->field = field;
    correction->predicted = predicted;
    correction->actual = actual;
    log_unexplained(check, correction);
}

/* ---- The client's own replay ---- */

/* With the world as the step into `tick` saw it. The confirmed state has no such step. */
static void report_own_desync(const fh_cause_check *check, fh_tick tick, const fh_state *replayed,
                              const fh_stepped_set *replayed_objects,
                              const fh_correction *correction) {
    const fh_history *history = check->history;
    int steps = tick > history->confirmed_tick;
    const fh_predicted_tick *first = fh_history_at(history, tick - (fh_tick)steps);
    fh_desync desync = {.world = history->world,
                        .pawn = check->replication->pawn,
                        .first_tick = tick - (fh_tick)steps,
                        .tick_count = steps,
                        .confirmed = steps > 0 ? &first->state : &history->confirmed,
                        .commands = &first->assumed.command,
                        .externals = &first->assumed.external,
                        .predicted = &fh_history_at(history, tick)->state,
                        .actual = replayed,
                        .correction = correction,
                        .is_own_replay = true};
    if (replayed_objects) {
        desync.confirmed_objects = &first->objects;
        desync.predicted_objects = &fh_history_at(history, tick)->objects;
        desync.actual_objects = replayed_objects;
    }
    FH_PROBE(check->probes, desynced, &desync);
}

static bool check_own_objects(const fh_cause_check *check, fh_tick until,
                              fh_correction *correction) {
    const fh_history *history = check->history;
    for (fh_tick tick = history->confirmed_tick; tick < until; tick++) {
        const fh_predicted_tick *before = fh_history_at(history, tick);
        const fh_stepped_set *after = &fh_history_at(history, tick + 1)->objects;
        if (before->objects.count + after->count == 0 || before->is_disturbed) {
            continue;
        }
        fh_state state = before->state;
        fh_stepped_set objects = before->objects;
        (void)replay_with_objects(check, tick, &before->assumed, &state, &objects);
        fh_difference found =
            fh_stepped_set_compare(fh_world_rules(history->world), after, &objects);
        if (found.field) {
            blame_objects(check, tick + 1, found.field, found.first, found.second, correction);
            report_own_desync(check, tick + 1, &state, &objects, correction);
            return false;
        }
    }
    return true;
}

bool fh_check_prediction(const fh_cause_check *check, fh_tick until, fh_correction *correction) {
    const fh_history *history = check->history;
    fh_state state = history->confirmed;
    fh_tick tick = history->confirmed_tick;
    for (; was_predicted(history, tick, &state); tick++) {
        if (tick == until) {
            return check_own_objects(check, until, correction);
        }
        replay(check, tick, &fh_history_at(history, tick)->assumed, &state);
    }
    correction->cause = FH_CAUSE_UNEXPLAINED;
    describe(check, tick, &state, correction);
    log_unexplained(check, correction);
    report_own_desync(check, tick, &state, NULL, correction);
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
    {FH_CAUSE_WORLD_CHANGE, MEMBERS(revision, revision)},
    {FH_CAUSE_MISSED_INPUT, MEMBERS(command, command)},
    {FH_CAUSE_OBJECT_EFFECT, MEMBERS(external.order_count, external.orders)},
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

/* For a step that the server has told of. */
static fh_step_inputs server_inputs(const fh_cause_check *check, fh_tick tick) {
    return (fh_step_inputs){*fh_replication_command(check->replication, tick),
                            fh_replication_server_step(check->replication, tick)->external,
                            fh_world_revision(check->history->world)};
}

/* The first step since the confirmed state that the server has not told of, or else `end`. */
static fh_tick first_untold(const fh_cause_check *check, fh_tick end) {
    fh_tick tick = check->history->confirmed_tick;
    while (tick < end && fh_replication_server_step(check->replication, tick)) {
        tick++;
    }
    return tick;
}

static fh_cause find_cause(const fh_cause_check *check, const fh_kept_snapshot *snapshot) {
    const fh_history *history = check->history;
    fh_tick end = snapshot->summary.tick, untold = first_untold(check, end);
    if (untold < end) {
        return untold < check->replication->gap_until ? FH_CAUSE_RESYNC : FH_CAUSE_UNPROVED;
    }
    /* A difference that healed again is no cause, so it is the last parting that counts. */
    fh_state state = history->confirmed, after_parting = state;
    fh_tick parting = history->confirmed_tick;
    for (fh_tick tick = history->confirmed_tick; tick < end; tick++) {
        bool is_together = was_predicted(history, tick, &state);
        fh_step_inputs actual = server_inputs(check, tick);
        replay(check, tick, &actual, &state);
        if (is_together) {
            parting = tick;
            fh_state_copy(history->world, &after_parting, &state);
        }
    }
    if (!fh_state_equal(history->world, &state, &snapshot->state)) {
        return FH_CAUSE_UNEXPLAINED;
    }
    fh_step_inputs actual = server_inputs(check, parting);
    return blame(check, parting, &actual, &after_parting);
}

static void report_server_desync(const fh_cause_check *check, const fh_kept_snapshot *snapshot,
                                 bool is_of_objects, const fh_correction *correction) {
    const fh_history *history = check->history;
    size_t count = (size_t)(snapshot->summary.tick - history->confirmed_tick);
    fh_command *commands = malloc(count * sizeof *commands);
    fh_external_input *externals = malloc(count * sizeof *externals);
    if (commands && externals) {
        for (size_t i = 0; i < count; i++) {
            fh_step_inputs actual = server_inputs(check, history->confirmed_tick + i);
            commands[i] = actual.command;
            externals[i] = actual.external;
        }
        fh_world_seek(history->world, snapshot->summary.tick - 1);
        fh_desync desync = {.world = history->world,
                            .pawn = check->replication->pawn,
                            .first_tick = history->confirmed_tick,
                            .tick_count = (int)count,
                            .confirmed = &history->confirmed,
                            .commands = commands,
                            .externals = externals,
                            .predicted = &fh_history_at(history, snapshot->summary.tick)->state,
                            .actual = &snapshot->state,
                            .correction = correction};
        if (is_of_objects) {
            desync.confirmed_objects = &fh_history_at(history, history->confirmed_tick)->objects;
            desync.predicted_objects = &fh_history_at(history, snapshot->summary.tick)->objects;
            desync.actual_objects = &snapshot->objects;
        }
        FH_PROBE(check->probes, desynced, &desync);
    }
    free(commands);
    free(externals);
}

bool fh_check_objects(const fh_cause_check *check, const fh_kept_snapshot *snapshot,
                      fh_correction *correction) {
    const fh_history *history = check->history;
    const fh_rules *rules = fh_world_rules(history->world);
    fh_tick tick = history->confirmed_tick, end = snapshot->summary.tick;
    if (!fh_rules_step_objects(rules) || snapshot->disturbed_until > tick ||
        first_untold(check, end) < end) {
        return true;
    }
    fh_state state = history->confirmed;
    fh_stepped_set objects = fh_history_at(history, tick)->objects;
    fh_difference found = {0}; /* with the server's value first */
    for (; tick < end && !found.field; tick++) {
        fh_step_inputs actual = server_inputs(check, tick);
        found = replay_with_objects(check, tick, &actual, &state, &objects);
    }
    found = found.field ? found : fh_stepped_set_compare(rules, &snapshot->objects, &objects);
    if (found.field) {
        blame_objects(check, tick, found.field, found.second, found.first, correction);
        report_server_desync(check, snapshot, true, correction);
    }
    return !found.field;
}

void fh_prove_cause(const fh_cause_check *check, const fh_kept_snapshot *snapshot,
                    fh_correction *correction) {
    describe(check, snapshot->summary.tick, &snapshot->state, correction);
    correction->cause = find_cause(check, snapshot);
    if (correction->cause == FH_CAUSE_UNEXPLAINED) {
        log_unexplained(check, correction);
        report_server_desync(check, snapshot, false, correction);
    } else {
        (void)fh_check_objects(check, snapshot, correction);
    }
}

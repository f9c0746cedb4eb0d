/* Deciding, for each snapshot, whether to roll back, and whether that is a correction. */
#include "client/cause.h"
#include "client/entity_check.h"
#include "client/predict.h"
#include "client/predicted_bodies.h"
#include "shared/world/timeline.h"

static const float least_visible_distance = 0.05F;

typedef enum outcome {
    ALL_MATCH,
    REMOTES_DIFFER,
    ENTITIES_DIFFER, /* objects or bodies */
    OWN_DIFFERS,
    HISTORY_GONE
} outcome;

static outcome compare(const fh_prediction *prediction, const fh_kept_snapshot *snapshot,
                       const fh_state *predicted) {
    if (!predicted) {
        return HISTORY_GONE;
    }
    if (!fh_state_equal(prediction->history.world, predicted, &snapshot->state)) {
        return OWN_DIFFERS;
    }
    const fh_history *history = &prediction->history;
    const fh_predicted_tick *record = fh_history_at(history, snapshot->summary.tick);
    const fh_rules *rules = fh_world_rules(history->world);
    if (fh_stepped_set_compare(rules, &record->objects, &snapshot->objects).field ||
        !fh_bodies_match(fh_saved_bodies_in(&record->bodies),
                         fh_saved_bodies_in(&snapshot->bodies))) {
        return ENTITIES_DIFFER;
    }
    return fh_neighbours_match(&prediction->neighbours, snapshot, record->remotes_hash)
               ? ALL_MATCH
               : REMOTES_DIFFER;
}

/* Until the server steps with this generation's commands, the client can only guess what it uses.
 * Putting those guesses right belongs to the start or the resync that called for them. */
static bool was_guessing(const fh_prediction *prediction) {
    const fh_replication *replication = prediction->replication;
    return prediction->history.confirmed_tick < replication->start ||
           prediction->history.confirmed_tick < replication->unread_until;
}

/* Whether the ticks that are due, or the wait for the next, would be too many to make up. */
static bool must_restart(const fh_prediction *prediction) {
    const fh_clock *clock = prediction->clock;
    double limit = 1 + fh_ticks_in_ms(clock->tick_rate, FH_MAX_CATCH_UP_MS);
    return !prediction->history.has_started ||
           clock->local - fh_clock_reading(clock, prediction->history.head) > limit ||
           clock->local - fh_clock_local_target(clock) > limit;
}

/* Begins a new generation of commands where the clock belongs, if the snapshot is near enough. */
static bool restart(fh_prediction *prediction, const fh_kept_snapshot *snapshot) {
    fh_history *history = &prediction->history;
    const fh_clock *clock = prediction->clock;
    fh_tick from = snapshot->summary.tick;
    double lead = fh_clock_local_target(clock) + clock->delay - fh_clock_reading(clock, from);
    if (clock->link->uplink.samples == 0 || lead > 0.75 * history->size ||
        from < history->confirmed_tick) {
        return false;
    }
    fh_tick start = from + (fh_tick)fmax(0, lead);
    if (!fh_history_reserve(history, (int)(start - from) + 1)) {
        return false;
    }
    fh_replication_restart(prediction->replication, from, start);
    fh_clock_reset_delay(prediction->clock);
    prediction->is_settled = false;
    if (!history->has_started) {
        fh_accumulator_resume(&prediction->input->accumulator, prediction->input->rules,
                              &snapshot->state);
    }
    return true;
}

static fh_cause_check check_of(fh_prediction *prediction) {
    bool may_log =
        prediction->stats->corrections_by_cause[FH_CAUSE_UNEXPLAINED] < FH_MAX_LOGGED_DESYNCS;
    return (fh_cause_check){&prediction->history,
                            prediction->replication,
                            prediction->sim.workspaces[0],
                            &prediction->spare_bodies,
                            prediction->probes,
                            may_log ? prediction->def->logger : (fh_logger){0}};
}

static bool repeats(const fh_cause_check *check, fh_tick until, fh_correction *correction) {
    return fh_check_prediction(check, until, correction) &&
           fh_check_predicted_entities(check, until, correction);
}

/* Whether adopting the snapshot is a correction, and if so why. The client's own work is checked
 * first, since no surprise from the server may excuse a fault in it. */
static bool judge(fh_prediction *prediction, const fh_kept_snapshot *snapshot, outcome compared,
                  fh_correction *correction) {
    const fh_history *history = &prediction->history;
    bool audits = prediction->probes->audits;
    bool own_matches = compared == ALL_MATCH || compared == REMOTES_DIFFER;
    if (!history->has_started || (own_matches && !audits)) {
        return false;
    }
    fh_cause_check check = check_of(prediction);
    bool checks_all = compared == HISTORY_GONE || (audits && compared != ALL_MATCH);
    if (!repeats(&check, checks_all ? history->head : snapshot->summary.tick, correction)) {
        return true;
    }
    if (compared != OWN_DIFFERS && compared != ENTITIES_DIFFER) {
        return compared == HISTORY_GONE;
    }
    if (compared == OWN_DIFFERS) {
        fh_prove_cause(&check, snapshot, correction);
    }
    bool is_partial = false;
    if (correction->cause == FH_CAUSE_UNEXPLAINED ||
        !fh_check_server_entities(&check, snapshot, &is_partial, correction)) {
        return true;
    }
    prediction->stats->unchecked_rollbacks += is_partial && !was_guessing(prediction);
    if (compared == ENTITIES_DIFFER) {
        return false;
    }
    bool is_passed_over = was_guessing(prediction);
    prediction->stats->joining_mismatches += is_passed_over;
    return !is_passed_over;
}

static void confirm(fh_prediction *prediction, const fh_kept_snapshot *snapshot,
                    bool as_predicted) {
    fh_history *history = &prediction->history;
    history->confirmed = snapshot->state;
    history->confirmed_tick = snapshot->summary.tick;
    prediction->replication->steps_needed = history->confirmed_tick;
    fh_events_confirm(prediction->events, history->confirmed_tick, as_predicted);
}

/* The oldest prediction was made with the oldest revision, and may have to be replayed in it. */
static void forget_old_changes(const fh_history *history) {
    fh_tick oldest = history->confirmed_tick;
    uint32_t revision = oldest < history->head ? fh_history_at(history, oldest)->assumed.revision
                                               : fh_world_revision(history->world);
    fh_world_forget_as_of(history->world, oldest, revision);
}

static void count_rollback(fh_client_stats *stats, int ticks) {
    stats->rollbacks++;
    stats->resimulated_ticks += (uint64_t)ticks;
    stats->max_rollback_ticks =
        ticks > stats->max_rollback_ticks ? ticks : stats->max_rollback_ticks;
}

static void report(const fh_prediction *prediction, const fh_correction *correction,
                   const fh_state *predicted) {
    prediction->stats->corrections++;
    prediction->stats->corrections_by_cause[correction->cause]++;
    FH_PROBE(prediction->probes, corrected, correction, predicted, &prediction->history.confirmed);
    if (prediction->def->on_correction) {
        prediction->def->on_correction(prediction->def->user, correction);
    }
}

/* The tick that a restart predicts up to, which the commands are ahead of by the input delay. */
static fh_tick head_after_restart(const fh_prediction *prediction, fh_tick from) {
    fh_tick end = prediction->replication->end, delay = (fh_tick)prediction->clock->wanted_delay;
    return end - from > delay ? end - delay : from;
}

/* In place of a rollback. `doors` are the guesses that the replays have disturbed. */
static void go_on(fh_prediction *prediction, const fh_kept_snapshot *snapshot,
                  const fh_door_guesses *doors) {
    const fh_history *history = &prediction->history;
    const fh_list *predicted = &fh_history_at(history, history->confirmed_tick)->bodies;
    fh_world_set_door_guesses(history->world, doors);
    fh_world_settle_door_guesses(history->world, history->confirmed_tick);
    fh_world_seek(history->world, history->head);
    if (fh_bodies_take_sleepers(&prediction->sim.bodies, fh_saved_bodies_in(predicted),
                                fh_saved_bodies_in(&snapshot->bodies))) {
        fh_prediction_save_head(prediction);
    }
}

/* The one way into the rollback. `predicted` is the own pawn's state for the snapshot's tick, or
 * NULL after a restart. Putting a guess right is counted as neither rollback nor correction. */
static void adopt(fh_prediction *prediction, const fh_kept_snapshot *snapshot,
                  const fh_state *predicted) {
    const fh_history *history = &prediction->history;
    const fh_point *position = &prediction->own.state.core.position, before = *position;
    const int32_t *warps = &prediction->own.state.core.warps, warps_before = *warps;
    fh_tick tick = snapshot->summary.tick,
            head = predicted ? history->head : head_after_restart(prediction, tick);
    outcome compared = compare(prediction, snapshot, predicted);
    fh_correction correction = {.tick = tick,
                                .cause = FH_CAUSE_RESYNC,
                                .field = "",
                                .rollback_ticks = (int)(head - tick),
                                .position = snapshot->state.core.position};
    const fh_door_guesses doors = *fh_world_door_guesses(history->world);
    bool is_correction = judge(prediction, snapshot, compared, &correction);
    bool is_counted = is_correction || (history->has_started && !was_guessing(prediction));
    confirm(prediction, snapshot, compared < OWN_DIFFERS);
    if (compared == ALL_MATCH && !is_correction) {
        go_on(prediction, snapshot, &doors);
    } else {
        fh_world_set_door_guesses(history->world, &doors); /* the view is marked as it was */
        fh_prediction_roll_back(prediction, snapshot, head);
        if (is_counted) {
            count_rollback(prediction->stats, correction.rollback_ticks);
        }
    }
    forget_old_changes(history);
    correction.distance = fh_length(fh_between(before, *position));
    /* A player sees the jump whichever pawn was mispredicted. A teleport is meant to be seen. */
    prediction->stats->visible_corrections +=
        is_counted && correction.distance > least_visible_distance && *warps == warps_before;
    if (is_correction) {
        report(prediction, &correction, predicted);
    }
}

bool fh_prediction_reconcile(fh_prediction *prediction, double seconds) {
    fh_history *history = &prediction->history;
    fh_clock *clock = prediction->clock;
    bool restarts = must_restart(prediction);
    const fh_kept_snapshot *snapshot = fh_replication_snapshot(
        prediction->replication, history->world, restarts ? UINT64_MAX : history->head);
    if (snapshot && !fh_neighbours_make_room(&prediction->neighbours, snapshot,
                                             prediction->replication->arena)) {
        snapshot = NULL;
    }
    if (!restarts) {
        if (snapshot && snapshot->summary.tick > history->confirmed_tick) {
            /* A copy, since the rollback writes over it. */
            fh_state predicted = fh_history_at(history, snapshot->summary.tick)->state;
            adopt(prediction, snapshot, &predicted);
        }
        return true;
    }
    fh_pending_input_discard(prediction->input, clock->tick_rate, seconds);
    if (!snapshot || !restart(prediction, snapshot)) {
        return false;
    }
    adopt(prediction, snapshot, NULL);
    clock->local = fh_clock_local_target(clock);
    clock->speed = 1;
    if (!history->has_started) {
        clock->remote = fh_clock_remote_target(clock) * clock->tick_rate;
        history->has_started = true;
    }
    return true;
}

void fh_prediction_finish_audit(fh_prediction *prediction) {
    const fh_history *history = &prediction->history;
    if (!prediction->probes->audits) {
        return;
    }
    fh_cause_check check = check_of(prediction);
    fh_correction correction = {.position = history->confirmed.core.position};
    bool holds = repeats(&check, history->head, &correction);
    fh_world_seek(history->world, history->head);
    if (!holds) {
        report(prediction, &correction, NULL);
    }
}

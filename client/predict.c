/* Prediction and rollback.
 *
 * A key press takes a round trip to come back in a snapshot, and a player will not wait for that.
 * So the client runs ahead of the server. It steps its own pawn with each command at once, by the
 * same tick that the server will run, and keeps the results:
 *
 *        confirmed          a snapshot arrives            head
 *     ------|-------------------------|---------------------|------> ticks
 *           the server agreed         compare here          the player sees this
 *
 * A snapshot gives the server's state for a tick in that history. States are integers and the step
 * is deterministic, so it is normally equal to the prediction, and nothing need be done. If not,
 * the server knew something that the client did not, and every later prediction is wrong too. The
 * client then rolls back: it restores the server's state, and runs the ticks up to `head` again
 * with the commands that it kept. The view fades the difference in.
 *
 * Starting is the same rollback with no history to compare, and so is a resync after a stall.
 *
 * The objects that the own pawn spawns, and the rigid bodies near it, are saved, compared and
 * restored along with it. If only they differ, as when a rocket has struck somebody, there is a
 * rollback but no correction. A door that the pawn opens is a guess in the world, until the
 * server's change to it comes.
 *
 * Near pawns may be predicted along with the own one. neighbours.h says how. */
#include "client/predict.h"

#include "client/cause.h"
#include "client/entity_check.h"
#include "client/predicted_bodies.h"
#include "shared/sim/objects.h"
#include "shared/sim/stack.h"
#include "shared/world/timeline.h"

#include <stdlib.h>
#include <string.h>

enum { SETTLING_SAMPLES = 20 };

static const float least_visible_distance = 0.05F;

/* ---- One tick, whether new or resimulated ---- */

static int neighbour_index(const fh_prediction *prediction, const fh_sim_pawn *pawn) {
    return (int)(pawn - prediction->pawns) - 1;
}

/* With no neighbours to predict, a rider would otherwise fall through its carrier at every tick. */
static void guess_head_below(const fh_replication *replication, fh_tick tick, fh_sim_pawn *own) {
    const fh_stack_input *known = &replication->last_external.stack;
    if (known->below && tick >= replication->newest_tick) {
        own->external.stack = fh_stack_input_after(known, tick + 1 - replication->newest_tick,
                                                   replication->offer.tick_rate, &own->state.core);
    }
}

/* The own pawn gets what the server used, where a snapshot has told, and else what it should use.
 */
static void supply(void *user, const fh_world *world, fh_sim_pawn *pawn) {
    (void)world;
    const fh_prediction *prediction = user;
    fh_tick tick = prediction->history.head;
    if (pawn->is_local) {
        pawn->command = *fh_replication_command(prediction->replication, tick);
        if (prediction->body_view->bodies.count > 0) {
            fh_bodies_add_unpredicted(prediction->body_view, prediction->replication, tick, pawn);
        }
        fh_replication_external(prediction->replication, tick, &pawn->external);
        if (prediction->neighbours.count == 0) {
            guess_head_below(prediction->replication, tick, pawn);
        }
    } else {
        fh_neighbour_supply(&prediction->neighbours, neighbour_index(prediction, pawn), tick, pawn);
    }
}

static void object_stepped(void *user, const fh_world *world, const fh_sim_object *object) {
    fh_prediction *prediction = user;
    fh_events_predict_object(prediction->events, fh_world_tick(world), object);
    if (object->is_removed) {
        fh_own_objects_end(prediction->own_objects, object);
    }
    if (!prediction->is_resimulating) {
        fh_event_queue_object_fault(prediction->events->queue, fh_world_tick(world), object);
    }
}

static void stepped(void *user, const fh_world *world, fh_sim_pawn *pawn) {
    fh_prediction *prediction = user;
    if (!pawn->is_local) {
        fh_neighbour_stepped(&prediction->neighbours, neighbour_index(prediction, pawn), pawn);
        return;
    }
    fh_tick tick = prediction->history.head;
    fh_step_inputs *assumed = &fh_history_at(&prediction->history, tick)->assumed;
    assumed->command = pawn->command;
    /* Orders are rare and large, and with none on either side they are all zero. */
    if (assumed->external.order_count + pawn->external.order_count > 0) {
        assumed->external = pawn->external;
    }
    memcpy(&assumed->external, &pawn->external, offsetof(fh_external_input, orders));
    assumed->revision = fh_world_revision(world);
    assumed->doors = *fh_world_door_guesses(world);
    fh_history_at(&prediction->history, tick)->is_disturbed = pawn->disturbed_until > tick;
    FH_PROBE(prediction->probes, predicted, tick, &pawn->state);
    fh_events_predict(prediction->events, tick, &pawn->result);
    if (!prediction->is_resimulating) {
        fh_event_queue_fault(prediction->events->queue, pawn->id, tick, &pawn->result);
    }
}

static void committed(void *user, const fh_world *world) {
    fh_prediction *prediction = user;
    const fh_body_set *bodies = &prediction->sim.bodies;
    fh_history_at(&prediction->history, prediction->history.head)->were_bodies_disturbed =
        fh_bodies_were_disturbed(bodies, prediction->pawns[0].id);
    fh_events_predict_impacts(prediction->events, fh_world_tick(world), bodies);
}

static void save_head(fh_prediction *prediction) {
    fh_predicted_tick *record = fh_history_at(&prediction->history, prediction->history.head);
    fh_state_copy(prediction->history.world, &record->state, &prediction->pawns[0].state);
    fh_stepped_set_copy(&record->objects, &prediction->pawns[0].objects);
    /* Without the memory, the next snapshot brings a rollback. */
    if (!fh_body_set_save(&prediction->sim.bodies, &record->bodies)) {
        record->bodies.count = 0;
    }
    record->remotes_hash = fh_neighbours_hash(&prediction->neighbours, prediction->pawns + 1);
}

static void run_tick(fh_prediction *prediction, fh_tick_info info) {
    prediction->is_resimulating = info.resimulating;
    fh_sim_tick(&prediction->sim, prediction->history.world, info);
    prediction->history.head++;
    save_head(prediction);
}

/* For the game's hooks. A name lasts only as long as the pawn's interpolation buffer. */
static void refresh_names(fh_prediction *prediction) {
    for (int i = 0; i < prediction->sim.pawns.count; i++) {
        const fh_interpolation_buffer *buffer =
            fh_interpolation_find(&prediction->view->interpolation, prediction->pawns[i].id);
        prediction->pawns[i].name = buffer ? buffer->name : NULL;
    }
}

/* ---- Predicting ---- */

static void take_command(fh_prediction *prediction) {
    const fh_clock *clock = prediction->clock;
    fh_pending_input *input = prediction->input;
    fh_tick tick = prediction->replication->end;
    FH_PROBE(prediction->probes, produce, tick);
    fh_aims_attach(prediction->aims, prediction->view, tick);
    double due_at =
        clock->now - (fh_clock_input(clock) - fh_clock_reading(clock, tick)) / clock->tick_rate;
    fh_command *command = fh_replication_add_command(prediction->replication, due_at);
    input->ticks++;
    fh_accumulator_take(&input->accumulator, input->rules, clock->tick_rate, (fh_tick)input->ticks,
                        command);
}

int fh_prediction_advance(fh_prediction *prediction) {
    const fh_history *history = &prediction->history;
    const fh_clock *clock = prediction->clock;
    refresh_names(prediction);
    int count = 0;
    for (;;) {
        fh_tick end = prediction->replication->end;
        if (history->head < end && fh_clock_reading(clock, history->head) <= clock->local) {
            run_tick(prediction, (fh_tick_info){.tick = history->head});
        } else if (fh_clock_reading(clock, end) <= fh_clock_input(clock) &&
                   end - history->confirmed_tick < (fh_tick)history->size - 1) {
            take_command(prediction);
            count++;
        } else {
            break;
        }
    }
    prediction->stats->ticks += (uint64_t)count;
    prediction->is_settled |= prediction->replication->timing_samples >= SETTLING_SAMPLES &&
                              fabs(fh_clock_local_target(clock) - clock->local) < 1 &&
                              history->confirmed_tick >= prediction->replication->start;
    return count;
}

/* ---- Rolling back ---- */

static void restore(fh_prediction *prediction, const fh_kept_snapshot *snapshot) {
    fh_history *history = &prediction->history;
    fh_sim_pawn *own = prediction->pawns;
    fh_sim_clear(&prediction->sim);
    own->id = prediction->replication->pawn;
    fh_state_copy(history->world, &own->state, &snapshot->state);
    fh_state_copy(history->world, &own->previous, &snapshot->state);
    fh_neighbours_restore(&prediction->neighbours, snapshot, own + 1);
    for (int i = 0; i <= prediction->neighbours.count; i++) {
        (void)fh_sim_add(&prediction->sim, own + i, NULL); /* fh_prediction_init made the room */
    }
    fh_sim_restore_objects(&prediction->sim, prediction->pawns, &snapshot->objects);
    refresh_names(prediction);
    history->head = snapshot->summary.tick;
    fh_world_set_door_guesses(history->world, NULL);
    fh_world_seek(history->world, history->head);
    (void)fh_body_set_restore(&prediction->sim.bodies, fh_saved_bodies_in(&snapshot->bodies));
    fh_body_set_show(&prediction->sim.bodies, history->world);
    save_head(prediction);
}

void fh_prediction_roll_back(fh_prediction *prediction, const fh_kept_snapshot *snapshot,
                             fh_tick head) {
    const fh_history *history = &prediction->history;
    fh_sim *sim = &prediction->sim;
    FH_ASSERT(snapshot->summary.tick == history->confirmed_tick);
    /* It moves the pawns that were predicted, and those that will be. */
    fh_view_mark marks[1 + 2 * FH_MAX_PREDICTED_REMOTES];
    int count = 0;
    for (int i = 0; i < sim->pawns.count; i++) {
        marks[count++] = fh_view_mark_pawn(prediction->view, prediction->pawns[i].id);
    }
    for (int i = 0; i < snapshot->summary.predicted_count; i++) {
        fh_pawn_id pawn = snapshot->summary.predicted_remotes[i];
        if (!fh_view_predicted(prediction->view, pawn)) {
            marks[count++] = fh_view_mark_pawn(prediction->view, pawn);
        }
    }
    fh_body_view_mark(prediction->body_view, fh_saved_bodies_in(&snapshot->bodies));
    fh_events_doubt(prediction->events);

    restore(prediction, snapshot);
    fh_tick_info info = {.tick = history->head, .resimulating = true, .first_resimulated = true};
    fh_sim_call_hook(sim, history->world, sim->def.hooks.after_rollback, info);
    while (history->head != head) {
        sim->keeps_previous = history->head + 1 == head; /* only the last tick is drawn */
        run_tick(prediction, info);
        info = (fh_tick_info){.tick = history->head, .resimulating = true};
    }
    sim->keeps_previous = true;

    for (int i = 0; i < count; i++) {
        fh_view_smooth(prediction->view, &marks[i]);
    }
    fh_own_objects_smooth(prediction->own_objects);
    fh_body_view_smooth(prediction->body_view);
}

/* ---- Deciding whether to ---- */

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
    const fh_history *history = &prediction->history;
    const fh_clock *clock = prediction->clock;
    fh_tick from = snapshot->summary.tick;
    double lead = fh_clock_local_target(clock) + clock->delay - fh_clock_reading(clock, from);
    if (clock->link->uplink.samples == 0 || lead > 0.75 * history->size ||
        from < history->confirmed_tick) {
        return false;
    }
    fh_tick start = from + (fh_tick)fmax(0, lead);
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
        save_head(prediction);
    }
}

/* The one way into the rollback. `predicted` is the own pawn's state for the snapshot's tick, or
 * NULL after a restart. Putting a guess right is counted as neither rollback nor correction. */
static void adopt(fh_prediction *prediction, const fh_kept_snapshot *snapshot,
                  const fh_state *predicted) {
    const fh_history *history = &prediction->history;
    const fh_point *position = &prediction->pawns[0].state.core.position, before = *position;
    const int32_t *warps = &prediction->pawns[0].state.core.warps, warps_before = *warps;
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

/* ---- Around all that ---- */

/* Play in a level with bodies then takes no more memory as it goes. */
static bool make_room_for_bodies(fh_prediction *prediction, int count) {
    const fh_history *history = &prediction->history;
    bool has_room = fh_body_set_prepare(&prediction->sim.bodies) &&
                    fh_replication_make_room_for_bodies(prediction->replication, count);
    count = count < FH_MAX_PREDICTED_BODIES ? count : FH_MAX_PREDICTED_BODIES;
    for (int i = 0; has_room && i < history->size; i++) {
        has_room = fh_list_reserve(&history->ticks[i].bodies, count, sizeof(fh_saved_body));
    }
    return has_room;
}

bool fh_prediction_init(fh_prediction *prediction, fh_world *world, fh_arena *arena) {
    int size = prediction->replication->ring_ticks;
    prediction->history =
        (fh_history){world, fh_arena_take(arena, (size_t)size, sizeof(fh_predicted_tick)), size};
    prediction->pawns[0].is_local = true;
    prediction->neighbours.codecs = prediction->replication->codecs;
    fh_sim_def def = {.supply = supply,
                      .object_stepped = object_stepped,
                      .stepped = stepped,
                      .committed = committed,
                      .user = prediction,
                      .hooks = prediction->def->hooks,
                      .is_prediction = true};
    bool is_made = prediction->history.ticks && fh_sim_init(&prediction->sim, &def, NULL);
    for (int i = 0; is_made && i < FH_COUNT(prediction->pawns); i++) {
        is_made = fh_sim_add(&prediction->sim, &prediction->pawns[i], NULL);
    }
    fh_sim_clear(&prediction->sim);
    prediction->spare_bodies.lender = &prediction->sim.bodies;
    int bodies = fh_world_body_slots(world);
    return is_made && (bodies == 0 || make_room_for_bodies(prediction, bodies));
}

void fh_prediction_free(fh_prediction *prediction) {
    const fh_history *history = &prediction->history;
    for (int i = 0; history->ticks && i < history->size; i++) {
        free(history->ticks[i].bodies.items);
    }
    fh_body_set_free(&prediction->spare_bodies);
    fh_sim_free(&prediction->sim);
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

void fh_prediction_end_frame(fh_prediction *prediction) {
    const fh_history *history = &prediction->history;
    FH_ASSERT(fh_world_tick(history->world) == history->head);
    refresh_names(prediction);
    fh_sim_call_hook(&prediction->sim, history->world, prediction->def->hooks.frame_final,
                     (fh_tick_info){.tick = history->head});
}

void fh_pending_input_discard(fh_pending_input *input, int tick_rate, double seconds) {
    double before = floor(input->ticks);
    input->ticks += seconds * tick_rate;
    if (floor(input->ticks) > before) {
        fh_command unused;
        fh_accumulator_take(&input->accumulator, input->rules, tick_rate, (fh_tick)input->ticks,
                            &unused);
    }
}

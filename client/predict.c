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
 * Near pawns may be predicted along with the own one. neighbours.h says how. This file runs the
 * ticks, and reconcile.c decides when to roll back. */
#include "client/predict.h"

#include "client/predicted_bodies.h"
#include "shared/sim/objects.h"
#include "shared/sim/stack.h"
#include "shared/world/timeline.h"

#include <string.h>

enum { SETTLING_SAMPLES = 20 };

/* ---- One tick, whether new or resimulated ---- */

static int neighbour_index(const fh_prediction *prediction, const fh_sim_pawn *pawn) {
    return (int)(pawn - prediction->neighbours.pawns);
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
        fh_bodies_were_disturbed(bodies, prediction->own.id);
    fh_events_predict_impacts(prediction->events, fh_world_tick(world), bodies);
}

void fh_prediction_save_head(fh_prediction *prediction) {
    fh_predicted_tick *record = fh_history_at(&prediction->history, prediction->history.head);
    fh_state_copy(prediction->history.world, &record->state, &prediction->own.state);
    fh_stepped_set_copy(&record->objects, &prediction->own.objects);
    /* Without the memory, the next snapshot brings a rollback. */
    if (!fh_body_set_save(&prediction->sim.bodies, &record->bodies)) {
        record->bodies.count = 0;
    }
    record->remotes_hash = fh_neighbours_hash(&prediction->neighbours);
}

static void run_tick(fh_prediction *prediction, fh_tick_info info) {
    prediction->is_resimulating = info.resimulating;
    fh_sim_tick(&prediction->sim, prediction->history.world, info);
    prediction->history.head++;
    fh_prediction_save_head(prediction);
}

/* For the game's hooks. A name lasts only as long as the pawn's interpolation buffer. */
static void refresh_names(fh_prediction *prediction) {
    for (int i = 0; i < prediction->sim.pawns.count; i++) {
        fh_sim_pawn *pawn = fh_sim_pawn_at(&prediction->sim, i);
        const fh_interpolation_buffer *buffer =
            fh_interpolation_find(&prediction->view->interpolation, pawn->id);
        pawn->name = buffer ? buffer->name : NULL;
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
    fh_history *history = &prediction->history;
    const fh_clock *clock = prediction->clock;
    refresh_names(prediction);
    int count = 0;
    for (;;) {
        fh_tick end = prediction->replication->end;
        if (history->head < end && fh_clock_reading(clock, history->head) <= clock->local) {
            run_tick(prediction, (fh_tick_info){.tick = history->head});
        } else if (fh_clock_reading(clock, end) <= fh_clock_input(clock) &&
                   end - history->confirmed_tick < (fh_tick)history->size - 1 &&
                   fh_history_reserve(history, (int)(end - history->confirmed_tick) + 2)) {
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
    fh_sim_pawn *own = &prediction->own;
    fh_sim_clear(&prediction->sim);
    own->id = prediction->replication->pawn;
    fh_state_copy(history->world, &own->state, &snapshot->state);
    fh_state_copy(history->world, &own->previous, &snapshot->state);
    fh_neighbours_restore(&prediction->neighbours, snapshot);
    (void)fh_sim_add(&prediction->sim, own, NULL); /* fh_prediction_init made the room */
    for (int i = 0; i < prediction->neighbours.count; i++) {
        (void)fh_sim_add(&prediction->sim, &prediction->neighbours.pawns[i], NULL);
    }
    fh_sim_restore_objects(&prediction->sim, own, &snapshot->objects);
    refresh_names(prediction);
    history->head = snapshot->summary.tick;
    fh_world_set_door_guesses(history->world, NULL);
    fh_world_seek(history->world, history->head);
    (void)fh_body_set_restore(&prediction->sim.bodies, fh_saved_bodies_in(&snapshot->bodies));
    fh_body_set_show(&prediction->sim.bodies, history->world);
    fh_prediction_save_head(prediction);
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
        marks[count++] = fh_view_mark_pawn(prediction->view, fh_sim_pawn_at(sim, i)->id);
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

/* ---- Around all that ---- */

bool fh_prediction_init(fh_prediction *prediction, fh_world *world) {
    fh_replication *replication = prediction->replication;
    fh_client_common *common = replication->common;
    fh_history_init(&prediction->history, world, replication->ring_ticks);
    prediction->own.is_local = true;
    prediction->neighbours.codecs = replication->codecs;
    fh_sim_def def = {.supply = supply,
                      .object_stepped = object_stepped,
                      .stepped = stepped,
                      .committed = committed,
                      .user = prediction,
                      .hooks = prediction->def->hooks,
                      .is_prediction = true,
                      .workspace = common->workspace,
                      .lender = &common->bodies};
    bool is_made =
        fh_history_reserve(&prediction->history, 1) && fh_sim_init(&prediction->sim, &def, NULL);
    is_made = is_made && fh_sim_reserve(&prediction->sim, 1 + FH_MAX_PREDICTED_REMOTES);
    prediction->spare_bodies.lender = &common->bodies;
    int bodies = fh_world_body_slots(world);
    return is_made && (bodies == 0 || (fh_body_set_prepare(&common->bodies) &&
                                       fh_replication_make_room_for_bodies(replication, bodies)));
}

void fh_prediction_free(fh_prediction *prediction) {
    fh_history_free(&prediction->history);
    fh_body_set_free(&prediction->spare_bodies);
    fh_sim_free(&prediction->sim);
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

#include "client/events.h"

#include "shared/base/assert.h"
#include "shared/sim/impact.h"

#include <string.h>

/* A rollback may move an event a little beyond the newest tick. It is still the same event. */
static const double doubt_seconds = 0.1;

typedef struct remote_event {
    fh_pawn_id pawn;
    fh_timed_event timed;
} remote_event;

static void deliver(fh_client_events *events, fh_pawn_id pawn, fh_timed_event timed,
                    fh_certainty certainty) {
    bool is_impact = timed.event.type == FH_IMPACT_EVENT;
    fh_event event = is_impact ? fh_event_from_impact(timed.tick, timed.event)
                               : fh_event_from_step(events->world, pawn, timed.tick, timed.event);
    event.certainty = certainty;
    event.object = is_impact ? 0 : timed.object;
    fh_event_queue_push(events->queue, event);
}

static fh_predicted_event *find_predicted(fh_client_events *events, const fh_timed_event *timed) {
    for (int i = 0; i < events->predicted_count; i++) {
        const fh_timed_event *open = &events->predicted[i].timed;
        if (open->object == timed->object && open->event.type == timed->event.type &&
            open->event.occurrence == timed->event.occurrence) {
            return &events->predicted[i];
        }
    }
    return NULL;
}

static void close_predicted(fh_client_events *events, fh_predicted_event *predicted,
                            fh_certainty certainty) {
    FH_ASSERT(predicted < events->predicted + events->predicted_count);
    deliver(events, events->pawn, predicted->timed, certainty);
    const fh_predicted_event *last = &events->predicted[--events->predicted_count];
    memmove(predicted, predicted + 1, (size_t)(last - predicted) * sizeof *predicted);
}

static void predict(fh_client_events *events, fh_timed_event timed) {
    fh_predicted_event *known = find_predicted(events, &timed);
    if (known) {
        *known = (fh_predicted_event){timed};
    } else if (events->predicted_count < FH_MAX_OPEN_EVENTS) {
        events->predicted[events->predicted_count++] = (fh_predicted_event){timed};
        deliver(events, events->pawn, timed, FH_EVENT_PREDICTED);
    }
}

void fh_events_predict(fh_client_events *events, fh_tick tick, const fh_step_result *result) {
    for (int i = 0; i < result->event_count; i++) {
        predict(events, (fh_timed_event){tick, result->events[i]});
    }
}

void fh_events_predict_object(fh_client_events *events, fh_tick tick, const fh_sim_object *object) {
    for (int i = 0; i < object->event_count; i++) {
        predict(events, (fh_timed_event){tick, object->events[i], object->id});
    }
}

void fh_events_predict_impacts(fh_client_events *events, fh_tick tick, const fh_body_set *bodies) {
    for (int i = 0; i < bodies->bodies.count; i++) {
        const fh_physics_body *body = fh_body_set_at(bodies, i);
        if (fh_body_has_struck(bodies, body)) {
            predict(events, (fh_timed_event){tick, fh_impact_of(body->id, &body->state),
                                             (fh_object_id)body->id});
        }
    }
}

void fh_events_receive_own(fh_client_events *events, const fh_timed_event *timed) {
    if (events->authoritative_count < FH_MAX_OPEN_EVENTS) {
        events->authoritative[events->authoritative_count++] = *timed;
    }
}

void fh_events_receive(fh_client_events *events, const fh_snapshot *snapshot) {
    events->pawn = snapshot->pawn;
    for (int i = 0; i < snapshot->own_events.count; i++) {
        const fh_timed_event *timed = &snapshot->events[snapshot->own_events.first + i];
        if (timed->tick >= events->authoritative_until) {
            fh_events_receive_own(events, timed);
        }
    }
    events->authoritative_until = snapshot->tick;
}

static void deliver_authoritative(fh_client_events *events, fh_tick tick) {
    int passed = 0;
    for (; passed < events->authoritative_count && events->authoritative[passed].tick < tick;
         passed++) {
        fh_predicted_event *predicted = find_predicted(events, &events->authoritative[passed]);
        if (predicted) {
            predicted->timed = events->authoritative[passed];
            close_predicted(events, predicted, FH_EVENT_CONFIRMED);
        } else {
            deliver(events, events->pawn, events->authoritative[passed], FH_EVENT_FINAL);
        }
    }
    events->authoritative_count -= passed;
    memmove(events->authoritative, events->authoritative + passed,
            (size_t)events->authoritative_count * sizeof *events->authoritative);
}

static void doubt(const fh_client_events *events, fh_predicted_event *predicted) {
    if (!predicted->is_doubted) {
        predicted->is_doubted = true;
        predicted->cancel_at = events->clock->now + doubt_seconds;
    }
}

void fh_events_confirm(fh_client_events *events, fh_tick tick, bool as_predicted) {
    deliver_authoritative(events, tick);
    /* An authoritative event may not have fitted a snapshot, but equal states have counted equal
     * events. That does not hold for an object, whose count is gone with it. */
    for (int i = 0; as_predicted && i < events->predicted_count; i++) {
        fh_predicted_event *predicted = &events->predicted[i];
        if (predicted->timed.object && predicted->timed.tick < tick) {
            doubt(events, predicted);
        } else if (!predicted->is_doubted && predicted->timed.tick < tick) {
            close_predicted(events, predicted, FH_EVENT_CONFIRMED);
            i--;
        }
    }
}

void fh_events_doubt(fh_client_events *events) {
    for (int i = 0; i < events->predicted_count; i++) {
        doubt(events, &events->predicted[i]);
    }
}

void fh_events_receive_remote(fh_client_events *events, fh_pawn_id pawn,
                              const fh_timed_event *timed) {
    fh_list *remote = &events->remote;
    remote_event waiting = {pawn, *timed};
    if (remote->count >= FH_MAX_UNREAD_EVENTS || !fh_list_push(remote, &waiting, NULL)) {
        deliver(events, pawn, *timed, FH_EVENT_FINAL);
    }
}

void fh_events_advance(fh_client_events *events) {
    for (int i = 0; i < events->predicted_count; i++) {
        fh_predicted_event *predicted = &events->predicted[i];
        if (predicted->is_doubted && events->clock->now >= predicted->cancel_at) {
            close_predicted(events, predicted, FH_EVENT_CANCELLED);
            i--;
        }
    }
    remote_event *waiting = events->remote.items;
    int kept = 0;
    for (int i = 0; i < events->remote.count; i++) {
        if (fh_clock_reading(events->clock, waiting[i].timed.tick) < events->clock->remote) {
            deliver(events, waiting[i].pawn, waiting[i].timed, FH_EVENT_FINAL);
        } else {
            waiting[kept++] = waiting[i];
        }
    }
    events->remote.count = kept;
}

void fh_events_cancel_all(fh_client_events *events) {
    while (events->predicted_count > 0) {
        close_predicted(events, events->predicted, FH_EVENT_CANCELLED);
    }
}

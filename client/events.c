/* A predicted event is a predicted event of the own pawn, and an authoritative event is one that
 * the server reports. */
#include "client/internal.h"

#include <string.h>

/* A rollback may move an event a little beyond the newest tick. It is still the same event. */
static const double doubt_seconds = 0.1;

static void deliver(fh_client *client, fh_pawn_id pawn, fh_timed_event timed,
                    fh_certainty certainty) {
    fh_event event = fh_event_from_step(client->match->world, pawn, timed.tick, timed.event);
    event.certainty = certainty;
    fh_event_queue_push(&client->event_queue, event);
}

static fh_predicted_event *find_predicted_event(fh_client_match *match, fh_step_event event) {
    for (int i = 0; i < match->predicted_event_count; i++) {
        fh_step_event open = match->predicted_events[i].timed.event;
        if (open.type == event.type && open.occurrence == event.occurrence) {
            return &match->predicted_events[i];
        }
    }
    return NULL;
}

static void close_predicted_event(fh_client *client, fh_predicted_event *predicted,
                                  fh_certainty certainty) {
    fh_client_match *match = client->match;
    deliver(client, match->pawn, predicted->timed, certainty);
    const fh_predicted_event *last = &match->predicted_events[--match->predicted_event_count];
    memmove(predicted, predicted + 1, (size_t)(last - predicted) * sizeof *predicted);
}

void fh_events_predict(fh_client *client, fh_tick tick, const fh_step_result *result) {
    fh_client_match *match = client->match;
    for (int i = 0; i < result->event_count; i++) {
        fh_predicted_event foreseen = {.timed = {tick, result->events[i]}};
        fh_predicted_event *known = find_predicted_event(match, result->events[i]);
        if (known) {
            *known = foreseen;
        } else if (match->predicted_event_count < FH_MAX_OPEN_EVENTS) {
            match->predicted_events[match->predicted_event_count++] = foreseen;
            deliver(client, match->pawn, foreseen.timed, FH_EVENT_PREDICTED);
        }
    }
}

void fh_events_hear(fh_client *client, const fh_snapshot *snapshot) {
    fh_client_match *match = client->match;
    for (int i = 0; i < snapshot->own_events.count; i++) {
        const fh_timed_event *timed = &snapshot->events[snapshot->own_events.first + i];
        if (timed->tick >= match->authoritative_events_until &&
            match->authoritative_event_count < FH_MAX_OPEN_EVENTS) {
            match->authoritative_events[match->authoritative_event_count++] = *timed;
        }
    }
    match->authoritative_events_until = snapshot->tick;
}

static void pass_authoritative_events(fh_client *client, fh_tick tick) {
    fh_client_match *match = client->match;
    int passed = 0;
    for (; passed < match->authoritative_event_count &&
           match->authoritative_events[passed].tick < tick;
         passed++) {
        fh_predicted_event *predicted =
            find_predicted_event(match, match->authoritative_events[passed].event);
        if (predicted) {
            predicted->timed = match->authoritative_events[passed];
            close_predicted_event(client, predicted, FH_EVENT_CONFIRMED);
        } else {
            deliver(client, match->pawn, match->authoritative_events[passed], FH_EVENT_FINAL);
        }
    }
    match->authoritative_event_count -= passed;
    memmove(match->authoritative_events, match->authoritative_events + passed,
            (size_t)match->authoritative_event_count * sizeof *match->authoritative_events);
}

void fh_events_settle(fh_client *client, fh_tick tick, bool as_predicted) {
    fh_client_match *match = client->match;
    pass_authoritative_events(client, tick);
    for (int i = 0; i < match->predicted_event_count; i++) {
        fh_predicted_event *predicted = &match->predicted_events[i];
        if (predicted->doubted) {
            continue;
        }
        if (!as_predicted) {
            predicted->doubted = true;
            predicted->cancel_at = client->now + doubt_seconds;
        } else if (predicted->timed.tick < tick) {
            /* Its authoritative event did not fit a snapshot, but equal states have counted equal
             * events. */
            close_predicted_event(client, predicted, FH_EVENT_CONFIRMED);
            i--;
        }
    }
}

void fh_events_observe(fh_client *client, fh_pawn_id pawn, const fh_timed_event *timed) {
    fh_list *observed = &client->match->observed;
    fh_observed_event waiting = {pawn, *timed};
    if (observed->count >= FH_MAX_UNREAD_EVENTS || !fh_list_push(observed, &waiting, NULL)) {
        deliver(client, pawn, *timed, FH_EVENT_FINAL);
    }
}

void fh_events_release(fh_client *client) {
    fh_client_match *match = client->match;
    for (int i = 0; i < match->predicted_event_count; i++) {
        fh_predicted_event *predicted = &match->predicted_events[i];
        if (predicted->doubted && client->now >= predicted->cancel_at) {
            close_predicted_event(client, predicted, FH_EVENT_CANCELLED);
            i--;
        }
    }
    fh_observed_event *waiting = match->observed.items;
    int kept = 0;
    for (int i = 0; i < match->observed.count; i++) {
        if (fh_clock_reading(match, waiting[i].timed.tick) < client->clock.remote) {
            deliver(client, waiting[i].pawn, waiting[i].timed, FH_EVENT_FINAL);
        } else {
            waiting[kept++] = waiting[i];
        }
    }
    match->observed.count = kept;
}

void fh_events_cancel_all(fh_client *client) {
    while (client->match && client->match->predicted_event_count > 0) {
        close_predicted_event(client, client->match->predicted_events, FH_EVENT_CANCELLED);
    }
}

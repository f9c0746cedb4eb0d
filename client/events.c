/* A prophecy is a predicted event of the own pawn, and a verdict is one that the server reports. */
#include "client/internal.h"

#include <string.h>

/* A rollback may move an event a little beyond the newest tick. It is still the same event. */
static const double doubt_seconds = 0.1;

static void deliver(fh_client *client, fh_pawn_id pawn, fh_timed_event timed,
                    fh_certainty certainty) {
    fh_event event = fh_event_from_step(client->match->world, pawn, timed.tick, timed.event);
    event.certainty = certainty;
    fh_outlet_push(&client->outlet, event);
}

static fh_prophecy *find_prophecy(fh_match *match, fh_step_event event) {
    for (int i = 0; i < match->prophecy_count; i++) {
        fh_step_event open = match->prophecies[i].timed.event;
        if (open.type == event.type && open.occurrence == event.occurrence) {
            return &match->prophecies[i];
        }
    }
    return NULL;
}

static void close_prophecy(fh_client *client, fh_prophecy *prophecy, fh_certainty certainty) {
    fh_match *match = client->match;
    deliver(client, match->pawn, prophecy->timed, certainty);
    const fh_prophecy *last = &match->prophecies[--match->prophecy_count];
    memmove(prophecy, prophecy + 1, (size_t)(last - prophecy) * sizeof *prophecy);
}

void fh_events_predict(fh_client *client, fh_tick tick, const fh_step_result *result) {
    fh_match *match = client->match;
    for (int i = 0; i < result->event_count; i++) {
        fh_prophecy foreseen = {.timed = {tick, result->events[i]}};
        fh_prophecy *known = find_prophecy(match, result->events[i]);
        if (known) {
            *known = foreseen;
        } else if (match->prophecy_count < FH_MAX_OPEN_EVENTS) {
            match->prophecies[match->prophecy_count++] = foreseen;
            deliver(client, match->pawn, foreseen.timed, FH_EVENT_PREDICTED);
        }
    }
}

void fh_events_hear(fh_client *client, const fh_snapshot *snapshot) {
    fh_match *match = client->match;
    for (int i = 0; i < snapshot->own_events.count; i++) {
        const fh_timed_event *timed = &snapshot->events[snapshot->own_events.first + i];
        if (timed->tick >= match->verdicts_until && match->verdict_count < FH_MAX_OPEN_EVENTS) {
            match->verdicts[match->verdict_count++] = *timed;
        }
    }
    match->verdicts_until = snapshot->tick;
}

static void pass_verdicts(fh_client *client, fh_tick tick) {
    fh_match *match = client->match;
    int passed = 0;
    for (; passed < match->verdict_count && match->verdicts[passed].tick < tick; passed++) {
        fh_prophecy *prophecy = find_prophecy(match, match->verdicts[passed].event);
        if (prophecy) {
            prophecy->timed = match->verdicts[passed];
            close_prophecy(client, prophecy, FH_EVENT_CONFIRMED);
        } else {
            deliver(client, match->pawn, match->verdicts[passed], FH_EVENT_FINAL);
        }
    }
    match->verdict_count -= passed;
    memmove(match->verdicts, match->verdicts + passed,
            (size_t)match->verdict_count * sizeof *match->verdicts);
}

void fh_events_settle(fh_client *client, fh_tick tick, bool as_predicted) {
    fh_match *match = client->match;
    pass_verdicts(client, tick);
    for (int i = 0; i < match->prophecy_count; i++) {
        fh_prophecy *prophecy = &match->prophecies[i];
        if (prophecy->doubted) {
            continue;
        }
        if (!as_predicted) {
            prophecy->doubted = true;
            prophecy->cancel_at = client->now + doubt_seconds;
        } else if (prophecy->timed.tick < tick) {
            /* Its verdict did not fit a snapshot, but equal states have counted equal events. */
            close_prophecy(client, prophecy, FH_EVENT_CONFIRMED);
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
    fh_match *match = client->match;
    for (int i = 0; i < match->prophecy_count; i++) {
        fh_prophecy *prophecy = &match->prophecies[i];
        if (prophecy->doubted && client->now >= prophecy->cancel_at) {
            close_prophecy(client, prophecy, FH_EVENT_CANCELLED);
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
    while (client->match && client->match->prophecy_count > 0) {
        close_prophecy(client, client->match->prophecies, FH_EVENT_CANCELLED);
    }
}

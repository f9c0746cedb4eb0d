/* The events of the own pawn, its objects and the predicted bodies reach the game at once, as
 * predicted, and again when the server's authoritative ones confirm them or a rollback cancels
 * them. Other pawns' wait for the view. */
#ifndef FH_CLIENT_EVENTS_H
#define FH_CLIENT_EVENTS_H

#include "client/clock.h"
#include "proto/message/snapshot.h"
#include "shared/sim/event_queue.h"

typedef struct fh_predicted_event {
    fh_timed_event timed;
    bool is_doubted; /* a rollback has not repeated it */
    double cancel_at;
} fh_predicted_event;

typedef struct fh_client_events {
    fh_event_queue *queue;
    const fh_clock *clock;
    const fh_world *world;
    fh_pawn_id pawn;

    fh_predicted_event predicted[FH_MAX_OPEN_EVENTS];
    fh_timed_event authoritative[FH_MAX_OPEN_EVENTS]; /* until their tick is confirmed */
    int predicted_count, authoritative_count;
    fh_tick authoritative_until;
    fh_list remote; /* until the view reaches them */
} fh_client_events;

void fh_events_predict(fh_client_events *events, fh_tick tick, const fh_step_result *result);
/* An impact is known by its body, as its `object`. */
void fh_events_predict_impacts(fh_client_events *events, fh_tick tick, const fh_body_set *bodies);
void fh_events_predict_object(fh_client_events *events, fh_tick tick, const fh_sim_object *object);
/* The own pawn's, from the newest snapshot. */
void fh_events_receive(fh_client_events *events, const fh_snapshot *snapshot);
/* Then any other of that snapshot that may have been predicted. */
void fh_events_receive_own(fh_client_events *events, const fh_timed_event *timed);
void fh_events_receive_remote(fh_client_events *events, fh_pawn_id pawn,
                              const fh_timed_event *timed);
/* The server's state of a tick has been adopted. */
void fh_events_confirm(fh_client_events *events, fh_tick tick, bool as_predicted);
/* A rollback begins: every predicted event is cancelled unless the resimulation repeats it. */
void fh_events_doubt(fh_client_events *events);
/* Delivers those whose time has come. */
void fh_events_advance(fh_client_events *events);
void fh_events_cancel_all(fh_client_events *events);

#endif

/* Prediction and rollback. predict.c explains them. */
#ifndef FH_CLIENT_PREDICT_H
#define FH_CLIENT_PREDICT_H

#include "client/aims.h"
#include "client/body_view.h"
#include "client/neighbours.h"
#include "client/own_objects.h"

/* The player's input since the last tick. It outlasts a match. */
typedef struct fh_pending_input {
    const fh_rules *rules;
    fh_accumulator accumulator;
    double ticks; /* the accumulator's, which never run backward */
} fh_pending_input;

typedef struct fh_prediction {
    /* It takes commands from the first two, and exchanges them for snapshots through the third. */
    fh_pending_input *input;
    fh_aims *aims;
    fh_replication *replication;
    fh_clock *clock;
    /* These hear what came of it. */
    const fh_view *view;
    fh_client_events *events;
    const fh_client_def *def;
    const fh_client_probes *probes;
    fh_client_stats *stats;
    fh_own_objects *own_objects;
    fh_body_view *body_view;

    fh_history history;
    fh_sim sim;
    fh_sim_pawn own;
    fh_neighbours neighbours;
    fh_body_set spare_bodies; /* for replays */
    bool is_resimulating, is_settled;
} fh_prediction;

/* Set the pointers beforehand. This fails for want of memory. Free it even so, and before the
 * replication's arena. */
bool fh_prediction_init(fh_prediction *prediction, fh_world *world);
void fh_prediction_free(fh_prediction *prediction);
/* Compares with the newest snapshot, and rolls back if it must. False while there is none recent
 * enough to predict from. */
bool fh_prediction_reconcile(fh_prediction *prediction, double seconds);
/* The rollback alone: restores a confirmed snapshot, and resimulates up to `head`. */
void fh_prediction_roll_back(fh_prediction *prediction, const fh_kept_snapshot *snapshot,
                             fh_tick head);
/* Writes the present states into the history. */
void fh_prediction_save_head(fh_prediction *prediction);
/* Takes the commands and predicts the ticks that are due. Returns how many commands. */
int fh_prediction_advance(fh_prediction *prediction);
/* If the probes ask for an audit, replays all that is unconfirmed. Nothing may be predicted after.
 */
void fh_prediction_finish_audit(fh_prediction *prediction);
/* Calls the game's `frame_final`. */
void fh_prediction_end_frame(fh_prediction *prediction);
/* While no ticks run, presses must still grow old, or they would all happen afterwards. */
void fh_pending_input_discard(fh_pending_input *input, int tick_rate, double seconds);

#endif

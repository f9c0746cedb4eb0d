#include "client/client.h"
#include "tests/planted/bugs.h"

WRAP(fh_prediction_reconcile);
WRAP(fh_state_copy);
WRAP(fh_client_update);

/* The own pawn's state, while a rollback may restore it. */
static _Thread_local const fh_state *forgetful;

bool planted_fh_prediction_reconcile(fh_prediction *prediction, double seconds) {
    bool forgets = is_planted("forgotten_field") && prediction->history.has_started;
    forgetful = forgets ? &prediction->own.state : NULL;
    bool can_predict = real_fh_prediction_reconcile(prediction, seconds);
    forgetful = NULL;
    return can_predict;
}

/* A field that only matters while a guide blends is left out of the restore. */
void planted_fh_state_copy(const fh_world *world, fh_state *to, const fh_state *from) {
    int32_t weight = (to == forgetful ? to : from)->core.guide.weight;
    real_fh_state_copy(world, to, from);
    to->core.guide.weight = weight;
}

void planted_fh_client_update(fh_client *client, double now) {
    static void **hoard;
    void **link = is_planted("leak") ? malloc(sizeof *link) : NULL;
    if (link) {
        *link = hoard;
        hoard = link;
    }
    real_fh_client_update(client, now);
}

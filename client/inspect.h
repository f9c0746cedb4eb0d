/* What the tools may see of a client and do to it, beyond what a game needs. */
#ifndef FH_CLIENT_INSPECT_H
#define FH_CLIENT_INSPECT_H

#include "client/switches.h"
#include "proto/message/control.h"
#include "proto/replay/dump.h"

#include <foothold/client.h>

/* All that led to an unexplained correction. Stepping `confirmed` from `first_tick` through the
 * commands and external inputs that the server used should give `actual`, as the prediction should
 * have. If it does give `actual`, the prediction was disturbed; if not, the two ends step
 * differently.
 *
 * If the client could not repeat its own prediction, this is the one step that came out otherwise:
 * the world and the inputs are those that it assumed, and `actual` is from its replay. */
typedef struct fh_desync {
    const fh_world *world;
    fh_pawn_id pawn;
    fh_tick first_tick;
    int tick_count;
    const fh_state *confirmed;
    const fh_command *commands;
    const fh_external_input *externals;
    const fh_state *predicted, *actual; /* at first_tick + tick_count */
    const fh_correction *correction;
    bool is_own_replay;
    fh_desync_objects objects;
    fh_desync_bodies bodies;
    const fh_door_guesses *doors; /* that its own replay assumed, or NULL */
} fh_desync;

/* Any function may be NULL. */
typedef struct fh_client_probe {
    /* Just before the input of a new tick is taken; it may call fh_client_input. */
    void (*produce)(void *user, fh_tick tick);
    /* After the own pawn is predicted or resimulated from `tick`. Changing the state plants a bug.
     */
    void (*predicted)(void *user, fh_tick tick, fh_state *state);
    /* `predicted` is NULL if the history was gone. */
    void (*corrected)(void *user, const fh_correction *correction, const fh_state *predicted,
                      const fh_state *actual);
    void (*desynced)(void *user, const fh_desync *desync);
    void *user;
} fh_client_probe;

typedef struct fh_client_probes {
    fh_client_probe items[FH_MAX_PROBES];
    int count;
    bool audits;
} fh_client_probes;

#define FH_PROBE(probes, function, ...)                                                            \
    for (const fh_client_probe *at = (probes)->items; at < (probes)->items + (probes)->count;      \
         at++)                                                                                     \
    (at->function ? at->function(at->user, __VA_ARGS__) : (void)0)

/* Like fh_client_create, but if `other` is not NULL and was given the very same rules, the two
 * share their scratch memory and what they have of a level. One thread must then use both. */
fh_client *fh_client_create_beside(const fh_client_def *def, fh_client *other, fh_error *error);
/* The size of its buffers that grow in play, each up to a bound, with the round trip or the number
 * of pawns in view. */
size_t fh_client_buffer_bytes(const fh_client *client);

/* Probes are called in the order that they were added. False past FH_MAX_PROBES. */
bool fh_client_add_probe(fh_client *client, const fh_client_probe *probe);

/* A client always replays a prediction that the server contradicts. From now on it replays every
 * one, when it is confirmed or thrown away, so that a fault cannot heal or be rolled back unseen.
 * This doubles the steps. */
void fh_client_audit(fh_client *client);
/* Audits the predictions that are still unconfirmed, for a client that will not be updated again.
 */
void fh_client_finish_audit(fh_client *client);
/* Flips one bit of the newest predicted state, once, and starts the audit. False if nothing has
 * been predicted. */
bool fh_client_disturb(fh_client *client);

/* Playing, with a clock that has found its lead and inputs that the server is using. */
bool fh_client_settled(const fh_client *client);
/* What the server said of the level that fh_client_world is of, or NULL. */
const fh_level_offer *fh_client_level_offer(const fh_client *client);
/* The last state of the own pawn that the server sent, or NULL. `tick` may be NULL. */
const fh_state *fh_client_server_state(const fh_client *client, fh_tick *tick);

/* When the view shows the own pawn, predicted remotes and every platform. */
fh_moment fh_client_local_moment(const fh_client *client);
/* When it shows the other pawns. One that rides is at that moment's place on its platform, which
 * itself is drawn at the local moment. */
fh_moment fh_client_remote_moment(const fh_client *client);
bool fh_client_predicts(const fh_client *client, fh_pawn_id pawn);

#endif

/* What the tools may see of a server and do to it, beyond what a game needs. */
#ifndef FH_SERVER_INSPECT_H
#define FH_SERVER_INSPECT_H

#include "shared/sim/sim.h"

#include <foothold/server.h>

/* Any function may be NULL. All run on the thread that updates the server. */
typedef struct fh_server_probe {
    /* May rewrite the state of a new pawn, or of one that starts afresh in a new level. */
    void (*spawned)(void *user, fh_pawn_id pawn, const char *name, fh_state *state);
    void (*removed)(void *user, fh_pawn_id pawn);
    /* May give orders and input, and change the world, for this very tick. */
    void (*before_tick)(void *user, fh_world *world, fh_tick tick);
    /* The world is still at the step's tick. */
    void (*stepped)(void *user, const fh_world *world, const fh_pawn_step *step);
    /* Every pawn has stepped from `tick`, and the world is still at it. */
    void (*after_tick)(void *user, const fh_world *world, fh_tick tick);
    void (*level_changed)(void *user, const fh_world *world);
    /* One has been added or changed, or has been removed. */
    void (*object_changed)(void *user, const fh_object *object, bool removed);
    /* As it is sent, or handed to the game. `to` is 0 for the server, or from the server for all.
     */
    void (*message)(void *user, const fh_message *message, fh_pawn_id to);
    void *user;
} fh_server_probe;

/* Probes are called in the order that they were added. False past FH_MAX_PROBES. */
bool fh_server_add_probe(fh_server *server, const fh_server_probe *probe);
/* Of the tick and of every pawn's id and state. */
uint64_t fh_server_hash(const fh_server *server);
/* No more calls of the def's `on_tick`, so that a game's objects come to rest. */
void fh_server_stop_rules(fh_server *server);
/* The reliable messages that a player has yet to acknowledge. */
int fh_server_messages_waiting(const fh_server *server, fh_pawn_id pawn);

#endif

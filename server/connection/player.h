/* A player: a pawn, and the input that steers it. It outlives its connection for the grace period,
 * in which a client with its ticket can take it over. */
#ifndef FH_CONNECTION_PLAYER_H
#define FH_CONNECTION_PLAYER_H

#include "proto/game/reliable_channel.h"
#include "server/connection/external_history.h"
#include "server/connection/input_buffer.h"
#include "server/connection/throttle.h"

/* What every tick reads comes first, and lies together. */
typedef struct fh_player {
    fh_match_pawn *pawn;
    struct fh_connection *connection; /* NULL during the grace period */
    fh_session *session;              /* that connection's while it has the level, or else NULL */
    fh_player_counts counts;
    fh_throttle throttle;
    fh_external_history externals;
    fh_input_buffer inputs;

    fh_reliable_channel messages;
    double owed_bytes; /* of the game's traffic, not yet counted against the throttle */
    fh_tick counted_tick;
    int reliable_count, unreliable_count; /* of messages handed to the game in that tick */

    double dropped_at;
    bool is_leaving;
    fh_ticket ticket;
    fh_origin origin;
} fh_player;

/* With a pawn at the next spawn. NULL if there is no room, or no memory. */
fh_player *fh_player_create(fh_match *match, const char *name);
/* Adds its counts to the match's. NULL is fine. */
void fh_player_destroy(fh_match *match, fh_player *player);
fh_player *fh_player_find(const fh_match *match, fh_pawn_id id, fh_error *error);
fh_player *fh_player_with_ticket(const fh_match *match, const fh_ticket *ticket);

/* Tells the log and the game. */
void fh_player_announce(const fh_match *match, const fh_player *player, fh_presence presence,
                        fh_reason reason);
/* For good: its pawn is removed. */
void fh_player_leave(fh_match *match, fh_player *player, fh_reason reason);

void fh_player_counts_add(fh_player_counts *sum, const fh_player_counts *counts);

#endif

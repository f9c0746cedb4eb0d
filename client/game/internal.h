/* The client's data for a game, and what these files do for each other. */
#ifndef FH_CLIENT_GAME_INTERNAL_H
#define FH_CLIENT_GAME_INTERNAL_H

#include "client/game/hooks.h"
#include "proto/game/reliable_channel.h"
#include "proto/game/wire.h"

#include <foothold/game_client.h>

typedef struct fh_replica fh_replica;

typedef struct fh_replica_slot {
    fh_replica *replica; /* NULL once it has been drawn to its end */
    fh_object_id ended;  /* so that the repeats of a removal do not bring it back */
} fh_replica_slot;

/* Starts afresh with each match. */
typedef struct fh_replicas {
    fh_list all;       /* of pointers, in order of arrival */
    fh_list slots;     /* of fh_replica_slot */
    uint64_t sequence; /* of the newest datagram, or 0 */
    uint16_t earlier;  /* as in an ack */
    bool ack_due;
} fh_replicas;

typedef struct fh_aims {
    bool is_noted, is_used; /* a note serves every input of the next update that makes any */
    fh_command noted_input;
    fh_aim_report noted;
    double local, remote; /* its two moments, as the clocks count */
    int32_t press_counts[FH_MAX_INPUT_WORDS];

    fh_aim_report open[FH_AIMS_A_DATAGRAM]; /* not yet acknowledged, oldest first */
    int open_count;
    fh_tick sent_at_head;
    fh_list pawns; /* scratch */
} fh_aims;

typedef struct fh_client_game {
    fh_catalog catalog;
    fh_replicas replicas;
    fh_reliable_channel channel;
    fh_aims aims;
    fh_game_stats stats;
} fh_client_game;

/* replicas.c */
bool fh_replicas_read(fh_client *client, fh_stream *stream);
/* Brings them to the view's moment, tells the game what came and went, and sends an ack. */
void fh_replicas_update(fh_client *client);
void fh_replicas_clear(fh_client *client, bool tell);

/* aims.c */
void fh_aims_send(fh_client *client);

#endif

/* The client's copies of the server's objects, drawn at the same moment as the other pawns. */
#ifndef FH_INTERPOLATION_REPLICAS_H
#define FH_INTERPOLATION_REPLICAS_H

#include "client/connection/replication.h"
#include "proto/game/wire.h"

typedef struct fh_replicas {
    const fh_client_def *def;
    const fh_catalog *catalog;
    fh_game_stats *stats;
    fh_client *client; /* with the next, only for callbacks */
    void *game_state;
    /* For each event of an object, once, as it arrives. `owner` is 0 unless it is the player's. */
    void (*on_event)(fh_client *client, fh_pawn_id owner, const fh_timed_event *timed);

    fh_pawn_id pawn;   /* the player's, which owns some */
    fh_list all;       /* of pointers, in order of arrival */
    fh_list slots;     /* by an object's slot */
    uint64_t sequence; /* of the newest datagram, or 0 */
    uint16_t earlier;  /* as in an ack */
    bool ack_due;
} fh_replicas;

/* False if it is malformed. `replication` is NULL between two matches. */
bool fh_replicas_read(fh_replicas *replicas, const fh_replication *replication, fh_stream *stream);
void fh_replicas_send_ack(fh_replicas *replicas, fh_session *session);
/* Brings them to the remote clock's `now`, and tells the game what came and went. */
void fh_replicas_advance(fh_replicas *replicas, double now);
/* Counts an object's coming or going, and tells the game. */
void fh_replicas_tell(fh_replicas *replicas, const fh_object *object, fh_object_news news);
/* With `notify`, the game hears of each as out of view. */
void fh_replicas_clear(fh_replicas *replicas, bool notify);

int fh_replicas_list(const fh_replicas *replicas, const fh_object_type *type, fh_object *objects,
                     int capacity);
bool fh_replicas_find(const fh_replicas *replicas, fh_object_id id, fh_object *object);

#endif

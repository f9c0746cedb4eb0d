/* The link to a server: dialling, sealed messages, pings, and dialling again when it falls silent.
 * What the messages mean is left to its owner. */
#ifndef FH_CLIENT_CONNECTION_H
#define FH_CLIENT_CONNECTION_H

#include "client/connection/estimate.h"
#include "client/connection/mtu_probe.h"
#include "proto/message/protocol.h"
#include "proto/session/session.h"

#include <foothold/client.h>

/* Until it plays, what it is waiting for. A new level goes back to LEVEL, and a new attempt to
 * ANSWER. */
typedef enum fh_client_connection_stage {
    FH_STAGE_ANSWER,
    FH_STAGE_CHALLENGE,
    FH_STAGE_OFFER,
    FH_STAGE_LEVEL,
    FH_STAGE_CHANGES,
    FH_STAGE_SNAPSHOT,
    FH_STAGE_PLAYING,
    FH_STAGE_CLOSED
} fh_client_connection_stage;

typedef struct fh_client_connection {
    const fh_client_def *def;
    fh_client_stats *stats;
    /* Both are false for what is malformed, or has no place at this stage. */
    bool (*read_control)(void *user, const fh_control *control);
    bool (*read_datagram)(void *user, fh_datagram_kind kind, fh_stream *stream);
    void *user;

    fh_transport transport;
    fh_session session; /* its host is NULL between two attempts */
    fh_greeting greeting;
    fh_client_connection_stage stage;
    fh_link_estimate link;
    fh_mtu_probe mtu_probe;
    bool small_datagrams; /* for good, once large ones were found to vanish */
    double now, frame_seconds;
    double pinged_at;           /* inputs that bring back timing count as pings */
    double silence, since_dial; /* seconds, not counting the client's own hitches */
    bool was_answered, has_played, is_reconnecting;
    fh_reason retry_reason; /* the last refusal that was worth another attempt */
    fh_reason reason;       /* why it closed */
    fh_error detail;        /* adds to the reason */
    fh_client_phase described;
    char status[768];
    uint8_t *opened; /* scratch, of FH_MAX_RELIABLE_BYTES */
} fh_client_connection;

/* Set the first five members and the transport beforehand. */
bool fh_client_connection_dial(fh_client_connection *connection, fh_error *error);
/* Ends this attempt; another follows. */
void fh_client_connection_hang_up(fh_client_connection *connection, fh_reason reason);
/* For good. `detail` may say more. */
void fh_client_connection_close(fh_client_connection *connection, fh_reason reason);

/* Lets `seconds` pass, and reads all that has arrived. `time` is on the transport's clock. */
void fh_client_connection_receive(fh_client_connection *connection, double time, double seconds);
void fh_client_connection_send_control(fh_client_connection *connection, fh_control control);
/* A new snapshot has come, and the client is predicting. */
void fh_client_connection_note_snapshot(fh_client_connection *connection);
/* Ends an update: sends what is queued, and brings `status` up to date. */
void fh_client_connection_flush(fh_client_connection *connection);
fh_client_phase fh_client_connection_phase(const fh_client_connection *connection);

static inline bool fh_client_connection_in_match(const fh_client_connection *connection) {
    return connection->stage == FH_STAGE_SNAPSHOT || connection->stage == FH_STAGE_PLAYING;
}

#endif

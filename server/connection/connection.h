/* The server's socket and its connections. Each goes through the handshake, downloads the level and
 * then plays, and is closed with a reason if it falls silent or stalls on the way. */
#ifndef FH_CONNECTION_CONNECTION_H
#define FH_CONNECTION_CONNECTION_H

#include "server/connection/player.h"

typedef enum fh_connection_stage {
    FH_CONNECTION_VACANT,
    FH_CONNECTION_HELLO,
    FH_CONNECTION_QUEUED, /* for its challenge */
    FH_CONNECTION_PROOF,
    FH_CONNECTION_QUERIED,  /* it came only to ask */
    FH_CONNECTION_DOWNLOAD, /* from here on it is admitted, and counts against max_players */
    FH_CONNECTION_LOADING,
    FH_CONNECTION_PLAYING
} fh_connection_stage;

typedef struct fh_connection {
    fh_connection_stage stage;
    fh_player *player; /* NULL until it has the level, unless it resumes */
    fh_session session;
    fh_origin origin;
    uint64_t address; /* a hash of the origin's host */
    fh_offer_key offer_key;
    char name[FH_MAX_PLAYER_NAME_BYTES + 1];
    fh_ticket ticket;
    double heard_at, progressed_at;
    double challenged_at, handshake_rtt;
    fh_token_bucket datagrams, controls;
    size_t level_sent;
    uint32_t revision_sent;
    bool has_played;
} fh_connection;

typedef struct fh_listener {
    fh_match *match;
    fh_transport transport;
    void *host;
    char address[64];
    int port;
    fh_connection *connections; /* by peer */
    int capacity;
    double next_expiry; /* no grace period ends before this */
} fh_listener;

bool fh_listener_open(fh_listener *listener, fh_match *match, fh_error *error);
/* Tells every client that the server is shutting down. A zeroed one is fine. */
void fh_listener_close(fh_listener *listener);
/* Removes the players whose grace period has ended. */
void fh_listener_expire_players(fh_listener *listener);

/* Whether a player whose connection ends so may come back to its pawn. */
static inline bool fh_reason_keeps_pawn(fh_reason reason) {
    return reason == FH_REASON_TIMED_OUT || reason == FH_REASON_REPLACED ||
           reason == FH_REASON_TOO_SLOW || reason == FH_REASON_FORGED;
}

/* Just before it is closed for `reason`: gives the client more words, if `detail` has any. */
void fh_connection_explain(fh_connection *connection, fh_reason reason, const char *detail);
/* Ends it, and tells the client why. */
void fh_connection_close(fh_listener *listener, fh_connection *connection, fh_reason reason);
/* The client has ended it, or the transport has. */
void fh_connection_lost(fh_listener *listener, fh_connection *connection,
                        const fh_net_event *event);
/* Closes it if it has been silent, or has not got further with joining, for too long. */
void fh_connection_check_timeouts(fh_listener *listener, fh_connection *connection);
/* Reliably. If that fails, the connection is closed. */
bool fh_connection_send(fh_listener *listener, fh_connection *connection,
                        const fh_control *control);
/* The client has the level: it gets a new pawn, or goes on with the one that it has. It is closed
 * if there is no room, and the game may kick it at once. */
void fh_connection_play(fh_listener *listener, fh_connection *connection);

#endif

/* What a server and a client say about the connection between them. */
#ifndef FOOTHOLD_SESSION_H
#define FOOTHOLD_SESSION_H

#include <foothold/keys.h>
#include <foothold/transport.h>

FH_BEGIN_C

#define FH_MAX_PLAYER_NAME_BYTES 31
#define FH_MAX_SERVER_NAME_BYTES 63
#define FH_MAX_REASON_DETAIL_BYTES 255

/* Why a connection was refused or has ended. The numbers go on the wire, so they never change. */
typedef enum fh_reason {
    FH_REASON_NONE,
    FH_REASON_LEFT,
    FH_REASON_NO_ANSWER,
    FH_REASON_TIMED_OUT,
    FH_REASON_SHUTDOWN,
    FH_REASON_KICKED,
    FH_REASON_FULL,
    FH_REASON_PROTOCOL,
    FH_REASON_GAME_VERSION,
    FH_REASON_TYPES,
    FH_REASON_SIMULATION,
    FH_REASON_BAD_LEVEL,
    FH_REASON_BAD_MESSAGE,
    FH_REASON_REPLACED,
    FH_REASON_TOO_SLOW,
    FH_REASON_FAILURE,
    FH_REASON_BANNED,
    FH_REASON_DRAINING,
    FH_REASON_IDENTITY,
    FH_REASON_PASSWORD_NEEDED,
    FH_REASON_WRONG_PASSWORD,
    FH_REASON_TOKEN_NEEDED,
    FH_REASON_BAD_TOKEN,
    FH_REASON_TOKEN_EXPIRED,
    FH_REASON_TOKEN_USED,
    FH_REASON_TOKEN_TOO_OLD,
    FH_REASON_ADDRESS_FULL,
    FH_REASON_RATE_LIMITED,
    FH_REASON_BUSY,
    FH_REASON_FLOODING,
    FH_REASON_FORGED
} fh_reason;

/* No reason will reach this. The name of a number that is no reason is "none". */
#define FH_REASON_LIMIT 64

/* For logs and metrics, such as "server_full". */
FH_API const char *fh_reason_name(fh_reason reason);
/* For people, such as "the server is full". */
FH_API const char *fh_reason_text(fh_reason reason);

/* The secret that gets a player's pawn back after a drop, with no password or token. The client
 * makes it up, and never sends it. All zero is no ticket. */
typedef struct fh_ticket {
    uint8_t secret[16];
} fh_ticket;

FH_END_C
#endif

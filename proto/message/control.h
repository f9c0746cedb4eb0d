/* The reliable messages: joining, the level, and changes to the world. */
#ifndef FH_MESSAGE_CONTROL_H
#define FH_MESSAGE_CONTROL_H

#include "proto/crypto/handshake.h"
#include "shared/base/bytes.h"
#include "shared/base/limits.h"

#include <foothold/session.h>

enum { FH_PROTOCOL_MAGIC = 0x46484C44, FH_PROTOCOL_VERSION = 2 };

/* Ticks stay below twice this, so sums and differences of them cannot overflow. */
#define FH_MAX_START_TICK (UINT64_C(1) << 61)

typedef enum fh_control_kind {
    FH_CONTROL_HELLO,     /* to the server; it starts alike in every version of the protocol */
    FH_CONTROL_CHALLENGE, /* to the client, and the last that is not sealed */
    FH_CONTROL_PROOF,     /* to the server */
    FH_CONTROL_QUERY,     /* to the server, in place of a proof */
    FH_CONTROL_ABOUT,     /* the answer to that */
    FH_CONTROL_MANIFEST,  /* to a client that is about to be refused */
    FH_CONTROL_LEVEL,     /* to the client, like the next three */
    FH_CONTROL_CHUNK,
    FH_CONTROL_CHANGE,
    FH_CONTROL_COMPLETE,
    FH_CONTROL_READY, /* to the server */
    FH_CONTROL_GAME,  /* a batch of a game's messages, either way */
    FH_CONTROL_KICK   /* to the client, ahead of a hang-up that has more to say than its reason */
} fh_control_kind;

typedef struct fh_fingerprint {
    char game_version[FH_MAX_GAME_VERSION_BYTES + 1];
    uint64_t types, simulation;
} fh_fingerprint;

typedef struct fh_level_offer {
    uint8_t epoch; /* counts the server's levels */
    uint64_t hash;
    size_t size; /* 0 if the client holds it already */
    int tick_rate, snapshot_rate;
    fh_tick start_tick; /* when the server's clock read zero */
} fh_level_offer;

typedef struct fh_proof {
    fh_ticket ticket;   /* as this server knows it */
    fh_digest password; /* zero for none */
    fh_token token;
    char name[FH_MAX_PLAYER_NAME_BYTES + 1];
    fh_fingerprint fingerprint;
    uint64_t level_held; /* a level's hash, or 0 */
} fh_proof;

typedef struct fh_about {
    char name[FH_MAX_SERVER_NAME_BYTES + 1];
    char level[FH_MAX_LABEL_BYTES + 1];
    char game_version[FH_MAX_GAME_VERSION_BYTES + 1];
    int players, max_players, tick_rate;
} fh_about;

typedef struct fh_kick {
    fh_reason reason;
    char detail[FH_MAX_REASON_DETAIL_BYTES + 1];
} fh_kick;

/* Only the members that its kind names are used. */
typedef struct fh_control {
    fh_control_kind kind;
    uint64_t protocol;      /* hello */
    fh_offer_key offer_key; /* hello */
    fh_challenge challenge;
    fh_proof proof;
    fh_about about;
    fh_level_offer level; /* level */
    uint8_t epoch;        /* ready */
    const uint8_t *bytes; /* manifest, chunk, change and game; not copied */
    size_t size;
    fh_kick kick;
} fh_control;

void fh_control_write(fh_byte_writer *writer, const fh_control *control);
bool fh_control_read(const uint8_t *bytes, size_t size, fh_control *control);

/* Never 0. */
uint64_t fh_level_hash(const uint8_t *bytes, size_t size);

#endif

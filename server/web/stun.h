/* The server's side of ICE-lite (RFC 8445): it answers a browser's checks, and makes none. A
 * password follows from its username fragment and a secret, so neither costs the server memory. */
#ifndef FH_WEB_STUN_H
#define FH_WEB_STUN_H

#include "proto/transport/address.h"

enum { FH_UFRAG_LENGTH = 16, FH_ICE_PASSWORD_LENGTH = 32, FH_STUN_ANSWER_BYTES = 64 };

typedef struct fh_ice_secret {
    uint8_t bytes[32];
} fh_ice_secret;

typedef struct fh_ice_credentials {
    char ufrag[FH_UFRAG_LENGTH + 1], password[FH_ICE_PASSWORD_LENGTH + 1];
} fh_ice_credentials;

/* A session is any number that stands for one peer connection of one browser. */
fh_ice_credentials fh_ice_credentials_of(const fh_ice_secret *secret, uint64_t session);

/* No datagram that this is true of makes sense to ENet. */
bool fh_is_stun(const uint8_t *bytes, size_t size);
/* False unless it is a binding request with the password of `session`. Any such request is larger
 * than its answer. */
bool fh_stun_answer(const fh_ice_secret *secret, ENetAddress from, const uint8_t *bytes,
                    size_t size, uint64_t *session, uint8_t answer[FH_STUN_ANSWER_BYTES]);

#endif

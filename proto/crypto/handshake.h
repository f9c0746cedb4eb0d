/* How two ends agree on fresh keys, and how each shows who it is. docs/security.md has the steps.
 */
#ifndef FH_CRYPTO_HANDSHAKE_H
#define FH_CRYPTO_HANDSHAKE_H

#include "proto/crypto/keys.h"
#include "proto/crypto/seal.h"

#include <foothold/session.h>

typedef enum fh_lock { FH_LOCK_OPEN, FH_LOCK_PASSWORD, FH_LOCK_TOKEN } fh_lock;

/* A public key that serves one connection. */
typedef struct fh_offer_key {
    uint8_t bytes[32];
} fh_offer_key;

typedef struct fh_digest {
    uint8_t bytes[32];
} fh_digest;

typedef struct fh_challenge {
    fh_offer_key key;
    fh_identity identity;
    fh_lock lock;
    fh_signature signature;
} fh_challenge;

typedef struct fh_agreement {
    fh_session_key send, receive;
    fh_digest transcript; /* of all that was said in the clear */
} fh_agreement;

/* The client's half, from its hello until the challenge. */
typedef struct fh_greeting {
    fh_offer_key key;
    uint8_t secret[32];
} fh_greeting;

fh_greeting fh_handshake_greet(void);
/* False if the client's key is one that would give no secret. */
bool fh_handshake_answer(const fh_signer *server, fh_lock lock, fh_offer_key client,
                         fh_challenge *challenge, fh_agreement *agreement);
/* False unless the challenge's identity signed it for this very greeting, which it wipes. */
bool fh_handshake_finish(fh_greeting *greeting, const fh_challenge *challenge,
                         fh_agreement *agreement);

/* Slow on purpose: about a tenth of a second, in 64 MiB. */
bool fh_password_stretch(const char *password, fh_identity server, fh_digest *key, fh_error *error);
/* Good for one connection only. */
fh_digest fh_password_proof(const fh_digest *key, const fh_digest *transcript);
/* What one server knows a ticket as. It is of no use at any other. */
fh_ticket fh_ticket_for(const fh_ticket *ticket, fh_identity server);

#endif

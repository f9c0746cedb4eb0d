/* Who may join: the server's key, and its password or the tokens that it has yet to see. */
#ifndef FH_CONNECTION_AUTH_H
#define FH_CONNECTION_AUTH_H

#include "proto/crypto/token.h"
#include "proto/message/control.h"

typedef struct fh_used_token {
    uint8_t id[FH_TOKEN_ID_BYTES];
    int64_t issued_at;
    fh_ticket holder;
    bool may_retry; /* its holder has had no pawn for it yet */
} fh_used_token;

/* Times are seconds since 1970. */
typedef struct fh_auth {
    fh_signer signer;
    fh_lock lock;
    fh_digest password_key;
    fh_identity issuer;
    bool accepts_earlier;
    int64_t started_at;

    fh_used_token *used; /* a ring */
    uint64_t used_count;
    int64_t forgotten_until; /* a token issued before this may have left the ring */
} fh_auth;

/* A zero key means a fresh one. */
bool fh_auth_init(fh_auth *auth, const fh_secret_key *key, int64_t now, fh_error *error);
void fh_auth_free(fh_auth *auth);
bool fh_auth_set_access(fh_auth *auth, const fh_access *access, fh_error *error);

/* Why the proof does not let its sender in, or FH_REASON_NONE. `terms` are zero without a token. */
fh_reason fh_auth_check(const fh_auth *auth, const fh_proof *proof, const fh_digest *transcript,
                        int64_t now, fh_token_terms *terms);
/* From now on only `holder` can show the token again, to finish a join that broke off... */
void fh_auth_claim(fh_auth *auth, const fh_token_terms *terms, const fh_ticket *holder);
/* ...and from now on nobody can. */
void fh_auth_use_up(fh_auth *auth, const fh_ticket *holder);

#endif

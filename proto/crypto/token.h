/* What a join token says. docs/security.md has its layout. */
#ifndef FH_CRYPTO_TOKEN_H
#define FH_CRYPTO_TOKEN_H

#include "proto/crypto/keys.h"

#include <foothold/session.h>

enum { FH_TOKEN_ID_BYTES = 16, FH_MAX_SIGNED_TOKEN_BYTES = 256 };

typedef struct fh_token_terms {
    uint8_t id[FH_TOKEN_ID_BYTES];
    fh_identity server;
    int64_t issued_at, expires_at;
    char account[FH_MAX_ACCOUNT_BYTES + 1];
    char name[FH_MAX_PLAYER_NAME_BYTES + 1];

    uint8_t signed_bytes[FH_MAX_SIGNED_TOKEN_BYTES];
    size_t signed_size;
    fh_signature signature;
} fh_token_terms;

/* It checks only the form: believe the terms once fh_token_is_from holds. */
bool fh_token_read(const char *text, fh_token_terms *terms, fh_error *error);
bool fh_token_is_from(const fh_token_terms *terms, fh_identity issuer);
/* The token as one word, without what a file may have around it. */
fh_token fh_token_text(const fh_token_terms *terms);

#endif

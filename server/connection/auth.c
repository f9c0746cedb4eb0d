#include "server/connection/auth.h"

#include "shared/base/report.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>

bool fh_auth_init(fh_auth *auth, const fh_secret_key *key, int64_t now, fh_error *error) {
    fh_secret_key own = *key;
    if (!fh_crypto_start(error) ||
        (sodium_is_zero(own.bytes, sizeof own) && !fh_secret_key_make(&own, error))) {
        return false;
    }
    *auth = (fh_auth){.signer = fh_signer_of(&own), .started_at = now};
    sodium_memzero(&own, sizeof own);
    return true;
}

void fh_auth_free(fh_auth *auth) {
    free(auth->used);
    sodium_memzero(auth, sizeof *auth);
}

bool fh_auth_set_access(fh_auth *auth, const fh_access *access, fh_error *error) {
    bool wants_token = fh_identity_is_set(access->token_issuer);
    if (access->password && wants_token) {
        return fh_fail(error, FH_ERROR_INVALID,
                       "a server asks for a password or a token, not both");
    }
    if (access->password &&
        (!*access->password || strlen(access->password) > FH_MAX_PASSWORD_BYTES)) {
        return fh_fail(error, FH_ERROR_INVALID, "a password has from 1 to %d bytes",
                       FH_MAX_PASSWORD_BYTES);
    }
    fh_digest key = {0};
    if (access->password &&
        !fh_password_stretch(access->password, auth->signer.identity, &key, error)) {
        return false;
    }
    if (wants_token && !auth->used) {
        auth->used = calloc(FH_MAX_USED_TOKENS, sizeof *auth->used);
        if (!auth->used) {
            return fh_fail_memory(error);
        }
    }
    auth->lock = access->password ? FH_LOCK_PASSWORD : FH_LOCK_OPEN;
    auth->lock = wants_token ? FH_LOCK_TOKEN : auth->lock;
    auth->password_key = key;
    auth->issuer = access->token_issuer;
    auth->accepts_earlier = access->accept_earlier_tokens;
    sodium_memzero(&key, sizeof key);
    return true;
}

static fh_used_token *end_of_used(const fh_auth *auth) {
    return auth->used + (auth->used_count < FH_MAX_USED_TOKENS ? auth->used_count
                                                               : (uint64_t)FH_MAX_USED_TOKENS);
}

static const fh_used_token *find_used(const fh_auth *auth, const fh_token_terms *terms) {
    for (const fh_used_token *used = auth->used; used < end_of_used(auth); used++) {
        if (memcmp(used->id, terms->id, sizeof used->id) == 0) {
            return used;
        }
    }
    return NULL;
}

static bool is_held_by(const fh_used_token *used, const fh_ticket *holder) {
    return used->may_retry && sodium_memcmp(&used->holder, holder, sizeof *holder) == 0;
}

static fh_reason check_token(const fh_auth *auth, const fh_proof *proof, int64_t now,
                             fh_token_terms *terms) {
    if (!*proof->token.text) {
        return FH_REASON_TOKEN_NEEDED;
    }
    if (!fh_token_read(proof->token.text, terms, NULL) || !fh_token_is_from(terms, auth->issuer) ||
        (fh_identity_is_set(terms->server) &&
         !fh_identity_equal(terms->server, auth->signer.identity))) {
        return FH_REASON_BAD_TOKEN;
    }
    if (now >= terms->expires_at || terms->issued_at > now + FH_TOKEN_SKEW_SECONDS) {
        return FH_REASON_TOKEN_EXPIRED;
    }
    const fh_used_token *used = find_used(auth, terms);
    if (used) {
        return is_held_by(used, &proof->ticket) ? FH_REASON_NONE : FH_REASON_TOKEN_USED;
    }
    bool is_earlier = terms->issued_at < auth->started_at && !auth->accepts_earlier;
    return is_earlier || terms->issued_at < auth->forgotten_until ? FH_REASON_TOKEN_TOO_OLD
                                                                  : FH_REASON_NONE;
}

static fh_reason check_password(const fh_auth *auth, const fh_proof *proof,
                                const fh_digest *transcript) {
    if (sodium_is_zero(proof->password.bytes, sizeof proof->password)) {
        return FH_REASON_PASSWORD_NEEDED;
    }
    fh_digest right = fh_password_proof(&auth->password_key, transcript);
    return sodium_memcmp(&right, &proof->password, sizeof right) == 0 ? FH_REASON_NONE
                                                                      : FH_REASON_WRONG_PASSWORD;
}

fh_reason fh_auth_check(const fh_auth *auth, const fh_proof *proof, const fh_digest *transcript,
                        int64_t now, fh_token_terms *terms) {
    *terms = (fh_token_terms){0};
    if (auth->lock == FH_LOCK_TOKEN) {
        return check_token(auth, proof, now, terms);
    }
    return auth->lock == FH_LOCK_PASSWORD ? check_password(auth, proof, transcript)
                                          : FH_REASON_NONE;
}

void fh_auth_claim(fh_auth *auth, const fh_token_terms *terms, const fh_ticket *holder) {
    if (terms->signed_size == 0 || find_used(auth, terms)) {
        return;
    }
    fh_used_token *used = &auth->used[auth->used_count % FH_MAX_USED_TOKENS];
    if (auth->used_count++ >= FH_MAX_USED_TOKENS && used->issued_at >= auth->forgotten_until) {
        auth->forgotten_until = used->issued_at + 1;
    }
    *used = (fh_used_token){.issued_at = terms->issued_at, .holder = *holder, .may_retry = true};
    memcpy(used->id, terms->id, sizeof used->id);
}

void fh_auth_use_up(fh_auth *auth, const fh_ticket *holder) {
    for (fh_used_token *used = auth->used; used && used < end_of_used(auth); used++) {
        used->may_retry &= !is_held_by(used, holder);
    }
}

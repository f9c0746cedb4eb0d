#include "server/gate.h"

#include "shared/base/report.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>

bool fh_gate_init(fh_gate *gate, const fh_secret_key *key, int64_t now, fh_error *error) {
    fh_secret_key own = *key;
    if (!fh_crypto_start(error) ||
        (sodium_is_zero(own.bytes, sizeof own) && !fh_secret_key_make(&own, error))) {
        return false;
    }
    *gate = (fh_gate){.signer = fh_signer_of(&own), .started_at = now};
    sodium_memzero(&own, sizeof own);
    return true;
}

void fh_gate_free(fh_gate *gate) {
    free(gate->used);
    sodium_memzero(gate, sizeof *gate);
}

bool fh_gate_set_access(fh_gate *gate, const fh_access *access, fh_error *error) {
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
        !fh_password_stretch(access->password, gate->signer.identity, &key, error)) {
        return false;
    }
    if (wants_token && !gate->used) {
        gate->used = calloc(FH_MAX_USED_TOKENS, sizeof *gate->used);
        if (!gate->used) {
            return fh_fail_memory(error);
        }
    }
    gate->lock = access->password ? FH_LOCK_PASSWORD : FH_LOCK_OPEN;
    gate->lock = wants_token ? FH_LOCK_TOKEN : gate->lock;
    gate->password_key = key;
    gate->issuer = access->token_issuer;
    gate->accepts_earlier = access->accept_earlier_tokens;
    sodium_memzero(&key, sizeof key);
    return true;
}

static fh_used_token *end_of_used(const fh_gate *gate) {
    return gate->used + (gate->used_count < FH_MAX_USED_TOKENS ? gate->used_count
                                                               : (uint64_t)FH_MAX_USED_TOKENS);
}

static const fh_used_token *find_used(const fh_gate *gate, const fh_token_terms *terms) {
    for (const fh_used_token *used = gate->used; used < end_of_used(gate); used++) {
        if (memcmp(used->id, terms->id, sizeof used->id) == 0) {
            return used;
        }
    }
    return NULL;
}

static bool is_held_by(const fh_used_token *used, const fh_ticket *holder) {
    return used->may_retry && sodium_memcmp(&used->holder, holder, sizeof *holder) == 0;
}

static fh_reason check_token(const fh_gate *gate, const fh_proof *proof, int64_t now,
                             fh_token_terms *terms) {
    if (!*proof->token.text) {
        return FH_REASON_TOKEN_NEEDED;
    }
    if (!fh_token_read(proof->token.text, terms, NULL) || !fh_token_is_from(terms, gate->issuer) ||
        (fh_identity_is_set(terms->server) &&
         !fh_identity_equal(terms->server, gate->signer.identity))) {
        return FH_REASON_BAD_TOKEN;
    }
    if (now >= terms->expires_at || terms->issued_at > now + FH_TOKEN_SKEW_SECONDS) {
        return FH_REASON_TOKEN_EXPIRED;
    }
    const fh_used_token *used = find_used(gate, terms);
    if (used) {
        return is_held_by(used, &proof->ticket) ? FH_REASON_NONE : FH_REASON_TOKEN_USED;
    }
    bool is_earlier = terms->issued_at < gate->started_at && !gate->accepts_earlier;
    return is_earlier || terms->issued_at < gate->forgotten_until ? FH_REASON_TOKEN_TOO_OLD
                                                                  : FH_REASON_NONE;
}

static fh_reason check_password(const fh_gate *gate, const fh_proof *proof,
                                const fh_digest *transcript) {
    if (sodium_is_zero(proof->password.bytes, sizeof proof->password)) {
        return FH_REASON_PASSWORD_NEEDED;
    }
    fh_digest right = fh_password_proof(&gate->password_key, transcript);
    return sodium_memcmp(&right, &proof->password, sizeof right) == 0 ? FH_REASON_NONE
                                                                      : FH_REASON_WRONG_PASSWORD;
}

fh_reason fh_gate_check(const fh_gate *gate, const fh_proof *proof, const fh_digest *transcript,
                        int64_t now, fh_token_terms *terms) {
    *terms = (fh_token_terms){0};
    if (gate->lock == FH_LOCK_TOKEN) {
        return check_token(gate, proof, now, terms);
    }
    return gate->lock == FH_LOCK_PASSWORD ? check_password(gate, proof, transcript)
                                          : FH_REASON_NONE;
}

void fh_gate_spend(fh_gate *gate, const fh_token_terms *terms, const fh_ticket *holder) {
    if (terms->signed_size == 0 || find_used(gate, terms)) {
        return;
    }
    fh_used_token *used = &gate->used[gate->used_count % FH_MAX_USED_TOKENS];
    if (gate->used_count++ >= FH_MAX_USED_TOKENS && used->issued_at >= gate->forgotten_until) {
        gate->forgotten_until = used->issued_at + 1;
    }
    *used = (fh_used_token){.issued_at = terms->issued_at, .holder = *holder, .may_retry = true};
    memcpy(used->id, terms->id, sizeof used->id);
}

void fh_gate_seat(fh_gate *gate, const fh_ticket *holder) {
    for (fh_used_token *used = gate->used; used && used < end_of_used(gate); used++) {
        used->may_retry &= !is_held_by(used, holder);
    }
}

#include "proto/crypto/token.h"

#include "platform/platform.h"
#include "shared/base/bytes.h"
#include "shared/base/limits.h"
#include "shared/base/report.h"
#include "shared/base/utf8.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>

/* Signed before the terms, so that no other signature of the same key can pass for a token. */
static const char purpose[] = "foothold token 1";
static const int64_t end_of_time = INT64_C(1) << 40;

enum { MAX_TERMS_BYTES = FH_MAX_SIGNED_TOKEN_BYTES - sizeof purpose };

fh_token_def fh_token_defaults(void) {
    return (fh_token_def){.lifetime_seconds = 300};
}

static bool check_text(const char *what, const char *text, size_t limit, fh_error *error) {
    if (text && strlen(text) > limit) {
        return fh_fail(error, FH_ERROR_LIMIT, "a token's %s has %zu bytes at most", what, limit);
    }
    return !text || fh_is_utf8(text) ||
           fh_fail(error, FH_ERROR_INVALID, "a token's %s must be UTF-8", what);
}

static bool check_def(const fh_token_def *def, const fh_secret_key *issuer, fh_error *error) {
    if (sodium_is_zero(issuer->bytes, sizeof issuer->bytes)) {
        return fh_fail(error, FH_ERROR_INVALID, "a token needs a secret key to sign it");
    }
    if (def->lifetime_seconds < 1 || def->lifetime_seconds > FH_MAX_TOKEN_SECONDS) {
        return fh_fail(error, FH_ERROR_LIMIT, "a token lasts from 1 to %d seconds, not %d",
                       FH_MAX_TOKEN_SECONDS, def->lifetime_seconds);
    }
    if (def->issued_at < 0 || def->issued_at > end_of_time) {
        return fh_fail(error, FH_ERROR_INVALID, "issued_at must be seconds since 1970");
    }
    return check_text("account", def->account, FH_MAX_ACCOUNT_BYTES, error) &&
           check_text("name", def->name, FH_MAX_PLAYER_NAME_BYTES, error);
}

fh_token fh_token_text(const fh_token_terms *terms) {
    uint8_t bytes[MAX_TERMS_BYTES + sizeof(fh_signature)];
    size_t size = terms->signed_size - sizeof purpose;
    memcpy(bytes, terms->signed_bytes + sizeof purpose, size);
    memcpy(bytes + size, &terms->signature, sizeof terms->signature);
    fh_token token = {0};
    fh_armour(FH_ARMOUR_TOKEN, bytes, size + sizeof terms->signature, token.text,
              sizeof token.text);
    return token;
}

bool fh_token_make(const fh_token_def *def, const fh_secret_key *issuer, fh_token *token,
                   fh_error *error) {
    if (!fh_crypto_start(error) || !check_def(def, issuer, error)) {
        return false;
    }
    fh_token_terms terms;
    randombytes_buf(terms.id, sizeof terms.id);
    fh_byte_writer writer = {0};
    fh_put_bytes(&writer, purpose, sizeof purpose);
    fh_put_bytes(&writer, terms.id, sizeof terms.id);
    fh_put_bytes(&writer, &def->server, sizeof def->server);
    fh_put_uint(&writer, (uint64_t)(def->issued_at ? def->issued_at : fh_calendar_now()));
    fh_put_uint(&writer, (uint64_t)def->lifetime_seconds);
    fh_put_text(&writer, def->account ? def->account : "");
    fh_put_text(&writer, def->name ? def->name : "");
    if (!writer.failed) {
        terms.signed_size = (size_t)writer.bytes.count;
        memcpy(terms.signed_bytes, writer.bytes.items, terms.signed_size);
        fh_signer signer = fh_signer_of(issuer);
        terms.signature = fh_sign(&signer, terms.signed_bytes, terms.signed_size);
        sodium_memzero(&signer, sizeof signer);
        *token = fh_token_text(&terms);
    }
    free(writer.bytes.items);
    return !writer.failed || fh_fail_memory(error);
}

bool fh_token_read(const char *text, fh_token_terms *terms, fh_error *error) {
    uint8_t bytes[MAX_TERMS_BYTES + sizeof(fh_signature)];
    size_t size =
        fh_unarmour(FH_ARMOUR_TOKEN, text, bytes, sizeof(fh_signature), sizeof bytes, error);
    if (size == 0) {
        return false;
    }
    size -= sizeof(fh_signature);
    *terms = (fh_token_terms){.signed_size = sizeof purpose + size};
    memcpy(terms->signed_bytes, purpose, sizeof purpose);
    memcpy(terms->signed_bytes + sizeof purpose, bytes, size);
    memcpy(&terms->signature, bytes + size, sizeof terms->signature);

    fh_byte_reader reader = {.at = bytes, .left = size};
    fh_get_bytes(&reader, terms->id, sizeof terms->id);
    fh_get_bytes(&reader, &terms->server, sizeof terms->server);
    terms->issued_at = (int64_t)fh_get_uint(&reader, (uint64_t)end_of_time);
    terms->expires_at = terms->issued_at + (int64_t)fh_get_uint(&reader, FH_MAX_TOKEN_SECONDS);
    fh_copy_text(&reader, terms->account, sizeof terms->account);
    fh_copy_text(&reader, terms->name, sizeof terms->name);
    return (!reader.failed && reader.left == 0) ||
           fh_fail(error, FH_ERROR_INVALID, "this is a token that is cut short or damaged");
}

bool fh_token_is_from(const fh_token_terms *terms, fh_identity issuer) {
    return fh_is_signed(issuer, &terms->signature, terms->signed_bytes, terms->signed_size);
}

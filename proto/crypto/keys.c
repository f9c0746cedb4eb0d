#include "proto/crypto/keys.h"

#include "shared/base/report.h"
#include "shared/base/utf8.h"

#include <sodium.h>
#include <stdio.h>
#include <string.h>

#define BLANKS " \t\r\n"

enum { PREFIX_BYTES = 5, ALPHABET = sodium_base64_VARIANT_URLSAFE_NO_PADDING };

static const struct {
    const char *prefix, *what;
} kinds[] = {
    [FH_ARMOUR_SECRET] = {"fhsec", "a secret key"},
    [FH_ARMOUR_IDENTITY] = {"fhpub", "an identity"},
    [FH_ARMOUR_TOKEN] = {"fhtok", "a token"},
};

bool fh_crypto_start(fh_error *error) {
    return sodium_init() >= 0 ||
           fh_fail(error, FH_ERROR_IO, "the system has no source of random numbers");
}

bool fh_secret_key_make(fh_secret_key *key, fh_error *error) {
    if (!fh_crypto_start(error)) {
        return false;
    }
    randombytes_buf(key->bytes, sizeof key->bytes);
    return true;
}

fh_signer fh_signer_of(const fh_secret_key *key) {
    fh_signer signer;
    (void)crypto_sign_seed_keypair(signer.identity.bytes, signer.secret, key->bytes);
    return signer;
}

fh_identity fh_identity_of(const fh_secret_key *key) {
    fh_signer signer = fh_signer_of(key);
    sodium_memzero(signer.secret, sizeof signer.secret);
    return signer.identity;
}

fh_signature fh_sign(const fh_signer *signer, const uint8_t *bytes, size_t size) {
    fh_signature signature;
    (void)crypto_sign_detached(signature.bytes, NULL, bytes, size, signer->secret);
    return signature;
}

bool fh_is_signed(fh_identity signer, const fh_signature *signature, const uint8_t *bytes,
                  size_t size) {
    return crypto_sign_verify_detached(signature->bytes, bytes, size, signer.bytes) == 0;
}

bool fh_identity_is_set(fh_identity identity) {
    return !sodium_is_zero(identity.bytes, sizeof identity.bytes);
}

bool fh_identity_equal(fh_identity a, fh_identity b) {
    return memcmp(a.bytes, b.bytes, sizeof a.bytes) == 0;
}

void fh_armour(fh_armour_kind kind, const uint8_t *bytes, size_t size, char *text,
               size_t capacity) {
    size_t head = (size_t)snprintf(text, capacity, "%s1.", kinds[kind].prefix);
    (void)sodium_bin2base64(text + head, capacity - head, bytes, size, ALPHABET);
}

static const char *next_word(const char *text) {
    for (text += strspn(text, BLANKS); *text == '#'; text += strspn(text, BLANKS)) {
        text += strcspn(text, "\r\n");
    }
    return text;
}

static bool check_head(fh_armour_kind kind, const char *word, fh_error *error) {
    const char *what = kinds[kind].what;
    for (int i = 0; i < FH_COUNT(kinds); i++) {
        if (strncmp(word, kinds[i].prefix, PREFIX_BYTES) != 0) {
            continue;
        }
        if (i != (int)kind) {
            return fh_fail(error, FH_ERROR_INVALID, "this is %s, not %s", kinds[i].what, what);
        }
        return strncmp(word + PREFIX_BYTES, "1.", 2) == 0 ||
               fh_fail(error, FH_ERROR_INVALID,
                       "this is %s of another version, and this build reads version 1", what);
    }
    return fh_fail(error, FH_ERROR_INVALID, "this is not %s, which starts with \"%s1.\"", what,
                   kinds[kind].prefix);
}

size_t fh_unarmour(fh_armour_kind kind, const char *text, uint8_t *bytes, size_t min, size_t max,
                   fh_error *error) {
    const char *word = next_word(text + fh_bom_length(text, strlen(text)));
    if (!check_head(kind, word, error)) {
        return 0;
    }
    word += PREFIX_BYTES + 2;
    size_t length = strcspn(word, BLANKS);
    size_t size = 0;
    /* libsodium 1.0.18 reads any byte above ASCII as a digit. */
    bool is_ascii = true;
    for (size_t i = 0; i < length; i++) {
        is_ascii &= (uint8_t)word[i] < 0x80;
    }
    if (!is_ascii ||
        sodium_base642bin(bytes, max, word, length, NULL, &size, NULL, ALPHABET) != 0 ||
        size < min) {
        fh_error_set(error, FH_ERROR_INVALID, "this is %s that is cut short or damaged",
                     kinds[kind].what);
        return 0;
    }
    if (*next_word(word + length)) {
        fh_error_set(error, FH_ERROR_INVALID, "there is more here than %s", kinds[kind].what);
        return 0;
    }
    return size;
}

fh_key_text fh_secret_key_text(const fh_secret_key *key) {
    fh_key_text out = {0};
    fh_armour(FH_ARMOUR_SECRET, key->bytes, sizeof key->bytes, out.text, sizeof out.text);
    return out;
}

fh_key_text fh_identity_text(fh_identity identity) {
    fh_key_text out = {0};
    fh_armour(FH_ARMOUR_IDENTITY, identity.bytes, sizeof identity.bytes, out.text, sizeof out.text);
    return out;
}

/* All zero would be taken for no key, and would quietly turn a check off. */
static bool parse_key(fh_armour_kind kind, const char *text, uint8_t *key, fh_error *error) {
    uint8_t bytes[sizeof(fh_identity)];
    bool is_valid = fh_unarmour(kind, text, bytes, sizeof bytes, sizeof bytes, error) > 0 &&
                    (!sodium_is_zero(bytes, sizeof bytes) ||
                     fh_fail(error, FH_ERROR_INVALID, "%s cannot be all zero", kinds[kind].what));
    if (is_valid) {
        memcpy(key, bytes, sizeof bytes);
    }
    sodium_memzero(bytes, sizeof bytes);
    return is_valid;
}

bool fh_secret_key_parse(const char *text, fh_secret_key *key, fh_error *error) {
    return parse_key(FH_ARMOUR_SECRET, text, key->bytes, error);
}

bool fh_identity_parse(const char *text, fh_identity *identity, fh_error *error) {
    return parse_key(FH_ARMOUR_IDENTITY, text, identity->bytes, error);
}

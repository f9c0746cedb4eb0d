/* Signing, and the text that keys and tokens are kept as: a kind, a version, a dot and base64. */
#ifndef FH_CRYPTO_KEYS_H
#define FH_CRYPTO_KEYS_H

#include <foothold/keys.h>

typedef struct fh_signature {
    uint8_t bytes[64];
} fh_signature;

/* A secret key, made ready to sign. */
typedef struct fh_signer {
    fh_identity identity;
    uint8_t secret[64];
} fh_signer;

/* Call it before libsodium is first used. */
bool fh_crypto_start(fh_error *error);

fh_signer fh_signer_of(const fh_secret_key *key);
fh_signature fh_sign(const fh_signer *signer, const uint8_t *bytes, size_t size);
bool fh_is_signed(fh_identity signer, const fh_signature *signature, const uint8_t *bytes,
                  size_t size);

bool fh_identity_is_set(fh_identity identity);
bool fh_identity_equal(fh_identity a, fh_identity b);

typedef enum fh_armour_kind {
    FH_ARMOUR_SECRET,
    FH_ARMOUR_IDENTITY,
    FH_ARMOUR_TOKEN
} fh_armour_kind;

/* `text` must have room. */
void fh_armour(fh_armour_kind kind, const uint8_t *bytes, size_t size, char *text, size_t capacity);
/* Reads the one word of a text, into `min` to `max` bytes. Returns how many, or 0. */
size_t fh_unarmour(fh_armour_kind kind, const char *text, uint8_t *bytes, size_t min, size_t max,
                   fh_error *error);

#endif

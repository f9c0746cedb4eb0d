/* Messages are those of RFC 8489, with short-term credentials. */
#include "server/web/stun.h"

#include "server/web/big_endian.h"

#include <openssl/hmac.h>
#include <openssl/sha.h>
#include <sodium.h>
#include <string.h>
#include <zlib.h>

enum { BINDING_REQUEST = 0x0001, BINDING_SUCCESS = 0x0101, MAGIC_COOKIE = 0x2112A442 };
enum { USERNAME = 0x0006, INTEGRITY = 0x0008, XOR_MAPPED_ADDRESS = 0x0020, FINGERPRINT = 0x8028 };
enum { HEADER_BYTES = 20, INTEGRITY_BYTES = 4 + SHA_DIGEST_LENGTH, FINGERPRINT_BYTES = 8 };
/* With a longer body, the length's first byte could be one of ENet's commands. */
enum { MAX_BODY_BYTES = 255, FINGERPRINT_MASK = 0x5354554E, FAMILY_IPV4 = 1 };

fh_ice_credentials fh_ice_credentials_of(const fh_ice_secret *secret, uint64_t session) {
    uint8_t name[sizeof session], key[FH_ICE_PASSWORD_LENGTH / 2];
    memcpy(name, &session, sizeof name);
    (void)crypto_generichash(key, sizeof key, name, sizeof name, secret->bytes,
                             sizeof secret->bytes);
    fh_ice_credentials credentials;
    (void)sodium_bin2hex(credentials.ufrag, sizeof credentials.ufrag, name, sizeof name);
    (void)sodium_bin2hex(credentials.password, sizeof credentials.password, key, sizeof key);
    return credentials;
}

bool fh_is_stun(const uint8_t *bytes, size_t size) {
    return size >= HEADER_BYTES && size - HEADER_BYTES <= MAX_BODY_BYTES && bytes[0] < 2 &&
           fh_load16(bytes + 2) == size - HEADER_BYTES && fh_load32(bytes + 4) == MAGIC_COOKIE;
}

/* Of the `size` bytes before the attribute, with a length that ends the message after it. */
static bool sign(const uint8_t *message, size_t size, const char *password, uint8_t *digest) {
    uint8_t copy[HEADER_BYTES + MAX_BODY_BYTES];
    memcpy(copy, message, size);
    (void)fh_store16(copy + 2, size + INTEGRITY_BYTES - HEADER_BYTES);
    return HMAC(EVP_sha1(), password, FH_ICE_PASSWORD_LENGTH, copy, size, digest, NULL) != NULL;
}

static uint32_t fingerprint_of(const uint8_t *message, size_t size) {
    return (uint32_t)crc32(0, message, (uInt)size) ^ FINGERPRINT_MASK;
}

/* A username is our fragment, a colon, and the browser's. */
static bool read_session(const uint8_t *username, size_t length, uint64_t *session) {
    size_t decoded = 0;
    return length > FH_UFRAG_LENGTH && username[FH_UFRAG_LENGTH] == ':' &&
           sodium_hex2bin((uint8_t *)session, sizeof *session, (const char *)username,
                          FH_UFRAG_LENGTH, NULL, &decoded, NULL) == 0 &&
           decoded == sizeof *session;
}

/* Returns where the integrity attribute starts, or 0 if no username of ours comes before one. */
static size_t read_attributes(const uint8_t *bytes, size_t size, uint64_t *session) {
    bool has_session = false;
    for (size_t at = HEADER_BYTES; at + 4 <= size;) {
        size_t type = fh_load16(bytes + at), length = fh_load16(bytes + at + 2);
        if (length > size - at - 4) {
            return 0;
        }
        if (type == INTEGRITY) {
            return has_session && length == SHA_DIGEST_LENGTH ? at : 0;
        }
        if (type == USERNAME) {
            has_session = read_session(bytes + at + 4, length, session);
        }
        at += 4 + fh_padded(length);
    }
    return 0;
}

static bool ends_with_fingerprint(const uint8_t *bytes, size_t size) {
    const uint8_t *last = bytes + size - FINGERPRINT_BYTES;
    return fh_load16(last) == FINGERPRINT && fh_load16(last + 2) == 4 &&
           fh_load32(last + 4) == fingerprint_of(bytes, size - FINGERPRINT_BYTES);
}

static bool write_answer(const uint8_t *request, ENetAddress from, const char *password,
                         uint8_t *answer) {
    memcpy(answer, request, HEADER_BYTES);
    (void)fh_store16(fh_store16(answer, BINDING_SUCCESS), FH_STUN_ANSWER_BYTES - HEADER_BYTES);
    uint8_t *at = fh_store16(fh_store16(answer + HEADER_BYTES, XOR_MAPPED_ADDRESS), 8);
    at = fh_store16(fh_store16(at, FAMILY_IPV4), from.port ^ (MAGIC_COOKIE >> 16));
    at = fh_store32(at, ENET_NET_TO_HOST_32(from.host) ^ MAGIC_COOKIE);
    (void)fh_store16(fh_store16(at, INTEGRITY), SHA_DIGEST_LENGTH);
    bool is_signed = sign(answer, (size_t)(at - answer), password, at + 4);
    at += INTEGRITY_BYTES;
    uint32_t fingerprint = fingerprint_of(answer, (size_t)(at - answer));
    (void)fh_store32(fh_store16(fh_store16(at, FINGERPRINT), 4), fingerprint);
    return is_signed;
}

bool fh_stun_answer(const fh_ice_secret *secret, ENetAddress from, const uint8_t *bytes,
                    size_t size, uint64_t *session, uint8_t answer[FH_STUN_ANSWER_BYTES]) {
    if (!fh_is_stun(bytes, size) || fh_load16(bytes) != BINDING_REQUEST ||
        !ends_with_fingerprint(bytes, size)) {
        return false;
    }
    size_t signed_bytes = read_attributes(bytes, size - FINGERPRINT_BYTES, session);
    if (signed_bytes == 0) {
        return false;
    }
    fh_ice_credentials credentials = fh_ice_credentials_of(secret, *session);
    uint8_t digest[SHA_DIGEST_LENGTH];
    return sign(bytes, signed_bytes, credentials.password, digest) &&
           sodium_memcmp(digest, bytes + signed_bytes + 4, sizeof digest) == 0 &&
           write_answer(bytes, from, credentials.password, answer);
}

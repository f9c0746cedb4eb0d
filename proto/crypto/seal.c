#include "proto/crypto/seal.h"

#include "proto/codec/stream.h"

#include <sodium.h>

typedef struct nonce {
    uint8_t bytes[crypto_aead_chacha20poly1305_ietf_NPUBBYTES];
} nonce;

/* Stands where the delivery does in a message's nonce. */
enum { HANG_UP = 2 };

static nonce nonce_of(unsigned use, uint64_t number) {
    nonce made = {{(uint8_t)use}};
    for (int i = 0; i < 8; i++) {
        made.bytes[4 + i] = (uint8_t)(number >> 8 * i);
    }
    return made;
}

size_t fh_seal(fh_channel *channel, const fh_session_key *key, fh_delivery delivery,
               uint8_t *message, size_t size) {
    nonce once = nonce_of(delivery, ++channel->sent);
    message[0] = (uint8_t)channel->sent;
    message[1] = (uint8_t)(channel->sent >> 8);
    uint8_t *payload = message + FH_SEAL_HEADER_BYTES;
    (void)crypto_aead_chacha20poly1305_ietf_encrypt(
        payload, NULL, payload, size - FH_SEAL_HEADER_BYTES, NULL, 0, NULL, once.bytes, key->bytes);
    return size + FH_SEAL_TAG_BYTES;
}

fh_opening fh_open(fh_channel *channel, const fh_session_key *key, const fh_net_event *message,
                   uint8_t *room, fh_payload *payload) {
    const uint8_t *bytes = message->bytes;
    if (message->size <= FH_SEAL_HEADER_BYTES + FH_SEAL_TAG_BYTES) {
        return FH_OPENED_FORGED;
    }
    uint64_t number = fh_widen((uint16_t)(bytes[0] | bytes[1] << 8), channel->newest);
    uint64_t behind = channel->newest - number;
    bool is_newest = number > channel->newest;
    if (message->delivery == FH_RELIABLE && number != channel->newest + 1) {
        return FH_OPENED_FORGED;
    }
    if (!is_newest && (number == 0 || behind >= FH_REPLAY_WINDOW || channel->seen >> behind & 1)) {
        return FH_OPENED_DUPLICATE;
    }
    nonce once = nonce_of(message->delivery, number);
    size_t size = message->size - FH_SEAL_HEADER_BYTES;
    if (crypto_aead_chacha20poly1305_ietf_decrypt(room, NULL, NULL, bytes + FH_SEAL_HEADER_BYTES,
                                                  size, NULL, 0, once.bytes, key->bytes) != 0) {
        return FH_OPENED_FORGED;
    }
    *payload = (fh_payload){room, size - FH_SEAL_TAG_BYTES};
    if (!is_newest) {
        channel->seen |= UINT64_C(1) << behind;
        return FH_OPENED_OVERTAKEN;
    }
    uint64_t ahead = number - channel->newest;
    channel->seen = (ahead < FH_REPLAY_WINDOW ? channel->seen << ahead : 0) | 1;
    channel->newest = number;
    return FH_OPENED_NEWEST;
}

uint32_t fh_seal_reason(const fh_session_key *key, uint8_t reason) {
    nonce once = nonce_of(HANG_UP, reason);
    const uint8_t nothing[1] = {0};
    uint8_t tag[FH_SEAL_TAG_BYTES];
    (void)crypto_aead_chacha20poly1305_ietf_encrypt(tag, NULL, nothing, 0, NULL, 0, NULL,
                                                    once.bytes, key->bytes);
    return reason | (uint32_t)tag[0] << 8 | (uint32_t)tag[1] << 16 | (uint32_t)tag[2] << 24;
}

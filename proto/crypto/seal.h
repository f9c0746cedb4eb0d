/* Every payload after the handshake passes through here. Sealing numbers and encrypts it; opening
 * refuses one that was changed, has been seen before, or is too old to tell. */
#ifndef FH_CRYPTO_SEAL_H
#define FH_CRYPTO_SEAL_H

#include <foothold/transport.h>

enum {
    FH_SEAL_HEADER_BYTES = 2,
    FH_SEAL_TAG_BYTES = 16,
    FH_REPLAY_WINDOW = 64,
    FH_MAX_PAYLOAD_BYTES = FH_MAX_UNSEQUENCED_BYTES - FH_SEAL_HEADER_BYTES - FH_SEAL_TAG_BYTES,
};

/* Of one direction of one connection. */
typedef struct fh_session_key {
    uint8_t bytes[32];
} fh_session_key;

/* Both directions of one kind of delivery. Start from zero. */
typedef struct fh_channel {
    uint64_t sent;
    uint64_t newest; /* numbers start at 1 */
    uint64_t seen;   /* bit n stands for `newest` - n */
} fh_channel;

typedef enum fh_opening {
    FH_OPENED_NEWEST,
    FH_OPENED_OVERTAKEN, /* good, but a later one came first */
    FH_OPENED_DUPLICATE,
    FH_OPENED_FORGED /* or damaged, or a reliable one whose predecessor is missing */
} fh_opening;

typedef struct fh_payload {
    const uint8_t *bytes;
    size_t size;
} fh_payload;

/* In place: `message` starts with FH_SEAL_HEADER_BYTES of room, which `size` includes, and has
 * FH_SEAL_TAG_BYTES more after that. Returns the sealed size. */
size_t fh_seal(fh_channel *channel, const fh_session_key *key, fh_delivery delivery,
               uint8_t *message, size_t size);
/* Decrypts into `room`, which is as large as the message. One that is refused changes nothing. */
fh_opening fh_open(fh_channel *channel, const fh_session_key *key, const fh_net_event *message,
                   uint8_t *room, fh_payload *payload);

/* A transport's hang-up carries 32 bits and no payload. These are a reason's 8, and 24 that show
 * that it came from the holder of the key. */
uint32_t fh_seal_reason(const fh_session_key *key, uint8_t reason);

#endif

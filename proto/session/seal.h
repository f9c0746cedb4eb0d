/* Every payload passes through here. Sealing numbers it within its channel; opening refuses one
 * that has been seen before, or is too old to tell. Nothing is encrypted or authenticated. */
#ifndef FH_SESSION_SEAL_H
#define FH_SESSION_SEAL_H

#include <foothold/transport.h>

enum {
    FH_SEAL_HEADER_BYTES = 2,
    FH_SEAL_TAG_BYTES = 16, /* left free in every datagram, for an authentication tag */
    FH_REPLAY_WINDOW = 64,
    FH_MAX_PAYLOAD_BYTES = FH_MAX_UNSEQUENCED_BYTES - FH_SEAL_HEADER_BYTES - FH_SEAL_TAG_BYTES,
};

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
    FH_OPENED_MALFORMED
} fh_opening;

typedef struct fh_payload {
    const uint8_t *bytes;
    size_t size;
} fh_payload;

/* In place: `message` starts with FH_SEAL_HEADER_BYTES of room, which `size` includes. Returns the
 * sealed size. */
size_t fh_seal(fh_channel *channel, uint8_t *message, size_t size);
/* `payload` points into `message`. */
fh_opening fh_open(fh_channel *channel, const uint8_t *message, size_t size, fh_payload *payload);

#endif

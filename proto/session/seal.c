#include "proto/session/seal.h"

#include "proto/codec/stream.h"

size_t fh_seal(fh_channel *channel, uint8_t *message, size_t size) {
    channel->sent++;
    message[0] = (uint8_t)channel->sent;
    message[1] = (uint8_t)(channel->sent >> 8);
    return size;
}

fh_opening fh_open(fh_channel *channel, const uint8_t *message, size_t size, fh_payload *payload) {
    if (size <= FH_SEAL_HEADER_BYTES) {
        return FH_OPENED_MALFORMED;
    }
    uint64_t number = fh_widen((uint16_t)(message[0] | message[1] << 8), channel->newest);
    *payload = (fh_payload){message + FH_SEAL_HEADER_BYTES, size - FH_SEAL_HEADER_BYTES};
    if (number > channel->newest) {
        uint64_t ahead = number - channel->newest;
        channel->seen = (ahead < FH_REPLAY_WINDOW ? channel->seen << ahead : 0) | 1;
        channel->newest = number;
        return FH_OPENED_NEWEST;
    }
    uint64_t behind = channel->newest - number;
    if (number == 0 || behind >= FH_REPLAY_WINDOW || channel->seen >> behind & 1) {
        return FH_OPENED_DUPLICATE;
    }
    channel->seen |= UINT64_C(1) << behind;
    return FH_OPENED_OVERTAKEN;
}

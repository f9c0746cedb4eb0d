/* Bits to bytes and back. One function describes a message for both directions: each fh_code_ call
 * writes the value that it is given, or ignores it and reads one, and returns what the wire holds.
 *
 * Bits fill each byte from its lowest. Failure sticks, and reads then give 0. */
#ifndef FH_CODEC_STREAM_H
#define FH_CODEC_STREAM_H

#include "shared/base/assert.h"

#include <foothold/base.h>

typedef struct fh_stream {
    uint8_t *out;
    const uint8_t *in;
    size_t size, at;
    uint64_t pending;
    int pending_bits;
    bool reading, failed;
} fh_stream;

/* A writer goes on counting past its capacity, so one with none measures. */
fh_stream fh_stream_writer(uint8_t *bytes, size_t capacity);
fh_stream fh_stream_reader(const uint8_t *bytes, size_t size);
size_t fh_stream_bits_written(const fh_stream *stream);
/* Pads the last byte with zeros. Returns the size, or 0 if it failed or did not fit. */
size_t fh_stream_finish(fh_stream *stream);
/* Whether a reader has read everything but the padding, without failing. */
bool fh_stream_ended(const fh_stream *stream);

/* The two slow halves of fh_code_bits. */
uint32_t fh_stream_read(fh_stream *stream, int bits);
void fh_stream_spill(fh_stream *stream);

static inline uint32_t fh_code_bits(fh_stream *stream, uint32_t value, int bits) {
    FH_ASSERT(bits >= 0 && bits <= 32);
    if (stream->reading) {
        return fh_stream_read(stream, bits);
    }
    FH_ASSERT(stream->pending_bits < 32);
    uint64_t kept = value & ((UINT64_C(1) << bits) - 1);
    stream->pending |= kept << stream->pending_bits;
    stream->pending_bits += bits;
    if (stream->pending_bits >= 32) {
        fh_stream_spill(stream);
    }
    return (uint32_t)kept;
}

static inline bool fh_code_flag(fh_stream *stream, bool value) {
    return fh_code_bits(stream, value, 1) != 0;
}

/* From 0 to `last`, which is 32 at most: that many ones, and then a zero unless it is the last. */
static inline int fh_code_choice(fh_stream *stream, int value, int last) {
    if (!stream->reading) {
        FH_ASSERT(value >= 0 && value <= last);
        fh_code_bits(stream, (uint32_t)((UINT64_C(1) << value) - 1), value + (value < last));
        return value;
    }
    int ones = 0;
    while (ones < last && fh_stream_read(stream, 1)) {
        ones++;
    }
    return ones;
}

/* Fails the stream unless what it has coded meets a condition. */
static inline void fh_stream_require(fh_stream *stream, bool condition) {
    stream->failed |= !condition;
}

/* From 0 to `max`. Small numbers are short: 0 takes one bit, 1 and 2 three, 3 to 6 five. */
int fh_code_any_count(fh_stream *stream, int value, int max);

static inline int fh_code_count(fh_stream *stream, int value, int max) {
    return !stream->reading && value == 0 && max >= 0 ? (int)fh_code_bits(stream, 0, 1)
                                                      : fh_code_any_count(stream, value, max);
}

int32_t fh_code_signed(fh_stream *stream, int32_t value);
/* Its length in bytes, then those bytes. */
uint64_t fh_code_wide(fh_stream *stream, uint64_t value);
/* `text` has room for `max_length` bytes and a terminator. */
void fh_code_text(fh_stream *stream, char *text, int max_length);

/* The bits that hold every number up to `max`. */
static inline int fh_bits_for(uint64_t max) {
    return max ? 64 - __builtin_clzll(max) : 0;
}

/* 0, -1, 1, -2 and so on as 0, 1, 2, 3; and back. */
static inline uint32_t fh_zigzag(int32_t value) {
    return (uint32_t)value << 1 ^ (value < 0 ? UINT32_MAX : 0);
}

static inline int32_t fh_unzigzag(uint32_t zigzag) {
    return (int32_t)(zigzag >> 1 ^ (zigzag & 1 ? UINT32_MAX : 0));
}

/* The counter nearest to `near` that ends in the 16 bits `low`. */
uint64_t fh_widen(uint16_t low, uint64_t near);

#endif

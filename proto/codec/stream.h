/* Bits to bytes and back. One function describes a message for both directions: each fh_code_ call
 * writes the value that it is given, or ignores it and reads one, and returns what the wire holds.
 *
 * Bits fill each byte from its lowest. Failure sticks, and reads then give 0. */
#ifndef FH_CODEC_STREAM_H
#define FH_CODEC_STREAM_H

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

/* Up to 32 bits. */
uint32_t fh_code_bits(fh_stream *stream, uint32_t value, int bits);
bool fh_code_flag(fh_stream *stream, bool value);
/* From 0 to `max`. Small numbers are short: 0 takes one bit, 1 and 2 three, 3 to 6 five. */
int fh_code_count(fh_stream *stream, int value, int max);
int32_t fh_code_signed(fh_stream *stream, int32_t value);
/* Its length in bytes, then those bytes. */
uint64_t fh_code_wide(fh_stream *stream, uint64_t value);
/* `text` has room for `max_length` bytes and a terminator. */
void fh_code_text(fh_stream *stream, char *text, int max_length);

/* The bits that hold every number up to `max`. */
int fh_bits_for(uint64_t max);
/* The counter nearest to `near` that ends in the 16 bits `low`. */
uint64_t fh_widen(uint16_t low, uint64_t near);

#endif

#include "proto/codec/stream.h"

#include <string.h>

fh_stream fh_stream_writer(uint8_t *bytes, size_t capacity) {
    return (fh_stream){.out = bytes, .size = capacity};
}

fh_stream fh_stream_reader(const uint8_t *bytes, size_t size) {
    return (fh_stream){.in = bytes, .size = size, .reading = true};
}

size_t fh_stream_bits_written(const fh_stream *stream) {
    return stream->at * 8 + (size_t)stream->pending_bits;
}

void fh_stream_spill(fh_stream *stream) {
    uint32_t bits = (uint32_t)stream->pending;
    if (stream->at + 4 <= stream->size) {
        const uint8_t bytes[] = {(uint8_t)bits, (uint8_t)(bits >> 8), (uint8_t)(bits >> 16),
                                 (uint8_t)(bits >> 24)};
        memcpy(stream->out + stream->at, bytes, sizeof bytes);
    }
    stream->at += 4;
    stream->pending >>= 32;
    stream->pending_bits -= 32;
}

size_t fh_stream_finish(fh_stream *stream) {
    FH_ASSERT(!stream->reading);
    for (; stream->pending_bits > 0; stream->pending_bits -= 8, stream->at++) {
        if (stream->at < stream->size) {
            stream->out[stream->at] = (uint8_t)stream->pending;
        }
        stream->pending >>= 8;
    }
    stream->pending_bits = 0;
    return stream->failed || stream->at > stream->size ? 0 : stream->at;
}

bool fh_stream_ended(const fh_stream *stream) {
    FH_ASSERT(stream->reading);
    return !stream->failed && stream->at == stream->size && stream->pending == 0;
}

uint32_t fh_stream_read(fh_stream *stream, int bits) {
    while (stream->pending_bits < bits && stream->at < stream->size) {
        stream->pending |= (uint64_t)stream->in[stream->at++] << stream->pending_bits;
        stream->pending_bits += 8;
    }
    if (stream->failed || stream->pending_bits < bits) {
        stream->failed = true;
        return 0;
    }
    uint32_t value = (uint32_t)(stream->pending & ((UINT64_C(1) << bits) - 1));
    stream->pending >>= bits;
    stream->pending_bits -= bits;
    return value;
}

/* Elias's gamma code of value + 1: as many ones as it has bits below its highest, a zero, and then
 * those bits. */
static uint64_t code_gamma(fh_stream *stream, uint32_t value) {
    uint64_t number = (uint64_t)value + 1;
    int length = fh_code_choice(stream, fh_bits_for(number >> 1), 32);
    return (UINT64_C(1) << length) + fh_code_bits(stream, (uint32_t)number, length) - 1;
}

int fh_code_any_count(fh_stream *stream, int value, int max) {
    uint64_t count = code_gamma(stream, (uint32_t)value);
    if (stream->failed || (int64_t)count > max) {
        stream->failed = true;
        return 0;
    }
    return (int)count;
}

int32_t fh_code_signed(fh_stream *stream, int32_t value) {
    return fh_unzigzag((uint32_t)code_gamma(stream, fh_zigzag(value)));
}

uint64_t fh_code_wide(fh_stream *stream, uint64_t value) {
    int length = fh_code_count(stream, (fh_bits_for(value) + 7) / 8, 8);
    uint64_t coded = 0;
    for (int i = 0; i < length; i++) {
        coded |= (uint64_t)fh_code_bits(stream, (uint32_t)(value >> 8 * i), 8) << 8 * i;
    }
    return coded;
}

void fh_code_text(fh_stream *stream, char *text, int max_length) {
    int length = fh_code_count(stream, stream->reading ? 0 : (int)strlen(text), max_length);
    for (int i = 0; i < length; i++) {
        text[i] = (char)fh_code_bits(stream, (uint8_t)text[i], 8);
    }
    text[length] = '\0';
}

uint64_t fh_widen(uint16_t low, uint64_t near) {
    uint64_t ahead = (uint16_t)(low - near);
    bool behind = ahead >= 0x8000 && near + ahead >= 0x10000;
    return near + ahead - (behind ? 0x10000 : 0);
}

#include "shared/base/bytes.h"

#include <limits.h>
#include <string.h>

enum { LONGEST_UINT = 10 };

void fh_put_bytes(fh_byte_writer *writer, const void *bytes, size_t size) {
    writer->failed =
        writer->failed || size > INT_MAX || !fh_list_add(&writer->bytes, bytes, (int)size, 1, NULL);
}

void fh_put_uint(fh_byte_writer *writer, uint64_t value) {
    uint8_t bytes[LONGEST_UINT];
    size_t size = 0;
    for (; value >= 0x80; value >>= 7) {
        bytes[size++] = (uint8_t)(value | 0x80);
    }
    bytes[size++] = (uint8_t)value;
    fh_put_bytes(writer, bytes, size);
}

void fh_put_int(fh_byte_writer *writer, int64_t value) {
    fh_put_uint(writer, value < 0 ? ~(uint64_t)value << 1 | 1 : (uint64_t)value << 1);
}

void fh_put_float(fh_byte_writer *writer, float value) {
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    uint8_t bytes[] = {(uint8_t)bits, (uint8_t)(bits >> 8), (uint8_t)(bits >> 16),
                       (uint8_t)(bits >> 24)};
    fh_put_bytes(writer, bytes, sizeof bytes);
}

void fh_put_vec3(fh_byte_writer *writer, fh_vec3 value) {
    fh_put_float(writer, value.x);
    fh_put_float(writer, value.y);
    fh_put_float(writer, value.z);
}

void fh_put_point(fh_byte_writer *writer, fh_point value) {
    fh_put_int(writer, value.x);
    fh_put_int(writer, value.y);
    fh_put_int(writer, value.z);
}

void fh_put_text(fh_byte_writer *writer, const char *text) {
    fh_put_bytes(writer, text, strlen(text) + 1);
}

static bool holds(fh_byte_reader *reader, bool condition) {
    reader->failed = reader->failed || !condition;
    return !reader->failed;
}

static uint8_t get_byte(fh_byte_reader *reader) {
    if (!holds(reader, reader->left > 0)) {
        return 0;
    }
    reader->left--;
    return *reader->at++;
}

uint64_t fh_get_uint(fh_byte_reader *reader, uint64_t max) {
    uint64_t value = 0;
    uint8_t byte = 0x80;
    for (int shift = 0; byte & 0x80; shift += 7) {
        byte = get_byte(reader);
        if (!holds(reader, shift < 63 || byte <= 1)) {
            return 0;
        }
        value |= (uint64_t)(byte & 0x7F) << shift;
    }
    return holds(reader, value <= max) ? value : 0;
}

int64_t fh_get_int(fh_byte_reader *reader, int64_t min, int64_t max) {
    uint64_t zigzag = fh_get_uint(reader, UINT64_MAX);
    int64_t value = zigzag & 1 ? -(int64_t)(zigzag >> 1) - 1 : (int64_t)(zigzag >> 1);
    return holds(reader, value >= min && value <= max) ? value : 0;
}

int fh_get_count(fh_byte_reader *reader, int max) {
    uint64_t count = fh_get_uint(reader, (uint64_t)max);
    return holds(reader, count <= reader->left) ? (int)count : 0;
}

float fh_get_float(fh_byte_reader *reader, float min, float max) {
    uint32_t bits = 0;
    for (int shift = 0; shift < 32; shift += 8) {
        bits |= (uint32_t)get_byte(reader) << shift;
    }
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return holds(reader, value >= min && value <= max) ? value : 0;
}

fh_vec3 fh_get_vec3(fh_byte_reader *reader, float min, float max) {
    float x = fh_get_float(reader, min, max);
    float y = fh_get_float(reader, min, max);
    return fh_vec(x, y, fh_get_float(reader, min, max));
}

fh_point fh_get_point(fh_byte_reader *reader) {
    const int64_t edge = (int64_t)FH_WORLD_EXTENT * FH_GRID;
    int32_t x = (int32_t)fh_get_int(reader, -edge, edge);
    int32_t y = (int32_t)fh_get_int(reader, -edge, edge);
    return (fh_point){x, y, (int32_t)fh_get_int(reader, -edge, edge)};
}

const char *fh_get_text(fh_byte_reader *reader, size_t max_length) {
    size_t room = reader->left <= max_length ? reader->left : max_length + 1;
    const uint8_t *end = room > 0 ? memchr(reader->at, 0, room) : NULL;
    if (!holds(reader, end != NULL)) {
        return "";
    }
    const char *text = (const char *)reader->at;
    reader->left -= (size_t)(end + 1 - reader->at);
    reader->at = end + 1;
    return text;
}

void fh_copy_text(fh_byte_reader *reader, char *out, size_t capacity) {
    const char *text = fh_get_text(reader, capacity - 1);
    memcpy(out, text, strlen(text) + 1);
}

void fh_get_bytes(fh_byte_reader *reader, void *out, size_t size) {
    for (size_t i = 0; i < size; i++) {
        ((uint8_t *)out)[i] = get_byte(reader);
    }
}

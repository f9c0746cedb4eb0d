/* Values to bytes and back, the same on every platform. Failure sticks, so check once at the end.
 */
#ifndef FH_BASE_BYTES_H
#define FH_BASE_BYTES_H

#include "shared/base/arena.h"

#include <foothold/math.h>

/* Starts zeroed; give `bytes.items` to free(). */
typedef struct fh_byte_writer {
    fh_list bytes;
    bool failed; /* memory ran out */
} fh_byte_writer;

void fh_put_bytes(fh_byte_writer *writer, const void *bytes, size_t size);
/* Small numbers take few bytes: seven bits in each, lowest first. */
void fh_put_uint(fh_byte_writer *writer, uint64_t value);
void fh_put_int(fh_byte_writer *writer, int64_t value);
void fh_put_float(fh_byte_writer *writer, float value);
void fh_put_vec3(fh_byte_writer *writer, fh_vec3 value);
void fh_put_point(fh_byte_writer *writer, fh_point value);
void fh_put_text(fh_byte_writer *writer, const char *text);

/* Once it has failed, numbers read as 0 and text as "". */
typedef struct fh_byte_reader {
    const uint8_t *at;
    size_t left;
    bool failed; /* the bytes ran out, or a value was outside its range */
} fh_byte_reader;

uint64_t fh_get_uint(fh_byte_reader *reader, uint64_t max);
int64_t fh_get_int(fh_byte_reader *reader, int64_t min, int64_t max);
/* A count of things that take a byte or more each, so never more than the bytes left. */
int fh_get_count(fh_byte_reader *reader, int max);
/* Never a NaN. */
float fh_get_float(fh_byte_reader *reader, float min, float max);
fh_vec3 fh_get_vec3(fh_byte_reader *reader, float min, float max);
/* Within FH_WORLD_EXTENT. */
fh_point fh_get_point(fh_byte_reader *reader);
/* Points into the bytes being read. */
const char *fh_get_text(fh_byte_reader *reader, size_t max_length);
/* `capacity` counts the terminator. */
void fh_copy_text(fh_byte_reader *reader, char *out, size_t capacity);
void fh_get_bytes(fh_byte_reader *reader, void *out, size_t size);

#endif

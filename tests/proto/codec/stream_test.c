#include "proto/codec/stream.h"

#include "shared/base/hash.h"

#include <criterion/criterion.h>

/* Codes a seeded mix of values, and returns a hash of what came back. */
static uint64_t code_mix(fh_stream *stream, uint64_t seed) {
    fh_random random = fh_random_from(seed, 0);
    uint64_t hash = 0;
    for (int i = 0; i < 40; i++) {
        int shift = fh_random_below(&random, 64);
        uint64_t value = stream->reading ? 0 : fh_scramble(seed + (uint64_t)i) >> shift;
        hash = fh_hash_add(hash, fh_code_bits(stream, (uint32_t)value, shift % 33));
        hash = fh_hash_add(hash, (uint64_t)fh_code_count(stream, (int)(value >> 33), INT32_MAX));
        hash = fh_hash_add(hash, (uint64_t)fh_code_signed(stream, (int32_t)value));
        hash = fh_hash_add(hash, fh_code_wide(stream, value));
    }
    return hash;
}

Test(stream, what_is_written_is_read_and_every_truncation_fails) {
    for (uint64_t seed = 0; seed < 20; seed++) {
        uint8_t bytes[2048];
        fh_stream writer = fh_stream_writer(bytes, sizeof bytes);
        uint64_t written = code_mix(&writer, seed);
        size_t size = fh_stream_finish(&writer);
        fh_stream reader = fh_stream_reader(bytes, size);
        cr_assert(code_mix(&reader, seed) == written && fh_stream_ended(&reader));
        for (size_t cut = 0; cut < size; cut += 7) {
            reader = fh_stream_reader(bytes, cut);
            code_mix(&reader, seed);
            cr_assert(reader.failed);
        }
    }
}

Test(stream, the_extremes_survive) {
    const int32_t values[] = {0, -1, 1, INT32_MAX, INT32_MIN};
    uint8_t bytes[64];
    fh_stream writer = fh_stream_writer(bytes, sizeof bytes);
    for (int i = 0; i < FH_COUNT(values); i++) {
        fh_code_signed(&writer, values[i]);
    }
    fh_code_wide(&writer, UINT64_MAX);
    fh_stream reader = fh_stream_reader(bytes, fh_stream_finish(&writer));
    for (int i = 0; i < FH_COUNT(values); i++) {
        cr_assert_eq(fh_code_signed(&reader, 0), values[i]);
    }
    cr_assert(fh_code_wide(&reader, 0) == UINT64_MAX && fh_stream_ended(&reader));
}

Test(stream, the_bits_are_as_documented) {
    uint8_t bytes[2];
    fh_stream writer = fh_stream_writer(bytes, sizeof bytes);
    fh_code_bits(&writer, 5, 3);
    fh_code_count(&writer, 4, 9);
    fh_code_signed(&writer, -1);
    cr_assert_eq(fh_stream_finish(&writer), 2);
    cr_assert(bytes[0] == 0x5D && bytes[1] == 0x01);
}

Test(stream, a_writer_measures_past_its_capacity_and_writes_nothing_there) {
    uint8_t bytes[5];
    fh_stream writer = fh_stream_writer(bytes, sizeof bytes);
    for (int i = 0; i < 10; i++) {
        fh_code_bits(&writer, 1, 7);
    }
    cr_assert_eq(fh_stream_bits_written(&writer), 70);
    cr_assert_eq(fh_stream_finish(&writer), 0);
}

Test(stream, a_count_past_its_limit_and_anything_left_over_are_refused) {
    const uint8_t four[] = {0x0B, 0x00};
    fh_stream reader = fh_stream_reader(four, 1);
    cr_assert(fh_code_count(&reader, 0, 3) == 0 && reader.failed);
    reader = fh_stream_reader(four, 2);
    cr_assert(fh_code_count(&reader, 0, 4) == 4 && !fh_stream_ended(&reader));
}

Test(stream, a_short_counter_widens_to_the_nearest) {
    cr_assert_eq(fh_widen(2, 0xFFFF), 0x10002);
    cr_assert_eq(fh_widen(0xFFFE, 0x10002), 0xFFFE);
    cr_assert_eq(fh_widen(1, UINT32_MAX), UINT64_C(0x100000001));
    cr_assert_eq(fh_widen(0xFFFE, 3), 0xFFFE, "nothing comes before zero");
}

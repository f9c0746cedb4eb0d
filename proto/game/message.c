#include "proto/game/reliable_channel.h"

#include "shared/base/report.h"

bool fh_message_pack(const fh_catalog *catalog, const fh_message *message, fh_tick tick,
                     fh_packed_message *packed, fh_error *error) {
    const fh_record_type *type = fh_catalog_message(catalog, message->type, error);
    int32_t words[FH_MAX_RECORD_WORDS];
    if (!type || !fh_record_pack(catalog, type, message->data, words, error)) {
        return false;
    }
    if (message->size > message->type->max_bytes) {
        return fh_fail(error, FH_ERROR_LIMIT, "a \"%s\" message may carry %d bytes, not %.0f",
                       type->name, (int)message->type->max_bytes, (double)message->size);
    }
    if (message->size > 0 && !message->bytes) {
        return fh_fail(error, FH_ERROR_INVALID, "a \"%s\" message has a size but no bytes",
                       type->name);
    }
    fh_stream stream = fh_stream_writer(packed->bytes, sizeof packed->bytes);
    fh_code_count(&stream, type->index, FH_MAX_PARTS_OF_A_KIND);
    fh_code_wide(&stream, tick);
    fh_code_delta(&stream, &type->exact, NULL, words);
    fh_code_count(&stream, (int)message->size, FH_MAX_MESSAGE_BYTES);
    for (size_t i = 0; i < message->size; i++) {
        fh_code_bits(&stream, (uint8_t)message->bytes[i], 8);
    }
    packed->size = fh_stream_finish(&stream);
    packed->unreliable = message->type->unreliable;
    return true;
}

bool fh_message_unpack(const fh_catalog *catalog, const fh_packed_message *packed,
                       fh_unpacked_message *opened) {
    fh_stream stream = fh_stream_reader(packed->bytes, packed->size);
    int index = fh_code_count(&stream, 0, catalog->messages.count - 1);
    if (stream.failed) {
        return false;
    }
    const fh_record_type *type = &catalog->messages.items[index];
    fh_message *message = &opened->message;
    *message =
        (fh_message){type->def, &opened->data, opened->bytes, .tick = fh_code_wide(&stream, 0)};
    int32_t words[FH_MAX_RECORD_WORDS];
    fh_code_delta(&stream, &type->exact, NULL, words);
    fh_record_unpack(catalog, type, words, &opened->data);
    message->size = (size_t)fh_code_count(&stream, 0, (int)message->type->max_bytes);
    for (size_t i = 0; i < message->size; i++) {
        opened->bytes[i] = (char)fh_code_bits(&stream, 0, 8);
    }
    opened->bytes[message->size] = '\0';
    return fh_stream_ended(&stream) && message->type->unreliable == packed->unreliable;
}

void fh_code_packed_message(fh_stream *stream, fh_packed_message *packed) {
    packed->size = (size_t)fh_code_count(stream, (int)packed->size, FH_MAX_PACKED_MESSAGE_BYTES);
    for (size_t i = 0; i < packed->size; i++) {
        packed->bytes[i] = (uint8_t)fh_code_bits(stream, packed->bytes[i], 8);
    }
    packed->unreliable = true;
}

#include "proto/message/control.h"

#include "shared/base/hash.h"

#include <string.h>

enum { OPEN_TO_ALL = 0 };

uint64_t fh_level_hash(const uint8_t *bytes, size_t size) {
    return fh_hash_bytes(FH_HASH_START, bytes, size) | 1;
}

static void put_offer(fh_byte_writer *writer, const fh_level_offer *offer) {
    fh_put_uint(writer, offer->epoch);
    fh_put_uint(writer, offer->hash);
    fh_put_uint(writer, offer->size);
    fh_put_uint(writer, (uint64_t)offer->tick_rate);
    fh_put_uint(writer, (uint64_t)offer->snapshot_rate);
    fh_put_uint(writer, offer->start_tick);
    fh_put_bytes(writer, &offer->ticket, sizeof offer->ticket);
}

void fh_control_write(fh_byte_writer *writer, const fh_control *control) {
    fh_put_uint(writer, control->kind);
    switch (control->kind) {
    case FH_CONTROL_HELLO:
        fh_put_uint(writer, FH_PROTOCOL_MAGIC);
        fh_put_uint(writer, control->protocol);
        break;
    case FH_CONTROL_CHALLENGE:
        fh_put_uint(writer, OPEN_TO_ALL);
        break;
    case FH_CONTROL_PROOF:
        fh_put_bytes(writer, &control->ticket, sizeof control->ticket);
        fh_put_text(writer, control->name);
        break;
    case FH_CONTROL_FINGERPRINT:
        fh_put_text(writer, control->fingerprint.game_version);
        fh_put_uint(writer, control->fingerprint.types);
        fh_put_uint(writer, control->fingerprint.simulation);
        fh_put_uint(writer, control->level_held);
        break;
    case FH_CONTROL_LEVEL:
        put_offer(writer, &control->level);
        break;
    case FH_CONTROL_MANIFEST:
    case FH_CONTROL_CHUNK:
    case FH_CONTROL_CHANGE:
        fh_put_bytes(writer, control->bytes, control->size);
        break;
    case FH_CONTROL_READY:
        fh_put_uint(writer, control->epoch);
        break;
    case FH_CONTROL_COMPLETE:
        break;
    }
}

static void get_ticket(fh_byte_reader *reader, fh_ticket *ticket) {
    if (reader->failed || reader->left < sizeof *ticket) {
        reader->failed = true;
        return;
    }
    memcpy(ticket, reader->at, sizeof *ticket);
    reader->at += sizeof *ticket;
    reader->left -= sizeof *ticket;
}

static void get_text(fh_byte_reader *reader, char *out, size_t capacity) {
    const char *text = fh_get_text(reader, capacity - 1);
    memcpy(out, text, strlen(text) + 1);
}

static void get_offer(fh_byte_reader *reader, fh_level_offer *offer) {
    offer->epoch = (uint8_t)fh_get_uint(reader, UINT8_MAX);
    offer->hash = fh_get_uint(reader, UINT64_MAX);
    offer->size = (size_t)fh_get_uint(reader, FH_MAX_LEVEL_DOWNLOAD_BYTES);
    offer->tick_rate = (int)fh_get_uint(reader, FH_MAX_TICK_RATE);
    offer->snapshot_rate = (int)fh_get_uint(reader, (uint64_t)offer->tick_rate);
    offer->start_tick = fh_get_uint(reader, FH_MAX_START_TICK);
    get_ticket(reader, &offer->ticket);
    reader->failed |=
        offer->tick_rate < FH_MIN_TICK_RATE || offer->snapshot_rate < FH_MIN_SNAPSHOT_RATE;
}

bool fh_control_read(const uint8_t *bytes, size_t size, fh_control *control) {
    fh_byte_reader reader = {.at = bytes, .left = size};
    *control = (fh_control){.kind = (fh_control_kind)fh_get_uint(&reader, FH_CONTROL_READY)};
    switch (control->kind) {
    case FH_CONTROL_HELLO: {
        bool ours = fh_get_uint(&reader, UINT32_MAX) == FH_PROTOCOL_MAGIC;
        control->protocol = fh_get_uint(&reader, UINT32_MAX);
        /* Another version may say more in its hello. */
        return ours && !reader.failed &&
               (reader.left == 0 || control->protocol != FH_PROTOCOL_VERSION);
    }
    case FH_CONTROL_CHALLENGE:
        fh_get_uint(&reader, OPEN_TO_ALL);
        break;
    case FH_CONTROL_PROOF:
        get_ticket(&reader, &control->ticket);
        get_text(&reader, control->name, sizeof control->name);
        break;
    case FH_CONTROL_FINGERPRINT:
        get_text(&reader, control->fingerprint.game_version,
                 sizeof control->fingerprint.game_version);
        control->fingerprint.types = fh_get_uint(&reader, UINT64_MAX);
        control->fingerprint.simulation = fh_get_uint(&reader, UINT64_MAX);
        control->level_held = fh_get_uint(&reader, UINT64_MAX);
        break;
    case FH_CONTROL_LEVEL:
        get_offer(&reader, &control->level);
        break;
    case FH_CONTROL_MANIFEST:
    case FH_CONTROL_CHUNK:
    case FH_CONTROL_CHANGE:
        control->bytes = reader.at;
        control->size = reader.left;
        return reader.left > 0;
    case FH_CONTROL_READY:
        control->epoch = (uint8_t)fh_get_uint(&reader, UINT8_MAX);
        break;
    case FH_CONTROL_COMPLETE:
        break;
    }
    return !reader.failed && reader.left == 0;
}

#include "proto/message/control.h"

#include "shared/base/hash.h"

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
}

static void put_challenge(fh_byte_writer *writer, const fh_challenge *challenge) {
    fh_put_bytes(writer, &challenge->key, sizeof challenge->key);
    fh_put_bytes(writer, &challenge->identity, sizeof challenge->identity);
    fh_put_uint(writer, challenge->lock);
    fh_put_bytes(writer, &challenge->signature, sizeof challenge->signature);
}

static void put_proof(fh_byte_writer *writer, const fh_proof *proof) {
    fh_put_bytes(writer, &proof->ticket, sizeof proof->ticket);
    fh_put_bytes(writer, &proof->password, sizeof proof->password);
    fh_put_text(writer, proof->token.text);
    fh_put_text(writer, proof->name);
    fh_put_text(writer, proof->fingerprint.game_version);
    fh_put_uint(writer, proof->fingerprint.types);
    fh_put_uint(writer, proof->fingerprint.simulation);
    fh_put_uint(writer, proof->level_held);
}

static void put_about(fh_byte_writer *writer, const fh_about *about) {
    fh_put_text(writer, about->name);
    fh_put_text(writer, about->level);
    fh_put_text(writer, about->game_version);
    fh_put_uint(writer, (uint64_t)about->players);
    fh_put_uint(writer, (uint64_t)about->max_players);
    fh_put_uint(writer, (uint64_t)about->tick_rate);
}

void fh_control_write(fh_byte_writer *writer, const fh_control *control) {
    fh_put_uint(writer, control->kind);
    switch (control->kind) {
    case FH_CONTROL_HELLO:
        fh_put_uint(writer, FH_PROTOCOL_MAGIC);
        fh_put_uint(writer, control->protocol);
        fh_put_bytes(writer, &control->offer_key, sizeof control->offer_key);
        break;
    case FH_CONTROL_CHALLENGE:
        put_challenge(writer, &control->challenge);
        break;
    case FH_CONTROL_PROOF:
        put_proof(writer, &control->proof);
        break;
    case FH_CONTROL_ABOUT:
        put_about(writer, &control->about);
        break;
    case FH_CONTROL_LEVEL:
        put_offer(writer, &control->level);
        break;
    case FH_CONTROL_MANIFEST:
    case FH_CONTROL_CHUNK:
    case FH_CONTROL_CHANGE:
    case FH_CONTROL_GAME:
        fh_put_bytes(writer, control->bytes, control->size);
        break;
    case FH_CONTROL_READY:
        fh_put_uint(writer, control->epoch);
        break;
    case FH_CONTROL_QUERY:
    case FH_CONTROL_COMPLETE:
        break;
    }
}

/* Another version may say anything after its number. */
static bool get_hello(fh_byte_reader *reader, fh_control *hello) {
    bool ours = fh_get_uint(reader, UINT32_MAX) == FH_PROTOCOL_MAGIC;
    hello->protocol = fh_get_uint(reader, UINT32_MAX);
    if (hello->protocol == FH_PROTOCOL_VERSION) {
        fh_get_bytes(reader, &hello->offer_key, sizeof hello->offer_key);
        ours &= reader->left == 0;
    }
    return ours && !reader->failed;
}

static void get_challenge(fh_byte_reader *reader, fh_challenge *challenge) {
    fh_get_bytes(reader, &challenge->key, sizeof challenge->key);
    fh_get_bytes(reader, &challenge->identity, sizeof challenge->identity);
    challenge->lock = (fh_lock)fh_get_uint(reader, FH_LOCK_TOKEN);
    fh_get_bytes(reader, &challenge->signature, sizeof challenge->signature);
}

static void get_proof(fh_byte_reader *reader, fh_proof *proof) {
    fh_get_bytes(reader, &proof->ticket, sizeof proof->ticket);
    fh_get_bytes(reader, &proof->password, sizeof proof->password);
    fh_copy_text(reader, proof->token.text, sizeof proof->token.text);
    fh_copy_text(reader, proof->name, sizeof proof->name);
    fh_copy_text(reader, proof->fingerprint.game_version, sizeof proof->fingerprint.game_version);
    proof->fingerprint.types = fh_get_uint(reader, UINT64_MAX);
    proof->fingerprint.simulation = fh_get_uint(reader, UINT64_MAX);
    proof->level_held = fh_get_uint(reader, UINT64_MAX);
}

static void get_about(fh_byte_reader *reader, fh_about *about) {
    fh_copy_text(reader, about->name, sizeof about->name);
    fh_copy_text(reader, about->level, sizeof about->level);
    fh_copy_text(reader, about->game_version, sizeof about->game_version);
    about->players = (int)fh_get_uint(reader, FH_MAX_PAWNS);
    about->max_players = (int)fh_get_uint(reader, FH_MAX_PAWNS);
    about->tick_rate = (int)fh_get_uint(reader, FH_MAX_TICK_RATE);
}

static void get_offer(fh_byte_reader *reader, fh_level_offer *offer) {
    offer->epoch = (uint8_t)fh_get_uint(reader, UINT8_MAX);
    offer->hash = fh_get_uint(reader, UINT64_MAX);
    offer->size = (size_t)fh_get_uint(reader, FH_MAX_LEVEL_DOWNLOAD_BYTES);
    offer->tick_rate = (int)fh_get_uint(reader, FH_MAX_TICK_RATE);
    offer->snapshot_rate = (int)fh_get_uint(reader, (uint64_t)offer->tick_rate);
    offer->start_tick = fh_get_uint(reader, FH_MAX_START_TICK);
    reader->failed |=
        offer->tick_rate < FH_MIN_TICK_RATE || offer->snapshot_rate < FH_MIN_SNAPSHOT_RATE;
}

bool fh_control_read(const uint8_t *bytes, size_t size, fh_control *control) {
    fh_byte_reader reader = {.at = bytes, .left = size};
    *control = (fh_control){.kind = (fh_control_kind)fh_get_uint(&reader, FH_CONTROL_GAME)};
    switch (control->kind) {
    case FH_CONTROL_HELLO:
        return get_hello(&reader, control);
    case FH_CONTROL_CHALLENGE:
        get_challenge(&reader, &control->challenge);
        break;
    case FH_CONTROL_PROOF:
        get_proof(&reader, &control->proof);
        break;
    case FH_CONTROL_ABOUT:
        get_about(&reader, &control->about);
        break;
    case FH_CONTROL_LEVEL:
        get_offer(&reader, &control->level);
        break;
    case FH_CONTROL_MANIFEST:
    case FH_CONTROL_CHUNK:
    case FH_CONTROL_CHANGE:
    case FH_CONTROL_GAME:
        control->bytes = reader.at;
        control->size = reader.left;
        return reader.left > 0;
    case FH_CONTROL_READY:
        control->epoch = (uint8_t)fh_get_uint(&reader, UINT8_MAX);
        break;
    case FH_CONTROL_QUERY:
    case FH_CONTROL_COMPLETE:
        break;
    }
    return !reader.failed && reader.left == 0;
}

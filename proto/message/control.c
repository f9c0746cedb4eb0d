#include "proto/message/control.h"

#include "shared/base/hash.h"

uint64_t fh_level_hash(const uint8_t *bytes, size_t size) {
    return fh_hash_bytes(FH_HASH_START, bytes, size) | 1;
}

/* As with fh_stream, one function describes a message for both directions. */
typedef struct coder {
    fh_byte_writer *writer; /* NULL when reading */
    fh_byte_reader reader;
} coder;

static uint64_t code_uint(coder *c, uint64_t value, uint64_t max) {
    if (!c->writer) {
        return fh_get_uint(&c->reader, max);
    }
    fh_put_uint(c->writer, value);
    return value;
}

static void code_int(coder *c, int *value, int max) {
    *value = (int)code_uint(c, (uint64_t)*value, (uint64_t)max);
}

static void code_bytes(coder *c, void *bytes, size_t size) {
    c->writer ? fh_put_bytes(c->writer, bytes, size) : fh_get_bytes(&c->reader, bytes, size);
}

static void code_text(coder *c, char *text, size_t capacity) {
    c->writer ? fh_put_text(c->writer, text) : fh_copy_text(&c->reader, text, capacity);
}

/* Another version may say anything after its number. */
static void code_hello(coder *c, fh_control *hello) {
    bool is_ours = code_uint(c, FH_PROTOCOL_MAGIC, UINT32_MAX) == FH_PROTOCOL_MAGIC;
    hello->protocol = code_uint(c, hello->protocol, UINT32_MAX);
    if (c->writer || hello->protocol == FH_PROTOCOL_VERSION) {
        code_bytes(c, &hello->offer_key, sizeof hello->offer_key);
    } else {
        c->reader.left = 0;
    }
    c->reader.failed |= !is_ours;
}

static void code_challenge(coder *c, fh_challenge *challenge) {
    code_bytes(c, &challenge->key, sizeof challenge->key);
    code_bytes(c, &challenge->identity, sizeof challenge->identity);
    challenge->lock = (fh_lock)code_uint(c, challenge->lock, FH_LOCK_TOKEN);
    code_bytes(c, &challenge->signature, sizeof challenge->signature);
}

static void code_proof(coder *c, fh_proof *proof) {
    code_bytes(c, &proof->ticket, sizeof proof->ticket);
    code_bytes(c, &proof->password, sizeof proof->password);
    code_text(c, proof->token.text, sizeof proof->token.text);
    code_text(c, proof->name, sizeof proof->name);
    code_text(c, proof->fingerprint.game_version, sizeof proof->fingerprint.game_version);
    proof->fingerprint.types = code_uint(c, proof->fingerprint.types, UINT64_MAX);
    proof->fingerprint.simulation = code_uint(c, proof->fingerprint.simulation, UINT64_MAX);
    proof->level_held = code_uint(c, proof->level_held, UINT64_MAX);
}

static void code_about(coder *c, fh_about *about) {
    code_text(c, about->name, sizeof about->name);
    code_text(c, about->level, sizeof about->level);
    code_text(c, about->game_version, sizeof about->game_version);
    code_int(c, &about->players, FH_MAX_PAWNS);
    code_int(c, &about->max_players, FH_MAX_PAWNS);
    code_int(c, &about->tick_rate, FH_MAX_TICK_RATE);
}

static void code_offer(coder *c, fh_level_offer *offer) {
    offer->epoch = (uint8_t)code_uint(c, offer->epoch, UINT8_MAX);
    offer->hash = code_uint(c, offer->hash, UINT64_MAX);
    offer->size = (size_t)code_uint(c, offer->size, FH_MAX_LEVEL_DOWNLOAD_BYTES);
    code_int(c, &offer->tick_rate, FH_MAX_TICK_RATE);
    code_int(c, &offer->snapshot_rate, offer->tick_rate);
    offer->start_tick = code_uint(c, offer->start_tick, FH_MAX_START_TICK);
    c->reader.failed |=
        offer->tick_rate < FH_MIN_TICK_RATE || offer->snapshot_rate < FH_MIN_SNAPSHOT_RATE;
}

/* The rest of the message, which may not be empty. */
static void code_payload(coder *c, fh_control *control) {
    if (c->writer) {
        fh_put_bytes(c->writer, control->bytes, control->size);
        return;
    }
    control->bytes = c->reader.at;
    control->size = c->reader.left;
    c->reader = (fh_byte_reader){.failed = control->size == 0};
}

static void code_control(coder *c, fh_control *control) {
    control->kind = (fh_control_kind)code_uint(c, control->kind, FH_CONTROL_KICK);
    switch (control->kind) {
    case FH_CONTROL_HELLO:
        code_hello(c, control);
        break;
    case FH_CONTROL_CHALLENGE:
        code_challenge(c, &control->challenge);
        break;
    case FH_CONTROL_PROOF:
        code_proof(c, &control->proof);
        break;
    case FH_CONTROL_ABOUT:
        code_about(c, &control->about);
        break;
    case FH_CONTROL_LEVEL:
        code_offer(c, &control->level);
        break;
    case FH_CONTROL_MANIFEST:
    case FH_CONTROL_CHUNK:
    case FH_CONTROL_CHANGE:
    case FH_CONTROL_GAME:
        code_payload(c, control);
        break;
    case FH_CONTROL_READY:
        control->epoch = (uint8_t)code_uint(c, control->epoch, UINT8_MAX);
        break;
    case FH_CONTROL_KICK:
        control->kick.reason = (fh_reason)code_uint(c, control->kick.reason, UINT8_MAX);
        code_text(c, control->kick.detail, sizeof control->kick.detail);
        break;
    case FH_CONTROL_QUERY:
    case FH_CONTROL_COMPLETE:
        break;
    }
}

void fh_control_write(fh_byte_writer *writer, const fh_control *control) {
    fh_control copy = *control;
    code_control(&(coder){writer}, &copy);
}

bool fh_control_read(const uint8_t *bytes, size_t size, fh_control *control) {
    coder c = {.reader = {bytes, size}};
    *control = (fh_control){0};
    code_control(&c, control);
    return !c.reader.failed && c.reader.left == 0;
}

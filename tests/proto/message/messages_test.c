/* Each decoder reads what was written, refuses every truncation, and survives damage. */
#include "proto/crypto/seal.h"
#include "proto/message/control.h"
#include "proto/message/inputs.h"
#include "proto/message/snapshot.h"
#include "shared/base/hash.h"
#include "tests/support/sample_bodies.h"

#include <criterion/criterion.h>
#include <foothold/mover.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

static fh_rules *rules;
static fh_codecs codecs;
static fh_control control;
static fh_inputs inputs;
static fh_snapshot snapshot;
static int32_t coarse[FH_MAX_REMOTE_UPDATES][FH_MAX_COARSE_WORDS];

static void forget_snapshot(void) {
    memset(&snapshot, 0, sizeof snapshot);
    memset(coarse, 0, sizeof coarse);
    for (int i = 0; i < FH_MAX_REMOTE_UPDATES; i++) {
        snapshot.updates[i].coarse = coarse[i];
    }
}

static void set_up(void) {
    rules = fh_rules_create(NULL);
    fh_codecs_init(&codecs, rules);
    forget_snapshot();
}

static void tear_down(void) {
    fh_rules_destroy(rules);
}

TestSuite(messages, .init = set_up, .fini = tear_down);

typedef bool decoder(const uint8_t *bytes, size_t size);

/* From memory of exactly that size, so that the sanitiser sees any overrun. */
static bool decode_copy(decoder *decode, const uint8_t *bytes, size_t size, int flipped_bit) {
    uint8_t *copy = malloc(size + (size == 0));
    if (!copy) {
        abort();
    }
    memcpy(copy, bytes, size);
    if (flipped_bit >= 0) {
        copy[flipped_bit / 8] ^= (uint8_t)(1 << flipped_bit % 8);
    }
    bool accepted = decode(copy, size);
    free(copy);
    return accepted;
}

/* Ends by decoding the message as it is. */
static void torment(decoder *decode, const uint8_t *bytes, size_t size) {
    for (size_t cut = 0; cut < size; cut++) {
        cr_assert_not(decode_copy(decode, bytes, cut, -1), "cut at %zu of %zu", cut, size);
    }
    for (int bit = 0; bit < (int)size * 8; bit++) {
        decode_copy(decode, bytes, size, bit);
    }
    fh_random random = fh_random_from(size, 0);
    for (int round = 0; round < 2000; round++) {
        uint8_t garbage[FH_MAX_PAYLOAD_BYTES];
        size_t kept = (size_t)fh_random_below(&random, (int)size);
        size_t length = kept + (size_t)fh_random_below(&random, 100);
        for (size_t i = 0; i < length; i++) {
            garbage[i] = i < kept ? bytes[i] : (uint8_t)fh_random_next(&random);
        }
        decode_copy(decode, garbage, length, -1);
    }
    cr_assert(decode(bytes, size));
}

static bool decode_control(const uint8_t *bytes, size_t size) {
    return fh_control_read(bytes, size, &control);
}

static void torment_control(fh_control written) {
    fh_byte_writer writer = {0}, again = {0};
    fh_control_write(&writer, &written);
    torment(decode_control, writer.bytes.items, (size_t)writer.bytes.count);
    fh_control_write(&again, &control);
    cr_assert_eq(again.bytes.count, writer.bytes.count);
    cr_assert_arr_eq(again.bytes.items, writer.bytes.items, (size_t)writer.bytes.count);
    free(writer.bytes.items);
    free(again.bytes.items);
}

Test(messages, control) {
    torment_control((fh_control){FH_CONTROL_HELLO, .protocol = FH_PROTOCOL_VERSION});
    torment_control((fh_control){FH_CONTROL_CHALLENGE, .challenge = {.lock = FH_LOCK_TOKEN}});
    torment_control((fh_control){
        FH_CONTROL_PROOF,
        .proof = {{{1, 2, 3}}, {{4}}, {"fhtok1.x"}, "ada", {"1.2", 3, UINT64_MAX}, 5}});
    torment_control((fh_control){FH_CONTROL_QUERY});
    torment_control((fh_control){FH_CONTROL_ABOUT, .about = {"ours", "castle", "1.2", 3, 16, 60}});
    torment_control((fh_control){FH_CONTROL_LEVEL, .level = {9, 77, 5000, 60, 30, 1 << 30}});
    torment_control((fh_control){FH_CONTROL_CHUNK, .bytes = (const uint8_t *)"x", .size = 1});
    torment_control((fh_control){FH_CONTROL_COMPLETE});
    torment_control((fh_control){FH_CONTROL_READY, .epoch = 200});
    torment_control((fh_control){FH_CONTROL_KICK, .kick = {FH_REASON_BANNED, "for a day"}});
}

Test(messages, a_hello_keeps_its_bytes_for_ever) {
    const uint8_t hello[7 + sizeof(fh_offer_key)] = {0x00, 0xC4, 0x98, 0xA1, 0xB2, 0x04, 0x01};
    cr_assert(fh_control_read(hello, sizeof hello, &control));
    cr_assert(control.kind == FH_CONTROL_HELLO && control.protocol == 1);
}

/* Other bytes for the same message need another FH_PROTOCOL_VERSION, and docs/protocol.md. */
static void assert_wire_bytes(const uint8_t *bytes, size_t size, const char *hex) {
    char written[2 * FH_MAX_PAYLOAD_BYTES + 1];
    cr_assert_str_eq(sodium_bin2hex(written, sizeof written, bytes, size), hex, "%s", written);
}

static void code_inputs(fh_stream *stream) {
    fh_code_inputs_head(stream, &inputs);
    fh_code_inputs_body(stream, &codecs, NULL, &inputs);
}

static bool decode_inputs(const uint8_t *bytes, size_t size) {
    fh_stream reader = fh_stream_reader(bytes, size);
    code_inputs(&reader);
    return fh_stream_ended(&reader);
}

Test(messages, inputs) {
    inputs = (fh_inputs){3, 15, 40000, 16, 8, 65535, 12, 5};
    for (int i = 0; i < inputs.count; i++) {
        inputs.commands[i].words[0] = 100 * (i / 2) - 50;
    }
    uint8_t bytes[FH_MAX_PAYLOAD_BYTES];
    fh_stream writer = fh_stream_writer(bytes, sizeof bytes);
    code_inputs(&writer);
    size_t size = fh_stream_finish(&writer);
    assert_wire_bytes(bytes, size, "f3409c2f2effffd7958d19b22103");
    torment(decode_inputs, bytes, size);
    cr_assert(inputs.epoch == 3 && inputs.generation == 15 && inputs.acked_sequence == 40000);
    cr_assert(inputs.newest_tick == 65535 && inputs.count == 5);
    cr_assert(inputs.commands[1].words[0] == -50 && inputs.commands[4].words[0] == 150);
}

static const int32_t *exact_at_rest(void *user, uint64_t sequence, fh_pawn_id pawn) {
    (void)user;
    static const fh_state rest;
    return sequence == 100 && pawn == 1 ? rest.words : NULL;
}

static bool predictor_at_rest(void *user, uint64_t sequence, int slot,
                              fh_delta_predictor *predictor) {
    (void)user;
    static int32_t words[FH_MAX_PAWNS][FH_MAX_COARSE_WORDS];
    fh_coarsen(&codecs, (fh_pawn_id)slot + 1, &(fh_state){0}, words[slot]);
    *predictor = (fh_delta_predictor){predictor->age, 3, words[slot], words[slot]};
    return sequence - predictor->age >= 98 && sequence - predictor->age <= 100;
}

static void code_snapshot(fh_stream *stream) {
    static const fh_snapshot_summary baseline = {100, 5000, 60, 7, 1, 3, 0, {{2}, {3}, {9}}};
    fh_code_snapshot_head(stream, &snapshot);
    fh_snapshot_past past = {&codecs, snapshot.age ? &baseline : NULL, exact_at_rest,
                             predictor_at_rest, .bodies = fh_sample_bodies_past(snapshot.age)};
    fh_code_snapshot_own(stream, &past, &snapshot);
    fh_code_snapshot_others(stream, &past, &snapshot);
}

static bool decode_snapshot(const uint8_t *bytes, size_t size) {
    fh_stream reader = fh_stream_reader(bytes, size);
    code_snapshot(&reader);
    return fh_stream_ended(&reader);
}

static void fill_snapshot(void) {
    snapshot.sequence = snapshot.low_sequence = 104;
    snapshot.age = 4;
    snapshot.tick = 5008;
    snapshot.serial = 62;
    snapshot.revision = 9;
    snapshot.pawn = 1;
    snapshot.ack = (fh_input_ack){true, 2, true, 5011, 5009, 5, true, 5001, -9};
    snapshot.state.core.position = fh_point_at(1, 2, 3);
    snapshot.events[0] = (fh_timed_event){5003, {1, 200, -7}};
    snapshot.own_events = (fh_event_span){0, 1};
    snapshot.externals.count = 8;
    snapshot.externals.ticks[2] = (fh_external_tick){.push = {30, -4}, .substituted = 1};
    snapshot.externals.commands[2].words[0] = 11;
    snapshot.externals.orders[snapshot.externals.order_count++] =
        (fh_scheduled_order){5040, {.handle = 3}};
    snapshot.externals.orders[snapshot.externals.order_count++] =
        (fh_scheduled_order){5040, {.handle = 4}};
    snapshot.changes = (fh_repeated_changes){.count = 2, .sizes = {1, 2}, .bytes = {8, 9, 10}};
    snapshot.predicted_remotes[snapshot.predicted_count++] = (fh_predicted_remote){
        .pawn = 4096 + 5, .state = snapshot.state, .coming_count = 2, .coming = {{{0}}, {{-70}}}};
    snapshot.are_remotes_redacted = true;
    snapshot.gone[snapshot.gone_count++] = 9;
    fh_sample_bodies(&snapshot);
    const fh_remote_update updates[] = {{2, .predictor = {4}},
                                        {9, .predictor = {4}},
                                        {30, .predictor = {6}},
                                        {31, true, .name = "newcomer"}};
    for (int i = 0; i < FH_COUNT(updates); i++) {
        snapshot.updates[i] = updates[i];
        snapshot.updates[i].coarse = coarse[i];
        fh_coarsen(&codecs, updates[i].slot + 1U, &snapshot.state, coarse[i]);
        predictor_at_rest(NULL, 104, updates[i].slot, &snapshot.updates[i].predictor);
    }
    snapshot.updates[2].events = snapshot.own_events;
    snapshot.update_count = FH_COUNT(updates);
}

Test(messages, snapshot) {
    fill_snapshot();
    uint8_t bytes[FH_MAX_PAYLOAD_BYTES], again[FH_MAX_PAYLOAD_BYTES];
    fh_stream writer = fh_stream_writer(bytes, sizeof bytes);
    code_snapshot(&writer);
    size_t size = fh_stream_finish(&writer);
    assert_wire_bytes(bytes, size,
                      "800640d04b29f798cf4f1600a800800500065901f97ce178e46459b81d41817ee960f020"
                      "68109aa050d326b54019e28b9802008066660200000be10028c0019001381900b0070005"
                      "c8caf2e48733620a000099990900002c5086f822a60000a099990000207c16402c005001"
                      "000b000c34b62809503d8000980390f60002600e40f26af50002600e40e2f8e2567637f6"
                      "d65626b70015c002ec3da0cd0ac867bd60c9e058039e006802e06400c07fb306");
    forget_snapshot();
    torment(decode_snapshot, bytes, size);

    cr_assert(snapshot.tick == 5008 && snapshot.revision == 9 && snapshot.ack.sample == 5001);
    cr_assert(snapshot.events[0].tick == 5003 && snapshot.events[0].event.value == -7);
    cr_assert(snapshot.externals.ticks[2].push[1] == -4 &&
              snapshot.externals.ticks[3].push[1] == 0);
    cr_assert(snapshot.externals.orders[0].tick == 5040 &&
              snapshot.predicted_remotes[0].pawn == 4096 + 5);
    cr_assert(snapshot.are_remotes_redacted && snapshot.predicted_remotes[0].coming_count == 2 &&
              snapshot.predicted_remotes[0].coming[1].words[0] == -70);
    cr_assert(snapshot.update_count == 4 && snapshot.updates[1].slot == 9);
    cr_assert(snapshot.updates[2].events.count == 1 && snapshot.updates[3].events.count == 0);
    cr_assert_eq(snapshot.externals.orders[1].order.handle, 4);
    cr_assert(snapshot.changes.after == 7 && snapshot.changes.count == 2 &&
              snapshot.changes.sizes[1] == 2 && snapshot.changes.bytes[2] == 10);
    cr_assert_eq(snapshot.serial, 62);
    const fh_snapshot_bodies *bodies = &snapshot.bodies;
    cr_assert(bodies->disturbed == 2 && fh_body_sleeps(&bodies->predicted[0].state) &&
              bodies->predicted[1].state.velocity[0] == 900);
    cr_assert(bodies->updates[1].saved.state.impact_speed == 9 &&
              bodies->updates[2].saved.id == 700);
    cr_assert(snapshot.externals.bodies[2].knock[1] == 40 &&
              snapshot.externals.bodies[3].count == 0);
    cr_assert_str_eq(snapshot.updates[3].name, "newcomer");
    writer = fh_stream_writer(again, sizeof again);
    code_snapshot(&writer);
    cr_assert_eq(fh_stream_finish(&writer), size);
    cr_assert_arr_eq(again, bytes, size);
}

/* The decoders of sealed messages on their own, which is far quicker than a match. The first byte
 * picks one. */
#include "tests/fuzz/targets.h"

#include "proto/game/reliable_channel.h"
#include "proto/game/wire.h"
#include "proto/message/inputs.h"
#include "proto/message/snapshot.h"
#include "shared/world/timeline.h"
#include "tests/fuzz/game_traffic.h"
#include "tests/support/sample_bodies.h"

#include <stdlib.h>
#include <string.h>

enum { INPUTS, SNAPSHOT, PACKED_MESSAGE, AIM, OBJECT, CHANGE, KINDS };

static fh_codecs codecs;
static fh_catalog catalog;
static fh_inputs inputs;
static fh_snapshot snapshot;
static int32_t coarse[FH_MAX_REMOTE_UPDATES][FH_MAX_COARSE_WORDS];

static void prepare(void) {
    if (!catalog.rules) {
        fh_codecs_init(&codecs, fh_game_traffic_rules());
        fh_fuzz_require(fh_catalog_init(&catalog, fh_game_traffic_rules(), NULL));
    }
    memset(&inputs, 0, sizeof inputs);
    memset(&snapshot, 0, sizeof snapshot);
    for (int i = 0; i < FH_MAX_REMOTE_UPDATES; i++) {
        snapshot.updates[i].coarse = coarse[i];
    }
}

static const int32_t *exact_at_rest(void *user, uint64_t sequence, fh_pawn_id pawn) {
    (void)user;
    static const fh_state rest;
    return sequence == 100 && pawn <= 2 ? rest.words : NULL;
}

static bool predictor_at_rest(void *user, uint64_t sequence, int slot,
                              fh_delta_predictor *predictor) {
    (void)user;
    static int32_t words[FH_MAX_COARSE_WORDS];
    fh_fuzz_require(slot >= 0 && slot < FH_MAX_PAWNS);
    fh_coarsen(&codecs, (fh_pawn_id)slot + 1, &(fh_state){0}, words);
    *predictor = (fh_delta_predictor){predictor->age, 3, words, words};
    return sequence - predictor->age <= 100;
}

static void code_snapshot(fh_stream *stream) {
    static const fh_snapshot_summary baseline = {100, 5000, 60, 7, 1, 3, 1, {{2}, {3}, {9}}, {2}};
    fh_code_snapshot_head(stream, &snapshot);
    fh_snapshot_past past = {&codecs, snapshot.age ? &baseline : NULL, exact_at_rest,
                             predictor_at_rest, .bodies = fh_sample_bodies_past(snapshot.age)};
    fh_code_snapshot_own(stream, &past, &snapshot);
    fh_code_snapshot_others(stream, &past, &snapshot);
}

static void code_inputs(fh_stream *stream) {
    static const fh_command baseline;
    fh_code_inputs_head(stream, &inputs);
    fh_code_inputs_body(stream, &codecs, inputs.baseline_age ? baseline.words : NULL, &inputs);
}

static bool read_packed_message(const uint8_t *bytes, size_t size) {
    fh_packed_message packed = {.size = size < sizeof packed.bytes ? size : sizeof packed.bytes};
    memcpy(packed.bytes, bytes, packed.size);
    fh_unpacked_message opened;
    bool is_sound = fh_message_unpack(&catalog, &packed, &opened);
    fh_fuzz_require(!is_sound || opened.message.size <= opened.message.type->max_bytes);
    fh_stream stream = fh_stream_reader(bytes, size);
    fh_code_packed_message(&stream, &packed);
    return is_sound;
}

static void code_object(fh_stream *stream) {
    fh_objects_head head = {.slot_bits = 4};
    fh_object_update update = {.slot = 1, .id = 2};
    fh_code_objects_head(stream, &head);
    fh_code_object_update(stream, &catalog, head.slot_bits, &update);
    fh_fuzz_require(stream->failed || update.type < catalog.objects.count);
}

static void code(int kind, fh_stream *stream) {
    if (kind == AIM) {
        fh_code_aim_report(stream, &(fh_aim_report){.count = 1});
    } else if (kind == OBJECT) {
        code_object(stream);
    } else {
        (kind == INPUTS ? code_inputs : code_snapshot)(stream);
    }
}

static fh_world *create_world(bool replica) {
    fh_world_def def = {.level = fh_fuzz_sample_level(), .tick_rate = 60, .replica = replica};
    fh_world *world = fh_world_create(&def, NULL);
    fh_fuzz_require(world != NULL);
    return world;
}

/* Each change comes after its size. */
static bool read_changes(const uint8_t *bytes, size_t size) {
    fh_world *world = create_world(true);
    fh_error error = {0};
    bool is_sound = true;
    for (fh_byte_reader in = {bytes, size}; is_sound && in.left > 0;) {
        size_t length = (size_t)fh_get_count(&in, INT16_MAX);
        is_sound = fh_world_receive_change(world, in.at, length, &error) && !in.failed;
        in.at += length;
        in.left -= length;
    }
    for (fh_tick tick = 0; is_sound && tick < 200; tick += 90) {
        fh_world_seek(world, tick);
        fh_capsule capsule = {fh_point_at(0, 0.1, 0), 0.4F, 1.8F};
        (void)fh_world_sweep(world, capsule, fh_vec(4, 0, 0), FH_ALL_LAYERS, NULL);
    }
    fh_world_destroy(world);
    return fh_fuzz_outcome(is_sound, &error);
}

static bool run(const uint8_t *bytes, size_t size) {
    if (size == 0) {
        return false;
    }
    prepare();
    int kind = *bytes % KINDS;
    if (kind == PACKED_MESSAGE || kind == CHANGE) {
        return (kind == PACKED_MESSAGE ? read_packed_message : read_changes)(bytes + 1, size - 1);
    }
    fh_stream stream = fh_stream_reader(bytes + 1, size - 1);
    code(kind, &stream);
    return fh_stream_ended(&stream);
}

static void give(fh_seed_sink *sink, int kind, const uint8_t *bytes, size_t size) {
    uint8_t input[2048] = {(uint8_t)kind};
    if (!bytes || size >= sizeof input) {
        abort();
    }
    memcpy(input + 1, bytes, size);
    sink(input, size + 1);
}

static void seed_changes(fh_seed_sink *sink) {
    fh_world *world = create_world(false);
    fh_shape_def shape = fh_shape_defaults(FH_SHAPE_SPHERE);
    fh_guide_def guide = fh_guide_defaults();
    guide.name = "new";
    guide.shapes = &shape;
    guide.shape_count = 1;
    fh_solid_def solid = fh_solid_defaults(FH_SHAPE_BOX);
    solid.label.name = "crate";
    fh_fuzz_require(fh_world_set(world, 5, 0, (fh_setting){"max_speed", "7"}, NULL) &&
                    fh_world_put_guide(world, 5, &guide, NULL) &&
                    fh_world_switch_guide(world, 5, "up", false, NULL) &&
                    fh_world_remove_guide(world, 5, "bend", NULL) &&
                    fh_world_switch_solid(world, 5, "lift", false, NULL) &&
                    fh_world_send_solid(world, 6, "lift", fh_point_at(1, 2, 3), 2, NULL) &&
                    fh_world_add_solid(world, 5, &solid, NULL));
    fh_body_def ball = fh_body_defaults(FH_SHAPE_SPHERE);
    ball.label.name = "ball";
    fh_body_id body = fh_world_add_body(world, 5, &ball, NULL);
    const fh_vec3 up = {0, 1, 0};
    fh_fuzz_require(
        fh_world_add_joint(world, 6, &(fh_joint_def){FH_JOINT_BALL, "ball"}, NULL) &&
        fh_world_push_body(world, 7, body, up, &(fh_point){1}, NULL) &&
        fh_world_place_body(world, 8, body, (fh_point){1}, (fh_quat){.w = 1}, up, up, NULL) &&
        fh_world_remove_body(world, 9, body, NULL));
    uint32_t revision = 0;
    size_t size = 0;
    fh_byte_writer all = {0};
    for (const uint8_t *bytes; (bytes = fh_world_next_change(world, revision, &revision, &size));) {
        fh_put_uint(&all, size);
        fh_put_bytes(&all, bytes, size);
    }
    give(sink, CHANGE, all.bytes.items, (size_t)all.bytes.count);
    free(all.bytes.items);
    fh_world_destroy(world);
}

static void fill_messages(uint8_t age) {
    prepare();
    inputs = (fh_inputs){.baseline_age = age, .count = 3, .commands = {{{5}}, {{-9, 4}}}};
    snapshot.sequence = snapshot.low_sequence = 104;
    snapshot.age = age;
    snapshot.tick = 5008;
    snapshot.serial = 62;
    snapshot.revision = 9;
    snapshot.pawn = 1;
    snapshot.ack = (fh_input_ack){true, 2, true, 5011, 5009, 5, true, 5001, -9};
    snapshot.state.core.position = fh_point_at(1, 2, 3);
    snapshot.events[0] = (fh_timed_event){5003, {1, 200, -7}};
    snapshot.own_events = (fh_event_span){0, 1};
    snapshot.externals.count = 4;
    snapshot.externals.ticks[2] = (fh_external_tick){.push = {30, -4}, .substituted = 1};
    snapshot.externals.orders[snapshot.externals.order_count++] =
        (fh_scheduled_order){5040, {.handle = 3}};
    snapshot.predicted_remotes[snapshot.predicted_count++] =
        (fh_predicted_remote){.pawn = 5, .coming_count = 2, .coming = {{{3}}}};
    snapshot.gone[snapshot.gone_count++] = 9;
    fh_sample_bodies(&snapshot);
    snapshot.updates[snapshot.update_count++] =
        (fh_remote_update){31, true, .name = "ada", .coarse = coarse[0], .events = {0, 1}};
    fh_coarsen(&codecs, 32, &snapshot.state, coarse[0]);
}

static void seed(fh_seed_sink *sink) {
    const int kinds[] = {INPUTS, INPUTS, SNAPSHOT, SNAPSHOT, AIM, OBJECT};
    for (int i = 0; i < FH_COUNT(kinds); i++) {
        fill_messages(i % 2 ? 4 : 0);
        uint8_t bytes[FH_MAX_PAYLOAD_BYTES];
        fh_stream writer = fh_stream_writer(bytes, sizeof bytes);
        code(kinds[i], &writer);
        give(sink, kinds[i], bytes, fh_stream_finish(&writer));
    }
    fh_packed_message packed;
    fh_message message = {catalog.messages.items->def, .bytes = "hello", .size = 5};
    fh_fuzz_require(fh_message_pack(&catalog, &message, 7, &packed, NULL));
    give(sink, PACKED_MESSAGE, packed.bytes, packed.size);
    seed_changes(sink);
}

const fh_fuzz_target fh_fuzz_decoders = {"decoders", run, seed};

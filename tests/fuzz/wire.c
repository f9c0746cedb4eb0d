/* What is read before any key is checked: a raw datagram, a seal, and a reliable message. */
#include "tests/fuzz/targets.h"

#include "proto/session/fingerprint.h"
#include "proto/transport/host.h"
#include "shared/schema/rules.h"

#include <stdlib.h>
#include <string.h>

/* A number may be spelt in more bytes than it needs, so it is the second writing that must match.
 */
static void require_round_trip(const fh_control *control) {
    fh_byte_writer first = {0}, second = {0};
    fh_control again;
    fh_control_write(&first, control);
    fh_fuzz_require(fh_control_read(first.bytes.items, (size_t)first.bytes.count, &again));
    fh_control_write(&second, &again);
    fh_fuzz_require(first.bytes.count == second.bytes.count &&
                    memcmp(first.bytes.items, second.bytes.items, (size_t)first.bytes.count) == 0);
    free(first.bytes.items);
    free(second.bytes.items);
}

static void require_unopenable(const uint8_t *bytes, size_t size) {
    uint8_t *room = malloc(size + 1);
    fh_channel channel = {.newest = 70000, .seen = 1};
    fh_net_event message = {FH_NET_MESSAGE, 0, FH_UNSEQUENCED, bytes, size};
    fh_payload payload;
    fh_opening opening = fh_open(&channel, &(fh_session_key){{1}}, &message, room, &payload);
    fh_fuzz_require(opening >= FH_OPENED_DUPLICATE && channel.newest == 70000 && channel.seen == 1);
    free(room);
}

static bool run(const uint8_t *bytes, size_t size) {
    require_unopenable(bytes, size);
    fh_datagram_summary summary;
    bool is_datagram = fh_datagram_inspect(bytes, size, 1, &summary);
    fh_control control;
    if (!fh_control_read(bytes, size, &control)) {
        return is_datagram;
    }
    require_round_trip(&control);
    if (control.kind == FH_CONTROL_MANIFEST) {
        fh_error difference;
        (void)fh_manifest_explain(control.bytes, control.size, &(fh_fingerprint){"1"},
                                  fh_fuzz_built_in_rules(), &difference);
    }
    return true;
}

static void seed(fh_seed_sink *sink) {
    static const uint8_t datagram[] = {0x00, 0x01, 0x49, 1, 0, 0, 0, 1, 0, 2, 7, 7};
    sink(datagram, sizeof datagram);
    fh_byte_writer manifest = {0};
    fh_manifest_write(&manifest, &(fh_fingerprint){"1"}, fh_fuzz_built_in_rules());
    const fh_control controls[] = {
        {FH_CONTROL_HELLO, .protocol = FH_PROTOCOL_VERSION},
        {FH_CONTROL_CHALLENGE},
        {FH_CONTROL_PROOF, .proof = {.token = {"fhtok1."}, .name = "ada"}},
        {FH_CONTROL_ABOUT, .about = {"ours", "castle", "1", 3, 16, 60}},
        {FH_CONTROL_MANIFEST, .bytes = manifest.bytes.items, .size = (size_t)manifest.bytes.count},
        {FH_CONTROL_LEVEL, .level = {.size = 5000, .tick_rate = 60, .snapshot_rate = 30}},
    };
    for (int i = 0; i < FH_COUNT(controls); i++) {
        fh_byte_writer writer = {0};
        fh_control_write(&writer, &controls[i]);
        sink(writer.bytes.items, (size_t)writer.bytes.count);
        free(writer.bytes.items);
    }
    free(manifest.bytes.items);
}

const fh_fuzz_target fh_fuzz_wire = {"wire", run, seed};

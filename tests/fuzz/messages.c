/* Messages in either direction, between a real server and a real client. Random bytes would not
 * get past the seal, or far into a snapshot, so the input is a script of changes that are made to
 * the genuine messages beneath the seal.
 *
 * The first byte picks the options. Then each change is: how many messages to spare first, a kind,
 * a place, a length, and that many bytes. */
#include "tests/fuzz/targets.h"

#include "client/inspect.h"
#include "tests/fuzz/game_traffic.h"
#include "tests/support/tamper.h"
#include "tools/virtual/network.h"

#include <foothold/parts.h>
#include <foothold/server.h>
#include <string.h>

enum { MOST_FRAMES = 90, FRAMES_AFTER_THE_SCRIPT = 8, TICK_RATE = 20 };
enum { PREDICTS_REMOTES = 1, CHANGES_LEVEL = 2, STARTS_LATE = 4, HAS_GAME = 8 };
enum { FLIP, OVERWRITE, CUT, INSERT, SEND_RELIABLE, SEND_UNSEQUENCED, KINDS };

typedef struct duel {
    fh_way way;
    fh_byte_reader script;
    int to_spare;
    uint8_t options;
    fh_server *server;
    fh_client *client;
    fh_pawn_id bystander;

    fh_delivery extra_delivery; /* of a message that the client sends on top */
    fh_payload extra;
    bool is_sending_extra;
} duel;

static uint8_t next_byte(duel *d) {
    uint8_t byte = 0;
    fh_get_bytes(&d->script, &byte, 1);
    return byte;
}

static size_t apply(int kind, fh_payload change, size_t at, uint8_t *bytes, size_t size) {
    if (kind == FLIP) {
        for (size_t i = 0; i < change.size && at + i < size; i++) {
            bytes[at + i] ^= change.bytes[i];
        }
        return size;
    }
    if (kind == INSERT) {
        memmove(bytes + at + change.size, bytes + at, size - at);
        size += change.size;
    }
    memcpy(bytes + at, change.bytes, change.size);
    return kind == CUT || at + change.size > size ? at + change.size : size;
}

static size_t tamper(void *user, fh_way way, fh_delivery delivery, uint8_t *bytes, size_t size) {
    (void)delivery;
    duel *d = user;
    while (way == d->way && !d->is_sending_extra && d->script.left > 0 && d->to_spare-- == 0) {
        int kind = next_byte(d) % KINDS;
        size_t at = next_byte(d) % (size + 1);
        size_t length = next_byte(d);
        fh_payload change = {d->script.at, length < d->script.left ? length : d->script.left};
        d->script.at += change.size;
        d->script.left -= change.size;
        d->to_spare = next_byte(d) % 32;
        if (kind >= SEND_RELIABLE) {
            d->extra_delivery = kind == SEND_RELIABLE ? FH_RELIABLE : FH_UNSEQUENCED;
            d->extra = change;
        } else if (size + change.size <= FH_MAX_PAYLOAD_BYTES) {
            size = apply(kind, change, at, bytes, size);
        }
    }
    return size;
}

/* So that every kind of message and of field is on the wire. */
static void stir(duel *d, int sequence) {
    fh_world *world = fh_server_world(d->server);
    fh_tick soon = fh_world_tick(world) + 2;
    fh_input input = {.move = fh_direction_vector(1 + sequence / 4 % 8), .jump = sequence % 9 == 0};
    (void)fh_server_input(d->server, d->bystander, &input, NULL);
    input.view_yaw = (float)sequence;
    (void)fh_client_input(d->client, &input);
    if (sequence % 12 == 0) {
        (void)fh_world_set(world, soon, 0, (fh_setting){"max_speed", sequence % 24 ? "7" : "5"},
                           NULL);
    } else if (sequence % 12 == 4) {
        fh_shape_def shape = fh_shape_defaults(FH_SHAPE_SPHERE);
        fh_guide_def guide = fh_guide_defaults();
        guide.name = "new";
        guide.shapes = &shape;
        guide.shape_count = 1;
        (void)fh_world_put_guide(world, soon, &guide, NULL);
        (void)fh_world_switch_solid(world, soon, "lift", sequence % 24 == 4, NULL);
    } else if (sequence % 12 == 8) {
        fh_teleport teleport = {.position = fh_point_at(0.2, 0.5, 0)};
        fh_order order = {.effect = &fh_effect_teleport, .data = &teleport};
        (void)fh_server_order(d->server, fh_client_state(d->client).pawn, soon, &order, NULL);
    }
    if (d->options & HAS_GAME) {
        fh_game_traffic_make(d->server, d->client, sequence);
    }
    if (sequence == 35 && d->options & CHANGES_LEVEL) {
        fh_fuzz_require(fh_server_change_level(d->server, fh_fuzz_sample_level(), NULL));
    }
}

static void run_frame(duel *d, double now) {
    fh_client_update(d->client, now);
    if (d->extra.size > 0 && d->way == FH_UP) {
        d->is_sending_extra = true;
        (void)fh_tamper_send(d->client, d->extra_delivery, d->extra.bytes, d->extra.size);
        d->is_sending_extra = false;
        d->extra.size = 0;
    }
    fh_pawn pawns[8];
    (void)fh_client_view(d->client, pawns, FH_COUNT(pawns));
    for (fh_event event; fh_client_next_event(d->client, &event);) {
        fh_fuzz_require(event.type != NULL);
    }
    fh_server_update(d->server, now);
}

static void begin(duel *d, fh_virtual *network) {
    fh_server_def hosting = fh_server_defaults();
    hosting.level = fh_fuzz_sample_level();
    hosting.max_players = hosting.max_npcs = 2;
    hosting.tick_rate = TICK_RATE;
    hosting.start_tick = d->options & STARTS_LATE ? UINT32_MAX - 20 : 0;
    fh_client_def joining = fh_client_defaults();
    hosting.rules = joining.rules = fh_fuzz_built_in_rules();
    if (d->options & HAS_GAME) {
        fh_game_traffic_prepare(&hosting, &joining);
    }
    d->server = fh_server_create(&hosting, NULL);
    fh_link_spec link;
    fh_fuzz_require(d->server && fh_link_parse("rtt=0", &link, NULL));
    d->bystander = fh_server_spawn(d->server, "bob", fh_point_at(0.5, 0, 0), 0, NULL);
    joining.predict_remotes = d->options & PREDICTS_REMOTES;
    joining.transport = fh_tamper_transport(
        fh_machine_transport(fh_machine_create(network, &link, NULL)), &d->client, tamper, d);
    d->client = fh_client_create(&joining, NULL);
    fh_fuzz_require(d->client != NULL);
}

static bool run(fh_way way, const uint8_t *bytes, size_t size) {
    duel d = {way, {bytes, size}};
    d.options = next_byte(&d);
    d.to_spare = next_byte(&d) % 64;
    fh_virtual *network = fh_virtual_create(1, NULL);
    begin(&d, network);
    fh_client_status status = {0};
    for (int sequence = 0, left = FRAMES_AFTER_THE_SCRIPT;
         sequence < MOST_FRAMES && left > 0 && status.phase != FH_CLIENT_CLOSED; sequence++) {
        fh_virtual_advance_to(network, (double)sequence / TICK_RATE);
        stir(&d, sequence);
        run_frame(&d, fh_virtual_now(network));
        status = fh_client_state(d.client);
        left -= d.script.left == 0;
    }
    fh_pawn pawn;
    fh_fuzz_require(fh_server_pawn(d.server, d.bystander, &pawn));
    fh_fuzz_require((status.phase == FH_CLIENT_CLOSED) == (status.reason != FH_REASON_NONE));
    fh_client_destroy(d.client);
    fh_server_destroy(d.server);
    fh_virtual_destroy(network);
    return status.pawn != 0 && status.phase != FH_CLIENT_CLOSED;
}

static bool run_up(const uint8_t *bytes, size_t size) {
    return run(FH_UP, bytes, size);
}

static bool run_down(const uint8_t *bytes, size_t size) {
    return run(FH_DOWN, bytes, size);
}

/* Changes that flip no bit, from each early message on. */
static void seed(fh_seed_sink *sink) {
    for (uint8_t i = 0; i < 16; i++) {
        uint8_t script[2 + 4 * 6] = {i, i};
        for (size_t at = 2; at < sizeof script; at += 6) {
            const uint8_t change[] = {FLIP, (uint8_t)(at - 1), 2, 0, 0, i & CHANGES_LEVEL ? 31 : 7};
            memcpy(script + at, change, sizeof change);
        }
        sink(script, sizeof script);
    }
}

const fh_fuzz_target fh_fuzz_to_server = {"to_server", run_up, seed};
const fh_fuzz_target fh_fuzz_to_client = {"to_client", run_down, seed};

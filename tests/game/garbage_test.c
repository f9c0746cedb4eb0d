/* Random bytes, properly sealed, where a game's datagrams and batches belong. */
#include "client/client.h"
#include "shared/base/hash.h"
#include "tests/support/game.h"

#include <criterion/criterion.h>

/* Mostly zeros, since those make the small counts that get past the first checks. */
static uint8_t draw_byte(fh_random *random) {
    uint64_t bits = fh_random_next(random);
    return (uint8_t)(bits & bits >> 8);
}

static void add_noise(fh_stream *stream, fh_random *random) {
    for (int left = fh_random_below(random, 24); left > 0; left--) {
        fh_code_bits(stream, draw_byte(random), 8);
    }
}

static void cast_all_aims(void *user, fh_server *server, fh_tick tick) {
    fh_aim aim;
    if (fh_server_aim(server, fh_seat_pawn(((const fh_rig *)user)->seats), tick, &aim, NULL)) {
        cr_assert(aim.rewind_seconds >= 0 && aim.rewind_seconds <= 0.5);
        fh_server_cast(server, &(fh_cast){aim.position, aim.direction, .aim = &aim}, NULL);
    }
}

static void send_wild_aim(fh_seat *seat, fh_random *random) {
    fh_aim_report report = {
        fh_rig_tick(seat->rig) + (fh_tick)fh_random_below(random, 200) - 100,
        fh_random_below(random, 1 << 20), fh_random_below(random, 1 << 20), .count = 1,
        .drawn = {{1, fh_random_below(random, 2), {{(uint16_t)fh_random_next(random)}}}}};
    fh_datagram datagram;
    fh_stream *stream = fh_game_datagram(&datagram, FH_SUBJECT_AIMS);
    fh_code_bits(stream, 0, FH_NIBBLE_BITS);
    fh_code_count(stream, 1, FH_AIMS_A_DATAGRAM);
    fh_code_aim_report(stream, &report);
    fh_session_send(&seat->client->connection.session, &datagram);
}

Test(game_garbage, a_server_counts_it_and_no_aim_buys_a_longer_rewind) {
    fh_rig *rig = fh_toy_rig(1);
    fh_seat *seat = fh_toy_seat(rig, "lan");
    rig->def.on_tick = cast_all_aims;
    fh_rig_connect(seat);
    fh_rig_start(rig, FH_FLOOR);
    fh_seat *other = fh_toy_join(rig, "lan");
    fh_object_id ball = fh_toy_add(rig, &fh_toy_ball, NULL, 0);
    fh_random random = fh_random_from(1, 0);
    for (int i = 0; i < 3000; i++) {
        fh_datagram datagram;
        add_noise(fh_game_datagram(&datagram, (fh_subject)(i % 5)), &random);
        fh_session_send(&seat->client->connection.session, &datagram);
        send_wild_aim(seat, &random);
        fh_rig_run(rig, 0.006);
    }
    cr_assert_gt(fh_server_statistics(rig->server).malformed, 2500);
    cr_assert(fh_toy_drawn(other, ball) && other->corrections.count == 0);
    fh_toy_destroy(rig);
}

Test(game_garbage, a_client_survives_it) {
    fh_rig *rig = fh_toy_hosting(FH_FLOOR);
    fh_seat *seat = fh_toy_join(rig, "lan");
    fh_client *client = seat->client;
    fh_random random = fh_random_from(1, 0);
    int refused = 0;
    for (int i = 0; i < 30000; i++) {
        uint8_t bytes[64];
        fh_stream stream = fh_stream_writer(bytes, sizeof bytes);
        fh_code_bits(&stream, i % 3 ? FH_SUBJECT_OBJECTS : FH_SUBJECT_MESSAGE, 3);
        if (i % 3) {
            fh_code_objects_head(&stream,
                                 &(fh_objects_head){0, (uint16_t)(client->replicas.sequence + 1),
                                                    (uint16_t)fh_rig_tick(rig), 3});
        }
        add_noise(&stream, &random);
        size_t size = fh_stream_finish(&stream);
        stream = fh_stream_reader(bytes, size);
        refused += !client->connection.read_datagram(client, FH_DATAGRAM_GAME, &stream);

        fh_byte_writer head = {{bytes, 0, sizeof bytes}};
        fh_put_uint(&head, client->messages.channel.series);
        fh_put_uint(&head, 0);
        fh_put_uint(&head, client->messages.channel.read);
        fh_put_bytes(&head, (uint8_t[]){2, 0, draw_byte(&random), draw_byte(&random)}, 4);
        refused += !client->connection.read_control(
            client,
            &(fh_control){FH_CONTROL_GAME, .bytes = bytes, .size = (size_t)head.bytes.count});
        client->messages.channel.read_told = client->messages.channel.read;
        fh_rig_run(rig, 0.0002);
    }
    cr_assert(refused > 40000 && fh_heard_by(seat)->objects.count > 100, "%d, %d", refused,
              fh_heard_by(seat)->objects.count);
    fh_toy_destroy(rig);
}

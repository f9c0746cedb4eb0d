#include "client/client.h"
#include "tests/support/game.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <string.h>

static const char padding[FH_MAX_MESSAGE_BYTES + 1] = "hello";

static bool send_up(const fh_seat *seat, const fh_message_type *type, int32_t number, size_t size,
                    fh_error *error) {
    return fh_client_send(seat->client,
                          &(fh_message){type, &(fh_toy_number){number}, padding, size}, error);
}

static bool send_down(const fh_rig *rig, fh_pawn_id to, const fh_message_type *type, int32_t number,
                      size_t size, fh_error *error) {
    return fh_server_send(rig->server, to,
                          &(fh_message){type, &(fh_toy_number){number}, padding, size}, error);
}

static const fh_heard_message *last_heard(const fh_seat *seat) {
    const fh_list *messages = &fh_heard_by(seat)->messages;
    cr_assert_gt(messages->count, 0);
    return (const fh_heard_message *)messages->items + messages->count - 1;
}

/* Fails unless the messages from a sender are numbered from 1. Returns how many there are. */
static int count_in_order(const fh_seat *seat, fh_pawn_id sender) {
    const fh_list *messages = &fh_heard_by(seat)->messages;
    int count = 0;
    for (int i = 0; i < messages->count; i++) {
        const fh_heard_message *message = (const fh_heard_message *)messages->items + i;
        if (message->type == &fh_toy_letter && message->sender == sender &&
            message->number != ++count) {
            cr_assert_fail("letter %d came in place of %d", message->number, count);
        }
    }
    return count;
}

Test(messages, each_kind_goes_each_way_with_its_sender_and_tick) {
    fh_rig *rig = fh_toy_hosting(FH_FLOOR);
    fh_seat *seat = fh_toy_join(rig, "rtt=100"), *other = fh_toy_join(rig, "lan");
    const fh_message_type *types[] = {&fh_toy_letter, &fh_toy_shout};
    for (int i = 0; i < 2; i++) {
        fh_tick server_tick = fh_rig_tick(rig),
                client_tick = fh_world_tick(fh_client_world(seat->client));
        cr_assert(send_down(rig, fh_seat_pawn(seat), types[i], -5, FH_MAX_MESSAGE_BYTES, NULL));
        cr_assert(send_up(seat, types[i], 6, 4, NULL));
        fh_rig_run(rig, 0.5);
        const fh_heard_message *down = last_heard(seat), *up = last_heard(NULL);
        cr_assert(down->type == types[i] && down->number == -5 &&
                  down->size == FH_MAX_MESSAGE_BYTES);
        cr_assert(down->sender == 0 && down->tick == server_tick);
        cr_assert(up->type == types[i] && up->number == 6 && strcmp(up->start, "hell") == 0);
        cr_assert(up->sender == fh_seat_pawn(seat) && up->tick == client_tick);
    }
    cr_assert_eq(fh_heard_by(other)->messages.count, 0);
    fh_toy_destroy(rig);
}

static void exchange_messages(fh_rig *rig, const fh_seat *seat, int *sent, int count) {
    for (int i = 0; i < count; i++) {
        ++*sent;
        cr_assert(send_up(seat, &fh_toy_letter, *sent, (size_t)*sent % 90, NULL));
        cr_assert(send_down(rig, 0, &fh_toy_letter, *sent, (size_t)*sent % 70, NULL));
        fh_rig_run(rig, 0.05);
    }
}

Test(messages, reliable_ones_come_once_and_in_order_through_loss_reconnects_and_a_new_level) {
    for (uint64_t seed = 1; seed <= 4; seed++) {
        fh_rig *rig = fh_toy_rig(seed);
        rig->def.grace_seconds = 120;
        fh_rig_start(rig, FH_FLOOR);
        fh_seat *seat = fh_toy_join(rig, seed % 2 ? "awful" : "wifi");
        fh_pawn_id pawn = fh_seat_pawn(seat);
        int sent = 0;
        exchange_messages(rig, seat, &sent, 60);
        fh_machine_block(seat->machine, seed > 2 ? FH_UP : FH_DOWN, 12);
        exchange_messages(rig, seat, &sent, 400);
        cr_assert(fh_server_change_level(rig->server, fh_world_level(fh_server_world(rig->server)),
                                         NULL));
        exchange_messages(rig, seat, &sent, 60);
        for (int i = 0; i < 120 && count_in_order(seat, 0) + count_in_order(NULL, pawn) < 2 * sent;
             i++) {
            fh_rig_run(rig, 1);
        }
        fh_rig_run(rig, 3);
        cr_assert_geq(fh_server_statistics(rig->server).resumes, 1);
        cr_assert_eq(count_in_order(seat, 0), sent, "seed %d: %s", (int)seed,
                     fh_client_state(seat->client).message);
        cr_assert_eq(count_in_order(NULL, pawn), sent);
        fh_toy_destroy(rig);
    }
}

Test(messages, one_sent_before_joining_waits_and_a_new_client_takes_over_the_channel) {
    fh_rig *rig = fh_toy_hosting(FH_FLOOR);
    fh_seat *first = fh_toy_seat(rig, "wifi");
    fh_rig_connect(first);
    cr_assert(send_up(first, &fh_toy_letter, 1, 0, NULL));
    fh_rig_settle(rig);
    fh_pawn_id pawn = fh_seat_pawn(first);
    cr_assert(send_down(rig, pawn, &fh_toy_decree, 0, 0, NULL));
    fh_rig_run(rig, 2);
    fh_seat_stall(first, INFINITY);
    cr_assert(send_down(rig, pawn, &fh_toy_letter, 1, 0, NULL));
    fh_seat *second = fh_toy_seat(rig, "wifi");
    second->def.ticket = fh_client_ticket(first->client);
    fh_rig_connect(second);
    cr_assert(send_up(second, &fh_toy_letter, 2, 0, NULL));
    fh_rig_run(rig, 5);
    cr_assert_eq(count_in_order(NULL, pawn), 2);
    cr_assert_eq(fh_heard_by(second)->messages.count, 1);
    cr_assert_eq(count_in_order(second, 0), 1);
    fh_toy_destroy(rig);
}

Test(messages, a_bad_one_is_an_error_and_is_not_sent) {
    fh_rig *rig = fh_toy_hosting(FH_FLOOR);
    fh_seat *seat = fh_toy_join(rig, "lan");
    fh_error error;
    cr_assert(!send_up(seat, &fh_toy_letter, 0, sizeof padding, &error) &&
              error.status == FH_ERROR_LIMIT);
    fh_assert_contains(error.message, "may carry 900 bytes, not 901");
    cr_assert(!send_down(rig, 0, &fh_toy_shout, 0, SIZE_MAX, &error) &&
              error.status == FH_ERROR_LIMIT);
    cr_assert(!send_up(seat, &fh_toy_decree, 0, 0, &error));
    fh_assert_contains(error.message, "only the server");
    cr_assert(!send_down(rig, 77, &fh_toy_letter, 0, 0, &error) &&
              error.status == FH_ERROR_NOT_FOUND);
    cr_assert(!send_down(rig, fh_server_spawn(rig->server, NULL, fh_point_at(9, 0, 9), 0, NULL),
                         &fh_toy_letter, 0, 0, &error));
    fh_assert_contains(error.message, "has no player");
    cr_assert(!send_up(seat, NULL, 0, 0, &error) && error.status == FH_ERROR_NOT_FOUND);
    cr_assert(!fh_client_send(seat->client, &(fh_message){&fh_toy_letter, .size = 1}, NULL));
    fh_rig_run(rig, 1);
    cr_assert_eq(fh_heard_by(seat)->messages.count + fh_heard_by(NULL)->messages.count, 0);
    fh_toy_destroy(rig);
}

/* Runs for a while, and fails unless a quiet player's messages and inputs are all on time. */
static void assert_undisturbed(fh_rig *rig, fh_seat *quiet) {
    fh_player_counts before = fh_seat_on_server(quiet).counts;
    for (int i = 1; i <= 10; i++) {
        double start = fh_rig_now(rig);
        cr_assert(send_up(quiet, &fh_toy_letter, i, 0, NULL) &&
                  send_down(rig, fh_seat_pawn(quiet), &fh_toy_decree, i, 0, NULL));
        fh_rig_run(rig, 0.06);
        cr_assert_eq(count_in_order(NULL, fh_seat_pawn(quiet)), i);
        cr_assert(last_heard(quiet)->number == i && last_heard(quiet)->at > start);
        fh_rig_run(rig, 0.14);
    }
    fh_player_counts after = fh_seat_on_server(quiet).counts;
    cr_assert_eq(after.missed_inputs, before.missed_inputs);
    cr_assert_geq(after.snapshots - before.snapshots, 59);
}

static void flood_politely(fh_seat *seat) {
    int *accepted = seat->user;
    while (send_up(seat, &fh_toy_letter, *accepted + 1, 0, NULL)) {
        ++*accepted;
    }
    for (int i = 0; i < 50; i++) {
        send_up(seat, &fh_toy_shout, 0, 0, NULL);
    }
}

Test(messages, a_flood_through_the_library_gets_errors_and_delays_nobody) {
    fh_rig *rig = fh_toy_hosting(FH_FLOOR);
    fh_seat *loud = fh_toy_join(rig, "lan"), *quiet = fh_toy_join(rig, "rtt=20");
    int accepted = 0;
    loud->user = &accepted;
    loud->frame_seconds = 0.002;
    loud->after_frame = flood_politely;
    assert_undisturbed(rig, quiet);
    fh_error error;
    cr_assert(!send_up(loud, &fh_toy_letter, 0, 0, &error) && error.status == FH_ERROR_LIMIT);
    cr_assert_gt(fh_client_game_statistics(loud->client).messages_dropped, 10000);
    loud->after_frame = NULL;
    loud->frame_seconds = 1.0 / 60;
    fh_rig_run(rig, 10);
    cr_assert_eq(count_in_order(NULL, fh_seat_pawn(loud)), accepted);
    cr_assert_eq(fh_server_statistics(rig->server).flooded, 0);
    fh_toy_destroy(rig);
}

static void flood_with_shouts(fh_seat *seat) {
    for (int i = 0; i < 100; i++) {
        seat->client->messages.channel.bucket.tokens = 1000;
        send_up(seat, &fh_toy_shout, 0, 0, NULL);
    }
}

Test(messages, a_flood_past_the_clients_own_limit_is_dropped_and_counted) {
    fh_rig *rig = fh_toy_hosting(FH_FLOOR);
    fh_seat *loud = fh_toy_join(rig, "lan"), *quiet = fh_toy_join(rig, "rtt=20");
    loud->after_frame = flood_with_shouts;
    assert_undisturbed(rig, quiet);
    fh_game_stats stats = fh_server_game_statistics(rig->server);
    cr_assert_leq(stats.messages_received, 10 + 121 * FH_MAX_GAME_MESSAGES_A_TICK);
    cr_assert_gt(stats.messages_dropped, 0);
    cr_assert_gt(stats.messages_dropped + fh_server_statistics(rig->server).flooded, 10000);
    fh_toy_destroy(rig);
}

static void send_batch(const fh_seat *seat, const fh_message_type *type, int count) {
    fh_client *client = seat->client;
    fh_packed_message packed;
    cr_assert(fh_message_pack(&client->catalog, &(fh_message){type}, 0, &packed, NULL));
    fh_byte_writer batch = {0};
    fh_put_uint(&batch, client->messages.channel.series);
    fh_put_uint(&batch, 0);
    fh_put_uint(&batch, 0);
    for (int i = 0; i < count; i++) {
        fh_put_bytes(&batch, (uint8_t[]){(uint8_t)packed.size, 0}, 2);
        fh_put_bytes(&batch, packed.bytes, packed.size);
    }
    fh_control control = {FH_CONTROL_GAME, .bytes = fh_test_keep(batch.bytes.items),
                          .size = (size_t)batch.bytes.count};
    cr_assert(fh_session_send_control(&seat->client->connection.session, &control));
}

Test(messages, a_client_that_overruns_its_window_or_sends_a_servers_type_is_dismissed) {
    fh_rig *rig = fh_toy_hosting(FH_FLOOR);
    fh_seat *overrunner = fh_toy_join(rig, "lan"), *pretender = fh_toy_join(rig, "lan");
    fh_seat *quiet = fh_toy_join(rig, "rtt=20");
    send_batch(overrunner, &fh_toy_letter, FH_MAX_UNREAD_MESSAGES + 1);
    send_batch(pretender, &fh_toy_decree, 1);
    assert_undisturbed(rig, quiet);
    cr_assert_eq(fh_client_state(overrunner->client).reason, FH_REASON_BAD_MESSAGE);
    cr_assert_eq(fh_client_state(pretender->client).reason, FH_REASON_BAD_MESSAGE);
    cr_assert_eq(fh_server_statistics(rig->server).malformed, 2);
    cr_assert_eq(fh_heard_by(NULL)->messages.count, 10);
    fh_toy_destroy(rig);
}

Test(messages, a_player_with_no_room_is_named_and_the_others_still_get_theirs) {
    fh_rig *rig = fh_toy_hosting(FH_FLOOR);
    fh_seat *full = fh_toy_join(rig, "lan"), *quiet = fh_toy_join(rig, "rtt=20");
    int accepted = 0;
    while (send_down(rig, fh_seat_pawn(full), &fh_toy_letter, accepted + 1, 0, NULL)) {
        accepted++;
    }
    cr_assert_eq(accepted, FH_MAX_WAITING_MESSAGES);
    fh_error error;
    cr_assert(!send_down(rig, 0, &fh_toy_letter, 1, 0, &error) && error.status == FH_ERROR_LIMIT);
    fh_assert_contains(error.message, "player 1: at most 4096");
    uint64_t snapshots = fh_seat_stats(full).snapshots;
    assert_undisturbed(rig, quiet);
    cr_assert_geq(fh_seat_stats(full).snapshots - snapshots, 55, "its own snapshots go on too");
    fh_rig_run(rig, 5);
    cr_assert(count_in_order(quiet, 0) == 1 && count_in_order(full, 0) == accepted);
    cr_assert_eq(fh_server_game_statistics(rig->server).messages_dropped, 2);
    fh_toy_destroy(rig);
}

/* Every kind of unwelcome traffic at once, against a match of 16. */
#include "client/inspect.h"
#include "tests/server/security/nuisance.h"
#include "tests/support/tamper.h"

#include <criterion/criterion.h>
#include <string.h>

enum { PLAYERS = 16, KNOCKERS = 32, LOITERERS = 80, FLOOD_A_FRAME = 40, ROUNDS_A_SECOND = 50 };

static const char *const secrets[] = {"Lovelace", "correct horse", NULL};

static fh_rig *rig;
static fh_random chance;
static fh_capture captures[PLAYERS];
static fh_knocker knockers[KNOCKERS];
static fh_loiterer loiterers[LOITERERS];
static fh_captured last_input;

static size_t keep_input(void *user, fh_way way, fh_delivery delivery, uint8_t *bytes,
                         size_t size) {
    (void)user;
    if (way == FH_UP && delivery == FH_UNSEQUENCED) {
        memcpy(last_input.bytes, bytes, size);
        last_input.size = size;
    }
    return size;
}

static void flood(fh_seat *seat) {
    for (int i = 0; i < FLOOD_A_FRAME; i++) {
        cr_assert(fh_tamper_send(seat->client, FH_UNSEQUENCED, last_input.bytes, last_input.size));
    }
}

static fh_seat *seat_player(const char *link) {
    fh_seat *seat = fh_rig_seat(rig, link);
    seat->def.name = "Ada Lovelace";
    seat->def.credentials.password = "correct horse";
    seat->is_bot = true;
    return seat;
}

static void gather(void) {
    rig = fh_rig_create(8);
    chance = fh_random_from(8, 0);
    rig->def.access.password = "correct horse";
    rig->def.max_players = PLAYERS + 2;
    fh_rig_start(rig, NULL);
    for (int i = 0; i < PLAYERS; i++) {
        fh_seat *seat = seat_player(i % 2 ? "broadband" : "wifi");
        captures[i].secrets = secrets;
        fh_machine_watch(seat->machine, fh_capture_datagram, &captures[i]);
        fh_rig_connect(seat);
    }
    fh_seat *flooder = seat_player("lan");
    flooder->def.transport =
        fh_tamper_transport(flooder->def.transport, &flooder->client, keep_input, NULL);
    fh_rig_connect(flooder);
    fh_rig_settle(rig);
    flooder->after_frame = flood;
    for (int i = 0; i < KNOCKERS; i++) {
        knockers[i] = fh_knocker_create(rig);
    }
    for (int i = 0; i < LOITERERS; i++) {
        loiterers[i].machine = i < 4 ? fh_nearby_machine(rig) : loiterers[i % 4].machine;
    }
}

/* All of it comes from the player's own address and port, or from the server's. */
static void pester(int player) {
    fh_machine *machine = rig->seats[player].machine;
    const fh_capture *capture = &captures[player];
    fh_captured copy = capture->datagrams[fh_random_below(&chance, capture->count)];
    fh_machine_inject(machine, copy.way, copy.bytes, copy.size);

    /* The last bytes of an unsequenced message are its tag, and its number is at a fixed place. */
    bool is_unsequenced = (copy.bytes[0] & 0x80) == 0 && copy.bytes[2] == 0x49;
    if (is_unsequenced) {
        copy.bytes[11] = (uint8_t)(copy.bytes[11] + 0x40);
        fh_machine_inject(machine, copy.way, copy.bytes, copy.size);
    }
    size_t size = 1 + (size_t)fh_random_below(&chance, 200);
    for (size_t i = 0; i < size; i++) {
        copy.bytes[i] = (uint8_t)fh_random_next(&chance);
    }
    fh_machine_inject(machine, FH_UP, copy.bytes, size);
}

/* Less the clients' buffers, which grow with what they see, up to bounds of their own. */
static size_t bytes_in_use(void) {
    size_t bytes = fh_allocated_bytes();
    for (int i = 0; i < rig->seat_count; i++) {
        bytes -= fh_client_buffer_bytes(rig->seats[i].client);
    }
    return bytes;
}

/* Returns the most memory that was in use. */
static size_t besiege(int seconds) {
    size_t most = 0;
    for (int round = 0; round < seconds * ROUNDS_A_SECOND; round++) {
        for (int i = 0; i < PLAYERS; i++) {
            pester(i);
        }
        for (int i = 0; i < 4; i++) {
            fh_knock(&knockers[fh_random_below(&chance, KNOCKERS)]);
        }
        fh_loiterer_dial(&loiterers[round % LOITERERS]);
        for (int i = 0; i < LOITERERS; i++) {
            fh_loiterer_poll(&loiterers[i]);
        }
        fh_rig_run(rig, 1.0 / ROUNDS_A_SECOND);
        rig->events.count = 0;
        for (int i = 0; i < rig->seat_count; i++) {
            rig->seats[i].events.count = rig->seats[i].corrections.count = 0;
        }
        size_t bytes = round % 10 == 0 ? bytes_in_use() : 0;
        most = bytes > most ? bytes : most;
    }
    return most;
}

static void assert_unharmed(const fh_seat *seat) {
    fh_client_stats stats = fh_seat_stats(seat);
    fh_player_counts counts = fh_seat_on_server(seat).counts;
    cr_assert(fh_client_settled(seat->client) && stats.reconnects == 0 && stats.malformed == 0);
    cr_assert_eq(stats.corrections_by_cause[FH_CAUSE_UNEXPLAINED], 0);
    cr_assert_eq(stats.corrections_by_cause[FH_CAUSE_RESYNC], 0);
    cr_assert_lt(counts.missed_inputs, counts.ticks / 100);
}

Test(siege, sixteen_players_play_on_and_another_can_join) {
    gather();
    size_t early = besiege(6);
    size_t late = besiege(14);
    cr_assert_lt(late, early + (128 << 10), "from %zu to %zu bytes", early, late);
    fh_seat *latecomer = seat_player("broadband");
    fh_rig_connect(latecomer);
    besiege(4);
    cr_assert_eq(fh_client_state(latecomer->client).phase, FH_CLIENT_PLAYING);

    for (int i = 0; i < PLAYERS; i++) {
        assert_unharmed(&rig->seats[i]);
        cr_assert(captures[i].bytes[FH_UP] > 10000 && captures[i].secrets_seen == 0);
        cr_assert(fh_seat_stats(&rig->seats[i]).forged > 0 &&
                  fh_seat_stats(&rig->seats[i]).duplicates > 0);
    }
    fh_server_stats stats = fh_server_statistics(rig->server);
    cr_assert(stats.drops == 0 && stats.players == PLAYERS + 2);
    cr_assert_gt(stats.malformed, 15000);
    cr_assert_gt(stats.duplicates, 5000);
    cr_assert_gt(stats.forged, 5000);
    cr_assert_gt(stats.flooded, 40000);
    cr_assert_gt(stats.half_open, 1000);
    cr_assert_gt(stats.refusals_by_reason[FH_REASON_BUSY], 100);
    for (int i = 0; i < LOITERERS; i++) {
        fh_loiterer_close(&loiterers[i]);
    }
    fh_rig_destroy(rig);
}

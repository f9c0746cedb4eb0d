/* Coming, going, and being turned away. */
#include "tests/support/rig.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <foothold/mover.h>
#include <stdlib.h>
#include <string.h>

static const char *refusal(fh_seat *seat, fh_reason reason) {
    fh_rig_connect(seat);
    fh_rig_await(seat, FH_CLIENT_CLOSED, 10);
    fh_client_status status = fh_client_state(seat->client);
    cr_assert_eq(status.reason, reason, "%s", status.message);
    return status.message;
}

static const fh_player_notice *last_notice(const fh_rig *rig) {
    return (const fh_player_notice *)rig->notices.items + rig->notices.count - 1;
}

Test(joining, players_come_and_go_and_see_each_other_by_name) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR);
    fh_seat *first = fh_rig_join(rig, "wifi");
    fh_seat *second = fh_rig_seat(rig, "wifi");
    second->def.name = "ada\n\033[31m";
    fh_rig_connect(second);
    fh_rig_settle(rig);
    fh_pawn_id old_id = fh_seat_pawn(second);
    fh_pawn pawn;
    cr_assert(fh_seat_sees(first, old_id, &pawn));
    cr_assert_str_eq(pawn.name, "ada??[31m");

    fh_rig_leave(second);
    fh_rig_run(rig, 0.5);
    cr_assert(last_notice(rig)->presence == FH_PLAYER_LEFT && last_notice(rig)->pawn == old_id);
    cr_assert_not(fh_seat_sees(first, old_id, &pawn));

    fh_rig_connect(second);
    fh_rig_settle(rig);
    cr_assert_neq(fh_seat_pawn(second), old_id);
    cr_assert_not(fh_server_pawn(rig->server, old_id, &pawn));
    cr_assert(fh_seat_sees(first, fh_seat_pawn(second), &pawn));
    fh_rig_destroy(rig);
}

Test(joining, a_full_server_says_so_until_someone_leaves) {
    fh_rig *rig = fh_rig_create(1);
    rig->def.max_players = 1;
    fh_rig_start(rig, FH_FLOOR);
    fh_seat *first = fh_rig_join(rig, "lan");
    fh_seat *second = fh_rig_seat(rig, FH_LOSSY);
    const char *message = refusal(second, FH_REASON_FULL);
    fh_assert_contains(message, "the server is full");
    cr_assert_eq(fh_server_statistics(rig->server).refusals, 1);
    fh_rig_leave(first);
    fh_rig_connect(second);
    fh_rig_await(second, FH_CLIENT_PLAYING, 5);
    fh_rig_destroy(rig);
}

Test(joining, another_game_version_is_refused_with_both_named) {
    fh_rig *rig = fh_rig_create(1);
    rig->def.game_version = "1.4";
    fh_rig_start(rig, FH_FLOOR);
    fh_seat *seat = fh_rig_seat(rig, "wifi");
    seat->def.game_version = "1.3";
    const char *message = refusal(seat, FH_REASON_GAME_VERSION);
    fh_assert_contains(message, "the server has \"1.4\" and this client \"1.3\"");
    fh_rig_destroy(rig);
}

typedef struct stamina {
    float left;
} stamina;

static const fh_field small_tank[] = {
    {FH_FIELD(stamina, left, FH_FIELD_FLOAT), .max = 50, .step = 1}};
static const fh_field large_tank[] = {
    {FH_FIELD(stamina, left, FH_FIELD_FLOAT), .max = 99, .step = 1}};
static const fh_block small_stamina = {"stamina", FH_TABLE(stamina, small_tank), &(stamina){42}};
static const fh_block large_stamina = {"stamina", FH_TABLE(stamina, large_tank)};
static const fh_tag wet = {"wet"}, dry = {"dry"};

static fh_rules *rules_with(const fh_block *block, const fh_tag *first, const fh_tag *second) {
    fh_rules *rules = fh_rules_create(NULL);
    cr_assert(fh_rules_add_state(rules, block, NULL));
    cr_assert(!first || fh_rules_add_tag(rules, first, NULL));
    cr_assert(!second || fh_rules_add_tag(rules, second, NULL));
    return rules;
}

Test(joining, other_types_are_refused_with_the_difference_named) {
    static const fh_tag damp = {"damp"};
    fh_rules *servers = rules_with(&small_stamina, &wet, &dry);
    fh_rules *with_more = rules_with(&small_stamina, &wet, &dry);
    cr_assert(fh_rules_add_tag(with_more, &damp, NULL));
    const struct {
        fh_rules *rules;
        const char *difference;
    } clients[] = {
        {rules_with(&small_stamina, &wet, NULL), "\"dry\" is registered only on the server"},
        {with_more, "\"damp\" is registered only on this client"},
        {rules_with(&small_stamina, &dry, &wet), "\"dry\" is registered in another order"},
        {rules_with(&large_stamina, &wet, &dry), "\"stamina\" is defined differently"},
    };
    fh_rig *rig = fh_rig_create(1);
    rig->def.rules = servers;
    fh_rig_start(rig, FH_FLOOR);
    fh_rules_destroy(servers);
    fh_seat *seat = fh_rig_seat(rig, "broadband");
    for (int i = 0; i < FH_COUNT(clients); i++) {
        seat->def.rules = clients[i].rules;
        const char *message = refusal(seat, FH_REASON_TYPES);
        fh_assert_contains(message, clients[i].difference);
        fh_rules_destroy(clients[i].rules);
    }
    fh_rig_destroy(rig);
}

Test(joining, a_games_own_state_is_kept_from_others_unless_the_server_reveals_it) {
    fh_rules *rules = rules_with(&small_stamina, NULL, NULL);
    for (int reveal = 0; reveal < 2; reveal++) {
        fh_rig *rig = fh_rig_create(1);
        rig->def.rules = rules;
        rig->def.reveal_state = reveal;
        fh_rig_start(rig, FH_FLOOR);
        fh_pawn_id other = fh_server_spawn(rig->server, NULL, fh_point_at(2, 0, 0), 0, NULL);
        fh_seat *seat = fh_rig_seat(rig, "lan");
        seat->def.rules = rules;
        seat->def.predict_remotes = true;
        fh_rig_connect(seat);
        fh_rig_settle(rig);
        fh_pawn pawn;
        stamina read;
        cr_assert(fh_client_pawn(seat->client, &pawn) &&
                  fh_pawn_read(&pawn, &small_stamina, &read));
        cr_assert_eq(read.left, 42);
        cr_assert(fh_seat_sees(seat, other, &pawn) && fh_pawn_read(&pawn, &small_stamina, &read));
        cr_assert_eq(read.left, reveal ? 42 : 0);
        cr_assert(fh_client_predicts(seat->client, other));
        fh_rig_destroy(rig);
    }
    fh_rules_destroy(rules);
}

Test(joining, an_absent_server_is_reported_within_seconds) {
    fh_rig *rig = fh_rig_create(1);
    const char *message = refusal(fh_rig_seat(rig, "lan"), FH_REASON_NO_ANSWER);
    fh_assert_contains(message, "127.0.0.1: no server answered");
    cr_assert_lt(fh_rig_now(rig), 6.5);
    fh_rig_destroy(rig);
}

Test(joining, a_late_first_answer_is_held_to_the_limit_for_connecting_alone) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR);
    fh_seat *seat = fh_rig_seat(rig, "rtt=100");
    seat->def.connect_seconds = 20;
    seat->def.reconnect_seconds = 3;
    fh_machine_block(seat->machine, FH_UP, 6);
    fh_rig_connect(seat);
    cr_assert_gt(fh_rig_await(seat, FH_CLIENT_PLAYING, 12), 6);
    fh_rig_destroy(rig);
}

Test(joining, a_vanished_server_is_reported_at_once_and_given_up_later) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR);
    fh_seat *seat = fh_rig_join(rig, "wifi");
    fh_rig_stall(rig, INFINITY);
    fh_rig_await(seat, FH_CLIENT_RECONNECTING, 2.2);
    cr_assert_gt(fh_rig_await(seat, FH_CLIENT_CLOSED, 29), 27);
    cr_assert_eq(fh_client_state(seat->client).reason, FH_REASON_TIMED_OUT);
    fh_rig_destroy(rig);
}

Test(joining, a_kick_and_a_shutdown_are_told_apart) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR);
    fh_seat *kicked = fh_rig_join(rig, "broadband");
    fh_seat *other = fh_rig_join(rig, "broadband");
    cr_assert(fh_server_remove(rig->server, fh_seat_pawn(kicked), NULL));
    fh_rig_await(kicked, FH_CLIENT_CLOSED, 1);
    cr_assert_eq(fh_client_state(kicked->client).reason, FH_REASON_KICKED);
    cr_assert_eq(fh_server_statistics(rig->server).players, 1);
    fh_rig_stop(rig);
    fh_rig_await(other, FH_CLIENT_CLOSED, 1);
    cr_assert_eq(fh_client_state(other->client).reason, FH_REASON_SHUTDOWN);
    fh_rig_destroy(rig);
}

static void kick_everyone(void *user, const fh_player_notice *notice) {
    fh_server_remove(((fh_rig *)user)->server, notice->pawn, NULL);
}

Test(joining, a_game_may_remove_a_player_from_inside_its_notice) {
    fh_rig *rig = fh_rig_create(1);
    rig->def.on_player = kick_everyone;
    fh_rig_start(rig, FH_FLOOR);
    refusal(fh_rig_seat(rig, "lan"), FH_REASON_KICKED);
    cr_assert_eq(fh_server_statistics(rig->server).pawns, 0);
    fh_rig_destroy(rig);
}

Test(joining, only_the_ticket_takes_over_a_pawn) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR);
    fh_seat *first = fh_rig_join(rig, "broadband");
    first->input.jump = true;
    fh_seat *stranger = fh_rig_seat(rig, "broadband");
    stranger->def.ticket = fh_client_ticket(first->client);
    stranger->def.ticket.secret[15] ^= 1;
    fh_rig_connect(stranger);
    fh_rig_settle(rig);
    cr_assert_neq(fh_seat_pawn(stranger), fh_seat_pawn(first));

    fh_seat *heir = fh_rig_seat(rig, "broadband");
    heir->def.ticket = fh_client_ticket(first->client);
    fh_rig_connect(heir);
    fh_rig_await(heir, FH_CLIENT_PLAYING, 2);
    cr_assert_eq(fh_seat_pawn(heir), fh_seat_pawn(first));
    cr_assert_eq(fh_client_state(first->client).reason, FH_REASON_REPLACED);
    heir->input.jump = true;
    fh_rig_run(rig, 2);
    cr_assert_eq(fh_seat_on_server(heir).counts.presses_applied, 2);
    cr_assert_eq(fh_seat_on_server(heir).counts.presses_skipped, 0);
    fh_rig_destroy(rig);
}

Test(joining, a_pawn_waits_no_longer_than_the_grace_period) {
    fh_rig *rig = fh_rig_create(1);
    rig->def.grace_seconds = 3;
    fh_rig_start(rig, FH_FLOOR);
    fh_seat *seat = fh_rig_join(rig, "lan");
    fh_pawn_id old_id = fh_seat_pawn(seat);
    fh_seat_stall(seat, 14);
    fh_rig_run(rig, 12);
    cr_assert_not(fh_seat_on_server(seat).connected);
    fh_rig_run(rig, 1.5);
    cr_assert_eq(last_notice(rig)->presence, FH_PLAYER_LEFT);
    cr_assert_eq(last_notice(rig)->reason, FH_REASON_TIMED_OUT);
    fh_rig_run(rig, 8);
    cr_assert(fh_client_settled(seat->client));
    cr_assert_neq(fh_seat_pawn(seat), old_id);
    fh_rig_destroy(rig);
}

/* Scattered triangles, which do not compress. */
static fh_level *large_level(void) {
    enum { CORNERS = 3 * 12000 };
    double *vertices = fh_test_keep(calloc(CORNERS, 3 * sizeof(double)));
    uint32_t *indices = fh_test_keep(calloc(CORNERS, sizeof(uint32_t)));
    fh_random random = fh_random_from(1, 0);
    for (uint32_t i = 0; i < CORNERS; i++) {
        indices[i] = i;
        vertices[3 * i] = 500 + i + fh_random_between(&random, 0, 9);
        vertices[3 * i + 1] = fh_random_between(&random, 0, 9);
        vertices[3 * i + 2] = fh_random_between(&random, 0, 9);
    }
    fh_solid_def solids[] = {fh_solid_defaults(FH_SHAPE_BOX), fh_solid_defaults(FH_SHAPE_MESH)};
    solids[0].shape.size[0] = solids[0].shape.size[2] = 100;
    solids[1].shape.vertices = vertices;
    solids[1].shape.vertex_count = CORNERS;
    solids[1].shape.triangles = indices;
    solids[1].shape.triangle_count = CORNERS / 3;
    const fh_place_def spawns[] = {{.position = {-7, 0.5, 0}}, {.position = {7, 0.5, 0}}};
    fh_level_def def = fh_level_defaults();
    def.name = "large";
    def.solids = solids;
    def.solid_count = 2;
    def.spawns = spawns;
    def.spawn_count = 2;
    return fh_level_create(&def, NULL);
}

Test(joining, a_level_change_drops_nobody_and_shows_its_progress) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR);
    fh_seat *seats[] = {fh_rig_join(rig, FH_LOSSY), fh_rig_join(rig, "lan")};
    fh_pawn_id pawn = fh_seat_pawn(seats[0]);
    seats[0]->input.jump = true;
    fh_rig_run(rig, 0.5);
    fh_level *level = large_level();
    cr_assert(fh_server_change_level(rig->server, NULL, NULL));
    cr_assert(fh_server_change_level(rig->server, level, NULL));
    fh_level_destroy(level);
    fh_rig_await(seats[0], FH_CLIENT_LOADING, 1);
    int readings_under_way = 0;
    while (!fh_client_settled(seats[0]->client) && fh_rig_now(rig) < 40) {
        float progress = fh_client_state(seats[0]->client).progress;
        readings_under_way += progress > 0 && progress < 1;
        fh_rig_run(rig, 0.1);
    }
    cr_assert_gt(readings_under_way, 5);
    seats[0]->input.jump = true;
    fh_rig_run(rig, 2);
    cr_assert_str_eq(fh_level_name(fh_world_level(fh_client_world(seats[0]->client))), "large");
    cr_assert(fh_seat_pawn(seats[0]) == pawn && rig->notices.count == 2);
    cr_assert_eq(fh_seat_on_server(seats[0]).counts.presses_applied, 2);
    fh_pawn seen;
    cr_assert(fh_seat_sees(seats[1], pawn, &seen));
    cr_assert_float_eq(fh_metres(seen.position.x), -7, 0.01);
    cr_assert(seats[0]->corrections.count == 0 && seats[1]->corrections.count == 0);
    cr_assert_eq(fh_server_statistics(rig->server).malformed, 0);
    fh_rig_destroy(rig);
}

Test(joining, a_bad_def_is_refused_by_name) {
    fh_error error;
    fh_server_def server = fh_server_defaults();
    server.tick_rate = 19;
    cr_assert_null(fh_server_create(&server, &error));
    cr_assert_str_eq(error.message, "tick_rate is 19, but must be from 20 to 128");
    server = fh_server_defaults();
    server.settings = &(fh_setting){"gravty", "3"};
    server.setting_count = 1;
    cr_assert_null(fh_server_create(&server, &error));
    fh_assert_contains(error.message, "gravity");

    fh_client_def client = fh_client_defaults();
    client.name = "a name that is far longer than the limit";
    cr_assert_null(fh_client_create(&client, &error));
    fh_assert_contains(error.message, "31 bytes");
}

/* The server's own pawns and ticks. */
#include "tests/support/rig.h"

#include "shared/schema/rules.h"
#include "shared/world/timeline.h"

#include <criterion/criterion.h>
#include <foothold/parts.h>

Test(pawns, one_without_a_player_follows_the_games_input) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR);
    fh_pawn_id id = fh_server_spawn(rig->server, "guard", fh_point_at(0, 0, 50), 0, NULL);
    cr_assert(fh_server_input(rig->server, id, &(fh_input){.move = {1, 0, 0}, .jump = true}, NULL));
    fh_rig_run(rig, 2);
    fh_pawn pawn;
    cr_assert_eq(fh_server_view(rig->server, &pawn, 1), 1);
    cr_assert_str_eq(pawn.name, "guard");
    cr_assert_gt(fh_metres(pawn.position.x), 10);
    cr_assert_eq(fh_count_events(&rig->events, id, &fh_event_jump, FH_EVENT_FINAL), 1);
    fh_rig_destroy(rig);
}

Test(pawns, stale_ids_limits_and_a_players_input_are_errors) {
    fh_rig *rig = fh_rig_create(1);
    rig->def.max_npcs = 1;
    fh_rig_start(rig, FH_FLOOR);
    fh_error error;
    fh_point far = fh_point_at(50, 0, 0);
    fh_pawn_id first = fh_server_spawn(rig->server, NULL, far, 0, &error);
    cr_assert(!fh_server_spawn(rig->server, NULL, far, 0, &error) &&
              error.status == FH_ERROR_LIMIT);
    cr_assert(fh_server_remove(rig->server, first, &error));
    cr_assert_not(fh_server_spawn(rig->server, NULL, far, NAN, &error));
    cr_assert(fh_server_spawn(rig->server, NULL, far, 0, &error));
    const fh_pawn_id stale[] = {first, 0, 4095, UINT32_MAX};
    for (int i = 0; i < FH_COUNT(stale); i++) {
        cr_assert_not(fh_server_target(rig->server, stale[i], NULL, &error));
        cr_assert_eq(error.status, FH_ERROR_NOT_FOUND);
    }
    fh_seat *seat = fh_rig_join(rig, "lan");
    cr_assert_not(fh_server_input(rig->server, fh_seat_pawn(seat), &(fh_input){0}, &error));
    fh_rig_destroy(rig);
}

Test(pawns, a_hitch_is_caught_up_for_a_quarter_of_a_second_and_time_never_runs_back) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR);
    fh_server_update(rig->server, 10);
    fh_server_stats stats = fh_server_statistics(rig->server);
    cr_assert(stats.ticks == 17 && stats.ticks_dropped == 584);
    fh_server_update(rig->server, NAN);
    fh_server_update(rig->server, 3);
    cr_assert_eq(fh_rig_tick(rig), 17);
    for (fh_tick tick = 18; tick < 500; tick++) {
        fh_server_update(rig->server, fh_server_next_update(rig->server));
        cr_assert_eq(fh_rig_tick(rig), tick);
    }
    fh_rig_destroy(rig);
}

enum { PUSHERS = 3, START = 400, END = 520 };

typedef struct scrum {
    fh_rig *rig;
    uint64_t hashes[PUSHERS];
    int pushes;
} scrum;

static void place_by_name(void *user, fh_pawn_id pawn, const char *name, fh_state *state) {
    const scrum *game = user;
    fh_vec3 at = fh_turn(fh_vec(0.1F, 0, 2), 115 * (float)(*name - '0'));
    fh_state_spawn(fh_server_world(game->rig->server), pawn, fh_point_at(at.x, 0, at.z), 0, 1,
                   state);
}

static void charge_at_the_start(void *user, fh_tick tick) {
    fh_seat *seat = user;
    fh_input input = {.move = {0, 0, tick >= START ? -1 : 0},
                      .view_yaw = 115 * (float)(*seat->def.name - '0')};
    seat->input = input;
    fh_client_input(seat->client, &input);
}

static void note_end(void *user, const fh_world *world, const fh_pawn_step *step) {
    scrum *game = user;
    game->pushes += step->external->push[0] != 0 && step->tick <= END;
    if (step->tick == END) {
        game->hashes[*step->name - '0'] =
            fh_words_hash(fh_state_layout(fh_world_rules(world)), step->after->words);
    }
}

static scrum play_scrum(uint64_t seed, const char *const names[PUSHERS]) {
    scrum game = {.rig = fh_rig_create(seed)};
    fh_rig_start(game.rig, FH_FLOOR);
    fh_server_probe probe = {.spawned = place_by_name, .stepped = note_end, .user = &game};
    fh_server_add_probe(game.rig->server, &probe);
    for (int i = 0; i < PUSHERS; i++) {
        fh_seat *seat = fh_rig_seat(game.rig, "rtt=100,jitter=25,dup=5");
        seat->def.name = names[i];
        fh_rig_connect(seat);
        fh_client_add_probe(seat->client,
                            &(fh_client_probe){.produce = charge_at_the_start, .user = seat});
        fh_rig_await(seat, FH_CLIENT_PLAYING, 2);
    }
    fh_rig_run(game.rig, (END + 1) / 60.0 - fh_rig_now(game.rig));
    fh_rig_destroy(game.rig);
    return game;
}

Test(pawns, three_push_alike_whatever_the_order_of_joins_and_packets) {
    const char *const orders[][PUSHERS] = {{"0", "1", "2"}, {"2", "0", "1"}, {"1", "0", "2"}};
    scrum first = play_scrum(1, orders[0]);
    cr_assert_gt(first.pushes, 10);
    for (int i = 1; i < FH_COUNT(orders); i++) {
        scrum other = play_scrum(1 + (uint64_t)i, orders[i]);
        cr_assert_arr_eq(other.hashes, first.hashes, sizeof first.hashes);
    }
}

static uint64_t hash_of_a_match(uint64_t seed) {
    fh_rig *rig = fh_rig_create(seed);
    fh_rig_start(rig, NULL);
    fh_rig_join(rig, FH_LOSSY)->is_bot = true;
    fh_rig_run(rig, 3);
    uint64_t hash = fh_server_hash(rig->server);
    fh_rig_destroy(rig);
    return hash;
}

Test(pawns, a_match_repeats_from_its_seed) {
    uint64_t hash = hash_of_a_match(5);
    cr_assert_eq(hash_of_a_match(5), hash);
    cr_assert_neq(hash_of_a_match(6), hash);
}

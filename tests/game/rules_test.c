/* Who plays, who sees whom, and the questions that rules ask. */
#include "tests/support/game.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <string.h>

static fh_pawn server_pawn(const fh_rig *rig, fh_pawn_id id) {
    fh_pawn pawn = {0};
    cr_assert(fh_server_pawn(rig->server, id, &pawn));
    return pawn;
}

static bool sees(fh_seat *seat, fh_pawn_id id) {
    return fh_seat_sees(seat, id, &(fh_pawn){0});
}

static fh_tick ticks_seen;

static void count_tick(void *user, fh_server *server, fh_tick tick) {
    (void)user;
    cr_assert(tick == ticks_seen++ && tick == fh_world_tick(fh_server_world(server)));
}

static void place_newcomer(void *user, const fh_player_notice *notice) {
    (void)user;
    cr_assert(fh_server_respawn(notice->server, notice->pawn, 0,
                                fh_point_at(-50, 0, notice->pawn * 5.0), 90, NULL));
}

static void check_never_at_a_spawn(fh_seat *seat) {
    fh_pawn pawns[4];
    for (int i = fh_client_view(seat->client, pawns, 4); i-- > 0;) {
        cr_assert_eq(pawns[i].position.x, -50 * FH_GRID);
    }
}

Test(rules, the_game_is_called_each_tick_and_chooses_where_players_start) {
    fh_rig *rig = fh_toy_rig(1);
    rig->def.on_tick = count_tick;
    rig->def.on_player = place_newcomer;
    fh_rig_start(rig, FH_FLOOR);
    for (int i = 0; i < 2; i++) {
        fh_seat *seat = fh_toy_seat(rig, "rtt=100");
        seat->after_frame = check_never_at_a_spawn;
        fh_rig_connect(seat);
        fh_rig_settle(rig);
        cr_assert_eq(server_pawn(rig, fh_seat_pawn(seat)).yaw, 90);
    }
    cr_assert_eq(rig->seats[0].corrections.count + rig->seats[1].corrections.count, 0);
    cr_assert_eq(ticks_seen, fh_rig_tick(rig));
    fh_toy_destroy(rig);
}

Test(rules, a_respawn_starts_a_pawn_afresh_and_with_notice_corrects_nobody) {
    fh_rig *rig = fh_toy_hosting(FH_FLOOR);
    fh_seat *seat = fh_toy_join(rig, "rtt=150");
    fh_pawn_id id = fh_seat_pawn(seat);
    fh_rig_effect(rig, id, fh_server_safe_tick(rig->server, id), &fh_toy_set_secret,
                  &(fh_toy_number){9});
    fh_order crouch = {.modifier = &fh_modifier_stance};
    cr_assert(
        fh_server_order(rig->server, id, fh_server_safe_tick(rig->server, id), &crouch, NULL));
    seat->input.jump = true;
    fh_rig_run(rig, 2);
    cr_assert(fh_server_respawn(rig->server, id, fh_server_safe_tick(rig->server, id),
                                fh_point_at(5, 0, 5), 0, NULL));
    fh_rig_run(rig, 2);
    fh_pawn pawn = server_pawn(rig, id);
    fh_toy_number secret = {1};
    cr_assert(fh_pawn_read(&pawn, &fh_toy_secret_block, &secret) && secret.number == 0);
    cr_assert(pawn.position.x == 5 * FH_GRID && !fh_pawn_has_tag(&pawn, &fh_tag_crouching));
    cr_assert_eq(fh_count_events(&seat->events, id, &fh_event_respawn, FH_EVENT_CONFIRMED), 1);
    cr_assert_eq(fh_count_events(&rig->events, id, &fh_event_jump, FH_EVENT_FINAL), 1);
    cr_assert_eq(seat->corrections.count, 0);
    fh_toy_destroy(rig);
}

Test(rules, a_spectator_has_no_pawn_and_sees_what_is_around_the_one_that_it_follows) {
    fh_rig *rig = fh_toy_rig(1);
    rig->def.view_distance = 30;
    fh_rig_start(rig, FH_FLOOR);
    fh_seat *seat = fh_toy_join(rig, "rtt=150"), *other = fh_toy_join(rig, "lan");
    fh_pawn_id id = fh_seat_pawn(seat),
               star = fh_server_spawn(rig->server, "star", fh_point_at(150, 0, 0), 0, NULL);
    fh_object_id ball = fh_toy_add(rig, &fh_toy_ball, &(fh_toy){fh_point_at(160, 0, 0)}, 0);
    cr_assert(fh_server_spectate(rig->server, id, 0, star, NULL));
    fh_rig_run(rig, 1);
    fh_point left_at = fh_seat_position(seat);
    seat->input = (fh_input){.move = {1, 0, 0}, .jump = true};
    fh_rig_teleport(rig, fh_seat_pawn(other), 0.1, 0, 0);
    fh_rig_run(rig, 1);
    cr_assert(sees(seat, star) && fh_toy_drawn(seat, ball) && !sees(seat, id) &&
              !sees(seat, fh_seat_pawn(other)));
    cr_assert(!sees(other, id) && fh_seat_position(seat).x == left_at.x);
    cr_assert_eq(fh_seat_position(other).x, fh_point_at(0.1, 0, 0).x, "nobody pushed it");
    fh_pawn own = {0};
    cr_assert(fh_client_pawn(seat->client, &own) && own.watching == star);
    fh_pawn_id found[2];
    cr_assert(fh_server_overlap(rig->server, (fh_capsule){left_at, 1}, found, 2) == 1 &&
              *found != id);

    cr_assert(fh_server_remove(rig->server, star, NULL));
    cr_assert(
        fh_server_respawn(rig->server, id, fh_rig_tick(rig) + 30, fh_point_at(5, 0, 5), 0, NULL));
    fh_rig_run(rig, 1.5);
    cr_assert(sees(seat, id) && sees(other, id) && fh_seat_position(seat).x > 6 * FH_GRID);
    cr_assert_eq(fh_count_events(&rig->events, id, &fh_event_jump, FH_EVENT_FINAL), 0);
    cr_assert_eq(fh_seat_corrected_only_by(seat, FH_CAUSE_SERVER_EFFECT), 1);
    fh_toy_destroy(rig);
}

Test(rules, a_pawn_is_hidden_from_one_player_until_it_is_shown) {
    fh_rig *rig = fh_toy_hosting(FH_FLOOR);
    fh_seat *blind = fh_toy_join(rig, FH_LOSSY), *other = fh_toy_join(rig, "lan");
    fh_pawn_id spy = fh_server_spawn(rig->server, "spy", fh_point_at(5, 0, 5), 0, NULL);
    for (int round = 0; round < 4; round++) {
        cr_assert(fh_server_hide(rig->server, spy, fh_seat_pawn(blind), round % 2, NULL));
        fh_rig_run(rig, 1);
        cr_assert(sees(blind, spy) == !(round % 2) && sees(other, spy));
    }
    cr_assert(fh_server_remove(rig->server, spy, NULL));
    fh_pawn_id next = fh_server_spawn(rig->server, "next", fh_point_at(5, 0, 5), 0, NULL);
    fh_rig_run(rig, 1);
    cr_assert(sees(blind, next), "the slot's next pawn is not hidden");
    fh_toy_destroy(rig);
}

Test(rules, stale_pawns_are_errors) {
    fh_rig *rig = fh_toy_hosting(FH_FLOOR);
    fh_pawn_id player = fh_seat_pawn(fh_toy_join(rig, "lan"));
    fh_pawn_id stale = fh_server_spawn(rig->server, NULL, fh_point_at(5, 0, 5), 0, NULL);
    cr_assert(fh_server_remove(rig->server, stale, NULL));
    fh_pawn_id walker = fh_server_spawn(rig->server, NULL, fh_point_at(5, 0, 5), 0, NULL);
    fh_error error;
    cr_assert(!fh_server_respawn(rig->server, stale, 0, (fh_point){0}, 0, &error) &&
              error.status == FH_ERROR_NOT_FOUND);
    cr_assert(!fh_server_respawn(rig->server, player, 0, (fh_point){0}, NAN, &error) &&
              error.status == FH_ERROR_INVALID);
    cr_assert(!fh_server_spectate(rig->server, stale, 0, 0, NULL) &&
              !fh_server_spectate(rig->server, player, 0, stale, NULL));
    cr_assert(!fh_server_hide(rig->server, stale, player, true, NULL) &&
              !fh_server_hide(rig->server, player, player, true, NULL));
    cr_assert(!fh_server_hide(rig->server, player, walker, true, &error));
    fh_assert_contains(error.message, "has no player");
    fh_aim aim;
    cr_assert(!fh_server_aim(rig->server, stale, 0, &aim, NULL));
    cr_assert(fh_server_aim(rig->server, walker, UINT64_MAX, &aim, NULL) &&
              aim.rewind_seconds == 0 && aim.direction.z == -1);
    fh_toy_destroy(rig);
}

#define YARD                                                                                       \
    FH_FLOOR_WITH(", {\"shape\": \"box\", \"size\": [1, 4, 4], \"position\": [8, 2, 0]}",          \
                  ", \"volumes\": [{\"name\": \"gate\", \"tags\": [\"zone\"], \"shape\": "         \
                  "\"box\", \"position\": [4, 1, 0]},"                                             \
                  "{\"tags\": [\"zone\"], \"shape\": \"box\", \"size\": [9, 2, 2], \"position\": " \
                  "[8, 1, 0]}]")

Test(rules, volumes_and_capsules_find_each_pawn_that_touches_them_once) {
    fh_rig *rig = fh_toy_hosting(YARD);
    fh_pawn_id near = fh_server_spawn(rig->server, NULL, fh_point_at(4, 0, 0), 0, NULL);
    fh_pawn_id far = fh_server_spawn(rig->server, NULL, fh_point_at(12, 0, 0), 0, NULL);
    fh_pawn_id found[4];
    cr_assert(fh_server_pawns_in(rig->server, "gate", found, 4) == 1 && found[0] == near);
    cr_assert(fh_server_pawns_in(rig->server, "zone", found, 4) == 2 && found[1] == far);
    cr_assert(fh_server_pawns_in(rig->server, "zone", found, 1) == 1 &&
              fh_server_pawns_in(rig->server, "moon", found, 4) == 0);
    fh_pawn body = server_pawn(rig, near);
    for (int i = 0; i < 2; i++) {
        double gap = i ? -0.01 : 0.01;
        cr_assert_eq(
            fh_server_overlap(rig->server,
                              (fh_capsule){fh_point_at(4, 0, body.radius + 0.5 + gap), 0.5F, 2},
                              found, 4),
            i);
        cr_assert_eq(fh_server_overlap(rig->server,
                                       (fh_capsule){fh_point_at(4, body.height + gap, 0), 0.5F},
                                       found, 4),
                     i);
    }
    fh_toy_destroy(rig);
}

Test(rules, a_cast_stops_at_the_first_pawn_or_solid) {
    fh_rig *rig = fh_toy_hosting(YARD);
    fh_pawn_id far = fh_server_spawn(rig->server, NULL, fh_point_at(12, 0, 0), 0, NULL);
    fh_pawn_id near = fh_server_spawn(rig->server, NULL, fh_point_at(4, 0, 0), 0, NULL);
    fh_pawn body = server_pawn(rig, near);
    fh_cast cast = {fh_point_at(0, 1, 0), {20, 0, 0}, .layers = FH_ALL_LAYERS};
    fh_cast_hit first;
    cr_assert(fh_server_cast(rig->server, &cast, &first) && first.pawn == near &&
              first.hit.normal.x < -0.999F);
    cr_assert_float_eq(fh_metres(first.hit.point.x), 4 - body.radius, 1e-3);
    cast.ignore = near;
    cr_assert(fh_server_cast(rig->server, &cast, &first) && first.pawn == 0 &&
              first.hit.solid == 2);
    cast.layers = 0;
    cr_assert(fh_server_cast(rig->server, &cast, &first) && first.pawn == far);

    cast = (fh_cast){fh_point_at(4, 10, 0), {0, -10, 0}, 0.25F, 1, FH_ALL_LAYERS};
    cr_assert(fh_server_cast(rig->server, &cast, &first) && first.pawn == near);
    cr_assert_float_eq(10 - first.hit.fraction * 10, body.height + 0.5, 1e-3);
    cr_assert_float_eq(fh_metres(first.hit.point.y), body.height, 1e-3);
    cast.travel.y = -5;
    cr_assert_not(fh_server_cast(rig->server, &cast, NULL));
    cast.travel.y = NAN;
    cr_assert_not(fh_server_cast(rig->server, &cast, NULL));
    fh_toy_destroy(rig);
}

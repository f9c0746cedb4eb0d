/* State that outlasts a respawn and a change of level. */
#include "tests/support/rig.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <foothold/game_server.h>
#include <string.h>

typedef struct member {
    int32_t team, ammo;
} member;

static const fh_field member_fields[] = {
    {FH_FIELD(member, team, FH_FIELD_INT), .flags = FH_FIELD_SHARED | FH_FIELD_LASTING},
    {FH_FIELD(member, ammo, FH_FIELD_INT)}};
static const fh_block member_block = {"member", FH_TABLE(member, member_fields),
                                      &(const member){1, 30}};

static void set_member(fh_step *step, const void *data) {
    *(member *)fh_step_block(step, &member_block) = *(const member *)data;
}

static const fh_field order_fields[] = {{FH_FIELD(member, team, FH_FIELD_INT)},
                                        {FH_FIELD(member, ammo, FH_FIELD_INT)}};
static const fh_effect setting = {"set_member", FH_TABLE(member, order_fields), set_member};

static void assert_member(fh_seat *seat, fh_seat *other, int team, int ammo) {
    fh_pawn_id id = fh_seat_pawn(seat);
    fh_pawn pawns[3];
    cr_assert(fh_server_pawn(seat->rig->server, id, &pawns[0]) &&
              fh_client_pawn(seat->client, &pawns[1]) && fh_seat_sees(other, id, &pawns[2]));
    for (int i = 0; i < FH_COUNT(pawns); i++) {
        member read;
        cr_assert(fh_pawn_read(&pawns[i], &member_block, &read));
        cr_assert(read.team == team && read.ammo == (i < 2 ? ammo : 0), "%d: %d, %d", i, read.team,
                  read.ammo);
    }
}

Test(lasting, a_team_outlasts_a_respawn_and_a_level_but_not_its_pawn) {
    fh_rules *rules = fh_rules_create(NULL);
    cr_assert(fh_rules_add_state(rules, &member_block, NULL) &&
              fh_rules_add_effect(rules, &setting, NULL));
    fh_rig *rig = fh_rig_create(1);
    rig->def.rules = rules;
    fh_rig_start(rig, FH_FLOOR);
    fh_server *server = rig->server;
    fh_seat *seat = fh_rig_join(rig, "rtt=150"), *other = fh_rig_join(rig, "lan");
    fh_pawn_id id = fh_seat_pawn(seat);
    fh_rig_effect(rig, id, fh_server_safe_tick(server, id), &setting, &(member){2, 5});
    fh_rig_run(rig, 1);
    assert_member(seat, other, 2, 5);

    cr_assert(fh_server_spectate(server, id, fh_server_safe_tick(server, id), 0, NULL));
    fh_rig_run(rig, 1);
    cr_assert(
        fh_server_respawn(server, id, fh_server_safe_tick(server, id), (fh_point){0}, 0, NULL));
    fh_rig_run(rig, 1);
    assert_member(seat, other, 2, 30);

    fh_rig_effect(rig, id, fh_server_safe_tick(server, id), &setting, &(member){3, 5});
    fh_rig_run(rig, 1);
    fh_level *next = fh_test_level(FH_FLOOR_WITH("", ", \"name\": \"next\""));
    cr_assert(fh_server_change_level(server, next, NULL));
    fh_rig_run(rig, 3);
    cr_assert_eq(fh_client_state(seat->client).levels_loaded, 2);
    assert_member(seat, other, 3, 30);
    cr_assert_eq(seat->corrections.count, 0);

    fh_rig_leave(seat);
    fh_rig_run(rig, 1);
    seat = fh_rig_join(rig, "lan");
    fh_rig_run(rig, 1);
    assert_member(seat, other, 1, 30);
    fh_rig_destroy(rig);
    fh_level_destroy(next);
    fh_rules_destroy(rules);
}

Test(lasting, only_state_that_is_not_transient_can_last) {
    static const fh_field both[] = {
        {FH_FIELD(member, team, FH_FIELD_INT), .flags = FH_FIELD_LASTING | FH_FIELD_TRANSIENT}};
    static const fh_block transient = {"transient", FH_TABLE(member, both)};
    fh_rules *rules = fh_rules_create(NULL);
    fh_error error;
    cr_assert_not(fh_rules_add_state(rules, &transient, &error));
    fh_assert_contains(error.message, "field \"team\" is lasting");
    cr_assert_not(fh_rules_add_input(rules, &member_block, &error));
    fh_assert_contains(error.message, "field \"team\" is lasting");
    fh_rules_destroy(rules);
}

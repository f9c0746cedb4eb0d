/* What a player sees of a game's own state and input. */
#include "tests/support/rig.h"

#include <criterion/criterion.h>
#include <foothold/parts.h>
#include <foothold/solo.h>

typedef struct grapple {
    fh_point anchor;
    float rope;
} grapple;

typedef struct sprint {
    bool held, hook;
} sprint;

static const fh_field grapple_fields[] = {
    {FH_FIELD(grapple, anchor, FH_FIELD_POINT), .flags = FH_FIELD_SHARED | FH_FIELD_JUMPS,
     .shared_step = 0.01F},
    {FH_FIELD(grapple, rope, FH_FIELD_FLOAT), .flags = FH_FIELD_SHARED}};
static const fh_block grapple_block = {"grapple", FH_TABLE(grapple, grapple_fields)};
static const fh_field sprint_fields[] = {{FH_FIELD(sprint, held, FH_FIELD_BOOL)},
                                         {FH_FIELD(sprint, hook, FH_FIELD_PRESS)}};
static const fh_block sprint_block = {"sprint", FH_TABLE(sprint, sprint_fields)};

static void act(fh_step *step, fh_wish *wish) {
    const sprint *input = fh_step_block(step, &sprint_block);
    if (input->held) {
        wish->velocity = fh_scale(fh_step_intent(step), 10);
    }
    if (input->hook) {
        grapple *state = fh_step_block(step, &grapple_block);
        *state = (grapple){fh_point_offset(state->anchor, fh_vec(8, 0, 0)), state->rope + 8};
    }
}

static fh_rules *create_rules(void) {
    static const fh_adjuster adjuster = {"act", act};
    fh_rules *rules = fh_rules_create(NULL);
    cr_assert(fh_rules_add_state(rules, &grapple_block, NULL) &&
              fh_rules_add_input(rules, &sprint_block, NULL) &&
              fh_rules_add_adjuster(rules, &adjuster, NULL));
    return rules;
}

static fh_rig *host_two(const fh_rules *rules) {
    fh_rig *rig = fh_rig_create(1);
    rig->def.rules = rules;
    fh_rig_start(rig, FH_FLOOR);
    for (int i = 0; i < 2; i++) {
        fh_seat *seat = fh_rig_seat(rig, "rtt=100,jitter=10,loss=10,burst=3");
        seat->def.rules = rules;
        seat->frame_seconds = 1.0 / 144;
        fh_rig_connect(seat);
        fh_rig_settle(rig);
    }
    return rig;
}

static int ropes_between[2];

static void look_at_the_grapple(fh_seat *seat) {
    fh_pawn pawn;
    grapple drawn;
    cr_assert(fh_seat_sees(seat, fh_seat_pawn(&seat->rig->seats[0]), &pawn));
    cr_assert(fh_pawn_read(&pawn, &grapple_block, &drawn));
    cr_assert_eq(drawn.anchor.x % (8 * FH_GRID), 0);
    ropes_between[seat - seat->rig->seats] += fmodf(drawn.rope, 8) != 0;
}

Test(game_view, a_field_that_jumps_is_drawn_only_at_values_that_it_had) {
    fh_rules *rules = create_rules();
    fh_rig *rig = host_two(rules);
    fh_rig_run(rig, 0.5);
    rig->seats[0].after_frame = rig->seats[1].after_frame = look_at_the_grapple;
    for (int i = 0; i < 30; i++) {
        fh_client_input_block(rig->seats[0].client, &sprint_block, &(sprint){.hook = true});
        fh_rig_run(rig, 0.2);
    }
    cr_assert(ropes_between[0] >= 30 && ropes_between[1] >= 30);
    fh_rig_destroy(rig);
    fh_rules_destroy(rules);
}

static void assert_sprints(const fh_pawn *pawn) {
    fh_point ahead;
    fh_pawn_trajectory(pawn, 0.5F, &ahead, 1);
    cr_assert_float_eq(fh_between(pawn->position, ahead).z, -5, 0.01);
}

Test(game_view, a_trajectory_keeps_the_input_that_is_held) {
    fh_rules *rules = create_rules();
    fh_rig *rig = host_two(rules);
    fh_seat *seat = &rig->seats[0];
    seat->input.move = fh_vec(0, 0, -1);
    fh_client_input_block(seat->client, &sprint_block, &(sprint){.held = true});
    fh_rig_run(rig, 1);
    fh_pawn pawn;
    cr_assert(fh_seat_sees(seat, fh_seat_pawn(seat), &pawn));
    assert_sprints(&pawn);
    cr_assert(fh_client_pawn(seat->client, &pawn));
    assert_sprints(&pawn);
    cr_assert(fh_server_pawn(rig->server, fh_seat_pawn(seat), &pawn));
    assert_sprints(&pawn);

    fh_solo_def def = fh_solo_defaults();
    def.rules = rules;
    def.level = fh_world_level(pawn.world);
    fh_solo *solo = fh_solo_create(&def, NULL);
    fh_pawn_id id = fh_solo_spawn(solo, fh_point_at(0, 0, 0), 0, NULL);
    fh_solo_input(solo, id, &seat->input, NULL);
    fh_solo_input_block(solo, id, &sprint_block, &(sprint){.held = true}, NULL);
    for (int i = 0; i < 30; i++) {
        fh_solo_tick(solo);
    }
    cr_assert_eq(fh_solo_view(solo, &pawn, 1), 1);
    assert_sprints(&pawn);
    fh_solo_destroy(solo);
    fh_rig_destroy(rig);
    fh_rules_destroy(rules);
}

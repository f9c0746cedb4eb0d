/* A level's properties and a game's settings read the same in a step and on a client. */
#include "tests/support/rig.h"

#include <criterion/criterion.h>
#include <foothold/mover.h>

typedef struct amount {
    float heat;
} amount;

static const fh_field fields[] = {{FH_FIELD(amount, heat, FH_FIELD_FLOAT)}};
static const fh_block felt_block = {"felt", FH_TABLE(amount, fields)};
static const fh_block climate_block = {"climate", FH_TABLE(amount, fields)};

static void feel(fh_step *step, fh_wish *wish) {
    (void)wish;
    const fh_label *volume = NULL;
    fh_solid_info stove;
    fh_capsule here = {fh_step_position(step), 0.3F, 1};
    if (fh_world_volumes(fh_step_world(step), here, NULL, &volume, 1) &&
        fh_step_solid(step, 2, &stove) && stove.enabled) {
        ((amount *)fh_step_block(step, &felt_block))->heat =
            ((const amount *)fh_step_block(step, &climate_block))->heat +
            fh_label_float(volume, "heat", 0) +
            fh_label_vec3(stove.label, "heat", fh_vec(0, 0, 0)).y;
    }
}

Test(game_listing, a_step_and_a_client_read_properties_and_settings_as_the_world_changes) {
    static const fh_adjuster feeler = {"feeler", feel};
    fh_rules *rules = fh_rules_create(NULL);
    cr_assert(fh_rules_add_state(rules, &felt_block, NULL) &&
              fh_rules_add_settings(rules, &climate_block, NULL) &&
              fh_rules_add_adjuster(rules, &feeler, NULL));
    fh_rig *rig = fh_rig_create(1);
    rig->def.rules = rules;
    fh_rig_start(rig, FH_FLOOR_WITH("", ",\"volumes\": [{\"shape\": \"sphere\", \"radius\": 5,"
                                        "\"properties\": {\"heat\": 0.25}}]"));
    fh_seat *seat = fh_rig_seat(rig, "rtt=100");
    seat->def.rules = rules;
    fh_rig_connect(seat);
    fh_rig_settle(rig);
    const fh_world *seen = fh_client_world(seat->client);
    uint64_t version = fh_world_version(seen);

    fh_solid_def stove = fh_solid_defaults(FH_SHAPE_BOX);
    stove.label = (fh_label){"stove", .properties = "{\"heat\": [0, 20, 0]}"};
    stove.shape.position[0] = 50;
    stove.color = 0xC04020;
    fh_world *world = fh_server_world(rig->server);
    fh_tick tick = fh_rig_tick(rig) + 30;
    cr_assert(fh_world_add_solid(world, tick, &stove, NULL) &&
              fh_world_set(world, tick, 0, (fh_setting){"heat", "3"}, NULL));
    fh_rig_run(rig, 1);

    fh_pawn pawn;
    amount felt, climate;
    fh_solid_info solid;
    cr_assert(fh_client_pawn(seat->client, &pawn) && fh_pawn_read(&pawn, &felt_block, &felt));
    cr_assert_eq(felt.heat, 23.25F);
    cr_assert(fh_world_read_settings(seen, pawn.id, &climate_block, &climate) && climate.heat == 3);
    cr_assert(fh_world_version(seen) != version && fh_client_solid(seat->client, 2, &solid));
    cr_assert(solid.enabled && solid.color == 0xC04020 && solid.triangle_count == 12);
    cr_assert_eq(fh_seat_stats(seat).corrections, 0);
    fh_rig_destroy(rig);
    fh_rules_destroy(rules);
}

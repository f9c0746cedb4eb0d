/* A level's own doors between a server and its clients. */
#include "shared/base/hash.h"
#include "shared/world/timeline.h"
#include "tests/support/rig.h"

#include <criterion/criterion.h>

#define WALLED(door)                                                                               \
    FH_FLOOR_WITH(", {\"shape\": \"box\", \"name\": \"gate\", \"size\": [30, 3, 0.2],"             \
                  "\"position\": [5, 1.5, -2], \"mantle\": false, \"door\": {\"to\": [5, 5, -2],"  \
                  "\"speed\": 9, \"wait\": 0.5" door "}}",                                         \
                  ", \"version\": 2")

static double depth_of(const fh_seat *seat) {
    return fh_metres(fh_seat_position(seat).z);
}

Test(door_prediction, opening_one_again_and_again_corrects_nobody) {
    fh_rig *rig = fh_rig_hosting(WALLED(""));
    fh_seat *seat = fh_rig_join(rig, "rtt=200");
    fh_client_audit(seat->client);
    for (int pass = 0; pass < 4; pass++) {
        float way = pass % 2 ? 1 : -1;
        seat->input.move = fh_vec(0, 0, way);
        while ((depth_of(seat) + 2) * way < 0.5) {
            cr_assert_lt(fh_rig_now(rig), 20, "pass %d", pass);
            fh_rig_run(rig, 0.05);
        }
        seat->input.move = fh_vec(0, 0, 0);
        fh_rig_run(rig, 0.4 * pass);
    }
    cr_assert_eq(seat->corrections.count, 0);
    fh_rig_destroy(rig);
}

Test(door_prediction, one_that_another_player_opens_is_a_world_change) {
    fh_rig *rig = fh_rig_hosting(WALLED(", \"opens\": \"use\""));
    fh_seat *waiter = fh_rig_join(rig, "rtt=300"), *opener = fh_rig_join(rig, "rtt=300");
    fh_client_audit(waiter->client);
    fh_client_audit(opener->client);
    waiter->input.move = opener->input.move = fh_vec(0, 0, -1);
    fh_rig_run(rig, 1);
    cr_assert(depth_of(waiter) > -2 && depth_of(opener) > -2);
    opener->input.use = true;
    fh_rig_run(rig, 1.5);
    cr_assert(depth_of(waiter) < -3 && depth_of(opener) < -3);
    cr_assert_eq(opener->corrections.count, 0);
    cr_assert_eq(fh_seat_corrected_only_by(waiter, FH_CAUSE_WORLD_CHANGE), 1);
    fh_rig_destroy(rig);
}

Test(door_prediction, two_who_open_it_over_bad_links_have_every_correction_explained) {
    fh_rig *rig = fh_rig_hosting(WALLED(""));
    fh_seat *seats[] = {fh_rig_join(rig, "mobile"), fh_rig_join(rig, FH_LOSSY)};
    fh_random random = fh_random_from(4, 0);
    for (int turn = 0; turn < 24; turn++) {
        fh_seat *seat = seats[turn % 2];
        fh_client_audit(seat->client);
        seat->input.move = fh_vec(0, 0, depth_of(seat) < -2 ? 1 : -1);
        fh_rig_run(rig, fh_random_between(&random, 0.2, 0.7));
    }
    for (int i = 0; i < FH_COUNT(seats); i++) {
        fh_client_stats stats = fh_seat_stats(seats[i]);
        cr_assert_eq(stats.corrections_by_cause[FH_CAUSE_UNEXPLAINED], 0);
        cr_assert_eq(stats.corrections_by_cause[FH_CAUSE_UNPROVED], 0);
    }
    cr_assert_gt(fh_world_revision(fh_server_world(rig->server)), 4);
    fh_rig_destroy(rig);
}

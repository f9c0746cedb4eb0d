/* Orders and changes to the world at the safe tick, over each link. With FH_FIGURES set, the runs
 * are 25 times as long and print what docs/netcode.md reports. */
#include "tests/support/rig.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct outcome {
    int count, late_orders, late_changes;
    double mean_ms, most_ms;
} outcome;

/* Each lands while the pawn is in the air, so that a late one is sure to be a correction. */
static outcome announce(const char *link, int count, int ticks_early) {
    static const char *const gravities[] = {"9", "10"};
    fh_rig *rig = fh_rig_hosting(FH_FLOOR);
    fh_seat *seat = fh_rig_join(rig, link);
    fh_pawn_id pawn = fh_seat_pawn(seat);
    fh_world *world = fh_server_world(rig->server);
    outcome seen = {count};
    for (int i = 0; i < count; i++) {
        fh_tick tick = fh_server_safe_tick(rig->server, i % 2 ? 0 : pawn);
        double ms = (double)(tick - fh_rig_tick(rig)) * 1000 / fh_world_tick_rate(world);
        seen.mean_ms += ms / count;
        seen.most_ms = fmax(seen.most_ms, ms);
        tick -= (fh_tick)ticks_early;
        if (i % 2) {
            cr_assert(
                fh_world_set(world, tick, 0, (fh_setting){"gravity", gravities[i / 2 % 2]}, NULL));
        } else {
            fh_rig_effect(rig, pawn, tick, &fh_effect_teleport,
                          &(fh_teleport){fh_point_at(0, 50, 0)});
        }
        fh_rig_run(rig, 0.283);
    }
    fh_rig_run(rig, 3);
    fh_client_stats stats = fh_seat_stats(seat);
    cr_assert_eq(stats.corrections_by_cause[FH_CAUSE_UNEXPLAINED] +
                     stats.corrections_by_cause[FH_CAUSE_UNPROVED],
                 0);
    seen.late_orders = (int)stats.corrections_by_cause[FH_CAUSE_SERVER_EFFECT];
    seen.late_changes = (int)stats.corrections_by_cause[FH_CAUSE_WORLD_CHANGE];
    fh_rig_destroy(rig);
    return seen;
}

static void assert_in_time(const char *link, double longest_mean_ms) {
    bool prints = getenv("FH_FIGURES") != NULL;
    outcome seen = announce(link, prints ? 5000 : 200, 0);
    if (prints) {
        printf("%s: %.0f ms on average, %.0f at most; of %d, %d orders and %d changes were late\n",
               link, seen.mean_ms, seen.most_ms, seen.count, seen.late_orders, seen.late_changes);
        return;
    }
    cr_assert(seen.late_orders + seen.late_changes == 0, "%d orders and %d changes were late",
              seen.late_orders, seen.late_changes);
    cr_assert_leq(seen.mean_ms, longest_mean_ms);
}

Test(safe_tick, with_no_delay) {
    assert_in_time("rtt=0", 117);
}

Test(safe_tick, on_lan) {
    assert_in_time("lan", 117);
}

Test(safe_tick, on_broadband) {
    assert_in_time("broadband", 260);
}

Test(safe_tick, on_wifi) {
    assert_in_time("wifi", 400);
}

Test(safe_tick, on_mobile) {
    assert_in_time("mobile", 850);
}

Test(safe_tick, on_awful) {
    assert_in_time("awful", 2000);
}

/* Two of the ticks are for a lost snapshot, and one for a frame that comes late. */
Test(safe_tick, with_no_delay_four_ticks_sooner_is_too_soon) {
    cr_assert_eq(announce("rtt=0", 40, 3).late_orders, 0);
    cr_assert_gt(announce("rtt=0", 40, 4).late_orders, 0);
}

Test(safe_tick, for_everybody_it_is_that_of_the_furthest_player) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR);
    cr_assert_eq(fh_server_safe_tick(rig->server, 0), fh_rig_tick(rig));
    fh_pawn_id near = fh_seat_pawn(fh_rig_join(rig, "lan")),
               far = fh_seat_pawn(fh_rig_join(rig, "mobile"));
    cr_assert_gt(fh_server_safe_tick(rig->server, far),
                 fh_server_safe_tick(rig->server, near) + 25);
    cr_assert_eq(fh_server_safe_tick(rig->server, far), fh_server_safe_tick(rig->server, 0));
    fh_rig_destroy(rig);
}

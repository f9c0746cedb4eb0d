/* Counting the corrections that a player can see. */
#include "tests/support/rig.h"

#include <criterion/criterion.h>
#include <foothold/parts.h>

static void nudge(fh_seat *seat, float speed) {
    fh_rig_effect(seat->rig, fh_seat_pawn(seat), 0, &fh_effect_velocity,
                  &(fh_impulse){{speed, 0, 0}});
    fh_rig_run(seat->rig, 1);
}

Test(visible, a_correction_counts_if_it_is_over_5_cm_and_no_teleport) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR);
    fh_seat *seat = fh_rig_join(rig, "rtt=150");
    nudge(seat, 2); /* which is braked within 4 cm */
    fh_rig_teleport(rig, fh_seat_pawn(seat), 3, 0, 0);
    fh_rig_run(rig, 1);
    cr_assert_eq(fh_seat_stats(seat).corrections, 2);
    cr_assert_eq(fh_seat_stats(seat).visible_corrections, 0);
    nudge(seat, 3);
    cr_assert_eq(fh_seat_stats(seat).corrections, 3);
    cr_assert_eq(fh_seat_stats(seat).visible_corrections, 1);
    fh_rig_destroy(rig);
}

Test(visible, so_does_a_rollback_for_a_neighbour) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR);
    fh_seat *seat = fh_rig_seat(rig, "rtt=400");
    seat->def.predict_remotes = true;
    fh_rig_connect(seat);
    fh_seat *other = fh_rig_join(rig, "rtt=100");
    fh_point at = fh_seat_position(seat);
    fh_rig_teleport(rig, fh_seat_pawn(other), fh_metres(at.x) + 0.62, 0, 0);
    fh_rig_run(rig, 2);
    other->input = (fh_input){.move = {-1, 0, 0}, .dash = true};
    fh_rig_run(rig, 1.5);
    cr_assert_eq(fh_seat_stats(seat).corrections, 0);
    cr_assert_gt(fh_seat_stats(seat).visible_corrections, 0);
    fh_rig_destroy(rig);
}

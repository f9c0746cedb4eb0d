/* Predicting a pawn that stands on a solid one. */
#include "tests/support/rig.h"

#include <criterion/criterion.h>

static fh_rig *rig;
static fh_seat *carrier, *rider;

static fh_seat *join(bool predicts_remotes) {
    fh_seat *seat = fh_rig_seat(rig, "rtt=150");
    seat->def.predict_remotes = predicts_remotes;
    fh_rig_connect(seat);
    fh_client_audit(seat->client);
    fh_rig_settle(rig);
    return seat;
}

static void mount(bool predicts_remotes) {
    rig = fh_rig_create(1);
    rig->def.settings = &(fh_setting){"pawn_solid", "true"};
    rig->def.setting_count = 1;
    fh_rig_start(rig, FH_FLOOR);
    carrier = join(predicts_remotes);
    rider = join(predicts_remotes);
    fh_rig_teleport(rig, fh_seat_pawn(rider), 0.1, 3, 0);
    fh_rig_run(rig, 2);
    carrier->corrections.count = rider->corrections.count = 0;
}

static void stop(void) {
    fh_rig_destroy(rig);
}

TestSuite(riding_pawns, .fini = stop);

static void ride_off(void) {
    fh_rig_run(rig, 1);
    cr_assert_eq(rider->corrections.count, 0, "corrected while standing");
    carrier->input.move = fh_vec(0, 0, -1);
    fh_rig_run(rig, 2);
    cr_assert_eq(carrier->corrections.count, 0);
    uint64_t visible = fh_seat_stats(rider).visible_corrections;
    fh_rig_run(rig, 1);
    cr_assert_eq(fh_seat_stats(rider).visible_corrections, visible);
    fh_point at = fh_seat_position(rider);
    cr_assert(fh_metres(at.y) > 1.79 && fh_metres(at.z) < -10);
}

Test(riding_pawns, a_rider_that_predicts_its_carrier_rides_and_jumps_with_no_correction) {
    mount(true);
    ride_off();
    rider->input.jump = true;
    fh_rig_run(rig, 2);
    cr_assert_gt(fh_metres(fh_seat_position(rider).y), 1.79);
    cr_assert_eq(rider->corrections.count + carrier->corrections.count, 0);
}

Test(riding_pawns, one_that_predicts_no_neighbour_takes_its_carrier_to_keep_its_course) {
    mount(false);
    ride_off();
    cr_assert_gt(fh_seat_corrected_only_by(rider, FH_CAUSE_PAWN_CONTACT), 0);
}

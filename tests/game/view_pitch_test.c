/* Where other players look. */
#include "tests/support/rig.h"

#include <criterion/criterion.h>
#include <foothold/program.h>

static float seen_pitch(fh_seat *seat, fh_pawn_id id) {
    fh_pawn pawn;
    cr_assert(fh_seat_sees(seat, id, &pawn) && pawn.pitch == 0);
    return pawn.view_pitch;
}

static fh_rig *host_sharing(void) {
    fh_rig *rig = fh_rig_create(1);
    rig->def.share_view_pitch = true;
    fh_rig_start(rig, FH_FLOOR);
    return rig;
}

Test(view_pitch, others_are_told_it_only_if_the_game_asks) {
    for (int shares = 0; shares < 2; shares++) {
        const fh_game game = {FH_GAME("looking", "1"), .share_view_pitch = shares};
        fh_rules *rules = fh_game_rules(&game, NULL);
        fh_rig *rig = fh_rig_create(1);
        rig->def.rules = rules;
        fh_rig_start(rig, FH_FLOOR);
        fh_seat *seat = fh_rig_join(rig, "lan"), *other = fh_rig_join(rig, "lan");
        seat->input.view_pitch = 45;
        fh_rig_run(rig, 1);
        cr_assert_eq(seen_pitch(seat, fh_seat_pawn(seat)), 45);
        cr_assert_eq(seen_pitch(other, fh_seat_pawn(seat)), shares ? 45 : 0);
        fh_rig_destroy(rig);
        fh_rules_destroy(rules);
    }
}

Test(view_pitch, everybody_sees_it_and_it_corrects_nobody) {
    fh_rig *rig = host_sharing();
    fh_seat *seat = fh_rig_join(rig, "awful"), *other = fh_rig_join(rig, FH_LOSSY);
    fh_pawn_id id = fh_seat_pawn(seat);
    const float pitches[] = {33, -89, -0.3F, 90};
    for (int i = 0; i < FH_COUNT(pitches); i++) {
        seat->input.view_pitch = pitches[i];
        fh_rig_run(rig, 0.05);
        cr_assert_float_eq(seen_pitch(seat, id), pitches[i], 0.003);
        fh_rig_run(rig, 3);
        fh_pawn pawn;
        cr_assert(fh_server_pawn(rig->server, id, &pawn));
        cr_assert_float_eq(pawn.view_pitch, pitches[i], 0.003);
        cr_assert_float_eq(seen_pitch(other, id), pitches[i], 0.71);
    }
    cr_assert_eq(seat->corrections.count + other->corrections.count, 0);
    fh_rig_destroy(rig);
}

Test(view_pitch, it_is_blended_between_snapshots_as_it_passes_zero) {
    fh_rig *rig = host_sharing();
    fh_seat *seat = fh_rig_join(rig, "lan"), *other = fh_rig_join(rig, "lan");
    seat->input.view_pitch = -80;
    fh_rig_run(rig, 1);
    float last = seen_pitch(other, fh_seat_pawn(seat));
    for (int frame = 0; frame < 80; frame++) {
        seat->input.view_pitch += 2;
        fh_rig_run(rig, 1.0 / 60);
        float pitch = seen_pitch(other, fh_seat_pawn(seat));
        cr_assert(pitch - last < 3 && (frame < 20 || pitch - last > 1), "%f to %f", last, pitch);
        last = pitch;
    }
    fh_rig_destroy(rig);
}

/* The rigid bodies of a sample snapshot whose baseline is sequence 100, for tests of its coding. */
#ifndef FH_TESTS_SAMPLE_BODIES_H
#define FH_TESTS_SAMPLE_BODIES_H

#include "proto/message/snapshot.h"

static const fh_body_state fh_sample_sleeper = {{{8192, 4096, 0}, {0, 0, 0, FH_ROTATION_UNITS}},
                                                .calm_ticks = FH_BODY_ASLEEP};

static inline bool fh_sample_update(void *user, uint64_t sequence, fh_body_id body,
                                    fh_body_update *update) {
    (void)user;
    *update = (fh_body_update){
        {body, {fh_sample_sleeper}}, FH_BODY_EXACT, .coarse = fh_coarsen_body(&fh_sample_sleeper)};
    return sequence == 100;
}

static inline const fh_body_state *fh_sample_sleeper_at(void *user, uint64_t sequence,
                                                        fh_body_id body) {
    (void)user, (void)sequence;
    return body == 2 ? &fh_sample_sleeper : NULL;
}

static inline fh_bodies_past fh_sample_bodies_past(bool has_baseline) {
    static const fh_body_ids predicted = {1, {2}};
    return (fh_bodies_past){has_baseline ? &predicted : NULL, fh_sample_update,
                            fh_sample_sleeper_at};
}

/* Body 2 sleeps, and the pawn drives body 5, which both are predicted. Body 9 is far, and body 700
 * has left the view. It needs three steps of external input. */
static inline void fh_sample_bodies(fh_snapshot *snapshot) {
    fh_body_state moving = {{{9000, 5000, -70}, {0, 314573, 0, 419430}},
                            {900, 0, -3},
                            {0, 50, 0},
                            .impacts = 1,
                            .impact_speed = 9,
                            .impact_solid = 3};
    snapshot->bodies = (fh_snapshot_bodies){true,
                                            2,
                                            {{2, {fh_sample_sleeper}}, {5, {moving}}},
                                            2,
                                            1,
                                            3,
                                            {{{5, {moving}}, FH_BODY_EXACT, snapshot->age},
                                             {{9}, FH_BODY_COARSE, 0, fh_coarsen_body(&moving)},
                                             {{700}, FH_BODY_OUT_OF_VIEW}}};
    snapshot->externals.has_bodies = true;
    snapshot->externals.bodies[1] = snapshot->externals.bodies[2] = (fh_body_input){
        1, {0, 40, 0}, {{5, (int32_t)snapshot->pawn, {fh_sample_sleeper.pose, moving.pose}}}};
}

#endif

/* Floating and sinking. */
#include "tests/shared/physics/scene.h"

static scene own;

static void tear_down(void) {
    scene_close(&own);
}

TestSuite(water, .fini = tear_down);

static void add_pool(void) {
    scene_box(&own, SOLIDS, fh_vec(99, 1, 99), fh_vec(0, -6.5F, 0), "");
    scene_box(&own, WATER, fh_vec(99, 6, 99), fh_vec(0, -3, 0), "");
}

Test(water, a_body_floats_as_deep_as_its_density_says_or_sinks) {
    static const int rates[] = {20, 60, 128};
    for (int r = 0; r < FH_COUNT(rates); r++) {
        own.tick_rate = rates[r];
        add_pool();
        scene_box(&own, BODIES, fh_vec(2, 0.5F, 2), fh_vec(0, 2, 0), ",'mass':500");
        scene_ball(&own, 0.5F, fh_vec(9, 2, 0), ",'mass':262");
        scene_capsule(&own, 0.25F, 3, fh_vec(18, 2, 0), ",'mass':278,'rotation':[0,0,40]");
        scene_box(&own, BODIES, fh_vec(1, 1, 1), fh_vec(27, 2, 0), ",'mass':2000");
        scene_open(&own);
        cr_expect_leq(scene_settle(&own, 15), 15, "at %d Hz", rates[r]);
        expect_near(scene_position(&own, 0).y, 0.125, 0.01);
        expect_near(scene_position(&own, 1).y, 0, 0.015);
        expect_near(scene_position(&own, 2).y, 0, 0.015);
        expect_near(scene_up(&own, 2).y, 0, 0.03);
        expect_near(scene_position(&own, 3).y, -5.5, 0.005);
        scene_close(&own);
    }
}

Test(water, a_raft_rights_itself) {
    add_pool();
    scene_box(&own, BODIES, fh_vec(3, 0.4F, 3), fh_vec(0, 1, 0),
              ",'mass':900,'rotation':[20,0,60]");
    scene_open(&own);
    cr_expect_leq(scene_settle(&own, 15), 15);
    expect_near(scene_up(&own, 0).y, 1, 0.001);
}

Test(water, a_beach_ball_that_is_let_go_under_water_is_not_shot_out) {
    own.tick_rate = 20;
    add_pool();
    scene_ball(&own, 0.5F, fh_vec(0, -5, 0), ",'mass':0.1");
    scene_open(&own);
    float highest = -5;
    for (int tick = 0; tick < 100; tick++) {
        scene_tick(&own);
        highest = fh_max(highest, scene_position(&own, 0).y);
    }
    expect_between(highest, 0.3, 1.5);
    cr_expect(fh_body_sleeps(&own.bodies[0].state));
    expect_between(scene_position(&own, 0).y, 0.3, 0.5);
}

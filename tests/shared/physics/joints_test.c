/* Hinges and ball joints. */
#include "tests/shared/physics/scene.h"

static scene own;

static void tear_down(void) {
    scene_close(&own);
}

TestSuite(joints, .fini = tear_down);

static fh_vec3 point_on(int index, fh_vec3 arm) {
    return fh_add(scene_position(&own, index), fh_rotate(scene_rotation(&own, index), arm));
}

Test(joints, a_pendulum_keeps_its_length_and_its_period_and_comes_to_rest) {
    scene_ball(&own, 0.1F, fh_vec(0.2F, -1.99F, 0), ",'name':'bob'");
    scene_add(&own, JOINTS, "{'type':'ball','body':'bob','position':[0,0,0]}");
    scene_open(&own);
    int crossings[3], count = 0;
    float worst = 0;
    for (int tick = 0; tick < 600 && count < FH_COUNT(crossings); tick++) {
        const float before = scene_position(&own, 0).x;
        scene_tick(&own);
        if ((before > 0) != (scene_position(&own, 0).x > 0)) {
            crossings[count++] = tick;
        }
        worst = fh_max(worst, fabsf(fh_length(scene_position(&own, 0)) - 2));
    }
    cr_assert_eq(count, 3);
    expect_near((crossings[2] - crossings[0]) / 60.0, 2 * M_PI * sqrt(2 / 9.8), 0.03);
    expect_near(worst, 0, 0.001);
    cr_expect_leq(scene_settle(&own, 30), 30);
    /* No wider swing stays under 5 cm/s for half a second. */
    expect_near(scene_position(&own, 0).x, 0, 0.045);
}

Test(joints, a_gate_turns_only_about_its_hinge_and_within_its_limits) {
    static const int rates[] = {20, 60, 128};
    for (int r = 0; r < FH_COUNT(rates); r++) {
        own.tick_rate = rates[r];
        scene_box(&own, BODIES, fh_vec(2, 2, 0.1F), fh_vec(1, 0, 0), ",'name':'gate','mass':30");
        scene_add(
            &own, JOINTS,
            "{'type':'hinge','body':'gate','position':[0,0,0],'axis':[0,1,0],'limits':[-30,100]}");
        scene_open(&own);
        float least = 0, most = 0, worst = 0;
        for (int tick = 0; tick < 2 * own.tick_rate; tick++) {
            if (tick % own.tick_rate == 0) {
                own.bodies[0].impulse =
                    fh_rotate(scene_rotation(&own, 0), fh_vec(100, -100, tick ? 600 : -600));
            }
            scene_tick(&own);
            const fh_vec3 at = scene_position(&own, 0);
            least = fh_min(least, fh_atan2(-at.z, at.x));
            most = fh_max(most, fh_atan2(-at.z, at.x));
            worst =
                fh_max(worst, fh_length(fh_sub(point_on(0, fh_vec(-1, 1, 0)), fh_vec(0, 1, 0))));
        }
        expect_near(least, -30, 0.5);
        expect_near(most, 100, 0.5);
        expect_near(worst, 0, 0.005);
        scene_close(&own);
    }
}

/* Level, along X from the origin, each a metre long. */
static void add_links(int count, const char *joint) {
    for (int i = 0; i < count; i++) {
        char keys[64], to[32] = "";
        (void)snprintf(keys, sizeof keys, ",'name':'link%d','mass':20", i);
        scene_box(&own, BODIES, fh_vec(1, 0.1F, 1), fh_vec((float)i + 0.5F, 0, 0), keys);
        if (i > 0) {
            (void)snprintf(to, sizeof to, ",'to':'link%d'", i - 1);
        }
        scene_add(&own, JOINTS, "{%s,'body':'link%d'%s,'position':[%d,0,0]}", joint, i, to, i);
    }
}

static float widest_joint(int count) {
    float widest = 0;
    for (int i = 0; i < count; i++) {
        const fh_vec3 held = i > 0 ? point_on(i - 1, fh_vec(0.5F, 0, 0)) : fh_vec(0, 0, 0);
        widest = fh_max(widest, fh_length(fh_sub(point_on(i, fh_vec(-0.5F, 0, 0)), held)));
    }
    return widest;
}

Test(joints, a_chain_that_falls_holds_together_and_gains_no_energy) {
    add_links(8, "'type':'ball'");
    scene_open(&own);
    float widest = 0;
    double most = 0;
    for (int tick = 0; tick < 300; tick++) {
        scene_tick(&own);
        widest = fh_max(widest, widest_joint(8));
        most = fmax(most, scene_energy(&own));
    }
    expect_near(widest, 0, 0.02);
    expect_near(most, 0, 1);
}

Test(joints, a_bridge_of_planks_bears_a_crate_and_sleeps) {
    add_links(8, "'type':'hinge','axis':[0,0,1]");
    scene_add(&own, JOINTS, "{'type':'hinge','axis':[0,0,1],'body':'link7','position':[8,0,0]}");
    scene_box(&own, BODIES, fh_vec(0.6F, 0.6F, 0.6F), fh_vec(3.5F, 0.5F, 0), ",'mass':80");
    scene_open(&own);
    cr_expect_leq(scene_settle(&own, 20), 20);
    expect_near(widest_joint(8), 0, 0.02);
    expect_between(scene_position(&own, 8).y, -0.3, 0.35);
}

Test(joints, two_bodies_on_a_hinge_keep_their_momentum) {
    scene_add(&own, SETTINGS, "'gravity':0");
    scene_box(&own, BODIES, fh_vec(1, 0.2F, 1), fh_vec(-0.5F, 0, 0),
              ",'name':'a','mass':10,'velocity':[0,4,0]");
    scene_box(&own, BODIES, fh_vec(1, 0.2F, 1), fh_vec(0.5F, 0, 0), ",'name':'b','mass':30");
    scene_add(
        &own, JOINTS,
        "{'type':'hinge','body':'a','to':'b','position':[0,0,0],'axis':[0,0,1],'limits':[-45,45]}");
    scene_open(&own);
    scene_run(&own, 2);
    const fh_vec3 momentum =
        fh_add(fh_scale(scene_velocity(&own, 0), 10), fh_scale(scene_velocity(&own, 1), 30));
    expect_near(fh_length(fh_sub(momentum, fh_vec(0, 40, 0))), 0, 0.2);
    expect_between(fh_dot(scene_up(&own, 0), scene_up(&own, 1)), 0.7, 1);
}

Test(joints, a_body_that_is_put_far_from_its_joint_returns_gently) {
    scene_ball(&own, 0.2F, fh_vec(0, -1, 0), ",'name':'bob'");
    scene_add(&own, JOINTS, "{'type':'ball','body':'bob','position':[0,0,0]}");
    scene_open(&own);
    own.bodies[0].state.pose.position = fh_point_at(5, -1, 0);
    float fastest = 0;
    for (int tick = 0; tick < 180; tick++) {
        scene_tick(&own);
        fastest = fh_max(fastest, fh_length(scene_velocity(&own, 0)));
    }
    expect_between(fastest, 0, 10);
    expect_near(fh_length(point_on(0, fh_vec(0, 1, 0))), 0, 0.001);
}

/* Doors and lifts around a pawn. */
#include "tests/shared/mover/flat.h"

static fh_solid_def *add_door(fh_course *course, fh_triple low, fh_triple high, fh_door_def door) {
    fh_solid_def *solid = fh_course_box(course, low, high);
    solid->label.name = "door";
    solid->door = door;
    solid->door.opens = FH_OPENS_TRIGGER;
    return solid;
}

static fh_pose door_of(const fh_course *course) {
    return fh_world_pose(course->world, 1, (fh_tick)course->ticks, 0);
}

/* Opens it, stands in its way for a while, and leaves. */
static void stand_in_the_way(fh_course *course, int opening_ticks) {
    fh_course_floor(course);
    fh_course_start(course, XYZ(0, 0.002, 9), 0);
    const fh_pose shut = door_of(course);
    cr_assert(fh_world_open_door(course->world, 0, "door", NULL));
    fh_course_run(course, opening_ticks);
    fh_course_teleport(course, XYZ(0, 0.002, 0));
    fh_course_run(course, 2);
    const fh_vec3 at = course->at;
    const uint32_t revision = fh_world_revision(course->world);
    fh_course_run(course, 400);
    assert_vec(course->at, at.x, at.y, at.z, 0.003);
    cr_assert_gt(fh_world_revision(course->world), revision + 1);
    fh_course_teleport(course, XYZ(0, 0.002, 9));
    fh_course_run(course, 2 * opening_ticks + 60);
    cr_assert(fh_same_point(door_of(course).position, shut.position) && door_of(course).yaw == 0);
    fh_course_close(course);
}

Test(doors, one_that_slides_turns_back_before_it_moves_a_pawn) {
    const double speeds[] = {2, 10, 200};
    for (int i = 0; i < 2 * FH_COUNT(speeds); i++) {
        fh_course *course = fh_course_open();
        fh_door_def door = {
            .to = {i % 2 ? 3 : 0, i % 2 ? 1.5 : 4.5, 0}, .speed = speeds[i / 2], .wait = 0.5};
        add_door(course, XYZ(-1, 0, -0.05), XYZ(1, 3, 0.05), door);
        stand_in_the_way(course, (int)(180 / door.speed) + 1);
    }
}

Test(doors, one_that_turns_does_too) {
    const double speeds[] = {90, 3600};
    for (int i = 0; i < FH_COUNT(speeds); i++) {
        fh_course *course = fh_course_open();
        add_door(course, XYZ(-2, 0, 0.9), XYZ(2, 3, 0.92),
                 (fh_door_def){.angle = 90,
                               .has_pivot = true,
                               .pivot = {-2, 0, 0.9},
                               .speed = speeds[i],
                               .wait = 0.5});
        stand_in_the_way(course, (int)(90 * 60 / speeds[i]) + 1);
    }
}

Test(doors, one_shuts_past_a_pawn_that_leans_on_the_wall_beside_it) {
    fh_course *course = fh_course_open();
    add_door(course, XYZ(-1, 0, -0.6), XYZ(1, 3, -0.5),
             (fh_door_def){.to = {2, 1.5, -0.55}, .speed = 4});
    fh_course_box(course, XYZ(-1, 0, -0.55), XYZ(1, 0.9, -0.5));
    fh_course_set(course, "mantle", "false");
    start_on_flat(course);
    fh_course_head(course, 0);
    cr_assert(fh_world_open_door(course->world, 0, "door", NULL));
    fh_course_run(course, 100);
    cr_assert(door_of(course).position.x == 0 && fh_world_revision(course->world) == 1);
    fh_course_close(course);
}

/* It opens downward, so shutting lifts its rider. */
static fh_course *ride_a_sunken_floor(double ceiling) {
    fh_course *course = fh_course_open();
    add_door(course, XYZ(-2, 2, -2), XYZ(2, 3, 2), (fh_door_def){.to = {0, -0.5, 0}, .speed = 3});
    fh_course_box(course, XYZ(-3, ceiling, -3), XYZ(3, ceiling + 1, 3));
    fh_course_start(course, XYZ(9, 3, 0), 0);
    cr_assert(fh_world_open_door(course->world, 0, "door", NULL));
    fh_course_run(course, 60);
    fh_course_teleport(course, XYZ(0, 0.002, 0));
    fh_course_run(course, 300);
    cr_assert(course->state.core.base == 1 && course->state.core.warps == 1);
    return course;
}

Test(doors, one_carries_its_rider_shut_but_not_into_a_ceiling) {
    fh_course *course = ride_a_sunken_floor(6);
    fh_assert_near(course->at.y, 3, 0.01);
    fh_course_close(course);
    course = ride_a_sunken_floor(3.5);
    cr_assert_lt(course->at.y, 1.8);
    fh_course_close(course);
}

static void ask_the_base(fh_step *step) {
    fh_step_open_door(step, fh_step_base(step));
    fh_step_open_door(step, 2); /* which is no door */
}

Test(doors, asking_in_every_tick_holds_one_open_with_few_changes) {
    static const fh_adjuster asker = {"asker", .after = ask_the_base};
    fh_rules *rules = fh_rules_create(NULL);
    cr_assert(fh_rules_add_adjuster(rules, &asker, NULL));
    fh_course *course = fh_course_open();
    course->rules = rules;
    add_door(course, XYZ(-2, 0, -2), XYZ(2, 1, 2),
             (fh_door_def){.to = {0, 4.5, 0}, .speed = 4, .wait = 2});
    fh_course_floor(course);
    fh_course_start(course, XYZ(0, 1.002, 0), 0);
    fh_course_run(course, 62);
    for (int i = 0; i < 600; i++) {
        fh_course_run(course, 1);
        if (fabs(course->at.y - 5.002) > 0.001) {
            cr_assert_fail("the lift sank at tick %d", course->ticks);
        }
    }
    cr_assert_eq(fh_world_revision(course->world), 7, "one, and then one in every 1.5 seconds");
    fh_course_close(course);
    fh_rules_destroy(rules);
}

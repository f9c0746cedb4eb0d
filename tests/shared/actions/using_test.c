#include "tests/shared/actions/scene.h"

#include <string.h>

enum { NORTH = 0, SOUTH = 180 };

/* It rises by 3 m in half a second, and stands open for one. */
static fh_solid_def *add_door(fh_course *course, fh_door_opens opens, fh_triple low,
                              fh_triple high) {
    fh_solid_def *solid = fh_course_box(course, low, high);
    solid->mantle = false;
    solid->door = (fh_door_def){.opens = opens, .speed = 6, .wait = 1};
    memcpy(solid->door.to, solid->shape.position, sizeof solid->door.to);
    solid->door.to[1] += 3;
    return solid;
}

/* Its near face is at `z`. */
static fh_solid_def *add_gate(fh_course *course, fh_door_opens opens, double z) {
    return add_door(course, opens, XYZ(-2, 0, fmin(z, z * 1.1)), XYZ(2, 3, fmax(z, z * 1.1)));
}

static float rise_of(const fh_course *course, fh_solid_id door) {
    fh_solid_info info;
    cr_assert(fh_world_solid(course->world, door, &info));
    return fh_between(info.origin, info.position).y;
}

Test(door, walking_into_one_opens_it_only_if_it_opens_on_touch) {
    for (fh_door_opens opens = FH_OPENS_TOUCH; opens <= FH_OPENS_STAND; opens++) {
        fh_course *course = fh_course_open();
        add_gate(course, opens, -2);
        fh_course_head(start_on_flat(course), NORTH);
        run_for(course, 1.5);
        cr_assert_eq(course->at.z < -3, opens == FH_OPENS_TOUCH, "opens %d", opens);
        cr_assert_eq(fh_course_count(course, &fh_event_use), opens == FH_OPENS_TOUCH);
        run_for(course, 1.5);
        cr_assert_eq(rise_of(course, 1), 0);
        fh_course_close(course);
    }
}

Test(door, use_opens_what_the_prompt_names) {
    for (fh_door_opens opens = FH_OPENS_TOUCH; opens <= FH_OPENS_STAND; opens++) {
        const bool is_usable = opens == FH_OPENS_TOUCH || opens == FH_OPENS_USE;
        fh_course *course = fh_course_open();
        add_gate(course, opens, -2);
        start_on_flat(course);
        cr_assert_eq(fh_pawn_usable(&course->pawn), is_usable ? 1 : 0);
        press_use(course);
        run_for(course, 0.5);
        fh_assert_near(rise_of(course, 1), is_usable ? 3 : 0, 0.001);
        cr_assert_eq(fh_course_count(course, &fh_event_use), is_usable);
        fh_course_close(course);
    }
}

static bool use_reaches(fh_course *course) {
    start_on_flat(course);
    const bool is_offered = fh_pawn_usable(&course->pawn) == 1;
    press_use(course);
    fh_course_run(course, 5);
    cr_assert_eq(rise_of(course, 1) > 0, is_offered);
    fh_course_close(course);
    return is_offered;
}

Test(door, use_reach_is_measured_from_the_capsule) {
    const struct {
        const char *reach;
        double z;
        bool opens;
    } cases[] = {{"2", -2.29, true}, {"2", -2.31, false}, {"5", -5.29, true}, {"0", -0.4, false}};
    for (int i = 0; i < FH_COUNT(cases); i++) {
        fh_course *course = fh_course_open();
        fh_course_set(course, "use_reach", cases[i].reach);
        add_gate(course, FH_OPENS_USE, cases[i].z);
        cr_assert_eq(use_reaches(course), cases[i].opens, "case %d", i);
    }
}

Test(door, use_does_not_reach_through_a_wall_or_a_door_that_is_switched_off) {
    fh_course *course = fh_course_open();
    add_gate(course, FH_OPENS_USE, -2);
    fh_course_box(course, XYZ(-5, 0, -1.1), XYZ(5, 5, -1));
    cr_assert_not(use_reaches(course));
    course = fh_course_open();
    add_gate(course, FH_OPENS_USE, -2)->enabled = false;
    cr_assert_not(use_reaches(course));
}

Test(door, use_prefers_the_one_in_view) {
    for (int yaw = NORTH; yaw <= SOUTH; yaw += SOUTH) {
        fh_course *course = fh_course_open();
        add_gate(course, FH_OPENS_USE, -2);
        add_gate(course, FH_OPENS_USE, 1.5);
        start_on_flat(course)->input.view_yaw = (float)yaw;
        press_use(course);
        fh_course_run(course, 5);
        cr_assert_eq(fh_course_last(course, &fh_event_use).value, yaw == NORTH ? 1 : 2);
        cr_assert_eq(rise_of(course, yaw == NORTH ? 2 : 1), 0);
        fh_course_close(course);
    }
}

Test(door, a_button_opens_every_door_of_the_name_that_it_targets) {
    fh_course *course = fh_course_open();
    add_gate(course, FH_OPENS_TRIGGER, -8)->label.name = "vault";
    add_gate(course, FH_OPENS_TRIGGER, -12)->label.name = "vault";
    add_gate(course, FH_OPENS_TRIGGER, -16)->label.name = "other";
    add_door(course, FH_OPENS_USE, XYZ(1, 1, -0.1), XYZ(1.1, 1.2, 0.1))->door.target = "vault";
    press_use(start_on_flat(course));
    run_for(course, 0.5);
    cr_assert(rise_of(course, 1) == 3 && rise_of(course, 2) == 3 && rise_of(course, 3) == 0);
    fh_course_close(course);
}

Test(door, a_volume_holds_it_open_until_the_pawn_leaves) {
    fh_course *course = fh_course_open();
    add_gate(course, FH_OPENS_TRIGGER, -8)->label.name = "gate";
    add_action(course, FH_ACTION_OPEN, XYZ(-1, 0, -1), XYZ(1, 2, 1))->action.target = "gate";
    run_for(start_on_flat(course), 0.5);
    for (int i = 0; i < 40; i++) {
        fh_course_run(course, 5);
        cr_assert_eq(rise_of(course, 1), 3, "at tick %d", course->ticks);
    }
    cr_assert_eq(fh_course_count(course, &fh_event_action), 1);
    fh_course_head(course, SOUTH);
    run_for(course, 2.5);
    cr_assert_eq(rise_of(course, 1), 0);
    fh_course_close(course);
}

Test(door, a_lift_rises_when_stood_on_and_returns_once_it_is_left) {
    fh_course *course = fh_course_open();
    add_door(course, FH_OPENS_STAND, XYZ(-1, -3, -4), XYZ(1, 0.1, -2))->door.speed = 3;
    fh_course_box(course, XYZ(-1, 0, -30), XYZ(1, 3.1, -4));
    fh_course_head(start_on_flat(course), NORTH);
    await_event(course, &fh_event_use, 60);
    stop(course);
    run_for(course, 4);
    fh_assert_near(course->at.y, 3.1, 0.01);
    cr_assert_eq(fh_course_count(course, &fh_event_use), 1);
    fh_course_head(course, NORTH);
    run_for(course, 3);
    cr_assert_eq(rise_of(course, 1), 0);
    fh_assert_near(course->at.y, 3.1, 0.01);
    fh_course_close(course);
}

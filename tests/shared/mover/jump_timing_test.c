/* coyote_time and jump_buffer_time. */
#include "tests/shared/mover/flat.h"

static const int rates[] = {20, 60, 128};

static int tenth_of(int rate) {
    return (rate + 5) / 10;
}

static int jumps(const fh_course *course) {
    return fh_course_count(course, &fh_event_jump);
}

static void press(fh_course *course) {
    course->input.jump = true;
    fh_course_run(course, 1);
}

/* Standing on a block 3 m high, whose edge is 1 m to the north. */
static fh_course *on_block(int rate, const char *seconds) {
    fh_course *course = fh_course_open();
    course->tick_rate = rate;
    fh_course_set(course, "coyote_time", seconds);
    fh_course_set(course, "jump_buffer_time", seconds);
    fh_course_floor(course);
    fh_course_box(course, XYZ(-5, 0, -1), XYZ(5, 3, 5));
    fh_course_start(course, XYZ(0, 3.002, 0), 0);
    fh_course_run(course, 2);
    return course;
}

static fh_course *walk_off(fh_course *course) {
    fh_course_head(course, 0);
    fh_course_await(course, &fh_mode_falling, course->tick_rate);
    return course;
}

static int jumps_when_late(int rate, const char *seconds, int ticks) {
    fh_course *course = walk_off(on_block(rate, seconds));
    fh_course_run(course, ticks - 1);
    press(course);
    press(course);
    fh_course_run(course, 2 * rate);
    int count = jumps(course);
    fh_course_close(course);
    return count;
}

Test(jump_timing, a_late_press_jumps_once_within_coyote_time) {
    for (int i = 0; i < FH_COUNT(rates); i++) {
        cr_assert_eq(jumps_when_late(rates[i], "0", 1), 0);
        for (int late = 1; late <= tenth_of(rates[i]) + 1; late++) {
            cr_assert_eq(jumps_when_late(rates[i], "0.1", late), late <= tenth_of(rates[i]),
                         "%d ticks late at %d Hz", late, rates[i]);
        }
    }
}

static int jumps_when_early(int rate, const char *seconds, int ticks) {
    fh_course *course = walk_off(on_block(rate, seconds));
    fh_course_await(course, &fh_mode_walking, 2 * rate);
    int landing = course->ticks;
    fh_course_close(course);
    course = walk_off(on_block(rate, seconds));
    fh_course_run(course, landing - ticks - 1 - course->ticks);
    press(course);
    fh_course_run(course, ticks);
    int on_landing = jumps(course);
    fh_course_run(course, 3 * rate);
    cr_assert_eq(jumps(course), on_landing);
    fh_course_close(course);
    return on_landing;
}

Test(jump_timing, an_early_press_jumps_once_on_landing) {
    for (int i = 0; i < FH_COUNT(rates); i++) {
        cr_assert_eq(jumps_when_early(rates[i], "0", 1), 0);
        for (int early = 0; early <= tenth_of(rates[i]) + 1; early++) {
            cr_assert_eq(jumps_when_early(rates[i], "0.1", early), early <= tenth_of(rates[i]),
                         "%d ticks early at %d Hz", early, rates[i]);
        }
    }
}

Test(jump_timing, only_walking_off_gives_coyote_time) {
    const fh_order throws[] = {
        {.effect = &fh_effect_launch, .data = &(fh_impulse){{0, 9, 0}}},
        {.effect = &fh_effect_velocity, .data = &(fh_impulse){{0, 9, 0}}},
        {.effect = &fh_effect_teleport, .data = &(fh_teleport){fh_point_at(0, 9, 0)}},
        {.move = &fh_move_launch, .data = &(fh_linear){{0, 9, 0}}, .duration = 0.1F}};
    for (int i = 0; i < FH_COUNT(throws); i++) {
        fh_course *course = on_block(60, "0.1");
        fh_course_order(course, throws[i]);
        fh_course_run(course, 1);
        press(course);
        fh_course_await(course, &fh_mode_walking, 200);
        cr_assert_eq(jumps(course), 0, "order %d", i);
        fh_course_close(course);
    }
}

Test(jump_timing, a_late_press_spends_no_air_jump_and_an_air_jump_is_not_buffered) {
    fh_course *course = on_block(60, "1");
    fh_course_order(
        course,
        (fh_order){.move = &fh_move_multi_jump, .data = &(fh_multi_jump){1, 1}, .duration = 9});
    press(walk_off(course));
    fh_course_run(course, 70);
    fh_assert_mode(course, &fh_mode_falling);
    press(course);
    cr_assert_eq(jumps(course), 2);
    fh_course_run(course, 120);
    cr_assert_eq(jumps(course), 2);
    fh_course_close(course);
}

/* The standing places that are found for a level that names none. */
#include "shared/world/timeline.h"
#include "tests/support/course.h"

/* The west half has a low roof, and in the north-east a slope of 20 degrees leaves the floor. */
static fh_level *create_hall(void) {
    fh_course *course = fh_course_open();
    fh_course_box(course, XYZ(-20, -1, -20), XYZ(20, 0, 20));
    fh_course_box(course, XYZ(-20, 2.5, -20), XYZ(0, 3, 20))->label.name = "roof";
    fh_course_quad(course, XYZ(0, 0, -20), XYZ(20, 0, -20), XYZ(20, 7.28, -40), XYZ(0, 7.28, -40));
    fh_level *level = fh_level_create(&course->def, NULL);
    cr_assert_not_null(level);
    fh_course_start(course, XYZ(0, 0, 0), 0);
    fh_course_close(course);
    return level;
}

static fh_world *create_world(const fh_setting *setting) {
    fh_level *level = create_hall();
    fh_world *world = fh_world_create(&(fh_world_def){level, NULL, 60, setting, !!setting}, NULL);
    fh_level_destroy(level);
    cr_assert_not_null(world);
    return world;
}

static int count_unfit(const fh_world *world, float radius, float height) {
    int count = 0;
    for (uint32_t i = 0; i < 64; i++) {
        fh_capsule capsule = {fh_world_spawn(world, i).position, radius, height};
        count += fh_world_overlaps(world, capsule, 1);
    }
    return count;
}

static int count_on_the_slope(const fh_world *world) {
    int count = 0;
    for (uint32_t i = 0; i < 64; i++) {
        count += fh_metres(fh_world_spawn(world, i).position.z) < -20;
    }
    return count;
}

Test(spawns, they_suit_the_size_and_the_slope_that_are_set) {
    fh_world *plain = create_world(NULL);
    fh_world *tall = create_world(&(fh_setting){"height", "4"});
    fh_world *wide = create_world(&(fh_setting){"radius", "1.5"});
    fh_world *timid = create_world(&(fh_setting){"max_slope", "10"});
    cr_assert(count_unfit(plain, 0.3F, 4) > 0 && count_unfit(tall, 0.3F, 4) == 0);
    cr_assert(count_unfit(plain, 1.5F, 3) > 0 && count_unfit(wide, 1.5F, 3) == 0);
    cr_assert(count_on_the_slope(plain) > 0 && count_on_the_slope(timid) == 0);
    fh_world_destroy(plain);
    fh_world_destroy(tall);
    fh_world_destroy(wide);
    fh_world_destroy(timid);
}

static void assert_same_spawns(const fh_world *a, const fh_world *b) {
    for (uint32_t i = 0; i < 64; i++) {
        fh_vec3 apart = fh_between(fh_world_spawn(a, i).position, fh_world_spawn(b, i).position);
        cr_assert(fh_is_zero(apart), "spawn %u differs", i);
    }
}

Test(spawns, they_follow_a_live_setting_from_its_tick_whatever_else_has_changed) {
    fh_world *plain = create_world(NULL);
    fh_world *tall = create_world(&(fh_setting){"height", "4"});
    fh_world *live = create_world(NULL);
    cr_assert(fh_world_switch_solid(live, 5, "roof", false, NULL));
    cr_assert(fh_world_set(live, 10, 0, (fh_setting){"height", "4"}, NULL));
    const fh_tick ticks[] = {10, 9, 20, 0};
    for (int i = 0; i < FH_COUNT(ticks); i++) {
        fh_world_seek(live, ticks[i]);
        assert_same_spawns(live, ticks[i] < 10 ? plain : tall);
    }
    fh_world_destroy(plain);
    fh_world_destroy(tall);
    fh_world_destroy(live);
}

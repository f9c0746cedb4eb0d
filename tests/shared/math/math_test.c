#include "shared/base/hash.h"
#include "tests/support/course.h"

Test(math, trigonometry_agrees_with_libm) {
    fh_random random = fh_random_from(1, 0);
    double worst_ratio = 0;
    double worst_angle = 0;
    for (int i = 0; i < 100000; i++) {
        float degrees = (float)fh_random_between(&random, -1000, 1000);
        double sine = sin(degrees * M_PI / 180);
        double cosine = cos(degrees * M_PI / 180);
        worst_ratio = fmax(worst_ratio, fabs(fh_sin(degrees) - sine));
        worst_ratio = fmax(worst_ratio, fabs(fh_cos(degrees) - cosine));
        double angle = fh_atan2((float)sine, (float)cosine);
        worst_angle = fmax(worst_angle, fabs(remainder(angle - degrees, 360)));
    }
    cr_assert_lt(worst_ratio, 2e-7);
    cr_assert_lt(worst_angle, 3e-5);
}

Test(math, right_angles_are_exact) {
    cr_assert(fh_sin(90) == 1 && fh_sin(-540) == 0 && fh_cos(180) == -1 && fh_cos(270) == 0);
    fh_vec3 west = fh_turn(fh_vec(0, 0, -1), 90);
    cr_assert(west.x == -1 && west.z == 0 && fh_yaw_of(west) == 90);
    cr_assert(fh_wrap_degrees(-180) == 180 && fh_wrap_degrees(NAN) == 0);
}

Test(math, points_saturate_and_take_nan_for_zero) {
    fh_point far = fh_point_offset(fh_point_at(1e30, -1e30, 1), fh_vec(5, -INFINITY, NAN));
    cr_assert_eq(far.x, FH_WORLD_EXTENT * FH_GRID);
    cr_assert_eq(far.y, -FH_WORLD_EXTENT * FH_GRID);
    cr_assert_eq(far.z, FH_GRID);
}

Test(math, directions_go_clockwise_from_north) {
    for (int direction = 1; direction <= 8; direction++) {
        fh_vec3 way = fh_direction_vector(direction);
        fh_assert_near(way.x, sin((direction - 1) * M_PI / 4), 1e-7);
        fh_assert_near(way.z, -cos((direction - 1) * M_PI / 4), 1e-7);
        cr_assert_eq(fh_direction_of(fh_turn(way, 22.4F)), direction);
        cr_assert_eq(fh_direction_of(fh_turn(way, -22.4F)), direction);
        float boundary = 22.5F - 45.0F * (float)(direction - 1);
        cr_assert_eq(fh_direction_of_yaw(boundary, 0), direction);
        cr_assert_eq(fh_direction_of_yaw(boundary + 90, 90), direction);
    }
    cr_assert_eq(fh_direction_of(fh_vec(0, 1, 0)), 0);
    cr_assert(fh_is_zero(fh_direction_vector(0)) && fh_is_zero(fh_direction_vector(9)));
}

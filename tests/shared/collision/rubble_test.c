/* Uneven ground, where walkable and steep facets alternate. */
#include "shared/base/hash.h"
#include "tests/shared/collision/scene.h"

enum { CELLS = 8 };

/* A heap that rises northward from z = 0 at about 50 degrees, from a gentle slope. */
static void add_heap(fh_course *course, fh_random *chance) {
    fh_triple points[CELLS + 1][CELLS + 1];
    for (int row = 0; row <= CELLS; row++) {
        for (int column = 0; column <= CELLS; column++) {
            points[row][column] = XYZ(
                0.7 * column - 2.8, 0.85 * row + fh_random_between(chance, -0.8, -0.1), -0.7 * row);
        }
    }
    fh_triple corners[6 * CELLS * CELLS];
    for (int i = 0; i < FH_COUNT(corners); i++) {
        static const int rows[] = {0, 0, 1, 0, 1, 1}, columns[] = {0, 1, 1, 0, 1, 0};
        corners[i] = points[i / 6 / CELLS + rows[i % 6]][i / 6 % CELLS + columns[i % 6]];
    }
    fh_course_mesh(course, corners, FH_COUNT(corners));
    fh_course_quad(course, XYZ(-40, -12, 40), XYZ(40, 12, 40), XYZ(40, 12, -40),
                   XYZ(-40, -12, -40));
}

static void push_into_heap(int seed, int rate) {
    fh_random chance = fh_random_from((uint64_t)seed, 0);
    fh_course *course = fh_course_open();
    course->seed = seed;
    course->tick_rate = rate;
    fh_course_set(course, "acceleration", seed % 2 ? "40" : "100000");
    add_heap(course, &chance);
    fh_course_start(course, XYZ(0, 0.05, 1), 0);
    fh_course_head(course, (float)fh_random_between(&chance, -40, 40));
    fh_course_run(course, 3 * rate / 2);
    int reversals = 0;
    fh_vec3 before = {0, 0, 0};
    for (int tick = 0; tick < 30; tick++) {
        fh_course_run(course, 1);
        if (fh_length(course->moved) > 0.001F) {
            reversals += course->pawn.mode == &fh_mode_walking && fh_dot(before, course->moved) < 0;
            before = course->moved;
        }
    }
    cr_expect_leq(reversals, 2, "seed %d at %d Hz turns round %d times in 30 ticks", seed, rate,
                  reversals);
    fh_course_close(course);
}

Test(rubble, a_pawn_that_pushes_into_a_heap_does_not_shake) {
    for (int seed = 1; seed <= fh_test_seeds(60); seed++) {
        push_into_heap(seed, 20 + seed * 37 % 109);
    }
}

Test(rubble, nor_where_its_ground_ends_against_a_leaning_face) {
    push_into_heap(128, 60);
    push_into_heap(172, 60);
}

Test(rubble, nor_by_stepping_onto_the_faces_that_it_touches_already) {
    push_into_heap(103, 125);
    push_into_heap(4531, 60);
    push_into_heap(1791, 124);
}

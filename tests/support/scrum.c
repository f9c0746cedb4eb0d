#include "tests/support/scrum.h"

#include <stdlib.h>

fh_course *fh_scrum_floor(int tick_rate) {
    fh_course *course = fh_course_open();
    course->tick_rate = tick_rate;
    fh_course_floor(course);
    return course;
}

fh_course *fh_scrum_corridor(int tick_rate) {
    fh_course *course = fh_scrum_floor(tick_rate);
    fh_course_box(course, XYZ(0.35, 0, -30), XYZ(1, 9, 30));
    fh_course_box(course, XYZ(-1, 0, -30), XYZ(-0.35, 9, 30));
    return course;
}

/* A step must follow from its external input alone, or no client could repeat it. */
static void check_step(void *user, const fh_world *world, fh_sim_pawn *pawn) {
    const fh_course *course = ((const fh_scrum *)user)->course;
    fh_state again = pawn->previous;
    fh_step_result result;
    fh_step_pawn(world, course->workspace, pawn->id, &again, &pawn->command, &pawn->external,
                 &result);
    if (!fh_state_equal(world, &again, &pawn->state) ||
        fh_geometry_check(course->geometry, world, pawn->id, &pawn->previous, &pawn->state)
            .violation) {
        cr_assert_fail("seed %d, tick %d: a bad step by pawn %u", course->seed,
                       (int)fh_world_tick(world), pawn->id);
    }
}

fh_scrum *fh_scrum_open(fh_course *course) {
    fh_scrum *all = calloc(1, sizeof *all);
    cr_assert_not_null(all);
    fh_course_start(course, XYZ(0, 0, 0), 0);
    all->course = course;
    all->closest = INFINITY;
    fh_sim_def def = {.supply = fh_local_pawn_supply, .stepped = check_step, .user = all};
    cr_assert(fh_sim_init(&all->sim, &def, NULL));
    all->sim.keeps_previous = true;
    return all;
}

void fh_scrum_close(fh_scrum *all) {
    fh_sim_free(&all->sim);
    fh_course_close(all->course);
    free(all);
}

void fh_scrum_add(fh_scrum *all, fh_triple at, float yaw) {
    fh_sim_pawn *pawn = &all->pawns[all->count++].sim;
    pawn->id = (fh_pawn_id)all->count;
    fh_state_spawn(all->course->world, pawn->id, fh_course_point(all->course, at), yaw, 1,
                   &pawn->state);
    (void)fh_sim_add(&all->sim, pawn, NULL);
}

fh_vec3 fh_scrum_place(const fh_scrum *all, int index) {
    return fh_between(fh_point_at(0, 0, 0), all->pawns[index].sim.state.core.position);
}

/* If both went straight. */
static float closest_in_tick(const fh_sim_pawn *a, const fh_sim_pawn *b) {
    fh_vec3 from = fh_between(a->previous.core.position, b->previous.core.position);
    fh_vec3 way = fh_sub(fh_between(a->state.core.position, b->state.core.position), from);
    float share = fh_is_zero(way) ? 0 : fh_clamp(-fh_dot(from, way) / fh_dot(way, way), 0, 1);
    return fh_length(fh_add_scaled(from, way, share));
}

void fh_scrum_run(fh_scrum *all, int ticks) {
    fh_world *world = all->course->world;
    for (; ticks > 0; ticks--) {
        for (int i = 0; i < all->count; i++) {
            (void)fh_accumulator_add(&all->pawns[i].input, fh_world_rules(world), &fh_input_block,
                                     &all->inputs[i], NULL);
            all->inputs[i].jump = all->inputs[i].dash = false;
        }
        fh_sim_tick(&all->sim, world, (fh_tick_info){.tick = fh_world_tick(world)});
        for (int i = 0; i < all->count; i++) {
            for (int j = 0; j < i; j++) {
                all->closest =
                    fh_min(all->closest, closest_in_tick(&all->pawns[i].sim, &all->pawns[j].sim));
            }
        }
    }
}

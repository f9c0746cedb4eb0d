/* What prediction rests on: an island's step depends on nothing but its own bodies and the pawns
 * that it names. */
#include "shared/world/bodies.h"
#include "tests/shared/physics/scene.h"
#include <pthread.h>

static scene own;

static void tear_down(void) {
    scene_close(&own);
}

TestSuite(islands, .fini = tear_down);

enum { MOST_BODIES = 48, WORKERS = 3 };

/* Loose bodies, a seesaw, a chain, a raft, vehicles and a spinner, in a yard that is small enough
 * for islands to join and part all the time. */
static void open_yard(uint64_t seed) {
    fh_random random = fh_random_from(seed, 0);
    scene_floor(&own);
    for (int side = -1; side <= 1; side += 2) {
        scene_box(&own, SOLIDS, fh_vec(1, 20, 20), fh_vec(9.5F * (float)side, 10, 0), "");
        scene_box(&own, SOLIDS, fh_vec(20, 20, 1), fh_vec(0, 10, 9.5F * (float)side), "");
    }
    scene_box(&own, SOLIDS, fh_vec(3, 0.5F, 0.3F), fh_vec(6, 0.25F, 6), ",'motion':{'spin':90}");
    scene_box(&own, WATER, fh_vec(5, 1, 5), fh_vec(-6, 0.5F, 6), "");
    scene_box(&own, BODIES, fh_vec(2, 0.3F, 2), fh_vec(-6, 1, 6), ",'mass':200");
    scene_box(&own, BODIES, fh_vec(4, 0.2F, 1), fh_vec(0, 0.5F, -6), ",'name':'plank'");
    scene_ball(&own, 0.3F, fh_vec(0, 2, 6), ",'name':'a'");
    scene_ball(&own, 0.3F, fh_vec(2, 2, 6), ",'name':'b'");
    scene_box(&own, BODIES, fh_vec(1, 0.4F, 2), fh_vec(-4, 0.4F, 1.6F), ",'drive':'car','mass':99");
    scene_box(&own, BODIES, fh_vec(1, 0.3F, 1), fh_vec(5, 0.2F, 1), ",'drive':'drone'");
    scene_add(&own, JOINTS, "{'type':'hinge','body':'plank','position':[0,0.5,-6],'axis':[0,0,1]}");
    scene_add(&own, JOINTS, "{'type':'ball','body':'a','to':'b','position':[1,2,6]}");
    for (int i = 0; i < 30; i++) {
        fh_vec3 at = scene_random_vec(&random, 8);
        at.y = 2 + at.y / 8;
        const fh_vec3 size = fh_add(fh_vec(0.8F, 0.8F, 0.8F), scene_random_vec(&random, 0.5F));
        char keys[64];
        (void)snprintf(keys, sizeof keys, ",'mass':%d,'restitution':%g",
                       1 + fh_random_below(&random, 60), i % 5 ? 0 : 0.6);
        if (i % 4 < 2) {
            scene_box(&own, BODIES, size, at, keys);
        } else if (i % 4 == 2) {
            scene_ball(&own, size.x / 2, at, keys);
        } else {
            scene_capsule(&own, size.x / 4, 1.4F, at, keys);
        }
    }
    scene_open(&own);
    for (int i = 0; i < 4; i++) {
        scene_spawn(&own, fh_vec(3 * (float)i - 4, 0, 0))->input.use = true;
    }
}

static void stir_yard(fh_random *random) {
    fh_input *input = &own.pawns[fh_random_below(random, own.pawn_count)].input;
    if (fh_random_below(random, 8) == 0) {
        input->view_yaw = (float)fh_random_between(random, -180, 180);
        input->move.z = fh_random_below(random, 4) ? -1.0F : 0;
        input->jump = fh_random_below(random, 3) == 0;
        input->use = fh_random_below(random, 8) == 0;
    }
    if (fh_random_below(random, 30) == 0) {
        fh_physics_body *body = &own.bodies[fh_random_below(random, own.count)];
        body->impulse =
            scene_random_vec(random, 15 * fh_world_body_form(own.world, body->id)->mass);
    }
}

/* A tick's bodies and pawns, to be stepped apart from the scene. */
typedef struct trial {
    fh_physics_body bodies[MOST_BODIES];
    int count;
    fh_body_pawn pawns[SCENE_PAWNS];
    fh_body_input inputs[SCENE_PAWNS];
    int pawn_count;
} trial;

static void add_pawn(trial *to, fh_pawn_id id) {
    to->pawns[to->pawn_count] =
        (fh_body_pawn){id, &own.pawns[id - 1].state, &to->inputs[to->pawn_count]};
    to->pawn_count++;
}

static void take_all(trial *to) {
    *to = (trial){.count = own.count};
    memcpy(to->bodies, own.bodies, (size_t)own.count * sizeof *own.bodies);
    for (int i = 0; i < own.pawn_count; i++) {
        add_pawn(to, (fh_pawn_id)i + 1);
    }
}

static void run(trial *what, fh_body_stepper *stepper, const fh_parallel *parallel) {
    fh_step_bodies(stepper, own.world, what->bodies, what->count, what->pawns, what->pawn_count,
                   parallel);
}

static void compare(const trial *part, const trial *whole) {
    for (int i = 0; i < part->count; i++) {
        const fh_physics_body *body = &part->bodies[i], *truth = &whole->bodies[body->id - 1];
        if (memcmp(&body->state, &truth->state, sizeof body->state) != 0 ||
            body->island != truth->island || body->pawn != truth->pawn ||
            body->driver != truth->driver) {
            cr_assert_fail("body %d differs in tick %d", (int)body->id,
                           (int)fh_world_tick(own.world));
        }
    }
}

typedef struct coverage {
    int alone, with_pawn, asleep, shared, driven;
} coverage;

/* As a client would: one pawn, and any of the islands that name no other. */
static void take_some(trial *to, const trial *whole, fh_pawn_id pawn, fh_random *random,
                      coverage *seen) {
    bool is_taken[MOST_BODIES + 1] = {false};
    *to = (trial){0};
    add_pawn(to, pawn);
    for (int i = 0; i < own.count; i++) {
        const fh_physics_body *after = &whole->bodies[i];
        const fh_body_id first = after->island ? after->island : after->id;
        if (first == after->id) {
            is_taken[first] =
                !after->has_many_pawns &&
                (after->pawn == pawn || (after->pawn == 0 && fh_random_below(random, 2)));
        }
        if (is_taken[first]) {
            to->bodies[to->count++] = own.bodies[i];
            seen->alone += after->island && !after->pawn;
            seen->with_pawn += after->pawn != 0;
            seen->driven += after->driver != 0;
            seen->asleep += !after->island;
            seen->shared += first != after->id;
        }
    }
}

Test(islands, stepping_some_gives_the_same_bits_as_stepping_all) {
    static const int rates[] = {60, 20, 128};
    fh_body_stepper *stepper = fh_body_stepper_create(1, NULL);
    coverage seen = {0};
    for (int seed = 0; seed < scene_seeds(2); seed++) {
        own.tick_rate = rates[seed % FH_COUNT(rates)];
        open_yard((uint64_t)seed);
        fh_random random = fh_random_from((uint64_t)seed, 1);
        for (int tick = 0; tick < 5 * own.tick_rate; tick++) {
            stir_yard(&random);
            trial whole, part;
            take_all(&whole);
            run(&whole, own.stepper, NULL);
            for (int i = 0; i < own.pawn_count; i++) {
                take_some(&part, &whole, (fh_pawn_id)i + 1, &random, &seen);
                run(&part, stepper, NULL);
                compare(&part, &whole);
            }
            scene_tick(&own);
        }
        scene_close(&own);
    }
    fh_body_stepper_destroy(stepper);
    cr_expect_gt(seen.alone, 100);
    cr_expect_gt(seen.with_pawn, 100);
    cr_expect_gt(seen.asleep, 100);
    cr_expect_gt(seen.shared, 100);
    cr_expect_gt(seen.driven, 20);
}

typedef struct worker {
    void (*task)(void *user, int worker, int first, int end);
    void *user;
    int index, count;
} worker;

static void *work(void *argument) {
    const worker *self = argument;
    for (int item = self->count - 1 - self->index; item >= 0; item -= WORKERS) {
        self->task(self->user, self->index, item, item + 1);
    }
    return NULL;
}

static void run_on_threads(void *pool, void (*task)(void *user, int worker, int first, int end),
                           void *user, int count) {
    pthread_t threads[WORKERS];
    worker workers[WORKERS];
    for (int i = 0; i < WORKERS; i++) {
        workers[i] = (worker){task, user, i, count};
        if (pthread_create(&threads[i], NULL, work, &workers[i]) != 0) {
            cr_assert_fail("no thread could be started");
        }
    }
    for (int i = 0; i < WORKERS; i++) {
        pthread_join(threads[i], NULL);
    }
    ++*(int *)pool;
}

Test(islands, threads_and_the_order_of_pawns_change_nothing) {
    fh_body_stepper *stepper = fh_body_stepper_create(WORKERS, NULL);
    open_yard(7);
    fh_random random = fh_random_from(7, 1);
    int shared = 0;
    for (int tick = 0; tick < 120; tick++) {
        stir_yard(&random);
        trial threaded, plain;
        take_all(&plain);
        take_all(&threaded);
        for (int i = 0; i < own.pawn_count; i++) {
            const int from = own.pawn_count - 1 - i;
            threaded.pawns[i] = (fh_body_pawn){plain.pawns[from].id, plain.pawns[from].state,
                                               &threaded.inputs[from]};
        }
        run(&plain, own.stepper, NULL);
        run(&threaded, stepper, &(fh_parallel){run_on_threads, &shared});
        compare(&threaded, &plain);
        if (memcmp(threaded.inputs, plain.inputs, sizeof plain.inputs) != 0) {
            cr_assert_fail("the pawns' inputs differ in tick %d", tick);
        }
        scene_tick(&own);
    }
    fh_body_stepper_destroy(stepper);
    cr_expect_eq(shared, 120);
}

Test(islands, a_pile_falls_the_same_way_far_from_the_origin) {
    fh_body_state states[2][16];
    for (int far = 0; far < 2; far++) {
        own.origin[0] = own.origin[2] = far * -3000;
        own.origin[1] = far * 1000;
        scene_pile(&own, 16, 1, "");
        scene_open(&own);
        scene_run(&own, 3);
        for (int i = 0; i < own.count; i++) {
            states[far][i] = own.bodies[i].state;
            states[far][i].pose.position = fh_point_offset((fh_point){0}, scene_position(&own, i));
        }
        scene_close(&own);
    }
    cr_expect_arr_eq(states[0], states[1], sizeof states[0]);
}

/* As a snapshot or a replay from anywhere could give them. */
Test(islands, any_state_that_is_in_range_is_safe_to_step) {
    open_yard(3);
    fh_random random = fh_random_from(3, 1);
    for (int round = 0; round < scene_seeds(12); round++) {
        for (int i = 0; i < own.count; i++) {
            fh_body_state *state = &own.bodies[i].state;
            static const float spreads[] = {0, 1, 9, 4000};
            state->pose.position =
                fh_point_offset((fh_point){0}, scene_random_vec(&random, spreads[round % 4]));
            for (int j = 0; j < 4; j++) {
                state->pose.rotation[j] = (fh_random_below(&random, 3) - 1) * FH_ROTATION_UNITS;
            }
            fh_pack_vec(scene_random_vec(&random, FH_MAX_BODY_SPEED), FH_BODY_SPEED_UNITS,
                        INT32_MAX, state->velocity);
            fh_pack_vec(scene_random_vec(&random, FH_MAX_BODY_SPIN), FH_BODY_SPEED_UNITS, INT32_MAX,
                        state->angular_velocity);
            state->calm_ticks = fh_random_below(&random, FH_BODY_ASLEEP + 1);
        }
        fh_physics_body before[MOST_BODIES];
        memcpy(before, own.bodies, (size_t)own.count * sizeof *before);
        scene_tick(&own);
        for (int i = 0; i < own.count; i++) {
            const float moved = fh_length(
                fh_between(before[i].state.pose.position, own.bodies[i].state.pose.position));
            cr_assert_lt(moved, 2.0 * FH_MAX_BODY_SPEED / own.tick_rate, "%d went %f m in round %d",
                         i, moved, round);
        }
    }
}

Test(islands, an_impulse_that_is_not_finite_is_dropped_with_a_fault) {
    scene_ball(&own, 0.5F, fh_vec(0, 0, 0), "");
    scene_open(&own);
    own.bodies[0].impulse.x = NAN;
    fh_step_bodies(own.stepper, own.world, own.bodies, 1, NULL, 0, NULL);
    cr_expect_not_null(own.bodies[0].fault);
    cr_expect_eq(own.bodies[0].state.velocity[0], 0);
    expect_near(scene_velocity(&own, 0).y, -9.8 / 60, 0.001);
}

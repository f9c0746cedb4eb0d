/* A level that is written piece by piece as JSON, and its bodies and pawns stepped with no back
 * end. */
#ifndef FH_TESTS_PHYSICS_SCENE_H
#define FH_TESTS_PHYSICS_SCENE_H

#include "shared/base/hash.h"
#include "shared/base/report.h"
#include "shared/sim/body_contacts.h"

#include <criterion/criterion.h>

typedef enum scene_list { SOLIDS, BODIES, JOINTS, WATER, SETTINGS, SCENE_LISTS } scene_list;

enum { SCENE_PAWNS = 8 };

typedef struct scene_pawn {
    fh_input input; /* held; its presses are cleared after each tick */
    fh_state state;
    fh_external_input external; /* of the last tick */
    fh_accumulator accumulator;
} scene_pawn;

/* Start from zero. */
typedef struct scene {
    char *lists[SCENE_LISTS];
    int tick_rate; /* 0 means 60 */
    const fh_rules *rules;
    double origin[3]; /* which the helpers below add to every place, and take from every answer */

    fh_world *world;
    fh_body_stepper *stepper;
    fh_physics_body *bodies;
    int count;
    fh_workspace *workspace;
    scene_pawn pawns[SCENE_PAWNS]; /* their ids count from 1 */
    int pawn_count;
} scene;

/* One item of a list. Single quotes stand for double ones. */
FH_PRINTF(3, 4) void scene_add(scene *own, scene_list list, const char *format, ...);
/* Its top is at 0. */
void scene_floor(scene *own);
/* `more` is further keys, each with a comma before it. */
void scene_box(scene *own, scene_list list, fh_vec3 size, fh_vec3 at, const char *more);
void scene_ball(scene *own, float radius, fh_vec3 at, const char *more);
void scene_capsule(scene *own, float radius, float height, fh_vec3 at, const char *more);
/* Mixed bodies, loose in the air over the origin, and four walls to keep them together. */
void scene_pile(scene *own, int count, uint64_t seed, const char *more);

void scene_open(scene *own);
/* Once it is open. */
scene_pawn *scene_spawn(scene *own, fh_vec3 at);
/* Leaves it as at the start, but for its tick rate and origin. */
void scene_close(scene *own);

/* These fail on a fault. */
void scene_tick(scene *own);
void scene_run(scene *own, double seconds);
/* Returns the seconds that it took, or more than `limit`. */
double scene_settle(scene *own, double limit);

fh_vec3 scene_position(const scene *own, int index);
fh_vec3 scene_velocity(const scene *own, int index);
fh_quat scene_rotation(const scene *own, int index);
/* Where its own Y points. */
fh_vec3 scene_up(const scene *own, int index);
fh_vec3 scene_pawn_position(const scene *own, const scene_pawn *pawn);
fh_pawn scene_view(const scene *own, const scene_pawn *pawn);
/* Kinetic and potential, of every body. */
double scene_energy(const scene *own);

/* How many random scenes a test plays: `usual`, unless FH_BODY_SEEDS gives a number. */
int scene_seeds(int usual);
/* Each part is between `-size` and `size`. */
fh_vec3 scene_random_vec(fh_random *random, float size);

#define expect_near(value, expected, within)                                                       \
    cr_expect(fabs((double)(value) - (double)(expected)) <= (within), "%s is %.4f, not %.4f",      \
              #value, (double)(value), (double)(expected))
#define expect_between(value, low, high)                                                           \
    cr_expect((value) >= (low) && (value) <= (high), "%s is %.4f", #value, (double)(value))

#endif

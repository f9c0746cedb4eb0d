/* One pawn in a small level that a test builds. Every tick is checked by the independent geometry
 * check, and closing the course replays every tick backwards, through the wire encoding and at each
 * vector width. */
#ifndef FH_TESTS_COURSE_H
#define FH_TESTS_COURSE_H

#include "shared/base/arena.h"
#include "shared/sim/schedule.h"
#include "tools/geometry/check.h"

#include <criterion/criterion.h>
#include <foothold/mover.h>

enum { FH_COURSE_SOLIDS = 96, FH_COURSE_REGIONS = 12 };

typedef struct fh_course_tick {
    fh_state before;
    fh_command command;
    fh_external_input external;
    fh_step_result result;
} fh_course_tick;

/* A rigid body that no solver moves: it keeps its velocities, whatever is in its way. */
typedef struct fh_course_body {
    fh_body_pose pose; /* from the start on */
    fh_vec3 velocity;
    fh_vec3 spin;     /* an axis, as long as its degrees a second */
    bool is_unlisted; /* it is shown, but left out of the pawn's input */
    int32_t driver;
} fh_course_body;

/* Every place is given, and read back, relative to `origin`. */
typedef struct fh_course {
    /* Set these before fh_course_start. */
    double origin[3];
    bool wide_floor; /* fh_course_floor makes two triangles 2 km wide */
    int tick_rate;
    const fh_rules *rules;
    int seed; /* named in a failure */

    fh_input input; /* held; its presses are cleared after each tick */
    bool allow_overlap, allow_faults;
    bool allow_lodging; /* a body may hold the pawn against something for as long as it likes */
    fh_course_body bodies[FH_MAX_NEAR_BODIES]; /* by id, less one */
    fh_vec3 knock;                             /* for the next tick */

    fh_world *world;
    fh_pawn pawn;
    fh_vec3 at, moved; /* where the pawn is, and how far the last tick took it */
    int ticks;
    const char *fault; /* of the last tick */

    fh_solid_def solids[FH_COURSE_SOLIDS];
    fh_guide_def guides[FH_COURSE_REGIONS];
    fh_shape_def guide_shapes[FH_COURSE_REGIONS], water[FH_COURSE_REGIONS];
    fh_volume_def volumes[FH_COURSE_REGIONS];
    fh_setting settings[FH_COURSE_REGIONS];
    fh_body_def body_defs[FH_MAX_NEAR_BODIES];
    fh_level_def def;
    fh_level *level;
    fh_geometry *geometry;
    fh_workspace *workspace;
    fh_state state;
    fh_accumulator accumulator;
    fh_schedule schedule;
    fh_list history; /* of fh_course_tick */
} fh_course;

typedef struct fh_triple {
    double x, y, z;
} fh_triple;

#define XYZ(x, y, z) ((fh_triple){x, y, z})

fh_course *fh_course_open(void);
void fh_course_close(fh_course *course);

/* How many random scenes a test plays: `usual`, unless FH_TEST_SEEDS gives a number. */
int fh_test_seeds(int usual);

/* ---- Building. What is returned may be changed until the start. ---- */

void fh_course_set(fh_course *course, const char *name, const char *value);
fh_solid_def *fh_course_solid(fh_course *course, fh_shape_kind kind, fh_triple centre,
                              fh_triple size);
fh_solid_def *fh_course_box(fh_course *course, fh_triple low, fh_triple high);
/* With its top at height 0. */
void fh_course_floor(fh_course *course);
/* A mesh of the triangles that each three corners make. */
fh_solid_def *fh_course_mesh(fh_course *course, const fh_triple *corners, int count);
fh_solid_def *fh_course_quad(fh_course *course, fh_triple a, fh_triple b, fh_triple c, fh_triple d);
/* Sends a solid to and fro. */
void fh_course_shuttle(fh_solid_def *solid, fh_triple way, double speed);
/* A sphere takes its width from X, and a capsule its height from Y too. */
fh_body_def *fh_course_add_body(fh_course *course, fh_shape_kind kind, fh_triple centre,
                                fh_triple size);
/* A box with its arrow along `yaw`. */
fh_guide_def *fh_course_guide(fh_course *course, const char *name, fh_triple centre, fh_triple size,
                              double yaw);
void fh_course_water(fh_course *course, fh_triple low, fh_triple high);
fh_volume_def *fh_course_volume(fh_course *course, fh_triple low, fh_triple high);

/* ---- Playing ---- */

void fh_course_start(fh_course *course, fh_triple position, float yaw);
void fh_course_run(fh_course *course, int ticks);
/* Holds full input along a yaw. */
void fh_course_head(fh_course *course, float yaw);
/* Runs until the pawn is in a mode, and fails if that takes over `most_ticks`. */
void fh_course_await(fh_course *course, const fh_mode *mode, int most_ticks);
/* For the next tick. It must be accepted. */
fh_handle fh_course_order(fh_course *course, fh_order order);
void fh_course_teleport(fh_course *course, fh_triple position);
void fh_course_launch(fh_course *course, fh_vec3 velocity);

fh_point fh_course_point(const fh_course *course, fh_triple position);
/* Where the pawn was after that many ticks. */
fh_vec3 fh_course_past(const fh_course *course, int ticks);
/* The last tick's input in the world's frame, after guides. */
fh_vec3 fh_course_intent(const fh_course *course);
/* How often an event has happened, and the latest such one. */
int fh_course_count(const fh_course *course, const fh_event_type *type);
fh_event fh_course_last(const fh_course *course, const fh_event_type *type);

#define fh_assert_near(value, expected, within)                                                    \
    cr_assert(fabs((double)(value) - (double)(expected)) <= (within), "%s is %.5f, not %.5f",      \
              #value, (double)(value), (double)(expected))

#define fh_assert_mode(course, expected)                                                           \
    cr_assert_eq((course)->pawn.mode, expected, "%s at tick %d, at (%.4f, %.4f, %.4f)",            \
                 (course)->pawn.mode->name, (course)->ticks, (course)->at.x, (course)->at.y,       \
                 (course)->at.z)

#endif

/* A short run through most of the simulation, whose hash tells builds with other maths apart. */
#include "shared/base/hash.h"
#include "shared/mover/step.h"
#include "shared/schema/rules.h"
#include "shared/sim/sim.h"
#include "shared/world/timeline.h"

#include <string.h>

/* The run cannot meet every case. A release that steps any pawn differently raises this, so that a
 * replay from before it is refused, and not reported as a desync. */
enum { REVISION = 2 };

enum { TICKS = 420, TICKS_A_HEADING = 35, TICKS_A_PROBE = 7 };

/* Nothing in it is rotated, so that cooking it needs no trigonometry. */
static fh_level *create_course(fh_error *error) {
    static const fh_shape_def shapes[] = {
        {FH_SHAPE_BOX, {0, -0.5, 0}, .size = {60, 1, 60}},
        {FH_SHAPE_RAMP, {0, 0.5, -3}, .size = {9, 1, 3}},
        {FH_SHAPE_STAIRS, {0, 1, -8}, .size = {9, 2, 3}, .steps = 9},
        {FH_SHAPE_BOX, {0, 1.75, -16}, .size = {30, 3.5, 12}},
        {FH_SHAPE_BOX, {0, 3.5, -17}, .size = {9, 0.5, 6}}};
    fh_solid_def solids[FH_COUNT(shapes)];
    for (int i = 0; i < FH_COUNT(shapes); i++) {
        solids[i] = fh_solid_defaults(shapes[i].kind);
        solids[i].shape = shapes[i];
    }
    solids[FH_COUNT(shapes) - 1].motion.spin = 25;
    static const double bend[] = {0, 0, 0, 0.5, 1, -4, 2, 2, -9};
    static const fh_shape_def ball = {FH_SHAPE_SPHERE, {0, 0, -5}, .radius = 4};
    fh_guide_def guide = fh_guide_defaults();
    guide.name = "bend";
    guide.shapes = &ball;
    guide.shape_count = 1;
    guide.spline = bend;
    guide.spline_count = FH_COUNT(bend) / 3;
    fh_level_def def = fh_level_defaults();
    def.solids = solids;
    def.solid_count = FH_COUNT(solids);
    def.guides = &guide;
    def.guide_count = 1;
    def.spawns = &(fh_place_def){.yaw = 10};
    def.spawn_count = 1;
    return fh_level_create(&def, error);
}

static fh_input input_at(int tick) {
    return (fh_input){.move = fh_direction_vector(1),
                      .view_yaw = (float)(tick / TICKS_A_HEADING % 3) * 11 - 9,
                      .jump = tick % 110 == 100,
                      .dash = tick == 300,
                      .crouch = tick > 350 && tick < 380};
}

static uint64_t add_bits(uint64_t hash, float value) {
    value += 0.0F; /* makes -0 into 0 */
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return fh_hash_add(hash, bits);
}

/* State is rounded, so over a short run it can hide a difference in the last bit. These do not. */
static uint64_t add_unrounded(uint64_t hash, const fh_world *world, fh_point feet, int tick) {
    fh_vec3 travel = fh_turn(fh_vec(0.7F, -2.3F, -1.1F), (float)tick * 7.3F);
    fh_capsule ball = {fh_point_offset(feet, fh_vec(0, 0.4F, 0)), 0.3F, 0.6F};
    fh_hit hit = {0};
    (void)fh_world_sweep(world, ball, travel, FH_ALL_LAYERS, &hit);
    hash = add_bits(add_bits(hash, travel.x), fh_yaw_of(travel));
    return add_bits(add_bits(hash, hit.fraction), hit.normal.z);
}

static uint64_t play(fh_world *world, fh_workspace *workspace) {
    const fh_rules *rules = fh_world_rules(world);
    fh_place spawn = fh_world_spawn(world, 0);
    fh_state state;
    fh_state_spawn(world, 1, spawn.position, spawn.yaw, 1, &state);
    fh_accumulator accumulator = {.presses = 0};
    uint64_t hash = fh_hash_add(FH_HASH_START, REVISION);
    for (int tick = 0; tick < TICKS; tick++) {
        fh_input input = input_at(tick);
        fh_command command;
        fh_step_result result;
        fh_accumulator_add(&accumulator, rules, &fh_input_block, &input, NULL);
        fh_accumulator_take(&accumulator, rules, FH_DEFAULT_TICK_RATE, (fh_tick)tick, &command);
        fh_world_seek(world, (fh_tick)tick);
        fh_step_pawn(world, workspace, 1, &state, &command, NULL, &result);
        hash = fh_hash_add(hash, fh_words_hash(fh_state_layout(rules), state.words));
        if (tick % TICKS_A_PROBE == 0) {
            hash = add_unrounded(hash, world, state.core.position, tick);
        }
    }
    return hash;
}

bool fh_simulation_hash(uint64_t *hash, fh_error *error) {
    fh_level *level = create_course(error);
    fh_world_def def = {.level = level, .tick_rate = FH_DEFAULT_TICK_RATE};
    fh_world *world = level ? fh_world_create(&def, error) : NULL;
    fh_workspace *workspace = world ? fh_workspace_create(0, error) : NULL;
    bool is_ready = workspace != NULL;
    if (is_ready) {
        *hash = play(world, workspace);
    }
    fh_workspace_destroy(workspace);
    fh_world_destroy(world);
    fh_level_destroy(level);
    return is_ready;
}

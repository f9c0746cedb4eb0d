#include "tests/bench/bodies/pile.h"

#include "shared/base/hash.h"
#include "shared/level/cooked.h"
#include "shared/world/timeline.h"
#include "tests/bench/support/must.h"

/* In metres. The pen is square, and the bodies start in a cube that is as wide. */
#define WIDTH 2.4F
#define WALL 0.4F
#define ROUGHEST_FLOOR 0.5F

enum { MOST_TRIES = 1000000, ROWS = 4 };

/* Whether there is floor under a place in the pen, and room above. */
static bool has_room(const fh_world *world, fh_point middle, float x, float z) {
    const fh_point foot = fh_point_offset(middle, fh_vec(x, ROUGHEST_FLOOR, z));
    fh_hit hit;
    return fh_world_ray(world, foot, fh_vec(0, -2 * ROUGHEST_FLOOR, 0), FH_ALL_LAYERS, &hit) &&
           !fh_world_overlaps(world, (fh_capsule){foot, WIDTH / ROWS, WIDTH + 0.5F}, FH_ALL_LAYERS);
}

static fh_point find_floor(const fh_world *world, fh_random *random) {
    const fh_cooked *cooked = fh_level_cooked(fh_world_level(world));
    const fh_vec3 size = fh_add(fh_between(cooked->low, cooked->high), fh_vec(0, 2, 0));
    fh_hit floor;
    bool fits = false;
    for (int i = 0; i < MOST_TRIES && !fits; i++) {
        fh_vec3 offset;
        offset.x = (float)fh_random_between(random, 0, size.x);
        offset.y = (float)fh_random_between(random, 0, size.y);
        offset.z = (float)fh_random_between(random, 0, size.z);
        fits = fh_world_ray(world, fh_point_offset(cooked->low, offset), fh_vec(0, -size.y, 0),
                            FH_ALL_LAYERS, &floor) &&
               floor.normal.y > 0.8F;
        for (int x = -1; x <= 1; x++) {
            for (int z = -1; z <= 1 && fits; z++) {
                fits = has_room(world, floor.point, (float)x * WIDTH / 2, (float)z * WIDTH / 2);
            }
        }
    }
    fh_must(fits, "the level has no room for a pile");
    return floor.point;
}

static void put(fh_shape_def *shape, fh_point floor, double x, double y, double z) {
    shape->position[0] = fh_metres(floor.x) + x;
    shape->position[1] = fh_metres(floor.y) + y;
    shape->position[2] = fh_metres(floor.z) + z;
}

static void add_wall(pile *own, int index) {
    static const char *const names[PILE_WALLS] = {"pen_west", "pen_east", "pen_north", "pen_south"};
    const double away = (index % 2 ? 0.5 : -0.5) * (WIDTH + WALL);
    fh_solid_def wall = fh_solid_defaults(FH_SHAPE_BOX);
    wall.label.name = names[index];
    put(&wall.shape, own->floor, index < 2 ? away : 0, 1, index < 2 ? 0 : away);
    wall.shape.size[0] = index < 2 ? WALL : WIDTH + 2 * WALL;
    wall.shape.size[1] = 6;
    wall.shape.size[2] = index < 2 ? WIDTH + 2 * WALL : WALL;
    own->walls[index] = wall.shape;
    fh_error error;
    fh_must(fh_world_add_solid(own->world, 1, &wall, &error), error.message);
}

/* Half are boxes, and a quarter each are spheres and capsules. */
static void add_body(const pile *own, int index, fh_random *random) {
    static const fh_shape_kind kinds[] = {FH_SHAPE_BOX, FH_SHAPE_SPHERE, FH_SHAPE_BOX,
                                          FH_SHAPE_CAPSULE};
    const int column = index % ROWS, row = index / ROWS % ROWS, layer = index / (ROWS * ROWS);
    const fh_shape_kind kind = kinds[(column + row + layer) % FH_COUNT(kinds)];
    const double cell = WIDTH / ROWS;
    fh_body_def body = fh_body_defaults(kind);
    put(&body.shape, own->floor, cell * (column - 1.5), ROUGHEST_FLOOR + cell * (layer + 0.5),
        cell * (row - 1.5));
    body.mass = fh_random_between(random, 10, 40);
    for (int i = 0; i < 3; i++) {
        body.shape.rotation[i] = fh_random_between(random, -180, 180);
        body.shape.size[i] = kind == FH_SHAPE_BOX ? fh_random_between(random, 0.3, 0.4) : 0;
    }
    body.shape.radius = kind == FH_SHAPE_BOX ? 0 : kind == FH_SHAPE_SPHERE ? 0.22 : 0.15;
    body.shape.height = kind == FH_SHAPE_CAPSULE ? cell : 0;
    fh_error error;
    fh_must(fh_world_add_body(own->world, 1, &body, &error), error.message);
}

pile pile_create(const fh_level *level, uint64_t seed) {
    fh_error error;
    fh_random random = fh_random_from(seed, 0);
    pile own = {level, fh_world_create(&(fh_world_def){level, .tick_rate = PILE_RATE}, &error)};
    fh_must(own.world, error.message);
    own.floor = find_floor(own.world, &random);
    for (int i = 0; i < PILE_WALLS; i++) {
        add_wall(&own, i);
    }
    for (int i = 0; i < PILE_BODIES; i++) {
        add_body(&own, i, &random);
    }
    fh_world_seek(own.world, 1);
    return own;
}

bool pile_holds(const pile *own, fh_point position) {
    const fh_vec3 at = fh_between(own->floor, position);
    return fabsf(at.x) < WIDTH / 2 && fabsf(at.z) < WIDTH / 2 && at.y > -2 * ROUGHEST_FLOOR;
}

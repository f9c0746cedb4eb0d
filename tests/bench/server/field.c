#include "tests/bench/server/field.h"

#include "shared/base/hash.h"
#include "tests/bench/support/must.h"

#include <string.h>

enum { BOUNDS = 5 };

static fh_solid_def solid_at(fh_shape_kind kind, const double position[3], const double size[3]) {
    fh_solid_def solid = fh_solid_defaults(kind);
    memcpy(solid.shape.position, position, sizeof solid.shape.position);
    memcpy(solid.shape.size, size, sizeof solid.shape.size);
    return solid;
}

static void enclose(double width, fh_solid_def solids[BOUNDS]) {
    double middle = width / 2;
    const double boxes[BOUNDS][2][3] = {{{middle, -0.5, middle}, {width, 1, width}},
                                        {{-0.5, 5, middle}, {1, 10, width + 2}},
                                        {{width + 0.5, 5, middle}, {1, 10, width + 2}},
                                        {{middle, 5, -0.5}, {width + 2, 10, 1}},
                                        {{middle, 5, width + 0.5}, {width + 2, 10, 1}}};
    for (int i = 0; i < BOUNDS; i++) {
        solids[i] = solid_at(FH_SHAPE_BOX, boxes[i][0], boxes[i][1]);
    }
}

fh_level *field_create(int players, double spacing, bool furnished) {
    static const fh_shape_kind furniture[] = {FH_SHAPE_BOX, FH_SHAPE_RAMP, FH_SHAPE_STAIRS};
    int side = (int)ceil(sqrt(players));
    fh_solid_def *solids = fh_must_allocate(BOUNDS + players, sizeof *solids);
    fh_place_def *spawns = fh_must_allocate(players, sizeof *spawns);
    fh_random random = fh_random_from(1, 0);
    enclose(side * spacing, solids);
    /* Players join in no order of place, so neighbours do not lie together in memory either. */
    for (int i = 0; i < players; i++) {
        int row = i / side, swapped = fh_random_below(&random, i + 1);
        double x = (i % side + 0.5) * spacing, z = (row + 0.5) * spacing;
        spawns[i] = spawns[swapped];
        spawns[swapped] = (fh_place_def){.position = {x, 0, z}};
        solids[BOUNDS + i] =
            solid_at(furniture[i % FH_COUNT(furniture)],
                     (double[]){x + spacing / 3, 0.75, z + spacing / 3}, (double[]){3, 1.5, 4});
        solids[BOUNDS + i].shape.rotation[1] = fh_random_between(&random, -180, 180);
    }
    fh_level_def def = fh_level_defaults();
    def.solids = solids;
    def.solid_count = BOUNDS + (furnished ? players : 0);
    def.spawns = spawns;
    def.spawn_count = players;
    fh_error error = {0};
    fh_level *level = fh_level_create(&def, &error);
    fh_must(level != NULL, error.message);
    free(solids);
    free(spawns);
    return level;
}

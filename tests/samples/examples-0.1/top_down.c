/* A top-down pawn in a single-player loop, in a room that is built in memory. */
#include <foothold/parts.h>
#include <foothold/solo.h>
#include <stdio.h>

static fh_solid_def wall(double x, double z, double width, double depth) {
    fh_solid_def solid = fh_solid_defaults(FH_SHAPE_BOX);
    solid.shape.position[0] = x;
    solid.shape.position[1] = 1;
    solid.shape.position[2] = z;
    solid.shape.size[0] = width;
    solid.shape.size[1] = 2;
    solid.shape.size[2] = depth;
    return solid;
}

static fh_solo *open_room(fh_error *error) {
    const fh_solid_def walls[] = {wall(0, -5.5, 12, 1), wall(0, 5.5, 12, 1), wall(-5.5, 0, 1, 12),
                                  wall(5.5, 0, 1, 12)};
    const fh_setting planar = {"starting_mode", "planar"};
    fh_level_def room = fh_level_defaults();
    room.solids = walls;
    room.solid_count = FH_COUNT(walls);
    room.settings = &planar;
    room.setting_count = 1;
    fh_level *level = fh_level_create(&room, error);

    fh_solo_def def = fh_solo_defaults();
    def.level = level;
    fh_solo *solo = level ? fh_solo_create(&def, error) : NULL;
    fh_level_destroy(level);
    return solo;
}

/* In a game this reads a gamepad. Here the player pushes roughly north-east, and then lets go. */
static fh_vec3 read_stick(double now) {
    return now < 2 ? fh_vec(0.8F, 0, -0.55F) : fh_vec(0, 0, 0);
}

int main(void) {
    fh_error error;
    fh_solo *solo = open_room(&error);
    fh_pawn_id hero = solo ? fh_solo_spawn(solo, fh_point_at(0, 0, 0), 0, &error) : 0;

    /* A cut scene: at tick 150 the hero walks 3 m south, direction 5, whatever is held. */
    const fh_stride south = {.direction = 5, .distance = 3};
    const fh_order walk = {.move = &fh_move_stride, .data = &south, .duration = FH_UNTIL_CANCELLED};
    if (!hero || !fh_solo_order(solo, hero, 150, &walk, &error)) {
        (void)fprintf(stderr, "%s\n", error.message);
        fh_solo_destroy(solo);
        return 1;
    }

    fh_pawn drawn;
    for (int frame = 0; frame < 4 * 144; frame++) {
        double now = frame / 144.0;
        const fh_input input = {.move = fh_direction_vector(fh_direction_of(read_stick(now)))};
        fh_solo_input(solo, hero, &input, NULL);
        fh_solo_update(solo, now);
        fh_solo_view(solo, &drawn, 1);
        if (frame % 72 == 0) {
            printf("sprite %d at (%.2f, %.2f)\n", fh_direction_of_yaw(drawn.yaw, 0),
                   fh_metres(drawn.position.x), fh_metres(drawn.position.z));
        }
    }
    /* It ran into the north-east corner, and then took its stride. */
    float miss = fh_length(fh_between(drawn.position, fh_point_at(4.7, 0, -1.7)));
    fh_solo_destroy(solo);
    return miss < 0.01F ? 0 : 1;
}

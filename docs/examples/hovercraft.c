/* A vehicle of a game's own: a hovercraft. Its main boards one with no network, and drives it. */
#include <foothold/physics.h>
#include <foothold/solo.h>
#include <stdio.h>

#define HOVER_HEIGHT 0.8F

/* Each corner has a damped spring, which bears a quarter of the weight at the hovering height. */
static void lift_corner(fh_vehicle_step *step, const fh_chassis *craft, float x, float z) {
    fh_vec3 arm = fh_rotate(craft->rotation, fh_vec(x * craft->size.x, 0, z * craft->size.z));
    fh_vehicle_hit ground;
    if (fh_vehicle_ray(step, arm, fh_vec(0, -2 * HOVER_HEIGHT, 0), &ground)) {
        float rising = craft->velocity.y + fh_cross(craft->angular_velocity, arm).y;
        float lift = 4 * craft->gravity * (0.75F - ground.fraction) - 4 * rising;
        fh_vehicle_force(step, fh_vec(0, fh_max(lift, 0) * craft->mass / 4, 0), arm, ground.solid);
    }
}

static void hover(fh_vehicle_step *step, const fh_chassis *craft) {
    for (int corner = 0; corner < 4 && craft->driver; corner++) {
        lift_corner(step, craft, corner % 2 ? 0.5F : -0.5F, corner / 2 ? 0.5F : -0.5F);
    }
    fh_vec3 thrust = fh_rotate(craft->rotation, fh_vec(0, 0, 8 * craft->controls.move.z));
    fh_vec3 push = fh_flat(fh_add_scaled(thrust, craft->velocity, -0.5F));
    fh_vehicle_force(step, fh_scale(push, craft->mass), fh_vec(0, 0, 0), 0);
    float turn = -6 * craft->controls.move.x - 3 * craft->angular_velocity.y;
    fh_vehicle_torque(step, fh_vehicle_torque_for(step, fh_vec(0, turn, 0)));
}

static const fh_vehicle hovercraft = {"hovercraft", hover};

/* Call this on the server and on the client. */
static bool add_types(fh_rules *rules, fh_error *error) {
    return fh_rules_add_vehicle(rules, &hovercraft, error);
}

/* ---- A drive ---- */

static fh_level *create_field(fh_error *error) {
    fh_solid_def floor = fh_solid_defaults(FH_SHAPE_BOX);
    floor.shape = (fh_shape_def){FH_SHAPE_BOX, {0, -0.5, 0}, .size = {200, 1, 200}};
    fh_body_def craft = fh_body_defaults(FH_SHAPE_BOX);
    craft.shape = (fh_shape_def){FH_SHAPE_BOX, {1.5, 0.2, 0}, .size = {1.6, 0.4, 2.4}};
    craft.mass = 150;
    craft.drive = "hovercraft";
    fh_level_def def = fh_level_defaults();
    def.solids = &floor;
    def.bodies = &craft;
    def.spawns = &(fh_place_def){0};
    def.solid_count = def.body_count = def.spawn_count = 1;
    return fh_level_create(&def, error);
}

/* Boards, and holds the throttle for three seconds. */
static bool drive(fh_solo *solo, fh_body_info *craft, fh_error *error) {
    fh_pawn_id pawn = fh_solo_spawn(solo, fh_point_at(0, 0, 0), 0, error);
    for (int tick = 0; pawn && tick < 4 * 60; tick++) {
        fh_input input = {.move = {0, 0, tick < 60 ? 0 : -1}, .use = tick == 30};
        fh_solo_input(solo, pawn, &input, NULL);
        fh_solo_tick(solo);
    }
    return pawn && fh_world_body(fh_solo_world(solo), 1, craft);
}

int main(void) {
    fh_error error = {0};
    fh_rules *rules = fh_rules_create(&error);
    fh_level *field = create_field(&error);
    fh_solo_def def = fh_solo_defaults();
    def.rules = rules;
    def.level = field;
    fh_solo *solo =
        rules && field && add_types(rules, &error) ? fh_solo_create(&def, &error) : NULL;
    fh_body_info craft = {0};
    if (solo && drive(solo, &craft, &error)) {
        printf("It has gone %.1f m, and hovers at %.2f m\n", -fh_metres(craft.position.z),
               fh_metres(craft.position.y));
    } else {
        (void)fprintf(stderr, "%s\n", error.message);
    }
    fh_solo_destroy(solo);
    fh_level_destroy(field);
    fh_rules_destroy(rules);
    return fh_metres(craft.position.z) < -15 && fh_metres(craft.position.y) > 0.7 ? 0 : 1;
}

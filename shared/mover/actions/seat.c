#include "shared/mover/actions/seat.h"

#include "shared/mover/context.h"

#define MOVE_UNITS 256.0F
/* Between a pawn that has left and the vehicle. */
#define CLEARANCE 0.1F

enum { HOLDS_JUMP = 1, HOLDS_DASH = 2, HOLDS_CROUCH = 4 };

/* The rest of the controls are in the core: the move as `intent`, and the view's yaw as
 * `last_yaw`. */
typedef struct seat {
    float view_pitch;
    int32_t buttons;
} seat;

static const fh_field seat_fields[] = {
    {FH_FIELD(seat, view_pitch, FH_FIELD_FLOAT), .min = -90, .max = 90, .step = 0.5F,
     .flags = FH_FIELD_MOVEMENT},
    {FH_FIELD(seat, buttons, FH_FIELD_INT), .max = 2 * HOLDS_CROUCH - 1,
     .flags = FH_FIELD_MOVEMENT},
};

const fh_block fh_seat_block = {"seat", FH_TABLE(seat, seat_fields)};

static void keep_controls(fh_step *step) {
    fh_input *input = &step->inputs.input;
    fh_core_state *core = step->core;
    core->last_yaw = fh_angle_word(input->view_yaw);
    fh_vec3 move = fh_is_finite_vec(input->move) ? fh_limit(input->move, 1) : fh_vec(0, 0, 0);
    fh_pack_vec(fh_turn(move, fh_angle_degrees(core->last_yaw)), FH_UNIT_LENGTH, FH_UNIT_LENGTH,
                core->intent);
    *(seat *)fh_step_block(step, &fh_seat_block) =
        (seat){input->view_pitch, (input->jump ? HOLDS_JUMP : 0) | (input->dash ? HOLDS_DASH : 0) |
                                      (input->crouch ? HOLDS_CROUCH : 0)};
    input->jump = input->dash = false;
}

fh_body_id fh_state_driving(const fh_world *world, const fh_state *state,
                            fh_vehicle_controls *controls) {
    const fh_core_state *core = &state->core;
    if (!fh_is_body(core->base) || fh_rules_mode(world->rules, core->mode) != &fh_mode_seated) {
        return 0;
    }
    const fh_part *block = fh_part_of(world->rules, &fh_seat_block);
    seat kept;
    fh_table_unpack(world->rules, block->table, &state->words[block->first], &kept);
    const float view_yaw = fh_angle_degrees(core->last_yaw);
    /* Rounding takes out what turning there and back has added, so a straight key is straight. */
    int32_t move[3];
    fh_pack_vec(fh_turn(fh_unpack_vec(core->intent, FH_UNIT_LENGTH), -view_yaw), MOVE_UNITS,
                (int32_t)MOVE_UNITS, move);
    *controls = (fh_vehicle_controls){.move = fh_limit(fh_unpack_vec(move, MOVE_UNITS), 1),
                                      .view_yaw = view_yaw,
                                      .view_pitch = kept.view_pitch,
                                      .jump = kept.buttons & HOLDS_JUMP,
                                      .dash = kept.buttons & HOLDS_DASH,
                                      .crouch = kept.buttons & HOLDS_CROUCH};
    return fh_body_of_solid(core->base);
}

/* ---- In the seat ---- */

/* The feet are at the vehicle's centre, which stays above the ground however the vehicle lies. */
static fh_point seat_in(const fh_platform *vehicle) {
    return vehicle->poses[FH_TICK_END].position;
}

static void face_front(fh_step *step, const fh_platform *vehicle) {
    fh_vec3 front = fh_flat(fh_pose_turn(vehicle->poses[FH_TICK_END], fh_vec(0, 0, -1)));
    if (fh_length(front) > 0.1F) {
        fh_step_set_orientation(step, fh_vec(0, fh_yaw_of(front), 0));
    }
}

static void pass_other_pawns(fh_step *step) {
    ((fh_settings *)fh_step_block(step, &fh_settings_block))->pawn_collision = false;
}

/* A probe that meets the level and no body. */
static fh_probe probe_level(fh_step *step, fh_point position) {
    fh_capsule pawn = fh_own_capsule(step);
    pawn.position = position;
    step->nearby->is_gathered = false;
    const fh_filter level = {&step->world->scene, FH_TICK_END, fh_own_layers(step)};
    return fh_probe_begin(step->nearby, &level, pawn);
}

/* Where the pawn gets to if it slides toward a place, through any body. */
static fh_point slide_toward(fh_step *step, fh_point place) {
    fh_probe probe = probe_level(step, step->core->position);
    (void)fh_probe_clear(&probe);
    fh_vec3 way = fh_between(fh_probe_position(&probe), place);
    fh_probe_slide(&probe, &(fh_slide){FH_SLIDE_FREE, fh_limit(way, FH_MAX_SLIDE_METRES)});
    step->nearby->is_gathered = false;
    return fh_probe_position(&probe);
}

/* A ceiling may hold the pawn down by its own height before it loses its seat. */
static bool is_in_seat(const fh_step *step, const fh_platform *vehicle, fh_point position) {
    const fh_capsule pawn = fh_own_capsule(step);
    return fh_length(fh_between(position, seat_in(vehicle))) <= pawn.height + pawn.radius;
}

bool fh_board(fh_step *step, fh_solid_id vehicle) {
    const fh_platform *body = fh_step_platform(step, vehicle);
    if (!body) {
        return false;
    }
    const fh_point reached = slide_toward(step, seat_in(body));
    if (!is_in_seat(step, body, reached) || !fh_step_switch_mode(step, &fh_mode_seated)) {
        return false;
    }
    fh_cancel_moves(step);
    fh_step_warp(step, reached);
    fh_step_set_base(step, vehicle);
    /* The end of the tick makes this relative to the new base. */
    fh_step_set_velocity(step, fh_flat(fh_step_solid_velocity(step, vehicle, reached)));
    face_front(step, body);
    pass_other_pawns(step);
    keep_controls(step);
    return true;
}

/* ---- Leaving ---- */

static float extent_along(const fh_platform *vehicle, fh_vec3 direction) {
    const fh_vec3 own = fh_pose_turn_back(vehicle->poses[FH_TICK_END], direction);
    const fh_vec3 half = vehicle->primitive.half_size;
    return fabsf(own.x) * half.x + fabsf(own.y) * half.y + fabsf(own.z) * half.z +
           fh_primitive_outer_radius(&vehicle->primitive);
}

/* To the left, to the right, behind, ahead or on top, by a way that the level leaves open. With no
 * such place the pawn stays, and is eased out of the vehicle. */
static fh_point place_beside(fh_step *step, const fh_platform *vehicle) {
    static const fh_vec3 sides[] = {{-1, 0, 0}, {1, 0, 0}, {0, 0, 1}, {0, 0, -1}, {0, 1, 0}};
    fh_capsule pawn = fh_own_capsule(step);
    for (int i = 0; i < FH_COUNT(sides); i++) {
        fh_vec3 side = fh_turn(sides[i], fh_step_orientation(step).y);
        float distance = extent_along(vehicle, side) + CLEARANCE + (side.y > 0 ? 0 : pawn.radius);
        pawn.position =
            slide_toward(step, fh_point_offset(seat_in(vehicle), fh_scale(side, distance)));
        if (!fh_step_overlaps(step, pawn, fh_own_layers(step))) {
            return pawn.position;
        }
    }
    return step->core->position;
}

static bool has_other_driver(const fh_step *step) {
    const fh_body_input *bodies = &step->external->bodies;
    for (int i = 0; i < bodies->count && i < FH_MAX_NEAR_BODIES; i++) {
        const fh_near_body *near = &bodies->near[i];
        if (near->body == fh_body_of_solid(step->core->base)) {
            return near->driver != 0 && near->driver != (int32_t)step->pawn;
        }
    }
    return false;
}

static void leave(fh_step *step, const fh_platform *vehicle) {
    const fh_point place = place_beside(step, vehicle);
    if (fh_step_switch_mode(step, &fh_mode_falling)) {
        fh_step_warp(step, place);
        fh_step_set_velocity(step, vehicle->velocity);
    }
}

static float ride(fh_step *step, const fh_wish *wish) {
    (void)wish;
    const fh_solid_id base = step->core->base;
    const fh_platform *vehicle = fh_is_body(base) ? fh_step_platform(step, base) : NULL;
    if (!vehicle) {
        fh_step_switch_mode(step, &fh_mode_falling);
        return step->seconds;
    }
    const fh_point seat_position = seat_in(vehicle);
    const fh_point reached = slide_toward(step, seat_position);
    /* Rounding must not move the anchor of a pawn that is in its seat. */
    if (fh_length(fh_between(step->core->position, reached)) > FH_TOUCH) {
        fh_step_set_position(step, reached);
    }
    fh_step_set_velocity(step, fh_vec(0, 0, 0));
    face_front(step, vehicle);
    if (step->inputs.input.use) {
        step->inputs.input.use = false;
        fh_step_emit(step, &fh_event_use, base);
        leave(step, vehicle);
    } else if (has_other_driver(step)) {
        leave(step, vehicle);
    } else if (!is_in_seat(step, vehicle, reached)) {
        fh_step_switch_mode(step, &fh_mode_falling);
    } else {
        pass_other_pawns(step);
        keep_controls(step);
    }
    return 0;
}

static void clear_controls(fh_step *step) {
    *(seat *)fh_step_block(step, &fh_seat_block) = (seat){0, 0};
}

const fh_mode fh_mode_seated = {
    .name = "seated", .ignores_push = true, .deactivate = clear_controls, .execute = ride};

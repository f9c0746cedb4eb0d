/* The built-in tags, events, input and settings. */
#include "shared/math/round.h"
#include "shared/schema/command.h"
#include "shared/schema/rules.h"

#include <foothold/mover.h>

const fh_tag fh_tag_on_ground = {"on_ground"};
const fh_tag fh_tag_in_air = {"in_air"};
const fh_tag fh_tag_falling = {"falling"};
const fh_tag fh_tag_flying = {"flying"};
const fh_tag fh_tag_swimming = {"swimming"};
const fh_tag fh_tag_crouching = {"crouching"};
const fh_tag fh_tag_nav_walking = {"nav_walking"};
const fh_tag fh_tag_mantling = {"mantling"};
const fh_tag fh_tag_root_motion = {"root_motion"};
const fh_tag fh_tag_no_landing = {"no_landing"};
const fh_tag fh_tag_skip_root_motion = {"skip_root_motion"};
const fh_tag fh_tag_skip_vertical_root_motion = {"skip_vertical_root_motion"};

const fh_event_type fh_event_jump = {"jump"};
const fh_event_type fh_event_land = {"land"};
const fh_event_type fh_event_dash = {"dash"};
const fh_event_type fh_event_launch = {"launch"};
const fh_event_type fh_event_guide_enter = {"guide_enter", .owner_only = true};
const fh_event_type fh_event_guide_exit = {"guide_exit", .owner_only = true};
const fh_event_type fh_event_mantle_start = {"mantle_start"};
const fh_event_type fh_event_mantle_end = {"mantle_end"};
const fh_event_type fh_event_teleport = {"teleport"};
const fh_event_type fh_event_respawn = {"respawn"};
const fh_event_type fh_event_impact = {"impact"};
/* Other players see what these report in the pawn's view. */
const fh_event_type fh_event_mode = {"mode", .owner_only = true};
const fh_event_type fh_event_stance = {"stance", .owner_only = true};
const fh_event_type fh_event_base = {"base", .owner_only = true};
const fh_event_type fh_event_tags = {"tags", .owner_only = true};
const fh_event_type fh_event_transition = {"transition", .owner_only = true};

#define INPUT(member, type) FH_FIELD(fh_input, member, FH_FIELD_##type)

#define LONGEST_MOVE 127.0F
#define MOVE_STEP (1.0F / 4096)

static const fh_field input_fields[] = {
    {INPUT(move, VEC3), .min = -LONGEST_MOVE, .max = LONGEST_MOVE, .step = MOVE_STEP},
    {INPUT(view_yaw, ANGLE)},
    {INPUT(view_pitch, ANGLE)},
    {INPUT(jump, PRESS)},
    {INPUT(dash, PRESS)},
    {INPUT(crouch, BOOL)},
    {INPUT(gamepad, BOOL)},
    {INPUT(face, BOOL)},
    {INPUT(face_yaw, ANGLE)},
    {INPUT(move_is_velocity, BOOL)},
    {INPUT(move_on_platform, BOOL)},
    {INPUT(mode, MODE)},
};

const fh_block fh_input_block = {"input", FH_TABLE(fh_input, input_fields)};

static float move_of(int32_t word) {
    return fh_clamp((float)word * MOVE_STEP, -LONGEST_MOVE, LONGEST_MOVE);
}

void fh_input_unpack(const fh_rules *rules, const int32_t *words, fh_input *input) {
    *input = (fh_input){.move = {move_of(words[0]), move_of(words[1]), move_of(words[2])},
                        .view_yaw = fh_angle_degrees(words[3]),
                        .view_pitch = fh_angle_degrees(words[4]),
                        .crouch = words[9],
                        .gamepad = words[10],
                        .face = words[11],
                        .face_yaw = fh_angle_degrees(words[12]),
                        .move_is_velocity = words[13],
                        .move_on_platform = words[14],
                        .mode = words[15] > 0 ? fh_rules_mode(rules, words[15] - 1) : NULL};
}

#define SETTING(member, type) FH_FIELD(fh_settings, member, FH_FIELD_##type)
#define NUMBER(member, low, high) SETTING(member, FLOAT), .min = (low), .max = (high)

static const char *const walk_styles[] = {"direct", "spring", "smoothed", NULL};

static const fh_field setting_fields[] = {
    {NUMBER(radius, 0.05F, 8)},
    {NUMBER(height, 0.1F, 32)},
    {NUMBER(crouch_height, 0.1F, 32)},
    {NUMBER(max_speed, 0, FH_MAX_SPEED)},
    {NUMBER(crouch_speed, 0, FH_MAX_SPEED)},
    {NUMBER(fly_speed, 0, FH_MAX_SPEED)},
    {NUMBER(swim_speed, 0, FH_MAX_SPEED)},
    {NUMBER(acceleration, 0, 100000)},
    {NUMBER(deceleration, 0, 100000)},
    {NUMBER(air_control, 0, 1)},
    {NUMBER(turn_rate, 0, FH_MAX_TURN_RATE)},
    {NUMBER(gravity, 0, 1000)},
    {NUMBER(jump_speed, 0, FH_MAX_SPEED)},
    {NUMBER(max_fall_speed, 0, FH_MAX_SPEED)},
    {NUMBER(step_height, 0, 8)},
    {NUMBER(max_slope, 0, 85)},
    {NUMBER(dash_speed, 0, FH_MAX_SPEED)},
    {NUMBER(dash_time, 0, 60)},
    {SETTING(walk_style, CHOICE), .choices = walk_styles},
    {NUMBER(walk_smoothing_time, 0.001F, 10)},
    {SETTING(starting_mode, MODE)},
    {SETTING(layers, INT), .max = FH_ALL_LAYERS},
    {SETTING(pawn_collision, BOOL)},
    {SETTING(guides, BOOL)},
    {NUMBER(guide_blend_time, 0, 30)},
    {SETTING(mantle, BOOL)},
    {NUMBER(mantle_min_height, 0, 32)},
    {NUMBER(mantle_max_height, 0, 32)},
    {NUMBER(mantle_reach, 0, 16)},
    {NUMBER(mantle_air_min_height, 0, 32)},
    {NUMBER(mantle_air_max_height, 0, 32)},
    {NUMBER(mantle_air_reach, 0, 16)},
    {NUMBER(mantle_high_height, 0, 32)},
    {NUMBER(mantle_depth, 0, 8)},
    {NUMBER(mantle_max_wall_angle, 0, 89)},
    {NUMBER(mantle_max_base_speed, 0, FH_MAX_SPEED)},
    {NUMBER(mantle_min_time, 0.05F, 30)},
    {NUMBER(mantle_max_time, 0.05F, 30)},
    {NUMBER(mantle_blend_time, 0, 1)},
    {SETTING(mantle_low_curve, CURVE)},
    {SETTING(mantle_high_curve, CURVE)},
    {SETTING(mantle_catch_curve, CURVE)},
};

static const fh_settings default_settings = {
    .radius = 0.3F,
    .height = 1.8F,
    .crouch_height = 1.2F,
    .max_speed = 6,
    .crouch_speed = 3,
    .fly_speed = 6,
    .swim_speed = 3,
    .acceleration = 40,
    .deceleration = 40,
    .air_control = 0.4F,
    .turn_rate = 500,
    .gravity = 9.8F,
    .jump_speed = 5,
    .max_fall_speed = 55,
    .step_height = 0.4F,
    .max_slope = 45,
    .dash_speed = 20,
    .dash_time = 0.2F,
    .walk_smoothing_time = 0.1F,
    .starting_mode = &fh_mode_walking,
    .layers = FH_ALL_LAYERS,
    .pawn_collision = true,
    .guides = true,
    .guide_blend_time = 0.1F,
    .mantle = true,
    .mantle_min_height = 0.5F,
    .mantle_max_height = 2.5F,
    .mantle_reach = 0.75F,
    .mantle_air_min_height = 0.5F,
    .mantle_air_max_height = 1.5F,
    .mantle_air_reach = 0.7F,
    .mantle_high_height = 1.25F,
    .mantle_depth = 0.15F,
    .mantle_max_wall_angle = 60,
    .mantle_max_base_speed = 0.1F,
    .mantle_min_time = 0.4F,
    .mantle_max_time = 1,
    .mantle_blend_time = 0.1F,
};

const fh_block fh_settings_block = {"settings", FH_TABLE(fh_settings, setting_fields),
                                    &default_settings};

/* The built-in tags, events and input. */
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
const fh_event_type fh_event_use = {"use"};
const fh_event_type fh_event_action = {"action"};
/* Other players see what these report in the pawn's view. */
const fh_event_type fh_event_mode = {"mode", .owner_only = true};
const fh_event_type fh_event_stance = {"stance", .owner_only = true};
const fh_event_type fh_event_base = {"base", .owner_only = true};
const fh_event_type fh_event_tags = {"tags", .owner_only = true};
const fh_event_type fh_event_transition = {"transition", .owner_only = true};

#define INPUT(member, type) FH_FIELD(fh_input, member, FH_FIELD_##type)

#define MOVE_STEP (1.0F / 4096)

static const fh_field input_fields[] = {
    {INPUT(move, VEC3), .min = -FH_MAX_INPUT_MOVE, .max = FH_MAX_INPUT_MOVE, .step = MOVE_STEP},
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
    {INPUT(use, PRESS)},
};

const fh_block fh_input_block = {"input", FH_TABLE(fh_input, input_fields)};

static float move_of(int32_t word) {
    return fh_clamp((float)word * MOVE_STEP, -FH_MAX_INPUT_MOVE, FH_MAX_INPUT_MOVE);
}

float fh_command_view_pitch(const fh_command *command) {
    return fh_angle_degrees(command->words[FH_VIEW_PITCH_WORD]);
}

void fh_input_unpack(const fh_rules *rules, const int32_t *words, fh_input *input) {
    *input = (fh_input){.move = {move_of(words[0]), move_of(words[1]), move_of(words[2])},
                        .view_yaw = fh_angle_degrees(words[3]),
                        .view_pitch = fh_angle_degrees(words[FH_VIEW_PITCH_WORD]),
                        .crouch = words[9],
                        .gamepad = words[10],
                        .face = words[11],
                        .face_yaw = fh_angle_degrees(words[12]),
                        .move_is_velocity = words[13],
                        .move_on_platform = words[14],
                        .mode = words[15] > 0 ? fh_rules_mode(rules, words[15] - 1) : NULL};
}

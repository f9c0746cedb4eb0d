#include "client/window/controls.h"
#include "client/window/form.h"

#include <criterion/criterion.h>

static void key(fh_controls *controls, SDL_Scancode position, bool is_down) {
    SDL_Event event = {
        .key = {.type = is_down ? SDL_KEYDOWN : SDL_KEYUP, .keysym = {position, SDLK_z}}};
    fh_controls_handle(controls, &event);
}

static fh_input take(fh_controls *controls) {
    for (SDL_Event event; SDL_WasInit(SDL_INIT_EVENTS) && SDL_PollEvent(&event);) {
        fh_controls_handle(controls, &event);
    }
    return fh_controls_take(controls, false);
}

Test(controls, keys_count_by_position_and_give_the_eight_directions) {
    static const SDL_Scancode round[] = {SDL_SCANCODE_W, SDL_SCANCODE_D, SDL_SCANCODE_DOWN,
                                         SDL_SCANCODE_LEFT};
    for (int direction = 1; direction <= 8; direction++) {
        fh_controls controls = {0};
        key(&controls, round[(direction - 1) / 2], true);
        key(&controls, round[direction / 2 % 4], true);
        fh_input input = take(&controls);
        cr_assert_lt(fh_length(fh_sub(input.move, fh_direction_vector(direction))), 1e-6F);
        cr_assert_not(input.gamepad);
    }
}

Test(controls, a_tap_between_two_frames_counts_once) {
    fh_controls controls = {0};
    key(&controls, SDL_SCANCODE_W, true);
    key(&controls, SDL_SCANCODE_W, false);
    key(&controls, SDL_SCANCODE_SPACE, true);
    fh_input first = take(&controls), second = take(&controls);
    cr_assert(first.jump && first.move.z == -1);
    cr_assert(!second.jump && fh_is_zero(second.move));
    cr_assert_eq(fh_controls_take(&controls, true).move.y, 1, "a held jump lifts a flying pawn");
}

Test(controls, a_direction_is_held_until_both_of_its_keys_are_up) {
    fh_controls controls = {0};
    key(&controls, SDL_SCANCODE_W, true);
    key(&controls, SDL_SCANCODE_UP, true);
    (void)take(&controls);
    key(&controls, SDL_SCANCODE_W, false);
    cr_assert_eq(take(&controls).move.z, -1);
}

static void tilt(SDL_Joystick *pad, float x, float y) {
    cr_assert_eq(SDL_JoystickSetVirtualAxis(pad, 0, (Sint16)(x * SDL_JOYSTICK_AXIS_MAX)), 0);
    cr_assert_eq(SDL_JoystickSetVirtualAxis(pad, 1, (Sint16)(y * SDL_JOYSTICK_AXIS_MAX)), 0);
}

Test(controls, a_gamepad_is_plugged_in_used_and_pulled_out) {
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
    SDL_SetHint(SDL_HINT_JOYSTICK_HIDAPI, "0");
    cr_assert_eq(SDL_Init(SDL_INIT_GAMECONTROLLER), 0, "%s", SDL_GetError());
    fh_controls controls = {0};
    (void)take(&controls);
    int index =
        SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX, 15, 0);
    (void)take(&controls);
    SDL_Joystick *pad = SDL_JoystickFromInstanceID(SDL_JoystickGetDeviceInstanceID(index));
    cr_assert_not_null(pad, "it was opened when it appeared");

    tilt(pad, 0.12F, -0.12F);
    fh_input input = take(&controls);
    cr_assert(fh_is_zero(input.move) && !input.gamepad, "drift neither moves nor takes over");

    tilt(pad, 0.15F, -0.5F);
    input = take(&controls);
    cr_assert(input.gamepad);
    cr_assert_float_eq(input.move.x / input.move.z, -0.3, 0.001, "the dead zone is round");
    cr_assert(fh_length(input.move) > 0.3F && fh_length(input.move) < 0.5F);

    key(&controls, SDL_SCANCODE_D, true);
    input = take(&controls);
    cr_assert(!input.gamepad && input.move.x == 1, "the last device used decides");
    key(&controls, SDL_SCANCODE_D, false);

    tilt(pad, 1, 1);
    cr_assert_eq(SDL_JoystickSetVirtualButton(pad, SDL_CONTROLLER_BUTTON_A, SDL_PRESSED), 0);
    input = take(&controls);
    cr_assert(input.gamepad && input.jump);
    cr_assert_float_eq(fh_length(input.move), 1, 1e-6);

    cr_assert_eq(SDL_JoystickDetachVirtual(index), 0);
    input = take(&controls);
    cr_assert(fh_is_zero(input.move) && !input.gamepad);
    SDL_Quit();
}

Test(controls, losing_the_focus_lets_go_of_a_stick) {
    fh_controls controls = {0};
    fh_controls_handle(&controls,
                       &(SDL_Event){.caxis = {.type = SDL_CONTROLLERAXISMOTION, .value = 30000}});
    cr_assert_gt(take(&controls).move.x, 0.9F);
    fh_controls_handle(&controls, &(SDL_Event){.window = {.type = SDL_WINDOWEVENT,
                                                          .event = SDL_WINDOWEVENT_FOCUS_LOST}});
    cr_assert(fh_is_zero(take(&controls).move));
}

static fh_form_choice press(fh_form *form, SDL_Keycode code) {
    return fh_form_handle(form, NULL,
                          &(SDL_Event){.key = {.type = SDL_KEYDOWN, .keysym.sym = code}});
}

Test(form, a_name_holds_whole_characters_up_to_its_limit) {
    fh_form form = {.fields = {"127.0.0.1", "player"}};
    (void)press(&form, SDLK_TAB);
    for (int i = 0; i < 20; i++) {
        (void)fh_form_handle(&form, NULL,
                             &(SDL_Event){.text = {.type = SDL_TEXTINPUT, .text = "é"}});
    }
    cr_assert_str_eq(form.fields[FH_FORM_NAME], "ééééééééééééééé");
    (void)press(&form, SDLK_BACKSPACE);
    cr_assert_str_eq(form.fields[FH_FORM_NAME], "éééééééééééééé");
    cr_assert_eq(press(&form, SDLK_RETURN), FH_CHOSE_CONNECT);
    (void)press(&form, SDLK_UP);
    (void)press(&form, SDLK_UP);
    cr_assert_eq(press(&form, SDLK_RETURN), FH_CHOSE_OFFLINE);
}

static bool pull_right_trigger(fh_controls *controls, int16_t value) {
    SDL_Event event = {.caxis = {SDL_CONTROLLERAXISMOTION, .axis = SDL_CONTROLLER_AXIS_TRIGGERRIGHT,
                                 .value = value}};
    fh_controls_handle(controls, &event);
    return take(controls).use;
}

Test(controls, use_is_pressed_once_by_its_key_and_once_by_each_pull_of_its_trigger) {
    fh_controls controls = {0};
    key(&controls, SDL_SCANCODE_R, true);
    cr_assert(take(&controls).use && !take(&controls).use);
    cr_assert(pull_right_trigger(&controls, 20000));
    cr_assert_not(pull_right_trigger(&controls, 30000));
    cr_assert_not(pull_right_trigger(&controls, 0));
    cr_assert(pull_right_trigger(&controls, 30000));
}

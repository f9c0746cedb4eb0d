#include "client/window/controls.h"

#include <string.h>

/* Of a stick's travel. Worn sticks rest off centre, and do not reach their corners. */
static const float dead_zone = 0.2F, full_tilt = 0.95F;

static const struct {
    bool is_button;
    int code;
    fh_action action;
} bindings[] = {
    {false, SDL_SCANCODE_W, FH_ACTION_UP},
    {false, SDL_SCANCODE_UP, FH_ACTION_UP},
    {false, SDL_SCANCODE_S, FH_ACTION_DOWN},
    {false, SDL_SCANCODE_DOWN, FH_ACTION_DOWN},
    {false, SDL_SCANCODE_A, FH_ACTION_LEFT},
    {false, SDL_SCANCODE_LEFT, FH_ACTION_LEFT},
    {false, SDL_SCANCODE_D, FH_ACTION_RIGHT},
    {false, SDL_SCANCODE_RIGHT, FH_ACTION_RIGHT},
    {false, SDL_SCANCODE_SPACE, FH_ACTION_JUMP},
    {false, SDL_SCANCODE_LSHIFT, FH_ACTION_DASH},
    {false, SDL_SCANCODE_RSHIFT, FH_ACTION_DASH},
    {false, SDL_SCANCODE_C, FH_ACTION_CROUCH},
    {false, SDL_SCANCODE_LCTRL, FH_ACTION_CROUCH},
    {true, SDL_CONTROLLER_BUTTON_DPAD_UP, FH_ACTION_UP},
    {true, SDL_CONTROLLER_BUTTON_DPAD_DOWN, FH_ACTION_DOWN},
    {true, SDL_CONTROLLER_BUTTON_DPAD_LEFT, FH_ACTION_LEFT},
    {true, SDL_CONTROLLER_BUTTON_DPAD_RIGHT, FH_ACTION_RIGHT},
    {true, SDL_CONTROLLER_BUTTON_A, FH_ACTION_JUMP},
    {true, SDL_CONTROLLER_BUTTON_X, FH_ACTION_DASH},
    {true, SDL_CONTROLLER_BUTTON_B, FH_ACTION_CROUCH},
};

static void release_gamepad(fh_controls *controls) {
    memset(controls->axes, 0, sizeof controls->axes);
    for (int i = 0; i < FH_COUNT(bindings); i++) {
        controls->held &= bindings[i].is_button ? ~(1U << i) : ~0U;
    }
}

void fh_controls_release(fh_controls *controls) {
    *controls = (fh_controls){.uses_gamepad = controls->uses_gamepad, .gamepad = controls->gamepad};
}

static void press(fh_controls *controls, bool is_button, int code, bool is_down) {
    for (int i = 0; i < FH_COUNT(bindings); i++) {
        if (bindings[i].is_button == is_button && bindings[i].code == code) {
            controls->held = (controls->held & ~(1U << i)) | (uint32_t)is_down << i;
            controls->pressed[bindings[i].action] |= is_down;
            controls->uses_gamepad = is_down ? is_button : controls->uses_gamepad;
        }
    }
}

/* Only one gamepad counts at a time, and another takes over by being used in earnest. */
static bool listens_to(fh_controls *controls, SDL_JoystickID gamepad, bool is_used) {
    if (is_used && gamepad != controls->gamepad) {
        release_gamepad(controls);
        controls->gamepad = gamepad;
    }
    return gamepad == controls->gamepad;
}

static fh_vec3 stick(const fh_controls *controls, SDL_GameControllerAxis across) {
    fh_vec3 tilt = fh_vec(controls->axes[across], 0, controls->axes[across + 1]);
    return fh_scale(fh_unit(tilt),
                    fh_clamp((fh_length(tilt) - dead_zone) / (full_tilt - dead_zone), 0, 1));
}

static void tilt(fh_controls *controls, const SDL_ControllerAxisEvent *event) {
    float value = (float)event->value / SDL_JOYSTICK_AXIS_MAX;
    if (event->axis <= SDL_CONTROLLER_AXIS_RIGHTY &&
        listens_to(controls, event->which, fabsf(value) > dead_zone)) {
        controls->axes[event->axis] = value;
        controls->uses_gamepad |= !fh_is_zero(stick(controls, SDL_CONTROLLER_AXIS_LEFTX));
    }
}

static void unplug(fh_controls *controls, SDL_JoystickID gamepad) {
    SDL_GameControllerClose(SDL_GameControllerFromInstanceID(gamepad));
    if (gamepad == controls->gamepad) {
        release_gamepad(controls);
        controls->uses_gamepad = false;
    }
}

void fh_controls_handle(fh_controls *controls, const SDL_Event *event) {
    switch (event->type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        if (!event->key.repeat) {
            press(controls, false, (int)event->key.keysym.scancode, event->type == SDL_KEYDOWN);
        }
        break;
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP:
        if (listens_to(controls, event->cbutton.which, event->cbutton.state == SDL_PRESSED)) {
            press(controls, true, event->cbutton.button, event->cbutton.state == SDL_PRESSED);
        }
        break;
    case SDL_CONTROLLERAXISMOTION:
        tilt(controls, &event->caxis);
        break;
    case SDL_CONTROLLERDEVICEADDED:
        (void)SDL_GameControllerOpen(event->cdevice.which);
        break;
    case SDL_CONTROLLERDEVICEREMOVED:
        unplug(controls, event->cdevice.which);
        break;
    case SDL_WINDOWEVENT:
        if (event->window.event == SDL_WINDOWEVENT_FOCUS_LOST) {
            fh_controls_release(controls);
        }
        break;
    default:
        break;
    }
}

fh_input fh_controls_take(fh_controls *controls, bool floats) {
    bool active[FH_ACTION_COUNT];
    memcpy(active, controls->pressed, sizeof active);
    for (int i = 0; i < FH_COUNT(bindings); i++) {
        active[bindings[i].action] |= controls->held >> i & 1;
    }
    fh_input input = {
        .move = fh_unit(fh_vec((float)(active[FH_ACTION_RIGHT] - active[FH_ACTION_LEFT]), 0,
                               (float)(active[FH_ACTION_DOWN] - active[FH_ACTION_UP]))),
        .gamepad = controls->uses_gamepad,
        .crouch = active[FH_ACTION_CROUCH] && !floats,
        .jump = controls->pressed[FH_ACTION_JUMP],
        .dash = controls->pressed[FH_ACTION_DASH]};
    if (controls->uses_gamepad && fh_is_zero(input.move)) {
        input.move = stick(controls, SDL_CONTROLLER_AXIS_LEFTX);
    }
    if (floats) {
        input.move.y = (float)(active[FH_ACTION_JUMP] - active[FH_ACTION_CROUCH]);
        input.move = fh_limit(input.move, 1);
    }
    memset(controls->pressed, 0, sizeof controls->pressed);
    return input;
}

fh_vec3 fh_controls_look(const fh_controls *controls) {
    return stick(controls, SDL_CONTROLLER_AXIS_RIGHTX);
}

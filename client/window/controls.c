#include "client/window/controls.h"

#include <stdlib.h>
#include <string.h>

/* Of a stick's travel. Worn sticks rest off centre, and do not reach their corners. */
static const float dead_zone = 0.2F, full_tilt = 0.95F;
/* A trigger goes down and up at different places, so that an unsteady finger presses once. */
static const float trigger_down = 0.5F, trigger_up = 0.3F;

/* As a button's code. */
enum { RIGHT_TRIGGER = FH_KEY_TRIGGERS + 1 - FH_KEY_PAD };

/* Use has two keys and two buttons, since games bind the first of each so often. */
static const struct {
    bool is_button;
    int code;
    fh_key_role role;
} bindings[] = {
    {false, SDL_SCANCODE_W, FH_ROLE_UP},
    {false, SDL_SCANCODE_UP, FH_ROLE_UP},
    {false, SDL_SCANCODE_S, FH_ROLE_DOWN},
    {false, SDL_SCANCODE_DOWN, FH_ROLE_DOWN},
    {false, SDL_SCANCODE_A, FH_ROLE_LEFT},
    {false, SDL_SCANCODE_LEFT, FH_ROLE_LEFT},
    {false, SDL_SCANCODE_D, FH_ROLE_RIGHT},
    {false, SDL_SCANCODE_RIGHT, FH_ROLE_RIGHT},
    {false, SDL_SCANCODE_SPACE, FH_ROLE_JUMP},
    {false, SDL_SCANCODE_LSHIFT, FH_ROLE_DASH},
    {false, SDL_SCANCODE_RSHIFT, FH_ROLE_DASH},
    {false, SDL_SCANCODE_C, FH_ROLE_CROUCH},
    {false, SDL_SCANCODE_LCTRL, FH_ROLE_CROUCH},
    {false, SDL_SCANCODE_R, FH_ROLE_USE},
    {false, SDL_SCANCODE_X, FH_ROLE_USE},
    {true, SDL_CONTROLLER_BUTTON_DPAD_UP, FH_ROLE_UP},
    {true, SDL_CONTROLLER_BUTTON_DPAD_DOWN, FH_ROLE_DOWN},
    {true, SDL_CONTROLLER_BUTTON_DPAD_LEFT, FH_ROLE_LEFT},
    {true, SDL_CONTROLLER_BUTTON_DPAD_RIGHT, FH_ROLE_RIGHT},
    {true, SDL_CONTROLLER_BUTTON_A, FH_ROLE_JUMP},
    {true, SDL_CONTROLLER_BUTTON_X, FH_ROLE_DASH},
    {true, SDL_CONTROLLER_BUTTON_B, FH_ROLE_CROUCH},
    {true, RIGHT_TRIGGER, FH_ROLE_USE},
    {true, SDL_CONTROLLER_BUTTON_RIGHTSTICK, FH_ROLE_USE},
};

static void release_gamepad(fh_controls *controls) {
    memset(controls->axes, 0, sizeof controls->axes);
    memset(controls->is_pulled, 0, sizeof controls->is_pulled);
    fh_game_keys_release(&controls->game, FH_KEY_TRIGGERS);
    for (int i = 0; i < FH_COUNT(bindings); i++) {
        controls->held &= bindings[i].is_button ? ~(1U << i) : ~0U;
    }
}

void fh_controls_release(fh_controls *controls) {
    release_gamepad(controls);
    controls->held = 0;
    memset(controls->pressed, 0, sizeof controls->pressed);
    fh_game_keys_release(&controls->game, 0);
}

/* ---- A game's keys ---- */

/* -1 for an event that is none. */
static int key_of(const SDL_Event *event) {
    switch (event->type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        return (int)event->key.keysym.scancode;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        return event->button.button <= SDL_BUTTON_X2
                   ? FH_KEY_MOUSE + event->button.button - SDL_BUTTON_LEFT
                   : -1;
    case SDL_MOUSEWHEEL:
        if (event->wheel.y == 0) {
            return -1;
        }
        return event->wheel.y > 0 ? FH_KEY_WHEEL_UP : FH_KEY_WHEEL_DOWN;
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP:
        return FH_KEY_PAD + event->cbutton.button;
    default:
        return -1;
    }
}

bool fh_controls_game_takes(const fh_controls *controls, const SDL_Event *event) {
    const fh_game_keys *game = &controls->game;
    int alt = (fh_game_keys_has(game, SDL_SCANCODE_LALT) ? 0 : KMOD_LALT) |
              (fh_game_keys_has(game, SDL_SCANCODE_RALT) ? 0 : KMOD_RALT);
    return fh_game_keys_has(game, key_of(event)) &&
           !(event->type == SDL_KEYDOWN && event->key.keysym.mod & alt);
}

static void turn_wheel(fh_controls *controls, const SDL_Event *event) {
    for (int i = 0; i < abs(event->wheel.y); i++) {
        fh_game_keys_press(&controls->game, key_of(event), true);
        fh_game_keys_press(&controls->game, key_of(event), false);
    }
}

/* ---- The stock keys, and the sticks ---- */

static void press(fh_controls *controls, bool is_button, int code, bool is_down) {
    for (int i = 0; i < FH_COUNT(bindings); i++) {
        if (bindings[i].is_button == is_button && bindings[i].code == code) {
            controls->held = (controls->held & ~(1U << i)) | (uint32_t)is_down << i;
            controls->pressed[bindings[i].role] |= is_down;
            controls->uses_gamepad = is_down ? is_button : controls->uses_gamepad;
        }
    }
}

/* A key that goes up is let go of by both, since Alt may have come or gone meanwhile. */
static void press_either(fh_controls *controls, const SDL_Event *event, bool is_down) {
    int key = key_of(event);
    bool is_games = fh_controls_game_takes(controls, event), is_button = key >= FH_KEY_PAD;
    if (is_games || !is_down) {
        fh_game_keys_press(&controls->game, key, is_down);
    }
    if (!is_games || !is_down) {
        press(controls, is_button, is_button ? key - FH_KEY_PAD : key, is_down);
    }
}

static void pull_trigger(fh_controls *controls, const SDL_ControllerAxisEvent *event) {
    int side = event->axis - SDL_CONTROLLER_AXIS_TRIGGERLEFT, key = FH_KEY_TRIGGERS + side;
    bool was_pulled = controls->is_pulled[side];
    bool is_pulled = controls->is_pulled[side] =
        (float)event->value / SDL_JOYSTICK_AXIS_MAX > (was_pulled ? trigger_up : trigger_down);
    fh_game_keys_press(&controls->game, key, is_pulled);
    if (is_pulled != was_pulled && !fh_game_keys_has(&controls->game, key)) {
        press(controls, true, key - FH_KEY_PAD, is_pulled);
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
    } else if ((event->axis == SDL_CONTROLLER_AXIS_TRIGGERLEFT ||
                event->axis == SDL_CONTROLLER_AXIS_TRIGGERRIGHT) &&
               listens_to(controls, event->which, value > trigger_down)) {
        pull_trigger(controls, event);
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
            press_either(controls, event, event->type == SDL_KEYDOWN);
        }
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        press_either(controls, event, event->type == SDL_MOUSEBUTTONDOWN);
        break;
    case SDL_MOUSEWHEEL:
        turn_wheel(controls, event);
        break;
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP:
        if (listens_to(controls, event->cbutton.which, event->cbutton.state == SDL_PRESSED)) {
            press_either(controls, event, event->cbutton.state == SDL_PRESSED);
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

static fh_vec3 direction_of(const bool active[FH_ROLE_COUNT]) {
    return fh_unit(fh_vec((float)(active[FH_ROLE_RIGHT] - active[FH_ROLE_LEFT]), 0,
                          (float)(active[FH_ROLE_DOWN] - active[FH_ROLE_UP])));
}

fh_input fh_controls_take(fh_controls *controls, bool floats) {
    bool active[FH_ROLE_COUNT];
    memcpy(active, controls->pressed, sizeof active);
    for (int i = 0; i < FH_COUNT(bindings); i++) {
        active[bindings[i].role] |= controls->held >> i & 1;
    }
    fh_input input = {.move = direction_of(active),
                      .gamepad = controls->uses_gamepad,
                      .crouch = active[FH_ROLE_CROUCH],
                      .jump = controls->pressed[FH_ROLE_JUMP],
                      .dash = controls->pressed[FH_ROLE_DASH],
                      .use = controls->pressed[FH_ROLE_USE]};
    fh_game_keys_take(&controls->game, &input, controls->game_inputs);
    if (controls->uses_gamepad && fh_is_zero(input.move)) {
        input.move = stick(controls, SDL_CONTROLLER_AXIS_LEFTX);
    }
    if (floats) {
        bool rises = active[FH_ROLE_JUMP] || input.jump ||
                     fh_game_keys_hold(&controls->game, offsetof(fh_input, jump));
        input.move.y = (float)(rises - input.crouch);
        input.crouch = false;
        input.move = fh_limit(input.move, 1);
    }
    memset(controls->pressed, 0, sizeof controls->pressed);
    return input;
}

fh_vec3 fh_controls_flight(const fh_controls *controls) {
    bool held[FH_ROLE_COUNT] = {false};
    for (int i = 0; i < FH_COUNT(bindings); i++) {
        bool is_arrow =
            bindings[i].code >= SDL_SCANCODE_RIGHT && bindings[i].code <= SDL_SCANCODE_UP;
        held[bindings[i].role] |= controls->held >> i & 1 && !is_arrow;
    }
    fh_vec3 move = direction_of(held);
    move = fh_is_zero(move) ? stick(controls, SDL_CONTROLLER_AXIS_LEFTX) : move;
    return fh_scale(move, held[FH_ROLE_DASH] ? 4 : 1);
}

fh_vec3 fh_controls_look(const fh_controls *controls) {
    return stick(controls, SDL_CONTROLLER_AXIS_RIGHTX);
}

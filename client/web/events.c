/* The page's events, as the SDL events that the window knows. */
#include "client/web/main.h"
#include "client/web/page.h"
#include "shared/schema/bindings.h"

void fh_web_key(int key, bool is_down, bool is_repeat, int modifiers) {
    fh_web_handle(
        (SDL_Event){.key = {.type = is_down ? SDL_KEYDOWN : SDL_KEYUP,
                            .repeat = is_repeat,
                            .keysym = {.scancode = (SDL_Scancode)key, .mod = (Uint16)modifiers}}});
}

void fh_web_mouse_button(int button, bool is_down, int x, int y) {
    fh_web_handle((SDL_Event){.button = {.type = is_down ? SDL_MOUSEBUTTONDOWN : SDL_MOUSEBUTTONUP,
                                         .button = (Uint8)(SDL_BUTTON_LEFT + button),
                                         .x = x,
                                         .y = y}});
}

/* A page has the right button's bit before the middle one's. */
void fh_web_mouse_move(int x, int y, int right, int down, int buttons) {
    Uint32 state = (buttons & 1 ? SDL_BUTTON_LMASK : 0U) | (buttons & 2 ? SDL_BUTTON_RMASK : 0U);
    fh_web_handle((SDL_Event){
        .motion = {SDL_MOUSEMOTION, .state = state, .x = x, .y = y, .xrel = right, .yrel = down}});
}

void fh_web_wheel(int steps) {
    fh_web_handle((SDL_Event){.wheel = {SDL_MOUSEWHEEL, .y = steps}});
}

void fh_web_pad_button(int pad, int button, bool is_down) {
    fh_web_handle(
        (SDL_Event){.cbutton = {.type = is_down ? SDL_CONTROLLERBUTTONDOWN : SDL_CONTROLLERBUTTONUP,
                                .which = pad,
                                .button = (Uint8)button,
                                .state = is_down ? SDL_PRESSED : SDL_RELEASED}});
}

void fh_web_pad_axis(int pad, int axis, float tilt) {
    Sint16 value = (Sint16)(SDL_clamp(tilt, -1, 1) * SDL_JOYSTICK_AXIS_MAX);
    fh_web_handle((SDL_Event){
        .caxis = {SDL_CONTROLLERAXISMOTION, .which = pad, .axis = (Uint8)axis, .value = value}});
}

void fh_web_pad_removed(int pad) {
    fh_web_handle((SDL_Event){.cdevice = {SDL_CONTROLLERDEVICEREMOVED, .which = pad}});
}

void fh_web_focus_lost(void) {
    fh_web_handle((SDL_Event){.window = {SDL_WINDOWEVENT, .event = SDL_WINDOWEVENT_FOCUS_LOST}});
}

void fh_web_touch_button(int pad, int key, bool is_down) {
    if (key >= FH_KEY_PAD) {
        fh_web_pad_button(pad, key - FH_KEY_PAD, is_down);
    } else if (key >= FH_KEY_TRIGGERS) {
        fh_web_pad_axis(pad, SDL_CONTROLLER_AXIS_TRIGGERLEFT + key - FH_KEY_TRIGGERS, is_down);
    } else if (key >= FH_KEY_WHEEL_UP) {
        fh_web_wheel(key == FH_KEY_WHEEL_UP ? is_down : -is_down);
    } else if (key >= FH_KEY_MOUSE) {
        fh_web_mouse_button(key - FH_KEY_MOUSE, is_down, 0, 0);
    } else {
        fh_web_key(key, is_down, false, 0);
    }
}

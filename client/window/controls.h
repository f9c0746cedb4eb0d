/* From keys and gamepads to a pawn's input. Keys are known by position, so WASD is the same four
 * keys on every layout. */
#ifndef FH_WINDOW_CONTROLS_H
#define FH_WINDOW_CONTROLS_H

#include "client/window/game_keys.h"

#define SDL_MAIN_HANDLED
#include <SDL.h>
#include <foothold/pawn.h>

typedef enum fh_key_role {
    FH_ROLE_UP,
    FH_ROLE_DOWN,
    FH_ROLE_LEFT,
    FH_ROLE_RIGHT,
    FH_ROLE_JUMP,
    FH_ROLE_DASH,
    FH_ROLE_CROUCH,
    FH_ROLE_USE,
    FH_ROLE_COUNT
} fh_key_role;

/* Start from zero, and bind the keys of a game if there is one. */
typedef struct fh_controls {
    uint32_t held;               /* a bit for each key and button that is bound */
    bool pressed[FH_ROLE_COUNT]; /* since the last fh_controls_take */
    bool uses_gamepad;           /* it was the last device used */
    SDL_JoystickID gamepad;      /* the last one used */
    float axes[SDL_CONTROLLER_AXIS_MAX];
    bool is_pulled[2]; /* each trigger */
    fh_game_keys game;
    fh_input_sink game_inputs; /* where its blocks go */
} fh_controls;

/* Also opens gamepads as they are plugged in, and lets go of everything when the focus is lost. */
void fh_controls_handle(fh_controls *controls, const SDL_Event *event);
void fh_controls_release(fh_controls *controls);
/* Whether the event is a key, a button or the wheel that the game has taken from the window. With
 * Alt, unless that is the game's too, a key is the window's again. */
bool fh_controls_game_takes(const fh_controls *controls, const SDL_Event *event);
/* All but the view. A key that went down and up again since the last call counts as held. A pawn
 * that `floats` rises on jump and sinks on crouch. The game's blocks go to `game_inputs`. */
fh_input fh_controls_take(fh_controls *controls, bool floats);
/* For a replay's free camera, with -Z ahead. Dash makes it faster. The arrows are left to seek. */
fh_vec3 fh_controls_flight(const fh_controls *controls);
/* The right stick, with x to the right and z down. */
fh_vec3 fh_controls_look(const fh_controls *controls);

#endif

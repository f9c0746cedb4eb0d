/* From keys and gamepads to a pawn's input. Keys are known by position, so WASD is the same four
 * keys on every layout. */
#ifndef FH_WINDOW_CONTROLS_H
#define FH_WINDOW_CONTROLS_H

#define SDL_MAIN_HANDLED
#include <SDL.h>
#include <foothold/pawn.h>

typedef enum fh_action {
    FH_ACTION_UP,
    FH_ACTION_DOWN,
    FH_ACTION_LEFT,
    FH_ACTION_RIGHT,
    FH_ACTION_JUMP,
    FH_ACTION_DASH,
    FH_ACTION_CROUCH,
    FH_ACTION_COUNT
} fh_action;

/* Start from zero. */
typedef struct fh_controls {
    uint32_t held;                 /* a bit for each key and button that is bound */
    bool pressed[FH_ACTION_COUNT]; /* since the last fh_controls_take */
    bool uses_gamepad;             /* it was the last device used */
    SDL_JoystickID gamepad;        /* the last one used */
    float axes[SDL_CONTROLLER_AXIS_MAX];
} fh_controls;

/* Also opens gamepads as they are plugged in, and lets go of everything when the focus is lost. */
void fh_controls_handle(fh_controls *controls, const SDL_Event *event);
void fh_controls_release(fh_controls *controls);
/* All but the view. A key that went down and up again since the last call counts as held. A pawn
 * that `floats` rises on jump and sinks on crouch. */
fh_input fh_controls_take(fh_controls *controls, bool floats);
/* The right stick, with x to the right and z down. */
fh_vec3 fh_controls_look(const fh_controls *controls);

#endif

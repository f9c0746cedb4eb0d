/* How rigid bodies look: their shapes, with a vehicle's wheels or rotors and its lights. One whose
 * property "visible" is false is left for the game to draw. */
#ifndef FH_WINDOW_BODY_SHAPES_H
#define FH_WINDOW_BODY_SHAPES_H

#include "client/window/camera.h"
#include "client/window/game_drawing.h"

#include <foothold/physics.h>

/* How far each wheel has turned, in degrees. The simulation knows only how fast. Start from zero.
 */
typedef struct fh_wheel_angles {
    float of_body[FH_MAX_BODIES + 1][FH_MAX_WHEELS];
} fh_wheel_angles;

/* Into a drawing that has begun. */
void fh_draw_bodies(fh_game_drawing *drawing, const fh_camera *camera, fh_wheel_angles *angles);

#endif

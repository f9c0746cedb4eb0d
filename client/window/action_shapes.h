/* How a player sees the volumes that act: ladders, pads, teleporters, checkpoints and deadly
 * places. One that opens a door is not shown, and nor is one whose property "visible" is false. */
#ifndef FH_WINDOW_ACTION_SHAPES_H
#define FH_WINDOW_ACTION_SHAPES_H

#include <foothold/window.h>

void fh_draw_actions(const fh_frame *frame);

#endif

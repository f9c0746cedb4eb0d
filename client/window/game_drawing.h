/* What a game has added to the world of one frame, and how it wants the pawns to look. */
#ifndef FH_WINDOW_GAME_DRAWING_H
#define FH_WINDOW_GAME_DRAWING_H

#include "shared/base/arena.h"
#include "shared/base/limits.h"

#include <foothold/window.h>

typedef struct fh_colored_shape {
    fh_region shape;
    uint32_t color;
    float distance; /* from the eye */
    bool is_cylinder;
} fh_colored_shape;

/* Start from zero. */
typedef struct fh_game_drawing {
    const fh_frame *frame; /* between the two calls below */
    /* Of fh_colored_shape: in the end, the opaque ones and then the others from far to near. */
    fh_list shapes;
    int opaque_count;
    uint32_t pawn_colors[FH_MAX_PAWNS]; /* in the frame's order; 0 leaves a pawn out */
    fh_list taken_objects;              /* of fh_object_id */
} fh_game_drawing;

void fh_game_drawing_begin(fh_game_drawing *drawing, const fh_frame *frame);
void fh_game_drawing_add_shape(fh_game_drawing *drawing, const fh_region *shape, uint32_t color);
/* It fills the shape's box, about its Y axis. The shape has no radius. */
void fh_game_drawing_add_cylinder(fh_game_drawing *drawing, const fh_region *shape, uint32_t color);
void fh_game_drawing_color_pawn(fh_game_drawing *drawing, fh_pawn_id pawn, uint32_t color);
void fh_game_drawing_take_object(fh_game_drawing *drawing, fh_object_id object);
/* Draws, through the frame, a labelled shape for each object that the game has not taken. */
void fh_game_drawing_finish(fh_game_drawing *drawing);
void fh_game_drawing_free(fh_game_drawing *drawing);

#endif

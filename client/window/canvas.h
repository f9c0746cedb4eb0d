/* Text and panels on top of the world. Lengths are in units that grow with the window, which is
 * about 1280 by 720 of them, from the top left. Colours are 0xRRGGBBAA. */
#ifndef FH_WINDOW_CANVAS_H
#define FH_WINDOW_CANVAS_H

#include "client/window/display.h"
#include "client/window/font.h"
#include "client/window/mesh.h"
#include "client/window/shaders.h"
#include "shared/debug/draw.h"

#define FH_PANEL_COLOR 0x141A24DCU
#define FH_ACCENT_COLOR 0xFF8A45FFU
#define FH_WELL_COLOR 0xFFFFFF14U
#define FH_MARGIN 12.0F

typedef struct fh_area {
    float x, y, width, height;
} fh_area;

typedef struct fh_text_style {
    float size;
    uint32_t color;
    fh_align align;
    float most_width; /* longer text ends in an ellipsis; 0 has no limit */
} fh_text_style;

/* Start from zero, with a font. */
typedef struct fh_canvas {
    fh_font *font;
    fh_gpu_mesh mesh;
    float pixels_a_unit, points_a_unit;
    float width, height;
} fh_canvas;

void fh_canvas_begin(fh_canvas *canvas, const fh_display *display);
void fh_canvas_finish(fh_canvas *canvas, const fh_shader *shader);

void fh_canvas_box(fh_canvas *canvas, fh_area area, float corner_radius, uint32_t color);
float fh_canvas_text_width(fh_canvas *canvas, float size, const char *text);
/* `y` is the middle of the line. Returns the width. */
float fh_canvas_text(fh_canvas *canvas, float x, float y, fh_text_style style, const char *text);
/* Broken at spaces to `style.most_width`, from the top at `y`. Returns the height. A colour of 0
 * only measures. */
float fh_canvas_paragraph(fh_canvas *canvas, float x, float y, fh_text_style style,
                          const char *text);
/* Text on a small dark plate. Returns the plate's width. */
float fh_canvas_tag(fh_canvas *canvas, float x, float y, fh_text_style style, const char *text);
void fh_canvas_bar(fh_canvas *canvas, fh_area area, float share, uint32_t color);

/* For a mouse position as SDL gives it. */
bool fh_canvas_hits(const fh_canvas *canvas, fh_area area, int x, int y);

#endif

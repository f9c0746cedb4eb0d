/* The facts and plots of one overlay, gathered and then laid out. */
#ifndef FH_WINDOW_PANEL_H
#define FH_WINDOW_PANEL_H

#include "client/window/canvas.h"

#define FH_PANEL_WIDTH 292.0F
#define FH_PANELS_TOP 48.0F /* under the status line */

enum { FH_PANEL_ROWS = 16, FH_PANEL_SAMPLES = 100 };

typedef struct fh_panel_row {
    char name[32], value[160];
    uint32_t color;
    float heights[FH_PANEL_SAMPLES]; /* of a plot, from 0 to 1 */
    int sample_count;
    float top;
} fh_panel_row;

/* Start from zero, with a title. */
typedef struct fh_panel {
    const char *title;
    fh_panel_row rows[FH_PANEL_ROWS];
    int row_count;
} fh_panel;

/* Rows past the limit are dropped. */
void fh_panel_add_fact(fh_panel *panel, const char *name, const char *value, uint32_t color);
void fh_panel_add_plot(fh_panel *panel, const fh_debug_plot *plot);
/* From its top left corner. Returns its height. */
float fh_panel_draw(const fh_panel *panel, fh_canvas *canvas, float x, float y);

#endif

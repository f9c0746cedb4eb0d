#include "client/window/panel.h"

#include <stdio.h>

static const float padding = 10, title_height = 22, name_width = 92, text_size = 12,
                   plot_height = 24;

static fh_panel_row *add_row(fh_panel *panel, const char *name, const char *value, uint32_t color) {
    if (panel->row_count == FH_PANEL_ROWS) {
        return NULL;
    }
    fh_panel_row *row = &panel->rows[panel->row_count++];
    *row = (fh_panel_row){.color = color};
    (void)snprintf(row->name, sizeof row->name, "%s", name);
    (void)snprintf(row->value, sizeof row->value, "%s", value);
    return row;
}

void fh_panel_add_fact(fh_panel *panel, const char *name, const char *value, uint32_t color) {
    (void)add_row(panel, name, value, color);
}

void fh_panel_add_plot(fh_panel *panel, const fh_debug_plot *plot) {
    fh_panel_row *row = add_row(panel, plot->name, plot->reading, plot->color);
    if (row) {
        row->top = plot->top;
        row->sample_count = SDL_min(plot->count, FH_PANEL_SAMPLES);
        for (int i = 0; i < row->sample_count; i++) {
            row->heights[i] = plot->samples[plot->count - row->sample_count + i] / plot->top;
        }
    }
}

static void draw_plot(const fh_panel_row *row, fh_canvas *canvas, fh_area area) {
    fh_canvas_box(canvas, area, 0, FH_WELL_COLOR);
    float width = area.width / (float)row->sample_count;
    for (int i = 0; i < row->sample_count; i++) {
        float height = row->heights[i] * area.height;
        fh_area bar = {area.x + width * (float)i, area.y + area.height - height, width, height};
        fh_canvas_box(canvas, bar, 0, fh_faded(row->color, 0.3F));
        bar.height = fh_min(height, 1.5F);
        fh_canvas_box(canvas, bar, 0, row->color);
    }
    char top[24];
    (void)snprintf(top, sizeof top, "%g", (double)row->top);
    (void)fh_canvas_text(canvas, area.x + 3, area.y + 6, (fh_text_style){9, 0xC5CDD9FF}, top);
}

/* Returns its height. */
static float lay_out_row(const fh_panel_row *row, fh_canvas *canvas, float x, float y, bool draws) {
    float width = FH_PANEL_WIDTH - 2 * padding - name_width, line = 1.4F * text_size;
    fh_text_style name = {text_size, draws ? FH_GREY : 0, .most_width = name_width - 2};
    fh_text_style value = {text_size, draws ? row->color : 0, .most_width = width};
    if (row->sample_count == 0) {
        (void)fh_canvas_text(canvas, x, y + line / 2, name, row->name);
        return fh_max(fh_canvas_paragraph(canvas, x + name_width, y, value, row->value), line);
    }
    if (draws) {
        (void)fh_canvas_text(canvas, x, y + 6, name, row->name);
        (void)fh_canvas_text(canvas, x, y + 20, value, row->value);
        draw_plot(row, canvas, (fh_area){x + name_width, y + 1, width, plot_height + 2});
    }
    return plot_height + 9;
}

float fh_panel_draw(const fh_panel *panel, fh_canvas *canvas, float x, float y) {
    float height = 2 * padding + title_height - 4;
    for (int i = 0; i < panel->row_count; i++) {
        height += lay_out_row(&panel->rows[i], canvas, 0, 0, false);
    }
    fh_canvas_box(canvas, (fh_area){x, y, FH_PANEL_WIDTH, height}, 8, FH_PANEL_COLOR);
    (void)fh_canvas_text(canvas, x + padding, y + padding + 6, (fh_text_style){14, FH_WHITE},
                         panel->title);
    y += padding + title_height - 2;
    for (int i = 0; i < panel->row_count; i++) {
        y += lay_out_row(&panel->rows[i], canvas, x + padding, y, true);
    }
    return height;
}

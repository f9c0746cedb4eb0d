#include "client/window/canvas.h"

#include <stdio.h>
#include <string.h>

enum { CORNER_STEPS = 4, LINE_BYTES = 256 };

static const char ellipsis[] = "…";

void fh_canvas_begin(fh_canvas *canvas, const fh_display *display) {
    float fit = fh_min((float)display->width / 1280, (float)display->height / 720);
    /* Text stays legible on a small, dense screen. */
    float least = 0.75F * fh_clamp(display->pixels_a_point, 1, 4);
    /* In steps, so that resizing does not ask for glyphs of every size. */
    canvas->pixels_a_unit = fh_clamp(floorf(fit * 8) / 8, least, 4);
    canvas->points_a_unit = canvas->pixels_a_unit / display->pixels_a_point;
    canvas->width = (float)display->width / canvas->pixels_a_unit;
    canvas->height = (float)display->height / canvas->pixels_a_unit;
    fh_font_tidy(canvas->font);
}

void fh_canvas_finish(fh_canvas *canvas, const fh_shader *shader) {
    gl.Disable(GL_DEPTH_TEST);
    gl.Enable(GL_BLEND);
    gl.UseProgram(shader->program);
    gl.BindTexture(GL_TEXTURE_2D, fh_font_atlas(canvas->font));
    fh_gpu_mesh_upload(&canvas->mesh, GL_STREAM_DRAW);
    fh_gpu_mesh_draw(&canvas->mesh, GL_TRIANGLES, 0, canvas->mesh.uploaded);
}

static fh_vertex vertex(const fh_canvas *canvas, float x, float y, int texel_x, int texel_y,
                        uint32_t color) {
    return fh_vertex_at(fh_vec(2 * x / canvas->width - 1, 1 - 2 * y / canvas->height, 0),
                        fh_vec((float)texel_x, (float)texel_y, 0), color);
}

void fh_canvas_box(fh_canvas *canvas, fh_area area, float corner_radius, uint32_t color) {
    float radius = fh_min(corner_radius, fh_min(area.width, area.height) / 2);
    int steps = radius > 0 ? CORNER_STEPS : 0;
    fh_vertex fan[3];
    for (int i = 0; i < 4 * (steps + 1); i++) {
        int corner = i / (steps + 1);
        float angle = 90 * ((float)corner + (float)(i % (steps + 1)) / CORNER_STEPS);
        float x = corner % 3 == 0 ? area.x + area.width - radius : area.x + radius;
        float y = corner < 2 ? area.y + area.height - radius : area.y + radius;
        fan[SDL_min(i, 2)] =
            vertex(canvas, x + radius * fh_cos(angle), y + radius * fh_sin(angle), 0, 0, color);
        if (i >= 2) {
            fh_gpu_mesh_add(&canvas->mesh, fan, 3);
            fan[1] = fan[2];
        }
    }
}

static int pixels_of(const fh_canvas *canvas, float units) {
    return (int)roundf(units * canvas->pixels_a_unit);
}

/* How many bytes of the text fit `room`, and their width. */
static size_t measure(fh_canvas *canvas, float size, const char *text, float room, float *width) {
    const char *fitted = text;
    *width = 0;
    for (const char *at = text; *at; fitted = at) {
        int advance = fh_font_next(canvas->font, &at, pixels_of(canvas, size)).advance;
        if (*width + (float)advance / canvas->pixels_a_unit > room || at - text > LINE_BYTES - 8) {
            break;
        }
        *width += (float)advance / canvas->pixels_a_unit;
    }
    return (size_t)(fitted - text);
}

float fh_canvas_text_width(fh_canvas *canvas, float size, const char *text) {
    float width = 0;
    (void)measure(canvas, size, text, INFINITY, &width);
    return width;
}

static void put_glyph(fh_canvas *canvas, fh_glyph glyph, int pen_x, int pen_y, uint32_t color) {
    fh_vertex corners[4];
    for (int i = 0; i < 4; i++) {
        int across = i % 3 == 0 ? 0 : glyph.width, down = i < 2 ? 0 : glyph.height;
        corners[i] = vertex(canvas, (float)(pen_x + glyph.left + across) / canvas->pixels_a_unit,
                            (float)(pen_y - glyph.top + down) / canvas->pixels_a_unit,
                            glyph.atlas_x + across, glyph.atlas_y + down, color);
    }
    fh_gpu_mesh_add_quad(&canvas->mesh, corners);
}

float fh_canvas_text(fh_canvas *canvas, float x, float y, fh_text_style style, const char *text) {
    char shortened[LINE_BYTES];
    float width = fh_canvas_text_width(canvas, style.size, text);
    if (style.most_width > 0 && width > style.most_width) {
        size_t length = measure(canvas, style.size, text, style.most_width - style.size, &width);
        (void)snprintf(shortened, sizeof shortened, "%.*s%s", (int)length, text, ellipsis);
        text = shortened;
        width += style.size;
    }
    int pen_x = pixels_of(canvas, x - width * (float)style.align / 2);
    int pen_y = pixels_of(canvas, y + 0.35F * style.size);
    while (*text && style.color) {
        fh_glyph glyph = fh_font_next(canvas->font, &text, pixels_of(canvas, style.size));
        put_glyph(canvas, glyph, pen_x, pen_y, style.color);
        pen_x += glyph.advance;
    }
    return width;
}

float fh_canvas_paragraph(fh_canvas *canvas, float x, float y, fh_text_style style,
                          const char *text) {
    float line_height = 1.4F * style.size, height = 0;
    while (*text) {
        float width = 0;
        size_t length = measure(canvas, style.size, text, style.most_width, &width);
        size_t space = length;
        while (text[length] && space > 0 && text[space] != ' ') {
            space--;
        }
        length = SDL_max(space > 0 ? space : length, 1);
        char line[LINE_BYTES];
        (void)snprintf(line, sizeof line, "%.*s", (int)length, text);
        (void)fh_canvas_text(canvas, x, y + height + line_height / 2, style, line);
        text += length + strspn(text + length, " ");
        height += line_height;
    }
    return height;
}

float fh_canvas_tag(fh_canvas *canvas, float x, float y, fh_text_style style, const char *text) {
    fh_text_style unseen = {style.size, .most_width = style.most_width};
    float width = fh_canvas_text(canvas, x, y, unseen, text) + style.size;
    float height = 1.6F * style.size, opacity = (float)(style.color & 0xFF) / 255;
    x -= width * (float)style.align / 2;
    fh_canvas_box(canvas, (fh_area){x, y - height / 2, width, height}, 5,
                  fh_faded(FH_PANEL_COLOR, 0.78F * opacity));
    style.align = FH_ALIGN_LEFT;
    (void)fh_canvas_text(canvas, x + style.size / 2, y, style, text);
    return width;
}

void fh_canvas_bar(fh_canvas *canvas, fh_area area, float share, uint32_t color) {
    fh_canvas_box(canvas, area, area.height / 2, 0x3A4556E6);
    area.width *= fh_clamp(share, 0, 1);
    fh_canvas_box(canvas, area, area.height / 2, color);
}

bool fh_canvas_hits(const fh_canvas *canvas, fh_area area, int x, int y) {
    float across = (float)x / canvas->points_a_unit - area.x;
    float down = (float)y / canvas->points_a_unit - area.y;
    return across >= 0 && across <= area.width && down >= 0 && down <= area.height;
}

/* Calls a game's `draw`, and sends each of its calls to the part of the window that shows it. */
#include "client/source/online.h"
#include "client/window/action_shapes.h"
#include "client/window/app.h"

/* No window is this many units wide, and a glyph must fit the font's atlas. */
static const float furthest_place = 1e5F, smallest_text = 4, largest_text = 200;

static void line(void *user, fh_point from, fh_point to, uint32_t color) {
    fh_sketch *sketch = &((fh_app *)user)->sketch;
    fh_sketch_line(sketch, &sketch->surface, from, to, 1, color);
}

static void triangle(void *user, const fh_point corners[3], uint32_t color) {
    fh_sketch *sketch = &((fh_app *)user)->sketch;
    fh_sketch_triangle(sketch, &sketch->surface, corners, color);
}

static void label(void *user, fh_point at, const char *text, uint32_t color) {
    fh_label_draw_in_sight(user, at, (fh_text_style){12, color}, text);
}

static void fact(void *user, const char *name, const char *value, uint32_t color) {
    fh_panel_add_fact(&((fh_app *)user)->game_panel, name, value, color);
}

static void plot(void *user, const fh_debug_plot *plotted) {
    fh_panel_add_plot(&((fh_app *)user)->game_panel, plotted);
}

static void shape(void *user, const fh_region *drawn, uint32_t color) {
    fh_app *app = user;
    if (!fh_camera_cuts_away(&app->camera, drawn->centre)) {
        fh_game_drawing_add_shape(&app->drawing, drawn, color);
    }
}

static bool is_a_place(float x, float y) {
    return fabsf(x) < furthest_place && fabsf(y) < furthest_place;
}

static void rectangle(void *user, float x, float y, float width, float height, uint32_t color) {
    if (is_a_place(x, y) && is_a_place(width, height) && width > 0 && height > 0) {
        fh_canvas_box(&((fh_app *)user)->canvas, (fh_area){x, y, width, height}, 0, color);
    }
}

static void text(void *user, float x, float y, float size, fh_align align, const char *words,
                 uint32_t color) {
    if (is_a_place(x, y) && size > 0 && (unsigned)align <= FH_ALIGN_RIGHT) {
        fh_canvas *canvas = &((fh_app *)user)->canvas;
        fh_text_style style = {fh_clamp(size, smallest_text, largest_text), 0, align};
        /* Light text has a shadow, so that it can be read on a light floor. Green decides that. */
        if ((color >> 16 & 0xFF) >= 0x80) {
            float offset = fh_max(style.size / 16, 1);
            style.color = (color & 0xFF) * 2 / 3;
            (void)fh_canvas_text(canvas, x + offset, y + offset, style, words);
        }
        style.color = color;
        (void)fh_canvas_text(canvas, x, y, style, words);
    }
}

static void pawn_color(void *user, fh_pawn_id pawn, uint32_t color) {
    fh_game_drawing_color_pawn(&((fh_app *)user)->drawing, pawn, color);
}

static void hide_object(void *user, const fh_object *object) {
    fh_game_drawing_take_object(&((fh_app *)user)->drawing, object->id);
}

void fh_game_frame_draw(fh_app *app, double seconds) {
    fh_session_source *source = app->source;
    const fh_online *online = fh_source_online(source);
    const fh_debug_draw draw = {line,  triangle,  label, fact,       plot,       app,
                                shape, rectangle, text,  pawn_color, hide_object};
    fh_frame frame = {.size = sizeof frame,
                      .client = online ? online->client : NULL,
                      .world = source->world,
                      .pawns = source->pawns,
                      .pawn_count = source->pawn_count,
                      .followed = fh_source_followed(source),
                      .objects = app->objects,
                      .seconds = seconds,
                      .elapsed = (float)fmax(seconds - app->game_drawn_at, 0),
                      .width = app->canvas.width,
                      .height = app->canvas.height,
                      .camera = app->camera.kind,
                      .eye = app->camera.eye,
                      .forward = app->camera.forward,
                      .draw = &draw};
    app->game_drawn_at = seconds;
    app->game_panel = (fh_panel){source->game ? source->game->name : ""};
    if (frame.followed && source->kind->objects) {
        frame.object_count = source->kind->objects(source, app->objects, FH_MAX_OBJECTS);
    }
    fh_game_drawing_begin(&app->drawing, &frame);
    fh_draw_actions(&frame);
    fh_draw_bodies(&app->drawing, &app->camera, &app->wheel_angles);
    /* A game may count on there being a pawn to follow. */
    if (frame.followed && source->game && source->game->draw) {
        source->game->draw(source->game_state, &frame);
    }
    fh_game_drawing_finish(&app->drawing);
}

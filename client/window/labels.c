#include "client/window/app.h"
#include "client/window/pawn_model.h"

enum { MOST_NAMES = 48 };

static const float name_distance = 32;

static bool project(const fh_app *app, fh_point point, float *x, float *y) {
    const fh_canvas *canvas = &app->labels;
    if (!fh_camera_project(&app->camera, point, canvas->width / canvas->height, x, y) ||
        fabsf(*x) > 1.1F || fabsf(*y) > 1.1F) {
        return false;
    }
    *x = (*x + 1) / 2 * canvas->width;
    *y = (1 - *y) / 2 * canvas->height;
    return true;
}

void fh_label_draw(fh_app *app, fh_point at, fh_text_style style, const char *text) {
    float x = 0, y = 0;
    style.align = FH_ALIGN_CENTRE;
    style.most_width = 260;
    if (*text && project(app, at, &x, &y)) {
        (void)fh_canvas_tag(&app->labels, x, y + style.size, style, text);
    }
}

static bool is_in_sight(const fh_app *app, fh_point point) {
    fh_point blocker;
    return !fh_camera_cuts_away(&app->camera, point) &&
           !fh_camera_pick(&app->camera, app->source->world, fh_between(app->camera.eye, point),
                           &blocker);
}

void fh_label_draw_in_sight(fh_app *app, fh_point at, fh_text_style style, const char *text) {
    float x = 0, y = 0;
    /* A little nearer, so that a label on a surface is not hidden by it. */
    fh_point nearer = fh_point_offset(at, fh_scale(fh_unit(fh_between(at, app->camera.eye)), 0.1F));
    if (*text && project(app, at, &x, &y) && is_in_sight(app, nearer)) {
        style.align = FH_ALIGN_CENTRE;
        style.most_width = 260;
        (void)fh_canvas_tag(&app->labels, x, y, style, text);
    }
}

/* 1 within `reach`, and 0 a quarter beyond it. */
static float nearness(const fh_app *app, fh_point point, float reach) {
    return fh_clamp(5 - 4 * fh_length(fh_between(app->camera.focus, point)) / reach, 0, 1);
}

/* A ring for the pawn followed, and for all a chevron the way that they face. */
static void mark_ground(fh_app *app, const fh_pawn *pawn, uint32_t color, bool is_followed) {
    fh_sketch *sketch = &app->sketch;
    fh_point feet = fh_above(pawn->position, 0.04F);
    fh_vec3 ahead = fh_turn(fh_vec(0, 0, -pawn->radius), pawn->yaw);
    for (int side = -1; side <= 1; side += 2) {
        const fh_point corners[] = {
            fh_point_offset(feet, fh_scale(ahead, 2.9F)),
            fh_point_offset(feet, fh_scale(ahead, 2.1F)),
            fh_point_offset(feet, fh_scale(fh_turn(ahead, 22.0F * (float)side), 1.95F))};
        fh_sketch_triangle(sketch, &sketch->surface, corners, color);
    }
    for (int angle = 30; is_followed && angle < 330; angle += 15) {
        fh_sketch_line(sketch, &sketch->surface,
                       fh_point_offset(feet, fh_scale(fh_turn(ahead, (float)angle), 1.85F)),
                       fh_point_offset(feet, fh_scale(fh_turn(ahead, (float)angle + 15), 1.85F)), 1,
                       color);
    }
}

static void label_pawn(fh_app *app, const fh_pawn *pawn, float opacity) {
    float x = 0, y = 0;
    if (!project(app, fh_above(pawn->position, pawn->height + 0.25F), &x, &y)) {
        return;
    }
    fh_mantle mantle = fh_pawn_mantle(pawn);
    if (mantle.kind != FH_MANTLE_NONE) {
        fh_canvas_bar(&app->labels, (fh_area){x - 22, y - 6, 44, 6}, mantle.progress, FH_GREEN);
        y -= 9;
    }
    /* From just behind it, your own name would only be in the way. */
    if (*pawn->name && !(pawn->is_local && app->camera.kind == FH_CAMERA_ORBIT)) {
        fh_text_style style = {11, fh_faded(FH_WHITE, opacity), FH_ALIGN_CENTRE, 160};
        (void)fh_canvas_tag(&app->labels, x, y - 9, style, pawn->name);
    }
}

void fh_labels_draw(fh_app *app) {
    const fh_session_source *source = app->source;
    const fh_pawn *followed = fh_source_followed(source);
    for (int i = 0, shown = 0; shown < MOST_NAMES && i < source->pawn_count; i++) {
        const fh_pawn *pawn = &source->pawns[i];
        float opacity = nearness(app, pawn->position, name_distance);
        uint32_t color = app->drawing.pawn_colors[i];
        if (opacity == 0 || color == 0 || !fh_camera_shows(&app->camera, pawn)) {
            continue;
        }
        if (app->camera.kind == FH_CAMERA_TOP && pawn->mode != &fh_mode_seated) {
            mark_ground(app, pawn, color, pawn == followed);
        }
        if (pawn == followed || is_in_sight(app, fh_above(pawn->position, 0.9F * pawn->height))) {
            label_pawn(app, pawn, opacity);
            shown++;
        }
    }
}

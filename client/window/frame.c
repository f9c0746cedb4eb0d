/* What a loop does with the window: open it, hand it events, draw frames and close it. */
#include "client/source/playback.h"
#include "client/window/app.h"

#include <stdlib.h>

void fh_app_handle(fh_app *app, const SDL_Event *event) {
    bool is_key = event->type == SDL_KEYDOWN && !event->key.repeat;
    SDL_Scancode key = is_key ? event->key.keysym.scancode : SDL_SCANCODE_UNKNOWN;
    if (event->type == SDL_MOUSEMOTION) {
        app->mouse = (SDL_Point){event->motion.x, event->motion.y};
    }
    if (fh_settings_panel_handle(&app->settings, event)) {
        return;
    }
    if (!fh_commands_captures(app, event)) {
        fh_controls_handle(&app->controls, event);
    }
    if (event->type == SDL_QUIT) {
        app->wants_to_quit = true;
    } else if (key == SDL_SCANCODE_F11 ||
               (key == SDL_SCANCODE_RETURN && event->key.keysym.mod & KMOD_ALT)) {
        fh_app_unlock(app);
        fh_display_toggle_fullscreen(&app->display);
        fh_app_lock(app);
    } else if (key == SDL_SCANCODE_F12) {
        app->wants_screenshot = true;
    } else if (app->source) {
        fh_commands_handle(app, event);
    } else {
        fh_app_handle_form(app, event);
    }
}

/* In first person, a pawn that the player does not steer is shown with its own view. */
static void follow(fh_app *app, const fh_pawn *pawn, float seconds) {
    const fh_session_source *source = app->source;
    if (app->options.replay || app->options.bot) {
        fh_camera_share_view(&app->camera, source->input.view_yaw, source->input.view_pitch);
    }
    if (pawn != source->pawns) {
        fh_camera_share_view(&app->camera, pawn->yaw, pawn->view_pitch);
    }
    fh_camera_follow(&app->camera, source->world, pawn, seconds);
    if (app->options.window.has_free_camera) {
        app->options.window.has_free_camera = false;
        fh_camera_set_free(&app->camera, true);
    }
}

static void finish_canvases(fh_app *app, bool is_playing) {
    const fh_shader *shader = &app->renderer.shaders[FH_SHADER_CANVAS];
    const bool *shown = app->options.window.shown;
    fh_canvas_finish(&app->labels, shader);
    fh_canvas_finish(&app->canvas, shader);
    if (is_playing && shown[FH_OVERLAY_SETTINGS] && !shown[FH_OVERLAY_HELP]) {
        fh_settings_panel_draw(&app->settings, app->source, &app->canvas, &app->display, shader);
    } else {
        fh_settings_panel_hide(&app->settings);
    }
}

/* It draws off the screen, and so does not wait for the desktop. */
bool fh_app_draw(fh_app *app, fh_error *error) {
    fh_app_unlock(app);
    fh_display_measure(&app->display);
    fh_app_lock(app);
    float seconds = (float)fmin(app->now - app->drawn_at, 10);
    const fh_playback *playback = fh_source_playback(app->source);
    app->drawn_at = app->now;

    const fh_session_source *source = app->source && app->source->level ? app->source : NULL;
    const fh_pawn *pawn = source ? fh_source_followed(source) : NULL;
    const fh_world *backdrop = fh_solo_world(app->backdrop);
    fh_picture picture = {.display = &app->display,
                          .camera = &app->camera,
                          .level = source ? source->level : fh_world_level(backdrop),
                          .world = source ? source->world : backdrop,
                          .source = source,
                          .sketch = &app->sketch,
                          .drawing = source ? &app->drawing : NULL,
                          .seconds = playback ? playback->position / playback->tick_rate
                                              : app->now - app->entered_at};
    if (app->camera.is_free) {
        fh_camera_fly(&app->camera, fh_vec(0, 0, 0), 0);
    } else if (pawn) {
        follow(app, pawn, seconds);
    } else {
        fh_camera_survey(&app->camera, picture.level, seconds);
    }
    fh_sketch_begin(&app->sketch, &app->camera);
    fh_canvas_begin(&app->labels, &app->display);
    fh_canvas_begin(&app->canvas, &app->display);
    if (source) {
        fh_game_frame_draw(app, picture.seconds);
        fh_labels_draw(app);
        fh_route_draw_path(&app->route, &app->sketch);
        fh_overlays_draw(app);
    }
    if (app->source) {
        fh_hud_draw(app);
    } else {
        fh_form_draw(&app->form, &app->canvas);
    }
    if (!fh_renderer_draw(&app->renderer, &picture, error)) {
        return false;
    }
    finish_canvases(app, pawn);
    return true;
}

static bool start(fh_app *app, fh_error *error) {
    app->camera = fh_camera_from((fh_camera_kind)app->options.window.camera);
    app->now = app->entered_at = app->drawn_at = fh_clock_now();
    app->escaped_at = -INFINITY;
    /* A bad file or address is reported before any window opens. */
    if (!fh_app_start(app, error) || !fh_display_open(&app->display, &app->options.window, error) ||
        !fh_renderer_prepare(&app->renderer, error)) {
        return false;
    }
    (app->source ? SDL_StopTextInput : SDL_StartTextInput)();
    app->labels.font = app->canvas.font = fh_font_create(error);
    fh_solo_def backdrop = fh_solo_defaults();
    app->backdrop = app->canvas.font ? fh_solo_create(&backdrop, error) : NULL;
    /* A driver does much of its work on the first frame, which would be a hitch in play. */
    if (!app->backdrop || !fh_app_draw(app, error)) {
        return false;
    }
    while (!fh_display_present(&app->display)) {
        fh_sleep(FH_WINDOW_PAUSE_SECONDS);
    }
    return true;
}

fh_app *fh_app_open(const fh_client_options *options, fh_client_report *report, fh_error *error) {
    fh_app *app = calloc(1, sizeof *app);
    if (!app) {
        (void)fh_fail_memory(error);
        return NULL;
    }
    app->options = *options;
    app->report = report;
    if (!start(app, error)) {
        fh_app_close(app);
        return NULL;
    }
    return app;
}

void fh_app_close(fh_app *app) {
    fh_route_free(&app->route);
    fh_settings_panel_free(&app->settings);
    fh_source_close(app->source);
    app->report->logger = app->console;
    fh_solo_destroy(app->backdrop);
    fh_game_drawing_free(&app->drawing);
    fh_font_destroy(app->canvas.font);
    fh_gpu_mesh_free(&app->canvas.mesh);
    fh_gpu_mesh_free(&app->labels.mesh);
    fh_sketch_free(&app->sketch);
    fh_renderer_free(&app->renderer);
    fh_display_close(&app->display);
    free(app);
}

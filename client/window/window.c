/* The loop: events, then the session source, then a frame when one is due. */
#include "client/window/window.h"

#include "client/window/app.h"
#include "platform/platform.h"

#include <stdio.h>

enum { MOST_SCREENSHOTS = 9999 };

static bool poll_event(fh_app *app, SDL_Event *event) {
    fh_app_unlock(app);
    bool has_event = SDL_PollEvent(event);
    fh_app_lock(app);
    return has_event;
}

/* Under the first name that is free in the working folder. */
static void take_screenshot(fh_app *app) {
    char path[32];
    for (int number = 1; number <= MOST_SCREENSHOTS; number++) {
        (void)snprintf(path, sizeof path, "foothold-%d.png", number);
        FILE *taken = fopen(path, "rb");
        if (taken) {
            (void)fclose(taken);
            continue;
        }
        fh_error error;
        fh_app_unlock(app);
        bool is_saved = fh_display_save(&app->display, path, &error);
        fh_app_lock(app);
        fh_app_notify(app, "%s%s", is_saved ? "Saved " : "", is_saved ? path : error.message);
        return;
    }
    fh_app_notify(app, "This folder holds %d screenshots already", MOST_SCREENSHOTS);
}

static bool begin_frame(fh_app *app, fh_error *error) {
    if (!fh_app_draw(app, error)) {
        return false;
    }
    if (app->frame_due == 0) {
        fh_log(app->console, FH_LOG_DEBUG, "drawing with %s", gl.GetString(GL_RENDERER));
    }
    if (app->wants_screenshot) {
        take_screenshot(app);
    }
    app->wants_screenshot = false;
    double fps = app->options.window.fps;
    fh_app_unlock(app);
    double seconds = fps > 0 ? 1 / fps : fh_display_frame_seconds(&app->display);
    fh_app_lock(app);
    app->frame_due = app->drawn_at + seconds;
    return true;
}

/* Returns whether the frame, if there is one, has yet to be shown. */
static bool present_and_rest(fh_app *app, bool is_drawing) {
    double frame_due = app->frame_due;
    fh_app_unlock(app);
    is_drawing = is_drawing && !fh_display_present(&app->display);
    double rest = is_drawing ? FH_WINDOW_PAUSE_SECONDS : frame_due - fh_clock_now();
    fh_sleep(fmin(fmax(rest, 0), FH_WINDOW_PAUSE_SECONDS));
    fh_app_lock(app);
    return is_drawing;
}

static bool run(fh_app *app, fh_error *error) {
    const fh_window_options *options = &app->options.window;
    bool is_drawing = false;
    double started_at = fh_clock_now();
    while (!app->wants_to_quit && !fh_stop_requested()) {
        app->now = fh_clock_now();
        for (SDL_Event event; poll_event(app, &event);) {
            fh_app_handle(app, &event);
        }
        if (app->source) {
            fh_app_play(app);
        } else {
            app->wants_to_quit |= app->now - started_at >= app->options.duration;
        }
        if (!is_drawing && (app->now >= app->frame_due || app->wants_screenshot)) {
            if (!begin_frame(app, error)) {
                return false;
            }
            is_drawing = true;
        }
        is_drawing = present_and_rest(app, is_drawing);
    }
    app->display.is_low_quality = false;
    return !options->screenshot ||
           (fh_app_draw(app, error) && fh_display_save(&app->display, options->screenshot, error));
}

bool fh_play_in_window(const fh_client_options *options, fh_client_report *report,
                       fh_error *error) {
    fh_app *app = fh_app_open(options, report, error);
    if (!app) {
        return false;
    }
    bool has_run = fh_app_start_network_thread(app, error) && run(app, error);
    fh_app_stop_network_thread(app);
    fh_app_close(app);
    return has_run;
}

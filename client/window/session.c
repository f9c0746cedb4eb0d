/* Starting and ending a session: from the form to a session source, and back with the reason. */
#include "client/source/online.h"
#include "client/source/reload.h"
#include "client/window/app.h"
#include "platform/cli/game.h"

#include <stdarg.h>
#include <stdio.h>

static const double notice_seconds = 2.5, warning_seconds = 12;

void fh_app_notify(fh_app *app, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(app->notice, sizeof app->notice, format, arguments);
    va_end(arguments);
    app->notice_ends = app->now + notice_seconds;
    fh_log(app->console, FH_LOG_DEBUG, "%s", app->notice);
}

/* Some warnings must not be left on a terminal that the player cannot see: while joining, such as
 * of a changed identity; of a level that is being edited; and of a scenario that fails. */
static bool shows_warnings(fh_app *app) {
    if (!app->source) {
        return app->options.watch || app->options.is_scenario;
    }
    return app->source->reloader ? app->source->reloader->load != NULL
                                 : fh_source_online(app->source) && app->source->pawn_count == 0;
}

static void log_line(void *user, fh_log_level level, const char *message) {
    fh_app *app = user;
    fh_log(app->console, level, "%s", message);
    if ((app->options.offline ? level == FH_LOG_WARNING : level >= FH_LOG_WARNING) &&
        shows_warnings(app)) {
        (void)snprintf(app->warning, sizeof app->warning, "Warning: %s.", message);
        (void)snprintf(app->notice, sizeof app->notice, "%s", app->warning);
        app->notice_ends = app->now + warning_seconds;
    }
}

void fh_app_notice_reload(fh_app *app) {
    const fh_reloader *reloader = app->source->reloader;
    if (!reloader) {
        return;
    }
    if (reloader->load) {
        app->notice_ends = 0; /* it may be about the load before */
    }
    if (reloader->reloads != app->reloads_told) {
        app->reloads_told = reloader->reloads;
        fh_app_notify(app, "Reloaded the level. %s", app->warning);
        app->notice_ends = *app->warning ? app->now + warning_seconds : app->notice_ends;
    }
    *app->warning = '\0';
}

static void hand_in(void *source, const fh_block *block, const void *data) {
    fh_source_input_block(source, block, data);
}

static bool enter(fh_app *app, fh_error *error) {
    const fh_client_options *options = &app->options;
    *app->warning = '\0';
    app->notice_ends = 0;
    app->source = fh_source_open(options, app->report, error);
    if (!app->source) {
        return false;
    }
    fh_controls_release(&app->controls);
    /* In a replay there is nothing for a game's keys to do, and the viewer needs its own. */
    if (!options->replay) {
        fh_game_keys_bind(&app->controls.game, fh_program_game(), fh_program_rules());
        app->controls.game_inputs = (fh_input_sink){hand_in, app->source};
    }
    app->camera = fh_camera_from(app->camera.kind);
    app->camera.eye_height = fh_program_game()->eye_height;
    app->wants_mouse = app->camera.kind == FH_CAMERA_FIRST && !options->replay && !options->bot;
    app->wants_mouse &= !options->window.shown[FH_OVERLAY_SETTINGS];
    app->reloads_told = 0;
    app->entered_at = app->now;
    app->game_drawn_at = NAN;
    return true;
}

bool fh_app_start(fh_app *app, fh_error *error) {
    const fh_client_options *options = &app->options;
    app->console = app->report->logger;
    app->report->logger = (fh_logger){log_line, app};
    (void)SDL_utf8strlcpy(app->form.fields[FH_FORM_ADDRESS],
                          options->address ? options->address : "127.0.0.1:7777",
                          sizeof *app->form.fields);
    (void)SDL_utf8strlcpy(app->form.fields[FH_FORM_NAME], options->name, sizeof *app->form.fields);
    fh_form_focus(&app->form, FH_FORM_ADDRESS);
    app->is_from_form = !options->address && !options->offline && !options->replay;
    return app->is_from_form || enter(app, error);
}

static void explain(fh_app *app, const char *reason) {
    (void)snprintf(app->form.message, sizeof app->form.message, "%s. %s", reason, app->warning);
    fh_log(app->console, FH_LOG_DEBUG, "%s", reason);
}

void fh_app_end_session(fh_app *app) {
    const fh_online *online = fh_source_online(app->source);
    *app->form.message = '\0';
    if (online && app->source->has_ended) {
        fh_client_status status = fh_client_state(online->client);
        explain(app, status.message);
        bool is_password =
            status.reason == FH_REASON_PASSWORD_NEEDED || status.reason == FH_REASON_WRONG_PASSWORD;
        fh_form_focus(&app->form, is_password ? FH_FORM_PASSWORD : FH_FORM_ADDRESS);
    }
    fh_route_free(&app->route);
    fh_settings_panel_hide(&app->settings);
    fh_source_close(app->source);
    app->source = NULL;
    app->is_from_form = true;
    (void)SDL_SetRelativeMouseMode(SDL_FALSE);
    SDL_StartTextInput();
}

void fh_app_handle_form(fh_app *app, const SDL_Event *event) {
    if (event->type == SDL_KEYDOWN && !event->key.repeat && event->key.keysym.sym == SDLK_ESCAPE) {
        app->wants_to_quit = true;
    }
    fh_form_choice choice = fh_form_handle(&app->form, &app->canvas, event);
    if (choice == FH_CHOSE_NOTHING) {
        return;
    }
    app->options.offline = choice == FH_CHOSE_OFFLINE;
    app->options.address = app->form.fields[FH_FORM_ADDRESS];
    app->options.name = app->form.fields[FH_FORM_NAME];
    app->options.password = app->form.fields[FH_FORM_PASSWORD];
    fh_error error;
    if (enter(app, &error)) {
        SDL_StopTextInput();
    } else {
        explain(app, error.message);
    }
}

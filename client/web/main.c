/* foothold-client in a page. It takes the same flags, and plays one session. The page has the loop
 * and the form, so main returns as soon as the session has begun. */
#include "client/web/main.h"

#include "client/web/page.h"
#include "client/window/app.h"
#include "platform/cli/game.h"

/* Null unless a game's sources were linked in. */
#pragma weak foothold_game

enum { MOST_GAME_BUTTONS = 4 };

static fh_client_report report;
static fh_app *app;

static bool is_playing(void) {
    return app && app->source && !app->wants_to_quit;
}

/* The gamepad's buttons, unless the game has taken them, and then the first of the game's own. */
static void offer_buttons(const fh_game_keys *game) {
    static const struct {
        int button;
        const char *label;
    } stock[] = {{SDL_CONTROLLER_BUTTON_A, "Jump"},
                 {SDL_CONTROLLER_BUTTON_X, "Dash"},
                 {SDL_CONTROLLER_BUTTON_B, "Crouch"},
                 {SDL_CONTROLLER_BUTTON_RIGHTSTICK, "Use"},
                 {SDL_CONTROLLER_BUTTON_Y, "Camera"}};
    for (int i = 0; i < FH_COUNT(stock); i++) {
        if (!fh_game_keys_has(game, FH_KEY_PAD + stock[i].button)) {
            fh_page_offer_button(FH_KEY_PAD + stock[i].button, stock[i].label);
        }
    }
    for (int i = 0, offered = 0; i < game->count && offered < MOST_GAME_BUTTONS; i++) {
        if (game->keys[i].binding->help) {
            fh_page_offer_button(game->keys[i].bound.key, game->keys[i].binding->help);
            offered++;
        }
    }
}

int main(int argc, char **argv) {
    fh_error error;
    if (!fh_program_link_game(&foothold_game, argv[0], &error)) {
        return fh_console_fail(FH_CLIENT_PROGRAM, &error);
    }
    fh_client_options options;
    int status = FH_EXIT_OK;
    if (!fh_client_options_parse(&options, argc, argv, &status)) {
        return status;
    }
    report.logger = fh_console_logger(options.verbose ? FH_LOG_DEBUG : FH_LOG_INFO);
    app = fh_app_open(&options, &report, &error);
    if (!app) {
        return fh_console_fail(FH_CLIENT_PROGRAM, &error);
    }
    app->is_in_page = true;
    /* An upright phone would show only a few metres to each side. */
    if (app->display.height > app->display.width) {
        fh_camera_zoom(&app->camera, -4);
    }
    offer_buttons(&app->controls.game);
    return FH_EXIT_OK;
}

void fh_web_handle(SDL_Event event) {
    if (is_playing()) {
        fh_app_handle(app, &event);
    }
}

void fh_web_use_touch(bool uses_touch) {
    if (is_playing()) {
        app->uses_touch = uses_touch;
    }
}

void fh_web_drag(float right_degrees, float down_degrees) {
    if (is_playing()) {
        fh_camera_orbit(&app->camera, -right_degrees, -down_degrees);
    }
}

bool fh_web_play(void) {
    if (is_playing()) {
        app->now = fh_clock_now();
        fh_app_play(app);
    }
    return is_playing();
}

void fh_web_draw(void) {
    double fps = fh_web_play() ? app->options.window.fps : 0;
    if (!is_playing() || (fps > 0 && app->now < app->drawn_at + 1 / fps)) {
        return;
    }
    fh_error error;
    if (fh_app_draw(app, &error)) {
        (void)fh_display_present(&app->display);
    } else {
        (void)fh_report_failure(report.json, "drawing", "%s", error.message);
        app->wants_to_quit = true;
    }
}

const char *fh_web_report(void) {
    static char *text;
    if (is_playing() && app->source->pawn_count > 0) {
        fh_client_report_pawn(&report, app->source->pawns);
    }
    cJSON_free(text);
    text = cJSON_PrintUnformatted(report.json);
    return text;
}

void fh_web_finish(void) {
    fh_app_close(app);
    app = NULL;
}

#include "client/source/online.h"
#include "client/source/playback.h"
#include "client/source/reload.h"
#include "client/window/app.h"

#include <stdarg.h>
#include <stdio.h>

FH_PRINTF(4, 5)
static void add_status(fh_app *app, float *x, uint32_t color, const char *format, ...) {
    char text[200];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    *x += 6 + fh_canvas_tag(&app->canvas, *x, FH_MARGIN + 12,
                            (fh_text_style){14, color, .most_width = 300}, text);
}

static void add_link_status(fh_app *app, float *x, const fh_online *online) {
    fh_client_switches switches = fh_client_switched(online->client);
    const char *link = fh_online_link_name(online);
    fh_client_stats stats = fh_client_statistics(online->client);
    if (!app->options.offline || link) {
        add_status(app, x, FH_WHITE, "%.0f ms", stats.rtt_ms);
    }
    if (stats.time_scale < 1) {
        add_status(app, x, FH_YELLOW, "server overloaded: %.0f%% speed", 100 * stats.time_scale);
    }
    if (link) {
        add_status(app, x, FH_CYAN, "link: %s", link);
    }
    if (!switches.prediction) {
        add_status(app, x, FH_YELLOW, "prediction off");
    }
    if (!switches.smoothing) {
        add_status(app, x, FH_YELLOW, "smoothing off");
    }
    if (switches.predict_remotes) {
        add_status(app, x, FH_CYAN, "predicting others");
    }
}

static void add_replay_status(fh_app *app, float *x) {
    const fh_pawn *followed = fh_source_followed(app->source);
    add_status(app, x, FH_GREY, "%s", app->options.is_scenario ? "scenario" : "replay");
    if (followed && *followed->name && !app->options.is_scenario) {
        add_status(app, x, FH_WHITE, "%s", followed->name);
    }
    if (app->camera.is_free) {
        add_status(app, x, FH_CYAN, "free camera");
    }
}

static void draw_status(fh_app *app) {
    const fh_online *online = fh_source_online(app->source);
    const char *level = fh_level_name(app->source->level);
    float x = FH_MARGIN;
    if (*level) {
        add_status(app, &x, FH_WHITE, "%s", level);
    }
    if (app->options.replay) {
        add_replay_status(app, &x);
    } else if (app->options.offline) {
        add_status(app, &x, FH_GREY, "offline%s", app->options.watch ? ", reloads on save" : "");
        if (app->source->reloader->load) {
            add_status(app, &x, FH_CYAN, "loading the level");
        }
    }
    if (online) {
        add_link_status(app, &x, online);
    }
    if (app->route.has_goal && app->route.bake) {
        add_status(app, &x, FH_CYAN, "baking the navigation mesh");
    }
    if (app->ignores_guides || (app->controls.uses_gamepad && !app->uses_touch)) {
        add_status(app, &x, FH_YELLOW, "%sguides off",
                   app->controls.uses_gamepad ? "gamepad: " : "");
    }
}

static void draw_waiting(fh_app *app, const fh_client_status *status) {
    static const char *const headings[] = {"Connecting", "Joining",      "Downloading the level",
                                           "Playing",    "Reconnecting", "Disconnected"};
    fh_canvas *canvas = &app->canvas;
    fh_area panel = {canvas->width / 2 - 220, canvas->height / 2 - 70, 440, 140};
    float middle = canvas->width / 2;
    const char *detail = status->phase == FH_CLIENT_RECONNECTING
                             ? "The server has fallen silent. Your pawn is kept for a while."
                             : app->options.address;
    fh_canvas_box(canvas, panel, 14, 0x141A24F2);
    (void)fh_canvas_text(canvas, middle, panel.y + 34,
                         (fh_text_style){22, FH_WHITE, FH_ALIGN_CENTRE}, headings[status->phase]);
    (void)fh_canvas_text(canvas, middle, panel.y + 64,
                         (fh_text_style){13, FH_GREY, FH_ALIGN_CENTRE, 420},
                         app->options.offline ? "" : detail);
    fh_area bar = {panel.x + 40, panel.y + 86, panel.width - 80, 6};
    bool has_progress = status->phase == FH_CLIENT_LOADING;
    fh_canvas_bar(canvas, bar, has_progress ? status->progress : 0, FH_ACCENT_COLOR);
    if (!has_progress) {
        bar.x += (bar.width - 60) * (0.5F + 0.5F * fh_sin((float)fmod(app->now, 2) * 180));
        bar.width = 60;
        fh_canvas_box(canvas, bar, 3, FH_ACCENT_COLOR);
    }
    (void)fh_canvas_text(canvas, middle, panel.y + 116,
                         (fh_text_style){12, FH_GREY, FH_ALIGN_CENTRE},
                         app->uses_touch ? "" : "Esc gives up");
}

/* In the middle, from `y` down. Returns the height that it took. */
static float draw_banner(fh_canvas *canvas, float y, uint32_t color, float opacity,
                         const char *text) {
    fh_text_style style = {15, 0, FH_ALIGN_CENTRE, fh_min(460, canvas->width - 40)};
    float width = fh_min(fh_canvas_text_width(canvas, style.size, text), style.most_width) + 28;
    float height = fh_canvas_paragraph(canvas, 0, 0, style, text) + 14;
    fh_canvas_box(canvas, (fh_area){(canvas->width - width) / 2, y, width, height}, 8,
                  fh_faded(FH_PANEL_COLOR, 0.9F * opacity));
    style.color = fh_faded(color, opacity);
    (void)fh_canvas_paragraph(canvas, canvas->width / 2, y + 7, style, text);
    return height + 8;
}

/* Why a level did not load stays up until one does. */
static void draw_notices(fh_app *app) {
    const fh_reloader *reloader = app->source->reloader;
    float y = 56, opacity = fh_clamp((float)(app->notice_ends - app->now) * 3, 0, 1);
    if (reloader && reloader->fault.status != FH_OK) {
        char text[sizeof reloader->fault.message + 64];
        (void)snprintf(text, sizeof text, "This is the last level that loaded. %s",
                       reloader->fault.message);
        y += draw_banner(&app->canvas, y, 0xFF8F88FF, 1, text);
    }
    if (opacity > 0) {
        (void)draw_banner(&app->canvas, y, FH_WHITE, opacity, app->notice);
    }
}

/* A game that draws has its own. */
static void draw_crosshair(fh_app *app) {
    const fh_game *game = app->source->game;
    fh_canvas *canvas = &app->canvas;
    if (app->camera.kind == FH_CAMERA_FIRST && app->source->pawn_count > 0 &&
        !(game && game->draw)) {
        float x = canvas->width / 2, y = canvas->height / 2;
        fh_canvas_box(canvas, (fh_area){x - 3, y - 3, 6, 6}, 3, FH_PANEL_COLOR);
        fh_canvas_box(canvas, (fh_area){x - 2, y - 2, 4, 4}, 2, FH_WHITE);
    }
}

void fh_hud_draw(fh_app *app) {
    const fh_online *online = fh_source_online(app->source);
    const fh_playback *playback = fh_source_playback(app->source);
    fh_client_status status = {FH_CLIENT_PLAYING};
    if (online) {
        status = fh_client_state(online->client);
    }
    if (playback) {
        fh_timeline_draw(app);
    }
    if (status.phase != FH_CLIENT_PLAYING) {
        draw_waiting(app, &status);
    } else if (app->source->level) {
        draw_crosshair(app);
        draw_status(app);
        fh_prompt_draw(app);
        (app->options.window.shown[FH_OVERLAY_HELP] ? fh_help_draw : fh_hints_draw)(app);
    }
    draw_notices(app);
}

#include "client/source/online.h"
#include "client/source/playback.h"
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

static void draw_status(fh_app *app) {
    const fh_online *online = fh_source_online(app->source);
    const char *level = fh_level_name(app->source->level);
    float x = FH_MARGIN;
    if (*level) {
        add_status(app, &x, FH_WHITE, "%s", level);
    }
    if (app->options.offline || app->options.replay) {
        add_status(app, &x, FH_GREY, "%s", app->options.replay ? "replay" : "offline");
    }
    if (online) {
        add_link_status(app, &x, online);
    }
    if (app->route.has_goal && app->route.bake) {
        add_status(app, &x, FH_CYAN, "baking the navigation mesh");
    }
    if (app->ignores_guides || app->controls.uses_gamepad) {
        add_status(app, &x, FH_YELLOW, "%sguides off",
                   app->controls.uses_gamepad ? "gamepad: " : "");
    }
}

fh_area fh_timeline_area(const fh_canvas *canvas) {
    return (fh_area){canvas->width / 4, canvas->height - 66, canvas->width / 2, 20};
}

static void draw_timeline(fh_app *app, const fh_playback *playback) {
    fh_canvas *canvas = &app->canvas;
    fh_area area = fh_timeline_area(canvas);
    fh_canvas_box(canvas, (fh_area){area.x - 14, area.y - 26, area.width + 28, area.height + 30}, 8,
                  FH_PANEL_COLOR);
    fh_canvas_bar(canvas, (fh_area){area.x, area.y + 6, area.width, 8},
                  (float)(playback->position / fmax(playback->length, 1)), FH_ACCENT_COLOR);
    char text[120];
    double tick = (double)playback->first_tick + floor(playback->position);
    (void)snprintf(text, sizeof text, "%.2f of %.1f s, tick %.0f",
                   playback->position / playback->tick_rate, playback->length / playback->tick_rate,
                   tick);
    (void)fh_canvas_text(canvas, area.x, area.y - 10, (fh_text_style){13, FH_WHITE}, text);
    (void)snprintf(text, sizeof text, "%s, %g×", playback->is_paused ? "paused" : "playing",
                   playback->speed);
    (void)fh_canvas_text(canvas, area.x + area.width, area.y - 10,
                         (fh_text_style){13, FH_WHITE, FH_ALIGN_RIGHT}, text);
    const char *remark = app->source->pawn_count == 0 ? "Nobody is playing at this time" : "";
    if (playback->is_foreign && !*remark) {
        remark = app->source->game
                     ? "Another game or release recorded this"
                     : "Another game or release recorded this. If it is a game, give --game FILE";
    }
    remark = playback->damage.status != FH_OK ? playback->damage.message : remark;
    if (*remark) {
        (void)fh_canvas_tag(canvas, canvas->width / 2, area.y - 46,
                            (fh_text_style){13, FH_YELLOW, FH_ALIGN_CENTRE, canvas->width - 40},
                            remark);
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
                         (fh_text_style){12, FH_GREY, FH_ALIGN_CENTRE}, "Esc gives up");
}

static void draw_notice(fh_app *app) {
    fh_canvas *canvas = &app->canvas;
    float opacity = fh_clamp((float)(app->notice_ends - app->now) * 3, 0, 1);
    if (opacity == 0) {
        return;
    }
    fh_text_style style = {15, 0, FH_ALIGN_CENTRE, fh_min(600, canvas->width - 40)};
    float width =
        fh_min(fh_canvas_text_width(canvas, style.size, app->notice), style.most_width) + 28;
    float height = fh_canvas_paragraph(canvas, 0, 0, style, app->notice) + 14;
    fh_canvas_box(canvas, (fh_area){(canvas->width - width) / 2, 56, width, height}, 8,
                  fh_faded(FH_PANEL_COLOR, 0.9F * opacity));
    style.color = fh_faded(FH_WHITE, opacity);
    (void)fh_canvas_paragraph(canvas, canvas->width / 2, 63, style, app->notice);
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
        draw_timeline(app, playback);
    }
    if (status.phase != FH_CLIENT_PLAYING) {
        draw_waiting(app, &status);
    } else if (app->source->level) {
        draw_crosshair(app);
        draw_status(app);
        (app->options.window.shown[FH_OVERLAY_HELP] ? fh_help_draw : fh_hints_draw)(app);
    }
    draw_notice(app);
}

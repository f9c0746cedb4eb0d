#include "client/source/offline.h"
#include "client/source/online.h"
#include "client/source/playback.h"
#include "client/window/app.h"

static const float degrees_a_count = 0.15F;
static const double seek_seconds = 5, escape_seconds = 2;

static void toggle(fh_app *app, bool *setting, const char *name) {
    *setting = !*setting;
    fh_app_notify(app, "%s %s", name, *setting ? "on" : "off");
}

void fh_app_hold_mouse(fh_app *app, bool holds) {
    app->wants_mouse = false;
    fh_app_unlock(app);
    (void)SDL_SetRelativeMouseMode(holds ? SDL_TRUE : SDL_FALSE);
    fh_app_lock(app);
}

/* In first person, a replay or a bot turns the view. */
static bool mouse_turns_view(const fh_app *app) {
    bool is_steered = !app->options.replay && !app->options.bot;
    return app->camera.kind == FH_CAMERA_ORBIT ||
           (app->camera.kind == FH_CAMERA_FIRST && is_steered);
}

static void switch_camera(fh_app *app) {
    const fh_pawn *pawn = fh_source_followed(app->source);
    fh_camera_switch(&app->camera);
    if (pawn && app->camera.kind == FH_CAMERA_ORBIT && fh_is_zero(app->source->input.move)) {
        app->camera.yaw = pawn->yaw;
    }
    if (app->camera.kind == FH_CAMERA_FIRST) {
        fh_route_stop(&app->route); /* it would take the view over */
    }
    fh_app_hold_mouse(app, mouse_turns_view(app));
}

/* One step back each time: help, the mouse, and then, once confirmed, the game. */
static void escape(fh_app *app) {
    const fh_online *online = fh_source_online(app->source);
    bool is_waiting = online && fh_client_state(online->client).phase != FH_CLIENT_PLAYING;
    if (!is_waiting && app->options.window.shown[FH_OVERLAY_HELP]) {
        app->options.window.shown[FH_OVERLAY_HELP] = false;
    } else if (!is_waiting && SDL_GetRelativeMouseMode()) {
        fh_app_hold_mouse(app, false);
    } else if (!is_waiting && app->now - app->escaped_at > escape_seconds) {
        app->escaped_at = app->now;
        fh_app_notify(app, "Press Esc again to leave");
    } else if (app->is_from_form || is_waiting) {
        fh_app_end_session(app);
    } else {
        app->wants_to_quit = true;
    }
}

static void common_key(fh_app *app, SDL_Scancode key) {
    bool *shown = app->options.window.shown;
    if (key >= SDL_SCANCODE_1 && key <= SDL_SCANCODE_1 + FH_OVERLAY_PLAYERS) {
        shown[key - SDL_SCANCODE_1] ^= true;
    } else if (key == SDL_SCANCODE_0) {
        shown[FH_OVERLAY_SETTINGS] ^= true;
        fh_app_hold_mouse(app, !shown[FH_OVERLAY_SETTINGS] && mouse_turns_view(app));
    } else if (key == SDL_SCANCODE_H || key == SDL_SCANCODE_F1) {
        shown[FH_OVERLAY_HELP] ^= true;
    } else if (key == SDL_SCANCODE_TAB || key == SDL_SCANCODE_F2) {
        switch_camera(app);
    } else if (key == SDL_SCANCODE_Q || key == SDL_SCANCODE_E) {
        fh_camera_turn(&app->camera, key == SDL_SCANCODE_Q ? 1 : -1);
    } else if (key == SDL_SCANCODE_G && !app->options.replay) {
        app->ignores_guides = !app->ignores_guides;
        fh_app_notify(app, "Guides %s", app->ignores_guides ? "off" : "on");
    } else if (key == SDL_SCANCODE_ESCAPE) {
        escape(app);
    }
}

static void online_key(fh_app *app, fh_online *online, SDL_Scancode key) {
    fh_client_switches switches = fh_client_switched(online->client);
    if (key == SDL_SCANCODE_P) {
        toggle(app, &switches.prediction, "Prediction");
    } else if (key == SDL_SCANCODE_M) {
        toggle(app, &switches.smoothing, "Smoothing");
    } else if (key == SDL_SCANCODE_O) {
        toggle(app, &switches.predict_remotes, "Prediction of other pawns");
    } else if (key == SDL_SCANCODE_L || key == SDL_SCANCODE_K) {
        fh_link_spec spec = fh_online_cycle_link(online, key == SDL_SCANCODE_L ? 1 : -1);
        const char *name = fh_online_link_name(online);
        if (name) {
            fh_app_notify(app, "Link %s: %g ms round trip, %g%% loss", name, spec.rtt_ms,
                          spec.loss_percent);
        } else {
            fh_app_notify(app, "The link is left as it is");
        }
    }
    fh_client_switch(online->client, switches);
}

static void offline_key(fh_app *app, SDL_Scancode key) {
    fh_session_source *source = app->source;
    if ((key != SDL_SCANCODE_F && key != SDL_SCANCODE_T) || source->pawn_count == 0) {
        return;
    }
    if (!source->kind->order) {
        fh_app_notify(app, "On a server, only the server may do that");
    } else if (key == SDL_SCANCODE_F) {
        fh_app_notify(app, "%s",
                      fh_offline_toggle_flight(source) ? "Flying: jump rises, crouch sinks"
                                                       : "Flying off");
    } else {
        fh_place place = fh_offline_tour(source);
        fh_camera_orbit(&app->camera, place.yaw - app->camera.yaw, 0);
        fh_route_stop(&app->route);
        fh_app_notify(app, "%s",
                      place.label.name && *place.label.name ? place.label.name : "Next place");
    }
}

static void replay_key(fh_playback *playback, SDL_Scancode key, bool is_repeat) {
    if (key == SDL_SCANCODE_COMMA || key == SDL_SCANCODE_PERIOD) {
        fh_playback_step(playback, key == SDL_SCANCODE_PERIOD ? 1 : -1);
    } else if (key == SDL_SCANCODE_LEFT || key == SDL_SCANCODE_RIGHT) {
        double ticks = seek_seconds * playback->tick_rate;
        fh_playback_seek(playback,
                         playback->position + (key == SDL_SCANCODE_RIGHT ? ticks : -ticks));
    } else if (key == SDL_SCANCODE_HOME || key == SDL_SCANCODE_END) {
        fh_playback_seek(playback, key == SDL_SCANCODE_END ? playback->length : 0);
    } else if (key == SDL_SCANCODE_UP || key == SDL_SCANCODE_DOWN) {
        fh_playback_scale_speed(playback, key == SDL_SCANCODE_UP ? 2 : 0.5);
    } else if (key == SDL_SCANCODE_LEFTBRACKET || key == SDL_SCANCODE_RIGHTBRACKET) {
        fh_playback_cycle_pawn(playback, key == SDL_SCANCODE_RIGHTBRACKET ? 1 : -1);
    } else if (key == SDL_SCANCODE_SPACE && !is_repeat) {
        fh_playback_toggle_pause(playback);
    }
}

static void viewer_key(fh_app *app, fh_playback *playback, SDL_Scancode key) {
    if (key == SDL_SCANCODE_F) {
        fh_camera_set_free(&app->camera, !app->camera.is_free);
        fh_app_notify(app, "%s",
                      app->camera.is_free ? "Free camera: the movement keys fly, and the right "
                                            "mouse button looks"
                                          : "Free camera off");
        fh_app_hold_mouse(app, false);
    } else if (key == SDL_SCANCODE_N || key == SDL_SCANCODE_B) {
        const fh_replay_mark *mark =
            fh_playback_seek_mark(playback, key == SDL_SCANCODE_N ? 1 : -1);
        fh_app_notify(app, "%s", mark ? mark->text : "There is no event that way");
    }
}

static void press_key(fh_app *app, const SDL_KeyboardEvent *event) {
    SDL_Scancode key = event->keysym.scancode;
    fh_playback *playback = fh_source_playback(app->source);
    if (playback) {
        replay_key(playback, key, event->repeat);
    }
    /* Alt belongs to the desktop, except that it gives back the keys that a game has taken. */
    bool is_given_back = key != SDL_SCANCODE_TAB && fh_game_keys_has(&app->controls.game, (int)key);
    if (event->repeat || event->keysym.mod & ((is_given_back ? 0 : KMOD_LALT) | KMOD_GUI)) {
        return;
    }
    if (playback) {
        viewer_key(app, playback, key);
    } else {
        offline_key(app, key);
    }
    if (fh_source_online(app->source)) {
        online_key(app, fh_source_online(app->source), key);
    }
    common_key(app, key);
}

/* False if the mouse is not on a replay's timeline. */
static bool scrub(fh_app *app, int x, int y) {
    fh_playback *playback = fh_source_playback(app->source);
    fh_area area = fh_timeline_area(&app->canvas);
    if (!playback || SDL_GetRelativeMouseMode() || !fh_canvas_hits(&app->canvas, area, x, y)) {
        return false;
    }
    float share = ((float)x / app->canvas.points_a_unit - area.x) / area.width;
    fh_playback_seek(playback, (double)share * playback->length);
    return true;
}

static void walk_to(fh_app *app, int x, int y) {
    const fh_canvas *canvas = &app->canvas;
    float across = 2 * (float)x / canvas->points_a_unit / canvas->width - 1;
    float up = 1 - 2 * (float)y / canvas->points_a_unit / canvas->height;
    fh_vec3 ray = fh_camera_ray(&app->camera, across, up, canvas->width / canvas->height);
    fh_point goal;
    if (app->options.replay || app->source->pawn_count == 0 ||
        !fh_camera_pick(&app->camera, app->source->world, fh_scale(ray, 500), &goal)) {
        return;
    }
    fh_route_go(&app->route, app->source, goal);
}

bool fh_commands_captures(const fh_app *app, const SDL_Event *event) {
    return app->source && event->type == SDL_MOUSEBUTTONDOWN &&
           event->button.button == SDL_BUTTON_LEFT && mouse_turns_view(app) &&
           !SDL_GetRelativeMouseMode();
}

static void click(fh_app *app, const SDL_MouseButtonEvent *event) {
    if (event->button != SDL_BUTTON_LEFT || scrub(app, event->x, event->y)) {
        return;
    }
    if (mouse_turns_view(app)) {
        fh_app_hold_mouse(app, true);
    } else if (app->camera.kind == FH_CAMERA_TOP) {
        walk_to(app, event->x, event->y);
    }
}

static void move_mouse(fh_app *app, const SDL_MouseMotionEvent *event) {
    bool drags =
        event->state & SDL_BUTTON_RMASK &&
        !fh_game_keys_has(&app->controls.game, FH_KEY_MOUSE + SDL_BUTTON_RIGHT - SDL_BUTTON_LEFT);
    if (SDL_GetRelativeMouseMode() || drags) {
        fh_camera_orbit(&app->camera, -degrees_a_count * (float)event->xrel,
                        -degrees_a_count * (float)event->yrel);
    } else if (event->state & SDL_BUTTON_LMASK) {
        (void)scrub(app, event->x, event->y);
    }
}

static void press_button(fh_app *app, int button) {
    if (button == SDL_CONTROLLER_BUTTON_Y) {
        switch_camera(app);
    } else if (button == SDL_CONTROLLER_BUTTON_START) {
        app->options.window.shown[FH_OVERLAY_HELP] ^= true;
    } else if (button == SDL_CONTROLLER_BUTTON_LEFTSHOULDER ||
               button == SDL_CONTROLLER_BUTTON_RIGHTSHOULDER) {
        fh_camera_turn(&app->camera, button == SDL_CONTROLLER_BUTTON_LEFTSHOULDER ? 1 : -1);
    }
}

void fh_commands_handle(fh_app *app, const SDL_Event *event) {
    if (fh_controls_game_takes(&app->controls, event) && !fh_commands_captures(app, event)) {
        return;
    }
    if (event->type == SDL_KEYDOWN) {
        press_key(app, &event->key);
    } else if (event->type == SDL_MOUSEBUTTONDOWN) {
        click(app, &event->button);
    } else if (event->type == SDL_MOUSEMOTION) {
        move_mouse(app, &event->motion);
    } else if (event->type == SDL_MOUSEWHEEL) {
        fh_camera_zoom(&app->camera, (float)event->wheel.y);
    } else if (event->type == SDL_CONTROLLERBUTTONDOWN) {
        press_button(app, event->cbutton.button);
    } else if (event->type == SDL_WINDOWEVENT &&
               event->window.event == SDL_WINDOWEVENT_FOCUS_LOST) {
        fh_route_stop(&app->route);
        fh_log(app->console, FH_LOG_DEBUG, "the window lost the focus");
    }
}

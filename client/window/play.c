/* Keeping the session going. The window's loop does that, but it can block in SDL for any length of
 * time: on vsync, while hidden on Wayland, or while its title bar is held on Windows. A second
 * thread then takes over. One lock covers the whole app, and the loop holds it except around the
 * calls that may block. */
#include "client/source/online.h"
#include "client/source/vehicles.h"
#include "client/window/app.h"

/* A little longer than the loop's own pause, so that a loop that is running does all the work. */
static const double takeover_seconds = 1.5 * FH_WINDOW_PAUSE_SECONDS;
/* A window that is blocked cannot tell when a key is released. */
static const double stale_input_seconds = FH_LATE_INPUT_MS / 1000.0;
static const float stick_degrees_a_second = 200;
/* Of its top speed, at which no height could be chosen with a key. */
static const float drone_climb_share = 0.4F;

static fh_input take_input(fh_controls *controls, const fh_pawn *pawn) {
    fh_body_info vehicle;
    bool is_in_drone = pawn && fh_find_vehicle_of(pawn, &vehicle) && fh_is_drone(&vehicle);
    bool floats = pawn && (pawn->mode == &fh_mode_flying || pawn->mode == &fh_mode_swimming);
    fh_input input = fh_controls_take(controls, floats || is_in_drone);
    input.move.y *= is_in_drone ? drone_climb_share : 1;
    return input;
}

static fh_input read_controls(fh_app *app) {
    const fh_session_source *source = app->source;
    fh_vec3 look =
        fh_scale(fh_controls_look(&app->controls), stick_degrees_a_second * (float)source->elapsed);
    fh_camera_orbit(&app->camera, -look.x, -0.6F * look.z);
    fh_camera_fly(&app->camera, fh_controls_flight(&app->controls), (float)source->elapsed);
    return take_input(&app->controls, source->pawn_count > 0 ? source->pawns : NULL);
}

/* With no key down, but with what stays of a game's keys. */
static fh_input read_no_keys(const fh_app *app) {
    fh_controls idle = app->controls;
    fh_controls_release(&idle);
    return fh_controls_take(&idle, false);
}

/* It calls neither SDL nor OpenGL, so either thread may run it. */
static void play(fh_app *app, fh_input input) {
    fh_camera_aim(&app->camera, &input);
    const char *obstacle = fh_route_steer(&app->route, app->source, &input);
    if (obstacle) {
        fh_app_notify(app, "%s", obstacle);
    }
    /* Guides leave a gamepad alone, so this switches them off without the server's help. */
    input.gamepad |= app->ignores_guides;
    fh_source_update(app->source, &input, app->now);
    if (app->source->has_arrived) {
        fh_camera_orbit(&app->camera, app->source->arrival_yaw - app->camera.yaw, 0);
    }
}

void fh_app_play(fh_app *app) {
    if (app->wants_mouse && app->source->pawn_count > 0) {
        fh_app_hold_mouse(app, true);
    }
    /* The camera goes back to the top by itself when the pawn leaves a vehicle. */
    if (app->camera.kind == FH_CAMERA_TOP && SDL_GetRelativeMouseMode()) {
        fh_app_hold_mouse(app, false);
    }
    app->polled_at = app->now;
    play(app, read_controls(app));
    fh_app_notice_reload(app);
    app->wants_to_quit |= fh_source_time_is_up(app->source);
    if (app->source->has_ended) {
        /* A run with a set length is a script's, and nobody is there to try again. */
        app->wants_to_quit |= isfinite(app->options.duration);
        fh_app_end_session(app);
    }
}

/* Offline play and replays have nobody to keep up with, so they wait for the window. */
static void serve_network(fh_thread *thread, void *user) {
    fh_app *app = user;
    fh_thread_lock(thread);
    while (!fh_thread_is_stopping(thread)) {
        double now = fh_clock_now();
        bool is_online =
            fh_source_online(app->source) && !app->options.offline && !app->source->has_ended;
        if (is_online && now >= app->now + takeover_seconds) {
            app->now = now;
            play(app, now - app->polled_at < stale_input_seconds ? read_controls(app)
                                                                 : read_no_keys(app));
        }
        /* Never at once, or a slow update would keep the lock from the loop for good. */
        fh_thread_wait(thread,
                       fh_clock_now() + (is_online ? takeover_seconds : stale_input_seconds));
    }
    fh_thread_unlock(thread);
}

bool fh_app_start_network_thread(fh_app *app, fh_error *error) {
    app->network_thread = fh_thread_start(serve_network, app, error);
    fh_app_lock(app);
    return app->network_thread;
}

void fh_app_stop_network_thread(fh_app *app) {
    if (app->network_thread) {
        fh_app_unlock(app);
        fh_thread_join(app->network_thread);
        app->network_thread = NULL;
    }
}

void fh_app_lock(fh_app *app) {
    if (app->network_thread) {
        fh_thread_lock(app->network_thread);
    }
}

void fh_app_unlock(fh_app *app) {
    if (app->network_thread) {
        fh_thread_unlock(app->network_thread);
    }
}

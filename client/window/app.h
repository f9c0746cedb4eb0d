/* Everything that the window holds, and the files that work on it. */
#ifndef FH_WINDOW_APP_H
#define FH_WINDOW_APP_H

#include "client/window/body_shapes.h"
#include "client/window/controls.h"
#include "client/window/form.h"
#include "client/window/panel.h"
#include "client/window/renderer.h"
#include "client/window/route.h"
#include "client/window/settings_panel.h"
#include "platform/platform.h"

#include <foothold/solo.h>

/* The loop serves input and the network at least this often, however slow the frames are. */
#define FH_WINDOW_PAUSE_SECONDS 0.004

typedef struct fh_app {
    fh_client_options options; /* the form changes them */
    fh_client_report *report;
    fh_logger console;
    fh_display display;
    fh_renderer renderer;
    fh_sketch sketch;
    fh_canvas canvas;
    fh_canvas labels;  /* under it, whenever they are drawn */
    fh_solo *backdrop; /* its level is shown while there is no other */

    fh_game_drawing drawing;
    fh_panel game_panel;  /* the facts and plots that the game drew */
    double game_drawn_at; /* NAN before a session's first frame */
    fh_wheel_angles wheel_angles;
    fh_object objects[FH_MAX_OBJECTS];

    fh_session_source *source; /* NULL while the form is up */
    fh_form form;
    bool is_from_form; /* so leaving goes back to it */
    fh_controls controls;
    fh_camera camera;
    fh_route route;
    fh_settings_panel settings;
    SDL_Point mouse;
    int reloads_told; /* of the level */
    bool is_in_page;  /* of a browser */
    bool uses_touch;  /* so the page's own stick and buttons are the gamepad */
    bool ignores_guides;
    bool wants_mouse; /* to capture it, once there is a pawn */
    bool wants_screenshot, wants_to_quit;

    fh_thread *network_thread;
    double now, entered_at, polled_at, drawn_at, frame_due;
    double escaped_at;
    char notice[512]; /* a line that shows for a moment */
    double notice_ends;
    char warning[512]; /* the last that was logged before play began, or by a reload */
} fh_app;

/* frame.c */
fh_app *fh_app_open(const fh_client_options *options, fh_client_report *report, fh_error *error);
void fh_app_handle(fh_app *app, const SDL_Event *event);
bool fh_app_draw(fh_app *app, fh_error *error);
void fh_app_close(fh_app *app);

/* session.c */
/* Opens the session source that the options name, or else the form. It needs no window yet. */
bool fh_app_start(fh_app *app, fh_error *error);
void fh_app_handle_form(fh_app *app, const SDL_Event *event);
FH_PRINTF(2, 3) void fh_app_notify(fh_app *app, const char *format, ...);
/* Tells of a level that has been reloaded since the last call. */
void fh_app_notice_reload(fh_app *app);
/* Back to the form. */
void fh_app_end_session(fh_app *app);

/* play.c */
/* Hands the player's input to the session source, and brings that up to `now`. */
void fh_app_play(fh_app *app);
/* The caller has the lock from the one to the other. */
bool fh_app_start_network_thread(fh_app *app, fh_error *error);
void fh_app_stop_network_thread(fh_app *app);
/* Around a call that may block, which may use only `display`. The session goes on meanwhile, so
 * what was read of its view is then stale. */
void fh_app_unlock(fh_app *app);
void fh_app_lock(fh_app *app);

/* commands.c: every key and click that is not the pawn's own input. */
void fh_commands_handle(fh_app *app, const SDL_Event *event);
/* Whether the event is the click that captures the mouse, and so is not the game's. */
bool fh_commands_captures(const fh_app *app, const SDL_Event *event);
void fh_app_hold_mouse(fh_app *app, bool holds);

/* game_frame.c: it fills `drawing` even if there is no game. */
void fh_game_frame_draw(fh_app *app, double seconds);

/* help.c */
void fh_help_draw(fh_app *app);
/* A line of the keys that matter most. */
void fh_hints_draw(fh_app *app);
/* What `use` would do now, with its key. */
void fh_prompt_draw(fh_app *app);

/* labels.c: what floats over the world. */
void fh_label_draw(fh_app *app, fh_point at, fh_text_style style, const char *text);
void fh_label_draw_in_sight(fh_app *app, fh_point at, fh_text_style style, const char *text);
void fh_labels_draw(fh_app *app);

/* overlays.c: the library's debug drawing, into the sketch and onto the canvas. */
void fh_overlays_draw(fh_app *app);

/* players.c: from its top left corner. */
void fh_players_draw(fh_app *app, float x, float y);

/* hud.c: the status line, notices and the stages of connecting. */
void fh_hud_draw(fh_app *app);

/* timeline.c: for a replay. */
void fh_timeline_draw(fh_app *app);
fh_area fh_timeline_area(const fh_canvas *canvas);

#endif

/* The panel that shows every setting, and offline changes and saves them. A build without Dear
 * ImGui has no_settings_panel.c in its place. */
#ifndef FH_WINDOW_SETTINGS_PANEL_H
#define FH_WINDOW_SETTINGS_PANEL_H

#include "client/source/source.h"
#include "client/window/canvas.h"

#define FH_SETTINGS_PANEL_WIDTH 380.0F

/* Start from zero. */
typedef struct fh_settings_panel {
    /* As of the last frame; `source` is NULL while the panel is hidden. */
    fh_session_source *source;
    const fh_display *display;
    SDL_Rect area;
    float scale; /* 0 until it is first shown */
    double built_at;

    char filter[32];
    char status[sizeof(((fh_error *)0)->message)];
    bool has_failed;

    GLuint atlas;
    int atlas_width, atlas_height;
    fh_gpu_mesh mesh;
} fh_settings_panel;

/* For each frame, over the canvas and after it. `source` has a world. */
void fh_settings_panel_draw(fh_settings_panel *panel, fh_session_source *source, fh_canvas *canvas,
                            const fh_display *display, const fh_shader *shader);
/* In its place, and before the source is closed. */
void fh_settings_panel_hide(fh_settings_panel *panel);
/* Returns whether the panel took the event, so that it is neither the pawn's nor the window's. */
bool fh_settings_panel_handle(fh_settings_panel *panel, const SDL_Event *event);
void fh_settings_panel_free(fh_settings_panel *panel);

#endif

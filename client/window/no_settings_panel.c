/* In place of settings_panel.c, for a build without Dear ImGui. */
#include "client/window/panel.h"
#include "client/window/settings_panel.h"

void fh_settings_panel_draw(fh_settings_panel *panel, fh_session_source *source, fh_canvas *canvas,
                            const fh_display *display, const fh_shader *shader) {
    (void)panel;
    (void)source;
    (void)display;
    fh_panel notice = {"Settings"};
    fh_panel_add_fact(&notice, "no panel", "this build lacks Dear ImGui; use --set", FH_GREY);
    (void)fh_panel_draw(&notice, canvas, canvas->width - FH_MARGIN - FH_PANEL_WIDTH, FH_PANELS_TOP);
    fh_canvas_finish(canvas, shader);
}

void fh_settings_panel_hide(fh_settings_panel *panel) {
    (void)panel;
}

bool fh_settings_panel_handle(fh_settings_panel *panel, const SDL_Event *event) {
    (void)panel;
    (void)event;
    return false;
}

void fh_settings_panel_free(fh_settings_panel *panel) {
    (void)panel;
}

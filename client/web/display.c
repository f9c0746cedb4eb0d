/* Takes the place of client/window/display.c: the page's canvas, with WebGL 2. */
#include "client/window/display.h"

#include "client/web/page.h"

static void draw_buffer(GLenum buffer) {
    glDrawBuffers(1, &buffer);
}

#define glDrawBuffer draw_buffer
#define ENTRY(name) gl##name,

struct fh_gl gl = {FH_GL_FUNCTIONS(ENTRY)};

bool fh_display_open(fh_display *display, const fh_window_options *options, fh_error *error) {
    (void)options;
    (void)error;
    display->is_low_quality = display->is_software = fh_page_open_canvas();
    fh_display_measure(display);
    return true;
}

/* The page lets go of the context. */
void fh_display_close(fh_display *display) {
    (void)display;
}

void fh_display_measure(fh_display *display) {
    int width = 0, height = 0;
    display->pixels_a_point = fh_page_measure_canvas(&width, &height);
    fh_display_size_targets(display, width, height);
}

void fh_display_toggle_fullscreen(fh_display *display) {
    (void)display;
    fh_page_toggle_fullscreen();
}

/* A browser draws in another process, and asks for no frame while it is behind. */
bool fh_display_present(fh_display *display) {
    fh_display_copy_to_window(display);
    return true;
}

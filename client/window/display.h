/* The window itself, with its OpenGL context. */
#ifndef FH_WINDOW_DISPLAY_H
#define FH_WINDOW_DISPLAY_H

#include "client/source/options.h"
#include "client/window/gl.h"

enum { FH_TARGET_DRAWN, FH_TARGET_RESOLVED, FH_TARGET_COUNT };

/* Start from zero. */
typedef struct fh_display {
    SDL_Window *window;
    SDL_GLContext context;
    bool is_software;    /* frames are drawn by the CPU, and take long */
    bool is_low_quality; /* so smooth edges and fine shadows are done without; may be changed */
    GLuint targets[FH_TARGET_COUNT], buffers[3];
    GLsync fence;
    int width, height; /* in pixels, as of fh_display_measure */
    int samples;
    float pixels_a_point;
} fh_display;

/* Close it even if this fails. */
bool fh_display_open(fh_display *display, const fh_window_options *options, fh_error *error);
void fh_display_close(fh_display *display);
void fh_display_measure(fh_display *display);
/* The least time worth leaving between two frames. */
double fh_display_frame_seconds(const fh_display *display);
void fh_display_toggle_fullscreen(fh_display *display);

/* Shows what was drawn. A software renderer may not have finished: then this returns false at once,
 * so that the game goes on meanwhile, and has to be called again. */
bool fh_display_present(fh_display *display);
/* Writes what was drawn as a PNG. */
bool fh_display_save(const fh_display *display, const char *path, fh_error *error);

/* targets.c, for each kind of display. */
void fh_display_size_targets(fh_display *display, int width, int height);
/* Leaves what was drawn bound for reading. */
void fh_display_resolve(const fh_display *display);
void fh_display_copy_to_window(const fh_display *display);

#endif

/* The framebuffers that a frame is drawn into, before it is copied to the window. */
#include "client/window/display.h"

static void attach(const fh_display *display, GLuint buffer, int samples, GLenum format,
                   GLenum role) {
    gl.BindRenderbuffer(GL_RENDERBUFFER, buffer);
    gl.RenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, display->width,
                                      display->height);
    gl.FramebufferRenderbuffer(GL_FRAMEBUFFER, role, GL_RENDERBUFFER, buffer);
}

void fh_display_size_targets(fh_display *display, int width, int height) {
    int samples = display->is_low_quality ? 0 : 4;
    if (width == display->width && height == display->height && samples == display->samples) {
        return;
    }
    if (!*display->targets) {
        gl.GenFramebuffers(FH_COUNT(display->targets), display->targets);
        gl.GenRenderbuffers(FH_COUNT(display->buffers), display->buffers);
    }
    display->width = width;
    display->height = height;
    display->samples = samples;
    gl.BindFramebuffer(GL_FRAMEBUFFER, display->targets[FH_TARGET_DRAWN]);
    attach(display, display->buffers[0], samples, GL_RGBA8, GL_COLOR_ATTACHMENT0);
    attach(display, display->buffers[1], samples, GL_DEPTH_COMPONENT24, GL_DEPTH_ATTACHMENT);
    gl.BindFramebuffer(GL_FRAMEBUFFER, display->targets[FH_TARGET_RESOLVED]);
    attach(display, display->buffers[2], 0, GL_RGBA8, GL_COLOR_ATTACHMENT0);
}

static void copy(const fh_display *display, GLuint from, GLuint to) {
    gl.BindFramebuffer(GL_READ_FRAMEBUFFER, from);
    gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    gl.BlitFramebuffer(0, 0, display->width, display->height, 0, 0, display->width, display->height,
                       GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

/* Samples can only be resolved into the same format, and a window may have any. */
void fh_display_resolve(const fh_display *display) {
    copy(display, display->targets[FH_TARGET_DRAWN], display->targets[FH_TARGET_RESOLVED]);
    gl.BindFramebuffer(GL_FRAMEBUFFER, display->targets[FH_TARGET_RESOLVED]);
}

void fh_display_copy_to_window(const fh_display *display) {
    fh_display_resolve(display);
    copy(display, display->targets[FH_TARGET_RESOLVED], 0);
}

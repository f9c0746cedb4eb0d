#include "client/window/display.h"

#include "platform/cli/files.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

struct fh_gl gl;

#define ENTRY(name) {"gl" #name, offsetof(struct fh_gl, name)},

static bool load_gl(fh_error *error) {
    static const struct {
        const char *name;
        size_t offset;
    } entries[] = {FH_GL_FUNCTIONS(ENTRY)};
    for (int i = 0; i < FH_COUNT(entries); i++) {
        void *function = SDL_GL_GetProcAddress(entries[i].name);
        if (!function) {
            return fh_fail(error, FH_ERROR_REFUSED, "the driver lacks %s", entries[i].name);
        }
        memcpy((char *)&gl + entries[i].offset, &function, sizeof function);
    }
    return true;
}

static bool fail_without(const char *what, const char *detail, fh_error *error) {
    return fh_fail(error, FH_ERROR_REFUSED, "there is no %s (%s); --headless plays without one",
                   what, detail);
}

static bool create_window(fh_display *display, const fh_window_options *options) {
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_FLAGS, SDL_GL_CONTEXT_FORWARD_COMPATIBLE_FLAG);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
    Uint32 flags = SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI;
    flags |= options->fullscreen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0;
    display->window = SDL_CreateWindow("Foothold", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                       options->size[0], options->size[1], flags);
    display->context = display->window ? SDL_GL_CreateContext(display->window) : NULL;
    return display->context;
}

/* With no display, SDL falls back on a driver whose windows nobody can see. */
static bool is_unseen(const char *driver) {
    return !SDL_getenv("SDL_VIDEODRIVER") &&
           (strcmp(driver, "offscreen") == 0 || strcmp(driver, "dummy") == 0);
}

bool fh_display_open(fh_display *display, const fh_window_options *options, fh_error *error) {
    SDL_SetMainReady();
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint("SDL_WINDOWS_DPI_SCALING", "1");
    if (SDL_Init(SDL_INIT_VIDEO) != 0) {
        return fail_without("display", SDL_GetError(), error);
    }
    if (is_unseen(SDL_GetCurrentVideoDriver())) {
        return fail_without("display", "neither X11 nor Wayland answered", error);
    }
    if (!create_window(display, options)) {
        return fail_without("driver for OpenGL 3.3", SDL_GetError(), error);
    }
    fh_error missing;
    if (!load_gl(&missing)) {
        return fail_without("driver for OpenGL 3.3", missing.message, error);
    }
    /* Keys and the mouse are enough where gamepads cannot be read. */
    (void)SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER);
    SDL_SetWindowMinimumSize(display->window, 160, 160);
    const char *renderer = (const char *)gl.GetString(GL_RENDERER);
    display->is_software =
        renderer && (strstr(renderer, "llvmpipe") || strstr(renderer, "softpipe"));
    (void)SDL_GL_SetSwapInterval(1);
    display->is_low_quality = display->is_software;
    fh_display_measure(display);
    return true;
}

void fh_display_close(fh_display *display) {
    if (display->context) {
        SDL_GL_DeleteContext(display->context);
    }
    if (display->window) {
        SDL_DestroyWindow(display->window);
    }
    SDL_Quit();
}

void fh_display_measure(fh_display *display) {
    int points = 0, width = 0, height = 0;
    SDL_GetWindowSize(display->window, &points, NULL);
    SDL_GL_GetDrawableSize(display->window, &width, &height);
    width = SDL_max(width, 1);
    height = SDL_max(height, 1);
    display->pixels_a_point = (float)width / (float)SDL_max(points, 1);
    fh_display_size_targets(display, width, height);
}

double fh_display_frame_seconds(const fh_display *display) {
    SDL_DisplayMode mode = {0};
    (void)SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(display->window), &mode);
    /* Somewhat short, so that where the display's own pacing works, it decides. */
    return 0.8 / (mode.refresh_rate > 0 ? mode.refresh_rate : 60);
}

void fh_display_toggle_fullscreen(fh_display *display) {
    bool is_full = SDL_GetWindowFlags(display->window) & SDL_WINDOW_FULLSCREEN;
    (void)SDL_SetWindowFullscreen(display->window, is_full ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP);
}

bool fh_display_present(fh_display *display) {
    if (display->is_software) {
        if (!display->fence) {
            display->fence = gl.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
        }
        if (gl.ClientWaitSync(display->fence, GL_SYNC_FLUSH_COMMANDS_BIT, 0) ==
            GL_TIMEOUT_EXPIRED) {
            return false;
        }
        gl.DeleteSync(display->fence);
        display->fence = NULL;
    }
    fh_display_copy_to_window(display);
    SDL_GL_SwapWindow(display->window);
    return true;
}

bool fh_display_save(const fh_display *display, const char *path, fh_error *error) {
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)display->width,
                       .height = (png_uint_32)display->height,
                       .format = PNG_FORMAT_RGB};
    size_t pixel_bytes = 3 * (size_t)display->width * (size_t)display->height;
    png_alloc_size_t size = pixel_bytes + pixel_bytes / 4 + 4096;
    uint8_t *pixels = malloc(pixel_bytes + size);
    if (!pixels) {
        return fh_fail_memory(error);
    }
    fh_display_resolve(display);
    gl.PixelStorei(GL_PACK_ALIGNMENT, 1);
    gl.ReadPixels(0, 0, display->width, display->height, GL_RGB, GL_UNSIGNED_BYTE, pixels);
    uint8_t *file = pixels + pixel_bytes;
    bool is_saved =
        png_image_write_to_memory(&image, file, &size, 0, pixels, -3 * display->width, NULL)
            ? fh_write_file(path, file, size, error)
            : fh_fail(error, FH_ERROR_IO, "%s: %s", path, image.message);
    free(pixels);
    return is_saved;
}

/* The few functions of SDL that the window calls outside display.c and window.c. SDL itself would
 * add to the download, and in a browser it knows keys by their letters, not by position. */
#include "client/web/page.h"
#include "client/window/gl.h"

#include <stdio.h>
#include <string.h>

int SDL_SetRelativeMouseMode(SDL_bool enabled) {
    fh_page_hold_mouse(enabled);
    return 0;
}

SDL_bool SDL_GetRelativeMouseMode(void) {
    return fh_page_holds_mouse() ? SDL_TRUE : SDL_FALSE;
}

const char *SDL_GetScancodeName(SDL_Scancode scancode) {
    static char name[32];
    fh_page_name_key((int)scancode, name, sizeof name);
    return name;
}

SDL_Keycode SDL_GetKeyFromScancode(SDL_Scancode scancode) {
    return (SDL_Keycode)scancode;
}

const char *SDL_GetKeyName(SDL_Keycode key) {
    return SDL_GetScancodeName((SDL_Scancode)key);
}

size_t SDL_strlcat(char *dst, const char *src, size_t maxlen) {
    size_t length = strlen(dst);
    return length + (size_t)snprintf(dst + length, maxlen - length, "%s", src);
}

/* The rest is for the window's own form, which a page never shows, and for opening gamepads, which
 * a browser does by itself. */

size_t SDL_utf8strlcpy(char *dst, const char *src, size_t dst_bytes) {
    (void)snprintf(dst, dst_bytes, "%s", strlen(src) < dst_bytes ? src : "");
    return strlen(dst);
}

char *SDL_GetClipboardText(void) {
    return NULL;
}

void SDL_free(void *mem) {
    (void)mem;
}

void SDL_StartTextInput(void) {
}

void SDL_StopTextInput(void) {
}

SDL_GameController *SDL_GameControllerOpen(int joystick_index) {
    (void)joystick_index;
    return NULL;
}

SDL_GameController *SDL_GameControllerFromInstanceID(SDL_JoystickID joyid) {
    (void)joyid;
    return NULL;
}

void SDL_GameControllerClose(SDL_GameController *gamecontroller) {
    (void)gamecontroller;
}

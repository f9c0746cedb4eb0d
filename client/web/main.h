#ifndef FH_WEB_MAIN_H
#define FH_WEB_MAIN_H

#include "client/window/gl.h"

/* Hands an event to the window, unless the session is over. */
void fh_web_handle(SDL_Event event);

#endif

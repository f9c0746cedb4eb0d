/* Where this machine keeps its fonts. */
#ifndef FH_WINDOW_SYSTEM_FONTS_H
#define FH_WINDOW_SYSTEM_FONTS_H

#include "shared/base/arena.h"

enum { FH_MAX_SYSTEM_FONTS = 256 };

/* Start from zero. */
typedef struct fh_system_fonts {
    const char *paths[FH_MAX_SYSTEM_FONTS]; /* a path need not exist */
    int count;
    fh_arena memory;
} fh_system_fonts;

/* A plain sans-serif font first, and then some that have the characters which it lacks. */
void fh_find_system_fonts(fh_system_fonts *fonts);

#endif

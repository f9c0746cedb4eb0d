/* Glyphs of the system's fonts, drawn into a texture as they are first needed. */
#ifndef FH_WINDOW_FONT_H
#define FH_WINDOW_FONT_H

#include "client/window/gl.h"

typedef struct fh_font fh_font;

/* In pixels. */
typedef struct fh_glyph {
    int atlas_x, atlas_y, width, height;
    int left, top; /* from the pen, on the baseline */
    int advance;
} fh_glyph;

fh_font *fh_font_create(fh_error *error);
void fh_font_destroy(fh_font *font);
/* That of the plain letters. */
const char *fh_font_file(fh_font *font);
/* Its first texel is opaque, for shapes. */
GLuint fh_font_atlas(const fh_font *font);
/* Call it between frames: an atlas that has filled up starts afresh. */
void fh_font_tidy(fh_font *font);
/* Of the character at `*text`, which moves past it. A byte that is not UTF-8 shows as '?'. */
fh_glyph fh_font_next(fh_font *font, const char **text, int pixels);

#endif

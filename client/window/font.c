#include "client/window/font.h"

#include "shared/base/arena.h"
#include "shared/base/report.h"
#include "shared/base/utf8.h"

#include <ft2build.h>
#include <stdlib.h>
#include <string.h>
#include FT_FREETYPE_H

enum { ATLAS_TEXELS = 2048, SLOTS = 4096, MOST_FILES = 256 };

typedef struct slot {
    uint32_t character;
    int pixels; /* 0 if the slot is free */
    fh_glyph glyph;
} slot;

struct fh_font {
    FT_Library library;
    /* A plain sans-serif font first, and then some that have the characters which it lacks. */
    const char *paths[MOST_FILES]; /* a path need not exist */
    int path_count;
    fh_arena memory;
    FT_Face faces[MOST_FILES]; /* each is opened when it is first needed */
    GLuint atlas;
    int row_x, row_y, row_height;
    bool is_full;
    slot slots[SLOTS];
    int used_slots;
};

static void add_file(fh_font *font, const char *path) {
    const char *copy = font->path_count < MOST_FILES ? fh_arena_text(&font->memory, path) : NULL;
    if (copy) {
        font->paths[font->path_count++] = copy;
    }
}

#if defined(_WIN32)
#include <windows.h>

/* The zip brings a font, since wine has none of Windows' own. */
static void add_own(fh_font *font) {
    static const char name[] = "DejaVuSans.ttf";
    char path[FILENAME_MAX + sizeof name] = "";
    char *slash = GetModuleFileNameA(NULL, path, FILENAME_MAX) ? strrchr(path, '\\') : NULL;
    if (slash) {
        memcpy(slash + 1, name, sizeof name);
        add_file(font, path);
    }
}

static void find_files(fh_font *font) {
    static const char *const names[] = {"segoeui.ttf", "arial.ttf",  "tahoma.ttf",  "msyh.ttc",
                                        "YuGothR.ttc", "malgun.ttf", "Nirmala.ttf", "seguisym.ttf"};
    add_own(font);
    const char *windows = getenv("WINDIR");
    for (int i = 0; i < FH_COUNT(names); i++) {
        char path[FILENAME_MAX];
        (void)snprintf(path, sizeof path, "%s/Fonts/%s", windows ? windows : "C:/Windows",
                       names[i]);
        add_file(font, path);
    }
}
#elif defined(__EMSCRIPTEN__)
/* scripts/web/link puts it there. */
static void find_files(fh_font *font) {
    add_file(font, "/DejaVuSans.ttf");
}
#elif defined(__APPLE__)
static void find_files(fh_font *font) {
    add_file(font, "/System/Library/Fonts/Helvetica.ttc");
    add_file(font, "/System/Library/Fonts/Supplemental/Arial Unicode.ttf");
    add_file(font, "/System/Library/Fonts/Apple Symbols.ttf");
}
#else
#include <fontconfig/fontconfig.h>

static void find_files(fh_font *font) {
    FcConfig *configuration = FcInitLoadConfigAndFonts();
    if (!configuration) {
        return;
    }
    FcPattern *wish = FcNameParse((const FcChar8 *)"DejaVu Sans,sans\\-serif");
    if (wish) {
        FcResult result = FcResultMatch;
        (void)FcConfigSubstitute(configuration, wish, FcMatchPattern);
        FcDefaultSubstitute(wish);
        FcFontSet *found = FcFontSort(configuration, wish, FcTrue, NULL, &result);
        for (int i = 0; found && i < found->nfont; i++) {
            FcChar8 *path = NULL;
            if (FcPatternGetString(found->fonts[i], FC_FILE, 0, &path) == FcResultMatch) {
                add_file(font, (const char *)path);
            }
        }
        if (found) {
            FcFontSetDestroy(found);
        }
        FcPatternDestroy(wish);
    }
    FcConfigDestroy(configuration);
}
#endif

static FT_Face face_with(fh_font *font, uint32_t character) {
    for (int i = 0; i < font->path_count; i++) {
        FT_Face *face = &font->faces[i];
        if ((*face || !FT_New_Face(font->library, font->paths[i], 0, face)) &&
            FT_IS_SCALABLE(*face) && FT_Get_Char_Index(*face, character)) {
            return *face;
        }
    }
    return NULL;
}

const char *fh_font_file(fh_font *font) {
    FT_Face plain = face_with(font, 'a');
    int index = 0;
    while (font->faces[index] != plain) {
        index++;
    }
    return font->paths[index];
}

static void clear_atlas(fh_font *font) {
    memset(font->slots, 0, sizeof font->slots);
    font->used_slots = font->row_y = 0;
    font->row_x = font->row_height = 2;
    font->is_full = false;
}

static void put_texels(const fh_font *font, int x, int y, int width, int height,
                       const void *texels) {
    gl.BindTexture(GL_TEXTURE_2D, font->atlas);
    gl.PixelStorei(GL_UNPACK_ALIGNMENT, 1);
    gl.TexSubImage2D(GL_TEXTURE_2D, 0, x, y, width, height, GL_RED, GL_UNSIGNED_BYTE, texels);
}

fh_font *fh_font_create(fh_error *error) {
    fh_font *font = fh_allocate(sizeof *font, error);
    if (!font) {
        return NULL;
    }
    find_files(font);
    if (FT_Init_FreeType(&font->library) || !face_with(font, 'a')) {
        fh_error_set(error, FH_ERROR_REFUSED,
                     "no font is installed; on Debian or Ubuntu, install fonts-dejavu-core");
        fh_font_destroy(font);
        return NULL;
    }
    gl.GenTextures(1, &font->atlas);
    gl.BindTexture(GL_TEXTURE_2D, font->atlas);
    gl.TexImage2D(GL_TEXTURE_2D, 0, GL_R8, ATLAS_TEXELS, ATLAS_TEXELS, 0, GL_RED, GL_UNSIGNED_BYTE,
                  NULL);
    gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    put_texels(font, 0, 0, 1, 1, &(uint8_t){255});
    clear_atlas(font);
    return font;
}

void fh_font_destroy(fh_font *font) {
    if (!font) {
        return;
    }
    if (font->library) {
        (void)FT_Done_FreeType(font->library);
    }
    fh_arena_free(&font->memory);
    free(font);
}

GLuint fh_font_atlas(const fh_font *font) {
    return font->atlas;
}

void fh_font_tidy(fh_font *font) {
    if (font->is_full) {
        clear_atlas(font);
    }
}

static bool find_room(fh_font *font, fh_glyph *glyph) {
    if (font->row_x + glyph->width > ATLAS_TEXELS) {
        font->row_y += font->row_height;
        font->row_x = font->row_height = 0;
    }
    font->is_full |= font->row_y + glyph->height > ATLAS_TEXELS;
    glyph->atlas_x = font->row_x;
    glyph->atlas_y = font->row_y;
    font->row_x += glyph->width;
    font->row_height = SDL_max(font->row_height, glyph->height);
    return !font->is_full;
}

static fh_glyph draw_glyph(fh_font *font, uint32_t character, int pixels) {
    FT_Face face = face_with(font, character);
    face = face ? face : face_with(font, 'a');
    if (!face || FT_Set_Pixel_Sizes(face, 0, (FT_UInt)pixels) ||
        FT_Load_Char(face, character, FT_LOAD_RENDER | FT_LOAD_NO_BITMAP | FT_LOAD_TARGET_LIGHT)) {
        return (fh_glyph){0};
    }
    FT_GlyphSlot drawn = face->glyph;
    fh_glyph glyph = {.width = (int)drawn->bitmap.width,
                      .height = (int)drawn->bitmap.rows,
                      .left = drawn->bitmap_left,
                      .top = drawn->bitmap_top,
                      .advance = (int)((drawn->advance.x + 32) / 64)};
    if (glyph.width == 0 || drawn->bitmap.pitch != glyph.width || !find_room(font, &glyph)) {
        return (fh_glyph){.advance = glyph.advance};
    }
    put_texels(font, glyph.atlas_x, glyph.atlas_y, glyph.width, glyph.height, drawn->bitmap.buffer);
    return glyph;
}

static uint32_t next_character(const char **text) {
    const uint8_t *bytes = (const uint8_t *)*text;
    int length = fh_utf8_length(*text);
    *text += SDL_max(length, 1);
    uint32_t character = length > 1 ? bytes[0] & 0x7FU >> length : bytes[0];
    for (int i = 1; i < length; i++) {
        character = character << 6 | (bytes[i] & 0x3FU);
    }
    return length > 0 && character >= ' ' ? character : '?';
}

fh_glyph fh_font_next(fh_font *font, const char **text, int pixels) {
    uint32_t character = next_character(text);
    uint32_t index = (character * 2654435761U + (uint32_t)pixels * 40503U) % SLOTS;
    for (; font->slots[index].pixels; index = (index + 1) % SLOTS) {
        if (font->slots[index].character == character && font->slots[index].pixels == pixels) {
            return font->slots[index].glyph;
        }
    }
    font->is_full |= font->used_slots >= SLOTS / 2;
    if (font->is_full) {
        return (fh_glyph){.advance = pixels / 2};
    }
    font->used_slots++;
    font->slots[index] = (slot){character, pixels, draw_glyph(font, character, pixels)};
    return font->slots[index].glyph;
}

#include "client/window/system_fonts.h"

#include <foothold/base.h>
#include <stdio.h>
#include <stdlib.h>

static void add(fh_system_fonts *fonts, const char *path) {
    const char *copy =
        fonts->count < FH_MAX_SYSTEM_FONTS ? fh_arena_text(&fonts->memory, path) : NULL;
    if (copy) {
        fonts->paths[fonts->count++] = copy;
    }
}

#if defined(_WIN32)
#include <string.h>
#include <windows.h>

/* The zip brings a font, since wine has none of Windows' own. */
static void add_own(fh_system_fonts *fonts) {
    static const char name[] = "DejaVuSans.ttf";
    char path[FILENAME_MAX + sizeof name] = "";
    char *slash = GetModuleFileNameA(NULL, path, FILENAME_MAX) ? strrchr(path, '\\') : NULL;
    if (slash) {
        memcpy(slash + 1, name, sizeof name);
        add(fonts, path);
    }
}

void fh_find_system_fonts(fh_system_fonts *fonts) {
    static const char *const names[] = {"segoeui.ttf", "arial.ttf",  "tahoma.ttf",  "msyh.ttc",
                                        "YuGothR.ttc", "malgun.ttf", "Nirmala.ttf", "seguisym.ttf"};
    add_own(fonts);
    const char *windows = getenv("WINDIR");
    for (int i = 0; i < FH_COUNT(names); i++) {
        char path[FILENAME_MAX];
        (void)snprintf(path, sizeof path, "%s/Fonts/%s", windows ? windows : "C:/Windows",
                       names[i]);
        add(fonts, path);
    }
}
#elif defined(__APPLE__)
void fh_find_system_fonts(fh_system_fonts *fonts) {
    add(fonts, "/System/Library/Fonts/Helvetica.ttc");
    add(fonts, "/System/Library/Fonts/Supplemental/Arial Unicode.ttf");
    add(fonts, "/System/Library/Fonts/Apple Symbols.ttf");
}
#else
#include <fontconfig/fontconfig.h>

void fh_find_system_fonts(fh_system_fonts *fonts) {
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
                add(fonts, (const char *)path);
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

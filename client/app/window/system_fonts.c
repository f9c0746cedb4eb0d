#include "client/app/window/system_fonts.h"

#include <fontconfig/fontconfig.h>

static void add(fh_system_fonts *fonts, const char *path) {
    const char *copy =
        fonts->count < FH_MAX_SYSTEM_FONTS ? fh_arena_text(&fonts->memory, path) : NULL;
    if (copy) {
        fonts->paths[fonts->count++] = copy;
    }
}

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

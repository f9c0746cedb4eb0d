/* Any level by its path. Unlike the stock programs, this imports in the caller's own process, so
 * that a game need not ship `foothold`. */
#include <foothold/import.h>

#include "platform/cli/files.h"
#include "shared/base/limits.h"
#include "tools/level/import/convert.h"

#include <locale.h>

/* An editor's file that is included must come as text, to be merged. */
static char *read_part(void *logger, const char *path, size_t *size, fh_error *error) {
    if (fh_editor_format_of(path) == FH_FORMAT_NONE) {
        return fh_read_file(path, FH_MAX_TEXT_FILE_BYTES, size, error);
    }
    fh_import import = {.logger = *(const fh_logger *)logger};
    fh_level_def def;
    fh_level *level = fh_import_cook(&import, path, &def, error);
    char *text = level ? fh_import_as_text(&def, size, error) : NULL;
    fh_level_destroy(level);
    fh_import_free(&import);
    return text;
}

static fh_level *load(const char *path, const fh_rules *rules, fh_logger logger, fh_error *error) {
    if (fh_editor_format_of(path) == FH_FORMAT_NONE) {
        return fh_level_parse(path, &(fh_level_source){read_part, &logger, rules}, error);
    }
    fh_import import = {.logger = logger};
    fh_level_def def;
    fh_level *level = fh_import_cook(&import, path, &def, error);
    fh_import_free(&import);
    return level;
}

/* Files write their numbers with a point, whatever locale the game has chosen. */
fh_level *fh_level_load(const char *path, const fh_rules *rules, fh_logger logger,
                        fh_error *error) {
    if (!path) {
        return fh_level_showcase(error);
    }
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain) {
        (void)fh_fail_memory(error);
        return NULL;
    }
    locale_t chosen = uselocale(plain);
    fh_error cause;
    fh_level *level = load(path, rules, logger, error ? error : &cause);
    (void)uselocale(chosen);
    freelocale(plain);
    return level;
}

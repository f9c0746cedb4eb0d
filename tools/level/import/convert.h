/* From an editor's file to a level, for `foothold level import` and for fh_level_load. */
#ifndef FH_TOOLS_LEVEL_CONVERT_H
#define FH_TOOLS_LEVEL_CONVERT_H

#include "tools/level/import/import.h"

/* Names the level after its file, and warns if its unit or its up axis seems wrong. `def` is what
 * it was made from, and points into the import. */
fh_level *fh_import_cook(fh_import *import, const char *path, fh_level_def *def, fh_error *error);
/* The text of a level file, in memory from malloc. It fails if that is too large to load again. */
char *fh_import_as_text(const fh_level_def *def, size_t *size, fh_error *error);

#endif

/* Writing a level file: strict JSON, one item a line, defaults left out. It covers what the tools
 * make: meshes for solids, simple shapes for the rest, and no settings. */
#ifndef FH_TOOLS_LEVEL_WRITE_H
#define FH_TOOLS_LEVEL_WRITE_H

#include <foothold/level.h>

/* Definitions as the text of a level file, in memory from malloc. `include` may be NULL. */
char *fh_level_text(const fh_level_def *def, const char *include, size_t *size, fh_error *error);

#endif

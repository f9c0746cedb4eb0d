/* File paths as text. Both / and \ separate folders. */
#ifndef FH_LEVEL_PATH_H
#define FH_LEVEL_PATH_H

#include "shared/base/arena.h"

/* The part after the last folder. */
const char *fh_path_base(const char *path);
/* `relative`, as seen from the folder that holds `file`. NULL if memory runs out. */
char *fh_path_beside(fh_arena *arena, const char *file, const char *relative);

#endif

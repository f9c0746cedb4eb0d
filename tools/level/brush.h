/* The triangles of a .map's brushes and patches. */
#ifndef FH_TOOLS_LEVEL_BRUSH_H
#define FH_TOOLS_LEVEL_BRUSH_H

#include "tools/level/import.h"
#include "tools/level/map_parse.h"
#include "tools/level/mesh.h"

/* Adds nothing for a brush whose faces enclose no space. */
bool fh_brush_triangulate(const fh_import *import, const fh_map *map, const fh_map_brush *brush,
                          fh_welder *welder, fh_error *error);

#endif

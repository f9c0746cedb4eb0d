/* A .map's brushes and patches: their triangles, and what they are made of. */
#ifndef FH_TOOLS_LEVEL_BRUSH_H
#define FH_TOOLS_LEVEL_BRUSH_H

#include "tools/level/import.h"
#include "tools/level/map_parse.h"
#include "tools/level/mesh.h"

/* Adds nothing for a brush whose faces enclose no space. */
bool fh_brush_triangulate(const fh_import *import, const fh_map *map, const fh_map_brush *brush,
                          fh_welder *welder, fh_error *error);

/* Where a brush's faces differ, the later of these wins. */
typedef enum fh_contents {
    FH_CONTENTS_UNDRAWN,
    FH_CONTENTS_SOLID,
    FH_CONTENTS_SKY,
    FH_CONTENTS_MIST,
    FH_CONTENTS_CLIP,
    FH_CONTENTS_WATER,
    FH_CONTENTS_SLIME,
    FH_CONTENTS_LAVA,
    FH_CONTENTS_TELEPORTER,
    FH_CONTENTS_TRIGGER,
    FH_CONTENTS_TOOL
} fh_contents;

/* Judged by its textures and flags, as the Quake games do. */
fh_contents fh_brush_contents(const fh_map *map, const fh_map_brush *brush);
/* A .map holds no colours, so each texture gets a muted one of its own, from its name. */
uint32_t fh_brush_color(const fh_map *map, const fh_map_brush *brush);

#endif

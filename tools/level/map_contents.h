/* What a brush is made of, judged by its textures and flags as the Quake games do. */
#ifndef FH_TOOLS_LEVEL_MAP_CONTENTS_H
#define FH_TOOLS_LEVEL_MAP_CONTENTS_H

#include "tools/level/map_parse.h"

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

fh_contents fh_brush_contents(const fh_map *map, const fh_map_brush *brush);
/* A .map holds no colours, so each texture gets a muted one of its own, from its name. */
uint32_t fh_brush_color(const fh_map *map, const fh_map_brush *brush);

#endif

/* The syntax of Quake .map files: standard, Valve 220, Quake II and Quake III. Nothing here is
 * converted: points are in the file's own units and axes. */
#ifndef FH_TOOLS_LEVEL_MAP_H
#define FH_TOOLS_LEVEL_MAP_H

#include "tools/level/import/import.h"

/* Part of the text that was parsed. */
typedef struct fh_map_text {
    const char *start;
    size_t length;
} fh_map_text;

typedef struct fh_map_pair {
    fh_map_text key, value;
} fh_map_pair;

typedef struct fh_map_face {
    fh_dvec points[3]; /* clockwise, seen from outside */
    fh_map_text texture;
    uint32_t contents; /* Quake II's flags, or 0 */
} fh_map_face;

/* A brush, or one of Quake III's curved patches, which has control points in place of faces. */
typedef struct fh_map_brush {
    int line;
    int first_face, face_count;
    int first_control, rows, columns;
    fh_map_text patch_texture;
} fh_map_brush;

typedef struct fh_map_entity {
    int line;
    int first_pair, pair_count;
    int first_brush, brush_count;
} fh_map_entity;

/* Starts zeroed. */
typedef struct fh_map {
    fh_list entities, pairs, brushes, faces, controls;
} fh_map;

/* The message of an error starts with a line number. Free the map either way. */
bool fh_map_parse(const char *text, size_t size, fh_map *map, fh_error *error);
void fh_map_free(fh_map *map);

/* ---- brush.c: the triangles of brushes and patches, and what they are made of ---- */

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

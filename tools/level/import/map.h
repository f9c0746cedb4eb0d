/* The syntax of Quake .map files: standard, Valve 220, Quake II and Quake III. Nothing here is
 * converted: points are in the file's own units and axes. */
#ifndef FH_TOOLS_LEVEL_MAP_H
#define FH_TOOLS_LEVEL_MAP_H

#include "tools/level/import/entity.h"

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
    uint32_t contents, surface; /* Quake II's flags, or 0 */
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

/* The last value of a key. Without one, the text is empty. */
fh_map_text fh_map_value(const fh_map *map, const fh_map_entity *entity, const char *key);

/* ---- map_groups.c: TrenchBroom's layers and groups ---- */

typedef struct fh_map_membership {
    int group;       /* the index of the entity that is its group, or -1 */
    bool is_omitted; /* it is in a layer that is left out of exports */
} fh_map_membership;

/* One for each entity. The message of an error starts with a line number. */
bool fh_map_find_groups(const fh_map *map, fh_map_membership *out, fh_error *error);

/* ---- brush.c: the triangles of brushes and patches ---- */

/* Adds nothing for a brush whose faces enclose no space. */
bool fh_brush_triangulate(const fh_import *import, const fh_map *map, const fh_map_brush *brush,
                          fh_welder *welder, fh_error *error);

/* ---- contents.c: what a brush is made of ---- */

/* Where a brush's faces differ, the later of these wins. */
typedef enum fh_contents {
    FH_CONTENTS_NOTHING,
    FH_CONTENTS_EFFECT, /* a flame or a beam of light */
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
    FH_CONTENTS_TOOL,
    FH_CONTENTS_ORIGIN
} fh_contents;

/* Judged by its textures and flags, as the Quake games do. */
fh_contents fh_brush_contents(const fh_map *map, const fh_map_brush *brush);
/* By Quake II's flag or Quake III's texture. It blocks as well. */
bool fh_brush_is_ladder(const fh_map *map, const fh_map_brush *brush);
/* A .map holds no colours, so each texture gets a muted one of its own, from its name. */
uint32_t fh_brush_color(const fh_map *map, const fh_map_brush *brush);

#endif

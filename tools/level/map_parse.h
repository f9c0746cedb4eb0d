/* The syntax of Quake .map files: standard, Valve 220, Quake II and Quake III. Nothing here is
 * converted: points are in the file's own units and axes. */
#ifndef FH_TOOLS_LEVEL_MAP_PARSE_H
#define FH_TOOLS_LEVEL_MAP_PARSE_H

#include "shared/base/arena.h"
#include "shared/level/space.h"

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

#endif

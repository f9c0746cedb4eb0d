/* Small files as editors write them, and importing those within the test's own process. */
#ifndef FH_TESTS_LEVEL_EDITOR_H
#define FH_TESTS_LEVEL_EDITOR_H

#include "shared/level/cooked.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <foothold/world.h>
#include <string.h>

/* ---- Files. In their text, ' stands for ". ---- */

const char *fh_quoted(const char *text);

/* A box brush in map units, with `surface` after the points of each face. */
const char *fh_brush_with(const char *surface, int x0, int y0, int z0, int x1, int y1, int z1);
#define BRUSH(texture, ...) fh_brush_with(texture " 0 0 0 1 1", __VA_ARGS__)
const char *fh_entity_with(const char *pairs, const char *brushes);
/* A worldspawn whose floor is 10 m wide with its top at 0, and then `entities`. */
const char *fh_map_with(const char *world_brushes, const char *entities);

/* Mesh 0 is a cube from -1 to 1, and mesh 1 the same with a material. Its buffer is written too. */
const char *fh_gltf_with(const char *roots, const char *nodes);
/* The same scene as one binary file. Returns its path. */
const char *fh_write_glb(const char *name, const char *roots, const char *nodes);

/* A closed box of an OBJ file, from its least corner to its greatest. With those swapped along one
 * axis, it is wound inward. */
const char *fh_obj_box(double x0, double y0, double z0, double x1, double y1, double z1);

/* ---- Importing ---- */

typedef struct fh_imported {
    const fh_cooked *level; /* as read back from the JSON that the import writes */
    fh_world *world;
    char said[4096]; /* its warnings and tallies */
} fh_imported;

/* It lasts until the next import or the test's end. */
const fh_imported *fh_import_path(const char *path);
#define fh_import_typed(name, text) fh_import_path(fh_test_write(name, fh_quoted(text)))
/* The message of an import that must fail. */
const char *fh_refusal_of(const char *path);

/* The height of what is under a point 50 m up, or NaN. */
double fh_top_at(const fh_imported *imported, double x, double z);
const fh_solid *fh_solid_named(const fh_imported *imported, const char *name);

#define fh_assert_at(point, east, up, south)                                                       \
    cr_assert(fh_length(fh_between(point, fh_point_at(east, up, south))) < 0.001F,                 \
              "it is at [%f, %f, %f]", fh_metres((point).x), fh_metres((point).y),                 \
              fh_metres((point).z))

#endif

/* Guides, and the shapes that they share with water and volumes. */
#ifndef FH_LEVEL_REGION_H
#define FH_LEVEL_REGION_H

#include "shared/base/bytes.h"
#include "shared/level/cooked.h"
#include "shared/level/space.h"

bool fh_region_cook(const fh_shape_def *shape, const fh_transform *parent, fh_region *out,
                    fh_error *error);
void fh_region_write(fh_byte_writer *writer, const fh_region *region);
/* Fails the reader unless the region is sound. */
fh_region fh_region_read(fh_byte_reader *reader);

/* From the centre to the faces of the box, along the world's axes, that holds the region
 * with `margin` to spare. */
fh_vec3 fh_region_reach(const fh_region *region, float margin);

/* How far it reaches from its centre along a direction of unit length. */
float fh_region_reach_along(const fh_region *region, fh_vec3 direction);

/* warn.c: whether they share more than a boundary. */
bool fh_regions_overlap(const fh_region *a, const fh_region *b);

/* ---- guide.c: one guide on its own, for levels and for changes made at run time ---- */

/* The guide's name, regions and spline are put in `arena`. It must have a name. */
bool fh_guide_cook(const fh_guide_def *def, fh_arena *arena, fh_guide *out, fh_error *error);
/* Under 40 KiB. */
void fh_guide_write(fh_byte_writer *writer, const fh_guide *guide);
/* Trusts nothing, and keeps no pointer into the bytes. */
bool fh_guide_read(fh_byte_reader *reader, fh_arena *arena, fh_guide *out, fh_error *error);

#endif

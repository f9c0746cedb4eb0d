/* Reading the parts of a level from JSON. Faults stick to the value's file, and whatever a result
 * points to lives as long as that file. */
#ifndef FH_LEVEL_READ_H
#define FH_LEVEL_READ_H

#include "shared/base/json.h"

#include <foothold/level.h>

enum { FH_LEVEL_VERSION = 2 };

/* A level object inside another file, which its includes are relative to. NULL after a fault. */
fh_level *fh_level_from_json(fh_json object, const fh_level_source *source);

/* `rules` may be NULL. An absent object has no settings. */
const fh_setting *fh_read_settings(fh_json object, const fh_rules *rules, int *count);
fh_solid_def fh_read_solid(fh_json object);
/* With no "to", it stays at `position`. */
fh_motion_def fh_read_motion(fh_json object, const double position[3]);
fh_guide_def fh_read_guide(fh_json object);
/* A box, a sphere or a capsule. */
fh_shape_def fh_read_region(fh_json object);
fh_volume_def fh_read_volume(fh_json object);
fh_place_def fh_read_place(fh_json object);
fh_body_def fh_read_body(fh_json object);
fh_joint_def fh_read_joint(fh_json object);

#endif

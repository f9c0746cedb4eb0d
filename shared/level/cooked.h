/* A cooked level: plain data in world space, on the grid, the same bits on every end. */
#ifndef FH_LEVEL_COOKED_H
#define FH_LEVEL_COOKED_H

#include <foothold/level.h>

/* A label's properties, ready to be read in a step. */
typedef struct fh_properties {
    const char *pairs; /* each key and then its value, as texts laid end to end */
    int count;
} fh_properties;

typedef struct fh_solid_motion {
    fh_point to; /* the solid's own position if it does not travel */
    float speed, pause, spin;
} fh_solid_motion;

typedef struct fh_solid {
    fh_label label;
    fh_point position; /* what it spins about */
    fh_solid_motion motion;
    int first_triangle, triangle_count; /* where they are at tick 0 */
    uint32_t layers;                    /* with none, it is decoration */
    uint32_t color;
    bool enabled, mantle, visible;
    bool filled; /* closed and wound outward: true of every box, ramp and staircase */
} fh_solid;

/* Where a solid is. Its triangles have turned by `yaw` about its position in the level, and then
 * moved with it. */
typedef struct fh_pose {
    fh_point position;
    float yaw;
} fh_pose;

typedef struct fh_guide {
    const char *name; /* never empty; unique in its level */
    float snap_angle;
    bool enabled;
    fh_vec3 arrow; /* flattened and of unit length, or zero if it was vertical */
    const fh_region *regions;
    int region_count;
    const fh_point *spline;
    int spline_count;
    bool wants_spline; /* it was given one, if only an empty one */
} fh_guide;

/* No string in it is NULL; a missing one is "". */
typedef struct fh_cooked {
    const char *name;
    int32_t kill_y;
    fh_point low, high; /* around every triangle; both zero if there is none */
    const fh_setting *settings;
    int setting_count;
    const fh_triangle *triangles;
    int triangle_count;
    const fh_solid *solids;
    int solid_count;
    const fh_guide *guides;
    int guide_count;
    const fh_region *water;
    int water_count;
    const fh_volume *volumes;
    int volume_count;
    const fh_place *spawns;
    int spawn_count;
    const fh_place *markers;
    int marker_count;
} fh_cooked;

const fh_cooked *fh_level_cooked(const fh_level *level);
/* The public views of a solid and of a guide, as the level starts them. */
fh_solid_info fh_solid_info_of(const fh_solid *solid, const fh_triangle *triangles);
fh_guide_info fh_guide_info_of(const fh_guide *guide);

/* The form that is sent and stored: versioned and compressed, in memory from malloc. Decoding
 * trusts nothing, and gives back exactly the cooked level that was encoded. */
uint8_t *fh_level_encode(const fh_level *level, size_t *size, fh_error *error);
fh_level *fh_level_decode(const uint8_t *bytes, size_t size, fh_error *error);
/* Whether bytes start as that form does. */
bool fh_level_is_encoded(const uint8_t *bytes, size_t size);

#endif

/* Boxes on the grid, square to the axes. */
#ifndef FH_MATH_BOX_H
#define FH_MATH_BOX_H

#include <foothold/math.h>

typedef struct fh_box {
    fh_point low, high;
} fh_box;

static inline bool fh_boxes_touch(fh_box a, fh_box b) {
    return a.low.x <= b.high.x && a.high.x >= b.low.x && a.low.y <= b.high.y &&
           a.high.y >= b.low.y && a.low.z <= b.high.z && a.high.z >= b.low.z;
}

static inline fh_box fh_box_empty(void) {
    return (fh_box){{INT32_MAX, INT32_MAX, INT32_MAX}, {INT32_MIN, INT32_MIN, INT32_MIN}};
}

static inline fh_box fh_box_union(fh_box a, fh_box b) {
    return (fh_box){{a.low.x < b.low.x ? a.low.x : b.low.x, a.low.y < b.low.y ? a.low.y : b.low.y,
                     a.low.z < b.low.z ? a.low.z : b.low.z},
                    {a.high.x > b.high.x ? a.high.x : b.high.x,
                     a.high.y > b.high.y ? a.high.y : b.high.y,
                     a.high.z > b.high.z ? a.high.z : b.high.z}};
}

static inline fh_box fh_box_around(fh_point centre, fh_vec3 reach) {
    return (fh_box){fh_point_offset(centre, fh_scale(reach, -1)), fh_point_offset(centre, reach)};
}

#endif

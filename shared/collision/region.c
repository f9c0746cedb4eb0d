#include "shared/collision/region.h"

#include "shared/level/region.h"

#include <cglm/vec3.h>

enum { HALVINGS = 16 };

fh_box fh_region_bounds(const fh_region *region) {
    return fh_box_around(region->centre, fh_region_reach(region, 0.01F));
}

/* A line in the frame of a box that is centred on the origin. */
typedef struct line_by_box {
    vec3 foot, up, low, high;
} line_by_box;

/* From the box to the point `height` along the line. */
static void reach_at(line_by_box *line, float height, vec3 reach) {
    vec3 point;
    vec3 inside;
    glm_vec3_copy(line->foot, point);
    glm_vec3_muladds(line->up, height, point);
    glm_vec3_maxv(point, line->low, inside);
    glm_vec3_minv(inside, line->high, inside);
    glm_vec3_sub(point, inside, reach);
}

bool fh_region_touches(const fh_region *region, fh_capsule capsule) {
    fh_vec3 foot = fh_between(region->centre, capsule.position);
    foot.y += capsule.radius;
    fh_vec3 half = region->half_size;
    line_by_box line = {.low = {-half.x, -half.y, -half.z}, .high = {half.x, half.y, half.z}};
    for (int i = 0; i < 3; i++) {
        line.foot[i] = fh_dot(foot, region->axes[i]);
        line.up[i] = region->axes[i].y;
    }
    float touch = region->radius + capsule.radius;
    float low = 0;
    float high = fh_max(capsule.height - 2 * capsule.radius, 0);
    /* Level with the centre is nearest for any region that is not tilted. For the rest, distance
     * along a line has one minimum, and halving closes in on it. */
    float height = fh_clamp(-foot.y, low, high);
    for (int i = 0; i < HALVINGS; i++) {
        vec3 reach;
        reach_at(&line, height, reach);
        if (glm_vec3_dot(reach, reach) <= touch * touch) {
            return true;
        }
        float slope = glm_vec3_dot(reach, line.up);
        low = slope <= 0 ? height : low;
        high = slope >= 0 ? height : high;
        if (low == high) {
            break;
        }
        height = (low + high) / 2;
    }
    return false;
}

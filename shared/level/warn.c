/* What is legal in a level but probably a mistake. */
#include "shared/base/limits.h"
#include "shared/base/report.h"
#include "shared/level/region.h"

/* These keep a level with thousands of guides in one spot quick to load. */
enum { EFFORT = 50000000, EFFORT_OF_AN_EXACT_TEST = 1000 };

/* Regions that were placed side by side may overlap by this much through rounding. */
#define SKIN 0.001

/* Half the size of a region's box, less the skin. */
static fh_dvec core_of(const fh_region *region) {
    fh_vec3 half = region->half_size;
    return (fh_dvec){fmax(half.x - SKIN, 0), fmax(half.y - SKIN, 0), fmax(half.z - SKIN, 0)};
}

static fh_dvec along_axes(const fh_region *region, fh_vec3 v) {
    return (fh_dvec){fh_dot(region->axes[0], v), fh_dot(region->axes[1], v),
                     fh_dot(region->axes[2], v)};
}

static double distance_to_box(fh_dvec point, fh_dvec half) {
    return fh_dlength((fh_dvec){fmax(fabs(point.x) - half.x, 0), fmax(fabs(point.y) - half.y, 0),
                                fmax(fabs(point.z) - half.z, 0)});
}

/* The distance to a box is convex along a segment, so thirds close in on its least value. */
static double segment_to_box(fh_dvec middle, fh_dvec reach, fh_dvec half) {
    double low = -1;
    double high = 1;
    for (double length = fh_dlength(reach); (high - low) * length > SKIN / 10;) {
        double third = (high - low) / 3;
        if (distance_to_box(fh_dadd_scaled(middle, reach, low + third), half) <
            distance_to_box(fh_dadd_scaled(middle, reach, high - third), half)) {
            high -= third;
        } else {
            low += third;
        }
    }
    return distance_to_box(fh_dadd_scaled(middle, reach, (low + high) / 2), half);
}

static bool an_edge_comes_within(const fh_region *edges, const fh_region *box, double distance) {
    fh_dvec centre = along_axes(box, fh_between(box->centre, edges->centre));
    double half[3];
    fh_dvec_store(core_of(edges), half);
    fh_dvec arms[3];
    for (int i = 0; i < 3; i++) {
        arms[i] = fh_dscale(along_axes(box, edges->axes[i]), half[i]);
    }
    for (int edge = 0; edge < 12; edge++) {
        int axis = edge / 4;
        fh_dvec middle = fh_dadd_scaled(centre, arms[(axis + 1) % 3], edge & 1 ? 1 : -1);
        middle = fh_dadd_scaled(middle, arms[(axis + 2) % 3], edge & 2 ? 1 : -1);
        if (segment_to_box(middle, arms[axis], core_of(box)) <= distance) {
            return true;
        }
    }
    return false;
}

/* Whether they share more than a boundary. Two boxes are nearest to each other on an edge of one,
 * even if one holds the other. */
static bool regions_overlap(const fh_region *a, const fh_region *b) {
    double distance = fmax(a->radius + b->radius - SKIN, 0) + SKIN / 5;
    return an_edge_comes_within(a, b, distance) || an_edge_comes_within(b, a, distance);
}

static bool bounds_meet(const fh_region *a, const fh_region *b) {
    fh_vec3 reach = fh_add(fh_region_reach(a, 0), fh_region_reach(b, 0));
    fh_vec3 gap = fh_between(a->centre, b->centre);
    return fabsf(gap.x) < reach.x && fabsf(gap.y) < reach.y && fabsf(gap.z) < reach.z;
}

bool fh_regions_overlap(const fh_region *a, const fh_region *b) {
    return bounds_meet(a, b) && regions_overlap(a, b);
}

static bool guides_overlap(const fh_guide *a, const fh_guide *b, int *effort) {
    for (int i = 0; i < a->region_count; i++) {
        for (int k = 0; k < b->region_count && ++*effort < EFFORT; k++) {
            if (bounds_meet(&a->regions[i], &b->regions[k])) {
                *effort += EFFORT_OF_AN_EXACT_TEST;
                if (regions_overlap(&a->regions[i], &b->regions[k])) {
                    return true;
                }
            }
        }
    }
    return false;
}

static int warn_of_overlaps(const fh_cooked *level, fh_logger logger) {
    int count = 0;
    int effort = 0;
    for (int i = 0; i < level->guide_count; i++) {
        for (int k = i + 1; k < level->guide_count; k++) {
            if (count == FH_MAX_OVERLAP_WARNINGS || effort >= EFFORT) {
                fh_log(logger, FH_LOG_WARNING,
                       "guides from \"%s\" on were not checked for overlaps: there are too many",
                       level->guides[i].name);
                return count + 1;
            }
            if (guides_overlap(&level->guides[i], &level->guides[k], &effort)) {
                fh_log(logger, FH_LOG_WARNING,
                       "guides \"%s\" and \"%s\" overlap; there, the one entered last steers",
                       level->guides[i].name, level->guides[k].name);
                count++;
            }
        }
    }
    return count;
}

static int warn_if(bool is_odd, const fh_guide *guide, const char *what, fh_logger logger) {
    if (is_odd) {
        fh_log(logger, FH_LOG_WARNING, "guide \"%s\" %s", guide->name, what);
    }
    return is_odd;
}

int fh_level_warn(const fh_level *level, fh_logger logger) {
    const fh_cooked *cooked = fh_level_cooked(level);
    int count = 0;
    for (int i = 0; i < cooked->guide_count; i++) {
        const fh_guide *guide = &cooked->guides[i];
        count += warn_if(guide->region_count == 0, guide, "has no shapes, so no pawn can enter it",
                         logger);
        count += warn_if(guide->wants_spline && guide->spline_count < 2, guide,
                         "has a spline with under two points, so its arrow is used", logger);
        count += warn_if(fh_is_zero(guide->arrow), guide,
                         "has a vertical arrow, which gives no direction to steer in", logger);
    }
    for (int i = 0; i < cooked->solid_count; i++) {
        if (cooked->solids[i].triangle_count == 0) {
            fh_log(logger, FH_LOG_WARNING, "solids[%d] has no triangle with an area", i);
            count++;
        }
    }
    return count + warn_of_overlaps(cooked, logger);
}

/* What is legal in a level but probably a mistake. */
#include "shared/base/limits.h"
#include "shared/base/report.h"
#include "shared/level/region.h"

/* These keep a level with thousands of guides in one spot quick to load. */
enum { EFFORT = 50000000, EFFORT_OF_AN_EXACT_TEST = 1000 };

static bool bounds_meet(const fh_region *a, const fh_region *b) {
    fh_vec3 reach = fh_add(fh_region_reach(a, 0), fh_region_reach(b, 0));
    fh_vec3 gap = fh_between(a->centre, b->centre);
    return fabsf(gap.x) < reach.x && fabsf(gap.y) < reach.y && fabsf(gap.z) < reach.z;
}

static bool guides_overlap(const fh_guide *a, const fh_guide *b, int *effort) {
    for (int i = 0; i < a->region_count; i++) {
        for (int k = 0; k < b->region_count && ++*effort < EFFORT; k++) {
            if (bounds_meet(&a->regions[i], &b->regions[k])) {
                *effort += EFFORT_OF_AN_EXACT_TEST;
                if (fh_regions_overlap(&a->regions[i], &b->regions[k])) {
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

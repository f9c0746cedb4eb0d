/* Moving a capsule through the nearby triangles. No move ever passes through one, at any speed. */
#ifndef FH_COLLISION_SLIDE_H
#define FH_COLLISION_SLIDE_H

#include "shared/collision/nearby.h"

#include <foothold/mover.h>

/* A move is gathered for, and made, this much at a time. */
#define FH_LONGEST_STRETCH 1.0F
/* Less than this into the skin is rounding, and left alone so that a resting pawn stays still. */
#define FH_SETTLED (-0.0003F)

/* A capsule on its way. Copy it to try a move. */
typedef struct fh_probe {
    fh_nearby *nearby;
    fh_extent extent;
    fh_vec3 at;
    float walkable;  /* the least Y of a walkable normal */
    float min_tread; /* a ledge with less than this before the next wall is a sliver */
} fh_probe;

/* With sizes that make no capsule, a NaN among them, clamped to ones that do. */
static inline fh_capsule fh_clamp_capsule(fh_capsule capsule) {
    capsule.radius = fh_clamp(capsule.radius, 0.01F, FH_MAX_CAPSULE_RADIUS);
    capsule.height = fh_clamp(capsule.height, 2 * capsule.radius, FH_MAX_CAPSULE_HEIGHT);
    return capsule;
}

FH_HOT fh_probe fh_probe_begin(fh_nearby *nearby, const fh_filter *filter, fh_capsule capsule) {
    capsule = fh_clamp_capsule(capsule);
    return (fh_probe){nearby,
                      {capsule.radius, capsule.height},
                      fh_nearby_begin(nearby, filter, capsule.position),
                      1};
}

static inline fh_point fh_probe_position(const fh_probe *probe) {
    return fh_point_shifted(probe->nearby->origin, probe->at);
}

typedef enum fh_support { FH_UNSUPPORTED, FH_ON_FACE, FH_ON_EDGE, FH_WEDGED } fh_support;

/* What holds the probe up where it is. If nothing does, `floor` is left alone. */
fh_support fh_find_support(const fh_probe *probe, fh_hit *floor);
/* Likewise for a probe that comes down from the air or from a step. It does not land on any
 * sliver, whereas one that has walked up the rim of a low sliver stays on it. */
fh_support fh_find_landing(const fh_probe *probe, fh_hit *floor);

typedef struct fh_slide {
    fh_slide_style style; /* with FH_SLIDE_WALK it follows rising ground, and takes no steps */
    fh_vec3 travel;
    fh_vec3 velocity; /* clipped along with the travel */
    fh_hit *floor;    /* for FH_SLIDE_LAND: where to store what it lands on */

    float share_left; /* after landing */
    bool landed;
    /* Where a wall first turned a walk aside, and the share of the travel that was then left. */
    bool blocked;
    fh_vec3 blocked_at, blocked_by;
    float blocked_share;
} fh_slide;

void fh_probe_slide(fh_probe *probe, fh_slide *slide);
/* In a straight line, ignoring what it starts inside. */
bool fh_probe_sweep(fh_probe *probe, fh_vec3 travel, fh_hit *hit);

/* Deeper than rounding into a surface, or inside a filled solid. */
bool fh_probe_overlaps(const fh_probe *probe);

/* Whether fh_probe_clear would have nothing to do. */
static inline bool fh_probe_is_settled(const fh_probe *probe) {
    const fh_nearby *nearby = probe->nearby;
    fh_nearby_touch(probe->nearby, probe->extent, probe->at);
    for (int i = 0; i < nearby->contact_count; i++) {
        if (nearby->contacts[i].gap < FH_SETTLED) {
            return false;
        }
    }
    return true;
}

/* Pushes the probe out of surfaces, never through one. False if a moving solid is crushing it. */
bool fh_probe_clear(fh_probe *probe);
/* After fh_probe_clear: whether its middle is in a filled solid other than a body, whose faces
 * then hold it in. That takes a ray, so it only looks if a surface still overlaps, or if
 * `suspected`. */
bool fh_probe_is_buried(const fh_probe *probe, bool suspected);
/* Moves the probe to a place within `reach` where it fits. With `by_open_way`, only to one that it
 * could get to if what crushes or buries it were not there. */
bool fh_probe_find_room(fh_probe *probe, float reach, bool by_open_way);
/* Of the moving solids that it is inside, the one that it is deepest in, and how deep; or 0. */
fh_solid_id fh_probe_deepest_moving(const fh_probe *probe, float *depth);
/* Finds room by an open way, but takes that solid for what crushes it. */
bool fh_probe_find_room_through(fh_probe *probe, float reach, fh_solid_id solid);

#endif

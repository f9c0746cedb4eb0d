/* Moving a capsule over the ground: along walls, up and down slopes and steps. */
#ifndef FH_COLLISION_WALK_H
#define FH_COLLISION_WALK_H

#include "shared/collision/slide.h"

typedef struct fh_walk {
    float step_height;
    float gravity;
    fh_vec3 travel;   /* horizontal, and covered in full on any slope */
    fh_vec3 velocity; /* likewise; comes back clipped by the walls met */

    bool supported;
    fh_hit floor;
    float share_left; /* after walking off the ground */
    int strides_done;
} fh_walk;

/* Gathers at once all that the walk is likely to need. */
void fh_walk_prepare(const fh_probe *probe, const fh_walk *walk);
/* Takes the first strides the short way, for as long as they are on open ground. True if that was
 * the whole walk; otherwise fh_probe_walk goes on from there. */
bool fh_probe_walk_in_open(fh_probe *probe, fh_walk *walk);
void fh_probe_walk(fh_probe *probe, fh_walk *walk);
/* Lowers the probe onto support within `depth`, sliding at most `sideways` off what is steep. */
bool fh_probe_settle(fh_probe *probe, float depth, float sideways, fh_hit *floor);
/* Up, along `walk->travel` and down, onto support at most a step above the present one. */
bool fh_probe_step_up(fh_probe *probe, fh_walk *walk);
/* For a probe that is not walking, and has slid freely from `from`. If a step held it back that a
 * walk from there would take, it takes that step instead. */
bool fh_probe_step_instead(fh_probe *slid, fh_vec3 from, fh_walk *walk);

#endif

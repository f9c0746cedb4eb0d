/* Feeling out a walkway with rays, as a walker would, so that it does not matter how the walkway
 * was modelled or what is buried in it. */
#ifndef FH_TOOLS_LEVEL_SURVEYOR_H
#define FH_TOOLS_LEVEL_SURVEYOR_H

#include <foothold/world.h>

#define FH_STRIDE 0.05F
#define FH_SAME_HEIGHT 0.03F
#define FH_WIDEST_GAP 0.16F /* between planks or open treads */
#define FH_NARROWEST 0.45F
#define FH_WIDEST_BRIDGE 3.0F
#define FH_LONGEST_WALKWAY 500.0F

typedef struct fh_surveyor {
    const fh_world *world;
    uint32_t layers;
    float step_height;
    float steepest; /* the least Y of a walkable normal */
} fh_surveyor;

fh_surveyor fh_surveyor_of(const fh_world *world);

static inline fh_point fh_moved(fh_point from, fh_vec3 direction, float distance) {
    return fh_point_offset(from, fh_scale(direction, distance));
}

/* Walkable ground within a step, up or down. */
bool fh_ground_at(const fh_surveyor *s, fh_point near, fh_hit *hit);
/* By something too high to step onto. */
bool fh_is_blocked(const fh_surveyor *s, fh_point from, fh_vec3 direction, float distance);
bool fh_meets_upright(const fh_surveyor *s, fh_point from, fh_vec3 travel, fh_hit *hit);
/* A sheer drop, perhaps behind a kerb or a railing. A hillside falls away too gently to count. */
bool fh_drops_beyond(const fh_surveyor *s, fh_point edge, fh_vec3 out);

typedef enum fh_side_kind { FH_SIDE_OPEN, FH_SIDE_WALL, FH_SIDE_DROP } fh_side_kind;

/* What is past the last ground in a direction. A railing with a drop behind it is a drop. */
fh_side_kind fh_side_at(const fh_surveyor *s, fh_point edge, fh_vec3 out);

/* For a pawn that crouches. */
bool fh_has_room(const fh_surveyor *s, fh_point ground);
/* As under a deck, and not under the top of a wall. */
bool fh_has_space_under(const fh_surveyor *s, fh_point ground);

#endif

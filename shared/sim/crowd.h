/* The pawns of one tick as the last tick left them, indexed by place. */
#ifndef FH_SIM_CROWD_H
#define FH_SIM_CROWD_H

#include "shared/schema/state.h"

/* What the others can feel of a pawn. */
typedef struct fh_pawn_pose {
    fh_point position;
    /* Its radius and the horizontal length of its stride. */
    float reach;
    fh_pawn_id pawn;
    float radius, height; /* a radius of 0 neither pushes nor is pushed */
    /* How far its own velocity would take it in the tick, and how far its base will. */
    fh_vec3 travel, carried;
    fh_vec3 stride; /* their sum, of a bounded horizontal length */
    fh_solid_id base;
    bool is_airborne, ignores_push, is_solid;
    /* The pawn that it rides, and its place on that one's head. The key is cleared as stack.h finds
     * the pose, and that one then counts as its base in `carried`. */
    int32_t carrier_key, seat[2];
    const struct fh_pawn_pose *carrier;
    float load;      /* its height, and that of the stack that it carries */
    bool is_pressed; /* it, or one that it carries, can be lifted no further */
    /* How far it will rise, at the least, by what is under it. Of a fall it counts only a base's,
     * as anything may catch a rider on its way down. */
    float lift;
    bool may_be_lifted;           /* by a head, and stack.h has yet to work that out */
    struct fh_pawn_pose *waiting; /* the pawn above whose lift is worked out next */
} fh_pawn_pose;

void fh_pawn_pose_take(fh_pawn_pose *pose, const fh_world *world, fh_pawn_id pawn,
                       const fh_state *state);
/* Sets `carried`, and what follows from it. */
void fh_pawn_pose_carry(fh_pawn_pose *pose, fh_vec3 carried);

/* All that a search reads of a pose, so that it reads little memory, and in order. */
typedef struct fh_crowd_entry {
    int32_t x, z;
    float reach;
    int32_t pose;
    int32_t bucket_end; /* of the bucket with this entry's index, which holds other entries */
} fh_crowd_entry;

typedef struct fh_crowd {
    const fh_pawn_pose *poses;
    const fh_crowd_entry *entries; /* by bucket */
    int count, shift;
    uint32_t last_bucket; /* one less than a power of two */
    float longest_reach;
    float seconds;
    bool has_solid;
} fh_crowd;

/* In time linear in their number. `entries` has room for as many. */
fh_crowd fh_crowd_of(const fh_pawn_pose *poses, fh_crowd_entry *entries, int count, int tick_rate);

typedef void fh_neighbour_visitor(void *user, const fh_pawn_pose *other);
/* Visits every other pawn whose reach comes within `margin` of this one's, in no useful order. It
 * only reads, so threads can share it out. */
void fh_crowd_visit(const fh_crowd *crowd, const fh_pawn_pose *pose, float margin,
                    fh_neighbour_visitor *visit, void *user);
/* Likewise, but for those that the smaller margin `visited` holds. */
void fh_crowd_visit_further(const fh_crowd *crowd, const fh_pawn_pose *pose, float visited,
                            float margin, fh_neighbour_visitor *visit, void *user);

#endif

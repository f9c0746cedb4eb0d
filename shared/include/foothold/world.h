/* The world: a level, plus the changes made to it while it runs. Every back end has one.
 *
 * A change takes effect at a stated tick, and a rollback across that tick sees the old world. Make
 * changes on a server's or a standalone world; clients receive them. One announced further ahead
 * than a player's round trip corrects nobody. A tick that has passed means the next one. */
#ifndef FOOTHOLD_WORLD_H
#define FOOTHOLD_WORLD_H

#include <foothold/level.h>
#include <foothold/pawn.h>

FH_BEGIN_C

typedef struct fh_hit {
    float fraction; /* of the way travelled */
    fh_point point;
    fh_vec3 normal;      /* of the contact, toward whatever was cast */
    fh_vec3 face_normal; /* of the face there; on an edge, the one that best opposes the cast */
    fh_solid_id solid;
} fh_hit;

/* An upright capsule, placed by its bottom. It is a sphere unless it is taller than it is wide. */
typedef struct fh_capsule {
    fh_point position;
    float radius;
    float height;
} fh_capsule;

FH_API const fh_level *fh_world_level(const fh_world *world);
/* The tick that is stepped next. Queries from outside a step see the world as it is then. */
FH_API fh_tick fh_world_tick(const fh_world *world);
FH_API int fh_world_tick_rate(const fh_world *world);

/* Any index is good: they repeat. A level without spawns gets standing places found for it. */
FH_API fh_place fh_world_spawn(const fh_world *world, uint32_t index);
/* False past the last one. One that is added is listed as soon as it is known, switched off until
 * its tick. To draw moving solids smoothly, use the twin of this call in your back end. */
FH_API bool fh_world_solid(const fh_world *world, fh_solid_id solid, fh_solid_info *info);
/* The first of that name, or 0. */
FH_API fh_solid_id fh_world_find_solid(const fh_world *world, const char *name);
/* False past the last one. One that is removed, or whose tick is yet to come, keeps its index, but
 * is off and has no name or shapes. The pointers last until the world next ticks or changes. */
FH_API bool fh_world_guide(const fh_world *world, int index, fh_guide_info *info);
/* While this and the level stay the same, so do the solids, the guides and the common settings,
 * except for where the solids that move are. It costs nothing, and only equality has a meaning. */
FH_API uint64_t fh_world_version(const fh_world *world);
/* Copies a block of settings to `out`, as they are for a pawn, or with `pawn` 0 for every pawn that
 * has no values of its own. The built-in ones are fh_settings_block. False if the block is not
 * registered as settings. */
FH_API bool fh_world_read_settings(const fh_world *world, fh_pawn_id pawn, const fh_block *block,
                                   void *out);

/* A world that stays as this one is now, and cannot be changed. It is for another thread to work
 * on, as when it bakes a navigation mesh. */
FH_API fh_world *fh_world_copy(const fh_world *world, fh_error *error);
/* Only for a copy: a back end destroys its own. */
FH_API void fh_world_destroy(fh_world *world);

/* ---- Queries. Inside a step, use their twins in mover.h. `hit` may be NULL. ---- */

FH_API bool fh_world_ray(const fh_world *world, fh_point from, fh_vec3 travel, uint32_t layers,
                         fh_hit *hit);
/* Ignores the surfaces that the capsule starts inside. */
FH_API bool fh_world_sweep(const fh_world *world, fh_capsule capsule, fh_vec3 travel,
                           uint32_t layers, fh_hit *hit);
FH_API bool fh_world_overlaps(const fh_world *world, fh_capsule capsule, uint32_t layers);
/* Stores up to `capacity` of the tagged volumes that a capsule touches; returns how many it stored.
 * With a `tag`, only volumes that have it count. Safe inside a step. */
FH_API int fh_world_volumes(const fh_world *world, fh_capsule capsule, const char *tag,
                            const fh_label **out, int capacity);
/* Safe inside a step. */
FH_API bool fh_world_in_water(const fh_world *world, fh_point point);

/* ---- Changes ---- */

/* Changes a setting for one pawn, or with `pawn` 0 for every pawn that has no value of its own. A
 * NULL value takes a pawn's own value away, or with `pawn` 0 goes back to the level's. */
FH_API bool fh_world_set(fh_world *world, fh_tick tick, fh_pawn_id pawn, fh_setting setting,
                         fh_error *error);
/* Adds a guide, or reshapes the one that has its name. */
FH_API bool fh_world_put_guide(fh_world *world, fh_tick tick, const fh_guide_def *guide,
                               fh_error *error);
FH_API bool fh_world_switch_guide(fh_world *world, fh_tick tick, const char *name, bool enabled,
                                  fh_error *error);
FH_API bool fh_world_remove_guide(fh_world *world, fh_tick tick, const char *name, fh_error *error);

/* A solid is changed by name, together with any others of that name. */
FH_API bool fh_world_switch_solid(fh_world *world, fh_tick tick, const char *name, bool enabled,
                                  fh_error *error);
/* From wherever it is at that tick, it goes back and forth and spins as a level's solids do. With
 * no speed and no spin it stops. Others of the name keep their offsets from the first. */
FH_API bool fh_world_move_solid(fh_world *world, fh_tick tick, const char *name,
                                const fh_motion_def *motion, fh_error *error);
/* Likewise, but it stays at `to`, as a door or a lift does. With no speed it is there at once. */
FH_API bool fh_world_send_solid(fh_world *world, fh_tick tick, const char *name, fh_point to,
                                double speed, fh_error *error);
/* It needs a name of its own, and is there until the level changes: to be rid of it, switch it off.
 * Its motion starts at the tick. */
FH_API fh_solid_id fh_world_add_solid(fh_world *world, fh_tick tick, const fh_solid_def *solid,
                                      fh_error *error);

/* Opens the doors of that name, whatever their `opens` is. */
FH_API bool fh_world_open_door(fh_world *world, fh_tick tick, const char *name, fh_error *error);

/* ---- Rigid bodies ---- */

typedef struct fh_body_info {
    const fh_label *label;
    fh_shape_kind shape;
    fh_vec3 half_size; /* these two as in fh_region */
    float radius;
    float mass;
    uint32_t layers, color;
    const char *drive; /* "" unless it is a vehicle */
    /* These change. */
    fh_point position; /* of its centre */
    fh_quat rotation;
    fh_vec3 velocity;
    fh_vec3 angular_velocity; /* in radians a second */
    bool asleep;
    fh_point drawn_position; /* between ticks, and with corrections smoothed */
    fh_quat drawn_rotation;
    bool predicted;    /* by this client; otherwise it is drawn at the same moment as other pawns */
    fh_pawn_id driver; /* or 0 */
} fh_body_info;

/* In a hit, and as a pawn's base, a body has a solid's id. This gives 0 for a true solid's. */
FH_API fh_body_id fh_body_of_solid(fh_solid_id solid);
/* The highest id that a body has had. To list the bodies, ask for each id from 1 to this. */
FH_API int fh_world_body_slots(const fh_world *world);
/* False if there is none, or if this end does not know yet where it is. The pointers last until the
 * world next ticks. */
FH_API bool fh_world_body(const fh_world *world, fh_body_id body, fh_body_info *info);
/* The first of that name, or else one whose tick is yet to come, or 0. */
FH_API fh_body_id fh_world_find_body(const fh_world *world, const char *name);

/* The id of a removed body is given out again, but not for ten seconds. */
FH_API fh_body_id fh_world_add_body(fh_world *world, fh_tick tick, const fh_body_def *body,
                                    fh_error *error);
FH_API bool fh_world_remove_body(fh_world *world, fh_tick tick, fh_body_id body, fh_error *error);
/* `angular_velocity` is in radians a second. */
FH_API bool fh_world_place_body(fh_world *world, fh_tick tick, fh_body_id body, fh_point position,
                                fh_quat rotation, fh_vec3 velocity, fh_vec3 angular_velocity,
                                fh_error *error);
/* An impulse in kilogram metres a second, at a place in the world or, with NULL, at its centre. */
FH_API bool fh_world_push_body(fh_world *world, fh_tick tick, fh_body_id body, fh_vec3 impulse,
                               const fh_point *at, fh_error *error);
/* It goes when either of its bodies does. */
FH_API bool fh_world_add_joint(fh_world *world, fh_tick tick, const fh_joint_def *joint,
                               fh_error *error);

FH_END_C
#endif

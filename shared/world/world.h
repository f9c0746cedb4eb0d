/* The inside of a world, as it stands at its present tick. */
#ifndef FH_WORLD_WORLD_H
#define FH_WORLD_WORLD_H

#include "shared/base/arena.h"
#include "shared/collision/nearby.h"
#include "shared/schema/registry.h"
#include "shared/world/bodies.h"
#include "shared/world/body_index.h"
#include "shared/world/doors.h"
#include "shared/world/drive.h"
#include "shared/world/guide_strips.h"
#include "shared/world/timeline.h"

/* The world's solids, and the bodies that one step meets. */
typedef struct fh_step_scene {
    fh_scene all;
    fh_scene obstacles; /* without the bodies that the pawn passes through */
    fh_platform bodies[FH_MAX_NEAR_BODIES];
    fh_platform *platforms[FH_MAX_MOVING_SOLIDS + FH_MAX_NEAR_BODIES];
} fh_step_scene;

struct fh_workspace {
    float max_slope, walkable; /* the last slope limit that a step used, and its cosine; or 0 */
    void *notes;               /* where a debugger has its own steps say what they did; or NULL */
    uint64_t bodies_met;
    fh_nearby nearby;
    fh_step_scene step_scene;
};

/* One shape that a guide has had. */
typedef struct fh_guide_form {
    fh_guide guide;
    fh_box bounds;
    uint8_t generation; /* changes with the shape, so that those inside leave */
} fh_guide_form;

/* A guide's id is its slot's index plus one. */
typedef struct fh_guide_slot {
    const fh_guide_form *form; /* NULL if it is removed, or not added yet */
    bool enabled;
    uint8_t last_generation;
    char name[FH_MAX_LABEL_BYTES + 1];
} fh_guide_slot;

typedef struct fh_setting_word {
    bool is_set;
    int32_t word;
} fh_setting_word;

/* The values that one pawn, or every pawn, has been given. */
typedef struct fh_setting_layer {
    fh_pawn_id pawn;
    fh_setting_word own[FH_MAX_SETTINGS];
    fh_block_memory resolved;
} fh_setting_layer;

typedef struct fh_solid_slot {
    bool enabled;
    /* A solid of the level that stood still counts as a platform only from its first drive on,
     * since the two collide alike but not to the last bit. */
    bool is_platform;
    fh_platform *platform; /* NULL until it is needed */
    fh_drive *drives;
    fh_level *source; /* of one that was added */
    fh_box bounds;    /* where the level has it */
    /* If the platform was last placed as a door at rest, one more than its opening then; or 0. */
    int64_t resting_at;
} fh_solid_slot;

/* One of the bodies that have had an id. */
typedef struct fh_body_life {
    const fh_body_form *form; /* NULL if it is removed, or not added yet */
    uint32_t revision;        /* of the change that added it; 0 for the level's */
} fh_body_life;

typedef struct fh_body_slot {
    fh_body_life life;
    fh_shown_body shown;
    /* As the latest change leaves the id, whether or not that is in force. */
    bool is_taken;
    fh_tick last_tick;
} fh_body_slot;

/* A joint names the lives of its bodies, so it needs no change of its own to end with either. */
typedef struct fh_bound_joint {
    fh_joint_form form;
    uint32_t revisions[2];
} fh_bound_joint;

typedef struct fh_joint_slot {
    const fh_bound_joint *joint; /* or NULL */
    const fh_bound_joint *last;  /* of the latest change, whether or not that is in force */
    fh_tick last_tick;
} fh_joint_slot;

/* The arrays are NULL until there is a body, and move as they grow. All but the last go by id. */
typedef struct fh_body_table {
    fh_body_slot *slots;
    fh_body_index index; /* of those that are shown */
    fh_joint_slot *joints;
    fh_joint_form *valid_joints;
    int room, joint_room; /* the ids below these have slots */
    int count, joint_count, valid_joint_count;
    bool joints_are_stale, are_hidden;
    fh_tick open_tick; /* the first whose actions have yet to be carried out */
} fh_body_table;

typedef struct fh_found_spawns fh_found_spawns;

/* Where the level's own motion puts one of its solids in a tick. */
typedef struct fh_placed_solid {
    fh_tick tick, start_tick;
    int tick_rate; /* 0 if it is unused */
    fh_platform platform;
} fh_placed_solid;

enum { FH_PLACED_SOLIDS = 512 };

struct fh_world_basis {
    int references;
    fh_level *level;
    fh_workspace *workspace;
    bool has_tree; /* the first world builds it */
    fh_tree fixed;
    fh_placed_solid *placed; /* a cache for replicas, which come to each tick many times; or NULL */
};

struct fh_world {
    fh_world_basis *basis; /* which owns `level`, `workspace` and the scene's `fixed` */
    fh_level *level;
    const fh_cooked *cooked;
    const fh_rules *rules;
    fh_rules *own_rules; /* the same, unless they are borrowed */
    int tick_rate;
    float tick_seconds;
    bool is_replica, is_foreign;
    fh_workspace *workspace; /* for queries from outside a step */
    fh_arena arena;          /* what lives as long as the world */

    fh_tick tick;
    fh_tick start_tick; /* before which nothing moves */
    fh_scene scene;
    fh_solid_slot *solids; /* by id */
    int solid_count;
    bool solids_just_changed; /* at this very tick, so one may have appeared around a pawn */
    bool ground_just_changed; /* likewise, or a common setting did, which gravity is among */
    /* Those that will be shutting in the tick after this one, placed as they will be then. */
    fh_platform *shutting_doors;
    int shutting_count, door_count;
    fh_door_guesses door_guesses;
    fh_body_table bodies;
    fh_box *volume_bounds, *water_bounds;
    fh_list guides; /* of fh_guide_slot */
    fh_guide_strips guide_strips;
    fh_setting_layer common;
    fh_list pawn_layers;           /* of fh_setting_layer *, by pawn */
    fh_found_spawns *found_spawns; /* NULL if the level names its own */

    fh_list changes; /* of fh_change, by tick and then revision */
    int applied;     /* how many of them are in force */
    uint32_t revision;
    uint32_t as_of;  /* later changes are hidden; normally it is `revision` */
    int swept_count; /* how many the last fh_world_forget that did any work kept */
    fh_tick forgotten_tick;
    uint32_t dropped_count;
    uint64_t in_force; /* the digests of the changes that are or were left in force, XORed */
};

static inline fh_guide_slot *fh_guide_slot_of(const fh_world *world, int64_t id) {
    return id >= 1 && id <= world->guides.count ? (fh_guide_slot *)world->guides.items + id - 1
                                                : NULL;
}

/* NULL unless the solid exists and moves. */
static inline const fh_platform *fh_moving_platform(const fh_world *world, fh_solid_id solid) {
    return solid >= 1 && solid <= world->solid_count ? world->scene.solids[solid].platform : NULL;
}

/* solids.c */
bool fh_solids_create(fh_world *world, fh_error *error);
void fh_solids_destroy(fh_world *world);
/* Brings every platform to the world's tick. */
void fh_solids_place(fh_world *world);
/* Whether it was switched, or given a motion or a place, at this very tick. */
bool fh_world_solid_just_changed(const fh_world *world, fh_solid_id solid);
/* Passes a change of its slot on to the scene. */
void fh_solid_refresh(fh_world *world, fh_solid_id solid);
/* Whether that many more solids may have an index of their own. */
bool fh_solids_allow(const fh_world *world, int platforms, fh_error *error);
bool fh_solid_ensure_platform(fh_world *world, fh_solid_id solid, fh_error *error);
/* The only solid of a level, switched off. */
bool fh_solid_add(fh_world *world, const fh_level *source, fh_error *error);
/* The drive that those before `limit` leave in force; at first, the one that the level gives. */
fh_drive fh_solid_drive_before(const fh_world *world, fh_solid_id solid, fh_tick limit);
/* Of its motions, or else of its openings as a door, the next after a tick; or NULL. */
const fh_drive *fh_solid_drive_after(const fh_world *world, fh_solid_id solid, fh_tick tick,
                                     bool as_door);
/* Where the drives before a tick have brought it by then. */
fh_pose fh_solid_pose_before(const fh_world *world, fh_solid_id solid, fh_tick tick);
bool fh_solid_info_at(const fh_world *world, fh_solid_id solid, fh_tick_edge moment,
                      fh_solid_info *info);

/* doors.c: brings a door's drive up to date with the guesses before `limit`. */
void fh_apply_door_guesses(const fh_world *world, fh_solid_id door, fh_tick limit, fh_drive *drive);

/* queries.c: what the shown bodies answer, leaving out those that are in `known`. A capsule with no
 * radius is a ray. The first fills the hit if it is nearer than the fraction that the hit has. */
bool fh_cast_at_bodies(const fh_world *world, const fh_scene *known, fh_capsule capsule,
                       fh_vec3 travel, uint32_t layers, fh_hit *hit);
fh_body_id fh_body_overlapping(const fh_world *world, const fh_scene *known, fh_capsule capsule,
                               uint32_t layers);

/* bodies.c */
/* A body as a solid, which has no triangles. */
fh_solid_info fh_body_as_solid(const fh_body_form *form, fh_pose pose);
bool fh_bodies_create(fh_world *world, fh_error *error);
void fh_bodies_destroy(fh_world *world);
/* Makes room in the table for the ids up to these. */
bool fh_bodies_ensure(fh_world *world, int body, int joint, fh_error *error);
/* Passes a change of its slot on to its bounds. */
void fh_body_refresh(fh_world *world, fh_body_id body);
void fh_joints_refresh(fh_world *world);

/* settings.c */
bool fh_settings_create(fh_world *world, fh_error *error);
void fh_settings_destroy(fh_world *world);
const fh_block_memory *fh_settings_of(const fh_world *world, fh_pawn_id pawn);
bool fh_layer_ensure(fh_world *world, fh_pawn_id pawn, fh_error *error);
void fh_layer_remove(fh_world *world, fh_pawn_id pawn);
/* Exchanges a layer's value for `value`. */
void fh_layer_swap(fh_world *world, fh_pawn_id pawn, int slot, fh_setting_word *value);

/* spawns.c */
/* Before any change is made to the world. */
bool fh_spawns_create(fh_world *world, fh_error *error);
/* Brings them to the settings in force. */
void fh_spawns_refresh(fh_world *world);

fh_guide_form fh_guide_form_of(const fh_guide *guide, uint8_t generation);

#endif

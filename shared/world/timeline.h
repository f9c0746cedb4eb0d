/* A world as its back end drives it: moved through time, and its changes copied to other ends. */
#ifndef FH_WORLD_TIMELINE_H
#define FH_WORLD_TIMELINE_H

#include "shared/collision/pose.h"

#include <foothold/parts.h>
#include <foothold/world.h>

/* What the worlds of one level may have in common, if one thread uses them all: the level, the
 * index of its fixed solids, and the workspace for queries. It counts its references. */
typedef struct fh_world_basis fh_world_basis;

fh_world_basis *fh_world_basis_create(const fh_level *level, fh_error *error);
fh_world_basis *fh_world_basis_retain(fh_world_basis *basis);
/* NULL is fine. */
void fh_world_basis_release(fh_world_basis *basis);

typedef struct fh_world_def {
    const fh_level *level; /* NULL for the showcase */
    const fh_rules *rules; /* NULL for the built-in ones */
    int tick_rate;
    /* On top of the level's. They become changes, so they reach a replica like any other. */
    const fh_setting *settings;
    int setting_count;
    bool replica; /* takes changes only from fh_world_receive_change */
    /* The level and the changes were made for other rules. The level's settings that these rules
     * cannot take are left out, and so is every change to a setting. */
    bool foreign;
    fh_world_basis *basis; /* in place of `level`; NULL for one of its own */
    bool borrows_rules;    /* they are not NULL and outlive it, so it needs no copy of its own */
} fh_world_def;

fh_world *fh_world_create(const fh_world_def *def, fh_error *error);
/* The world's own copy, never NULL. */
const fh_rules *fh_world_rules(const fh_world *world);
/* As they are at the world's tick. Pawn 0 gives the common ones. */
const fh_settings *fh_world_settings(const fh_world *world, fh_pawn_id pawn);

/* Scratch memory for one thread's steps. What it holds between steps never changes a result. */
typedef struct fh_workspace fh_workspace;

/* `lanes` is the vector width: 1, 4 or 8, or 0 for the widest. NULL if the CPU or build lacks it.
 */
fh_workspace *fh_workspace_create(int lanes, fh_error *error);
void fh_workspace_destroy(fh_workspace *workspace);

/* Makes `tick` the one that is stepped next, forward or back. Steps only read the world, so any
 * number may run at once between two seeks. */
void fh_world_seek(fh_world *world, fh_tick tick);
/* The same, in the world as it was known at an earlier revision: later changes are hidden until the
 * next seek, and none may be made or received before then. It lets a client repeat a prediction. */
void fh_world_seek_as_of(fh_world *world, fh_tick tick, uint32_t revision);
/* Differs between two moments if the changes known to be in force at `tick` differ. */
uint64_t fh_world_stamp(const fh_world *world, fh_tick tick);
/* Promises never to seek before `tick`, so that older changes that were overwritten can go. The
 * first also promises never to go back to an earlier revision, and the second not past `revision`.
 */
void fh_world_forget(fh_world *world, fh_tick tick);
void fh_world_forget_as_of(fh_world *world, fh_tick tick, uint32_t revision);
/* Takes away a removed pawn's own settings, as changes. */
void fh_world_forget_pawn(fh_world *world, fh_pawn_id pawn);

/* Changes are numbered from 1 as they are made. This is the newest made or received. */
uint32_t fh_world_revision(const fh_world *world);
/* The first change still held whose revision is above `after`, as bytes that last until the next
 * change or fh_world_forget; NULL if there is none. Forgotten revisions leave gaps, but the newest
 * is always held. A change can be larger than a datagram, and is under 64 KiB. */
const uint8_t *fh_world_next_change(const fh_world *world, uint32_t after, uint32_t *revision,
                                    size_t *size);
/* Whether those bytes claim a revision that the world has reached. */
bool fh_world_has_change(const fh_world *world, const uint8_t *bytes, size_t size);
/* In order of revision. Trusts nothing. */
bool fh_world_receive_change(fh_world *world, const uint8_t *bytes, size_t size, fh_error *error);

/* Platforms start their motion at this tick, and until then they and every pawn hold still. It is 0
 * unless this change says otherwise; a scripted run moves it to where its script begins. */
bool fh_world_restart_motion(fh_world *world, fh_tick tick, fh_error *error);

/* Between state `tick` and the next. */
typedef struct fh_moment {
    fh_tick tick;
    float fraction;
} fh_moment;

/* Where a solid is at `tick` + `fraction`. A body is where it is drawn, at any tick. */
fh_pose fh_world_pose(const fh_world *world, fh_solid_id solid, fh_tick tick, float fraction);
/* fh_world_solid, with the solid where it is at that moment. */
bool fh_world_solid_at(const fh_world *world, fh_solid_id solid, fh_moment moment,
                       fh_solid_info *info);
/* Where a pawn is at that moment, if it rides a solid that moves or a body that is known. If not,
 * `position` is left alone. The rest are the words of its state. */
bool fh_world_place_rider(const fh_world *world, fh_solid_id base, fh_point anchor, int32_t radius,
                          fh_moment moment, fh_point *position);
/* A solid as it was cooked, for the level or when it was added; NULL past the last. `triangles`, if
 * not NULL, is pointed at the first of its own. */
const fh_solid *fh_world_form(const fh_world *world, fh_solid_id solid,
                              const fh_triangle **triangles);

#endif

/* A level being put together, whether from definitions, from JSON or from its encoded form. Every
 * rule that a cooked level obeys is enforced here. After a failure, only discard it. */
#ifndef FH_LEVEL_DRAFT_H
#define FH_LEVEL_DRAFT_H

#include "shared/base/arena.h"
#include "shared/level/cooked.h"
#include "shared/level/label.h"

typedef struct fh_draft {
    fh_arena arena;
    const char *name;
    bool has_kill_y;
    int32_t kill_y;
    int moving_solids;
    bool is_linked;
    fh_list settings, triangles, solids, guides, water, volumes, spawns, markers, bodies, joints;
    fh_list action_volumes;
    fh_list joint_names; /* the two of each joint that was defined */
} fh_draft;

/* A draft starts zeroed. Either of these ends it. Finishing links it first. */
fh_level *fh_draft_finish(fh_draft *draft, fh_error *error);
void fh_draft_discard(fh_draft *draft);

/* These three replace an earlier value. */
bool fh_draft_name(fh_draft *draft, const char *name, fh_error *error);
bool fh_draft_kill_y(fh_draft *draft, double kill_y, fh_error *error);
bool fh_draft_setting(fh_draft *draft, fh_setting setting, fh_error *error);

bool fh_draft_solid(fh_draft *draft, const fh_solid_def *def, fh_error *error);
/* A guide without a name gets one. */
bool fh_draft_guide(fh_draft *draft, const fh_guide_def *def, fh_error *error);
bool fh_draft_water(fh_draft *draft, const fh_shape_def *def, fh_error *error);
bool fh_draft_volume(fh_draft *draft, const fh_volume_def *def, fh_error *error);
bool fh_draft_spawn(fh_draft *draft, const fh_place_def *def, fh_error *error);
bool fh_draft_marker(fh_draft *draft, const fh_place_def *def, fh_error *error);
bool fh_draft_body(fh_draft *draft, const fh_body_def *def, fh_error *error);
bool fh_draft_joint(fh_draft *draft, const fh_joint_def *def, fh_error *error);

/* For things that are cooked already. A solid's triangles must be in the draft, and a guide's
 * memory in its arena. */
bool fh_draft_keep_solid(fh_draft *draft, fh_solid solid, fh_error *error);
bool fh_draft_keep_guide(fh_draft *draft, const fh_guide *guide, fh_error *error);
/* Each solid needs the first once its motion is whole, and a door the second after that. */
bool fh_draft_keep_motion(fh_draft *draft, fh_solid *solid, fh_error *error);
bool fh_draft_keep_door(fh_draft *draft, fh_solid *solid, const fh_door *door, fh_error *error);
bool fh_draft_action(fh_draft *draft, const fh_action_def *def, fh_volume *volume, fh_error *error);

/* An item of one of a level's lists. */
typedef struct fh_draft_item {
    const char *list;
    int index;
} fh_draft_item;

/* link.c: finds the doors, markers and bodies that other things name, once all are there. After a
 * failure, `faulty` is what named something that is not. */
bool fh_draft_link(fh_draft *draft, fh_draft_item *faulty, fh_error *error);

#endif

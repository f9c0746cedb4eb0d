/* A level being put together, whether from definitions, from JSON or from its encoded form. Every
 * rule that a cooked level obeys is enforced here. After a failure, only discard it. */
#ifndef FH_LEVEL_DRAFT_H
#define FH_LEVEL_DRAFT_H

#include "shared/base/arena.h"
#include "shared/level/cooked.h"

typedef struct fh_draft {
    fh_arena arena;
    const char *name;
    bool has_kill_y;
    int32_t kill_y;
    int moving_solids;
    fh_list settings, triangles, solids, guides, water, volumes, spawns, markers;
} fh_draft;

/* A draft starts zeroed. Either of these ends it. */
fh_level *fh_draft_finish(fh_draft *draft, fh_error *error);
void fh_draft_discard(fh_draft *draft);

/* These three replace an earlier value. */
bool fh_draft_name(fh_draft *draft, const char *name, fh_error *error);
bool fh_draft_kill_y(fh_draft *draft, double kill_y, fh_error *error);
bool fh_draft_setting(fh_draft *draft, fh_setting setting, fh_error *error);

/* Checks a motion, and gives it to a solid that has its position. */
bool fh_motion_cook(const fh_motion_def *def, fh_solid *solid, fh_error *error);
bool fh_draft_solid(fh_draft *draft, const fh_solid_def *def, fh_error *error);
/* A guide without a name gets one. */
bool fh_draft_guide(fh_draft *draft, const fh_guide_def *def, fh_error *error);
bool fh_draft_water(fh_draft *draft, const fh_shape_def *def, fh_error *error);
bool fh_draft_volume(fh_draft *draft, const fh_volume_def *def, fh_error *error);
bool fh_draft_spawn(fh_draft *draft, const fh_place_def *def, fh_error *error);
bool fh_draft_marker(fh_draft *draft, const fh_place_def *def, fh_error *error);

/* For things that are cooked already. A solid's triangles must be in the draft, and a guide's
 * memory in its arena. */
bool fh_draft_keep_solid(fh_draft *draft, fh_solid solid, fh_error *error);
bool fh_draft_keep_guide(fh_draft *draft, const fh_guide *guide, fh_error *error);

/* label.c: checking and copying the names, tags and properties that things in a level carry. */

/* NULL is kept as "". `what` names it in a message. */
bool fh_name_keep(fh_arena *arena, const char *what, const char *name, const char **out,
                  fh_error *error);
/* Repoints the label at copies. */
bool fh_label_keep(fh_arena *arena, fh_label *label, fh_error *error);
/* For an array that a caller hands in. */
bool fh_check_count(const char *what, const void *items, int count, int limit, fh_error *error);

#endif

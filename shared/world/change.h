/* One change to a world: a new value for one key, from one tick on. */
#ifndef FH_WORLD_CHANGE_H
#define FH_WORLD_CHANGE_H

#include "shared/base/bytes.h"
#include "shared/world/world.h"

/* These numbers are sent and stored. */
typedef enum fh_change_kind {
    FH_CHANGE_SETTING,
    FH_CHANGE_GUIDE_FORM,
    FH_CHANGE_GUIDE_SWITCH,
    FH_CHANGE_SOLID_SWITCH,
    FH_CHANGE_START,
    FH_CHANGE_SOLID_FORM,
    FH_CHANGE_SOLID_DRIVE,
    FH_CHANGE_BODY_FORM,
    FH_CHANGE_BODY_ACTION,
    FH_CHANGE_JOINT,
    FH_CHANGE_DOOR,
    FH_CHANGE_KINDS
} fh_change_kind;

typedef struct fh_change_key {
    fh_change_kind kind;
    uint32_t target; /* a pawn, a guide, a solid, a body or a joint */
    int slot;        /* of a setting */
} fh_change_key;

typedef struct fh_change {
    fh_tick tick;
    uint32_t revision;
    fh_change_key key;
    /* Applying a change exchanges this with the world's value, and so does taking it back. */
    union {
        fh_body_life life;
        const fh_bound_joint *joint;
        fh_setting_word setting;
        const fh_guide_form *form;
        bool enabled;
        fh_tick start_tick;
    } value;
    /* It takes away a guide, a body or a pawn's own setting, so in the end it can be dropped
     * itself. */
    bool is_removal;
    fh_drive *drive;              /* in its solid's list for as long as the change is in the log */
    const fh_body_action *action; /* of a change to a body */
    const uint8_t *bytes;
    size_t size;
    uint64_t digest; /* of its bytes; 0 for one that fh_world_version ignores */
    fh_arena arena;  /* holds its bytes, and its form or drive */
} fh_change;

/* A setting goes by its place among those of the rules that changed it. Only the key of such a
 * change is read. */
static inline bool fh_change_is_foreign(const fh_world *world, const fh_change *change) {
    return world->is_foreign && change->key.kind == FH_CHANGE_SETTING;
}

static inline fh_change *fh_change_at(const fh_world *world, int index) {
    return (fh_change *)world->changes.items + index;
}

static inline bool fh_change_is_hidden(const fh_world *world, const fh_change *change) {
    return change->revision > world->as_of;
}

/* timeline.c: how many take effect before a tick. */
int fh_changes_before(const fh_world *world, fh_tick tick);

/* change_make.c. A tick that has passed means the next. Committing frees the writer. */
bool fh_changes_allow(const fh_world *world, int count, fh_error *error);
fh_byte_writer fh_change_begin(const fh_world *world, fh_tick tick, fh_change_kind kind,
                               uint32_t target);
bool fh_change_commit(fh_world *world, fh_byte_writer *writer, fh_error *error);
bool fh_change_make_number(fh_world *world, fh_tick tick, fh_change_kind kind, uint32_t target,
                           uint64_t number, fh_error *error);

/* Reads a change, and makes room in the world for what it names. */
bool fh_change_read(fh_world *world, const uint8_t *bytes, size_t size, fh_change *change,
                    fh_error *error);
void fh_changes_destroy(fh_world *world);
bool fh_change_malformed(fh_error *error);
/* Fails unless all was read, and nothing is left. */
bool fh_change_is_whole(const fh_byte_reader *reader, fh_error *error);

/* change_solids.c. The next solid of a name after `id`, or 0. */
fh_solid_id fh_next_solid_named(const fh_world *world, const char *name, fh_solid_id id);
bool fh_require_solid(const fh_world *world, const char *name, fh_error *error);

/* change_bodies.c and doors.c: what fh_change_read does for those kinds. */
/* bodies.c: refuses a vehicle that the rules lack, unless they are another game's. */
bool fh_body_check_drive(const fh_world *world, const fh_body_form *form, fh_error *error);
bool fh_read_body_form(fh_world *world, fh_byte_reader *reader, fh_change *change, fh_error *error);
bool fh_read_body_action(fh_world *world, fh_byte_reader *reader, fh_change *change,
                         fh_error *error);
bool fh_read_door_change(fh_world *world, fh_byte_reader *reader, fh_change *change,
                         fh_error *error);
bool fh_read_joint_change(fh_world *world, fh_byte_reader *reader, fh_change *change,
                          fh_error *error);

#endif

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
    FH_CHANGE_KINDS
} fh_change_kind;

typedef struct fh_change_key {
    fh_change_kind kind;
    uint32_t target; /* a pawn, a guide or a solid */
    int slot;        /* of a setting */
} fh_change_key;

typedef struct fh_change {
    fh_tick tick;
    uint32_t revision;
    fh_change_key key;
    /* Applying a change exchanges this with the world's value, and so does taking it back. */
    union {
        fh_setting_word setting;
        const fh_guide_form *form;
        bool enabled;
        fh_tick start_tick;
    } value;
    /* It takes away a guide or a pawn's own setting, so in the end it can be dropped itself. */
    bool is_removal;
    uint64_t stamp; /* summed over it and all before it */
    const uint8_t *bytes;
    size_t size;
    fh_arena arena; /* holds its bytes and its form */
} fh_change;

static inline fh_change *fh_change_at(const fh_world *world, int index) {
    return (fh_change *)world->changes.items + index;
}

/* Reads a change, and makes room in the world for what it names. */
bool fh_change_read(fh_world *world, const uint8_t *bytes, size_t size, fh_change *change,
                    fh_error *error);
/* Puts a change in the log. The log takes its arena, also on failure. */
bool fh_changes_insert(fh_world *world, fh_change *change, fh_error *error);
void fh_changes_destroy(fh_world *world);

#endif

/* The sync state: all that the next tick reads, as plain words. Unused words are zero. */
#ifndef FH_SCHEMA_STATE_H
#define FH_SCHEMA_STATE_H

#include "shared/schema/layout.h"

#include <foothold/world.h>

enum {
    FH_FULL_TURN = 65536,  /* angles */
    FH_SPEED_UNITS = 4096, /* in 1 m/s */
    FH_TURN_UNITS = 4,     /* in a degree a second */
    FH_UNIT_LENGTH = 16384 /* directions */
};

/* A guide's angles are finer than the rest, so that they do not decide an input on its boundary. An
 * axis is a yaw from 1 to FH_AXIS_TURN, or 0 for none. */
enum { FH_AXIS_TURN = 360 * 4096, FH_GUIDE_ID_BITS = 12, FH_LAST_GUIDE_ENTRY = (1 << 20) - 1 };

typedef struct fh_guide_state {
    int32_t inside[FH_MAX_PAWN_GUIDES]; /* id and generation, oldest first */
    int32_t span;                       /* the blend time, in 256ths of a tick */
    int32_t weight;                     /* out of `span` */
    int32_t axis, snap_angle;           /* in use */
    int32_t old_axis, old_snap_angle;
    int32_t handover; /* how much of the old axis is left, out of `span` */
} fh_guide_state;

/* The entry of the guide that steers, which is the one entered last; or 0. */
static inline int32_t fh_active_guide(const fh_guide_state *state) {
    int count = 0;
    while (count < FH_MAX_PAWN_GUIDES && state->inside[count]) {
        count++;
    }
    return count > 0 ? state->inside[count - 1] : 0;
}

/* Handles above this are given out by the back end, and the rest by the step. */
enum { FH_LAST_INNER_HANDLE = 0x7FFF, FH_FINISH_UNITS = 64 };
enum { FH_ORDER_WAITING, FH_ORDER_RUNNING, FH_ORDER_ENDING };

/* An order as it is sent, and as a pawn holds it. All zero is an empty slot. */
typedef struct fh_packed_order {
    int32_t part;
    int32_t handle;
    int32_t delay;    /* ticks */
    int32_t duration; /* ticks; 0 has no end */
    int32_t elapsed;  /* ticks */
    int32_t phase;
    int32_t mix, priority, finish;
    int32_t finish_velocity[3]; /* in FH_FINISH_UNITS; a clamp's speed is the first */
    int32_t data[FH_MAX_DATA_WORDS];
} fh_packed_order;

/* A new pawn has yet to activate its mode. The coarse state of another player's has no age. */
enum { FH_AGE_UNKNOWN, FH_AGE_NEW, FH_AGE_STEPPED };

enum { FH_COLLIDES_NOT, FH_COLLIDES_SOFTLY, FH_COLLIDES_SOLIDLY };

typedef struct fh_core_state {
    fh_point position; /* shared */
    int32_t velocity[3];
    int32_t yaw, pitch, roll; /* shared */
    int32_t angular_velocity[3];
    int32_t intent[3];
    int32_t last_yaw;       /* of the last intent that was not zero */
    int32_t mode, tags;     /* shared */
    int32_t radius, height; /* shared; on the grid */
    int32_t base;           /* shared */
    fh_point anchor;        /* shared; the position in the base's frame, or zero with no base */
    int32_t warps;          /* shared; a wrapping count of moves that must not be interpolated */
    int32_t collides;       /* with other pawns */
    int32_t unsupported_ticks;
    int32_t last_base; /* the platform that it left the ground on, while it is in the air */
    int32_t coyote_ticks, jump_buffer_ticks; /* left */
    int32_t replaced_mode; /* one more than the mode that `mode` stands in for, or 0 */
    int32_t next_mode, reenter, disabled_modes;
    int32_t more_tags, more_disabled_modes; /* the high words of those masks */
    int32_t age;
    int32_t random;
    int32_t last_handle;
    int32_t watching; /* 0 in play; otherwise the pawn that its player follows, or its own id */
    fh_guide_state guide;
    fh_packed_order orders[FH_MAX_ORDERS];
} fh_core_state;

/* A pawn that rides another has no base, and so has a platform's words free. `last_base` is then
 * the carrier's key, and `anchor` its place on that head. The Y of that says whether a ceiling is
 * pressing it down. */
enum { FH_RIDES_FREELY = 1, FH_RIDES_PRESSED };

static inline int32_t fh_carrier_of(const fh_core_state *core) {
    return core->base == 0 && core->anchor.y != 0 ? core->last_base : 0;
}

/* A mask of tags or modes is kept in two words, neither of them negative. */
enum { FH_MASK_WORD_BITS = 31 };

static inline uint64_t fh_mask_of(int32_t low, int32_t high) {
    return (uint32_t)low | (uint64_t)(uint32_t)high << FH_MASK_WORD_BITS;
}

static inline void fh_mask_store(uint64_t mask, int32_t *low, int32_t *high) {
    *low = (int32_t)(mask & INT32_MAX);
    *high = (int32_t)(mask >> FH_MASK_WORD_BITS);
}

static inline uint64_t fh_tags_of(const fh_core_state *core) {
    return fh_mask_of(core->tags, core->more_tags);
}

/* After the core come event counts, consumed presses and state blocks, in order of registration.
 * Only the first fh_state_layout().count words are ever read or written. */
struct fh_state {
    union {
        fh_core_state core;
        int32_t words[FH_MAX_STATE_WORDS];
    };
};

#define FH_CORE_WORD(member) ((int)(offsetof(fh_core_state, member) / sizeof(int32_t)))

#endif

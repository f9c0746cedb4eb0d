/* Other pawns are drawn a little in the past, between two snapshots that have already arrived. Each
 * has a buffer of its last samples. Times are ticks since the start, as on the remote clock. */
#ifndef FH_INTERPOLATION_BUFFER_H
#define FH_INTERPOLATION_BUFFER_H

#include "proto/message/control.h"
#include "proto/message/snapshot.h"
#include "shared/base/arena.h"

/* How a pawn was last drawn, and what is left of its jumps, which fade out instead of showing. */
typedef struct fh_smoothing {
    bool has_been_drawn;
    int32_t warps, base;
    fh_vec3 carried; /* how far its platform has taken it beyond the remote moment */
    fh_vec3 offset;
    float yaw_offset;
    fh_vec3 handover; /* from stepping on or off a platform */
} fh_smoothing;

typedef struct fh_interpolation_buffer {
    fh_pawn_id pawn;
    char name[FH_MAX_PLAYER_NAME_BYTES + 1];
    fh_tick gone_at; /* 0 while it is in view */
    fh_tick events_until;
    fh_state *drawn; /* NULL until it is first drawn */
    fh_smoothing smoothing;

    int count; /* of samples, oldest first */
    int32_t *coarse;
    fh_tick ticks[];
} fh_interpolation_buffer;

typedef struct fh_interpolation {
    const fh_codecs *codecs;
    fh_level_offer offer;
    fh_list buffers; /* of pointers, the own pawn's first */
    fh_list by_slot; /* of pointers too, up to the highest slot so far */
    bool has_gone;   /* some buffer may have a `gone_at` */
} fh_interpolation;

/* Two samples, and where a moment lies from the first to the second or beyond. */
typedef struct fh_span {
    fh_state from, to;
    float share, seconds;
    fh_vec3 bend; /* from the straight line between them to the likelier path */
} fh_span;

static inline fh_interpolation_buffer *fh_interpolation_at(const fh_interpolation *all, int index) {
    return ((fh_interpolation_buffer **)all->buffers.items)[index];
}

fh_interpolation_buffer *fh_interpolation_find(const fh_interpolation *all, fh_pawn_id pawn);
/* Finds or makes it; NULL for want of memory. Without a `name` it keeps the one that it has. */
fh_interpolation_buffer *fh_interpolation_open(fh_interpolation *all, fh_pawn_id pawn,
                                               const char *name);
/* Its buffer expires at that tick. The own pawn's is left alone. */
void fh_interpolation_close(fh_interpolation *all, int slot, fh_pawn_id own, fh_tick tick);
bool fh_interpolation_has_sample(const fh_interpolation_buffer *buffer, fh_tick tick);
void fh_interpolation_add_sample(const fh_interpolation *all, fh_interpolation_buffer *buffer,
                                 fh_tick tick, const int32_t *coarse);
void fh_interpolation_span(const fh_interpolation *all, const fh_interpolation_buffer *buffer,
                           double now, fh_span *span);
/* It is never extrapolated. */
float fh_interpolation_view_pitch(const fh_interpolation *all,
                                  const fh_interpolation_buffer *buffer, double now);
/* Frees the buffers of the pawns that have gone by `now`. */
void fh_interpolation_expire(fh_interpolation *all, double now);
void fh_interpolation_free(fh_interpolation *all);

#endif

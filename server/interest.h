/* The pawns that one player is told about, and how urgently. */
#ifndef FH_SERVER_INTEREST_H
#define FH_SERVER_INTEREST_H

#include "shared/base/arena.h"

typedef struct fh_watch {
    fh_pawn_id pawn;
    uint16_t slot;
    bool told;    /* the client may know of it */
    bool leaving; /* it is out of view, and the client has to be told so */
    float distance;
    float priority;      /* grows with each frame; at 1 an update is due */
    uint64_t since;      /* the frame in which it came into view, or left it */
    uint64_t seen;       /* the last frame in which it was in view */
    uint64_t acked;      /* the newest frame with it that the client has, or 0 */
    fh_tick events_from; /* the client has its events before this */
} fh_watch;

typedef struct fh_interest {
    fh_list watches;
    uint16_t *places; /* by slot: the watch's index plus one, or 0 */
} fh_interest;

bool fh_interest_init(fh_interest *interest, int slots);
void fh_interest_free(fh_interest *interest);
void fh_interest_clear(fh_interest *interest);
/* The pointer lasts until a watch is added or removed. */
fh_watch *fh_interest_find(const fh_interest *interest, int slot);

/* A pawn is in view in this frame. NULL if memory ran out. */
fh_watch *fh_interest_see(fh_interest *interest, fh_pawn_id pawn, uint64_t frame, fh_tick tick);
/* Those that were not seen in this frame are leaving. */
void fh_interest_close_frame(fh_interest *interest, uint64_t frame);
/* The client has a frame that held this slot, or said that it was gone. */
void fh_interest_acknowledge(fh_interest *interest, int slot, uint64_t frame, fh_tick tick);

#endif

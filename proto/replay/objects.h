/* A game's objects at one tick of a replay, with the news and messages of that tick. A journal
 * holds only changes, so going back means reading it again from its start. */
#ifndef FH_REPLAY_OBJECTS_H
#define FH_REPLAY_OBJECTS_H

#include "proto/game/wire.h"
#include "proto/replay/translation.h"

/* Start from zero, and set the first two members. */
typedef struct fh_replay_objects {
    fh_journal *journal;
    const fh_translation *translation;

    fh_list shown;    /* of fh_object */
    fh_list news;     /* of fh_replay_object_news */
    fh_list messages; /* of fh_replay_message */

    fh_list live;
    int place_of_slot[FH_OBJECT_SLOTS]; /* in `live`, plus 1; 0 if it is vacant */
    fh_tick end_tick;                   /* of the steps so far */
    fh_arena memory;                    /* what the news and messages point to */
} fh_replay_objects;

/* Goes to the end of the step from `tick`. With `skips`, earlier steps give no news or messages. */
bool fh_replay_objects_advance(fh_replay_objects *objects, fh_tick tick, bool skips,
                               fh_error *error);
/* Fills in the data of `shown`, at a share of that step. */
void fh_replay_objects_blend(fh_replay_objects *objects, float share);
void fh_replay_objects_free(fh_replay_objects *objects);

#endif

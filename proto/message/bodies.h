/* The rigid bodies in a snapshot.
 *
 * Those that the player is to predict are named, and come with the own pawn: exactly, or not at all
 * if they sleep as the player has acknowledged them. The others come last, as far as there is room:
 * coarsely while they are awake, and exactly once they sleep. */
#ifndef FH_MESSAGE_BODIES_H
#define FH_MESSAGE_BODIES_H

#include "proto/codec/body.h"
#include "shared/mover/step.h"

typedef enum fh_body_news { FH_BODY_COARSE, FH_BODY_EXACT, FH_BODY_OUT_OF_VIEW } fh_body_news;

typedef struct fh_body_update {
    fh_saved_body saved; /* a reader refines a coarse one into this */
    fh_body_news news;
    uint8_t age; /* snapshots since the update that it is coded against; 0 for none */
    fh_coarse_body coarse;
} fh_body_update;

/* By rising id. */
typedef struct fh_body_ids {
    int count;
    uint16_t ids[FH_MAX_PREDICTED_BODIES];
} fh_body_ids;

typedef struct fh_snapshot_bodies {
    bool are_present; /* if not, the rest is empty */
    int predicted_count;
    fh_saved_body predicted[FH_MAX_PREDICTED_BODIES]; /* by rising id */
    /* A bit for each of those that, since the server's previous snapshot, has been reached by
     * anything but the own pawn and those of its bodies whose bits are clear. */
    uint64_t disturbed;
    /* First those of the predicted ones, and then the others, each by rising id. */
    int predicted_update_count, update_count;
    fh_body_update updates[FH_MAX_PREDICTED_BODIES + FH_MAX_BODY_UPDATES];
} fh_snapshot_bodies;

_Static_assert(FH_MAX_PREDICTED_BODIES <= 64, "each has a bit in `disturbed`");

/* What both ends know of earlier snapshots. */
typedef struct fh_bodies_past {
    const fh_body_ids *predicted; /* in the baseline, or NULL */
    /* The update that a body had in an earlier snapshot. A writer need not fill in its `age`. */
    bool (*update)(void *user, uint64_t sequence, fh_body_id body, fh_body_update *update);
    /* For a reader: a body as it slept when that snapshot was made, or NULL. */
    const fh_body_state *(*sleeper)(void *user, uint64_t sequence, fh_body_id body);
    void *user;
} fh_bodies_past;

/* What the bodies' part needs of the rest of its snapshot. */
typedef struct fh_bodies_context {
    const fh_bodies_past *past;
    uint64_t sequence;
    uint8_t age;
    fh_pawn_id pawn;
    fh_point origin; /* where that is */
} fh_bodies_context;

void fh_code_predicted_bodies(fh_stream *stream, const fh_bodies_context *context,
                              fh_snapshot_bodies *bodies);
void fh_code_other_bodies(fh_stream *stream, const fh_bodies_context *context,
                          fh_snapshot_bodies *bodies);
/* One update, without its id. */
void fh_code_body_update(fh_stream *stream, const fh_bodies_context *context,
                         fh_body_update *update);
/* The bodies that the own pawn met in one step, after those of the step before, which may be NULL.
 * Any other pawn that drives one is read as FH_OTHER_DRIVER, since it may be hidden. */
void fh_code_body_input(fh_stream *stream, const fh_bodies_context *context,
                        const fh_snapshot_bodies *bodies, const fh_body_input *last,
                        fh_body_input *input);

enum { FH_OTHER_DRIVER = INT32_MAX };

fh_body_ids fh_predicted_body_ids(const fh_snapshot_bodies *bodies);
bool fh_body_ids_hold(const fh_body_ids *ids, fh_body_id body);

#endif

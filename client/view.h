/* Where pawns are drawn. Predicted ones are at the local clock, between their last two ticks, and
 * the others at the remote clock, between two snapshots. Whatever would make one jump, be it a
 * rollback or a late snapshot, becomes an offset that fades out. Neither that nor extrapolation
 * takes a pawn into a solid: see shared/mover/placement.h. */
#ifndef FH_CLIENT_VIEW_H
#define FH_CLIENT_VIEW_H

#include "client/events.h"
#include "client/history.h"
#include "client/inspect.h"
#include "client/interpolation/buffer.h"

/* A jump fades to a third of its size in this time. */
#define FH_FADE_SECONDS 0.08
/* A jump longer than this is shown as one: gliding that far would look worse. */
#define FH_LONGEST_FADE 5.0F

/* What is left of the jump of an object or a body after some seconds. It fades as a pawn's does,
 * but for one that is fast at half its speed at the most, so that it never seems to go backward. */
static inline fh_vec3 fh_fade_in_flight(fh_vec3 offset, float speed, float seconds) {
    const float least_fade_speed = 0.1F, flying_speed = 2;
    float wanted = fh_max(fh_length(offset) / (float)FH_FADE_SECONDS, least_fade_speed);
    float allowed = speed > flying_speed ? fh_min(wanted, speed / 2) : wanted;
    return fh_approach(offset, fh_vec(0, 0, 0), allowed * seconds);
}

typedef struct fh_view {
    const fh_clock *clock;
    const fh_history *history;
    const fh_sim *predicted;
    const fh_client_switches *switches;
    fh_client_events *events;
    fh_interpolation interpolation;
    bool has_drawn; /* a client that never draws, such as a bot, has nothing to fade */
} fh_view;

/* Where a pawn stood before something moved it. */
typedef struct fh_view_mark {
    fh_interpolation_buffer *buffer; /* NULL if it has never been drawn */
    fh_point position;
    int32_t yaw, warps;
} fh_view_mark;

/* `name` is the own pawn's. */
void fh_view_receive(fh_view *view, const fh_snapshot *snapshot, bool is_newest, const char *name);
void fh_view_advance(fh_view *view, double seconds);
/* Whatever moves the pawn between these two calls is faded in. */
fh_view_mark fh_view_mark_pawn(const fh_view *view, fh_pawn_id pawn);
void fh_view_smooth(const fh_view *view, const fh_view_mark *mark);

/* How far the view is from the last predicted state but one, to the last. */
float fh_view_local_share(const fh_view *view);
/* The same, but above 1 while ticks are due that have not been predicted. */
float fh_view_local_share_up_to(const fh_view *view, double most);
fh_moment fh_view_local_moment(const fh_view *view);
fh_moment fh_view_remote_moment(const fh_view *view);
/* NULL unless the pawn is drawn as predicted. */
const fh_sim_pawn *fh_view_predicted(const fh_view *view, fh_pawn_id pawn);
/* Where the pawn of one buffer appears, if it does. `pawn` points to `state`. It changes nothing.
 */
bool fh_view_locate(const fh_view *view, int index, fh_state *state, fh_pawn *pawn);
/* The same for every pawn, for a renderer: later jumps are smoothed from what this shows. */
int fh_view_draw(fh_view *view, fh_pawn *pawns, int capacity);
bool fh_view_solid(const fh_view *view, fh_solid_id solid, fh_solid_info *info);

#endif

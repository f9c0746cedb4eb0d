/* Where rigid bodies are drawn, which this shows to the world. As with pawns, predicted ones are at
 * the local clock, the others at the remote clock, and any jump becomes an offset that fades. A
 * body that comes to be predicted, or ceases to be, jumps from one clock to the other. */
#ifndef FH_CLIENT_BODY_VIEW_H
#define FH_CLIENT_BODY_VIEW_H

#include "client/interpolation/body_buffer.h"
#include "client/view.h"

typedef struct fh_viewed_body {
    fh_body_buffer buffer;
    bool is_drawn, is_marked;
    fh_body_pose mark;
    fh_vec3 offset;
    fh_quat turn; /* the offset of its rotation, while it is drawn */
} fh_viewed_body;

/* Start from zero, and set `view`. Give `bodies.items` to free(). */
typedef struct fh_body_view {
    const fh_view *view;
    fh_list bodies; /* of fh_viewed_body, by id from 1 */
} fh_body_view;

static inline fh_viewed_body *fh_viewed_body_of(const fh_body_view *bodies, fh_body_id body) {
    return (fh_viewed_body *)bodies->bodies.items + body - 1;
}

/* Of the newest snapshot. It also passes on the impacts that this tells of. */
void fh_body_view_receive(fh_body_view *bodies, const fh_snapshot *snapshot);
/* Whatever moves the predicted bodies, and those that are about to be, between these two calls is
 * faded in. */
void fh_body_view_mark(fh_body_view *bodies, fh_saved_bodies coming);
void fh_body_view_smooth(fh_body_view *bodies);
void fh_body_view_advance(fh_body_view *bodies, double seconds);

#endif

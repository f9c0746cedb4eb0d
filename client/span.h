/* The stretch of another pawn's interpolation buffer that the view is in. */
#ifndef FH_CLIENT_SPAN_H
#define FH_CLIENT_SPAN_H

#include "client/internal.h"

/* Two samples, and where the remote moment lies from the first to the second or beyond. */
typedef struct fh_span {
    fh_state from, to;
    float share, seconds;
    fh_vec3 bend; /* from the straight line between them to the likelier path */
} fh_span;

void fh_span_find(const fh_client *client, const fh_interpolation_buffer *buffer, fh_span *span);

#endif

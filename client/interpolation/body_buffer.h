/* The poses that snapshots have given one rigid body, and where it is between them. */
#ifndef FH_CLIENT_BODY_BUFFER_H
#define FH_CLIENT_BODY_BUFFER_H

#include "shared/schema/body_state.h"

enum { FH_BODY_SAMPLES = 12 };

/* Start from zero. Times are readings of the client's clocks. */
typedef struct fh_body_buffer {
    int count;
    double times[FH_BODY_SAMPLES]; /* rising */
    fh_body_pose poses[FH_BODY_SAMPLES];
    fh_body_state newest;
} fh_body_buffer;

/* One that is not the newest is passed over. A sleeper is taken to have lain still until
 * `interval` before it. */
void fh_body_buffer_add(fh_body_buffer *buffer, double time, double interval,
                        const fh_body_state *state);
/* Past the last sample it goes on for `longest_guess` at the most, unless it sleeps. Its velocity
 * is given in metres a tick. It needs a sample. */
fh_body_pose fh_body_buffer_pose(const fh_body_buffer *buffer, double time, double longest_guess,
                                 fh_vec3 *velocity);

#endif

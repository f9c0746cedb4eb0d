#include "client/interpolation/body_buffer.h"

#include "shared/sim/bodies.h"

static void push(fh_body_buffer *buffer, double time, fh_body_pose pose) {
    if (buffer->count == FH_BODY_SAMPLES) {
        size_t kept = (size_t)--buffer->count;
        memmove(buffer->times, buffer->times + 1, kept * sizeof *buffer->times);
        memmove(buffer->poses, buffer->poses + 1, kept * sizeof *buffer->poses);
    }
    buffer->times[buffer->count] = time;
    buffer->poses[buffer->count++] = pose;
}

void fh_body_buffer_add(fh_body_buffer *buffer, double time, double interval,
                        const fh_body_state *state) {
    double last = buffer->count > 0 ? buffer->times[buffer->count - 1] : -(double)INFINITY;
    if (time <= last) {
        return;
    }
    if (buffer->count > 0 && fh_body_sleeps(&buffer->newest) && time - interval > last) {
        push(buffer, time - interval, buffer->newest.pose);
    }
    push(buffer, time, state->pose);
    buffer->newest = *state;
}

fh_body_pose fh_body_buffer_pose(const fh_body_buffer *buffer, double time, double longest_guess,
                                 fh_vec3 *velocity) {
    int last = buffer->count - 1, to = last;
    *velocity = fh_vec(0, 0, 0);
    if (time <= buffer->times[0]) {
        return buffer->poses[0];
    }
    if (last == 0 || (time >= buffer->times[last] && fh_body_sleeps(&buffer->newest))) {
        return buffer->poses[last];
    }
    while (buffer->times[to - 1] >= time) {
        to--;
    }
    const fh_body_pose *from = &buffer->poses[to - 1];
    double start = buffer->times[to - 1], span = buffer->times[to] - start;
    time = fmin(time, buffer->times[last] + longest_guess);
    *velocity = fh_scale(fh_between(from->position, buffer->poses[to].position), 1 / (float)span);
    return fh_body_pose_blend(from, &buffer->poses[to], (float)((time - start) / span));
}

#include "server/web/frames.h"

#include <string.h>
#include <wslay/wslay.h>

/* For a datagram's header, and for a pong and a close after it. */
enum { RESERVED_BYTES = 512 };

static ssize_t read_input(wslay_event_context_ptr context, uint8_t *out, size_t capacity, int flags,
                          void *user) {
    (void)flags;
    fh_frames *frames = user;
    size_t size = frames->input_size < capacity ? frames->input_size : capacity;
    if (size == 0) {
        wslay_event_set_error(context, WSLAY_ERR_WOULDBLOCK);
        return -1;
    }
    memcpy(out, frames->input, size);
    frames->input += size;
    frames->input_size -= size;
    return (ssize_t)size;
}

/* Only a peer that pings and does not read can fill the output, and that ends its stream. */
static ssize_t write_output(wslay_event_context_ptr context, const uint8_t *bytes, size_t size,
                            int flags, void *user) {
    (void)flags;
    fh_frames *frames = user;
    if (size > sizeof frames->output - frames->output_size) {
        wslay_event_set_error(context, WSLAY_ERR_CALLBACK_FAILURE);
        return -1;
    }
    memcpy(frames->output + frames->output_size, bytes, size);
    frames->output_size += size;
    return (ssize_t)size;
}

/* wslay keeps a piece of memory for every fragment, even an empty one. */
static void begin_frame(wslay_event_context_ptr context,
                        const struct wslay_event_on_frame_recv_start_arg *frame, void *user) {
    (void)context;
    fh_frames *frames = user;
    frames->begun++;
    if (frame->opcode == WSLAY_TEXT_FRAME ||
        (frame->opcode == WSLAY_CONTINUATION_FRAME && !frame->fin && frame->payload_length == 0)) {
        frames->state = FH_FRAMES_BROKEN;
    }
}

static void take_message(wslay_event_context_ptr context,
                         const struct wslay_event_on_msg_recv_arg *message, void *user) {
    (void)context;
    fh_frames *frames = user;
    if (frames->state != FH_FRAMES_OPEN) {
        return;
    }
    if (message->opcode == WSLAY_CONNECTION_CLOSE) {
        frames->state = FH_FRAMES_CLOSED;
    } else if (message->opcode == WSLAY_BINARY_FRAME && message->msg_length > 0) {
        frames->messages.take(frames->messages.user, message->msg, message->msg_length);
    }
}

bool fh_frames_init(fh_frames *frames, fh_datagram_sink messages) {
    static const struct wslay_event_callbacks callbacks = {.recv_callback = read_input,
                                                           .send_callback = write_output,
                                                           .on_frame_recv_start_callback =
                                                               begin_frame,
                                                           .on_msg_recv_callback = take_message};
    *frames = (fh_frames){.messages = messages};
    if (wslay_event_context_server_init(&frames->context, &callbacks, frames) != 0) {
        frames->context = NULL;
        return false;
    }
    wslay_event_config_set_max_recv_msg_length(frames->context, FH_MAX_DATAGRAM_BYTES);
    return true;
}

void fh_frames_free(fh_frames *frames) {
    wslay_event_context_free(frames->context);
}

void fh_frames_receive(fh_frames *frames, const uint8_t *bytes, size_t size) {
    frames->input = bytes;
    frames->input_size = size;
    frames->begun = 0;
    while (frames->state == FH_FRAMES_OPEN && frames->input_size > 0) {
        bool is_sound = wslay_event_recv(frames->context) == 0 &&
                        wslay_event_send(frames->context) == 0 &&
                        wslay_event_get_read_enabled(frames->context);
        if (!is_sound && frames->state == FH_FRAMES_OPEN) {
            frames->state = FH_FRAMES_BROKEN;
        }
    }
}

bool fh_frames_send(fh_frames *frames, const uint8_t *bytes, size_t size) {
    return frames->state == FH_FRAMES_OPEN &&
           frames->output_size + size + RESERVED_BYTES <= sizeof frames->output &&
           wslay_event_queue_msg(frames->context,
                                 &(struct wslay_event_msg){WSLAY_BINARY_FRAME, bytes, size}) == 0 &&
           wslay_event_send(frames->context) == 0;
}

void fh_frames_close(fh_frames *frames) {
    int code =
        frames->state == FH_FRAMES_BROKEN ? WSLAY_CODE_PROTOCOL_ERROR : WSLAY_CODE_GOING_AWAY;
    if (wslay_event_queue_close(frames->context, (uint16_t)code, NULL, 0) == 0) {
        (void)wslay_event_send(frames->context);
    }
}

void fh_frames_consume(fh_frames *frames, size_t size) {
    frames->output_size -= size;
    memmove(frames->output, frames->output + size, frames->output_size);
}

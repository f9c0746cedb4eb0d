/* Datagrams as the binary messages of a WebSocket, by wslay. It has no socket of its own. */
#ifndef FH_WEB_FRAMES_H
#define FH_WEB_FRAMES_H

#include "proto/transport/tunnel.h"
#include "shared/base/limits.h"

typedef enum fh_frames_state { FH_FRAMES_OPEN, FH_FRAMES_CLOSED, FH_FRAMES_BROKEN } fh_frames_state;

/* It must not move. */
typedef struct fh_frames {
    struct wslay_event_context *context;
    fh_datagram_sink messages;
    fh_frames_state state;
    int begun; /* frames of any kind, in the last bytes that were received */
    const uint8_t *input;
    size_t input_size;
    size_t output_size; /* what is still to be written to the socket */
    uint8_t output[FH_MAX_WEBSOCKET_BACKLOG_BYTES];
} fh_frames;

/* False if memory runs out. */
bool fh_frames_init(fh_frames *frames, fh_datagram_sink messages);
void fh_frames_free(fh_frames *frames);

/* The next bytes from the socket. Text, or a message larger than a datagram, breaks the stream. */
void fh_frames_receive(fh_frames *frames, const uint8_t *bytes, size_t size);
/* False, dropping the datagram, if the output has no room for it. */
bool fh_frames_send(fh_frames *frames, const uint8_t *bytes, size_t size);
void fh_frames_close(fh_frames *frames);
/* That much of the output has been written. */
void fh_frames_consume(fh_frames *frames, size_t size);

#endif

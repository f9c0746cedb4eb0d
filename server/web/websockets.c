#include "server/web/websockets.h"

#include "server/web/frames.h"

#include <errno.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/socket.h>

/* Of the sockets beyond that number, epoll reports the others first in the next poll. */
enum { READ_BYTES = 4096, SOCKETS_A_POLL = 2048 };

/* As if each message of either delivery had a frame of its own. */
static const fh_rate frame_rate = {2 * FH_MESSAGES_A_SECOND, 2 * FH_MESSAGES_AT_ONCE};

typedef struct stream {
    fh_browser browser;
    fh_upgraded upgraded;
    int poller;
    fh_frames frames;
    fh_token_bucket allowance; /* of frames */
} stream;

static bool would_block(void) {
    return errno == EAGAIN || errno == EINTR;
}

static void write_output(stream *self) {
    if (self->frames.output_size == 0) {
        return;
    }
    ssize_t sent = send(self->upgraded.socket, self->frames.output, self->frames.output_size,
                        MSG_DONTWAIT | MSG_NOSIGNAL);
    if (sent >= 0) {
        fh_frames_consume(&self->frames, (size_t)sent);
    } else if (!would_block()) {
        self->browser.has_ended = true;
    }
}

/* The output waits for the tending that follows, so that a tick's datagrams share one write. */
static void send_message(fh_browser *browser, const uint8_t *bytes, size_t size) {
    stream *self = (stream *)browser;
    if (self->frames.output_size > sizeof self->frames.output / 2) {
        write_output(self);
    }
    browser->all->stats.dropped[FH_WEBSOCKET] += !fh_frames_send(&self->frames, bytes, size);
}

static void tend_stream(fh_browser *browser) {
    write_output((stream *)browser);
}

static void destroy_stream(fh_browser *browser) {
    stream *self = (stream *)browser;
    fh_frames_close(&self->frames);
    write_output(self);
    (void)epoll_ctl(self->poller, EPOLL_CTL_DEL, self->upgraded.socket, NULL);
    fh_upgraded_close(self->upgraded);
    fh_frames_free(&self->frames);
    free(self);
}

static const fh_carrier carrier = {FH_WEBSOCKET, send_message, tend_stream, destroy_stream};

void fh_websockets_add(fh_browsers *browsers, int poller, fh_upgraded upgraded) {
    stream *self = calloc(1, sizeof *self);
    if (!self || !fh_frames_init(&self->frames, fh_browser_inlet(&self->browser))) {
        free(self);
        fh_upgraded_close(upgraded);
        return;
    }
    self->browser = (fh_browser){&carrier, upgraded.origin};
    self->upgraded = upgraded;
    self->poller = poller;
    /* The system would otherwise hold megabytes of stale snapshots for a link that has stalled. */
    (void)setsockopt(upgraded.socket, IPPROTO_TCP, TCP_NOTSENT_LOWAT,
                     &(int){FH_MAX_WEBSOCKET_BACKLOG_BYTES}, sizeof(int));
    (void)setsockopt(upgraded.socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    struct epoll_event readable = {EPOLLIN, {.ptr = self}};
    if (fh_browsers_add(browsers, &self->browser)) {
        self->browser.has_ended = epoll_ctl(poller, EPOLL_CTL_ADD, upgraded.socket, &readable) != 0;
    }
}

/* A frame cannot be dropped unread as a datagram can, so a flood of them ends the stream. */
static void charge_frames(stream *self) {
    fh_browsers *all = self->browser.all;
    if (fh_bucket_refill(&self->allowance, frame_rate, all->now) < self->frames.begun) {
        all->stats.refused[FH_WEBSOCKET]++;
        self->browser.has_ended = true;
    }
    self->allowance.tokens -= self->frames.begun;
}

static void read_input(stream *self) {
    uint8_t bytes[READ_BYTES];
    ssize_t size = recv(self->upgraded.socket, bytes, sizeof bytes, MSG_DONTWAIT);
    if (size > 0) {
        fh_frames_receive(&self->frames, bytes, (size_t)size);
        self->browser.all->stats.malformed[FH_WEBSOCKET] += self->frames.state == FH_FRAMES_BROKEN;
        charge_frames(self);
    }
    self->browser.has_ended |=
        size == 0 || (size < 0 && !would_block()) || self->frames.state != FH_FRAMES_OPEN;
}

void fh_websockets_receive(int poller) {
    struct epoll_event events[SOCKETS_A_POLL];
    int count = epoll_wait(poller, events, SOCKETS_A_POLL, 0);
    for (int i = 0; i < count; i++) {
        read_input(events[i].data.ptr);
    }
}

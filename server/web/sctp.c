#include "server/web/sctp.h"

#include "server/web/big_endian.h"

#include <math.h>
#include <pthread.h>
#include <string.h>

enum {
    DATA = 0,
    INIT = 1,
    INIT_ACK = 2,
    SACK = 3,
    HEARTBEAT = 4,
    HEARTBEAT_ACK = 5,
    ABORT = 6,
    SHUTDOWN = 7,
    COOKIE_ECHO = 10,
    COOKIE_ACK = 11,
    FORWARD_TSN = 192
};
enum { STATE_COOKIE = 7, SUPPORTED_EXTENSIONS = 0x8008, FORWARD_TSN_SUPPORTED = 0xC000 };
enum { ENDS = 1, BEGINS = 2, UNORDERED = 4 };
enum { HEADER_BYTES = 12, DATA_HEADER_BYTES = 16, INIT_BYTES = 20, MAX_HEARTBEAT_BYTES = 256 };
enum { PORT = 5000, BINARY_MESSAGE = 53, WINDOW_BYTES = 1 << 20 };

/* Longer than the time between two snapshots, which then carry all acknowledgements. */
static const double ack_delay_seconds = 0.05;
/* A message that is overtaken by less than this still counts. */
static const double mark_seconds = 0.25;

static const fh_rate answer_rate = {10, 10};

static uint32_t crc_table[4][256];

static void fill_crc_table(void) {
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t crc = byte;
        for (int bit = 1; bit <= 32; bit++) {
            crc = crc >> 1 ^ (crc & 1 ? 0x82F63B78 : 0);
            if (bit % 8 == 0) {
                crc_table[bit / 8 - 1][byte] = crc;
            }
        }
    }
}

/* CRC-32C, four bytes at a time. */
static uint32_t checksum(const uint8_t *at, const uint8_t *end) {
    uint32_t crc = UINT32_MAX;
    for (; at < end; at += 4) {
        crc = crc_table[3][(crc ^ at[0]) & 255] ^ crc_table[2][(crc >> 8 ^ at[1]) & 255] ^
              crc_table[1][(crc >> 16 ^ at[2]) & 255] ^ crc_table[0][crc >> 24 ^ at[3]];
    }
    return ~crc;
}

void fh_sctp_init(fh_sctp *sctp, uint32_t tag, fh_datagram_sink packets,
                  fh_datagram_sink messages) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)pthread_once(&once, fill_crc_table);
    /* The tag is also the first TSN, and the state cookie. */
    *sctp = (fh_sctp){packets,
                      messages,
                      .own_tag = tag,
                      .ack_due = INFINITY,
                      .acked = tag - 1,
                      .last_sent = tag - 1,
                      .sent_by_mark = tag - 1};
}

static bool is_after(uint32_t tsn, uint32_t other) {
    return tsn - other - 1 < INT32_MAX;
}

static uint8_t *begin_chunk(uint8_t *at, int type, int flags, size_t length) {
    return fh_store16(fh_store16(at, (size_t)(type << 8 | flags)), length);
}

static uint8_t *put_padded(uint8_t *at, const uint8_t *bytes, size_t size) {
    memcpy(at, bytes, size);
    memset(at + size, 0, fh_padded(size) - size);
    return at + fh_padded(size);
}

/* The chunks start after room for the header. */
static void send_packet(const fh_sctp *sctp, uint8_t *packet, const uint8_t *end) {
    uint8_t *sum = fh_store32(fh_store16(fh_store16(packet, PORT), PORT), sctp->peer_tag);
    (void)fh_store32(sum, 0);
    uint32_t crc = checksum(packet, end);
    for (int i = 0; i < 4; i++) {
        sum[i] = (uint8_t)(crc >> 8 * i);
    }
    sctp->packets.take(sctp->packets.user, packet, (size_t)(end - packet));
}

/* It claims that everything up to the newest message has come. */
static uint8_t *put_ack(fh_sctp *sctp, uint8_t *at) {
    sctp->ack_due = INFINITY;
    at = fh_store32(begin_chunk(at, SACK, 0, 16), sctp->highest_heard);
    return fh_store32(fh_store32(at, WINDOW_BYTES), 0);
}

void fh_sctp_send(fh_sctp *sctp, const uint8_t *bytes, size_t size, double now) {
    if (sctp->state != FH_SCTP_OPEN || size == 0 || size > FH_MAX_DATAGRAM_BYTES) {
        return;
    }
    uint8_t packet[FH_MAX_SCTP_PACKET_BYTES], *at = packet + HEADER_BYTES;
    if (isfinite(sctp->ack_due)) {
        at = put_ack(sctp, at);
    }
    if (now >= sctp->mark_due) {
        if (is_after(sctp->sent_by_mark, sctp->acked)) {
            at = fh_store32(begin_chunk(at, FORWARD_TSN, 0, 8), sctp->sent_by_mark);
        }
        sctp->sent_by_mark = sctp->last_sent;
        sctp->mark_due = now + mark_seconds;
    }
    at = begin_chunk(at, DATA, UNORDERED | BEGINS | ENDS, DATA_HEADER_BYTES + size);
    at = fh_store32(fh_store32(fh_store32(at, ++sctp->last_sent), 0), BINARY_MESSAGE);
    send_packet(sctp, packet, put_padded(at, bytes, size));
}

void fh_sctp_tend(fh_sctp *sctp, double now) {
    if (sctp->state == FH_SCTP_OPEN && now >= sctp->ack_due) {
        uint8_t packet[HEADER_BYTES + 16];
        send_packet(sctp, packet, put_ack(sctp, packet + HEADER_BYTES));
    }
}

static bool take_init(fh_sctp *sctp, const uint8_t *chunk, size_t size, double now) {
    if (size < INIT_BYTES || fh_load32(chunk + 4) == 0) {
        return false;
    }
    if (sctp->state == FH_SCTP_WAITING && fh_bucket_take(&sctp->answers, answer_rate, now)) {
        sctp->peer_tag = fh_load32(chunk + 4);
        sctp->highest_heard = fh_load32(chunk + 16) - 1;
        uint8_t packet[HEADER_BYTES + INIT_BYTES + 20];
        uint8_t *at = begin_chunk(packet + HEADER_BYTES, INIT_ACK, 0, INIT_BYTES + 20);
        at = fh_store32(fh_store32(at, sctp->own_tag), WINDOW_BYTES);
        at = fh_store32(fh_store16(fh_store16(at, 1), 1), sctp->own_tag); /* a stream each way */
        at = fh_store32(fh_store16(fh_store16(at, SUPPORTED_EXTENSIONS), 5),
                        (uint32_t)FORWARD_TSN << 24);
        at = fh_store16(fh_store16(at, FORWARD_TSN_SUPPORTED), 4);
        at = fh_store32(fh_store16(fh_store16(at, STATE_COOKIE), 8), sctp->own_tag);
        send_packet(sctp, packet, at);
    }
    return true;
}

static void hear(fh_sctp *sctp, uint32_t tsn, double now) {
    sctp->highest_heard = is_after(tsn, sctp->highest_heard) ? tsn : sctp->highest_heard;
    sctp->ack_due = fmin(sctp->ack_due, now + ack_delay_seconds);
}

/* A browser splits the largest datagrams. Fragments that come out of order count as lost. */
static bool take_data(fh_sctp *sctp, const uint8_t *chunk, size_t length, double now) {
    if (length <= DATA_HEADER_BYTES) {
        return false;
    }
    uint32_t tsn = fh_load32(chunk + 4);
    hear(sctp, tsn, now);
    size_t size = length - DATA_HEADER_BYTES, before = chunk[1] & BEGINS ? 0 : sctp->partial_size;
    if (!(chunk[1] & BEGINS) && (before == 0 || tsn != sctp->last_fragment + 1)) {
        return true;
    }
    sctp->partial_size = 0;
    if (fh_load32(chunk + 12) != BINARY_MESSAGE || size > sizeof sctp->partial - before) {
        return false;
    }
    memcpy(sctp->partial + before, chunk + DATA_HEADER_BYTES, size);
    if (chunk[1] & ENDS) {
        sctp->messages.take(sctp->messages.user, sctp->partial, before + size);
    } else {
        sctp->partial_size = before + size;
        sctp->last_fragment = tsn;
    }
    return true;
}

/* What a packet asks for. */
typedef struct requests {
    bool cookie_ack;
    const uint8_t *heartbeat;
} requests;

static bool take_chunk(fh_sctp *sctp, const uint8_t *chunk, size_t length, double now,
                       requests *asked) {
    int type = chunk[0];
    if (type == ABORT || type == SHUTDOWN) {
        sctp->state = FH_SCTP_CLOSED;
        return true;
    }
    if (length < 8) {
        return false;
    }
    uint32_t first_word = fh_load32(chunk + 4);
    if (type == COOKIE_ECHO && first_word == sctp->own_tag && sctp->state != FH_SCTP_CLOSED) {
        sctp->state = FH_SCTP_OPEN;
        asked->cookie_ack = true;
    }
    if (sctp->state != FH_SCTP_OPEN) {
        return true;
    }
    if (type == SACK) {
        sctp->acked = is_after(first_word, sctp->acked) ? first_word : sctp->acked;
    } else if (type == FORWARD_TSN) {
        hear(sctp, first_word, now);
    } else if (type == HEARTBEAT && length <= MAX_HEARTBEAT_BYTES) {
        asked->heartbeat = chunk;
    }
    return type != DATA || take_data(sctp, chunk, length, now);
}

static void answer(fh_sctp *sctp, requests asked, double now) {
    uint8_t packet[HEADER_BYTES + 4 + MAX_HEARTBEAT_BYTES], *at = packet + HEADER_BYTES;
    if (asked.cookie_ack) {
        at = begin_chunk(at, COOKIE_ACK, 0, 4);
    }
    if (asked.heartbeat) {
        size_t length = fh_load16(asked.heartbeat + 2);
        at = put_padded(begin_chunk(at, HEARTBEAT_ACK, 0, length), asked.heartbeat + 4, length - 4);
    }
    if (at > packet + HEADER_BYTES && fh_bucket_take(&sctp->answers, answer_rate, now)) {
        send_packet(sctp, packet, at);
    }
}

/* The checksum is not checked, since DTLS has vouched for every byte. */
bool fh_sctp_receive(fh_sctp *sctp, const uint8_t *packet, size_t size, double now) {
    if (size < HEADER_BYTES + 4) {
        return false;
    }
    if (packet[HEADER_BYTES] == INIT) {
        return take_init(sctp, packet + HEADER_BYTES, size - HEADER_BYTES, now);
    }
    if (fh_load32(packet + 4) != sctp->own_tag || sctp->peer_tag == 0) {
        return false;
    }
    requests asked = {0};
    for (size_t at = HEADER_BYTES; at < size;) {
        size_t length = size - at < 4 ? 0 : fh_load16(packet + at + 2);
        if (length < 4 || length > size - at ||
            !take_chunk(sctp, packet + at, length, now, &asked)) {
            return false;
        }
        at += fh_padded(length);
    }
    answer(sctp, asked, now);
    return true;
}

#include "proto/game/reliable_channel.h"

#include "proto/game/wire.h"
#include "shared/base/report.h"

#include <stdlib.h>
#include <string.h>

enum { SIZE_BYTES = 2, BATCH_BYTES = 1000, SEND_OVERHEAD_BYTES = 28 };

/* ---- Queues ---- */

static const uint8_t *at(const fh_message_queue *queued, int offset) {
    return (const uint8_t *)queued->bytes.items + offset;
}

/* With its size. */
static int length_of(const uint8_t *entry) {
    return SIZE_BYTES + entry[0] + 256 * entry[1];
}

static bool append(fh_message_queue *queued, const uint8_t *bytes, size_t size) {
    uint8_t whole[SIZE_BYTES + FH_MAX_PACKED_MESSAGE_BYTES] = {(uint8_t)size, (uint8_t)(size >> 8)};
    memcpy(whole + SIZE_BYTES, bytes, size);
    bool added = fh_list_add(&queued->bytes, whole, length_of(whole), 1, NULL);
    queued->count += added;
    return added;
}

/* Returns the bytes that they took. */
static int drop_oldest(fh_message_queue *queued, int count) {
    int length = 0;
    for (int i = 0; i < count; i++) {
        length += length_of(at(queued, length));
    }
    if (count > 0) {
        queued->count -= count;
        queued->bytes.count -= length;
        memmove(queued->bytes.items, at(queued, length), (size_t)queued->bytes.count);
    }
    return length;
}

static bool is_window_full(int count, int bytes) {
    return count >= FH_MAX_UNREAD_MESSAGES || bytes >= FH_MAX_UNREAD_MESSAGE_BYTES;
}

void fh_reliable_channel_free(fh_reliable_channel *channel) {
    free(channel->waiting.bytes.items);
    free(channel->unread.bytes.items);
}

/* ---- Sending ---- */

static double cost_of(const fh_reliable_channel *channel, size_t size) {
    return fmax((double)size + SEND_OVERHEAD_BYTES, channel->least_cost);
}

static bool send_unreliable(fh_reliable_channel *channel, fh_session *session,
                            fh_packed_message *packed, fh_error *error) {
    double cost = cost_of(channel, packed->size);
    if (channel->bucket.tokens <= cost) {
        return fh_fail(error, FH_ERROR_LIMIT,
                       "messages are being sent faster than the link allows");
    }
    fh_datagram datagram;
    fh_code_packed_message(fh_game_datagram(&datagram, FH_SUBJECT_MESSAGE), packed);
    fh_session_send(session, &datagram);
    channel->bucket.tokens -= cost;
    return true;
}

static bool queue(fh_reliable_channel *channel, const fh_packed_message *packed, fh_error *error) {
    fh_message_queue *waiting = &channel->waiting;
    if (waiting->count == FH_MAX_WAITING_MESSAGES ||
        waiting->bytes.count + (int)packed->size > FH_MAX_WAITING_MESSAGE_BYTES) {
        return fh_fail(error, FH_ERROR_LIMIT,
                       "at most %d reliable messages, or %d KiB, may be waiting",
                       FH_MAX_WAITING_MESSAGES, FH_MAX_WAITING_MESSAGE_BYTES >> 10);
    }
    return append(waiting, packed->bytes, packed->size) || fh_fail_memory(error);
}

bool fh_reliable_channel_post(fh_reliable_channel *channel, fh_session *session,
                              fh_packed_message *packed, fh_game_stats *stats, fh_error *error) {
    if (packed->unreliable && !session) {
        stats->messages_dropped++;
        return true;
    }
    bool posted = packed->unreliable ? send_unreliable(channel, session, packed, error)
                                     : queue(channel, packed, error);
    *(posted ? &stats->messages_sent : &stats->messages_dropped) += 1;
    return posted;
}

static bool may_send(const fh_reliable_channel *channel) {
    return channel->sent < channel->waiting.count && channel->bucket.tokens > 0 &&
           !is_window_full(channel->sent, channel->sent_bytes);
}

/* A connection that refuses a batch is about to end, and the next one starts from the oldest. */
static void send_batch(fh_reliable_channel *channel, fh_session *session) {
    fh_byte_writer writer = {0};
    fh_put_uint(&writer, channel->series);
    fh_put_uint(&writer, channel->read);
    fh_put_uint(&writer, channel->acknowledged + (uint64_t)channel->sent);
    int size = 0;
    while (may_send(channel)) {
        const uint8_t *entry = at(&channel->waiting, channel->sent_bytes);
        int length = length_of(entry);
        if (size > 0 && size + length > BATCH_BYTES) {
            break;
        }
        fh_put_bytes(&writer, entry, (size_t)length);
        size += length;
        channel->sent++;
        channel->sent_bytes += length;
    }
    channel->ever_sent = channel->sent > channel->ever_sent ? channel->sent : channel->ever_sent;
    channel->read_told = channel->read;
    /* A bare acknowledgement is free, or a talkative server could keep a client from speaking. */
    channel->bucket.tokens -= size > 0 ? cost_of(channel, (size_t)writer.bytes.count) : 0;
    if (!writer.failed) {
        fh_control batch = {.kind = FH_CONTROL_GAME,
                            .bytes = writer.bytes.items,
                            .size = (size_t)writer.bytes.count};
        fh_session_send_control(session, &batch);
    }
    free(writer.bytes.items);
}

/* What had come but was not read is not acknowledged either, so it will come again. */
static void start_over(fh_reliable_channel *channel, fh_session *session) {
    drop_oldest(&channel->unread, channel->unread.count);
    channel->sent = channel->sent_bytes = 0;
    session->carries_messages = true;
}

void fh_reliable_channel_greet(fh_reliable_channel *channel, fh_session *session) {
    start_over(channel, session);
    send_batch(channel, session);
}

void fh_reliable_channel_flush(fh_reliable_channel *channel, fh_session *session) {
    while (session->carries_messages &&
           (may_send(channel) || channel->read_told != channel->read)) {
        send_batch(channel, session);
    }
}

/* ---- Receiving ---- */

/* The server knows this client as a new player. What went to the old one may have been read. */
static void adopt(fh_reliable_channel *channel, uint32_t series, uint64_t read, uint64_t first,
                  fh_game_stats *stats) {
    stats->messages_dropped += (uint64_t)channel->ever_sent;
    drop_oldest(&channel->waiting, channel->ever_sent);
    channel->ever_sent = 0;
    channel->series = series;
    channel->acknowledged = read;
    channel->read = first;
}

/* On a new connection the other end may have read more than has been sent over it. */
static void forget_read(fh_reliable_channel *channel, int count) {
    int length = drop_oldest(&channel->waiting, count);
    channel->acknowledged += (uint64_t)count;
    channel->ever_sent -= count;
    channel->sent_bytes = count < channel->sent ? channel->sent_bytes - length : 0;
    channel->sent = count < channel->sent ? channel->sent - count : 0;
}

static bool take_messages(fh_reliable_channel *channel, uint64_t number, fh_byte_reader reader) {
    fh_message_queue *unread = &channel->unread;
    for (; reader.left > 0; number++) {
        size_t length = reader.left < SIZE_BYTES ? SIZE_MAX : (size_t)length_of(reader.at);
        uint64_t expected = channel->read + (uint64_t)unread->count;
        if (length > reader.left || length > SIZE_BYTES + FH_MAX_PACKED_MESSAGE_BYTES ||
            number > expected) {
            return false;
        }
        if (number == expected && (is_window_full(unread->count, unread->bytes.count) ||
                                   !append(unread, reader.at + SIZE_BYTES, length - SIZE_BYTES))) {
            return false;
        }
        reader.at += length;
        reader.left -= length;
    }
    return true;
}

bool fh_reliable_channel_receive(fh_reliable_channel *channel, fh_session *session,
                                 const fh_control *batch, fh_game_stats *stats) {
    fh_byte_reader reader = {batch->bytes, batch->size};
    uint32_t series = (uint32_t)fh_get_uint(&reader, UINT32_MAX);
    uint64_t read = fh_get_uint(&reader, INT64_MAX);
    uint64_t first = fh_get_uint(&reader, INT64_MAX);
    if (!reader.failed && !session->carries_messages) {
        start_over(channel, session);
        if (series != channel->series) {
            adopt(channel, series, read, first, stats);
        }
        channel->read_told = first;
    }
    if (reader.failed || series != channel->series ||
        read - channel->acknowledged > (uint64_t)channel->ever_sent) {
        return false;
    }
    forget_read(channel, (int)(read - channel->acknowledged));
    return take_messages(channel, first, reader);
}

bool fh_reliable_channel_next(fh_reliable_channel *channel, fh_packed_message *packed) {
    if (channel->unread.count == 0) {
        return false;
    }
    packed->size = (size_t)(length_of(at(&channel->unread, 0)) - SIZE_BYTES);
    packed->unreliable = false;
    memcpy(packed->bytes, at(&channel->unread, SIZE_BYTES), packed->size);
    drop_oldest(&channel->unread, 1);
    channel->read++;
    return true;
}

#include "proto/game/mailbox.h"

#include "proto/game/wire.h"
#include "shared/base/report.h"

#include <stdlib.h>
#include <string.h>

enum { SIZE_BYTES = 2, BATCH_BYTES = 1000, LEAST_BURST_BYTES = 1500, SEND_OVERHEAD_BYTES = 28 };

static const double burst_seconds = 0.25;

void fh_purse_refill(fh_purse *purse, double bytes_a_second, double now) {
    double most = fmax(bytes_a_second * burst_seconds, LEAST_BURST_BYTES);
    double earned = purse->started ? (now - purse->credited_at) * bytes_a_second : most;
    *purse = (fh_purse){fmin(purse->credit + earned, most), now, true};
}

/* ---- Queues ---- */

static const uint8_t *at(const fh_letters *letters, int offset) {
    return (const uint8_t *)letters->bytes.items + offset;
}

/* With its size. */
static int length_of(const uint8_t *letter) {
    return SIZE_BYTES + letter[0] + 256 * letter[1];
}

static bool append(fh_letters *letters, const uint8_t *bytes, size_t size) {
    uint8_t whole[SIZE_BYTES + FH_MAX_LETTER_BYTES] = {(uint8_t)size, (uint8_t)(size >> 8)};
    memcpy(whole + SIZE_BYTES, bytes, size);
    bool added = fh_list_add(&letters->bytes, whole, length_of(whole), 1, NULL);
    letters->count += added;
    return added;
}

/* Returns the bytes that they took. */
static int drop_oldest(fh_letters *letters, int count) {
    int length = 0;
    for (int i = 0; i < count; i++) {
        length += length_of(at(letters, length));
    }
    if (count > 0) {
        letters->count -= count;
        letters->bytes.count -= length;
        memmove(letters->bytes.items, at(letters, length), (size_t)letters->bytes.count);
    }
    return length;
}

static bool is_window_full(int count, int bytes) {
    return count >= FH_MAX_UNREAD_MESSAGES || bytes >= FH_MAX_UNREAD_MESSAGE_BYTES;
}

void fh_mailbox_free(fh_mailbox *mailbox) {
    free(mailbox->waiting.bytes.items);
    free(mailbox->unread.bytes.items);
}

/* ---- Sending ---- */

static double cost_of(const fh_mailbox *mailbox, size_t size) {
    return fmax((double)size + SEND_OVERHEAD_BYTES, mailbox->least_cost);
}

static bool send_unreliable(fh_mailbox *mailbox, fh_connection *connection, fh_letter *letter,
                            fh_error *error) {
    double cost = cost_of(mailbox, letter->size);
    if (mailbox->purse.credit <= cost) {
        return fh_fail(error, FH_ERROR_LIMIT,
                       "messages are being sent faster than the link allows");
    }
    fh_datagram datagram;
    fh_code_letter(fh_game_datagram(&datagram, FH_SUBJECT_MESSAGE), letter);
    fh_connection_send(connection, &datagram);
    mailbox->purse.credit -= cost;
    return true;
}

static bool queue(fh_mailbox *mailbox, const fh_letter *letter, fh_error *error) {
    fh_letters *waiting = &mailbox->waiting;
    if (waiting->count == FH_MAX_WAITING_MESSAGES ||
        waiting->bytes.count + (int)letter->size > FH_MAX_WAITING_MESSAGE_BYTES) {
        return fh_fail(error, FH_ERROR_LIMIT,
                       "at most %d reliable messages, or %d KiB, may be waiting",
                       FH_MAX_WAITING_MESSAGES, FH_MAX_WAITING_MESSAGE_BYTES >> 10);
    }
    return append(waiting, letter->bytes, letter->size) || fh_fail_memory(error);
}

bool fh_mailbox_post(fh_mailbox *mailbox, fh_connection *connection, fh_letter *letter,
                     fh_game_stats *stats, fh_error *error) {
    if (letter->unreliable && !connection) {
        stats->messages_dropped++;
        return true;
    }
    bool posted = letter->unreliable ? send_unreliable(mailbox, connection, letter, error)
                                     : queue(mailbox, letter, error);
    *(posted ? &stats->messages_sent : &stats->messages_dropped) += 1;
    return posted;
}

static bool may_send(const fh_mailbox *mailbox) {
    return mailbox->sent < mailbox->waiting.count && mailbox->purse.credit > 0 &&
           !is_window_full(mailbox->sent, mailbox->sent_bytes);
}

/* A connection that refuses a batch is about to end, and the next one starts from the oldest. */
static void send_batch(fh_mailbox *mailbox, fh_connection *connection) {
    fh_byte_writer writer = {0};
    fh_put_uint(&writer, mailbox->series);
    fh_put_uint(&writer, mailbox->read);
    fh_put_uint(&writer, mailbox->acknowledged + (uint64_t)mailbox->sent);
    int size = 0;
    while (may_send(mailbox)) {
        const uint8_t *letter = at(&mailbox->waiting, mailbox->sent_bytes);
        int length = length_of(letter);
        if (size > 0 && size + length > BATCH_BYTES) {
            break;
        }
        fh_put_bytes(&writer, letter, (size_t)length);
        size += length;
        mailbox->sent++;
        mailbox->sent_bytes += length;
    }
    mailbox->ever_sent = mailbox->sent > mailbox->ever_sent ? mailbox->sent : mailbox->ever_sent;
    mailbox->read_told = mailbox->read;
    /* A bare acknowledgement is free, or a talkative server could keep a client from speaking. */
    mailbox->purse.credit -= size > 0 ? cost_of(mailbox, (size_t)writer.bytes.count) : 0;
    if (!writer.failed) {
        fh_control batch = {.kind = FH_CONTROL_GAME,
                            .bytes = writer.bytes.items,
                            .size = (size_t)writer.bytes.count};
        fh_connection_send_control(connection, &batch);
    }
    free(writer.bytes.items);
}

/* What had come but was not read is not acknowledged either, so it will come again. */
static void start_over(fh_mailbox *mailbox, fh_connection *connection) {
    drop_oldest(&mailbox->unread, mailbox->unread.count);
    mailbox->sent = mailbox->sent_bytes = 0;
    connection->carries_mail = true;
}

void fh_mailbox_greet(fh_mailbox *mailbox, fh_connection *connection) {
    start_over(mailbox, connection);
    send_batch(mailbox, connection);
}

void fh_mailbox_flush(fh_mailbox *mailbox, fh_connection *connection) {
    while (connection->carries_mail && (may_send(mailbox) || mailbox->read_told != mailbox->read)) {
        send_batch(mailbox, connection);
    }
}

/* ---- Receiving ---- */

/* The server knows this client as a new player. What went to the old one may have been read. */
static void adopt(fh_mailbox *mailbox, uint32_t series, uint64_t read, uint64_t first,
                  fh_game_stats *stats) {
    stats->messages_dropped += (uint64_t)mailbox->ever_sent;
    drop_oldest(&mailbox->waiting, mailbox->ever_sent);
    mailbox->ever_sent = 0;
    mailbox->series = series;
    mailbox->acknowledged = read;
    mailbox->read = first;
}

/* On a new connection the other end may have read more than has been sent over it. */
static void forget_read(fh_mailbox *mailbox, int count) {
    int length = drop_oldest(&mailbox->waiting, count);
    mailbox->acknowledged += (uint64_t)count;
    mailbox->ever_sent -= count;
    mailbox->sent_bytes = count < mailbox->sent ? mailbox->sent_bytes - length : 0;
    mailbox->sent = count < mailbox->sent ? mailbox->sent - count : 0;
}

static bool take_letters(fh_mailbox *mailbox, uint64_t number, fh_byte_reader reader) {
    fh_letters *unread = &mailbox->unread;
    for (; reader.left > 0; number++) {
        size_t length = reader.left < SIZE_BYTES ? SIZE_MAX : (size_t)length_of(reader.at);
        uint64_t expected = mailbox->read + (uint64_t)unread->count;
        if (length > reader.left || length > SIZE_BYTES + FH_MAX_LETTER_BYTES ||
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

bool fh_mailbox_receive(fh_mailbox *mailbox, fh_connection *connection, const fh_control *batch,
                        fh_game_stats *stats) {
    fh_byte_reader reader = {batch->bytes, batch->size};
    uint32_t series = (uint32_t)fh_get_uint(&reader, UINT32_MAX);
    uint64_t read = fh_get_uint(&reader, INT64_MAX);
    uint64_t first = fh_get_uint(&reader, INT64_MAX);
    if (!reader.failed && !connection->carries_mail) {
        start_over(mailbox, connection);
        if (series != mailbox->series) {
            adopt(mailbox, series, read, first, stats);
        }
        mailbox->read_told = first;
    }
    if (reader.failed || series != mailbox->series ||
        read - mailbox->acknowledged > (uint64_t)mailbox->ever_sent) {
        return false;
    }
    forget_read(mailbox, (int)(read - mailbox->acknowledged));
    return take_letters(mailbox, first, reader);
}

bool fh_mailbox_next(fh_mailbox *mailbox, fh_letter *letter) {
    if (mailbox->unread.count == 0) {
        return false;
    }
    letter->size = (size_t)(length_of(at(&mailbox->unread, 0)) - SIZE_BYTES);
    letter->unreliable = false;
    memcpy(letter->bytes, at(&mailbox->unread, SIZE_BYTES), letter->size);
    drop_oldest(&mailbox->unread, 1);
    mailbox->read++;
    return true;
}

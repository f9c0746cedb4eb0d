/* SCTP and WebSocket frames, with no sockets. */
#include "server/web/big_endian.h"
#include "server/web/frames.h"
#include "server/web/sctp.h"
#include "tests/support/mock_browser.h"

#include <criterion/criterion.h>
#include <string.h>

/* The browser's TSNs start at its tag, and so wrap round. */
#define BROWSER_TAG UINT32_MAX
enum { SERVER_TAG = 77, ENDS = 1, BEGINS = 2 };

typedef struct caught {
    int count;
    size_t size;
    uint8_t bytes[2048];
} caught;

static caught packets, messages;
static fh_sctp sctp;

static void catch_datagram(void *user, const uint8_t *bytes, size_t size) {
    caught *last = user;
    last->count++;
    last->size = size;
    memcpy(last->bytes, bytes, size);
}

static bool give_word(int type, uint32_t word) {
    uint8_t value[4], packet[32];
    (void)fh_store32(value, word);
    return fh_sctp_receive(&sctp, packet, fh_mock_packet(SERVER_TAG, type, 0, value, 4, packet), 0);
}

static bool give_data(uint32_t tsn, int flags, size_t size) {
    uint8_t value[1500], packet[1600];
    memset(fh_store32(fh_store32(fh_store32(value, tsn), 0), 53), (uint8_t)tsn, size);
    return fh_sctp_receive(&sctp, packet,
                           fh_mock_packet(SERVER_TAG, 0, flags, value, 12 + size, packet), 0);
}

static void associate(void) {
    fh_sctp_init(&sctp, SERVER_TAG, (fh_datagram_sink){catch_datagram, &packets},
                 (fh_datagram_sink){catch_datagram, &messages});
    uint8_t packet[64];
    cr_assert(fh_sctp_receive(&sctp, packet, fh_mock_init(BROWSER_TAG, packet), 0));
    cr_assert(give_word(10, SERVER_TAG));
    cr_assert_eq(sctp.state, FH_SCTP_OPEN);
}

Test(web_sctp, a_loss_is_hidden_and_the_acknowledgement_rides_on_a_message, .init = associate) {
    cr_assert(give_data(2, BEGINS | ENDS, 5) && give_data(BROWSER_TAG, BEGINS | ENDS, 5));
    cr_assert_eq(messages.count, 2);
    int before = packets.count;
    fh_sctp_tend(&sctp, 0.04);
    fh_sctp_send(&sctp, (const uint8_t *)"hello", 5, 0.04);
    fh_sctp_tend(&sctp, 1);
    cr_assert_eq(packets.count, before + 1);
    cr_assert(packets.bytes[12] == 3 && fh_load32(packets.bytes + 16) == 2);
    cr_assert_arr_eq(packets.bytes + 12 + 16 + 16, "hello\0\0", 8);
    cr_assert(give_data(3, BEGINS | ENDS, 5));
    fh_sctp_tend(&sctp, 0.06);
    cr_assert(packets.size == 12 + 16 && fh_load32(packets.bytes + 16) == 3);
}

Test(web_sctp, the_checksum_is_crc32c, .init = associate) {
    fh_sctp_send(&sctp, (const uint8_t *)"123456789", 9, 0);
    uint8_t sent[4];
    memcpy(sent, packets.bytes + 8, 4);
    memset(packets.bytes + 8, 0, 4);
    uint32_t crc = UINT32_MAX;
    for (size_t bit = 0; bit < 8 * packets.size; bit++) {
        crc = crc >> 1 ^ ((crc ^ (uint32_t)packets.bytes[bit / 8] >> bit % 8) & 1 ? 0x82F63B78 : 0);
    }
    cr_assert_eq(__builtin_bswap32(fh_load32(sent)), ~crc);
}

Test(web_sctp, what_is_missing_is_given_up_and_never_repeated, .init = associate) {
    const double times[] = {0, 0.3, 0.6};
    for (int i = 0; i < 3; i++) {
        fh_sctp_send(&sctp, (const uint8_t *)"x", 1, times[i]);
        cr_assert_eq(packets.bytes[12], i < 2 ? 0 : 192);
    }
    cr_assert_eq(fh_load32(packets.bytes + 16), SERVER_TAG);
    cr_assert(give_word(3, SERVER_TAG + 2));
    fh_sctp_send(&sctp, (const uint8_t *)"x", 1, 0.9);
    cr_assert(packets.bytes[12] == 0 && fh_load32(packets.bytes + 16) == SERVER_TAG + 3);
}

Test(web_sctp, fragments_join_up_to_a_datagram, .init = associate) {
    cr_assert(give_data(1, BEGINS, 1160) && give_data(2, ENDS, 40));
    cr_assert(messages.size == 1200 && messages.bytes[1159] == 1 && messages.bytes[1160] == 2);
    cr_assert(give_data(3, BEGINS, 1160) && give_data(6, ENDS, 40));
    cr_assert(give_data(7, BEGINS, 1160));
    cr_assert_not(give_data(8, ENDS, 41));
    cr_assert_eq(messages.count, 1);
}

Test(web_sctp, a_flood_of_heartbeats_draws_few_answers, .init = associate) {
    cr_assert(give_word(4, 0x00010004));
    cr_assert(packets.bytes[12] == 5 && fh_load32(packets.bytes + 16) == 0x00010004);
    for (int i = 0; i < 100; i++) {
        cr_assert(give_word(4, 0x00010004));
    }
    cr_assert_eq(packets.count, 10);
}

static fh_frames frames;

static void open_frames(void) {
    cr_assert(fh_frames_init(&frames, (fh_datagram_sink){catch_datagram, &messages}));
}

static void free_frames(void) {
    fh_frames_free(&frames);
}

TestSuite(web_frames, .init = open_frames, .fini = free_frames);

static const uint8_t zeros[FH_MAX_DATAGRAM_BYTES + 1];

Test(web_frames, a_datagram_may_come_a_byte_at_a_time_and_a_larger_message_is_refused) {
    uint8_t frame[sizeof zeros + 8];
    size_t size = fh_mock_frame(0x82, zeros, FH_MAX_DATAGRAM_BYTES, frame);
    for (size_t i = 0; i < size; i++) {
        fh_frames_receive(&frames, frame + i, 1);
    }
    cr_assert(messages.count == 1 && messages.size == FH_MAX_DATAGRAM_BYTES);
    fh_frames_receive(&frames, frame, fh_mock_frame(0x82, zeros, sizeof zeros, frame));
    cr_assert(messages.count == 1 && frames.state == FH_FRAMES_BROKEN);
}

Test(web_frames, a_reader_that_stalls_loses_datagrams_and_keeps_its_stream) {
    int sent = 0;
    for (int i = 0; i < 100; i++) {
        sent += fh_frames_send(&frames, zeros, 1000);
    }
    cr_assert(sent == 15 && frames.output_size == 15 * 1004);
    fh_frames_consume(&frames, 1500);
    cr_assert(fh_frames_send(&frames, zeros, 1000));
}

Test(web_frames, pings_whose_answers_are_not_read_end_the_stream) {
    uint8_t frame[128];
    size_t size = fh_mock_frame(0x89, zeros, 100, frame);
    for (int i = 0; i <= FH_MAX_WEBSOCKET_BACKLOG_BYTES / 102; i++) {
        cr_assert_eq(frames.state, FH_FRAMES_OPEN);
        fh_frames_receive(&frames, frame, size);
    }
    cr_assert_eq(frames.state, FH_FRAMES_BROKEN);
}

Test(web_frames, a_message_cannot_grow_by_empty_fragments) {
    uint8_t frame[16];
    fh_frames_receive(&frames, frame, fh_mock_frame(0x02, zeros, 1, frame));
    cr_assert_eq(frames.state, FH_FRAMES_OPEN);
    fh_frames_receive(&frames, frame, fh_mock_frame(0x00, zeros, 0, frame));
    cr_assert_eq(frames.state, FH_FRAMES_BROKEN);
}

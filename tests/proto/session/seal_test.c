#include "proto/session/seal.h"

#include <criterion/criterion.h>

static fh_opening deliver(fh_channel *receiver, uint64_t number) {
    fh_channel sender = {.sent = number - 1};
    uint8_t message[FH_SEAL_HEADER_BYTES + 1] = {[FH_SEAL_HEADER_BYTES] = 42};
    fh_payload payload = {0};
    fh_opening opening =
        fh_open(receiver, message, fh_seal(&sender, message, sizeof message), &payload);
    cr_assert(payload.size == 1 && payload.bytes[0] == 42);
    return opening;
}

Test(seal, each_message_opens_once_in_any_order_and_across_the_wrap) {
    const uint64_t starts[] = {0, 65530, UINT32_MAX - 3};
    for (int i = 0; i < FH_COUNT(starts); i++) {
        uint64_t start = starts[i];
        fh_channel receiver = {.newest = start};
        cr_assert_eq(deliver(&receiver, start + 10), FH_OPENED_NEWEST);
        cr_assert_eq(deliver(&receiver, start + 10), FH_OPENED_DUPLICATE);
        cr_assert_eq(deliver(&receiver, start + 2), FH_OPENED_OVERTAKEN);
        cr_assert_eq(deliver(&receiver, start + 2), FH_OPENED_DUPLICATE);
        cr_assert_eq(deliver(&receiver, start + 70), FH_OPENED_NEWEST);
        cr_assert_eq(deliver(&receiver, start + 10), FH_OPENED_DUPLICATE);
        cr_assert_eq(deliver(&receiver, start + 7), FH_OPENED_OVERTAKEN);
        cr_assert_eq(deliver(&receiver, start + 6), FH_OPENED_DUPLICATE, "too old to tell");
    }
}

Test(seal, a_message_with_no_payload_is_malformed) {
    const uint8_t header[FH_SEAL_HEADER_BYTES] = {1};
    fh_channel receiver = {0};
    fh_payload payload;
    for (size_t size = 0; size <= sizeof header; size++) {
        cr_assert_eq(fh_open(&receiver, header, size, &payload), FH_OPENED_MALFORMED);
    }
}

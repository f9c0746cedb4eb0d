#include "proto/crypto/seal.h"

#include <criterion/criterion.h>
#include <sodium.h>

static const fh_session_key key = {{1, 2, 3}};

typedef struct sealed {
    uint8_t bytes[FH_SEAL_HEADER_BYTES + 4 + FH_SEAL_TAG_BYTES];
} sealed;

static sealed seal(uint64_t number, fh_delivery delivery) {
    fh_channel sender = {.sent = number - 1};
    sealed message = {{0, 0, 'j', 'u', 'm', 'p'}};
    cr_assert_eq(fh_seal(&sender, &key, delivery, message.bytes, 6), sizeof message);
    return message;
}

static fh_opening open_as(fh_channel *receiver, const fh_session_key *with, fh_delivery delivery,
                          sealed message, size_t size) {
    fh_net_event event = {FH_NET_MESSAGE, 0, delivery, message.bytes, size};
    uint8_t room[sizeof message];
    fh_payload payload = {0};
    fh_opening opening = fh_open(receiver, with, &event, room, &payload);
    if (opening == FH_OPENED_NEWEST || opening == FH_OPENED_OVERTAKEN) {
        cr_assert(payload.size == 4 && memcmp(payload.bytes, "jump", 4) == 0);
    }
    return opening;
}

static fh_opening deliver(fh_channel *receiver, uint64_t number) {
    return open_as(receiver, &key, FH_UNSEQUENCED, seal(number, FH_UNSEQUENCED), sizeof(sealed));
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

Test(seal, an_old_message_does_not_open_when_its_short_number_comes_round_again) {
    fh_channel receiver = {.newest = 65536 + 4};
    cr_assert_eq(deliver(&receiver, 5), FH_OPENED_FORGED);
    cr_assert_eq(deliver(&receiver, 65536 + 5), FH_OPENED_NEWEST);
}

Test(seal, any_change_is_refused_and_leaves_the_window_alone) {
    fh_channel receiver = {0};
    sealed message = seal(3, FH_UNSEQUENCED);
    for (size_t bit = 0; bit < 8 * sizeof message; bit++) {
        sealed changed = message;
        changed.bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
        cr_assert_geq(open_as(&receiver, &key, FH_UNSEQUENCED, changed, sizeof message),
                      FH_OPENED_DUPLICATE);
    }
    for (size_t size = 0; size < sizeof message; size++) {
        cr_assert_eq(open_as(&receiver, &key, FH_UNSEQUENCED, message, size), FH_OPENED_FORGED);
    }
    cr_assert(receiver.newest == 0 && receiver.seen == 0);
    cr_assert_eq(deliver(&receiver, 3), FH_OPENED_NEWEST);
}

Test(seal, a_message_opens_only_with_its_key_and_on_its_channel) {
    fh_channel receiver = {0};
    const fh_session_key other = {{1, 2, 4}};
    sealed message = seal(1, FH_RELIABLE);
    cr_assert_eq(open_as(&receiver, &other, FH_RELIABLE, message, sizeof message),
                 FH_OPENED_FORGED);
    cr_assert_eq(open_as(&receiver, &key, FH_UNSEQUENCED, message, sizeof message),
                 FH_OPENED_FORGED);
    cr_assert_eq(open_as(&receiver, &key, FH_RELIABLE, message, sizeof message), FH_OPENED_NEWEST);
}

Test(seal, no_reliable_message_can_be_left_out) {
    fh_channel receiver = {0};
    cr_assert_eq(open_as(&receiver, &key, FH_RELIABLE, seal(2, FH_RELIABLE), sizeof(sealed)),
                 FH_OPENED_FORGED);
}

Test(seal, it_is_the_construction_that_the_manual_describes) {
    const uint8_t nonce[12] = {1, 0, 0, 0, 0x03, 0x02, 0x01};
    sealed expected = {{0x03, 0x02}};
    crypto_aead_chacha20poly1305_ietf_encrypt(expected.bytes + 2, NULL, (const uint8_t *)"jump", 4,
                                              NULL, 0, NULL, nonce, key.bytes);
    sealed message = seal(0x010203, FH_UNSEQUENCED);
    cr_assert_arr_eq(message.bytes, expected.bytes, sizeof message);
}

#include "proto/codec/body.h"
#include "shared/base/hash.h"

#include <criterion/criterion.h>
#include <string.h>

enum { ROUNDS = 4000, ROOM = 128 };

static int32_t any_word(fh_random *random, const fh_word *word) {
    int edge = fh_random_below(random, 8);
    if (edge < 2) {
        return edge ? word->max : word->min;
    }
    return (int32_t)fh_random_between(random, word->min, word->max);
}

/* Half of them have a quaternion of unit length, as the solver leaves it. */
static fh_saved_body any_body(fh_random *random) {
    fh_saved_body body = {1};
    for (int i = 0; i < FH_BODY_WORDS; i++) {
        body.words[i] = any_word(random, &fh_body_layout().words[i]);
    }
    if (fh_random_below(random, 2)) {
        fh_pack_rotation(fh_unpack_rotation(body.state.pose.rotation), body.state.pose.rotation);
    }
    return body;
}

Test(body_codec, any_state_comes_back_exactly) {
    fh_random random = fh_random_from(1, 0);
    for (int round = 0; round < ROUNDS; round++) {
        fh_saved_body base = any_body(&random), sent = round % 9 ? any_body(&random) : base;
        fh_body_state given = sent.state, received;
        uint8_t bytes[ROOM];
        fh_stream stream = fh_stream_writer(bytes, sizeof bytes);
        fh_code_exact_body(&stream, &base.state, &given);
        stream = fh_stream_reader(bytes, fh_stream_finish(&stream));
        fh_code_exact_body(&stream, &base.state, &received);
        cr_assert(fh_stream_ended(&stream), "round %d", round);
        cr_assert_arr_eq(&received, &sent.state, sizeof received);
        cr_assert_arr_eq(&given, &sent.state, sizeof given);
    }
}

Test(body_codec, a_coarse_state_is_near_enough_to_draw) {
    fh_random random = fh_random_from(2, 0);
    for (int round = 0; round < ROUNDS; round++) {
        fh_body_state other = any_body(&random).state, state = any_body(&random).state;
        fh_quat turn = fh_unpack_rotation(state.pose.rotation);
        fh_pack_rotation(turn, state.pose.rotation);
        fh_coarse_body base = fh_coarsen_body(&other), sent = fh_coarsen_body(&state), received;
        uint8_t bytes[ROOM];
        fh_stream stream = fh_stream_writer(bytes, sizeof bytes);
        fh_code_coarse_body(&stream, &base, &sent);
        stream = fh_stream_reader(bytes, fh_stream_finish(&stream));
        fh_code_coarse_body(&stream, &base, &received);
        cr_assert(fh_stream_ended(&stream));
        fh_body_state drawn = fh_refine_body(&received);
        cr_assert_lt(fh_length(fh_between(drawn.pose.position, state.pose.position)), 0.0035);
        fh_quat miss =
            fh_quat_product(fh_unpack_rotation(drawn.pose.rotation), fh_quat_inverse(turn));
        cr_assert_lt(fh_length(fh_vec(miss.x, miss.y, miss.z)), fh_sin(0.8F / 2));
        cr_assert_eq(drawn.impacts, state.impacts);
    }
}

Test(body_codec, garbage_is_refused_or_in_range) {
    fh_random random = fh_random_from(3, 0);
    int accepted = 0;
    for (int round = 0; round < 5 * ROUNDS; round++) {
        uint8_t bytes[ROOM];
        for (int i = 0; i < ROOM; i++) {
            bytes[i] = (uint8_t)fh_random_next(&random);
            bytes[i] &= (uint8_t)fh_random_next(&random); /* mostly zeros, so that more is valid */
        }
        fh_saved_body base = any_body(&random), read = {1};
        fh_coarse_body coarse_base = fh_coarsen_body(&base.state), coarse;
        fh_stream stream = fh_stream_reader(bytes, sizeof bytes);
        if (round % 2) {
            fh_code_exact_body(&stream, &base.state, &read.state);
        } else {
            fh_code_coarse_body(&stream, &coarse_base, &coarse);
            read.state = fh_refine_body(&coarse);
        }
        cr_assert(stream.failed || fh_words_in_range(fh_body_layout(), read.words));
        accepted += !stream.failed;
    }
    cr_assert(accepted > ROUNDS / 4 && accepted < 5 * ROUNDS);
}

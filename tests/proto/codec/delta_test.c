#include "proto/codec/delta.h"

#include "proto/crypto/seal.h"
#include "shared/base/hash.h"
#include "shared/schema/rules.h"

#include <criterion/criterion.h>
#include <string.h>

static fh_rules *rules;
static fh_codecs codecs;

static void set_up(void) {
    rules = fh_rules_create(NULL);
    fh_codecs_init(&codecs, rules);
}

static void tear_down(void) {
    fh_rules_destroy(rules);
}

TestSuite(delta, .init = set_up, .fini = tear_down);

/* Changes about one word in `one_in`: a little, or to anything that it may hold. */
static void disturb(fh_layout layout, fh_random *random, int one_in, int32_t *words) {
    for (int i = 0; i < layout.count; i++) {
        const fh_word *word = &layout.words[i];
        uint64_t span = (uint64_t)((int64_t)word->max - word->min) + 1;
        uint64_t step = fh_random_next(random) >> fh_random_below(random, 64);
        step = step & 1 ? step : span - step % span;
        uint64_t place = ((uint64_t)((int64_t)words[i] - word->min) + step % span) % span;
        int32_t value = (int32_t)(word->min + (int64_t)place);
        if (fh_random_below(random, one_in) == 0 &&
            fh_words_in_range((fh_layout){word, 1}, &value)) {
            words[i] = value;
        }
    }
}

Test(delta, every_layout_survives_any_change) {
    const fh_delta_code *codes[] = {&codecs.state, &codecs.coarse, &codecs.command, &codecs.order};
    fh_random random = fh_random_from(1, 0);
    for (int round = 0; round < 800; round++) {
        const fh_delta_code *code = codes[round % FH_COUNT(codes)];
        fh_state baseline = {0}, read;
        disturb(code->layout, &random, 2, baseline.words);
        fh_state state = baseline;
        disturb(code->layout, &random, 1 + round % 23, state.words);
        uint8_t bytes[FH_MAX_PAYLOAD_BYTES];
        fh_stream writer = fh_stream_writer(bytes, sizeof bytes);
        fh_code_delta(&writer, code, baseline.words, state.words);
        fh_stream reader = fh_stream_reader(bytes, fh_stream_finish(&writer));
        fh_code_delta(&reader, code, baseline.words, read.words);
        cr_assert(fh_stream_ended(&reader));
        cr_assert_eq(fh_words_differ(code->layout, state.words, read.words), -1);
    }
}

static size_t bits_between(fh_state *from, fh_state *to) {
    fh_stream measure = fh_stream_writer(NULL, 0);
    fh_code_delta(&measure, &codecs.state, from->words, to->words);
    return fh_stream_bits_written(&measure);
}

Test(delta, words_that_do_not_change_cost_nothing_and_angles_go_the_short_way) {
    fh_state from = {.core = {.yaw = FH_FULL_TURN - 2}}, to = from;
    cr_assert_eq(bits_between(&from, &to), 1);
    to.core.yaw = 3;
    cr_assert_eq(bits_between(&from, &to), 1 + 7 + 2 + 6 + 1);
}

Test(delta, garbage_is_never_read_as_a_word_out_of_range) {
    fh_random random = fh_random_from(2, 0);
    int accepted = 0;
    for (int round = 0; round < 5000; round++) {
        uint8_t bytes[48];
        for (int i = 0; i < FH_COUNT(bytes); i++) {
            bytes[i] = (uint8_t)fh_random_next(&random);
        }
        fh_state read;
        fh_stream reader = fh_stream_reader(bytes, sizeof bytes);
        fh_code_delta(&reader, &codecs.state, NULL, read.words);
        accepted += !reader.failed;
        if (!fh_words_in_range(codecs.state.layout, read.words)) {
            cr_assert_fail("round %d", round);
        }
    }
    cr_assert(accepted > 0 && accepted < 5000);
}

Test(delta, others_see_a_position_to_half_a_centimetre_and_nothing_private) {
    fh_random random = fh_random_from(3, 0);
    for (int round = 0; round < 200; round++) {
        fh_state state = {0}, seen;
        disturb(codecs.state.layout, &random, 1, state.words);
        int32_t coarse[FH_MAX_COARSE_WORDS];
        fh_coarsen(&codecs, 77, &state, coarse);
        cr_assert(fh_words_in_range(codecs.coarse.layout, coarse));
        fh_refine(&codecs, coarse, &seen);
        cr_assert_eq(fh_coarse_pawn(&codecs, coarse), 77);
        cr_assert_leq(fabsf(fh_between(seen.core.position, state.core.position).x), 0.005);
        cr_assert(seen.core.mode == state.core.mode && seen.core.random == 0);
    }
}

static size_t round_trip_series(const fh_command *baseline, fh_command *commands, int count) {
    static uint8_t bytes[FH_MAX_INPUTS_A_MESSAGE * sizeof(fh_command)];
    static fh_command read[FH_MAX_INPUTS_A_MESSAGE];
    fh_stream writer = fh_stream_writer(bytes, sizeof bytes);
    fh_code_series(&writer, &codecs.command, baseline->words, commands, count);
    size_t bits = fh_stream_bits_written(&writer);
    fh_stream reader = fh_stream_reader(bytes, fh_stream_finish(&writer));
    fh_code_series(&reader, &codecs.command, baseline->words, read, count);
    cr_assert(fh_stream_ended(&reader));
    for (int i = 0; i < count; i++) {
        if (fh_words_differ(codecs.command.layout, commands[i].words, read[i].words) >= 0) {
            cr_assert_fail("command %d of %d", i, count);
        }
    }
    return bits;
}

Test(delta, a_series_of_commands_survives_any_change) {
    fh_random random = fh_random_from(4, 0);
    for (int round = 0; round < 600; round++) {
        fh_command baseline = {0}, commands[FH_MAX_INPUTS_A_MESSAGE];
        disturb(codecs.command.layout, &random, 2, baseline.words);
        int count = 1 + fh_random_below(&random, round % 2 ? 4 : FH_MAX_INPUTS_A_MESSAGE);
        for (int i = 0; i < count; i++) {
            commands[i] = i == 0 ? baseline : commands[i - 1];
            disturb(codecs.command.layout, &random, 1 + round % 17, commands[i].words);
        }
        round_trip_series(&baseline, commands, count);
    }
}

static size_t bits_of_a_turn(int degrees_a_tick, bool facing) {
    fh_accumulator accumulator = {0};
    fh_command commands[7];
    for (int i = 0; i < FH_COUNT(commands); i++) {
        float yaw = (float)(177 + i * degrees_a_tick);
        fh_input input = {.view_yaw = yaw, .face_yaw = facing ? yaw : 0};
        fh_accumulator_add(&accumulator, rules, &fh_input_block, &input, NULL);
        fh_accumulator_take(&accumulator, rules, 60, (fh_tick)i, &commands[i]);
    }
    return round_trip_series(commands, commands + 1, FH_COUNT(commands) - 1);
}

Test(delta, a_held_input_costs_a_bit_and_a_facing_that_follows_the_view_little_more) {
    cr_assert_eq(bits_of_a_turn(0, true), 1);
    cr_assert_leq(bits_of_a_turn(1, false), 6 * 9 + 20);
    /* A flag, its place, the choice of an echo, and the place of what it echoes. */
    cr_assert_eq(bits_of_a_turn(1, true), bits_of_a_turn(1, false) + 1 + 7 + 2 + 7);
}

static size_t round_trip_coarse(const fh_delta_predictor *predictor, int32_t *words) {
    uint8_t bytes[FH_MAX_PAYLOAD_BYTES];
    int32_t read[FH_MAX_COARSE_WORDS];
    fh_stream writer = fh_stream_writer(bytes, sizeof bytes);
    fh_code_coarse(&writer, &codecs, predictor, words);
    size_t bits = fh_stream_bits_written(&writer);
    fh_stream reader = fh_stream_reader(bytes, fh_stream_finish(&writer));
    fh_delta_predictor known = *predictor;
    known.has_only_moved = false;
    fh_code_coarse(&reader, &codecs, &known, read);
    cr_assert(fh_stream_ended(&reader) && fh_words_differ(codecs.coarse.layout, words, read) < 0);
    return bits;
}

Test(delta, a_coarse_state_survives_any_predictor) {
    fh_random random = fh_random_from(5, 0);
    for (int round = 0; round < 1500; round++) {
        int32_t states[3][FH_MAX_COARSE_WORDS] = {{0}};
        for (int i = 0; i < 3; i++) {
            memmove(states[i], states[i - (i > 0)], sizeof states[i]);
            disturb(codecs.coarse.layout, &random, i == 0 ? 1 : 1 + round % 7, states[i]);
        }
        uint8_t gap = (uint8_t)(round % 5);
        fh_delta_predictor predictor = {(uint8_t)fh_random_below(&random, round % 2 ? 6 : 256), gap,
                                        states[1], states[gap == 0]};
        round_trip_coarse(&predictor, states[2]);
    }
}

Test(delta, knowing_that_a_pawn_has_only_moved_changes_no_bit) {
    fh_random random = fh_random_from(6, 0);
    for (int round = 0; round < 500; round++) {
        int32_t states[3][FH_MAX_COARSE_WORDS] = {{0}};
        disturb(codecs.coarse.layout, &random, 1, states[0]);
        for (int i = 1; i < 3; i++) {
            memcpy(states[i], states[i - 1], sizeof states[i]);
            disturb((fh_layout){codecs.coarse_words, FH_MOVING_WORDS}, &random, 1 + round % 7,
                    states[i]);
        }
        fh_delta_predictor predictor = {3, 2, states[1], states[0]};
        size_t bits = round_trip_coarse(&predictor, states[2]);
        predictor.has_only_moved = true;
        cr_assert_eq(round_trip_coarse(&predictor, states[2]), bits);
    }
}

Test(delta, a_pawn_that_keeps_going_costs_a_byte_at_most) {
    int32_t states[3][FH_MAX_COARSE_WORDS];
    for (int degrees = 0; degrees < 360; degrees += 7) {
        for (int i = 0; i < 3; i++) {
            fh_vec3 at = fh_turn(fh_vec(0, 0, (float)i), (float)degrees);
            fh_coarsen(&codecs, 1, &(fh_state){.core = {fh_point_at(at.x, 3, at.z)}}, states[i]);
        }
        cr_assert_leq(
            round_trip_coarse(&(fh_delta_predictor){5, 5, states[1], states[0]}, states[2]), 8);
    }
}

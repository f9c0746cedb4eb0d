/* A game with a type of every sort that the tests must carry: a rocket pack, with fuel. */
#include "tests/support/report.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <foothold/mover.h>
#include <foothold/test.h>

typedef struct pack_input {
    bool fire;
} pack_input;

typedef struct pack_state {
    int32_t burned;
} pack_state;

static const fh_field input_fields[] = {{FH_FIELD(pack_input, fire, FH_FIELD_PRESS)}};
static const fh_field state_fields[] = {{FH_FIELD(pack_state, burned, FH_FIELD_INT), .max = 1000}};
static const fh_block input_block = {"pack_input", FH_TABLE(pack_input, input_fields)};
static const fh_block state_block = {"pack", FH_TABLE(pack_state, state_fields)};
static const fh_event_type ignition = {"ignition"};

static bool keeps_a_secret;

static float burn(fh_step *step, const fh_wish *wish) {
    static int32_t secret;
    pack_state *pack = fh_step_block(step, &state_block);
    pack->burned += keeps_a_secret ? 1 + secret++ % 3 : 1;
    fh_step_slide(step, &(fh_wish){fh_vec(wish->velocity.x, 2, wish->velocity.z)}, FH_SLIDE_FREE);
    if (pack->burned >= 20) {
        pack->burned = 0;
        fh_step_switch_mode(step, &fh_mode_falling);
    }
    return 0;
}

static bool is_fired(fh_step *step, const fh_wish *wish) {
    (void)wish;
    return ((const pack_input *)fh_step_block(step, &input_block))->fire;
}

static void ignite(fh_step *step) {
    fh_step_emit(step, &ignition, 0);
}

static const fh_mode rocket = {"rocket", .execute = burn};
static const fh_transition fire = {"fire", &fh_mode_walking, &rocket, .test = is_fired,
                                   .trigger = ignite};
static const fh_vec3 hop_samples[] = {{0, 0, 0}, {0, 1, -1}, {0, 0, -2}};
static const fh_curve hop = {"hop", hop_samples, NULL, FH_COUNT(hop_samples)};

static void bot(void *user, fh_test_player *player, const fh_pawn *pawn, fh_input *input) {
    *(int *)user |= 1 << fh_test_player_index(player);
    input->dash = false;
    pack_input pack = {pawn->mode == &fh_mode_walking && fh_test_player_may_press(player) &&
                       fh_test_player_random(player) < 0.02F};
    cr_assert(fh_test_player_input(player, &input_block, &pack));
    if (pack.fire) {
        fh_order crouch = {.modifier = &fh_modifier_stance, .duration = 0.2F};
        fh_test_player_order(player, &crouch, fh_test_player_random(player) < 0.5F, NULL);
    }
}

static fh_rules *rules;
static int players_called;

static fh_test_def game(void) {
    fh_error error;
    rules = rules ? rules : fh_rules_create(&error);
    cr_assert(fh_rules_add_input(rules, &input_block, &error) &&
                  fh_rules_add_state(rules, &state_block, &error) &&
                  fh_rules_add_event(rules, &ignition, &error) &&
                  fh_rules_add_mode(rules, &rocket, &error) &&
                  fh_rules_add_transition(rules, &fire, &error) &&
                  fh_rules_add_curve(rules, &hop, &error),
              "%s", error.message);
    fh_test_def def = fh_test_defaults();
    def.rules = rules;
    def.players = 3;
    def.duration = 15;
    def.bot = bot;
    def.user = &players_called;
    def.report_path = fh_test_path("report.json");
    return def;
}

typedef bool tester(const fh_test_def *def, fh_error *error);
static tester *const testers[] = {fh_synctest, fh_soak};

Test(library, a_game_passes_both_tests_with_its_own_types_and_bot) {
    fh_test_def def = game();
    def.chaos = FH_CHAOS_PARTS;
    def.require = (const char *const[]){"events.ignition>5", "rtt_ms_mean>100", NULL};
    for (int i = 0; i < FH_COUNT(testers); i++) {
        fh_error error;
        players_called = 0;
        cr_assert(testers[i](&def, &error), "%s", error.message);
        cr_assert_eq(players_called, 7);
        const cJSON *report = fh_test_json_file(def.report_path);
        fh_assert_field(report, "mode_ticks.rocket", >, 100);
        fh_assert_field(report, "events.dash", ==, 0);
        fh_assert_field(report, "resimulated_ticks", >, 0);
    }
}

Test(library, a_variable_outside_the_state_is_named_with_its_first_tick) {
    fh_test_def def = game();
    keeps_a_secret = true;
    for (int i = 0; i < FH_COUNT(testers); i++) {
        fh_error error;
        cr_assert_not(testers[i](&def, &error));
        cr_assert_eq(error.status, FH_ERROR_CHECK);
        fh_assert_contains(error.message, ", tick ");
        if (testers[i] == fh_synctest) {
            fh_assert_contains(error.message, "pack.burned was 1, but is 2");
            fh_assert_field(fh_test_json_file(def.report_path), "mode_ticks.rocket", ==, 1);
        }
    }
}

Test(library, a_missed_budget_fails_and_a_bad_def_is_refused) {
    fh_test_def good = game();
    good.duration = 0.5;
    fh_test_def defs[] = {good, good, good, good, good};
    defs[0].require = (const char *const[]){"events.ignition>1000", NULL};
    defs[1].require = (const char *const[]){"events.ignitoin>0", NULL};
    defs[2].players = 0;
    defs[3].duration = NAN;
    defs[4].tick_rate = 0;
    static const char *const messages[] = {"must be > 1000", "did you mean \"events.ignition\"",
                                           "players, not 0", "lasts over 0", "tick"};
    for (int i = 0; i < FH_COUNT(testers); i++) {
        for (int k = 0; k < FH_COUNT(defs); k++) {
            fh_error error;
            cr_assert_not(testers[i](&defs[k], &error));
            cr_assert_eq(error.status == FH_ERROR_CHECK, k == 0, "%s", error.message);
            fh_assert_contains(error.message, messages[k]);
        }
    }
}

static void emit_unregistered(fh_step *step, fh_wish *wish) {
    static const fh_event_type unregistered = {"unregistered"};
    (void)wish;
    fh_step_emit(step, &unregistered, 0);
}

Test(library, a_step_fault_fails_both_tests_unless_it_is_allowed) {
    static const fh_adjuster emitter = {"emitter", emit_unregistered};
    fh_test_def def = game();
    def.duration = 1;
    cr_assert(fh_rules_add_adjuster(rules, &emitter, NULL));
    for (int i = 0; i < FH_COUNT(testers); i++) {
        fh_error error;
        cr_assert_not(testers[i](&def, &error));
        cr_assert_eq(error.status, FH_ERROR_CHECK);
        fh_assert_contains(error.message, "unregistered: a part uses something that is not reg");
        const cJSON *report = fh_test_json_file(def.report_path);
        cr_assert_eq(cJSON_GetArraySize(fh_report_find(report, "failures")), 1);
        fh_assert_field(report, "step_faults", ==,
                        cJSON_GetNumberValue(fh_test_first_failure(report, "count")));

        fh_test_def lenient = def;
        lenient.check_step_faults = false;
        cr_assert(testers[i](&lenient, &error), "%s", error.message);
        fh_assert_field(fh_test_json_file(def.report_path), "step_faults", >=, 3 * 60);
    }
}

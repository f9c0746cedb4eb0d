#include "shared/schema/rules.h"
#include "tests/support/rig.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <foothold/game_server.h>
#include <foothold/test.h>
#include <string.h>

static void assert_refused(fh_game game, const char *cause) {
    fh_error error;
    cr_assert_null(fh_game_rules(&game, &error));
    fh_assert_contains(error.message, cause);
}

static bool fail(fh_rules *rules, fh_error *error) {
    static const fh_tag tag = {"not a name"};
    return fh_rules_add_tag(rules, &tag, error);
}

static double read_nothing(void *state, fh_server *server) {
    (void)state, (void)server;
    return 0;
}

Test(description, a_mistake_is_refused_with_its_cause) {
    const fh_game_metric twins[] = {{"a", "", read_nothing}, {"a", "", read_nothing}};
    assert_refused((fh_game){.name = "bare"}, "FH_GAME");
    assert_refused((fh_game){FH_GAME("two words", "1")}, "game \"two words\": a name is");
    assert_refused((fh_game){FH_GAME("a", NULL)}, "needs a version");
    assert_refused((fh_game){sizeof(fh_game) + 8, FH_SOVERSION, "a", "1"}, "a later Foothold");
    assert_refused((fh_game){FH_GAME("a", "1"), .add_types = fail}, "tag \"not a name\"");
    assert_refused((fh_game){FH_GAME("a", "1"), .command_count = 1}, "command_count is 1");
    assert_refused((fh_game){FH_GAME("a", "1"), .metrics = twins, .metric_count = 2}, "twice");
    assert_refused(
        (fh_game){FH_GAME("a", "1"), .commands = &(fh_game_command){"go"}, .command_count = 1},
        "\"go\" has no run function");
    assert_refused((fh_game){FH_GAME("a", "1"), .max_npcs = -1}, "npcs");
}

Test(description, one_from_earlier_headers_is_read_only_as_far_as_it_goes) {
    fh_game game = {offsetof(fh_game, level), FH_SOVERSION, "old", "1", .level = "beyond"};
    fh_rules *rules = fh_game_rules(&game, NULL);
    cr_assert_str_eq(fh_rules_game(rules)->name, "old");
    cr_assert_null(fh_rules_game(rules)->level);
    fh_rules_destroy(rules);
}

static void count_jumps(void *state, fh_server *server, const fh_event *event) {
    (void)server;
    *(int *)state += event->type == &fh_event_jump;
}

static void spawn_one(void *state, fh_server *server) {
    (void)state;
    cr_assert(fh_server_spawn(server, "npc", fh_point_at(50, 0, 50), 0, NULL));
}

/* The rig reads the server's events too. */
Test(description, the_game_takes_neither_events_nor_room_from_the_program) {
    const fh_game game = {FH_GAME("jumps", "1"), .server_size = sizeof(int), .max_npcs = 1,
                          .server_level = spawn_one, .server_event = count_jumps};
    fh_rules *rules = fh_game_rules(&game, NULL);
    fh_rig *rig = fh_rig_create(1);
    rig->def.rules = rules;
    rig->def.max_npcs = 0;
    fh_rig_start(rig, FH_FLOOR);
    fh_seat *seat = fh_rig_seat(rig, "lan");
    seat->def.rules = rules;
    fh_rig_connect(seat);
    fh_rig_settle(rig);
    seat->input.jump = true;
    fh_rig_run(rig, 1);
    cr_assert_eq(*(int *)fh_server_game_state(rig->server), 1);
    cr_assert_eq(fh_count_events(&rig->events, fh_seat_pawn(seat), &fh_event_jump, FH_EVENT_FINAL),
                 1);
    cr_assert_eq(fh_server_statistics(rig->server).pawns, 2);
    fh_rig_destroy(rig);
    fh_rules_destroy(rules);
}

static int most_calls;

static void count_calls(void *state, fh_test_player *player, const fh_pawn *pawn, fh_input *input) {
    (void)player, (void)pawn, (void)input;
    most_calls = (int)fmax(most_calls, ++*(int *)state);
}

Test(description, each_bot_of_the_sync_test_has_a_state_of_its_own) {
    const fh_game game = {FH_GAME("calls", "1"), .client_size = sizeof(int), .bot = count_calls};
    fh_rules *rules = fh_game_rules(&game, NULL);
    fh_test_def def = fh_test_defaults();
    def.rules = rules;
    def.duration = 1;
    fh_error error;
    cr_assert(fh_synctest(&def, &error), "%s", error.message);
    cr_assert_eq(most_calls, def.tick_rate);
    fh_rules_destroy(rules);
}

/* The arena of release 0.1, which runs its rules through the callbacks of a def. */
#include "tests/samples/examples-0.1/arena_trial.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>

static void soak_arena(const char *link, unsigned chaos) {
    fh_test_def def = fh_test_defaults();
    def.link = link;
    def.seed = 2;
    def.duration = 45;
    def.chaos = chaos;
    fh_error error = {0};
    cr_assert(try_arena(def, &error), "%s", error.message);
}

Test(arena, passes_a_soak_on_wifi_with_players_joining_and_leaving) {
    soak_arena("wifi", FH_CHAOS_JOINS);
}

Test(arena, passes_a_soak_on_awful_with_players_joining_and_leaving) {
    soak_arena("awful", FH_CHAOS_JOINS);
}

Test(arena, passes_a_soak_with_stalls_and_outages_too) {
    soak_arena("wifi", FH_CHAOS_JOINS | FH_CHAOS_STALLS | FH_CHAOS_OUTAGES);
}

static void add_score(void *user, fh_server *server, fh_tick tick) {
    (void)user;
    if (tick == 0) {
        fh_server_add_object(server, &(fh_new_object){&score_type, &(score){.kills = 3}}, NULL);
    }
}

static void keep_a_score(void *user, fh_server_def *def) {
    (void)user;
    def->on_tick = add_score;
}

static void scribble(void *user, fh_client *client, const fh_object *object,
                     fh_object_news change) {
    (void)user, (void)client, (void)change;
    ((score *)object->data)->kills = 4;
}

static void plant_bug(void *user, int player, fh_client_def *def) {
    (void)user;
    def->on_object = player == 1 ? scribble : NULL;
}

Test(game_soak, it_names_the_client_and_field_that_end_up_wrong) {
    fh_rules *rules = fh_rules_create(NULL);
    cr_assert(register_arena(rules, NULL));
    fh_test_def def = fh_test_defaults();
    def.rules = rules;
    def.link = "lan";
    def.players = 2;
    def.duration = 1;
    def.prepare_server = keep_a_score;
    fh_error error;
    cr_assert(fh_soak(&def, &error), "%s", error.message);
    def.prepare_client = plant_bug;
    cr_assert(!fh_soak(&def, &error) && error.status == FH_ERROR_CHECK);
    fh_assert_contains(error.message, "client 1");
    fh_assert_contains(error.message, "kills of score 1 is 4, and should be 3");
    fh_rules_destroy(rules);
}

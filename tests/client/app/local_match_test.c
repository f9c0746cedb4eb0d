/* A whole game offline, on a clock of the test's own. */
#include "client/source/offline.h"
#include "client/source/online.h"
#include "platform/cli/game.h"
#include "tests/client/app/playing.h"
#include "tests/support/program.h"
#include "tests/support/report.h"

#include <criterion/criterion.h>
#include <foothold/game_server.h>
#include <foothold/parts.h>

static void place_far_away(void *state, const fh_player_notice *notice) {
    (void)state;
    (void)fh_server_respawn(notice->server, notice->pawn, 0, fh_point_at(20, 0, 20), 0, NULL);
}

static void adopt(fh_game game) {
    cr_assert(fh_program_link_game(&game, "test", NULL));
}

Test(local_match, slow_frames_and_a_long_pause_cost_no_input_and_no_connection) {
    adopt((fh_game){FH_GAME("plain", "1")});
    fh_playing play;
    fh_playing_start(&play, (fh_client_options){.start_at = "carousel"});
    cr_assert_eq(play.source->pawn_count, 1, "play begins with the first frame");
    static const double frames[] = {0.004, 0.2, 0.001, 0.033, 60, 0.016, 0.11};
    for (int i = 0; i < 10 * FH_COUNT(frames); i++) {
        fh_playing_run(&play, (fh_input){fh_direction_vector(1 + i % 8), .jump = i % 9 == 0}, 1,
                       frames[i % FH_COUNT(frames)]);
    }
    fh_client_stats stats = fh_client_statistics(fh_source_online(play.source)->client);
    cr_assert(stats.missed_inputs == 0 && stats.corrections == 0 && stats.reconnects == 0);
    cr_assert_float_eq(play.source->seconds_played, 10 * 0.614, 0.1);
    fh_playing_finish(&play);
}

Test(local_match, a_bad_link_is_felt_and_can_be_changed_and_an_outage_is_survived) {
    fh_client_options options = {.link.text = "mobile,outage=7@8"};
    cr_assert(fh_link_parse(options.link.text, &options.link.spec, NULL));
    fh_playing play;
    fh_playing_start(&play, options);
    fh_online *online = fh_source_online(play.source);
    fh_pawn_id pawn = play.source->pawns->id;
    fh_playing_run(&play, (fh_input){0}, 12, 0.25);
    cr_assert_float_eq(fh_client_statistics(online->client).rtt_ms, 470, 50);
    fh_playing_run(&play, (fh_input){0}, 80, 0.25);
    cr_assert_eq(fh_client_state(online->client).phase, FH_CLIENT_PLAYING);
    cr_assert_eq(play.source->pawns->id, pawn);
    cr_assert_eq(fh_online_cycle_link(online, 1).rtt_ms, 2);
    fh_playing_run(&play, (fh_input){0}, 20, 0.25);
    cr_assert_lt(fh_client_statistics(online->client).rtt_ms, 60);
    fh_playing_finish(&play);
}

Test(local_match, a_start_of_the_players_wins_over_the_games_and_flying_and_touring_work) {
    adopt((fh_game){FH_GAME("placing", "1"), .server_player = place_far_away});
    fh_playing play;
    fh_playing_start(&play, (fh_client_options){.start_at = "bridge"});
    const fh_pawn *pawn = play.source->pawns;
    cr_assert_float_eq(fh_metres(pawn->position.y), 3, 0.02);
    cr_assert(fh_offline_toggle_flight(play.source));
    fh_place marker = fh_offline_tour(play.source);
    fh_playing_run(&play, (fh_input){0}, 5, 0.1);
    cr_assert_eq(pawn->mode, &fh_mode_flying);
    cr_assert_lt(fh_length(fh_between(pawn->position, marker.position)), 0.1F);
    fh_playing_finish(&play);
}

Test(local_match, the_most_bots_all_join_and_move_even_with_no_game) {
    fh_playing play;
    fh_playing_start(&play, (fh_client_options){.bots = FH_MAX_OFFLINE_BOTS});
    fh_playing_run(&play, (fh_input){0}, 8, 0.25);
    cr_assert_eq(play.source->pawn_count, 1 + FH_MAX_OFFLINE_BOTS);
    int moving = 0;
    for (int i = 1; i < play.source->pawn_count; i++) {
        cr_assert_arr_eq(play.source->pawns[i].name, "bot ", 4);
        moving += fh_length(play.source->pawns[i].velocity) > 1;
    }
    cr_assert_gt(moving, FH_MAX_OFFLINE_BOTS / 3);
    fh_playing_finish(&play);
}

Test(local_match, the_program_plays_the_rules_bots_level_and_settings_of_a_game) {
    const char *path = fh_test_path("report.json");
    fh_outcome outcome =
        fh_test_run("foothold-client", "--game", FH_TEST_GAME("taps"), "--offline", "--headless",
                    "--bots", "2", "--set", "tap_worth=7", "--duration", "2", "--report", path);
    fh_assert_status(outcome, 0);
    const cJSON *report = fh_test_json_file(path);
    int taps = (int)fh_test_number(report, "game_metrics.taps");
    cr_assert(taps > 0 && taps % 7 == 0, "%d", taps);
    cr_assert_null(fh_report_find(report, "events.tapped"), "only the bots tap");
    fh_assert_field(report, "missed_inputs", ==, 0);
}

Test(local_match, every_bot_can_give_orders_since_the_server_is_at_hand) {
    const char *path = fh_test_path("report.json");
    fh_outcome outcome =
        fh_test_run("foothold-client", "--game", FH_TEST_GAME("beacons"), "--offline", "--headless",
                    "--bot", "--bots", "2", "--duration", "1.5", "--report", path);
    fh_assert_status(outcome, 0);
    fh_assert_field(fh_test_json_file(path), "game_metrics.joins", ==, 3);
    fh_assert_field(fh_test_json_file(path), "game_metrics.ordered", ==, 3);
}

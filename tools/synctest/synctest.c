/* The sync test: bots play offline, and every tick is rolled back and run again. */
#include "tools/audit/require.h"
#include "tools/players/player.h"
#include "tools/players/surprise.h"
#include "tools/soak/soak.h"
#include "tools/synctest/offline.h"

#include <stdlib.h>

typedef struct synctest {
    const fh_test_def *def;
    fh_audit audit;
    fh_offline offline;
    fh_test_player *players;
    fh_surprises *surprises;
} synctest;

static void stepped(void *user, const fh_world *world, int player, const fh_pawn_step *step) {
    fh_surprises_observe(((synctest *)user)->surprises, world, player, step);
}

static bool set_up(synctest *test, const fh_level *level, fh_error *error) {
    const fh_test_def *def = test->def;
    fh_offline_def offline = {
        .world = {level, def->rules, def->tick_rate, def->settings, def->setting_count},
        .start_tick = def->start_tick,
        .pawn_count = def->players,
        .synctest = true,
        .audit = &test->audit,
        .stepped = stepped,
        .user = test};
    if (!fh_offline_open(&test->offline, &offline, error) ||
        (def->check_geometry && !fh_audit_check_geometry(&test->audit, level, error))) {
        return false;
    }
    test->players = fh_test_players_create(def, fh_offline_backend(&test->offline));
    test->surprises = fh_surprises_create(def, test->players);
    if (!test->players || !test->surprises) {
        return fh_fail_memory(error);
    }
    for (int i = 0; i < def->players; i++) {
        fh_sim_pawn *own = &test->offline.pawns[i].sim;
        fh_place spawn = fh_world_spawn(test->offline.world, (uint32_t)i);
        fh_state_spawn(test->offline.world, own->id, spawn.position, spawn.yaw,
                       (uint32_t)fh_scramble(def->seed + (uint64_t)i), &own->state);
    }
    return true;
}

static void play(synctest *test) {
    const fh_test_def *def = test->def;
    fh_world *world = test->offline.world;
    bool same = true;
    for (fh_tick left = fh_test_ticks(def); left > 0 && same; left--) {
        for (int i = 0; i < def->players; i++) {
            const fh_sim_pawn *own = &test->offline.pawns[i].sim;
            fh_pawn pawn = fh_state_view(world, own->id, &own->state);
            pawn.is_local = true;
            fh_test_player_play(&test->players[i], def, &pawn);
        }
        fh_surprises_update(test->surprises, world, fh_world_tick(world) + FH_OFFLINE_NOTICE_TICKS);
        same = fh_offline_tick(&test->offline);
    }
    cJSON *report = test->audit.report;
    fh_report_large(report, "seed", def->seed);
    fh_offline_report(&test->offline);
    fh_require_judge(def->require, report);
    fh_log(def->logger, FH_LOG_INFO, "Sync test %s: %d pawns, %.0f ticks, %.0f steps resimulated",
           fh_report_ok(report) ? "passed" : "FAILED", def->players,
           fh_report_value(report, "ticks"), fh_report_value(report, "resimulated_ticks"));
}

bool fh_synctest(const fh_test_def *def, fh_error *error) {
    synctest test = {.def = def,
                     .audit = {.report = fh_report_create(),
                               .logger = def->logger,
                               .fails_on_faults = def->check_step_faults}};
    fh_level *level = fh_test_check(def, error) ? fh_test_def_level(def, error) : NULL;
    bool passed = level && fh_soak_validate_budgets(&(fh_soak_plan){*def}, error) &&
                  set_up(&test, level, error);
    if (passed) {
        play(&test);
        passed = fh_test_conclude(def, test.audit.report, error);
    }
    free(test.surprises);
    free(test.players);
    fh_offline_close(&test.offline);
    fh_audit_free(&test.audit);
    fh_level_destroy(level);
    cJSON_Delete(test.audit.report);
    return passed;
}

#include "tools/audit/require.h"
#include "tools/players/def.h"
#include "tools/players/surprise.h"
#include "tools/soak/soak.h"
#include "tools/synctest/stage.h"

#include <stdlib.h>

/* How far ahead an order or a change that is no surprise is given. */
enum { NOTICE_TICKS = 4 };

typedef struct synctest {
    const fh_test_def *def;
    fh_audit audit;
    fh_stage stage;
    fh_test_player *players;
    fh_surprises *surprises;
} synctest;

static bool hand_in(void *user, int player, const fh_block *block, const void *data) {
    fh_stage *stage = user;
    return fh_accumulator_add(&stage->actors[player].input, fh_world_rules(stage->world), block,
                              data, NULL);
}

static fh_handle give_order(void *user, int player, const fh_order *order, bool surprise,
                            fh_error *error) {
    fh_stage *stage = user;
    fh_tick tick = fh_world_tick(stage->world) + (surprise ? 0 : NOTICE_TICKS);
    return fh_stage_order(stage, player, tick, order, error);
}

static void aim(void *user, int player, const fh_point *target) {
    fh_stage_aim(user, player, target);
}

static void stepped(void *user, const fh_world *world, int player, const fh_pawn_step *step) {
    fh_surprises_note(((synctest *)user)->surprises, world, player, step);
}

static bool set_up(synctest *test, const fh_level *level, fh_error *error) {
    const fh_test_def *def = test->def;
    fh_stage_def stage = {
        .world = {level, def->rules, def->tick_rate, def->settings, def->setting_count},
        .start_tick = def->start_tick,
        .actor_count = def->players,
        .synctest = true,
        .audit = &test->audit,
        .stepped = stepped,
        .user = test};
    if (!fh_stage_open(&test->stage, &stage, error) ||
        (def->check_geometry && !fh_audit_check_geometry(&test->audit, level, error))) {
        return false;
    }
    test->players =
        fh_test_players_create(def, (fh_test_backend){hand_in, give_order, aim, &test->stage});
    test->surprises = fh_surprises_create(def, test->players);
    if (!test->players || !test->surprises) {
        return fh_fail_memory(error);
    }
    for (int i = 0; i < def->players; i++) {
        fh_stage_pawn *actor = &test->stage.actors[i];
        fh_place spawn = fh_world_spawn(test->stage.world, (uint32_t)i);
        fh_state_spawn(test->stage.world, actor->pawn, spawn.position, spawn.yaw,
                       (uint32_t)fh_scramble(def->seed + (uint64_t)i), &actor->state);
    }
    return true;
}

static void play(synctest *test) {
    const fh_test_def *def = test->def;
    fh_world *world = test->stage.world;
    bool same = true;
    for (fh_tick left = fh_test_ticks(def); left > 0 && same; left--) {
        for (int i = 0; i < def->players; i++) {
            const fh_stage_pawn *actor = &test->stage.actors[i];
            fh_pawn pawn = fh_state_view(world, actor->pawn, &actor->state);
            pawn.is_local = true;
            fh_test_player_play(&test->players[i], def, &pawn);
        }
        fh_surprises_spring(test->surprises, world, fh_world_tick(world) + NOTICE_TICKS);
        same = fh_stage_tick(&test->stage);
    }
    cJSON *report = test->audit.report;
    fh_report_large(report, "seed", def->seed);
    fh_stage_report(&test->stage);
    fh_require_judge(def->require, report);
    fh_log(def->logger, FH_LOG_INFO, "Sync test %s: %d pawns, %.0f ticks, %.0f steps resimulated",
           fh_report_ok(report) ? "passed" : "FAILED", def->players,
           fh_report_value(report, "ticks"), fh_report_value(report, "resimulated_ticks"));
}

bool fh_synctest(const fh_test_def *def, fh_error *error) {
    synctest test = {.def = def, .audit = {.report = fh_report_create(), .logger = def->logger}};
    fh_level *level = fh_test_check(def, error) ? fh_test_def_level(def, error) : NULL;
    bool passed = level && fh_soak_validate_budgets(&(fh_soak_plan){*def}, error) &&
                  set_up(&test, level, error);
    if (passed) {
        play(&test);
        passed = fh_test_conclude(def, test.audit.report, error);
    }
    fh_surprises_destroy(test.surprises);
    free(test.players);
    fh_stage_close(&test.stage);
    fh_audit_free(&test.audit);
    fh_level_destroy(level);
    cJSON_Delete(test.audit.report);
    return passed;
}

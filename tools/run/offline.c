#include "tools/run/play.h"
#include "tools/synctest/stage.h"

static fh_handle give_order(void *backend, int role, fh_tick tick, const fh_order *order,
                            fh_error *error) {
    return fh_stage_order(backend, role, tick, order, error);
}

static void aim(void *backend, int role, const fh_point *target) {
    fh_stage_aim(backend, role, target);
}

static void stepped(void *user, const fh_world *world, int role, const fh_pawn_step *step) {
    fh_play_observe(user, world, role, step->after, step->result);
}

static void perform(fh_scenario_run *play, fh_stage *stage) {
    const fh_scenario *scenario = play->scenario;
    fh_world *world = stage->world;
    for (int role = 0; role < scenario->role_count; role++) {
        fh_stage_pawn *actor = &stage->actors[role];
        fh_play_spawn(play, world, role, actor->pawn, &actor->state);
        fh_play_expect(play, world, role, 0, &actor->state);
    }
    for (int tick = -FH_PLAY_NOTICE_SECONDS * scenario->tick_rate; tick < 0; tick++) {
        fh_play_direct(play, world, tick);
    }
    for (int tick = 0; tick < scenario->ticks; tick++) {
        fh_play_direct(play, world, tick);
        for (int role = 0; role < scenario->role_count; role++) {
            const fh_stage_pawn *actor = &stage->actors[role];
            fh_pilot_see(play->pilot, role, fh_state_view(world, actor->pawn, &actor->state));
        }
        fh_pilot_steer(play->pilot, world, -1, tick);
        for (int role = 0; role < scenario->role_count; role++) {
            fh_input input = fh_pilot_input(play->pilot, role, tick);
            fh_accumulator_add(&stage->actors[role].input, fh_world_rules(world), &fh_input_block,
                               &input, NULL);
        }
        if (!fh_stage_tick(stage)) {
            break;
        }
    }
}

bool fh_play_offline(fh_scenario_run *play, bool synctest, fh_error *error) {
    const fh_scenario *scenario = play->scenario;
    fh_stage_def def = {.world = {.level = scenario->level,
                                  .rules = scenario->rules,
                                  .tick_rate = scenario->tick_rate,
                                  .settings = scenario->settings,
                                  .setting_count = scenario->setting_count},
                        .actor_count = scenario->role_count,
                        .synctest = synctest,
                        .audit = &play->audit,
                        .stepped = stepped,
                        .user = play};
    fh_stage stage;
    bool opened = fh_stage_open(&stage, &def, error) &&
                  (play->pilot = fh_pilot_create(scenario, play->audit.report, error));
    if (opened) {
        play->order = give_order;
        play->aim = aim;
        play->backend = &stage;
        perform(play, &stage);
        play->backend = NULL;
        fh_stage_report(&stage);
    }
    fh_pilot_destroy(play->pilot);
    fh_stage_close(&stage);
    return opened;
}

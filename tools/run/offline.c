#include "tools/synctest/offline.h"
#include "tools/run/play.h"

static void stepped(void *user, const fh_world *world, int role, const fh_pawn_step *step) {
    fh_play_observe(user, world, role, step->after, step->result);
}

static void perform(fh_scenario_run *play, fh_offline *offline) {
    const fh_scenario *scenario = play->scenario;
    fh_world *world = offline->world;
    for (int role = 0; role < scenario->role_count; role++) {
        fh_sim_pawn *pawn = &offline->pawns[role].sim;
        fh_play_spawn(play, world, role, pawn->id, &pawn->state);
        fh_play_expect(play, world, role, 0, &pawn->state);
    }
    for (int tick = -FH_PLAY_NOTICE_SECONDS * scenario->tick_rate; tick < 0; tick++) {
        fh_play_direct(play, world, tick);
    }
    for (int tick = 0; tick < scenario->ticks; tick++) {
        fh_play_direct(play, world, tick);
        for (int role = 0; role < scenario->role_count; role++) {
            const fh_sim_pawn *pawn = &offline->pawns[role].sim;
            fh_pilot_see(play->pilot, role, fh_state_view(world, pawn->id, &pawn->state));
        }
        fh_pilot_steer(play->pilot, world, -1, tick);
        for (int role = 0; role < scenario->role_count; role++) {
            fh_input input = fh_pilot_input(play->pilot, role, tick);
            play->backend.input(offline, role, &fh_input_block, &input);
        }
        if (!fh_offline_tick(offline)) {
            break;
        }
    }
}

bool fh_play_offline(fh_scenario_run *play, bool synctest, fh_error *error) {
    const fh_scenario *scenario = play->scenario;
    fh_offline_def def = {.world = {.level = scenario->level,
                                    .rules = scenario->rules,
                                    .tick_rate = scenario->tick_rate,
                                    .settings = scenario->settings,
                                    .setting_count = scenario->setting_count},
                          .pawn_count = scenario->role_count,
                          .synctest = synctest,
                          .audit = &play->audit,
                          .stepped = stepped,
                          .user = play};
    fh_offline offline;
    bool opened = fh_offline_open(&offline, &def, error) &&
                  (play->pilot = fh_pilot_create(scenario, play->audit.report, error));
    if (opened) {
        play->backend = fh_offline_backend(&offline);
        perform(play, &offline);
        fh_offline_report(&offline);
    }
    fh_pilot_destroy(play->pilot);
    fh_offline_close(&offline);
    return opened;
}

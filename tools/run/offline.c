/* Playing a scenario with no network. */
#include "tools/synctest/offline.h"
#include "tools/run/play.h"

static void stepped(void *user, const fh_world *world, int index, const fh_pawn_step *step) {
    fh_play_observe(user, world, index, step->after, step->result);
}

static void committed(void *user, const fh_world *world) {
    fh_play_observe_bodies(user, world);
}

static void play_through(fh_scenario_run *play, fh_offline *offline) {
    const fh_scenario *scenario = play->scenario;
    fh_world *world = offline->world;
    for (int i = 0; i < scenario->pawn_count; i++) {
        fh_sim_pawn *pawn = &offline->pawns[i].sim;
        fh_play_spawn(play, world, i, pawn->id, &pawn->state);
        fh_play_expect(play, world, i, 0, &pawn->state);
    }
    for (int tick = -FH_PLAY_NOTICE_SECONDS * scenario->tick_rate; tick < 0; tick++) {
        fh_play_before_tick(play, world, tick);
    }
    for (int tick = 0; tick < scenario->ticks; tick++) {
        fh_play_before_tick(play, world, tick);
        for (int i = 0; i < scenario->pawn_count; i++) {
            const fh_sim_pawn *pawn = &offline->pawns[i].sim;
            play->steering.pawns[i] = fh_state_view(world, pawn->id, &pawn->state);
        }
        fh_steering_update(&play->steering, world, -1, tick);
        for (int i = 0; i < scenario->pawn_count; i++) {
            fh_input input = fh_steering_input(&play->steering, i, tick);
            play->backend.input(offline, i, &fh_input_block, &input);
            fh_play_game_input(play, i, tick);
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
                          .pawn_count = scenario->pawn_count,
                          .synctest = synctest,
                          .audit = &play->audit,
                          .stepped = stepped,
                          .user = play,
                          .committed = committed};
    fh_offline offline;
    bool opened = fh_offline_open(&offline, &def, error);
    if (opened) {
        play->backend = fh_offline_backend(&offline);
        play_through(play, &offline);
        fh_offline_report(&offline);
    }
    fh_nav_destroy(play->steering.nav);
    fh_offline_close(&offline);
    return opened;
}

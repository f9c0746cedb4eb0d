/* Playing a scenario on the harness, with each pawn a predicting client. */
#include "server/inspect.h"
#include "shared/world/timeline.h"
#include "tools/harness/harness.h"
#include "tools/run/play.h"

#include <foothold/recording.h>
#include <stdlib.h>

#define JOIN_PATIENCE_SECONDS 300
#define CONFIRM_PATIENCE_SECONDS 3
#define SECONDS_TO_HEAR_OF_THE_START 4

/* The server steps its pawns in an order of its own, so a tick is traced once it is whole. */
typedef struct outcome {
    fh_state state;
    fh_step_result result;
} outcome;

typedef struct linked {
    fh_scenario_run *play;
    fh_harness *harness;
    outcome *outcomes;
    uint64_t final_hash;
    fh_recording *recording;
} linked;

/* Clamped to just outside the script and its notice. */
static int script_tick(const linked *run, fh_tick tick) {
    double offset = (double)tick - (double)run->play->start;
    return (int)fmax(fmin(offset, run->play->scenario->ticks), -FH_MAX_SCENARIO_TICKS);
}

static bool in_script(const linked *run, fh_tick tick) {
    return tick >= run->play->start && script_tick(run, tick) < run->play->scenario->ticks;
}

static void spawned(void *user, const fh_test_client *test_client, fh_state *state) {
    linked *run = user;
    fh_play_spawn(run->play, fh_server_world(test_client->harness->server), test_client->index,
                  test_client->pawn, state);
    run->outcomes[test_client->index].state = *state;
}

static void before_tick(void *user, fh_world *world, fh_tick tick) {
    linked *run = user;
    const fh_scenario *scenario = run->play->scenario;
    int at = script_tick(run, tick);
    if (at >= -FH_PLAY_NOTICE_SECONDS * scenario->tick_rate && at < scenario->ticks) {
        fh_play_before_tick(run->play, world, at);
    }
}

static void stepped(void *user, const fh_world *world, const fh_test_client *test_client,
                    const fh_pawn_step *step) {
    linked *run = user;
    if (in_script(run, step->tick)) {
        run->outcomes[test_client->index] = (outcome){*step->after, *step->result};
        fh_audit_fault(&run->play->audit, test_client->index, step);
        fh_audit_count(&run->play->audit, step);
        fh_audit_step_geometry(&run->play->audit, world, test_client->index, step);
    }
}

static void object_stepped(void *user, fh_tick tick, const fh_sim_object *object) {
    const linked *run = user;
    if (in_script(run, tick)) {
        fh_audit_object_fault(&run->play->audit, tick, object);
        fh_audit_count_object(&run->play->audit, object);
    }
}

static void after_tick(void *user, const fh_world *world, fh_tick tick) {
    linked *run = user;
    if (!in_script(run, tick)) {
        return;
    }
    run->final_hash = FH_HASH_START;
    for (int i = 0; i < run->play->scenario->pawn_count; i++) {
        const outcome *last = &run->outcomes[i];
        fh_play_observe(run->play, world, i, &last->state, &last->result);
        run->final_hash = fh_hash_add_state(run->final_hash, world, &last->state);
    }
    const fh_body_set *bodies = fh_server_bodies(run->harness->server);
    run->final_hash = fh_body_set_hash(bodies, run->final_hash);
    fh_audit_bodies(&run->play->audit, world, bodies);
    fh_play_observe_bodies(run->play, world);
}

static void produce(void *user, fh_test_client *test_client, fh_tick tick) {
    linked *run = user;
    int at = script_tick(run, tick);
    fh_input input = fh_script_input(&run->play->scenario->pawns[test_client->index], at);
    fh_pawn own;
    if (!in_script(run, tick)) {
        input.jump = input.dash = input.use = false;
    } else if (fh_client_pawn(test_client->client, &own)) {
        run->play->steering.pawns[test_client->index] = own;
        fh_steering_update(&run->play->steering, fh_server_world(test_client->harness->server),
                           test_client->index, at);
        input = fh_steering_input(&run->play->steering, test_client->index, at);
    }
    fh_client_input(test_client->client, &input);
    if (in_script(run, tick)) {
        fh_play_game_input(run->play, test_client->index, at);
    }
}

static void run_until(fh_harness *harness, fh_tick tick) {
    while (fh_world_tick(fh_server_world(harness->server)) < tick) {
        fh_harness_advance(harness);
    }
}

/* Until the tick that this names, platforms and pawns stand still. */
static bool start_at(linked *run, fh_tick tick, fh_error *error) {
    run->play->start = run->play->audit.first_tick = run->harness->first_tick = tick;
    return fh_world_restart_motion(fh_server_world(run->harness->server), tick, error);
}

/* The replay holds the script's ticks, and not the joining before them. */
static bool run_recorded(linked *run, fh_tick end, fh_error *error) {
    const fh_scenario_run *play = run->play;
    run->recording =
        fh_recording_create(run->harness->server, play->record_path, play->audit.logger, error);
    if (!run->recording) {
        return false;
    }
    run_until(run->harness, end);
    bool is_whole = fh_recording_is_running(run->recording);
    fh_recording_stop(run->recording);
    return is_whole || fh_fail(error, FH_ERROR_IO, "%s: cannot write it", play->record_path);
}

static bool play_through(linked *run, fh_error *error) {
    const fh_scenario *scenario = run->play->scenario;
    fh_harness *harness = run->harness;
    fh_world *world = fh_server_world(harness->server);
    if (!start_at(run, INT32_MAX, error)) {
        return false;
    }
    if (!fh_harness_settle(harness, JOIN_PATIENCE_SECONDS)) {
        return true;
    }
    fh_tick start = fh_server_safe_tick(harness->server, 0) +
                    (fh_tick)(SECONDS_TO_HEAR_OF_THE_START * scenario->tick_rate);
    if (!start_at(run, start, error)) {
        return false;
    }
    run_until(harness, start);
    for (int i = 0; i < scenario->pawn_count; i++) {
        fh_play_expect(run->play, world, i, 0, &run->outcomes[i].state);
    }
    fh_harness_start_counting(harness);
    if (run->play->record_path) {
        return run_recorded(run, start + (fh_tick)scenario->ticks, error);
    }
    run_until(harness, start + (fh_tick)scenario->ticks);
    return true;
}

bool fh_play_linked(fh_scenario_run *play, const fh_link_spec *link, uint64_t seed,
                    bool predict_remotes, int input_delay_ticks, fh_error *error) {
    const fh_scenario *scenario = play->scenario;
    linked run = {.play = play, .outcomes = calloc((size_t)scenario->pawn_count, sizeof(outcome))};
    if (!run.outcomes) {
        return fh_fail_memory(error);
    }
    fh_harness_def def = fh_harness_defaults(scenario->pawn_count, link);
    def.seed = seed;
    def.report = play->audit.report;
    def.server.level = scenario->level;
    def.server.rules = def.client.rules = scenario->rules;
    def.server.tick_rate = scenario->tick_rate;
    def.server.settings = scenario->settings;
    def.server.setting_count = scenario->setting_count;
    def.server.logger = play->audit.logger;
    def.client.predict_remotes = predict_remotes;
    def.client.input_delay_ticks = input_delay_ticks;
    def.observer =
        (fh_harness_observer){spawned,        before_tick,        stepped,     after_tick,
                              object_stepped, .produce = produce, .user = &run};
    run.harness = fh_harness_create(&def, error);
    play->backend = fh_harness_backend(run.harness);
    bool played = run.harness && play_through(&run, error);
    if (played) {
        fh_harness_report(run.harness);
        fh_audit_report_steps(&play->audit, scenario->rules);
        fh_audit_report(&play->audit, scenario->rules);
        fh_report_hash(def.report, "final_hash", run.final_hash);
        fh_harness_confirm(run.harness, CONFIRM_PATIENCE_SECONDS);
        fh_harness_report_failures(run.harness);
    }
    fh_harness_destroy(run.harness);
    fh_recording_destroy(run.recording);
    fh_nav_destroy(play->steering.nav);
    free(run.outcomes);
    return played;
}

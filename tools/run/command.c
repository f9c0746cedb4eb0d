#include "client/cli/connect_flags.h"
#include "platform/cli/common_flags.h"
#include "platform/cli/game.h"
#include "tools/commands.h"
#include "tools/run/play.h"

#include <stdlib.h>

#define PROGRAM "foothold run"

typedef struct options {
    const char *scenario, *report, *record;
    fh_link_option link;
    uint64_t seed;
    bool predict_remotes, synctest, bodies;
    int input_delay_ticks;
} options;

static bool play_through(fh_scenario_run *play, const options *chosen, fh_error *error) {
    if (!chosen->link.text && !chosen->predict_remotes && !chosen->input_delay_ticks &&
        !chosen->record && !fh_play_needs_server()) {
        return fh_play_offline(play, chosen->synctest, error);
    }
    /* The sync test has no use for a network, so it goes first, unseen. */
    fh_scenario_run unseen = {.scenario = play->scenario,
                              .audit = {.report = play->audit.report},
                              .unobserved = true,
                              .pawns = play->pawns,
                              .steering = {play->scenario, play->audit.report}};
    return (!chosen->synctest || fh_play_offline(&unseen, true, error)) &&
           fh_play_linked(play, &chosen->link.spec, chosen->seed, chosen->predict_remotes,
                          chosen->input_delay_ticks, error);
}

static int run(const fh_scenario *scenario, const options *chosen) {
    fh_logger logger = fh_console_logger(FH_LOG_WARNING);
    cJSON *report = fh_report_create();
    fh_scenario_run play = {.scenario = scenario,
                            .audit = {.report = report, .logger = logger, .excuse_imposed = true},
                            .pawns = calloc((size_t)scenario->pawn_count, sizeof(fh_played_pawn)),
                            .steering = {scenario, report},
                            .record_path = chosen->record,
                            .traces_bodies = chosen->bodies};
    if (fh_json_has(fh_json_get(fh_json_root(scenario->file), "level"))) {
        fh_level_warn(scenario->level, logger);
    }
    fh_error error;
    bool played = (play.pawns || fh_fail_memory(&error)) &&
                  fh_audit_check_geometry(&play.audit, scenario->level, &error) &&
                  play_through(&play, chosen, &error) &&
                  fh_report_write(report, chosen->report, &error);
    const cJSON *failure = NULL;
    cJSON_ArrayForEach (failure, fh_report_find(report, "failures")) {
        fh_log(logger, FH_LOG_ERROR, "%s: %s", chosen->scenario,
               cJSON_GetStringValue(fh_report_find(failure, "message")));
    }
    int status = fh_report_ok(report) ? FH_EXIT_OK : FH_EXIT_FAILED;
    fh_audit_free(&play.audit);
    free(play.pawns);
    cJSON_Delete(report);
    return played ? status : fh_console_fail(PROGRAM, &error);
}

int fh_run_main(int argc, char **argv) {
    options chosen = {.seed = 1};
    const fh_flag flags[] = {
        {"SCENARIO", NULL, "A JSON file with a level, pawns and their scripts.", .required = true,
         .text = &chosen.scenario},
        fh_game_flag(),
        fh_link_flag(&chosen.link),
        fh_predict_remotes_flag(&chosen.predict_remotes),
        fh_input_delay_flag(&chosen.input_delay_ticks),
        {"--seed", "N", "Decides which datagrams suffer (default 1).", .large = &chosen.seed},
        {"--synctest", NULL,
         "Roll back and resimulate at every tick, through the wire encoding, and name the first "
         "tick and field that differ.",
         .given = &chosen.synctest},
        {"--bodies", NULL, "Also print a line for each rigid body at each tick.",
         .given = &chosen.bodies},
        fh_output_flag("--record", &chosen.record,
                       "Write a replay, to a file that does not exist."),
        fh_report_flag(&chosen.report),
    };
    const fh_usage usage = {
        PROGRAM,
        "Plays scripted pawns through a level, and prints a line of JSON for each pawn at each "
        "tick. With --link, each pawn is a predicting client of a server on a virtual network.",
        flags, FH_COUNT(flags),
        "foothold run route.json\n"
        "foothold run route.json --synctest\n"
        "foothold run duel.json --game ./yard.so\n"
        "foothold run route.json --link rtt=200 --report report.json"};
    int status = FH_EXIT_OK;
    if (!fh_parse_flags(&usage, argc, argv, &status)) {
        return status;
    }
    fh_error error;
    fh_scenario scenario;
    if (!fh_scenario_load(&scenario, chosen.scenario, &error)) {
        return fh_console_fail(PROGRAM, &error);
    }
    status = run(&scenario, &chosen);
    fh_scenario_free(&scenario);
    return status;
}

#include "platform/cli/common_flags.h"
#include "platform/cli/files.h"
#include "platform/cli/game.h"
#include "shared/level/cooked.h"
#include "shared/world/timeline.h"
#include "tools/audit/require.h"
#include "tools/level/commands.h"
#include "tools/level/explore/explore.h"

#include <stdio.h>
#include <stdlib.h>

#define PROGRAM "foothold level check"

/* A spawn that is this little into a surface was meant to touch it. */
#define SLACK 0.02F

static const char *spawn_fault(const fh_world *world, fh_point position) {
    const fh_settings *pawn = fh_world_settings(world, 0);
    uint32_t layers = (uint32_t)pawn->layers;
    fh_capsule body = {fh_point_offset(position, fh_vec(0, SLACK, 0)),
                       fh_max(pawn->radius - SLACK, pawn->radius / 2), pawn->height - 2 * SLACK};
    double drop = fh_metres(position.y) - fh_metres(fh_level_cooked(fh_world_level(world))->kill_y);
    if (drop < 0) {
        return "is below kill_y";
    }
    if (fh_world_overlaps(world, body, layers)) {
        return "is inside a wall, or has too little room for a pawn";
    }
    if (pawn->starting_mode == &fh_mode_flying || pawn->starting_mode == &fh_mode_planar ||
        fh_world_sweep(world, body, fh_vec(0, (float)-drop - 2 * SLACK, 0), layers, NULL)) {
        return NULL;
    }
    const float stride = 0.5F;
    for (int step = 0; step < drop / stride; step++) {
        if (fh_world_in_water(world,
                              fh_point_offset(position, fh_vec(0, -stride * (float)step, 0)))) {
            return NULL;
        }
    }
    return "is over nothing: a pawn there falls to kill_y";
}

static int warn_of_spawns(const fh_world *world, fh_logger logger) {
    const fh_cooked *level = fh_level_cooked(fh_world_level(world));
    int count = 0;
    for (int i = 0; i < level->spawn_count; i++) {
        fh_point at = level->spawns[i].position;
        const char *fault = spawn_fault(world, at);
        if (fault) {
            fh_log(logger, FH_LOG_WARNING, "spawns[%d] at [%.2f, %.2f, %.2f] %s", i,
                   fh_metres(at.x), fh_metres(at.y), fh_metres(at.z), fault);
            count++;
        }
    }
    if (level->spawn_count == 0 && spawn_fault(world, fh_world_spawn(world, 0).position)) {
        fh_log(logger, FH_LOG_WARNING, "the level has no spawns, and no place to stand was found");
        count++;
    }
    return count;
}

typedef struct options {
    const char *path, *report, *html, *scenarios;
    bool is_strict, explores, has_seed, has_effort;
    uint64_t seed;
    double effort;
} options;

/* Warns of each finding, and prints the coverage. */
static void print_exploration(const cJSON *report, const options *chosen, fh_logger logger) {
    bool has_scenario = false;
    const cJSON *finding = NULL;
    cJSON_ArrayForEach (finding, fh_report_find(report, "findings")) {
        fh_log(logger, FH_LOG_WARNING, "%s", fh_report_string(finding, "message"));
        has_scenario |= fh_report_find(finding, "scenario") != NULL;
    }
    fh_coverage_line line;
    for (int i = 0; fh_coverage_line_of(report, i, &line); i++) {
        (void)printf("%-10s %s\n", line.title, line.text);
    }
    if (has_scenario) {
        (void)printf("to watch   %sfoothold-client --scenario %s/KIND-NUMBER.json\n",
                     chosen->scenarios ? "" : "add --scenarios FOLDER, and then ",
                     chosen->scenarios ? chosen->scenarios : "FOLDER");
    }
}

/* Adds the findings to `warnings`. */
static bool explore(const fh_level *level, const options *chosen, fh_logger logger, int *warnings,
                    fh_error *error) {
    /* A scenario finds its level from wherever it is saved. */
    char *whole_path = chosen->path ? realpath(chosen->path, NULL) : NULL;
    fh_explore_def def = {level, whole_path ? whole_path : chosen->path, chosen->seed,
                          chosen->effort, fh_progress_show_or_log};
    (void)fflush(stdout);
    fh_exploration *exploration = fh_explore(&def, error);
    fh_progress_clear();
    cJSON *report = fh_report_create();
    if (exploration) {
        *warnings += exploration->findings.items.count;
        fh_report_text(report, "level", fh_level_name(level));
        fh_report_number(report, "warnings", *warnings);
        if (chosen->is_strict && *warnings > 0) {
            fh_report_failure(report, "strict", "warnings and findings: %d", *warnings);
        }
        fh_exploration_report(exploration, report);
        print_exploration(report, chosen, logger);
    }
    bool is_done = exploration && fh_report_write(report, chosen->report, error) &&
                   fh_exploration_write_page(exploration, report, chosen->html, error) &&
                   fh_exploration_write_scenarios(exploration, chosen->scenarios, error);
    cJSON_Delete(report);
    fh_exploration_destroy(exploration);
    free(whole_path);
    return is_done;
}

static int check(const options *chosen) {
    fh_error error;
    fh_level *level = fh_load_level(chosen->path, &error);
    fh_world *world = level ? fh_world_of(level, &error) : NULL;
    bool is_done = world != NULL;
    int warnings = 0;
    if (is_done) {
        fh_logger logger = fh_console_logger(FH_LOG_INFO);
        warnings = fh_level_warn(level, logger);
        warnings += warn_of_spawns(world, logger);
        fh_print_level(level);
        is_done = !chosen->explores || explore(level, chosen, logger, &warnings, &error);
    }
    fh_world_destroy(world);
    fh_level_destroy(level);
    if (!is_done) {
        return fh_console_fail(PROGRAM, &error);
    }
    (void)printf("warnings   %d\n", warnings);
    return chosen->is_strict && warnings > 0 ? FH_EXIT_FAILED : FH_EXIT_OK;
}

/* A flag that means nothing without --explore, or NULL. */
static const char *exploring_flag(const options *chosen) {
    const struct {
        const char *name;
        bool given;
    } flags[] = {{"--report", chosen->report != NULL},
                 {"--html", chosen->html != NULL},
                 {"--scenarios", chosen->scenarios != NULL},
                 {"--seed", chosen->has_seed},
                 {"--effort", chosen->has_effort}};
    for (int i = 0; i < FH_COUNT(flags); i++) {
        if (flags[i].given) {
            return flags[i].name;
        }
    }
    return NULL;
}

int fh_level_check_main(int argc, char **argv) {
    options chosen = {.seed = 1, .effort = 1};
    const fh_flag flags[] = {
        {"FILE", NULL,
         "A level or an editor's file (default: the game's own, or the built-in level).",
         .text = &chosen.path},
        {"--strict", NULL, "Exit with status 1 if there is a warning or a finding.",
         .given = &chosen.is_strict},
        fh_game_flag(),
        {"--explore", NULL,
         "Search the level with the real mover, for traps, unreachable markers and spawns, stuck "
         "places and leaks.",
         .given = &chosen.explores},
        {"--seed", "N", "Decides the search's random attempts (default 1).", .large = &chosen.seed,
         .given = &chosen.has_seed},
        {"--effort", "X",
         "Multiplies the search's random attempts, and its limits on steps (default 1).",
         .number = &chosen.effort, .min = 0.001, .max = 1000, .given = &chosen.has_effort},
        fh_report_flag(&chosen.report),
        fh_output_flag("--html", &chosen.html, "Write a page with a map of what can be reached."),
        {"--scenarios", "FOLDER",
         "Write each finding's scenario there, for foothold run or foothold-client --scenario.",
         .text = &chosen.scenarios},
    };
    const fh_usage usage = {
        PROGRAM, "Loads a level, sums it up, and warns of guides and spawns that look wrong.",
        flags, FH_COUNT(flags),
        "foothold level check castle.json\nfoothold level check castle.map --strict\n"
        "foothold level check castle.map --explore --html castle.html --scenarios findings\n"
        "foothold level check yard.json --game ./yard.so"};
    int status = FH_EXIT_OK;
    if (!fh_parse_flags(&usage, argc, argv, &status)) {
        return status;
    }
    if (!chosen.explores && exploring_flag(&chosen)) {
        return fh_usage_error(PROGRAM, "%s needs --explore", exploring_flag(&chosen));
    }
    const char *outputs[] = {chosen.report, chosen.html};
    for (int i = 0; i < FH_COUNT(outputs); i++) {
        if (chosen.path && outputs[i] && fh_is_same_file(chosen.path, outputs[i])) {
            return fh_usage_error(PROGRAM, "%s would replace the level", outputs[i]);
        }
    }
    fh_error error;
    if (chosen.scenarios && !fh_make_folder(chosen.scenarios, &error)) {
        return fh_console_fail(PROGRAM, &error);
    }
    return check(&chosen);
}

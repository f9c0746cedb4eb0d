#include "platform/cli/files.h"
#include "platform/cli/game.h"
#include "shared/level/cooked.h"
#include "shared/world/timeline.h"
#include "tools/level/commands.h"

#include <stdio.h>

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

int fh_level_check_main(int argc, char **argv) {
    const char *path = NULL;
    bool is_strict = false;
    const fh_flag flags[] = {
        {"FILE", NULL,
         "A level or an editor's file (default: the game's own, or the built-in level).",
         .text = &path},
        {"--strict", NULL, "Exit with status 1 if there is a warning.", .given = &is_strict},
        fh_game_flag(),
    };
    const fh_usage usage = {
        PROGRAM, "Loads a level, sums it up, and warns of guides and spawns that look wrong.",
        flags, FH_COUNT(flags),
        "foothold level check castle.json\nfoothold level check castle.map --strict\n"
        "foothold level check yard.json --game ./yard.so"};
    int status = FH_EXIT_OK;
    if (!fh_parse_flags(&usage, argc, argv, &status)) {
        return status;
    }
    fh_error error;
    fh_level *level = fh_load_level(path, &error);
    fh_world *world = level ? fh_world_of(level, &error) : NULL;
    if (world) {
        fh_logger logger = fh_console_logger(FH_LOG_INFO);
        int warnings = fh_level_warn(level, logger);
        warnings += warn_of_spawns(world, logger);
        fh_print_level(level);
        (void)printf("warnings   %d\n", warnings);
        status = is_strict && warnings > 0 ? FH_EXIT_FAILED : FH_EXIT_OK;
    } else {
        status = fh_console_fail(PROGRAM, &error);
    }
    fh_world_destroy(world);
    fh_level_destroy(level);
    return status;
}

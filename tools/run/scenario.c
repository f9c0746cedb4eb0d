#include "tools/run/read.h"

#include "platform/cli/files.h"
#include "platform/cli/game.h"
#include "shared/base/limits.h"
#include "shared/level/read.h"
#include "shared/world/timeline.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SCENARIO_VERSION = 1 };

static fh_level *load_level_beside(fh_json value, fh_error *error) {
    const char *name = fh_json_text(value, PATH_MAX, "");
    const char *scenario_path = fh_json_name(value.file);
    const char *slash = strrchr(scenario_path, '/');
    int folder_length = slash && name[0] != '/' ? (int)(slash + 1 - scenario_path) : 0;
    char path[2 * PATH_MAX + 1];
    (void)snprintf(path, sizeof path, "%.*s%s", folder_length, scenario_path, name);
    return fh_load_level(path, error);
}

static fh_level *read_level(fh_json value, const fh_rules *rules) {
    fh_error error;
    fh_level *level = NULL;
    fh_level_source disk = fh_disk_level_source();
    disk.rules = rules;
    switch (fh_json_type_of(value)) {
    case FH_JSON_OBJECT:
        return fh_level_from_json(value, &disk);
    case FH_JSON_TEXT:
        level = load_level_beside(value, &error);
        break;
    case FH_JSON_ABSENT:
        level = fh_load_level(NULL, &error);
        break;
    default:
        fh_error_set(&error, FH_ERROR_INVALID, "expected a path or a level object");
    }
    if (!level) {
        fh_json_blame(value, &error);
    }
    return level;
}

static void read_pawns(fh_scenario *scenario, fh_json list) {
    int count = fh_json_count(fh_json_list(list, 1, FH_MAX_TEST_PLAYERS));
    fh_scenario_pawn *pawns = fh_json_memory(list, (size_t)count, sizeof *pawns);
    scenario->pawns = pawns;
    scenario->pawn_count = count;
    fh_json_each (pawn, list) {
        *pawns++ = fh_read_script(pawn, scenario);
    }
}

/* Makes every change to a spare world, so that a bad one is refused before anything is played. */
static void check_world_entries(const fh_scenario *scenario) {
    fh_error error;
    fh_world_def def = {
        .level = scenario->level, .rules = scenario->rules, .tick_rate = scenario->tick_rate};
    fh_world *world = fh_world_create(&def, &error);
    if (!world) {
        fh_json_blame(fh_json_root(scenario->file), &error);
        return;
    }
    for (int i = 0; i < scenario->world_entry_count; i++) {
        const fh_world_entry *entry = &scenario->world_entries[i];
        if (!fh_world_entry_apply(entry, world, (fh_tick)entry->tick,
                                  (fh_pawn_id)(entry->pawn_index + 1), &error)) {
            fh_json_blame(entry->source, &error);
        }
    }
    fh_world_destroy(world);
}

static void read_scenario(fh_scenario *scenario, fh_json root) {
    fh_json version = fh_json_get(fh_json_object(root), "version");
    if (fh_json_int(version, 1, INT_MAX, SCENARIO_VERSION) > SCENARIO_VERSION) {
        fh_json_fail(version, "this release reads scenarios up to version %d", SCENARIO_VERSION);
    }
    fh_json_keys(root, FH_JSON_NAMES("version", "level", "ticks", "tick_rate", "settings", "pawns",
                                     "world", "curves", "presets"));
    fh_read_curves(fh_json_get(root, "curves"), scenario->rules);
    fh_read_presets(fh_json_get(root, "presets"), scenario->rules);
    scenario->ticks = fh_json_int(fh_json_need(root, "ticks"), 1, FH_MAX_SCENARIO_TICKS, 1);
    scenario->tick_rate = fh_json_int(fh_json_get(root, "tick_rate"), FH_MIN_TICK_RATE,
                                      FH_MAX_TICK_RATE, FH_DEFAULT_TICK_RATE);
    scenario->settings =
        fh_read_settings(fh_json_get(root, "settings"), scenario->rules, &scenario->setting_count);
    read_pawns(scenario, fh_json_need(root, "pawns"));
    scenario->world_entries =
        fh_read_world_entries(fh_json_get(root, "world"), scenario, &scenario->world_entry_count);
    if (!scenario->level && fh_json_ok(scenario->file, NULL)) {
        scenario->level = read_level(fh_json_get(root, "level"), scenario->rules);
    }
    if (scenario->world_entry_count > 0 && fh_json_ok(scenario->file, NULL)) {
        check_world_entries(scenario);
    }
}

bool fh_scenario_parse(fh_scenario *scenario, const char *name, const char *text, size_t size,
                       const fh_level *level, fh_error *error) {
    *scenario = (fh_scenario){fh_json_parse(name, text, size, error),
                              level ? fh_level_retain(level) : NULL};
    scenario->rules = scenario->file ? fh_rules_copy(fh_program_rules(), error) : NULL;
    if (scenario->rules) {
        read_scenario(scenario, fh_json_root(scenario->file));
    }
    if (!scenario->rules || !fh_json_ok(scenario->file, error)) {
        fh_scenario_free(scenario);
        return false;
    }
    return true;
}

bool fh_scenario_load(fh_scenario *scenario, const char *path, fh_error *error) {
    size_t size = 0;
    char *text = fh_read_file(path, FH_MAX_SCENARIO_BYTES, &size, error);
    *scenario = (fh_scenario){0};
    bool is_read = text && fh_scenario_parse(scenario, path, text, size, NULL, error);
    free(text);
    return is_read;
}

void fh_scenario_free(fh_scenario *scenario) {
    fh_level_destroy(scenario->level);
    fh_rules_destroy(scenario->rules);
    fh_json_destroy(scenario->file);
    *scenario = (fh_scenario){0};
}

int fh_script_find(const fh_scenario_pawn *script, int tick) {
    int low = 0;
    for (int high = script->entry_count; low < high;) {
        int middle = low + (high - low) / 2;
        if (script->entries[middle].tick < tick) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

const fh_script_entry *fh_script_at(const fh_scenario_pawn *script, int tick) {
    static const fh_script_entry nothing;
    int latest = fh_script_find(script, tick + 1) - 1;
    return latest < 0 ? &nothing : &script->entries[latest];
}

fh_input fh_script_input(const fh_scenario_pawn *script, int tick) {
    const fh_script_entry *latest = fh_script_at(script, tick);
    fh_input input = latest->input;
    if (latest->tick != tick) {
        input.jump = input.dash = input.use = false;
    }
    return input;
}

bool fh_script_game_input(const fh_scenario_pawn *script, const fh_rules *rules, int tick,
                          unsigned char *blocks) {
    fh_game_input latest = fh_script_at(script, tick)->game_input;
    if (!latest.blocks) {
        return false;
    }
    memcpy(blocks, latest.blocks, (size_t)rules->block_bytes[FH_KIND_INPUT]);
    for (int i = 0; latest.tick != tick && i < rules->press_count; i++) {
        blocks[rules->presses[i].offset] = false;
    }
    return true;
}

#include "tools/level/explore/route.h"

#include "tools/run/play.h"

#include <stdlib.h>

/* How near a real run must end, in metres. The mover alone gives the same bits. */
#define WITHIN 0.05

typedef struct recording {
    cJSON *script;
    fh_runner_controls held;
    fh_tick last_tick; /* or 0 for no limit */
    fh_tick ticks;
    fh_point end;
} recording;

cJSON *fh_point_json(fh_point point) {
    const double metres[] = {fh_metres(point.x), fh_metres(point.y), fh_metres(point.z)};
    return cJSON_CreateDoubleArray(metres, 3);
}

static void put(cJSON *object, const char *key, cJSON *value) {
    if (!cJSON_AddItemToObject(object, key, value)) {
        cJSON_Delete(value);
    }
}

static cJSON *entry_at(fh_tick tick) {
    cJSON *entry = cJSON_CreateObject();
    (void)cJSON_AddNumberToObject(entry, "tick", (double)tick);
    return entry;
}

static void append(cJSON *list, cJSON *item) {
    if (!cJSON_AddItemToArray(list, item)) {
        cJSON_Delete(item);
    }
}

static void add_button(cJSON *entry, const fh_game_button *button, bool is_down) {
    char name[2 * FH_MAX_NAME_BYTES + 2];
    (void)snprintf(name, sizeof name, "%s.%s", button->block->name, button->field->name);
    cJSON *input = cJSON_GetObjectItemCaseSensitive(entry, "input");
    (void)cJSON_AddBoolToObject(input ? input : cJSON_AddObjectToObject(entry, "input"), name,
                                is_down);
}

static void add_changes(cJSON *entry, const fh_runner *runner, fh_runner_controls was) {
    const fh_runner_controls now = runner->controls;
    if (now.stick != was.stick) {
        put(entry, "stick", cJSON_CreateDoubleArray((const double[]){0, now.stick}, 2));
    }
    const struct {
        const char *key;
        int value, was;
    } angles[] = {{"view_yaw", now.yaw, was.yaw}, {"view_pitch", now.pitch, was.pitch}},
      switches[] = {{"crouch", now.crouch, was.crouch},
                    {"jump", now.jump},
                    {"dash", now.dash},
                    {"use", now.use}};
    for (int i = 0; i < FH_COUNT(angles); i++) {
        if (angles[i].value != angles[i].was) {
            (void)cJSON_AddNumberToObject(entry, angles[i].key, angles[i].value);
        }
    }
    for (int i = 0; i < FH_COUNT(switches); i++) {
        if (switches[i].value != switches[i].was) {
            (void)cJSON_AddBoolToObject(entry, switches[i].key, switches[i].value);
        }
    }
    if (was.button && was.button != now.button) {
        add_button(entry, &runner->buttons[was.button - 1], false);
    }
    if (now.button && now.button != was.button) {
        add_button(entry, &runner->buttons[now.button - 1], true);
    }
}

static void record(void *user, const fh_runner *runner) {
    recording *take = user;
    fh_tick tick = fh_world_tick(runner->world);
    if (take->last_tick && tick > take->last_tick) {
        return;
    }
    cJSON *entry = entry_at(tick - 1);
    add_changes(entry, runner, take->held);
    append(cJSON_GetArraySize(entry) > 1 ? take->script : NULL, entry);
    take->held = runner->controls;
    take->ticks = tick;
    take->end = runner->state.core.position;
}

static bool play_route(fh_level_search *search, fh_graph_route route, recording *take,
                       fh_error *error) {
    const fh_graph *graph = &search->graph;
    fh_list origins = {0};
    for (int node = route.node; node != FH_NO_NODE; node = fh_node_at(graph, node)->origin.parent) {
        if (!fh_list_push(&origins, &fh_node_at(graph, node)->origin, error)) {
            free(origins.items);
            return false;
        }
    }
    fh_runner *runner = &search->runner;
    runner->observer = (fh_runner_observer){record, take};
    fh_runner_spawn(runner, fh_node_at(graph, route.node)->origin.spawn);
    for (int i = origins.count - 1; i >= 0; i--) {
        const fh_node_origin *origin = (const fh_node_origin *)origins.items + i;
        for (int k = 0; k < origin->repeats; k++) {
            (void)fh_attempt_play(runner, &origin->attempt);
        }
    }
    if (route.attempt) {
        (void)fh_attempt_play(runner, route.attempt);
    }
    runner->observer = (fh_runner_observer){0};
    free(origins.items);
    return true;
}

cJSON *fh_route_scenario(fh_level_search *search, fh_graph_route route, const char *level_path,
                         fh_point *end, fh_error *error) {
    /* No stick is like this one, so the first entry gives it, and so says that it is a gamepad. */
    recording take = {cJSON_CreateArray(), {.stick = -1}, route.last_tick};
    if (!play_route(search, route, &take, error)) {
        cJSON_Delete(take.script);
        return NULL;
    }
    *end = take.end;
    cJSON *last = entry_at(take.ticks);
    cJSON *expect = cJSON_AddObjectToObject(last, "expect");
    put(expect, "near", fh_point_json(take.end));
    (void)cJSON_AddNumberToObject(expect, "within", WITHIN);
    append(take.script, last);

    fh_place spawn = fh_world_spawn(search->runner.world,
                                    (uint32_t)fh_node_at(&search->graph, route.node)->origin.spawn);
    cJSON *pawn = cJSON_CreateObject();
    put(pawn, "position", fh_point_json(spawn.position));
    (void)cJSON_AddNumberToObject(pawn, "yaw", spawn.yaw);
    put(pawn, "script", take.script);

    cJSON *scenario = cJSON_CreateObject();
    (void)cJSON_AddNumberToObject(scenario, "version", 1);
    if (level_path) {
        (void)cJSON_AddStringToObject(scenario, "level", level_path);
    }
    (void)cJSON_AddNumberToObject(scenario, "ticks", (double)take.ticks);
    append(cJSON_AddArrayToObject(scenario, "pawns"), pawn);
    if (!scenario) {
        (void)fh_fail_memory(error);
    }
    return scenario;
}

bool fh_scenario_ends_at(const cJSON *scenario, const fh_level *level, fh_point end, bool *holds,
                         fh_error *error) {
    char *text = cJSON_PrintUnformatted(scenario);
    if (!text) {
        return fh_fail_memory(error);
    }
    fh_scenario read;
    fh_point reached = {0};
    bool is_played =
        fh_scenario_parse(&read, "a finding's scenario", text, strlen(text), level, error);
    if (is_played) {
        is_played = fh_play_unobserved(&read, &reached, error);
        fh_scenario_free(&read);
    }
    cJSON_free(text);
    *holds = fh_length(fh_between(end, reached)) <= WITHIN;
    return is_played;
}

#include "tests/bench/wander/herd.h"

#include "shared/base/hash.h"
#include "shared/mover/step.h"
#include "shared/schema/rules.h"
#include "shared/world/timeline.h"
#include "tests/bench/support/results.h"
#include "tools/geometry/check.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { GUIDES = 16 };

struct herd {
    const workload *work;
    fh_world *world;
    fh_workspace *workspace;
    fh_geometry *geometry;
    herd_totals totals;
    fh_state states[WANDERERS], before[WANDERERS];
    fh_command commands[WANDERERS];
    fh_step_result results[WANDERERS];
    fh_accumulator accumulators[WANDERERS];
};

/* Each is the size of a flight of stairs, at one of the pawns' starts. */
static bool add_guides(herd *pawns, fh_error *error) {
    const fh_shape_def box = {FH_SHAPE_BOX, .size = {3, 4, 8}};
    for (int i = 0; i < GUIDES; i++) {
        fh_point at = pawns->work->starts[i];
        char name[16];
        (void)snprintf(name, sizeof name, "wander_%d", i);
        fh_guide_def guide = fh_guide_defaults();
        guide.name = name;
        guide.shapes = &box;
        guide.shape_count = 1;
        guide.position[0] = fh_metres(at.x);
        guide.position[1] = fh_metres(at.y) + 1;
        guide.position[2] = fh_metres(at.z);
        guide.rotation[1] = 22.5 * i;
        if (!fh_world_put_guide(pawns->world, 0, &guide, error)) {
            return false;
        }
    }
    return true;
}

static bool prepare(herd *pawns, herd_def def, fh_error *error) {
    const char *aided = def.aided ? "true" : "false";
    const fh_setting settings[] = {{"max_speed", def.speed}, {"acceleration", "100000"},
                                   {"air_control", "1"},     {"pawn_collision", "false"},
                                   {"mantle", aided},        {"guides", aided}};
    const fh_level *level = pawns->work->level;
    pawns->world = fh_world_create(
        &(fh_world_def){level, NULL, WANDER_RATE, settings, FH_COUNT(settings)}, error);
    pawns->workspace = fh_workspace_create(def.lanes, error);
    pawns->geometry = def.checked ? fh_geometry_create(level, error) : NULL;
    return pawns->world && pawns->workspace && (pawns->geometry || !def.checked) &&
           (!def.aided || add_guides(pawns, error));
}

herd *herd_create(const workload *work, herd_def def, fh_error *error) {
    herd *pawns = calloc(1, sizeof *pawns);
    if (!pawns) {
        (void)fh_fail_memory(error);
        return NULL;
    }
    pawns->work = work;
    if (!prepare(pawns, def, error)) {
        herd_finish(pawns);
        return NULL;
    }
    for (uint32_t i = 0; i < WANDERERS; i++) {
        fh_state_spawn(pawns->world, i + 1, work->starts[i], 0, i, &pawns->states[i]);
    }
    return pawns;
}

static void take_result(herd *pawns, uint32_t pawn) {
    const fh_rules *rules = fh_world_rules(pawns->world);
    herd_totals *totals = &pawns->totals;
    fh_state *state = &pawns->states[pawn];
    if (pawns->geometry) {
        fh_geometry_finding finding =
            fh_geometry_check(pawns->geometry, pawns->world, pawn + 1, &pawns->before[pawn], state);
        totals->deepest = fmax(totals->deepest, finding.depth);
        totals->tunnelled += finding.passed_through;
        pawns->before[pawn] = *state;
    }
    for (int i = 0; i < pawns->results[pawn].event_count; i++) {
        const fh_event_type *type = fh_rules_event(rules, pawns->results[pawn].events[i].type);
        totals->mantles += type == &fh_event_mantle_start;
        totals->guide_entries += type == &fh_event_guide_enter;
        if (type == &fh_event_respawn) {
            state->core.position = pawns->before[pawn].core.position = pawns->work->starts[pawn];
        }
    }
}

void herd_tick(herd *pawns, int tick) {
    const fh_rules *rules = fh_world_rules(pawns->world);
    if (tick == 0) {
        memcpy(pawns->before, pawns->states, sizeof pawns->before);
    }
    for (int i = 0; i < WANDERERS; i++) {
        wander_input wanted = pawns->work->inputs[tick][i];
        fh_input input = {.move = {0, 0, -1}, .view_yaw = wanted.yaw, .jump = wanted.jump};
        fh_accumulator_add(&pawns->accumulators[i], rules, &fh_input_block, &input, NULL);
        fh_accumulator_take(&pawns->accumulators[i], rules, WANDER_RATE, (fh_tick)tick,
                            &pawns->commands[i]);
    }
    double began = fh_cpu_seconds();
    fh_world_seek(pawns->world, (fh_tick)tick);
    for (uint32_t i = 0; i < WANDERERS; i++) {
        fh_step_pawn(pawns->world, pawns->workspace, i + 1, &pawns->states[i], &pawns->commands[i],
                     NULL, &pawns->results[i]);
    }
    pawns->totals.seconds += fh_cpu_seconds() - began;
    for (uint32_t i = 0; i < WANDERERS; i++) {
        take_result(pawns, i);
    }
}

herd_totals herd_finish(herd *pawns) {
    if (!pawns) {
        return (herd_totals){0};
    }
    herd_totals totals = pawns->totals;
    for (int i = 0; pawns->world && i < WANDERERS; i++) {
        fh_layout layout = fh_state_layout(fh_world_rules(pawns->world));
        totals.hash = fh_hash_add(totals.hash, fh_words_hash(layout, pawns->states[i].words));
    }
    fh_geometry_destroy(pawns->geometry);
    fh_workspace_destroy(pawns->workspace);
    fh_world_destroy(pawns->world);
    free(pawns);
    return totals;
}

#include "tools/synctest/stage.h"

#include <inttypes.h>
#include <stdlib.h>

enum { LOGGED_FAULTS = 10 };

bool fh_stage_open(fh_stage *stage, const fh_stage_def *def, fh_error *error) {
    *stage = (fh_stage){.def = *def, .world = fh_world_create(&def->world, error)};
    if (!stage->world) {
        return false;
    }
    fh_world_seek(stage->world, def->start_tick);
    stage->actors = calloc((size_t)def->actor_count, sizeof(fh_stage_pawn));
    stage->bodies = calloc((size_t)def->actor_count, sizeof(fh_pawn_pose));
    stage->workspace = fh_workspace_create(0, error);
    stage->rewind = def->synctest ? fh_rewind_create(stage->world, def->actor_count) : NULL;
    if (!stage->actors || !stage->bodies || !stage->workspace ||
        (def->synctest && !stage->rewind)) {
        return fh_fail_memory(error);
    }
    for (int i = 0; i < def->actor_count; i++) {
        stage->actors[i].pawn = (fh_pawn_id)i + 1;
    }
    return true;
}

void fh_stage_close(fh_stage *stage) {
    fh_rewind_destroy(stage->rewind);
    fh_workspace_destroy(stage->workspace);
    free(stage->bodies);
    free(stage->actors);
    fh_world_destroy(stage->world);
    *stage = (fh_stage){0};
}

fh_handle fh_stage_order(fh_stage *stage, int actor, fh_tick tick, const fh_order *order,
                         fh_error *error) {
    fh_stage_pawn *ordered = &stage->actors[actor];
    return fh_schedule_add(&ordered->schedule, stage->world, &ordered->state, tick, order, error);
}

void fh_stage_aim(fh_stage *stage, int actor, const fh_point *target) {
    fh_schedule *schedule = &stage->actors[actor].schedule;
    schedule->has_target = target != NULL;
    schedule->target = target ? *target : (fh_point){0};
}

static void step_actor(fh_stage *stage, int index) {
    const fh_world *world = stage->world;
    fh_audit *audit = stage->def.audit;
    fh_stage_pawn *actor = &stage->actors[index];
    fh_tick tick = fh_world_tick(world);
    fh_state before = actor->state;
    fh_command command;
    fh_external_input external = {0};
    fh_step_result result;
    fh_accumulator_take(&actor->input, fh_world_rules(world), fh_world_tick_rate(world), tick,
                        &command);
    fh_schedule_take(&actor->schedule, tick, &external);
    external.push[0] = stage->bodies[index].push[0];
    external.push[1] = stage->bodies[index].push[1];
    fh_step_pawn(world, stage->workspace, actor->pawn, &actor->state, &command, &external, &result);

    fh_pawn_step step = {tick,          actor->pawn, "",        &before,
                         &actor->state, &command,    &external, &result};
    if (result.fault && audit->faults < LOGGED_FAULTS) {
        fh_log(audit->logger, FH_LOG_WARNING, "pawn %d, tick %" PRIu64 ": %s: %s", index, tick,
               result.fault_subject ? result.fault_subject : "the step", result.fault);
    }
    fh_audit_count(audit, &step);
    fh_audit_geometry(audit, world, index, actor->pawn, &before, &actor->state);
    if (stage->rewind) {
        fh_rewind_record(stage->rewind, index, &step);
    }
    stage->def.stepped(stage->def.user, world, index, &step);
}

bool fh_stage_tick(fh_stage *stage) {
    int count = stage->def.actor_count;
    for (int i = 0; i < count; i++) {
        stage->bodies[i] = fh_pawn_pose_of(stage->actors[i].pawn, &stage->actors[i].state);
    }
    fh_bodies_push(stage->bodies, count, fh_world_tick_rate(stage->world));
    for (int i = 0; i < count; i++) {
        step_actor(stage, i);
    }
    fh_tick tick = fh_world_tick(stage->world);
    bool same =
        !stage->rewind || fh_rewind_check(stage->rewind, stage->world, stage->def.audit->report);
    fh_world_seek(stage->world, tick + 1);
    if (tick >= stage->def.start_tick + FH_REWIND_TICKS) {
        fh_world_forget(stage->world, tick - FH_REWIND_TICKS);
    }
    return same;
}

void fh_stage_report(const fh_stage *stage) {
    const fh_rules *rules = fh_world_rules(stage->world);
    cJSON *report = stage->def.audit->report;
    uint64_t hash = FH_HASH_START;
    uint64_t presses = 0;
    for (int i = 0; i < stage->def.actor_count; i++) {
        const fh_stage_pawn *actor = &stage->actors[i];
        hash = fh_hash_add_state(hash, stage->world, &actor->state);
        presses += actor->input.presses;
    }
    fh_report_large(report, "ticks", fh_world_tick(stage->world) - stage->def.start_tick);
    fh_report_large(report, "presses.sent", presses);
    fh_audit_report_steps(stage->def.audit, rules);
    fh_audit_report(stage->def.audit, rules);
    if (stage->rewind) {
        fh_report_large(report, "resimulated_ticks", fh_rewind_resimulated(stage->rewind));
    }
    fh_report_hash(report, "final_hash", hash);
}

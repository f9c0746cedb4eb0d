#include "tools/synctest/offline.h"

#include <inttypes.h>
#include <stdlib.h>

enum { LOGGED_FAULTS = 10 };

static void audit_step(void *user, const fh_world *world, fh_sim_pawn *pawn) {
    fh_offline *offline = user;
    fh_audit *audit = offline->def.audit;
    int index = (int)pawn->id - 1;
    fh_pawn_step step = fh_sim_last_step(world, pawn);
    const fh_step_result *result = step.result;
    if (result->fault && !audit->fails_on_faults && audit->faults < LOGGED_FAULTS) {
        fh_log(audit->logger, FH_LOG_WARNING, "pawn %d, tick %" PRIu64 ": %s: %s", index, step.tick,
               result->fault_subject ? result->fault_subject : "the step", result->fault);
    }
    fh_audit_fault(audit, index, &step);
    fh_audit_count(audit, &step);
    fh_audit_step_geometry(audit, world, index, &step);
    if (offline->rollback) {
        fh_rollback_record(offline->rollback, &step);
    }
    offline->def.stepped(offline->def.user, world, index, &step);
}

static void audit_object(void *user, const fh_world *world, const fh_sim_object *object) {
    fh_audit *audit = ((fh_offline *)user)->def.audit;
    if (object->fault && !audit->fails_on_faults && audit->faults < LOGGED_FAULTS) {
        fh_log(audit->logger, FH_LOG_WARNING, "an object, tick %" PRIu64 ": %s: %s",
               fh_world_tick(world), object->fault_subject, object->fault);
    }
    fh_audit_object_fault(audit, fh_world_tick(world), object);
    fh_audit_count_object(audit, object);
}

static void audit_bodies(void *user, const fh_world *world) {
    fh_offline *offline = user;
    fh_audit_bodies(offline->def.audit, world, &offline->sim.bodies);
    if (offline->def.committed) {
        offline->def.committed(offline->def.user, world);
    }
}

bool fh_offline_open(fh_offline *offline, const fh_offline_def *def, fh_error *error) {
    *offline = (fh_offline){.def = *def, .world = fh_world_create(&def->world, error)};
    fh_sim_def sim = {.supply = fh_local_pawn_supply,
                      .object_stepped = audit_object,
                      .stepped = audit_step,
                      .committed = audit_bodies,
                      .user = offline};
    if (!offline->world || !fh_sim_init(&offline->sim, &sim, error)) {
        return false;
    }
    offline->sim.keeps_previous = true;
    fh_world_seek(offline->world, def->start_tick);
    offline->pawns = calloc((size_t)def->pawn_count, sizeof *offline->pawns);
    bool is_open = offline->pawns && fh_sim_load_bodies(&offline->sim, offline->world, NULL);
    for (int i = 0; is_open && i < def->pawn_count; i++) {
        offline->pawns[i].sim.id = (fh_pawn_id)i + 1;
        is_open = fh_sim_add(&offline->sim, &offline->pawns[i].sim, NULL);
    }
    if (is_open && def->synctest) {
        offline->rollback = fh_rollback_create(offline->world, def->pawn_count, def->audit->report);
        is_open = offline->rollback != NULL;
    }
    return is_open || fh_fail_memory(error);
}

void fh_offline_close(fh_offline *offline) {
    fh_rollback_destroy(offline->rollback);
    fh_sim_free(&offline->sim);
    free(offline->pawns);
    fh_world_destroy(offline->world);
}

static bool give_input(void *user, int player, const fh_block *block, const void *data) {
    fh_offline *offline = user;
    return fh_accumulator_add(&offline->pawns[player].input, fh_world_rules(offline->world), block,
                              data, NULL);
}

static fh_handle give_order(void *user, int player, fh_tick tick, const fh_order *order,
                            fh_error *error) {
    fh_offline *offline = user;
    fh_local_pawn *pawn = &offline->pawns[player];
    return fh_schedule_add(&pawn->schedule, offline->world, &pawn->sim.state, tick, order, error);
}

static void set_target(void *user, int player, const fh_point *target) {
    fh_schedule_target(&((fh_offline *)user)->pawns[player].schedule, target);
}

static fh_tick safe_tick(void *user, int player) {
    (void)player;
    return fh_world_tick(((fh_offline *)user)->world) + FH_OFFLINE_NOTICE_TICKS;
}

fh_test_backend fh_offline_backend(fh_offline *offline) {
    return (fh_test_backend){give_input, give_order, set_target, safe_tick, offline};
}

bool fh_offline_tick(fh_offline *offline) {
    fh_tick tick = fh_world_tick(offline->world);
    fh_sim_tick(&offline->sim, offline->world, (fh_tick_info){.tick = tick});
    bool same =
        !offline->rollback || fh_rollback_verify(offline->rollback, offline->world, &offline->sim);
    if (tick >= offline->def.start_tick + FH_ROLLBACK_CHECK_TICKS) {
        fh_world_forget(offline->world, tick - FH_ROLLBACK_CHECK_TICKS);
    }
    return same;
}

void fh_offline_report(const fh_offline *offline) {
    const fh_rules *rules = fh_world_rules(offline->world);
    cJSON *report = offline->def.audit->report;
    uint64_t hash = FH_HASH_START;
    uint64_t presses = 0;
    for (int i = 0; i < offline->def.pawn_count; i++) {
        hash = fh_hash_add_state(hash, offline->world, &offline->pawns[i].sim.state);
        presses += offline->pawns[i].input.presses;
    }
    fh_report_large(report, "ticks", fh_world_tick(offline->world) - offline->def.start_tick);
    fh_report_large(report, "presses.sent", presses);
    fh_audit_report_steps(offline->def.audit, rules);
    fh_audit_report(offline->def.audit, rules);
    if (offline->rollback) {
        fh_report_large(report, "resimulated_ticks", fh_rollback_resimulated(offline->rollback));
    }
    fh_report_hash(report, "final_hash", fh_body_set_hash(&offline->sim.bodies, hash));
}

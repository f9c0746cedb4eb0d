#include "client/evidence.h"

#include "shared/base/report.h"

#include <inttypes.h>
#include <stdlib.h>

fh_step_inputs fh_server_inputs(const fh_cause_check *check, fh_tick tick) {
    return (fh_step_inputs){*fh_replication_command(check->replication, tick),
                            fh_replication_server_step(check->replication, tick)->external,
                            fh_world_revision(check->history->world)};
}

fh_tick fh_first_untold(const fh_cause_check *check, fh_tick end) {
    fh_tick tick = check->history->confirmed_tick;
    while (tick < end && fh_replication_server_step(check->replication, tick)) {
        tick++;
    }
    return tick;
}

void fh_describe_difference(fh_tick tick, fh_difference found, fh_correction *correction) {
    FH_ASSERT(found.field);
    correction->tick = tick;
    correction->field = found.field;
    correction->predicted = found.first;
    correction->actual = found.second;
}

static void log_unexplained(const fh_cause_check *check, fh_correction *correction) {
    correction->cause = FH_CAUSE_UNEXPLAINED;
    fh_log(check->logger, FH_LOG_ERROR,
           "unexplained correction at tick %" PRIu64
           ": %s was predicted as %.10g, but should be %.10g",
           correction->tick, correction->field, correction->predicted, correction->actual);
}

/* With the world as the step into `tick` saw it. The confirmed state has no such step. */
void fh_report_own_desync(const fh_cause_check *check, fh_tick tick, const fh_state *replayed,
                          fh_desync desync, fh_correction *correction) {
    const fh_history *history = check->history;
    int steps = tick > history->confirmed_tick;
    const fh_predicted_tick *first = fh_history_at(history, tick - (fh_tick)steps);
    log_unexplained(check, correction);
    desync.world = history->world;
    desync.pawn = check->replication->pawn;
    desync.first_tick = tick - (fh_tick)steps;
    desync.tick_count = steps;
    desync.confirmed = steps > 0 ? &first->state : &history->confirmed;
    desync.commands = &first->assumed.command;
    desync.externals = &first->assumed.external;
    desync.doors = &first->assumed.doors;
    desync.predicted = &fh_history_at(history, tick)->state;
    desync.actual = replayed;
    desync.correction = correction;
    desync.is_own_replay = true;
    FH_PROBE(check->probes, desynced, &desync);
}

void fh_report_server_desync(const fh_cause_check *check, const fh_kept_snapshot *snapshot,
                             fh_desync desync, fh_correction *correction) {
    const fh_history *history = check->history;
    size_t count = (size_t)(snapshot->summary.tick - history->confirmed_tick);
    fh_command *commands = malloc(count * sizeof *commands);
    fh_external_input *externals = malloc(count * sizeof *externals);
    log_unexplained(check, correction);
    if (commands && externals) {
        for (size_t i = 0; i < count; i++) {
            fh_step_inputs actual = fh_server_inputs(check, history->confirmed_tick + i);
            commands[i] = actual.command;
            externals[i] = actual.external;
        }
        fh_world_seek(history->world, snapshot->summary.tick - 1);
        desync.world = history->world;
        desync.pawn = check->replication->pawn;
        desync.first_tick = history->confirmed_tick;
        desync.tick_count = (int)count;
        desync.confirmed = &history->confirmed;
        desync.commands = commands;
        desync.externals = externals;
        desync.predicted = &fh_history_at(history, snapshot->summary.tick)->state;
        desync.actual = &snapshot->state;
        desync.correction = correction;
        FH_PROBE(check->probes, desynced, &desync);
    }
    free(commands);
    free(externals);
}

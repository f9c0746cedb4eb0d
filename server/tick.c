/* One tick of every pawn. Only the middle of its three passes runs on several threads, and there
 * each pawn writes to nothing but its own, so the result does not depend on their number. */
#include "server/internal.h"

#include "server/game/hooks.h"

#include "shared/schema/rules.h"

/* False if the command is a substitute. */
static bool take_command(const fh_server *server, fh_match_pawn *server_pawn) {
    if (server_pawn->player) {
        return fh_input_buffer_take(&server_pawn->player->input_buffer, server->tick,
                                    &server_pawn->command);
    }
    fh_accumulator_take(server_pawn->accumulator, server->rules, server->def.tick_rate,
                        server->tick, &server_pawn->command);
    return true;
}

static void keep_events(const fh_server *server, fh_match_pawn *server_pawn,
                        const fh_step_result *result) {
    for (int i = 0; i < result->event_count; i++) {
        fh_step_event event = result->events[i];
        server_pawn->events[server_pawn->event_count++ % FH_MAX_PAWN_EVENTS] =
            (fh_timed_event){server->tick, event};
        if (!fh_rules_event(server->rules, event.type)->owner_only) {
            server_pawn->shared_events_until = server->tick + 1;
        }
    }
}

static void call_hook(const fh_server *server, const fh_match_pawn *server_pawn,
                      void (*hook)(void *, const fh_pawn *, fh_tick_info)) {
    if (hook) {
        fh_pawn pawn = fh_match_pawn_view(server, server_pawn);
        hook(server->def.hooks.user, &pawn, (fh_tick_info){.tick = server->tick});
    }
}

static void step_pawn(const fh_server *server, fh_workspace *workspace, fh_match_pawn *server_pawn,
                      const int32_t push[2], fh_outcome *outcome) {
    bool own_command = take_command(server, server_pawn);
    fh_external_input external = {0};
    fh_schedule_take(&server_pawn->schedule, server->tick, &external);
    external.push[0] = push[0];
    external.push[1] = push[1];
    if (server->probe_count > 0) {
        outcome->external = external;
        outcome->before = server_pawn->state;
    }
    fh_step_pawn(server->level.world, workspace, server_pawn->id, &server_pawn->state,
                 &server_pawn->command, &external, &outcome->result);
    keep_events(server, server_pawn, &outcome->result);

    fh_player *player = server_pawn->player;
    bool expected = player && fh_input_buffer_expects(&player->input_buffer, server->tick);
    outcome->missed_input = expected && !own_command;
    if (player) {
        fh_external_history_record(&player->external_history, server->tick, &server_pawn->command,
                                   !own_command, &external);
        player->counts.ticks += expected;
        player->counts.missed_inputs += outcome->missed_input;
        player->counts.presses_applied += (uint64_t)outcome->result.presses_applied;
        player->counts.presses_skipped += (uint64_t)outcome->result.presses_skipped;
    }
}

static void place_some(void *user, int worker, int first, int end) {
    (void)worker;
    const fh_server *server = user;
    for (int i = first; i < end; i++) {
        if (i + 8 < end) {
            fh_prefetch(server->server_pawns[i + 8], offsetof(fh_match_pawn, state.core.guide));
        }
        server->scratch.bodies[i] =
            fh_pawn_pose_of(server->server_pawns[i]->id, &server->server_pawns[i]->state);
    }
}

/* The second stage follows pointers that the first has fetched. */
static void prefetch_after(const fh_server *server, int at, int end) {
    if (at + 2 < end) {
        const fh_match_pawn *server_pawn = server->server_pawns[at + 2];
        fh_prefetch(server_pawn->state.words, fh_delta_bytes(&server->codecs.state));
        fh_prefetch(server_pawn->command.words, fh_delta_bytes(&server->codecs.command));
        fh_prefetch_line(&server_pawn->schedule.count);
        fh_prefetch_line(&server->scratch.outcomes[at + 2]);
        fh_prefetch_line(&server->scratch.outcomes[at + 2].result.event_count);
        if (server_pawn->player) {
            fh_player_prefetch(server_pawn->player);
        }
    }
    const fh_player *player = at + 1 < end ? server->server_pawns[at + 1]->player : NULL;
    if (player) {
        fh_input_buffer_prefetch(&player->input_buffer, server->tick, server->tick + 1);
        fh_external_history_prefetch(&player->external_history, server->tick, server->tick + 1);
    }
}

static void step_some(void *user, int worker, int first, int end) {
    const fh_server *server = user;
    const fh_server_scratch *scratch = &server->scratch;
    for (int i = first; i < end; i++) {
        prefetch_after(server, i, end);
        int32_t push[2];
        fh_crowd_push(&scratch->crowd, i, push);
        step_pawn(server, server->workers[worker].workspace, server->server_pawns[i], push,
                  &scratch->outcomes[i]);
    }
}

static void report_step(fh_server *server, const fh_match_pawn *server_pawn,
                        const fh_outcome *outcome) {
    for (int i = 0; i < outcome->result.event_count; i++) {
        fh_event_queue_push(&server->event_queue,
                            fh_event_from_step(server->level.world, server_pawn->id, server->tick,
                                               outcome->result.events[i]));
    }
    fh_event_queue_fault(&server->event_queue, server_pawn->id, server->tick, &outcome->result);
    fh_pawn_step step = {.tick = server->tick,
                         .pawn = server_pawn->id,
                         .name = server_pawn->name,
                         .before = &outcome->before,
                         .after = &server_pawn->state,
                         .command = &server_pawn->command,
                         .external = &outcome->external,
                         .result = &outcome->result,
                         .missed_input = outcome->missed_input};
    FH_PROBE(server, stepped, server->level.world, &step);
    call_hook(server, server_pawn, server->def.hooks.after_tick);
}

void fh_server_step(fh_server *server) {
    fh_world *world = server->level.world;
    fh_game_before_tick(server);
    FH_PROBE(server, before_tick, world, server->tick);
    for (int i = 0; server->def.hooks.before_tick && i < server->pawn_count; i++) {
        if (!server->server_pawns[i]->removed) {
            call_hook(server, server->server_pawns[i], server->def.hooks.before_tick);
        }
    }
    fh_match_pawns_sweep(server);

    int count = server->pawn_count;
    fh_server_scratch *scratch = &server->scratch;
    fh_thread_pool_run(server->pool, place_some, server, count);
    scratch->crowd = fh_crowd_of(scratch->bodies, count, server->def.tick_rate);
    fh_thread_pool_run(server->pool, step_some, server, count);
    for (int i = 0; i < count; i++) {
        if (!server->server_pawns[i]->removed) {
            report_step(server, server->server_pawns[i], &scratch->outcomes[i]);
        }
    }
    FH_PROBE(server, after_tick, world, server->tick);

    server->tick++;
    server->stats.ticks++;
    fh_world_seek(world, server->tick);
    fh_game_after_tick(server);
    fh_tick history = (fh_tick)fh_history_ticks(server->def.tick_rate);
    if (server->tick % history == 0) {
        fh_world_forget(world, server->tick - history);
    }
}

/* One tick of every pawn. Only the middle of its three passes runs on several threads, and there
 * each pawn writes to nothing but its own, so the result does not depend on their number. */
#include "server/internal.h"

#include "server/game/hooks.h"

#include "shared/mover/rules.h"

/* False if the command is a substitute. */
static bool take_command(const fh_server *server, fh_actor *actor) {
    if (actor->player) {
        return fh_inbox_take(&actor->player->inbox, server->tick, &actor->command);
    }
    fh_accumulator_take(actor->accumulator, server->rules, server->def.tick_rate, server->tick,
                        &actor->command);
    return true;
}

static void keep_events(const fh_server *server, fh_actor *actor, const fh_step_result *result) {
    for (int i = 0; i < result->event_count; i++) {
        fh_step_event event = result->events[i];
        actor->events[actor->event_count++ % FH_MAX_PAWN_EVENTS] =
            (fh_timed_event){server->tick, event};
        if (!fh_rules_event(server->rules, event.type)->owner_only) {
            actor->shared_events_until = server->tick + 1;
        }
    }
}

static void call_hook(const fh_server *server, const fh_actor *actor,
                      void (*hook)(void *, const fh_pawn *, fh_tick_info)) {
    if (hook) {
        fh_pawn pawn = fh_actor_view(server, actor);
        hook(server->def.hooks.user, &pawn, (fh_tick_info){.tick = server->tick});
    }
}

static void step_actor(const fh_server *server, fh_workspace *workspace, fh_actor *actor,
                       const int32_t push[2], fh_outcome *outcome) {
    bool own_command = take_command(server, actor);
    fh_outside outside;
    fh_schedule_take(&actor->schedule, server->tick, &outside);
    outside.push[0] = push[0];
    outside.push[1] = push[1];
    if (server->probe_count > 0) {
        outcome->outside = outside;
        outcome->before = actor->state;
    }
    fh_step_pawn(server->level.world, workspace, actor->id, &actor->state, &actor->command,
                 &outside, &outcome->result);
    keep_events(server, actor, &outcome->result);

    fh_player *player = actor->player;
    bool expected = player && fh_inbox_expects(&player->inbox, server->tick);
    outcome->missed_input = expected && !own_command;
    if (player) {
        fh_ledger_record(&player->ledger, server->tick, &actor->command, !own_command, &outside);
        player->counts.ticks += expected;
        player->counts.missed_inputs += outcome->missed_input;
        player->counts.presses_applied += (uint64_t)outcome->result.presses_applied;
        player->counts.presses_skipped += (uint64_t)outcome->result.presses_skipped;
    }
}

static void place_some(void *user, int hand, int first, int end) {
    (void)hand;
    const fh_server *server = user;
    for (int i = first; i < end; i++) {
        if (i + 8 < end) {
            fh_prefetch(server->actors[i + 8], offsetof(fh_actor, state.core.guide));
        }
        server->scratch.bodies[i] = fh_body_of(server->actors[i]->id, &server->actors[i]->state);
    }
}

/* The second stage follows pointers that the first has fetched. */
static void prefetch_after(const fh_server *server, int at, int end) {
    if (at + 2 < end) {
        const fh_actor *actor = server->actors[at + 2];
        fh_prefetch(actor->state.words, fh_delta_bytes(&server->codecs.state));
        fh_prefetch(actor->command.words, fh_delta_bytes(&server->codecs.command));
        fh_prefetch_line(&actor->schedule.count);
        fh_prefetch_line(&server->scratch.outcomes[at + 2]);
        fh_prefetch_line(&server->scratch.outcomes[at + 2].result.event_count);
        if (actor->player) {
            fh_player_prefetch(actor->player);
        }
    }
    const fh_player *player = at + 1 < end ? server->actors[at + 1]->player : NULL;
    if (player) {
        fh_inbox_prefetch(&player->inbox, server->tick, server->tick + 1);
        fh_ledger_prefetch(&player->ledger, server->tick, server->tick + 1);
    }
}

static void step_some(void *user, int hand, int first, int end) {
    const fh_server *server = user;
    const fh_server_scratch *scratch = &server->scratch;
    for (int i = first; i < end; i++) {
        prefetch_after(server, i, end);
        int32_t push[2];
        fh_crowd_push(&scratch->crowd, i, push);
        step_actor(server, server->hands[hand].workspace, server->actors[i], push,
                   &scratch->outcomes[i]);
    }
}

static void report_step(fh_server *server, const fh_actor *actor, const fh_outcome *outcome) {
    for (int i = 0; i < outcome->result.event_count; i++) {
        fh_outlet_push(&server->outlet,
                       fh_event_from_step(server->level.world, actor->id, server->tick,
                                          outcome->result.events[i]));
    }
    fh_outlet_fault(&server->outlet, actor->id, server->tick, &outcome->result);
    fh_pawn_step step = {.tick = server->tick,
                         .pawn = actor->id,
                         .name = actor->name,
                         .before = &outcome->before,
                         .after = &actor->state,
                         .command = &actor->command,
                         .outside = &outcome->outside,
                         .result = &outcome->result,
                         .missed_input = outcome->missed_input};
    FH_PROBE(server, stepped, server->level.world, &step);
    call_hook(server, actor, server->def.hooks.after_tick);
}

void fh_server_step(fh_server *server) {
    fh_world *world = server->level.world;
    fh_game_before_tick(server);
    FH_PROBE(server, before_tick, world, server->tick);
    for (int i = 0; server->def.hooks.before_tick && i < server->actor_count; i++) {
        if (!server->actors[i]->removed) {
            call_hook(server, server->actors[i], server->def.hooks.before_tick);
        }
    }
    fh_actors_sweep(server);

    int count = server->actor_count;
    fh_server_scratch *scratch = &server->scratch;
    fh_crew_run(server->crew, place_some, server, count);
    scratch->crowd = fh_crowd_of(scratch->bodies, count, server->def.tick_rate);
    fh_crew_run(server->crew, step_some, server, count);
    for (int i = 0; i < count; i++) {
        if (!server->actors[i]->removed) {
            report_step(server, server->actors[i], &scratch->outcomes[i]);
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

#include "server/internal.h"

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

static void keep_events(fh_server *server, fh_actor *actor, const fh_step_result *result) {
    for (int i = 0; i < result->event_count; i++) {
        fh_step_event event = result->events[i];
        actor->events[actor->event_count++ % FH_MAX_PAWN_EVENTS] =
            (fh_timed_event){server->tick, event};
        if (!fh_rules_event(server->rules, event.type)->owner_only) {
            actor->shared_events_until = server->tick + 1;
        }
        fh_outlet_push(&server->outlet,
                       fh_event_from_step(server->level.world, actor->id, server->tick, event));
    }
}

static void call_hook(const fh_server *server, const fh_actor *actor,
                      void (*hook)(void *, const fh_pawn *, fh_tick_info)) {
    if (hook) {
        fh_pawn pawn = fh_actor_view(server, actor);
        hook(server->def.hooks.user, &pawn, (fh_tick_info){.tick = server->tick});
    }
}

static void step_actor(fh_server *server, fh_actor *actor, const int32_t push[2]) {
    call_hook(server, actor, server->def.hooks.before_tick);
    bool own_command = take_command(server, actor);
    fh_outside outside;
    fh_schedule_take(&actor->schedule, server->tick, &outside);
    outside.push[0] = push[0];
    outside.push[1] = push[1];

    fh_state before;
    if (server->probe_count > 0) {
        before = actor->state;
    }
    fh_step_result result;
    fh_step_pawn(server->level.world, server->workspace, actor->id, &actor->state, &actor->command,
                 &outside, &result);
    keep_events(server, actor, &result);
    fh_outlet_fault(&server->outlet, actor->id, server->tick, &result);

    fh_player *player = actor->player;
    bool expected = player && fh_inbox_expects(&player->inbox, server->tick);
    if (player) {
        fh_ledger_record(&player->ledger, server->tick, &actor->command, !own_command, &outside);
        player->counts.ticks += expected;
        player->counts.missed_inputs += expected && !own_command;
        player->counts.presses_applied += (uint64_t)result.presses_applied;
        player->counts.presses_skipped += (uint64_t)result.presses_skipped;
    }
    fh_pawn_step step = {.tick = server->tick,
                         .pawn = actor->id,
                         .name = actor->name,
                         .before = &before,
                         .after = &actor->state,
                         .command = &actor->command,
                         .outside = &outside,
                         .result = &result,
                         .missed_input = expected && !own_command};
    FH_PROBE(server, stepped, server->level.world, &step);
    call_hook(server, actor, server->def.hooks.after_tick);
}

void fh_server_step(fh_server *server) {
    fh_world *world = server->level.world;
    FH_PROBE(server, before_tick, world, server->tick);
    fh_actors_sweep(server);

    int count = server->actor_count;
    fh_body *bodies = server->scratch.bodies;
    for (int i = 0; i < count; i++) {
        bodies[i] = fh_body_of(server->actors[i]->id, &server->actors[i]->state);
    }
    fh_bodies_push(bodies, count, server->def.tick_rate);
    for (int i = 0; i < count; i++) {
        if (!server->actors[i]->removed) {
            step_actor(server, server->actors[i], bodies[i].push);
        }
    }
    FH_PROBE(server, after_tick, world, server->tick);

    server->tick++;
    server->stats.ticks++;
    fh_world_seek(world, server->tick);
    fh_tick history = (fh_tick)fh_history_ticks(server->def.tick_rate);
    if (server->tick % history == 0) {
        fh_world_forget(world, server->tick - history);
    }
}

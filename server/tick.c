/* The authority. An update reads the network, steps every pawn once for each tick that is due, and
 * sends the result. It steps on time whatever has arrived, and never takes a tick back. */
#include "server/server.h"

#include "server/connection/download.h"
#include "server/connection/messages.h"
#include "server/prefetch.h"
#include "shared/base/assert.h"

/* Keeps rounding from making an update at fh_server_next_update fall just short. */
static const double due_slack = 1e-5;

/* ---- One pawn's part in a tick ---- */

/* The command is the player's, or a substitute. All else that goes into the step is recorded too,
 * so that the client can prove why its prediction was wrong. */
static void supply_input(void *user, const fh_world *world, fh_sim_pawn *sim) {
    const fh_match *match = &((const fh_server *)user)->match;
    fh_match_pawn *pawn = (fh_match_pawn *)sim;
    fh_player *player = pawn->player;
    FH_ASSERT(fh_world_tick(world) == match->tick);
    fh_schedule_take(&pawn->schedule, match->tick, &sim->external);
    if (!player) {
        fh_accumulator_take(pawn->input, match->rules, match->def.tick_rate, match->tick,
                            &sim->command);
        return;
    }
    bool substituted = !fh_input_buffer_take(&player->inputs, &sim->command);
    fh_external_history_record(&player->externals, match->tick, &sim->command, substituted,
                               &sim->external);
    bool expected = fh_input_buffer_expects(&player->inputs);
    pawn->missed_input = expected && substituted;
    player->counts.ticks += expected;
    player->counts.missed_inputs += pawn->missed_input;
}

static void revise_input(void *user, const fh_world *world, fh_sim_pawn *sim) {
    (void)user;
    fh_player *player = ((fh_match_pawn *)sim)->player;
    if (player) {
        fh_external_history_revise(&player->externals, fh_world_tick(world), &sim->external);
    }
}

static void commit_object(void *user, const fh_world *world, const fh_sim_object *object) {
    fh_server *server = user;
    fh_object_store_commit(&server->objects, object);
    fh_match_keep_object_events(&server->match, object);
    FH_SERVER_PROBE(&server->match, object_stepped, world, object);
}

static fh_object_id admit_object(void *user, const fh_sim_object *object) {
    return fh_object_store_admit(&((fh_server *)user)->objects, object);
}

static void commit_step(void *user, const fh_world *world, fh_sim_pawn *sim) {
    fh_match *match = &((fh_server *)user)->match;
    fh_match_pawn *pawn = (fh_match_pawn *)sim;
    if (sim->result.presses_applied + sim->result.presses_skipped > 0 && pawn->player) {
        pawn->player->counts.presses_applied += (uint64_t)sim->result.presses_applied;
        pawn->player->counts.presses_skipped += (uint64_t)sim->result.presses_skipped;
    }
    fh_match_keep_events(match, pawn);
    if (match->probe_count > 0) {
        fh_pawn_step step = fh_sim_last_step(world, sim);
        step.missed_input = pawn->missed_input;
        FH_SERVER_PROBE(match, stepped, world, &step);
    }
}

static void commit_tick(void *user, const fh_world *world) {
    fh_server *server = user;
    fh_match *match = &server->match;
    fh_event_queue_push_bodies(&match->events, world, &match->sim.bodies);
    fh_snapshots_observe(&server->snapshots);
    FH_SERVER_PROBE(match, after_tick, world, match->tick);
}

static void release_pawn(void *user, fh_sim_pawn *sim) {
    fh_server *server = user;
    fh_match_pawn *pawn = (fh_match_pawn *)sim;
    fh_object_replication_forget(&server->object_replication, pawn);
    fh_snapshots_forget(&server->snapshots, pawn);
    fh_lag_compensation_forget(&server->rewind, pawn);
    fh_player_destroy(&server->match, pawn->player);
    fh_match_release(&server->match, pawn);
}

static void parallel_for(void *pool, fh_sim_task *task, void *user, int count) {
    fh_thread_pool_run(pool, task, user, count);
}

bool fh_tick_init(fh_server *server, fh_error *error) {
    fh_sim_def def = {.supply = supply_input,
                      .revised = revise_input,
                      .object_stepped = commit_object,
                      .admit_object = admit_object,
                      .stepped = commit_step,
                      .committed = commit_tick,
                      .released = release_pawn,
                      .look_ahead = fh_prefetch_for_steps,
                      .user = server,
                      .hooks = server->match.def.hooks,
                      .workers = server->match.def.threads,
                      .parallel_for = parallel_for,
                      .pool = server->pool};
    server->overload = (fh_overload){server->match.def.tick_rate, server->match.def.logger};
    return fh_sim_init(&server->match.sim, &def, error) &&
           fh_sim_load_bodies(&server->match.sim, server->match.level.world, error);
}

/* ---- The ticks ---- */

static void run_tick(fh_server *server) {
    fh_match *match = &server->match;
    fh_world *world = match->level.world;
    for (int i = 0; match->catalog.messages.count > 0 && i < match->sim.pawns.count; i++) {
        fh_player *player = fh_match_pawn_at(match, i)->player;
        if (player) {
            fh_messages_deliver(&server->listener, player);
        }
    }
    fh_server_run_rules(server);
    FH_SERVER_PROBE(match, before_tick, world, match->tick);
    fh_object_store_begin_tick(&server->objects);

    fh_sim_tick(&match->sim, world, (fh_tick_info){.tick = match->tick});
    match->tick++;
    match->stats.ticks++;

    fh_lag_compensation_record(&server->rewind);
    fh_tick history = (fh_tick)fh_history_ticks(match->def.tick_rate);
    if (match->tick % history == 0) {
        fh_world_forget(world, match->tick - history);
    }
}

static double ticks_a_second(const fh_match *match) {
    return match->def.tick_rate * fh_time_scale(match->dilation);
}

/* The clock never runs backward, and gives up the time that it cannot catch up. From here on it
 * runs as slowly as the load calls for. */
static void advance_clock(fh_server *server, double now) {
    fh_match *match = &server->match;
    double wanted = server->has_time ? (now - server->origin) * ticks_a_second(match) : 0;
    double latest = (double)(match->tick - match->def.start_tick) +
                    fh_ticks_in_ms(match->def.tick_rate, FH_MAX_CATCH_UP_MS);
    double clock = fmax(match->clock, fmin(wanted, latest));
    match->dilated_ticks += (clock - match->clock) * match->dilation / FH_DILATION_STEPS;
    server->hitch_ticks +=
        fmin(fmax(wanted - clock, 0) / fh_time_scale(match->dilation), UINT32_MAX);
    match->stats.ticks_dropped = (uint64_t)(server->hitch_ticks + match->dilated_ticks);
    if (clock != wanted || !server->has_time || match->dilation != server->overload.dilation) {
        match->dilation = server->overload.dilation;
        server->origin = now - clock / ticks_a_second(match);
    }
    match->clock = clock;
    server->has_time = true;
}

/* With no clock to tell, work takes no time. */
static double time_of_work(const fh_match *match) {
    return match->def.clock ? match->def.clock(match->def.user) : 0;
}

/* Starts none after the deadline, but for the first. Returns whether a snapshot has fallen due. */
static bool run_due_ticks(fh_server *server, double deadline) {
    fh_match *match = &server->match;
    bool snapshot_due = false;
    while (fh_match_overdue(match) >= -due_slack) {
        run_tick(server);
        snapshot_due |= fh_snapshots_count_tick(&server->snapshots);
        if (time_of_work(match) >= deadline) {
            break;
        }
    }
    fh_sim_call_hook(&match->sim, match->level.world, match->def.hooks.frame_final,
                     (fh_tick_info){.tick = match->tick});
    return snapshot_due;
}

/* ---- Sending ---- */

static void serve_connections(fh_listener *listener) {
    for (int i = 0; i < listener->capacity; i++) {
        fh_connection *connection = &listener->connections[i];
        if (connection->stage != FH_CONNECTION_VACANT) {
            fh_connection_check_timeouts(listener, connection);
        }
        if (connection->stage >= FH_CONNECTION_DOWNLOAD) {
            fh_download_continue(listener, connection);
        }
    }
}

/* Snapshots make way for a game's traffic, but a burst of it is spread out so that none is skipped.
 * It never takes the whole allowance, which only the acks of snapshots can make grow again. */
static void pay_for_game_traffic(const fh_match *match, fh_player *player) {
    double most = player->throttle.allowance * (FH_OBJECTS_SHARE + FH_MESSAGES_SHARE) /
                  match->def.snapshot_rate;
    if (player->owed_bytes >= 1) {
        double paid = fmin(player->owed_bytes, most);
        player->owed_bytes -= paid;
        fh_throttle_spend_up_to(&player->throttle, (size_t)paid, most);
    }
}

static void send_game_traffic(fh_server *server, bool snapshot_due) {
    const fh_match *match = &server->match;
    fh_object_replication *objects = &server->object_replication;
    bool has_turns = fh_object_replication_prepare(objects, snapshot_due);
    for (int i = 0; i < match->sim.pawns.count; i++) {
        fh_player *player = fh_match_pawn_at(match, i)->player;
        if (player) {
            fh_messages_flush(match, player);
        }
        if (player && has_turns) {
            fh_object_replication_send(objects, player);
        }
        if (player && snapshot_due) {
            pay_for_game_traffic(match, player);
        }
    }
}

static void send_results(fh_server *server, bool snapshot_due) {
    fh_match *match = &server->match;
    serve_connections(&server->listener);
    fh_sim_sweep(&match->sim);
    fh_snapshots_send(&server->snapshots);
    if (match->catalog.messages.count + match->catalog.objects.count > 0) {
        send_game_traffic(server, snapshot_due);
    }
    server->listener.transport.flush(server->listener.host);
}

/* ---- The update ---- */

void fh_server_update(fh_server *server, double now) {
    if (server->is_updating || !isfinite(now)) {
        return;
    }
    server->is_updating = true;
    const fh_match *match = &server->match;
    fh_tick first = match->tick;
    fh_update_times times = {.began = time_of_work(match)};
    advance_clock(server, now);
    fh_server_show_level(server);
    fh_server_receive(server, now);
    times.received = time_of_work(match);
    bool snapshot_due = run_due_ticks(server, times.received + FH_MAX_UPDATE_MS / 1000.0);
    send_results(server, snapshot_due);
    times.ended = time_of_work(match);
    fh_overload_measure(&server->overload, times, (int)(match->tick - first));
    fh_overload_log(&server->overload, fh_match_seconds(match), match->stats.ticks_dropped);
    server->is_updating = false;
}

double fh_server_next_update(const fh_server *server) {
    const fh_match *match = &server->match;
    return server->origin + (double)(match->tick - match->def.start_tick) / ticks_a_second(match);
}

bool fh_server_wait(fh_server *server, double seconds) {
    const fh_listener *listener = &server->listener;
    if (listener->transport.wait) {
        listener->transport.wait(listener->host, seconds);
    }
    return listener->transport.wait != NULL;
}

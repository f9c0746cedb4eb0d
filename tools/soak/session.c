#include "tools/soak/session.h"

#include <foothold/mover.h>
#include <stdlib.h>

static void before_tick(void *user, fh_world *world, fh_tick tick) {
    (void)tick;
    fh_soak_session *session = user;
    if (session->playing) {
        fh_surprises_spring(session->surprises, world,
                            fh_server_safe_tick(session->harness->server, 0));
    }
}

static void check_geometry(fh_soak_session *session, const fh_world *world,
                           const fh_test_client *test_client, fh_pawn_id pawn,
                           const fh_state *before, const fh_state *after) {
    if (fh_audit_geometry(&session->audit, world, test_client->index, pawn, before, after)) {
        fh_timeline_mark(session->timeline, FH_MARK_VIOLATION, test_client,
                         fh_world_tick(world) + 1, after->core.position);
    }
}

static void stepped(void *user, const fh_world *world, const fh_test_client *test_client,
                    const fh_pawn_step *step) {
    fh_soak_session *session = user;
    fh_feel_record(session->feel, test_client, step);
    check_geometry(session, world, test_client, step->pawn, step->before, step->after);
    if (session->playing) {
        fh_audit_count(&session->audit, step);
        fh_surprises_note(session->surprises, world, test_client->index, step);
    }
}

/* With somebody else's server, the steps that can be checked are the clients' own. */
static void before_prediction(void *user, const fh_pawn *pawn, fh_tick_info info) {
    fh_soak_session *session = ((const fh_test_client *)user)->harness->def.observer.user;
    if (pawn->is_local && !info.resimulating) {
        session->before_prediction.core = pawn->state->core;
    }
}

static void after_prediction(void *user, const fh_pawn *pawn, fh_tick_info info) {
    const fh_test_client *test_client = user;
    fh_soak_session *session = test_client->harness->def.observer.user;
    if (pawn->is_local && !info.resimulating &&
        fh_client_state(test_client->client).levels_loaded == 1) {
        check_geometry(session, pawn->world, test_client, pawn->id, &session->before_prediction,
                       pawn->state);
    }
}

static void joining(void *user, const fh_test_client *test_client, fh_client_def *def) {
    const fh_test_def *test = &((const fh_soak_session *)user)->plan->test;
    if (test->prepare_client) {
        test->prepare_client(test->user, test_client->index, def);
    }
}

static void produce(void *user, fh_test_client *test_client, fh_tick tick) {
    (void)tick;
    fh_soak_session *session = user;
    fh_pawn pawn;
    if (session->playing && fh_client_pawn(test_client->client, &pawn)) {
        session->players[test_client->index].client = test_client->client;
        fh_test_player_play(&session->players[test_client->index], &session->plan->test, &pawn);
    }
}

static void frame(void *user, fh_test_client *test_client) {
    fh_soak_session *session = user;
    for (fh_event event; fh_client_next_event(test_client->client, &event);) {
        if (session->plan->test.on_event) {
            session->plan->test.on_event(session->plan->test.user, test_client->index, &event);
        }
        bool happened = event.certainty == FH_EVENT_FINAL || event.certainty == FH_EVENT_CONFIRMED;
        if (session->playing && session->plan->connect && happened &&
            event.pawn == fh_client_state(test_client->client).pawn) {
            fh_audit_count_event(&session->audit, session->rules, event.type);
        }
    }
    if (session->playing) {
        fh_feel_frame(session->feel, test_client);
    }
}

static void corrected(void *user, const fh_test_client *test_client,
                      const fh_correction *correction, const fh_state *predicted,
                      const fh_state *actual) {
    fh_soak_session *session = user;
    if (!session->playing) {
        return;
    }
    session->mid_mantle += fh_state_in_mantle(fh_client_world(test_client->client), actual);
    session->mid_blend += fh_state_in_blend(actual);
    /* A teleport is meant to be seen, so it is not felt as a correction. */
    if (!predicted || predicted->core.warps == actual->core.warps) {
        fh_histogram_add(&session->correction_cm, correction->distance * 100);
    }
    fh_timeline_correction(session->timeline, test_client, correction);
}

static bool waiting(void *user, double share_ready) {
    const fh_soak_plan *plan = ((const fh_soak_session *)user)->plan;
    return !plan->progress || plan->progress("waiting for clients", share_ready);
}

fh_harness_def fh_soak_session_harness(fh_soak_session *session, const fh_link_spec *link) {
    const fh_soak_plan *plan = session->plan;
    const fh_test_def *test = &plan->test;
    fh_harness_def def = fh_harness_defaults(test->players, link);
    def.real_sockets = plan->real_sockets;
    def.connect = plan->connect;
    def.seed = test->seed;
    def.may_block = test->chaos & FH_CHAOS_OUTAGES;
    def.dump_folder = test->dump_folder;
    def.report = session->audit.report;
    def.server.level = session->level;
    def.server.rules = def.client.rules = test->rules;
    def.server.settings = test->settings;
    def.server.setting_count = test->setting_count;
    def.server.tick_rate = test->tick_rate;
    def.server.snapshot_rate = test->snapshot_rate;
    def.server.start_tick = test->start_tick;
    def.server.logger = test->logger;
    /* A player whose goodbye is lost keeps a place until the grace period ends. */
    def.server.max_players += test->chaos & FH_CHAOS_JOINS ? FH_CHAOS_SPARE_PLACES : 0;
    def.server.threads = plan->threads > 0 ? plan->threads : def.server.threads;
    def.client.credentials = plan->credentials;
    def.client.predict_remotes = test->predict_remotes;
    if (plan->connect) {
        def.client.hooks = (fh_hooks){before_prediction, after_prediction};
    }
    def.observer = (fh_harness_observer){.before_tick = before_tick,
                                         .stepped = stepped,
                                         .joining = joining,
                                         .produce = produce,
                                         .frame = frame,
                                         .corrected = corrected,
                                         .waiting = waiting,
                                         .user = session};
    return def;
}

bool fh_soak_session_open(fh_soak_session *session, const fh_link_spec *link, fh_error *error) {
    const fh_test_def *test = &session->plan->test;
    fh_harness_def def = fh_soak_session_harness(session, link);
    if (test->prepare_server) {
        test->prepare_server(test->user, &def.server);
    }
    session->harness = fh_harness_create(&def, error);
    if (!session->harness) {
        return false;
    }
    session->players = fh_test_players_create(test, fh_harness_backend(session->harness));
    session->surprises = fh_surprises_create(test, session->players);
    session->feel = fh_feel_create(session->harness);
    session->timeline = fh_timeline_create(test->duration);
    if (!session->players || !session->surprises || !session->feel || !session->timeline) {
        return fh_fail_memory(error);
    }
    return true;
}

void fh_soak_session_close(fh_soak_session *session) {
    fh_harness_destroy(session->harness);
    free(session->timeline);
    fh_feel_destroy(session->feel);
    fh_surprises_destroy(session->surprises);
    free(session->players);
    fh_audit_free(&session->audit);
    fh_rules_destroy(session->rules);
    fh_level_destroy(session->level);
}

#include "tools/soak/session.h"

#include <stdlib.h>

static bool hand_in(void *user, int player, const fh_block *block, const void *data) {
    const fh_soak_session *session = user;
    return fh_client_input_block(session->rig->seats[player].client, block, data);
}

static fh_handle give_order(void *user, int player, const fh_order *order, bool surprise,
                            fh_error *error) {
    const fh_rig *rig = ((const fh_soak_session *)user)->rig;
    fh_pawn_id pawn = rig->seats[player].pawn;
    fh_tick tick = surprise ? 0 : fh_server_safe_tick(rig->server, pawn);
    return fh_server_order(rig->server, pawn, tick, order, error);
}

static void before_tick(void *user, fh_world *world, fh_tick tick) {
    (void)tick;
    fh_soak_session *session = user;
    if (session->playing && session->plan->test.surprises) {
        fh_surprises_spring(session->surprises, world,
                            fh_server_safe_tick(session->rig->server, 0));
    }
}

static void check_geometry(fh_soak_session *session, const fh_world *world, const fh_seat *seat,
                           fh_pawn_id pawn, const fh_state *before, const fh_state *after) {
    if (fh_audit_geometry(&session->audit, world, seat->index, pawn, before, after)) {
        fh_chronicle_mark(session->chronicle, FH_MARK_VIOLATION, seat, fh_world_tick(world) + 1,
                          after->core.position);
    }
}

static void stepped(void *user, const fh_world *world, const fh_seat *seat,
                    const fh_pawn_step *step) {
    fh_soak_session *session = user;
    fh_feel_record(session->feel, seat, step);
    check_geometry(session, world, seat, step->pawn, step->before, step->after);
    if (session->playing) {
        fh_audit_count(&session->audit, step);
        fh_surprises_note(session->surprises, world, seat->index, step);
    }
}

/* With somebody else's server, the steps that can be checked are the clients' own. */
static void before_prediction(void *user, const fh_pawn *pawn, fh_tick_info info) {
    fh_soak_session *session = ((const fh_seat *)user)->rig->def.observer.user;
    if (pawn->is_local && !info.resimulating) {
        session->before_prediction.core = pawn->state->core;
    }
}

static void after_prediction(void *user, const fh_pawn *pawn, fh_tick_info info) {
    const fh_seat *seat = user;
    fh_soak_session *session = seat->rig->def.observer.user;
    if (pawn->is_local && !info.resimulating && fh_client_state(seat->client).levels_loaded == 1) {
        check_geometry(session, pawn->world, seat, pawn->id, &session->before_prediction,
                       pawn->state);
    }
}

static void produce(void *user, fh_seat *seat, fh_tick tick) {
    (void)tick;
    fh_soak_session *session = user;
    fh_pawn pawn;
    if (session->playing && fh_client_pawn(seat->client, &pawn)) {
        fh_test_player_play(&session->players[seat->index], &session->plan->test, &pawn);
    }
}

static void frame(void *user, fh_seat *seat) {
    fh_soak_session *session = user;
    for (fh_event event; fh_client_next_event(seat->client, &event);) {
        bool happened = event.certainty == FH_EVENT_FINAL || event.certainty == FH_EVENT_CONFIRMED;
        if (session->playing && session->plan->connect && happened &&
            event.pawn == fh_client_state(seat->client).pawn) {
            fh_audit_count_event(&session->audit, session->rules, event.type);
        }
    }
    if (session->playing) {
        fh_feel_frame(session->feel, seat);
    }
}

static void corrected(void *user, const fh_seat *seat, const fh_correction *correction,
                      const fh_state *actual) {
    fh_soak_session *session = user;
    if (!session->playing) {
        return;
    }
    session->mid_mantle += fh_state_in_mantle(fh_client_world(seat->client), actual);
    session->mid_blend += fh_state_in_blend(actual);
    fh_histogram_add(&session->correction_cm, correction->distance * 100);
    fh_chronicle_correction(session->chronicle, seat, correction);
}

static bool waiting(void *user, double share_ready) {
    const fh_soak_plan *plan = ((const fh_soak_session *)user)->plan;
    return !plan->progress || plan->progress("waiting for clients", share_ready);
}

fh_rig_def fh_soak_session_rig(fh_soak_session *session, const fh_link_spec *link) {
    const fh_soak_plan *plan = session->plan;
    const fh_test_def *test = &plan->test;
    fh_rig_def def = fh_rig_defaults(test->players, link);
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
    def.server.start_tick = test->start_tick;
    def.server.logger = test->logger;
    /* A player whose goodbye is lost keeps a place until the grace period ends. */
    def.server.max_players += test->chaos ? FH_CHAOS_SPARE_PLACES : 0;
    def.client.predict_remotes = test->predict_remotes;
    if (plan->connect) {
        def.client.hooks = (fh_hooks){before_prediction, after_prediction};
    }
    def.observer = (fh_rig_observer){.before_tick = before_tick,
                                     .stepped = stepped,
                                     .produce = produce,
                                     .frame = frame,
                                     .corrected = corrected,
                                     .waiting = waiting,
                                     .user = session};
    return def;
}

bool fh_soak_session_open(fh_soak_session *session, const fh_link_spec *link, fh_error *error) {
    const fh_test_def *test = &session->plan->test;
    fh_rig_def def = fh_soak_session_rig(session, link);
    session->rig = fh_rig_create(&def, error);
    if (!session->rig) {
        return false;
    }
    session->players =
        fh_test_players_create(test, (fh_test_backend){hand_in, give_order, session});
    session->surprises = fh_surprises_create(test, session->players);
    session->feel = fh_feel_create(session->rig);
    session->chronicle = fh_chronicle_create(test->duration);
    if (!session->players || !session->surprises || !session->feel || !session->chronicle) {
        return fh_fail_memory(error);
    }
    return true;
}

void fh_soak_session_close(fh_soak_session *session) {
    fh_rig_destroy(session->rig);
    free(session->chronicle);
    fh_feel_destroy(session->feel);
    fh_surprises_destroy(session->surprises);
    free(session->players);
    fh_audit_free(&session->audit);
    fh_rules_destroy(session->rules);
    fh_level_destroy(session->level);
}

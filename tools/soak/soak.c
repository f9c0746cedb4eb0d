/* The soak: bots play on the harness, while every step and correction is audited. */
#include "tools/soak/soak.h"

#include "shared/level/cooked.h"
#include "shared/schema/rules.h"
#include "tools/audit/audit.h"
#include "tools/audit/require.h"
#include "tools/page/page.h"
#include "tools/page/summary.h"
#include "tools/page/timeline.h"
#include "tools/players/player.h"
#include "tools/players/surprise.h"
#include "tools/soak/chaos.h"
#include "tools/soak/feel.h"
#include "tools/soak/game_check.h"
#include "tools/soak/heap.h"
#include "tools/soak/link_check.h"

#include <foothold/mover.h>
#include <stdlib.h>

#define VIRTUAL_PATIENCE_SECONDS 300
#define REAL_PATIENCE_SECONDS 60
#define FOREIGN_PATIENCE_SECONDS 5 /* at the end, for a server that may simply have gone */
#define CONFIRM_PATIENCE_SECONDS 3
#define CALM_SECONDS 2 /* before the end, without faults */

/* Start from zero, with `plan`, `rules` and the audit's report set. */
typedef struct soak_session {
    const fh_soak_plan *plan;
    fh_level *level; /* a reference; from the first client if the server is somebody else's */
    fh_rules *rules; /* a copy of the game's, or the built-in ones */
    int tick_rate;
    fh_audit audit;
    fh_harness *harness;
    fh_test_player *players;
    fh_surprises *surprises;
    fh_feel *feel;
    fh_soak_timeline *timeline;
    fh_chaos chaos;
    fh_link_check *link_check;

    bool playing; /* between the end of joining and the end of the duration */
    bool has_injected_desync;
    fh_state before_prediction;
    fh_histogram correction_cm;
    uint64_t mid_mantle, mid_blend;
    fh_heap_watch heap;
} soak_session;

/* ---- Observing the harness ---- */

static void before_tick(void *user, fh_world *world, fh_tick tick) {
    (void)tick;
    soak_session *session = user;
    if (session->playing) {
        fh_surprises_update(session->surprises, world,
                            fh_server_safe_tick(session->harness->server, 0));
    }
}

static void stepped(void *user, const fh_world *world, const fh_test_client *bot,
                    const fh_pawn_step *step) {
    soak_session *session = user;
    fh_feel_record(session->feel, bot, step);
    if (fh_audit_step_geometry(&session->audit, world, bot->index, step)) {
        fh_timeline_mark(session->timeline, FH_MARK_VIOLATION, bot, fh_world_tick(world) + 1,
                         step->after->core.position);
    }
    fh_audit_fault(&session->audit, bot->index, step);
    if (session->playing) {
        fh_audit_count(&session->audit, step);
        fh_surprises_observe(session->surprises, world, bot->index, step);
    }
}

static void after_tick(void *user, const fh_world *world, fh_tick tick) {
    (void)tick;
    soak_session *session = user;
    if (session->playing) {
        fh_audit_bodies(&session->audit, world, fh_server_bodies(session->harness->server));
    }
}

static void object_stepped(void *user, fh_tick tick, const fh_sim_object *object) {
    soak_session *session = user;
    fh_audit_object_fault(&session->audit, tick, object);
    if (session->playing) {
        fh_audit_count_object(&session->audit, object);
    }
}

/* With somebody else's server, the steps that can be checked are the clients' own. */
static void before_prediction(void *user, const fh_pawn *pawn, fh_tick_info info) {
    soak_session *session = ((const fh_test_client *)user)->harness->def.observer.user;
    if (pawn->is_local && !info.resimulating) {
        session->before_prediction.core = pawn->state->core;
    }
}

static void after_prediction(void *user, const fh_pawn *pawn, fh_tick_info info) {
    const fh_test_client *bot = user;
    soak_session *session = bot->harness->def.observer.user;
    if (!pawn->is_local || info.resimulating || !session->plan->test.check_geometry) {
        return;
    }
    const fh_level_offer *offer = fh_client_level_offer(bot->client);
    fh_error error;
    if (!fh_audit_switch_level(&session->audit, fh_hash_add(offer->hash, offer->epoch),
                               fh_world_level(pawn->world), &error)) {
        fh_report_failure(session->audit.report, "geometry", "%s", error.message);
    } else if (fh_audit_geometry(&session->audit, pawn->world, bot->index, pawn->id,
                                 &session->before_prediction, pawn->state)) {
        fh_timeline_mark(session->timeline, FH_MARK_VIOLATION, bot, fh_world_tick(pawn->world) + 1,
                         pawn->state->core.position);
    }
}

static void joining(void *user, const fh_test_client *bot, fh_client_def *def) {
    const fh_test_def *test = &((const soak_session *)user)->plan->test;
    if (test->prepare_client) {
        test->prepare_client(test->user, bot->index, def);
    }
}

static void produce(void *user, fh_test_client *bot, fh_tick tick) {
    (void)tick;
    soak_session *session = user;
    fh_pawn pawn;
    if (session->playing && fh_client_pawn(bot->client, &pawn)) {
        session->players[bot->index].client = bot->client;
        fh_test_player_play(&session->players[bot->index], &session->plan->test, &pawn);
    }
}

static void frame(void *user, fh_test_client *bot) {
    soak_session *session = user;
    if (session->playing) {
        fh_timeline_follow(session->timeline, bot);
    }
    for (fh_event event; fh_client_next_event(bot->client, &event);) {
        if (session->plan->test.on_event) {
            session->plan->test.on_event(session->plan->test.user, bot->index, &event);
        }
        bool happened = event.certainty == FH_EVENT_FINAL || event.certainty == FH_EVENT_CONFIRMED;
        if (!session->playing || !happened || event.pawn != fh_client_state(bot->client).pawn) {
            continue;
        }
        if (event.type == &fh_event_respawn) {
            fh_timeline_respawn(session->timeline, bot, event.tick);
        }
        if (session->plan->connect) {
            fh_audit_count_event(&session->audit, session->rules, event.type);
        }
    }
    if (session->playing) {
        fh_feel_frame(session->feel, bot);
    }
}

static void corrected(void *user, const fh_test_client *bot, const fh_correction *correction,
                      const fh_state *predicted, const fh_state *actual) {
    soak_session *session = user;
    if (!session->playing) {
        return;
    }
    session->mid_mantle += fh_state_in_mantle(fh_client_world(bot->client), actual);
    session->mid_blend += fh_state_in_blend(actual);
    /* A teleport is meant to be seen, so it is not felt as a correction. */
    if (!predicted || predicted->core.warps == actual->core.warps) {
        fh_histogram_add(&session->correction_cm, correction->distance * 100);
    }
    fh_timeline_correction(session->timeline, bot, correction);
}

static bool waiting(void *user, double share_ready) {
    const fh_soak_plan *plan = ((const soak_session *)user)->plan;
    return !plan->progress || plan->progress("waiting for clients", share_ready);
}

static fh_harness_def harness_def(soak_session *session, const fh_link_spec *link) {
    const fh_soak_plan *plan = session->plan;
    const fh_test_def *test = &plan->test;
    fh_harness_def def = fh_harness_defaults(test->players, link);
    def.real_sockets = plan->real_sockets;
    def.connect = plan->connect;
    def.seed = test->seed;
    def.may_block = test->chaos & FH_CHAOS_OUTAGES;
    def.needs_proof = true;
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
    def.client.input_delay_ticks = test->input_delay_ticks;
    if (plan->connect) {
        def.client.hooks = (fh_hooks){before_prediction, after_prediction};
    }
    def.observer = (fh_harness_observer){.before_tick = before_tick,
                                         .stepped = stepped,
                                         .after_tick = after_tick,
                                         .object_stepped = object_stepped,
                                         .joining = joining,
                                         .produce = produce,
                                         .frame = frame,
                                         .corrected = corrected,
                                         .waiting = waiting,
                                         .user = session};
    return def;
}

/* Close it even if this fails. */
static bool open_session(soak_session *session, const fh_link_spec *link, fh_error *error) {
    const fh_test_def *test = &session->plan->test;
    fh_harness_def def = harness_def(session, link);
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

static void close_session(soak_session *session) {
    fh_harness_destroy(session->harness);
    free(session->timeline);
    fh_feel_destroy(session->feel);
    free(session->link_check);
    free(session->surprises);
    free(session->players);
    fh_audit_free(&session->audit);
    fh_rules_destroy(session->rules);
    fh_level_destroy(session->level);
}

/* ---- The run ---- */

static void report_session(const soak_session *session, const fh_harness *harness) {
    const fh_soak_plan *plan = session->plan;
    cJSON *report = session->audit.report;
    fh_report_text(report, "level", session->level ? fh_level_name(session->level) : "");
    fh_report_number(report, "tick_rate", session->tick_rate);
    fh_harness_report(harness);
    fh_game_report(harness, session->rules);
    fh_report_large(report, "rollbacks.mid_mantle", session->mid_mantle);
    fh_report_large(report, "rollbacks.mid_blend", session->mid_blend);
    fh_audit_report(&session->audit, session->rules);
    fh_histogram_report(&session->correction_cm, report, "feel.correction_cm");
    fh_report_number(report, "chaos.leaves", session->chaos.leaves);
    fh_report_number(report, "chaos.stalls", session->chaos.stalls);
    fh_report_number(report, "chaos.outages", session->chaos.outages);
    fh_report_number(report, "heap_growth_bytes", fh_heap_growth(&session->heap));
    if (!plan->connect) {
        fh_audit_report_steps(&session->audit, session->rules);
        fh_feel_report(session->feel, report);
        fh_report_large(report, "surprises", fh_surprises_count(session->surprises));
        fh_report_hash(report, "final_hash", harness->server ? fh_server_hash(harness->server) : 0);
    }
}

bool fh_soak_validate_budgets(const fh_soak_plan *plan, fh_error *error) {
    soak_session blank = {.plan = plan, .rules = fh_rules_copy(plan->test.rules, error)};
    if (!blank.rules) {
        return false;
    }
    blank.audit.report = fh_report_create();
    fh_harness unused = {.def = harness_def(&blank, &(fh_link_spec){0})};
    report_session(&blank, &unused);
    bool valid = fh_require_validate(plan->test.require, blank.audit.report, error);
    cJSON_Delete(blank.audit.report);
    fh_rules_destroy(blank.rules);
    return valid;
}

/* The level and the tick rate are the server's to say. */
static void adopt_servers_world(soak_session *session) {
    const fh_world *world = fh_client_world(session->harness->clients[0].client);
    session->level = fh_level_retain(fh_world_level(world));
    session->tick_rate = fh_world_tick_rate(world);
}

/* Game time, which on the harness's own server stands still during a stall. */
static double seconds_played(const soak_session *session, fh_tick first_tick) {
    const fh_harness *harness = session->harness;
    if (!harness->server) {
        return harness->now - harness->at_start.of[FH_TOTAL_SECONDS];
    }
    return (double)(fh_world_tick(fh_server_world(harness->server)) - first_tick) /
           session->tick_rate;
}

static void stop_pressing(soak_session *session) {
    for (int i = 0; i < session->plan->test.players; i++) {
        session->players[i].bot.may_press = false;
    }
}

/* Once, as soon as some client is predicting. */
static void inject_desync(soak_session *session) {
    const fh_harness *harness = session->harness;
    for (int i = 0; session->plan->inject_desync && !session->has_injected_desync &&
                    i < harness->def.client_count;
         i++) {
        fh_client *client = harness->clients[i].client;
        session->has_injected_desync = client && fh_client_disturb(client);
    }
}

/* Returns whether it played to the end. */
static bool play(soak_session *session) {
    const fh_soak_plan *plan = session->plan;
    fh_harness *harness = session->harness;
    const fh_link_spec *link = &harness->def.link;
    double duration = (double)fh_test_ticks(&plan->test) / plan->test.tick_rate;
    double press_travel_seconds = 0.75 + (link->rtt_ms + 4 * link->jitter_ms) / 1000;
    fh_tick first_tick = harness->server ? fh_world_tick(fh_server_world(harness->server)) : 0;
    double played = 0;
    while (played < duration) {
        if (harness->disconnects >= (uint64_t)harness->def.client_count ||
            (plan->progress && !plan->progress("soaking", played / duration))) {
            return false;
        }
        fh_error error;
        if (!fh_chaos_update(&session->chaos, harness, duration - played - CALM_SECONDS, &error)) {
            fh_report_failure(harness->def.report, "disconnect", "cannot join: %s", error.message);
        }
        if (played >= duration - press_travel_seconds) {
            stop_pressing(session);
        }
        if (played >= duration / 4) {
            inject_desync(session);
        }
        fh_harness_advance(harness);
        fh_link_check_update(session->link_check);
        fh_timeline_update(session->timeline, harness, false);
        fh_heap_watch_update(&session->heap, harness, played / duration);
        played = seconds_played(session, first_tick);
    }
    return true;
}

static bool run(soak_session *session, fh_error *error) {
    fh_harness *harness = session->harness;
    double patience = harness->network ? VIRTUAL_PATIENCE_SECONDS : REAL_PATIENCE_SECONDS;
    bool finished = fh_harness_settle(harness, patience);
    if (finished) {
        if (session->plan->connect) {
            adopt_servers_world(session);
        }
        session->chaos = fh_chaos_from(session->plan->test.chaos, harness);
        fh_harness_start_counting(harness);
        session->link_check = fh_link_check_create(harness, session->tick_rate);
        if (!session->link_check) {
            return fh_fail_memory(error);
        }
        session->playing = true;
        finished = play(session);
        session->playing = false;
        fh_timeline_update(session->timeline, harness, true);
    }
    report_session(session, harness);
    if (finished) {
        /* A client that is cut off at the end has to show that it can come back. */
        fh_harness_settle(harness, harness->server ? patience : FOREIGN_PATIENCE_SECONDS);
        inject_desync(session);
        fh_game_check(harness, &session->plan->test, REAL_PATIENCE_SECONDS);
        fh_harness_confirm(harness, CONFIRM_PATIENCE_SECONDS);
        fh_harness_report_failures(harness);
        fh_audit_report(&session->audit, session->rules);
        if (!session->plan->connect) {
            fh_audit_report_steps(&session->audit, session->rules);
        }
        fh_link_check_judge(session->link_check);
        fh_require_judge(session->plan->test.require, harness->def.report);
    } else if (harness->disconnects == 0) {
        fh_report_failure(harness->def.report, "interrupted", "stopped before the end");
    }
    return true;
}

static bool publish(const soak_session *session, fh_error *error) {
    const fh_soak_plan *plan = session->plan;
    cJSON *report = session->audit.report;
    if (plan->command) {
        fh_report_text(report, "command", plan->command);
    }
    fh_soak_summarise(report, plan->summary);
    fh_page page = {report, session->timeline, session->level};
    return (!plan->test.html_path || fh_page_write(&page, plan->test.html_path, error)) &&
           fh_test_conclude(&plan->test, report, error);
}

static bool parse_link(const char *text, fh_link_spec *link, fh_error *error) {
    if (text && !fh_link_parse(text, link, error)) {
        fh_error_prefix(error, "link");
        return false;
    }
    return true;
}

bool fh_soak_run(const fh_soak_plan *plan, fh_error *error) {
    soak_session session = {.plan = plan,
                            .rules = fh_rules_copy(plan->test.rules, error),
                            .tick_rate = plan->test.tick_rate,
                            .audit = {.report = fh_report_create(),
                                      .logger = plan->test.logger,
                                      .fails_on_faults = plan->test.check_step_faults}};
    fh_link_spec link = {0};
    bool passed = session.rules && fh_test_check(&plan->test, error) &&
                  parse_link(plan->test.link, &link, error) &&
                  fh_soak_validate_budgets(plan, error);
    if (passed && !plan->connect) {
        session.level = fh_test_def_level(&plan->test, error);
        passed = session.level && (!plan->test.check_geometry ||
                                   fh_audit_check_geometry(&session.audit, session.level, error));
    }
    passed = passed && open_session(&session, &link, error) && run(&session, error) &&
             publish(&session, error);
    close_session(&session);
    cJSON_Delete(session.audit.report);
    return passed;
}

bool fh_soak(const fh_test_def *def, fh_error *error) {
    return fh_soak_run(&(fh_soak_plan){.test = *def, .summary = def->logger}, error);
}

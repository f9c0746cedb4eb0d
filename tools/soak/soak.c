#include "tools/soak/soak.h"

#include "shared/level/cooked.h"
#include "shared/schema/rules.h"
#include "tools/audit/require.h"
#include "tools/page/page.h"
#include "tools/page/summary.h"
#include "tools/players/def.h"
#include "tools/soak/game_check.h"
#include "tools/soak/session.h"

#define VIRTUAL_PATIENCE_SECONDS 300
#define REAL_PATIENCE_SECONDS 60
#define FOREIGN_PATIENCE_SECONDS 5 /* at the end, for a server that may simply have gone */
#define CONFIRM_PATIENCE_SECONDS 3
#define CALM_SECONDS 2 /* before the end, without mishaps */

static void report_session(const fh_soak_session *session, const fh_harness *harness) {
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
    fh_soak_session blank = {.plan = plan, .rules = fh_rules_copy(plan->test.rules, error)};
    if (!blank.rules) {
        return false;
    }
    blank.audit.report = fh_report_create();
    fh_harness unused = {.def = fh_soak_session_harness(&blank, &(fh_link_spec){0})};
    report_session(&blank, &unused);
    bool valid = fh_require_validate(plan->test.require, blank.audit.report, error);
    cJSON_Delete(blank.audit.report);
    fh_rules_destroy(blank.rules);
    return valid;
}

static bool start_checking_geometry(fh_soak_session *session, fh_error *error) {
    return !session->plan->test.check_geometry ||
           fh_audit_check_geometry(&session->audit, session->level, error);
}

/* The level and the tick rate are the server's to say. */
static bool adopt_servers_world(fh_soak_session *session, fh_error *error) {
    const fh_world *world = fh_client_world(session->harness->clients[0].client);
    session->level = fh_level_retain(fh_world_level(world));
    session->tick_rate = fh_world_tick_rate(world);
    return start_checking_geometry(session, error);
}

/* Game time, which on the harness's own server stands still during a stall. */
static double seconds_played(const fh_soak_session *session, fh_tick first_tick) {
    const fh_harness *harness = session->harness;
    if (!harness->server) {
        return harness->now - harness->at_start.of[FH_TOTAL_SECONDS];
    }
    return (double)(fh_world_tick(fh_server_world(harness->server)) - first_tick) /
           session->tick_rate;
}

static void stop_pressing(fh_soak_session *session) {
    for (int i = 0; i < session->plan->test.players; i++) {
        session->players[i].bot.may_press = false;
    }
}

static bool inject_desync(const fh_harness *harness) {
    for (int i = 0; i < harness->def.client_count; i++) {
        if (harness->clients[i].client && fh_client_settled(harness->clients[i].client)) {
            fh_client_disturb(harness->clients[i].client);
            return true;
        }
    }
    return false;
}

/* Returns whether it played to the end. */
static bool play(fh_soak_session *session) {
    const fh_soak_plan *plan = session->plan;
    fh_harness *harness = session->harness;
    const fh_link_spec *link = &harness->def.link;
    double duration = (double)fh_test_ticks(&plan->test) / plan->test.tick_rate;
    double press_travel_seconds = 0.75 + (link->rtt_ms + 4 * link->jitter_ms) / 1000;
    fh_tick first_tick = harness->server ? fh_world_tick(fh_server_world(harness->server)) : 0;
    bool desync_is_due = plan->inject_desync;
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
        if (desync_is_due && played >= duration / 4) {
            desync_is_due = !inject_desync(harness);
        }
        fh_harness_advance(harness);
        fh_timeline_update(session->timeline, harness, false);
        fh_heap_watch_update(&session->heap, harness, played / duration);
        played = seconds_played(session, first_tick);
    }
    return true;
}

static bool run(fh_soak_session *session, fh_error *error) {
    fh_harness *harness = session->harness;
    double patience = harness->network ? VIRTUAL_PATIENCE_SECONDS : REAL_PATIENCE_SECONDS;
    bool finished = fh_harness_settle(harness, patience);
    if (finished) {
        if (session->plan->connect && !adopt_servers_world(session, error)) {
            return false;
        }
        session->chaos = fh_chaos_from(session->plan->test.chaos, harness);
        fh_harness_start_counting(harness);
        session->playing = true;
        finished = play(session);
        session->playing = false;
        fh_timeline_update(session->timeline, harness, true);
    }
    report_session(session, harness);
    if (finished) {
        /* A client that is cut off at the end has to show that it can come back. */
        fh_harness_settle(harness, harness->server ? patience : FOREIGN_PATIENCE_SECONDS);
        fh_game_check(harness, &session->plan->test, REAL_PATIENCE_SECONDS);
        fh_harness_confirm(harness, CONFIRM_PATIENCE_SECONDS);
        fh_harness_report_failures(harness);
        fh_audit_report(&session->audit, session->rules);
        fh_require_judge(session->plan->test.require, harness->def.report);
    } else if (harness->disconnects == 0) {
        fh_report_failure(harness->def.report, "interrupted", "stopped before the end");
    }
    return true;
}

static bool publish(const fh_soak_session *session, fh_error *error) {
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
    fh_soak_session session = {
        .plan = plan,
        .rules = fh_rules_copy(plan->test.rules, error),
        .tick_rate = plan->test.tick_rate,
        .audit = {.report = fh_report_create(), .logger = plan->test.logger}};
    fh_link_spec link = {0};
    bool passed = session.rules && fh_test_check(&plan->test, error) &&
                  parse_link(plan->test.link, &link, error) &&
                  fh_soak_validate_budgets(plan, error);
    if (passed && !plan->connect) {
        session.level = fh_test_def_level(&plan->test, error);
        passed = session.level && start_checking_geometry(&session, error);
    }
    passed = passed && fh_soak_session_open(&session, &link, error) && run(&session, error) &&
             publish(&session, error);
    fh_soak_session_close(&session);
    cJSON_Delete(session.audit.report);
    return passed;
}

bool fh_soak(const fh_test_def *def, fh_error *error) {
    return fh_soak_run(&(fh_soak_plan){.test = *def, .summary = def->logger}, error);
}

#include "tools/audit/audit.h"

#include "shared/level/cooked.h"
#include "shared/schema/rules.h"
#include "shared/world/bodies.h"
#include "shared/world/timeline.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static void forget(fh_audited_level *audited) {
    fh_geometry_destroy(audited->geometry);
    fh_level_destroy(audited->level);
    *audited = (fh_audited_level){0};
}

static bool has_key(const fh_audited_level *audited, uint64_t key) {
    return audited->geometry && audited->key == key;
}

bool fh_audit_switch_level(fh_audit *audit, uint64_t key, const fh_level *level, fh_error *error) {
    if (has_key(&audit->current, key)) {
        return true;
    }
    fh_audited_level next = audit->previous;
    if (!has_key(&next, key)) {
        forget(&next);
        next = (fh_audited_level){key, fh_level_retain(level), fh_geometry_create(level, error)};
    }
    audit->previous = audit->current;
    audit->current = next;
    return next.geometry != NULL;
}

bool fh_audit_check_geometry(fh_audit *audit, const fh_level *level, fh_error *error) {
    return fh_audit_switch_level(audit, 0, level, error);
}

void fh_audit_free(fh_audit *audit) {
    forget(&audit->current);
    forget(&audit->previous);
}

uint64_t fh_hash_add_state(uint64_t hash, const fh_world *world, const fh_state *state) {
    return fh_hash_add(hash, fh_words_hash(fh_state_layout(fh_world_rules(world)), state->words));
}

void fh_failure_locate(cJSON *failure, int client, fh_tick tick, const char *field) {
    fh_report_number(failure, "client", client);
    fh_report_large(failure, "tick", tick);
    fh_report_text(failure, "field", field);
}

static void add_point(cJSON *failure, const char *key, fh_point point) {
    double metres[] = {fh_metres(point.x), fh_metres(point.y), fh_metres(point.z)};
    if (failure) {
        (void)cJSON_AddItemToObject(failure, key, cJSON_CreateDoubleArray(metres, 3));
    }
}

/* ---- Geometry ---- */

/* A step of a pawn or of a body, and what the check made of it. */
typedef struct judged_step {
    fh_geometry_finding finding;
    int client;      /* -1 for a body */
    fh_body_id body; /* 0 for a pawn */
    const char *doing;
    fh_point from, to;
} judged_step;

/* As `solids[3] "wall"`, or `body 2 "crate"`. */
static void name_solid(char *text, size_t size, const fh_world *world, fh_solid_id solid) {
    const fh_body_id body = fh_body_of_solid(solid);
    const char *name = body ? fh_world_body_form(world, body)->label.name
                            : fh_world_form(world, solid, NULL)->label.name;
    int length = body ? snprintf(text, size, "body %d", body)
                      : snprintf(text, size, "solids[%d]", solid - 1);
    if (*name) {
        (void)snprintf(text + length, size - (size_t)length, " \"%s\"", name);
    }
}

static void describe(char *text, size_t size, const fh_world *world, const judged_step *step,
                     fh_tick tick) {
    char who[160], what[48] = "passed through", solid[160];
    if (step->body) {
        name_solid(who, sizeof who, world, fh_solid_of_body(step->body));
    } else {
        (void)snprintf(who, sizeof who, "pawn %d", step->client);
    }
    if (!step->finding.passed_through) {
        (void)snprintf(what, sizeof what, "ended %.1f cm inside", step->finding.depth * 100);
    }
    name_solid(solid, sizeof solid, world, step->finding.solid);
    (void)snprintf(text, size, "%s, tick %" PRIu64 ": %s %s, %s at [%.3f, %.3f, %.3f]", who, tick,
                   what, solid, step->doing, fh_metres(step->to.x), fh_metres(step->to.y),
                   fh_metres(step->to.z));
}

static bool note_finding(fh_audit *audit, const fh_world *world, const judged_step *step) {
    bool excused = step->finding.imposed && audit->excuse_imposed;
    if (!step->finding.violation || (excused && audit->warned_of_overlap)) {
        return false;
    }
    fh_tick tick = fh_world_tick(world) + 1 - audit->first_tick;
    char text[600];
    describe(text, sizeof text, world, step, tick);
    if (excused) {
        audit->warned_of_overlap = true;
        fh_log(audit->logger, FH_LOG_WARNING, "%s", text);
        return false;
    }
    audit->violations++;
    /* Whatever the solid: a pawn that is wedged between two is deeper in each by turns. */
    uint64_t subject =
        fh_hash_add(fh_scramble(audit->current.key), (uint64_t)(step->client - step->body));
    fh_occurrence occurrence = {subject, step->to, tick};
    if (fh_repeats_merge(&audit->listed_violations, occurrence)) {
        return false;
    }
    cJSON *failure =
        fh_repeats_list(&audit->listed_violations, occurrence, audit->report, "geometry", text);
    fh_failure_locate(failure, step->client, tick, step->body ? "body.position" : "position");
    add_point(failure, "from", step->from);
    add_point(failure, "to", step->to);
    fh_report_number(failure, "depth", step->finding.depth);
    return true;
}

static bool note_pawn(fh_audit *audit, const fh_world *world, int client, const fh_state *before,
                      const fh_state *after, fh_geometry_finding finding) {
    const char *mode = fh_rules_mode(fh_world_rules(world), after->core.mode)->name;
    return note_finding(
        audit, world,
        &(judged_step){finding, client, 0, mode, before->core.position, after->core.position});
}

bool fh_audit_geometry(fh_audit *audit, const fh_world *world, int client, fh_pawn_id pawn,
                       const fh_state *before, const fh_state *after) {
    fh_geometry *geometry = audit->current.geometry;
    if (!geometry) {
        return false;
    }
    fh_geometry_finding finding = fh_geometry_check(geometry, world, pawn, before, after);
    if (!finding.clearing) {
        audit->deepest = fmax(audit->deepest, finding.depth);
    }
    return note_pawn(audit, world, client, before, after, finding);
}

bool fh_audit_step_geometry(fh_audit *audit, const fh_world *world, int client,
                            const fh_pawn_step *step) {
    fh_geometry *geometry = audit->current.geometry;
    if (!geometry) {
        return false;
    }
    bool is_new = fh_audit_geometry(audit, world, client, step->pawn, step->before, step->after);
    fh_geometry_finding finding = fh_geometry_check_among_bodies(
        geometry, world, step->pawn, step->before, step->after, &step->external->bodies);
    return note_pawn(audit, world, client, step->before, step->after, finding) || is_new;
}

static void check_body(fh_audit *audit, const fh_world *world, const fh_physics_body *body) {
    fh_geometry_finding finding = fh_geometry_check_body(audit->current.geometry, world, body->id,
                                                         &body->previous, &body->state.pose);
    (void)note_finding(audit, world,
                       &(judged_step){finding, -1, body->id, body->driver ? "driven" : "awake",
                                      body->previous.position, body->state.pose.position});
}

/* ---- Faults and counts ---- */

/* If it was no pawn's, `client` is -1 and `other` says whose. */
static void note_fault(fh_audit *audit, int client, const char *other, fh_tick stepped,
                       const char *fault, const char *part) {
    audit->faults += fault != NULL;
    if (!fault || !audit->fails_on_faults) {
        return;
    }
    part = part ? part : "the step";
    fh_tick tick = stepped + 1 - audit->first_tick;
    /* One mistake in a part is the same mistake in every pawn and at every place. */
    uint64_t subject = fh_hash_bytes(FH_HASH_START, part, strlen(part));
    fh_occurrence occurrence = {fh_hash_bytes(subject, fault, strlen(fault)), .tick = tick};
    if (!fh_repeats_merge(&audit->listed_faults, occurrence)) {
        char text[440];
        char who[24];
        (void)snprintf(who, sizeof who, "pawn %d", client);
        (void)snprintf(text, sizeof text, "%s, tick %" PRIu64 ": %s: %s", other ? other : who, tick,
                       part, fault);
        fh_failure_locate(
            fh_repeats_list(&audit->listed_faults, occurrence, audit->report, "step_fault", text),
            client, tick, part);
    }
}

void fh_audit_fault(fh_audit *audit, int client, const fh_pawn_step *step) {
    note_fault(audit, client, NULL, step->tick, step->result->fault, step->result->fault_subject);
}

void fh_audit_object_fault(fh_audit *audit, fh_tick tick, const fh_sim_object *object) {
    note_fault(audit, -1, "an object", tick, object->fault, object->fault_subject);
}

void fh_audit_bodies(fh_audit *audit, const fh_world *world, const fh_body_set *bodies) {
    for (int i = 0; i < bodies->bodies.count; i++) {
        const fh_physics_body *body = fh_body_set_at(bodies, i);
        note_fault(audit, -1, "a body", fh_world_tick(world), body->fault, NULL);
        if (body->island && audit->current.geometry) {
            check_body(audit, world, body);
        }
        audit->awake_body_ticks += body->island != 0;
        audit->pushed_body_ticks += body->island && body->pawn && !body->driver;
        audit->driven_ticks += body->driver != 0;
        audit->impacts += fh_body_has_struck(bodies, body);
    }
}

void fh_audit_count_object(fh_audit *audit, const fh_sim_object *object) {
    for (int i = 0; i < object->event_count; i++) {
        audit->events[object->events[i].type]++;
    }
}

void fh_audit_count(fh_audit *audit, const fh_pawn_step *step) {
    const fh_step_result *result = step->result;
    for (int i = 0; i < result->event_count; i++) {
        audit->events[result->events[i].type]++;
    }
    audit->mode_ticks[step->after->core.mode]++;
    audit->riding_ticks += step->after->core.base != 0;
    audit->body_riding_ticks += fh_body_of_solid(step->after->core.base) != 0;
    audit->presses_applied += (uint64_t)result->presses_applied;
    audit->presses_skipped += (uint64_t)result->presses_skipped;
}

void fh_audit_count_event(fh_audit *audit, const fh_rules *rules, const fh_event_type *type) {
    for (int i = 0; fh_rules_event(rules, i); i++) {
        audit->events[i] += fh_rules_event(rules, i) == type;
    }
}

void fh_audit_report(const fh_audit *audit, const fh_rules *rules) {
    for (int i = 0; fh_rules_event(rules, i); i++) {
        char path[FH_MAX_NAME_BYTES + sizeof "events."];
        (void)snprintf(path, sizeof path, "events.%s",
                       fh_rules_name(rules, fh_rules_event(rules, i)));
        fh_report_large(audit->report, path, audit->events[i]);
    }
    fh_report_large(audit->report, "geometry_violations", audit->violations);
    fh_report_number(audit->report, "max_penetration_mm", audit->deepest * 1000);
}

void fh_audit_report_steps(const fh_audit *audit, const fh_rules *rules) {
    for (int i = 0; fh_rules_mode(rules, i); i++) {
        char path[FH_MAX_NAME_BYTES + sizeof "mode_ticks."];
        (void)snprintf(path, sizeof path, "mode_ticks.%s",
                       fh_rules_name(rules, fh_rules_mode(rules, i)));
        fh_report_large(audit->report, path, audit->mode_ticks[i]);
    }
    fh_report_large(audit->report, "riding_ticks", audit->riding_ticks);
    fh_report_large(audit->report, "bodies.awake_ticks", audit->awake_body_ticks);
    fh_report_large(audit->report, "bodies.pushed_ticks", audit->pushed_body_ticks);
    fh_report_large(audit->report, "bodies.ridden_ticks", audit->body_riding_ticks);
    fh_report_large(audit->report, "bodies.driven_ticks", audit->driven_ticks);
    fh_report_large(audit->report, "bodies.impacts", audit->impacts);
    fh_report_large(audit->report, "presses.applied", audit->presses_applied);
    fh_report_number(audit->report, "presses.lost",
                     fh_report_value(audit->report, "presses.sent") -
                         (double)audit->presses_applied);
    fh_report_large(audit->report, "presses.skipped", audit->presses_skipped);
    fh_report_large(audit->report, "step_faults", audit->faults);
}

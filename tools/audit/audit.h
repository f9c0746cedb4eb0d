/* Watches every step of the authority: checks its geometry and counts what happened. */
#ifndef FH_AUDIT_AUDIT_H
#define FH_AUDIT_AUDIT_H

#include "platform/cli/report.h"
#include "server/inspect.h"
#include "shared/base/hash.h"
#include "tools/audit/repeats.h"
#include "tools/geometry/check.h"

typedef struct fh_audited_level {
    uint64_t key;
    fh_level *level; /* a reference */
    fh_geometry *geometry;
} fh_audited_level;

/* Start from zero, with `report` set. */
typedef struct fh_audit {
    cJSON *report;
    fh_logger logger;
    fh_tick first_tick; /* what the ticks of failures count from */
    /* An overlap that is not the mover's doing, as of a pawn placed in a wall, only gets a warning.
     */
    bool excuse_imposed;
    bool warned_of_overlap;
    bool fails_on_faults;

    /* Zero if geometry is not checked. Clients do not all change level at the same moment. */
    fh_audited_level current, previous;
    fh_repeats listed_violations, listed_faults;
    uint64_t violations;
    double deepest;
    uint64_t events[UINT8_MAX + 1];
    uint64_t mode_ticks[FH_MAX_MODES], riding_ticks;
    uint64_t presses_applied, presses_skipped, faults;
    uint64_t awake_body_ticks, pushed_body_ticks, driven_ticks, body_riding_ticks, impacts;
} fh_audit;

bool fh_audit_check_geometry(fh_audit *audit, const fh_level *level, fh_error *error);
/* For steps whose level may change. `key` differs for each world, even of the same level. */
bool fh_audit_switch_level(fh_audit *audit, uint64_t key, const fh_level *level, fh_error *error);
void fh_audit_free(fh_audit *audit);

/* Returns whether the step was a violation, and not a repeat of one that is listed. */
bool fh_audit_geometry(fh_audit *audit, const fh_world *world, int client, fh_pawn_id pawn,
                       const fh_state *before, const fh_state *after);
/* Likewise for a step of the authority, against the bodies too, since it knows them all. */
bool fh_audit_step_geometry(fh_audit *audit, const fh_world *world, int client,
                            const fh_pawn_step *step);
/* Counts the step's fault, if it had one. */
void fh_audit_fault(fh_audit *audit, int client, const fh_pawn_step *step);
void fh_audit_object_fault(fh_audit *audit, fh_tick tick, const fh_sim_object *object);
/* After a tick, with the world still at it: the bodies' faults and geometry, and what they did. */
void fh_audit_bodies(fh_audit *audit, const fh_world *world, const fh_body_set *bodies);
void fh_audit_count_object(fh_audit *audit, const fh_sim_object *object);
void fh_audit_count(fh_audit *audit, const fh_pawn_step *step);
void fh_audit_count_event(fh_audit *audit, const fh_rules *rules, const fh_event_type *type);

/* Events and geometry. */
void fh_audit_report(const fh_audit *audit, const fh_rules *rules);
/* What only fh_audit_fault and fh_audit_count can know. The report must already have the presses
 * sent. */
void fh_audit_report_steps(const fh_audit *audit, const fh_rules *rules);

/* For a report's final hash: start from FH_HASH_START, and add each pawn's state in turn. */
uint64_t fh_hash_add_state(uint64_t hash, const fh_world *world, const fh_state *state);
/* Says where a failure from fh_report_failure happened. */
void fh_failure_locate(cJSON *failure, int client, fh_tick tick, const char *field);

#endif

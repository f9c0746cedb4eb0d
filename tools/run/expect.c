/* Reading and checking what a script expects. */
#include "shared/world/timeline.h"
#include "tools/audit/audit.h"
#include "tools/run/read.h"

#include <limits.h>
#include <string.h>

#define DEFAULT_WITHIN 0.5

enum { MOST_VOLUMES_TOUCHED = 256, ANY_COUNT = -1 };

/* A NULL expects nothing. */
struct fh_expectation {
    bool has_near, has_crouched;
    double near[3];
    double within;
    bool crouched;
    const fh_mode *mode;
    const fh_tag *tag;
    const char *volume, *riding;
    const int *event_counts; /* by type */
};

static const int *read_event_counts(fh_json object, const fh_rules *rules) {
    int types = rules->kind_count[FH_KIND_EVENT];
    int *counts = fh_json_has(object) ? fh_json_memory(object, (size_t)types, sizeof(int)) : NULL;
    const char *names[FH_MAX_PARTS_OF_A_KIND + 1];
    fh_list_parts(rules, FH_KIND_EVENT, names);
    fh_json_keys(object, names);
    for (int i = 0; counts && i < types; i++) {
        counts[i] = fh_json_int(fh_json_get(object, names[i]), 0, INT_MAX, ANY_COUNT);
    }
    return counts;
}

const fh_expectation *fh_read_expectation(fh_json value, const fh_rules *rules) {
    fh_expectation *expect = fh_json_has(value) ? fh_json_memory(value, 1, sizeof *expect) : NULL;
    if (!expect) {
        return NULL;
    }
    fh_json_keys(value, FH_JSON_NAMES("near", "within", "mode", "crouched", "tag", "volume",
                                      "riding", "events"));
    if (fh_json_count(value) == 0) {
        fh_json_fail(value, "expects nothing; give a key such as \"near\" or \"mode\"");
    }
    fh_refuse_alone(value, "within", "near");
    expect->has_near = fh_has_key(value, "near");
    fh_json_numbers(fh_json_get(value, "near"), 3, -FH_WORLD_EXTENT, FH_WORLD_EXTENT, expect->near);
    expect->within =
        fh_json_number(fh_json_get(value, "within"), 0, FH_WORLD_EXTENT, DEFAULT_WITHIN);
    expect->mode = fh_read_part(fh_json_get(value, "mode"), rules, FH_KIND_MODE);
    expect->has_crouched = fh_has_key(value, "crouched");
    expect->crouched = fh_json_bool(fh_json_get(value, "crouched"), false);
    expect->tag = fh_read_part(fh_json_get(value, "tag"), rules, FH_KIND_TAG);
    expect->volume = fh_json_text(fh_json_get(value, "volume"), FH_MAX_LABEL_BYTES, NULL);
    expect->riding = fh_json_text(fh_json_get(value, "riding"), FH_MAX_LABEL_BYTES, NULL);
    expect->event_counts = read_event_counts(fh_json_get(value, "events"), rules);
    return expect;
}

FH_PRINTF(3, 4)
static void miss(const fh_expect_check *check, const char *field, const char *format, ...) {
    char text[512];
    FH_PRINT_ARGUMENTS(text, format);
    cJSON *failure = fh_report_failure(check->report, "expect", "pawn %d, tick %d: expected %s",
                                       check->pawn_index, check->tick, text);
    fh_failure_locate(failure, check->pawn_index, (fh_tick)check->tick, field);
}

static void check_position(const fh_expect_check *check) {
    const double *near = check->expect->near;
    fh_point at = check->pawn.position;
    double distance = fh_length(fh_between(at, fh_point_at(near[0], near[1], near[2])));
    if (check->expect->has_near && distance > check->expect->within) {
        miss(check, "position",
             "within %g m of [%.6g, %.6g, %.6g], but it is %.3f m away at [%.3f, %.3f, %.3f]",
             check->expect->within, near[0], near[1], near[2], distance, fh_metres(at.x),
             fh_metres(at.y), fh_metres(at.z));
    }
}

static bool touches_volume(const fh_pawn *pawn, const char *name_or_tag) {
    const fh_label *touched[MOST_VOLUMES_TOUCHED];
    fh_capsule capsule = {pawn->position, pawn->radius, pawn->height};
    int count = fh_world_volumes(pawn->world, capsule, NULL, touched, MOST_VOLUMES_TOUCHED);
    for (int i = 0; i < count; i++) {
        if (strcmp(touched[i]->name, name_or_tag) == 0 ||
            fh_label_has_tag(touched[i], name_or_tag)) {
            return true;
        }
    }
    return false;
}

void fh_expectation_check(const fh_expect_check *check) {
    const fh_expectation *expect = check->expect;
    const fh_pawn *pawn = &check->pawn;
    check_position(check);
    if (expect->mode && expect->mode != pawn->mode) {
        miss(check, "mode", "mode %s, but it is %s", expect->mode->name, pawn->mode->name);
    }
    if (expect->has_crouched && expect->crouched != fh_pawn_has_tag(pawn, &fh_tag_crouching)) {
        miss(check, "crouched", "it to %s",
             expect->crouched ? "crouch, but it stands" : "stand, but it crouches");
    }
    if (expect->tag && !fh_pawn_has_tag(pawn, expect->tag)) {
        miss(check, "tag", "it to have the tag %s", expect->tag->name);
    }
    if (expect->volume && !touches_volume(pawn, expect->volume)) {
        miss(check, "volume", "it to touch a volume named or tagged \"%s\"", expect->volume);
    }
    fh_solid_info base;
    if (expect->riding && !fh_world_solid(pawn->world, pawn->state->core.base, &base)) {
        miss(check, "riding", "it to ride \"%s\", but it is on nothing that moves", expect->riding);
    } else if (expect->riding && strcmp(base.label->name, expect->riding) != 0) {
        miss(check, "riding", "it to ride \"%s\", but it rides \"%s\"", expect->riding,
             base.label->name);
    }
    const fh_rules *rules = fh_world_rules(pawn->world);
    for (int i = 0; expect->event_counts && fh_rules_event(rules, i); i++) {
        int expected = expect->event_counts[i];
        int counted = check->event_counts[i];
        if (expected != ANY_COUNT && expected != counted) {
            miss(check, "events", "%d of %s so far, but counted %d", expected,
                 fh_rules_event(rules, i)->name, counted);
        }
    }
}

/* Reading and checking what a script expects. */
#include "shared/world/timeline.h"
#include "tools/audit/audit.h"
#include "tools/run/read.h"
#include "tools/run/trace.h"

#include <limits.h>
#include <string.h>

#define DEFAULT_WITHIN 0.5

enum { MOST_VOLUMES_TOUCHED = 256, ANY_COUNT = -1 };

/* A bound with no field is open. One value is both bounds. */
typedef struct field_range {
    fh_named_field of;
    fh_field_value min, max;
    bool is_one_value;
} field_range;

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
    const field_range *fields;
    int field_count;
};

/* Rounded as the field is, so that equality needs no tolerance. */
static fh_field_value read_bound(fh_json value, const fh_rules *rules, const fh_field *field) {
    if (!fh_json_has(value)) {
        return (fh_field_value){0};
    }
    fh_block_memory owner = {0};
    int32_t words[3] = {0};
    if (!fh_field_target(field) || fh_json_type_of(value) != FH_JSON_NULL) {
        fh_read_field(value, rules, field, owner.bytes);
    }
    (void)fh_field_pack(rules, field, owner.bytes, words);
    return fh_field_value_of(rules, field, words);
}

static field_range read_range(fh_json value, const fh_rules *rules) {
    field_range range = {fh_read_field_key(value, rules, FH_KIND_STATE)};
    const fh_field *field = range.of.field;
    if (!field) {
        return range;
    }
    bool is_number =
        field->type != FH_FIELD_BOOL && field->type != FH_FIELD_CHOICE && !fh_field_target(field);
    range.is_one_value = !is_number || fh_json_type_of(value) != FH_JSON_OBJECT;
    if (range.is_one_value) {
        range.min = range.max = read_bound(value, rules, field);
        return range;
    }
    fh_json_keys(value, FH_JSON_NAMES("min", "max"));
    if (fh_json_count(value) == 0) {
        fh_json_fail(value, "expects nothing; give \"min\", \"max\" or both");
    }
    range.min = read_bound(fh_json_get(value, "min"), rules, field);
    range.max = read_bound(fh_json_get(value, "max"), rules, field);
    return range;
}

static void read_fields(fh_expectation *expect, fh_json object, const fh_rules *rules) {
    int count = fh_json_count(fh_json_object(object));
    if (fh_json_has(object) && count == 0) {
        fh_json_fail(object, "expects nothing; name a field of the game's state");
    }
    field_range *ranges = count > 0 ? fh_json_memory(object, (size_t)count, sizeof *ranges) : NULL;
    if (!ranges) {
        return;
    }
    expect->fields = ranges;
    fh_json_each (value, object) {
        ranges[expect->field_count++] = read_range(value, rules);
    }
}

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
                                      "riding", "events", "fields"));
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
    read_fields(expect, fh_json_get(value, "fields"), rules);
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

static void write_bound(FILE *out, const char *before, const fh_field_value *bound) {
    if (bound->field) {
        (void)fputs(before, out);
        fh_trace_write_value(out, bound);
    }
}

static void check_field(const fh_expect_check *check, const field_range *range) {
    const fh_field *field = range->of.field;
    fh_field_value value = fh_field_value_of(fh_world_rules(check->pawn.world), field,
                                             check->pawn.state->words + range->of.word);
    bool holds = true;
    for (int i = 0; i < fh_field_word_count(field); i++) {
        holds = holds && (!range->min.field || value.numbers[i] >= range->min.numbers[i]) &&
                (!range->max.field || value.numbers[i] <= range->max.numbers[i]);
    }
    if (holds) {
        return;
    }
    char text[400] = "";
    FILE *out = fmemopen(text, sizeof text - 1, "w");
    if (out) {
        write_bound(out, range->is_one_value ? " " : " at least ", &range->min);
        if (!range->is_one_value) {
            write_bound(out, range->min.field ? " and at most " : " at most ", &range->max);
        }
        write_bound(out, ", but it is ", &value);
        (void)fclose(out);
    }
    miss(check, "fields", "%s.%s to be%s", range->of.block->name, field->name, text);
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
    for (int i = 0; i < expect->field_count; i++) {
        check_field(check, &expect->fields[i]);
    }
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

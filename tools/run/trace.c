#include "tools/run/trace.h"

#include "shared/schema/field_lookup.h"
#include "shared/world/timeline.h"

#include <inttypes.h>
#include <string.h>

/* To six decimals, without the zeros that would end them. */
static void write_number(FILE *out, const char *before, double value) {
    char digits[64];
    double shown = fabs(value) > 5e-7 && fabs(value) < 1e40 ? value : 0;
    int length = snprintf(digits, sizeof digits, "%.6f", shown);
    while (digits[length - 1] == '0') {
        length--;
    }
    length -= digits[length - 1] == '.';
    (void)fprintf(out, "%s%.*s", before, length, digits);
}

static void write_numbers(FILE *out, const char *before, const double *values, int count) {
    (void)fputs(before, out);
    for (int i = 0; i < count; i++) {
        write_number(out, i == 0 ? "[" : ",", values[i]);
    }
    (void)fputc(']', out);
}

static void write_text(FILE *out, const char *before, const char *text) {
    (void)fprintf(out, "%s\"", before);
    for (; *text; text++) {
        if ((unsigned char)*text < ' ') {
            (void)fprintf(out, "\\u%04x", *text);
        } else {
            (void)fprintf(out, "%s%c", *text == '"' || *text == '\\' ? "\\" : "", *text);
        }
    }
    (void)fputc('"', out);
}

void fh_trace_write_value(FILE *out, const fh_field_value *value) {
    if (value->name) {
        write_text(out, "", value->name);
    } else if (fh_field_target(value->field)) {
        (void)fputs("null", out);
    } else if (value->field->type == FH_FIELD_BOOL) {
        (void)fputs(value->numbers[0] != 0 ? "true" : "false", out);
    } else if (fh_field_word_count(value->field) == 3) {
        write_numbers(out, "", value->numbers, 3);
    } else {
        write_number(out, "", value->numbers[0]);
    }
}

/* The names of blocks and fields hold nothing that needs an escape. */
static void write_fields(FILE *out, const fh_rules *rules, const fh_state *state) {
    int count = 0;
    for (fh_named_field next; (next = fh_game_field(rules, FH_KIND_STATE, count)).field; count++) {
        (void)fprintf(out, "%s\"%s.%s\":", count > 0 ? "," : ",\"fields\":{", next.block->name,
                      next.field->name);
        fh_field_value value = fh_field_value_of(rules, next.field, state->words + next.word);
        fh_trace_write_value(out, &value);
    }
    (void)fputs(count > 0 ? "}" : "", out);
}

static void write_data(FILE *out, const fh_rules *rules, const fh_table *table,
                       const int32_t *words) {
    for (int i = 0; i < table->field_count; i++) {
        (void)fprintf(out, "%s\"%s\":", i > 0 ? "," : ",\"data\":{", table->fields[i].name);
        fh_field_value value = fh_field_value_of(rules, &table->fields[i], words);
        fh_trace_write_value(out, &value);
        words += fh_field_word_count(&table->fields[i]);
    }
    (void)fputs(table->field_count > 0 ? "}" : "", out);
}

static bool is(const fh_trace_event *event, const fh_event_type *type) {
    return strcmp(event->type, type->name) == 0;
}

static void write_event(FILE *out, const fh_rules *rules, const fh_trace_event *event) {
    const char *truth = event->value ? "true" : "false";
    write_text(out, "{\"type\":", event->type);
    if (is(event, &fh_event_guide_enter) || is(event, &fh_event_guide_exit)) {
        write_text(out, ",\"guide\":", event->detail);
    } else if (is(event, &fh_event_mantle_start)) {
        write_text(out, ",\"kind\":", event->detail);
    } else if (is(event, &fh_event_teleport) || is(event, &fh_event_mantle_end)) {
        (void)fprintf(out, ",\"ok\":%s", truth);
    } else if (is(event, &fh_event_stance)) {
        (void)fprintf(out, ",\"crouched\":%s", truth);
    } else if (is(event, &fh_event_land) || is(event, &fh_event_impact)) {
        write_number(out, ",\"speed\":", event->value / 100.0);
    } else if (*event->detail) {
        write_text(out, ",\"name\":", event->detail);
    } else if (event->value != 0) {
        (void)fprintf(out, ",\"value\":%" PRId32, event->value);
    }
    if (event->table) {
        write_data(out, rules, event->table, event->data);
    }
    (void)fputc('}', out);
}

void fh_trace_write(FILE *out, const fh_trace_line *line) {
    (void)fprintf(out, "{\"tick\":%" PRIu64 ",\"pawn\":%" PRId64, line->tick, line->pawn);
    if (line->name) {
        write_text(out, ",\"name\":", line->name);
    }
    write_numbers(out, ",\"position\":", line->position, 3);
    write_numbers(out, ",\"velocity\":", line->velocity, 3);
    write_number(out, ",\"yaw\":", line->yaw);
    write_numbers(out, ",\"move\":", line->move, 2);
    write_text(out, ",\"mode\":", line->mode);
    (void)fprintf(out, ",\"crouched\":%s", line->crouched ? "true" : "false");
    if (line->rules) {
        write_fields(out, line->rules, line->state);
    }
    (void)fputs(",\"events\":[", out);
    for (int i = 0; i < line->event_count; i++) {
        (void)fputs(i > 0 ? "," : "", out);
        write_event(out, line->rules, &line->events[i]);
    }
    (void)fprintf(out, "],\"hash\":\"%016" PRIx64 "\"}\n", line->hash);
}

void fh_trace_print(FILE *out, const fh_world *world, fh_tick tick, int index, fh_pawn_id pawn,
                    const fh_state *state, const fh_step_result *result) {
    fh_trace_event events[FH_MAX_EVENTS_A_TICK];
    for (int i = 0; i < result->event_count; i++) {
        fh_event event = fh_event_from_step(world, pawn, fh_world_tick(world), result->events[i]);
        events[i] = (fh_trace_event){event.type->name, event.detail, event.value, &event.type->data,
                                     result->events[i].data};
    }
    fh_pawn view = fh_state_view(world, pawn, state);
    const int32_t *intent = state->core.intent;
    fh_trace_line line = {
        .tick = tick,
        .pawn = index,
        .position = {fh_metres(view.position.x), fh_metres(view.position.y),
                     fh_metres(view.position.z)},
        .velocity = {view.velocity.x, view.velocity.y, view.velocity.z},
        .yaw = view.yaw,
        .move = {(double)intent[0] / FH_UNIT_LENGTH, (double)intent[2] / FH_UNIT_LENGTH},
        .mode = view.mode->name,
        .crouched = fh_pawn_has_tag(&view, &fh_tag_crouching),
        .events = events,
        .event_count = result->event_count,
        .hash = fh_words_hash(fh_state_layout(fh_world_rules(world)), state->words),
        .rules = fh_world_rules(world),
        .state = state};
    fh_trace_write(out, &line);
}

void fh_trace_write_body(FILE *out, fh_tick tick, const char *name, const fh_saved_body *body) {
    double values[FH_BODY_WORDS];
    for (int i = 0; i < FH_BODY_WORDS; i++) {
        values[i] = fh_word_value(&fh_body_layout().words[i], body->words[i]);
    }
    (void)fprintf(out, "{\"tick\":%" PRIu64, tick);
    if (name && *name) {
        write_text(out, ",\"body\":", name);
    } else {
        (void)fprintf(out, ",\"body\":\"#%" PRId32 "\"", body->id);
    }
    (void)fprintf(out, ",\"id\":%" PRId32, body->id);
    write_numbers(out, ",\"position\":", values, 3);
    write_numbers(out, ",\"rotation\":", values + 3, 4);
    write_numbers(out, ",\"velocity\":", values + 7, 3);
    write_numbers(out, ",\"angular_velocity\":", values + 10, 3);
    (void)fprintf(out, ",\"asleep\":%s}\n", fh_body_sleeps(&body->state) ? "true" : "false");
}

#include "tests/determinism/corpus.h"

#include "shared/level/cooked.h"
#include "shared/schema/command.h"
#include "shared/schema/table.h"
#include "tests/determinism/own_parts.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FILE_BYTES = 1 << 20, MOST_PATH_BYTES = 4096, FAR = 100000 };

static char *read_file(void *user, const char *path, size_t *size, fh_error *error) {
    (void)user;
    FILE *file = fopen(path, "rb");
    char *bytes = file ? malloc(MOST_FILE_BYTES) : NULL;
    if (bytes) {
        *size = fread(bytes, 1, MOST_FILE_BYTES, file);
    } else {
        fh_error_set(error, FH_ERROR_IO, "%s: cannot read it", path);
    }
    if (file) {
        (void)fclose(file);
    }
    return bytes;
}

static fh_point point_of(fh_json value) {
    double at[3] = {0};
    fh_json_numbers(value, 3, -FAR, FAR, at);
    return fh_point_at(at[0], at[1], at[2]);
}

static fh_vec3 vector_of(fh_json value) {
    double v[3] = {0};
    fh_json_numbers(value, 3, -FAR, FAR, v);
    return fh_vec((float)v[0], (float)v[1], (float)v[2]);
}

static float float_of(fh_json value) {
    return (float)fh_json_number(value, -FAR, FAR, 0);
}

static const fh_part *part_named(const fh_rules *rules, fh_kind kind, fh_json value) {
    const char *name = fh_json_text(value, FH_MAX_NAME_BYTES, "");
    for (int i = 0; i < rules->kind_count[kind]; i++) {
        if (strcmp(fh_part_at(rules, kind, i)->name, name) == 0) {
            return fh_part_at(rules, kind, i);
        }
    }
    if (fh_json_has(value)) {
        fh_json_fail(value, "there is no such %s", fh_kind_name(kind));
    }
    return fh_part_by_id(rules, 0);
}

static void read_field(const fh_rules *rules, const fh_field *field, fh_json value, void *member) {
    switch (field->type) {
    case FH_FIELD_BOOL:
    case FH_FIELD_PRESS:
        *(bool *)member = fh_json_bool(value, false);
        break;
    case FH_FIELD_INT:
    case FH_FIELD_CHOICE:
        *(int32_t *)member = fh_json_int(value, -FAR, FAR, 0);
        break;
    case FH_FIELD_FLOAT:
    case FH_FIELD_ANGLE:
        *(float *)member = float_of(value);
        break;
    case FH_FIELD_VEC3:
        *(fh_vec3 *)member = vector_of(value);
        break;
    case FH_FIELD_POINT:
        *(fh_point *)member = point_of(value);
        break;
    default:
        memcpy(member, &part_named(rules, fh_field_target(field), value)->def, sizeof(void *));
    }
}

static void read_struct(const fh_rules *rules, const fh_table *table, fh_json object, void *out) {
    fh_json_each (value, fh_json_object(object)) {
        int i = 0;
        while (i < table->field_count && strcmp(table->fields[i].name, fh_json_key(value)) != 0) {
            i++;
        }
        if (i == table->field_count) {
            fh_json_fail(value, "there is no such field");
        } else {
            read_field(rules, &table->fields[i], value, (char *)out + table->fields[i].offset);
        }
    }
}

static void read_order(const fh_rules *rules, fh_json entry, cue *out) {
    const char *const *mixes = FH_JSON_NAMES("default", "add", "velocity", "all", "horizontal");
    const char *const *finishes = FH_JSON_NAMES("keep", "set", "clamp");
    fh_order *order = &out->order;
    *order = (fh_order){
        .effect = part_named(rules, FH_KIND_EFFECT, fh_json_get(entry, "effect"))->def,
        .move = part_named(rules, FH_KIND_MOVE, fh_json_get(entry, "move"))->def,
        .modifier = part_named(rules, FH_KIND_MODIFIER, fh_json_get(entry, "modifier"))->def,
        .data = &out->data,
        .delay = float_of(fh_json_get(entry, "delay")),
        .duration = float_of(fh_json_get(entry, "duration")),
        .mix = (fh_mix)fh_json_choice(fh_json_get(entry, "mix"), mixes, 0),
        .priority = fh_json_int(fh_json_get(entry, "priority"), INT8_MIN, INT8_MAX, 0),
        .finish = (fh_finish)fh_json_choice(fh_json_get(entry, "finish"), finishes, 0),
        .finish_velocity = vector_of(fh_json_get(entry, "finish_velocity")),
        .finish_speed = float_of(fh_json_get(entry, "finish_speed"))};
    const void *type = order->effect ? (const void *)order->effect : order->move;
    const fh_table *table = fh_part_of(rules, type ? type : order->modifier)->table;
    if (!table) {
        fh_json_fail(entry, "this does nothing");
        return;
    }
    read_struct(rules, table, fh_json_get(entry, "data"), &out->data);
    out->cancels_last = order->effect == &fh_effect_cancel;
}

static void read_cue(const fh_rules *rules, fh_json entry, cue *out) {
    static const char *const subjects[] = {[CUE_INPUT] = "input",
                                           [CUE_TARGET] = "target",
                                           [CUE_SET] = "set",
                                           [CUE_SOLID] = "solid",
                                           [CUE_GUIDE] = "guide"};
    fh_json_keys(entry,
                 FH_JSON_NAMES("at", "input", "target", "set", "to", "solid", "guide", "enabled",
                               "effect", "move", "modifier", "data", "delay", "duration", "mix",
                               "priority", "finish", "finish_velocity", "finish_speed"));
    out->at = fh_json_number(fh_json_need(entry, "at"), 0, FAR, 0);
    out->kind = CUE_ORDER;
    for (int kind = 0; kind < FH_COUNT(subjects); kind++) {
        if (subjects[kind] && fh_json_has(fh_json_get(entry, subjects[kind]))) {
            out->kind = (cue_kind)kind;
        }
    }
    if (out->kind == CUE_ORDER) {
        read_order(rules, entry, out);
    } else if (out->kind == CUE_INPUT) {
        read_struct(rules, &fh_input_block.table, fh_json_get(entry, "input"), &out->input);
    } else if (out->kind == CUE_TARGET) {
        out->target = point_of(fh_json_get(entry, "target"));
    } else {
        out->name = fh_json_text(fh_json_get(entry, subjects[out->kind]), FH_MAX_NAME_BYTES, "");
        out->value = fh_json_text(fh_json_get(entry, "to"), FH_MAX_NAME_BYTES, NULL);
        out->enabled = fh_json_bool(fh_json_get(entry, "enabled"), false);
    }
}

static void read_root(corpus *self, fh_json root) {
    fh_json_keys(root, FH_JSON_NAMES("seconds", "wanderers", "pawns"));
    self->seconds = fh_json_number(fh_json_need(root, "seconds"), 1, FAR, 0);
    self->wanderer_count = fh_json_int(fh_json_need(root, "wanderers"), 0, CORPUS_MAX_WANDERERS, 0);
    fh_json_each (pawn, fh_json_list(fh_json_need(root, "pawns"), 1, CORPUS_MAX_SCRIPTS)) {
        fh_json_keys(pawn, FH_JSON_NAMES("position", "yaw", "script"));
        self->starts[self->script_count] =
            (fh_place){.position = point_of(fh_json_need(pawn, "position")),
                       .yaw = float_of(fh_json_get(pawn, "yaw"))};
        int room = CORPUS_MAX_CUES - self->cue_count;
        fh_json_each (entry, fh_json_list(fh_json_need(pawn, "script"), 1, room)) {
            self->cues[self->cue_count].pawn = self->script_count;
            read_cue(self->rules, entry, &self->cues[self->cue_count++]);
        }
        self->script_count++;
    }
}

/* By way of the form that a server sends, as a player would get it. */
static fh_level *read_level(const char *folder, const fh_rules *rules, fh_error *error) {
    char path[MOST_PATH_BYTES];
    (void)snprintf(path, sizeof path, "%s/level.json", folder);
    fh_level *parsed =
        fh_level_parse(path, &(fh_level_source){.read = read_file, .rules = rules}, error);
    size_t size = 0;
    uint8_t *bytes = parsed ? fh_level_encode(parsed, &size, error) : NULL;
    fh_level *level = bytes ? fh_level_decode(bytes, size, error) : NULL;
    free(bytes);
    fh_level_destroy(parsed);
    return level;
}

static bool read_scripts(corpus *self, const char *folder, fh_error *error) {
    char path[MOST_PATH_BYTES];
    (void)snprintf(path, sizeof path, "%s/corpus.json", folder);
    size_t size = 0;
    char *text = read_file(NULL, path, &size, error);
    self->file = text ? fh_json_parse(path, text, size, error) : NULL;
    if (self->file) {
        read_root(self, fh_json_root(self->file));
    }
    bool is_read = self->file && fh_json_ok(self->file, error);
    free(text);
    return is_read;
}

corpus *corpus_read(const char *folder, fh_error *error) {
    corpus *self = calloc(1, sizeof *self);
    if (!self) {
        (void)fh_fail_memory(error);
        return NULL;
    }
    self->rules = own_rules_create(error);
    self->level = self->rules ? read_level(folder, self->rules, error) : NULL;
    if (!self->level || !read_scripts(self, folder, error)) {
        corpus_destroy(self);
        return NULL;
    }
    return self;
}

void corpus_destroy(corpus *self) {
    if (self) {
        fh_json_destroy(self->file);
        fh_level_destroy(self->level);
        fh_rules_destroy(self->rules);
        free(self);
    }
}

#include "tools/level/import/write.h"

#include "shared/base/bytes.h"
#include "shared/base/report.h"
#include "shared/level/read.h"

#include <cjson/cJSON.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Four decimals are finer than half a step of the grid, so a point comes back exactly. */
enum { DECIMALS = 4, PARTS = 10000 };

typedef struct writer {
    fh_byte_writer text;
    const char *separator; /* before the next key */
} writer;

static void put(writer *out, const char *text) {
    fh_put_bytes(&out->text, text, strlen(text));
}

/* By hand, because printf would take most of the time of a large import. */
static void put_number(writer *out, double value) {
    char digits[32];
    char *end = digits + sizeof digits;
    char *start = end;
    long long parts = llround(fabs(value) * PARTS);
    bool is_negative = value < 0 && parts > 0;
    for (int place = 0; parts > 0 || place <= DECIMALS; place++, parts /= 10) {
        if (place == DECIMALS && start < end) {
            *--start = '.';
        }
        if (parts % 10 != 0 || start < end || place >= DECIMALS) {
            *--start = (char)('0' + parts % 10);
        }
    }
    if (is_negative) {
        *--start = '-';
    }
    fh_put_bytes(&out->text, start, (size_t)(end - start));
}

static void put_numbers(writer *out, const double *values, int count, const char *separator) {
    put(out, "[");
    for (int i = 0; i < count; i++) {
        put(out, i > 0 ? separator : "");
        put_number(out, values[i]);
    }
    put(out, "]");
}

static void put_quoted(writer *out, const char *text) {
    cJSON *node = cJSON_CreateStringReference(text);
    char *quoted = cJSON_PrintUnformatted(node);
    out->text.failed = out->text.failed || !quoted;
    put(out, quoted ? quoted : "");
    cJSON_free(quoted);
    cJSON_Delete(node);
}

static void open_object(writer *out) {
    put(out, "{");
    out->separator = "";
}

static void close_object(writer *out) {
    put(out, "}");
    out->separator = ", ";
}

static writer *key(writer *out, const char *name) {
    put(out, out->separator);
    put(out, "\"");
    put(out, name);
    put(out, "\": ");
    out->separator = ", ";
    return out;
}

static void put_unless_zero(writer *out, const char *name, const double xyz[3]) {
    if (xyz[0] != 0 || xyz[1] != 0 || xyz[2] != 0) {
        put_numbers(key(out, name), xyz, 3, ", ");
    }
}

static void put_unless_true(writer *out, const char *name, bool value) {
    if (!value) {
        put(key(out, name), "false");
    }
}

static void put_label(writer *out, const fh_label *label) {
    if (label->name && *label->name) {
        put_quoted(key(out, "name"), label->name);
    }
    for (int i = 0; i < label->tag_count; i++) {
        put(i == 0 ? key(out, "tags") : out, i == 0 ? "[" : ", ");
        put_quoted(out, label->tags[i]);
    }
    put(out, label->tag_count > 0 ? "]" : "");
    if (label->properties && *label->properties) {
        put(key(out, "properties"), label->properties);
    }
}

static void put_motion(writer *out, const fh_motion_def *motion) {
    if (motion->speed == 0 && motion->spin == 0) {
        return;
    }
    open_object(key(out, "motion"));
    if (motion->speed > 0) {
        put_numbers(key(out, "to"), motion->to, 3, ", ");
        put_number(key(out, "speed"), motion->speed);
        put_number(key(out, "pause"), motion->pause);
    }
    if (motion->spin != 0) {
        put_number(key(out, "spin"), motion->spin);
    }
    close_object(out);
}

static void put_solid(writer *out, const void *item) {
    const fh_solid_def *solid = item;
    char color[16];
    (void)snprintf(color, sizeof color, "#%06x", (unsigned)solid->color);
    put_quoted(key(out, "shape"), "mesh");
    put_label(out, &solid->label);
    put_quoted(key(out, "color"), color);
    if (solid->layers != FH_ALL_LAYERS) {
        put_number(key(out, "layers"), solid->layers);
    }
    put_unless_true(out, "enabled", solid->enabled);
    put_unless_true(out, "mantle", solid->mantle);
    put_unless_true(out, "visible", solid->visible);
    if (solid->filled) {
        put(key(out, "filled"), "true");
    }
    put_unless_zero(out, "position", solid->shape.position);
    put_motion(out, &solid->motion);
    put_numbers(key(out, "vertices"), solid->shape.vertices, 3 * solid->shape.vertex_count, ",");
    put(key(out, "triangles"), "[");
    for (int i = 0; i < 3 * solid->shape.triangle_count; i++) {
        put(out, i > 0 ? "," : "");
        put_number(out, solid->shape.triangles[i]);
    }
    put(out, "]");
}

static void put_box(writer *out, const void *item) {
    const fh_shape_def *box = item;
    put_quoted(key(out, "shape"), "box");
    put_numbers(key(out, "size"), box->size, 3, ", ");
    put_unless_zero(out, "position", box->position);
    put_unless_zero(out, "rotation", box->rotation);
}

static void put_guide(writer *out, const void *item) {
    const fh_guide_def *guide = item;
    put_label(out, &(fh_label){.name = guide->name});
    put_unless_zero(out, "position", guide->position);
    put_unless_zero(out, "rotation", guide->rotation);
    put_number(key(out, "snap_angle"), guide->snap_angle);
    put_unless_true(out, "enabled", guide->enabled);
    put_numbers(key(out, "arrow"), guide->arrow, 3, ", ");
    for (int i = 0; i < guide->spline_count; i++) {
        put(i == 0 ? key(out, "spline") : out, i == 0 ? "[" : ", ");
        put_numbers(out, &guide->spline[3 * i], 3, ", ");
    }
    put(out, guide->spline_count > 0 ? "]" : "");
    put(key(out, "shapes"), "[");
    for (int i = 0; i < guide->shape_count; i++) {
        put(out, i > 0 ? ", " : "");
        open_object(out);
        put_box(out, &guide->shapes[i]);
        close_object(out);
    }
    put(out, "]");
}

static void put_volume(writer *out, const void *item) {
    const fh_volume_def *volume = item;
    put_label(out, &volume->label);
    put_box(out, &volume->shape);
}

static void put_place(writer *out, const void *item) {
    const fh_place_def *place = item;
    put_label(out, &place->label);
    put_numbers(key(out, "position"), place->position, 3, ", ");
    put_number(key(out, "yaw"), place->yaw);
}

static writer *top_key(writer *out, const char *name) {
    out->separator = ",\n  ";
    return key(out, name);
}

static void put_list(writer *out, const char *name, const void *items, int count, size_t size,
                     void (*put_members)(writer *out, const void *item)) {
    put(top_key(out, name), "[");
    for (int i = 0; i < count; i++) {
        put(out, i > 0 ? ",\n    " : "\n    ");
        open_object(out);
        put_members(out, (const char *)items + (size_t)i * size);
        close_object(out);
    }
    put(out, count > 0 ? "\n  ]" : "]");
}

char *fh_level_text(const fh_level_def *def, const char *include, size_t *size, fh_error *error) {
    writer out = {.separator = "{\n  "};
    put_number(key(&out, "version"), FH_LEVEL_VERSION);
    if (def->name) {
        put_quoted(top_key(&out, "name"), def->name);
    }
    if (include) {
        put(top_key(&out, "include"), "[");
        put_quoted(&out, include);
        put(&out, "]");
    }
    put_list(&out, "spawns", def->spawns, def->spawn_count, sizeof *def->spawns, put_place);
    put_list(&out, "guides", def->guides, def->guide_count, sizeof *def->guides, put_guide);
    put_list(&out, "water", def->water, def->water_count, sizeof *def->water, put_box);
    put_list(&out, "volumes", def->volumes, def->volume_count, sizeof *def->volumes, put_volume);
    put_list(&out, "markers", def->markers, def->marker_count, sizeof *def->markers, put_place);
    put_list(&out, "solids", def->solids, def->solid_count, sizeof *def->solids, put_solid);
    put(&out, "\n}\n");
    if (out.text.failed) {
        free(out.text.bytes.items);
        (void)fh_fail_memory(error);
        return NULL;
    }
    *size = (size_t)out.text.bytes.count;
    return out.text.bytes.items;
}

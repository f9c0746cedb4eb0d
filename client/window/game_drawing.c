#include "client/window/game_drawing.h"

#include "client/window/pawn_model.h"
#include "shared/debug/draw.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_OBJECT_LABELS = 48 };

static const float object_size = 0.45F, label_distance = 32;

void fh_game_drawing_begin(fh_game_drawing *drawing, const fh_frame *frame) {
    drawing->frame = frame;
    drawing->shapes.count = drawing->opaque_count = drawing->taken_objects.count = 0;
    for (int i = 0; i < frame->pawn_count; i++) {
        drawing->pawn_colors[i] = frame->pawns[i].watching ? 0 : fh_pawn_color(&frame->pawns[i]);
    }
}

static bool is_opaque(uint32_t color) {
    return (color & 0xFF) == 0xFF;
}

static void add(fh_game_drawing *drawing, const fh_region *shape, uint32_t color,
                bool is_cylinder) {
    fh_vec3 half = shape->half_size;
    fh_colored_shape added = {
        *shape, color, fh_length(fh_between(drawing->frame->eye, shape->centre)), is_cylinder};
    bool is_sound = half.x >= 0 && half.y >= 0 && half.z >= 0 && shape->radius >= 0;
    if (is_sound && color & 0xFF && fh_list_push(&drawing->shapes, &added, NULL)) {
        drawing->opaque_count += is_opaque(color);
    }
}

void fh_game_drawing_add_shape(fh_game_drawing *drawing, const fh_region *shape, uint32_t color) {
    add(drawing, shape, color, false);
}

void fh_game_drawing_add_cylinder(fh_game_drawing *drawing, const fh_region *shape,
                                  uint32_t color) {
    add(drawing, shape, color, true);
}

void fh_game_drawing_color_pawn(fh_game_drawing *drawing, fh_pawn_id pawn, uint32_t color) {
    const fh_frame *frame = drawing->frame;
    for (int i = 0; i < frame->pawn_count; i++) {
        if (frame->pawns[i].id == pawn && !frame->pawns[i].watching) {
            drawing->pawn_colors[i] = color;
        }
    }
}

void fh_game_drawing_take_object(fh_game_drawing *drawing, fh_object_id object) {
    (void)fh_list_push(&drawing->taken_objects, &object, NULL);
}

/* ---- Objects that the game leaves to the window ---- */

static int compare_ids(const void *a, const void *b) {
    fh_object_id first = *(const fh_object_id *)a, second = *(const fh_object_id *)b;
    return (first > second) - (first < second);
}

static bool find_position(const fh_object *object, fh_point *position) {
    const fh_table *table = &object->type->table;
    for (int i = 0; i < table->field_count; i++) {
        if (table->fields[i].type == FH_FIELD_POINT) {
            memcpy(position, (const char *)object->data + table->fields[i].offset,
                   sizeof *position);
            return true;
        }
    }
    return false;
}

/* By name, so that a type keeps its colour as the game gains others. */
static uint32_t color_of(const fh_object_type *type) {
    static const uint32_t colors[] = {FH_YELLOW, FH_CYAN, FH_PINK, FH_GREEN, FH_RED, FH_BLUE};
    uint32_t sum = 0;
    for (const char *letter = type->name; *letter; letter++) {
        sum += (uint8_t)*letter;
    }
    return colors[sum % FH_COUNT(colors)];
}

static void draw_objects_left(fh_game_drawing *drawing) {
    const fh_frame *frame = drawing->frame;
    fh_list *taken = &drawing->taken_objects;
    if (taken->count > 0) {
        qsort(taken->items, (size_t)taken->count, sizeof(fh_object_id), compare_ids);
    }
    for (int i = 0, labels = 0; i < frame->object_count; i++) {
        const fh_object *object = &frame->objects[i];
        fh_point at;
        if (!find_position(object, &at) ||
            (taken->count > 0 && bsearch(&object->id, taken->items, (size_t)taken->count,
                                         sizeof(fh_object_id), compare_ids))) {
            continue;
        }
        fh_draw_box(frame, at, fh_vec(object_size, object_size, object_size), 45,
                    color_of(object->type));
        if (labels < MOST_OBJECT_LABELS &&
            fh_length(fh_between(frame->followed->position, at)) < label_distance) {
            fh_draw_label(frame, fh_above(at, 1.5F * object_size), object->type->name, FH_WHITE);
            labels++;
        }
    }
}

static int compare_depths(const void *a, const void *b) {
    const fh_colored_shape *first = a, *second = b;
    if (is_opaque(first->color) != is_opaque(second->color)) {
        return is_opaque(first->color) ? -1 : 1;
    }
    return (first->distance < second->distance) - (first->distance > second->distance);
}

void fh_game_drawing_finish(fh_game_drawing *drawing) {
    draw_objects_left(drawing);
    if (drawing->opaque_count < drawing->shapes.count) {
        qsort(drawing->shapes.items, (size_t)drawing->shapes.count, sizeof(fh_colored_shape),
              compare_depths);
    }
    drawing->frame = NULL;
}

void fh_game_drawing_free(fh_game_drawing *drawing) {
    free(drawing->shapes.items);
    free(drawing->taken_objects.items);
}

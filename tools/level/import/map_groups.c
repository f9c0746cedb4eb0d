/* TrenchBroom saves a layer or a group as a func_group with a `_tb_id`. Its members name that in
 * `_tb_layer` or `_tb_group`. Whatever names neither is in the default layer, which is the world.
 */
#include "shared/base/limits.h"
#include "tools/level/import/map.h"

#include <stdlib.h>
#include <string.h>

typedef struct container {
    fh_map_text id;
    int entity;
} container;

static int by_id(const void *left, const void *right) {
    const fh_map_text *a = &((const container *)left)->id;
    const fh_map_text *b = &((const container *)right)->id;
    return a->length != b->length ? (a->length > b->length) - (a->length < b->length)
                                  : memcmp(a->start, b->start, a->length);
}

static bool has_value(const fh_map *map, int entity, const char *key, const char *value) {
    fh_map_text text = fh_map_value(map, (const fh_map_entity *)map->entities.items + entity, key);
    return text.length == strlen(value) && memcmp(text.start, value, text.length) == 0;
}

static int find(const fh_list *containers, fh_map_text id) {
    const container *found = containers->count > 0
                                 ? bsearch(&(container){id}, containers->items,
                                           (size_t)containers->count, sizeof *found, by_id)
                                 : NULL;
    return found ? found->entity : -1;
}

static bool list_containers(const fh_map *map, const char *type, fh_list *out, fh_error *error) {
    const fh_map_entity *entities = map->entities.items;
    for (int i = 0; i < map->entities.count; i++) {
        container next = {fh_map_value(map, &entities[i], "_tb_id"), i};
        if (next.id.length > 0 && has_value(map, i, "_tb_type", type) &&
            !fh_list_push(out, &next, error)) {
            return false;
        }
    }
    if (out->count > 0) {
        qsort(out->items, (size_t)out->count, sizeof(container), by_id);
    }
    return true;
}

static bool find_omitted(const fh_map *map, const fh_list *layers, fh_map_membership *out,
                         fh_error *error) {
    const fh_map_entity *entities = map->entities.items;
    int world = 0;
    while (world < map->entities.count && !has_value(map, world, "classname", "worldspawn")) {
        world++;
    }
    for (int i = 0; i < map->entities.count; i++) {
        int top = i;
        for (int depth = 0; out[top].group >= 0; depth++, top = out[top].group) {
            if (depth == FH_MAX_NODE_DEPTH) {
                return fh_fail(error, FH_ERROR_LIMIT,
                               "%d: its group is inside itself, or past the limit of %d groups "
                               "inside each other",
                               entities[i].line, FH_MAX_NODE_DEPTH);
            }
        }
        int layer = has_value(map, top, "_tb_type", "_tb_layer")
                        ? top
                        : find(layers, fh_map_value(map, &entities[top], "_tb_layer"));
        layer = layer >= 0 ? layer : world;
        out[i].is_omitted =
            layer < map->entities.count && has_value(map, layer, "_tb_layer_omit_from_export", "1");
    }
    return true;
}

bool fh_map_find_groups(const fh_map *map, fh_map_membership *out, fh_error *error) {
    const fh_map_entity *entities = map->entities.items;
    fh_list groups = {0};
    fh_list layers = {0};
    bool ok = list_containers(map, "_tb_group", &groups, error) &&
              list_containers(map, "_tb_layer", &layers, error);
    for (int i = 0; ok && i < map->entities.count; i++) {
        out[i].group = find(&groups, fh_map_value(map, &entities[i], "_tb_group"));
    }
    ok = ok && find_omitted(map, &layers, out, error);
    free(groups.items);
    free(layers.items);
    return ok;
}

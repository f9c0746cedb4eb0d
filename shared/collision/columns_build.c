/* Building the columns: the narrowest whose lists fit in the memory allowed. */
#include "shared/base/report.h"
#include "shared/collision/columns.h"

#include <stdlib.h>
#include <string.h>

enum { NARROWEST_SHIFT = 14, FACES_FOR_A_BLOCK = 2, SPARE_BLOCKS = 256, COLUMNS_FOR_A_BLOCK = 2 };

_Static_assert(1 << NARROWEST_SHIFT >= FH_WIDEST_COLUMN_SEARCH, "flat_shift counts on it");

typedef struct boxed_face {
    fh_box box;
    int32_t index;
} boxed_face;

/* The columns that list a face, from the first to the last along X and Z. */
typedef struct span {
    int x[2], z[2];
} span;

/* Level by level, as fh_tree_collect meets them. A tree has no more nodes than faces. */
static bool list_faces(const fh_tree *tree, boxed_face *faces) {
    int32_t *nodes = calloc((size_t)tree->face_count, sizeof *nodes);
    if (!nodes) {
        return false;
    }
    for (int next = 0, node_count = 1; next < node_count; next++) {
        const fh_tree_node *node = &tree->nodes[nodes[next]];
        for (int i = 0; i < FH_TREE_WIDTH; i++) {
            if (node->children[i] > 0) {
                nodes[node_count++] = node->children[i];
            } else if (node->children[i] < 0) {
                *faces++ = (boxed_face){{{node->low[0][i], node->low[1][i], node->low[2][i]},
                                         {node->high[0][i], node->high[1][i], node->high[2][i]}},
                                        ~node->children[i]};
            }
        }
    }
    free(nodes);
    return true;
}

static span span_of(const fh_columns *columns, const fh_box *box) {
    const int64_t x = columns->x, z = columns->z;
    const int shift = columns->shift;
    return (span){{(int)((box->low.x - x - FH_WIDEST_COLUMN_SEARCH) >> shift),
                   (int)((box->high.x - x) >> shift)},
                  {(int)((box->low.z - z - FH_WIDEST_COLUMN_SEARCH) >> shift),
                   (int)((box->high.z - z) >> shift)}};
}

static fh_columns layout_for(fh_box bounds, int shift) {
    fh_columns layout = {bounds.low.x - FH_WIDEST_COLUMN_SEARCH,
                         bounds.low.z - FH_WIDEST_COLUMN_SEARCH, .shift = shift,
                         .flat_shift = shift - 7};
    span whole = span_of(&layout, &bounds);
    layout.width = whole.x[1] + 1;
    layout.depth = whole.z[1] + 1;
    return layout;
}

static int blocks_of(const fh_column *column) {
    return column->face_count > FH_MOST_COLUMN_FACES
               ? 0
               : (column->face_count + FH_COLUMN_LANES - 1) / FH_COLUMN_LANES;
}

/* Returns how many blocks the lists need, and stops early once they have more than `most` could
 * hold. */
static int64_t count_faces(fh_columns *columns, const boxed_face *faces, int count, int64_t most) {
    const int column_count = columns->width * columns->depth;
    for (int i = 0; i < column_count; i++) {
        columns->all[i] = (fh_column){INT32_MAX, INT32_MIN};
    }
    int64_t room = most * FH_COLUMN_LANES;
    for (const boxed_face *face = faces; face < faces + count; face++) {
        const span in = span_of(columns, &face->box);
        room -= (int64_t)(in.x[1] - in.x[0] + 1) * (in.z[1] - in.z[0] + 1);
        if (room < 0) {
            return most + 1;
        }
        for (int z = in.z[0]; z <= in.z[1]; z++) {
            for (int x = in.x[0]; x <= in.x[1]; x++) {
                fh_column *column = &columns->all[z * columns->width + x];
                column->bottom =
                    face->box.low.y < column->bottom ? face->box.low.y : column->bottom;
                column->top = face->box.high.y > column->top ? face->box.high.y : column->top;
                if (column->face_count <= FH_MOST_COLUMN_FACES) {
                    column->face_count++;
                }
            }
        }
    }
    int64_t blocks = 0;
    for (int i = 0; i < column_count; i++) {
        blocks += blocks_of(&columns->all[i]);
    }
    return blocks;
}

/* Gives each column its blocks, empty. */
static void share_out_blocks(fh_columns *columns) {
    int32_t next = 0;
    for (int i = 0; i < columns->width * columns->depth; i++) {
        fh_column *column = &columns->all[i];
        column->first_block = next;
        for (int left = blocks_of(column); left > 0; left--) {
            memset(columns->blocks[next++].low, INT8_MAX, sizeof columns->blocks->low);
            column->face_count = 0;
        }
        while (((int64_t)column->top - column->bottom) >> column->y_shift > UINT8_MAX) {
            column->y_shift++;
        }
    }
}

static void add_face(fh_columns *columns, int x, int z, const boxed_face *face) {
    fh_column *column = &columns->all[z * columns->width + x];
    if (column->face_count > FH_MOST_COLUMN_FACES) {
        return;
    }
    fh_column_block *block =
        &columns->blocks[column->first_block + column->face_count / FH_COLUMN_LANES];
    const int lane = column->face_count++ % FH_COLUMN_LANES;
    const int64_t west = columns->x + ((int64_t)x << columns->shift);
    const int64_t north = columns->z + ((int64_t)z << columns->shift);
    const int64_t bottom = column->bottom;
    const fh_box *box = &face->box;
    block->low[0][lane] = fh_column_step(box->low.x - west, columns->flat_shift);
    block->low[1][lane] = fh_column_step(box->low.y - bottom, column->y_shift);
    block->low[2][lane] = fh_column_step(box->low.z - north, columns->flat_shift);
    block->high[0][lane] = fh_column_step(box->high.x - west, columns->flat_shift);
    block->high[1][lane] = fh_column_step(box->high.y - bottom, column->y_shift);
    block->high[2][lane] = fh_column_step(box->high.z - north, columns->flat_shift);
    block->faces[lane] = face->index;
}

static bool fill(fh_columns *columns, const boxed_face *faces, int count, int64_t block_count) {
    columns->blocks = calloc((size_t)block_count + FH_FETCHED_BLOCKS, sizeof *columns->blocks);
    if (!columns->blocks) {
        return false;
    }
    share_out_blocks(columns);
    for (const boxed_face *face = faces; face < faces + count; face++) {
        const span in = span_of(columns, &face->box);
        for (int z = in.z[0]; z <= in.z[1]; z++) {
            for (int x = in.x[0]; x <= in.x[1]; x++) {
                add_face(columns, x, z, face);
            }
        }
    }
    return true;
}

/* A single column always fits, so this ends. */
static bool build(fh_tree *tree, const boxed_face *faces) {
    const int64_t most = tree->face_count / FACES_FOR_A_BLOCK + SPARE_BLOCKS;
    for (int shift = NARROWEST_SHIFT;; shift++) {
        const fh_columns layout = layout_for(tree->bounds, shift);
        const int64_t count = (int64_t)layout.width * layout.depth;
        if (count > most * COLUMNS_FOR_A_BLOCK) {
            continue;
        }
        free(tree->columns->all);
        *tree->columns = layout;
        tree->columns->all = calloc((size_t)count, sizeof(fh_column));
        if (!tree->columns->all) {
            return false;
        }
        const int64_t blocks = count_faces(tree->columns, faces, tree->face_count, most);
        if (blocks <= most) {
            return fill(tree->columns, faces, tree->face_count, blocks);
        }
    }
}

bool fh_tree_add_columns(fh_tree *tree, fh_error *error) {
    if (tree->face_count == 0) {
        return true;
    }
    boxed_face *faces = calloc((size_t)tree->face_count, sizeof *faces);
    tree->columns = calloc(1, sizeof *tree->columns);
    bool is_built = faces && tree->columns && list_faces(tree, faces) && build(tree, faces);
    free(faces);
    return is_built || fh_fail_memory(error);
}

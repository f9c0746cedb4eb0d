/* Building the spatial index, from the top down. */
#include "shared/base/assert.h"
#include "shared/base/report.h"
#include "shared/collision/columns.h"
#include "shared/level/space.h"

#include <stdlib.h>

/* Below this depth ranges are split evenly, which bounds the depth and so a search's stack. */
enum { BINS = 16, DEEPEST_UNEVEN_SPLIT = 40 };

typedef struct item {
    fh_box box;
    int face;
} item;

typedef struct range {
    item *items;
    int count;
    int depth;
    int32_t *link; /* where the index of the range's node goes */
} range;

static fh_box bounds_of(range span) {
    fh_box box = fh_box_empty();
    for (int i = 0; i < span.count; i++) {
        box = fh_box_union(box, span.items[i].box);
    }
    return box;
}

static double area_of(fh_box box) {
    fh_dvec size = fh_dvec_between(box.low, box.high);
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

static int64_t doubled_centre(const item *entry, int axis) {
    const fh_box *box = &entry->box;
    if (axis == 0) {
        return (int64_t)box->low.x + box->high.x;
    }
    return axis == 1 ? (int64_t)box->low.y + box->high.y : (int64_t)box->low.z + box->high.z;
}

typedef struct binning {
    int axis;
    int64_t low;
    double scale;
} binning;

static binning bins_along(range span, int axis) {
    int64_t low = INT64_MAX;
    int64_t high = INT64_MIN;
    for (int i = 0; i < span.count; i++) {
        int64_t centre = doubled_centre(&span.items[i], axis);
        low = centre < low ? centre : low;
        high = centre > high ? centre : high;
    }
    return (binning){axis, low, BINS / ((double)high - (double)low + 1)};
}

static int bin_of(binning bins, const item *entry) {
    return (int)((double)(doubled_centre(entry, bins.axis) - bins.low) * bins.scale);
}

typedef struct cut {
    binning bins;
    int first_right; /* 0 if there is no cut */
    double cost;
} cut;

/* The surface area heuristic: a search visits a box about as often as the box is large. */
static void improve_cut(range span, binning bins, cut *best) {
    fh_box boxes[BINS];
    int counts[BINS] = {0};
    for (int i = 0; i < BINS; i++) {
        boxes[i] = fh_box_empty();
    }
    for (int i = 0; i < span.count; i++) {
        int bin = bin_of(bins, &span.items[i]);
        boxes[bin] = fh_box_union(boxes[bin], span.items[i].box);
        counts[bin]++;
    }
    fh_box right[BINS];
    right[BINS - 1] = boxes[BINS - 1];
    for (int i = BINS - 2; i > 0; i--) {
        right[i] = fh_box_union(right[i + 1], boxes[i]);
    }
    fh_box left = fh_box_empty();
    int on_left = 0;
    for (int i = 1; i < BINS; i++) {
        left = fh_box_union(left, boxes[i - 1]);
        on_left += counts[i - 1];
        if (counts[i - 1] == 0 || on_left == span.count) {
            continue;
        }
        double cost = area_of(left) * on_left + area_of(right[i]) * (span.count - on_left);
        if (best->first_right == 0 || cost < best->cost) {
            *best = (cut){bins, i, cost};
        }
    }
}

/* Reorders the items into two groups, and returns the size of the first. */
static int split(range span) {
    cut best = {0};
    for (int axis = 0; axis < 3 && span.depth < DEEPEST_UNEVEN_SPLIT; axis++) {
        improve_cut(span, bins_along(span, axis), &best);
    }
    if (best.first_right == 0) {
        return span.count / 2;
    }
    int on_left = 0;
    for (int i = 0; i < span.count; i++) {
        if (bin_of(best.bins, &span.items[i]) < best.first_right) {
            item moved = span.items[on_left];
            span.items[on_left++] = span.items[i];
            span.items[i] = moved;
        }
    }
    return on_left;
}

static int divide(range whole, range parts[FH_TREE_WIDTH]) {
    whole.depth++;
    if (whole.count <= FH_TREE_WIDTH) {
        for (int i = 0; i < whole.count; i++) {
            parts[i] = (range){whole.items + i, 1, whole.depth};
        }
        return whole.count;
    }
    parts[0] = whole;
    int count = 1;
    for (; count < FH_TREE_WIDTH; count++) {
        range *largest = parts;
        for (int i = 1; i < count; i++) {
            largest = parts[i].count > largest->count ? &parts[i] : largest;
        }
        if (largest->count <= FH_TREE_WIDTH) {
            break;
        }
        int first = split(*largest);
        parts[count] = (range){largest->items + first, largest->count - first, whole.depth};
        largest->count = first;
    }
    return count;
}

static void set_box(fh_tree_node *node, int child, fh_box box) {
    node->low[0][child] = box.low.x;
    node->low[1][child] = box.low.y;
    node->low[2][child] = box.low.z;
    node->high[0][child] = box.high.x;
    node->high[1][child] = box.high.y;
    node->high[2][child] = box.high.z;
}

static int grow_nodes(fh_tree_node *nodes, range all) {
    int node_count = 0;
    int32_t root = 0;
    range pending[FH_TREE_STACK];
    pending[0] = all;
    pending[0].link = &root;
    for (int depth = 1; depth > 0;) {
        range whole = pending[--depth];
        *whole.link = node_count;
        fh_tree_node *node = &nodes[node_count++];
        range parts[FH_TREE_WIDTH] = {{0}};
        int part_count = divide(whole, parts);
        for (int i = 0; i < FH_TREE_WIDTH; i++) {
            set_box(node, i, bounds_of(parts[i]));
            node->children[i] = i < part_count ? ~parts[i].items[0].face : 0;
            if (parts[i].count > 1) {
                parts[i].link = (int32_t *)&node->children + i;
                FH_ASSERT(depth < FH_TREE_STACK);
                pending[depth++] = parts[i];
            }
        }
    }
    return node_count;
}

bool fh_tree_build(fh_list faces, fh_tree *tree, fh_error *error) {
    *tree = (fh_tree){.faces = faces.items, .face_count = faces.count};
    if (tree->face_count == 0) {
        return true;
    }
    range all = {malloc((size_t)tree->face_count * sizeof(item)), tree->face_count};
    fh_tree_node *nodes = malloc((size_t)tree->face_count * sizeof *nodes);
    if (!all.items || !nodes) {
        free(all.items);
        free(nodes);
        return fh_fail_memory(error);
    }
    for (int i = 0; i < all.count; i++) {
        all.items[i] = (item){fh_box_empty(), i};
        for (int corner = 0; corner < 3; corner++) {
            fh_point point = tree->faces[i].corners[corner];
            all.items[i].box = fh_box_union(all.items[i].box, (fh_box){point, point});
        }
    }
    tree->bounds = bounds_of(all);
    int node_count = grow_nodes(nodes, all);
    free(all.items);
    fh_tree_node *fitted = realloc(nodes, (size_t)node_count * sizeof *nodes);
    tree->nodes = fitted ? fitted : nodes;
    return true;
}

void fh_tree_free(fh_tree *tree) {
    if (tree->columns) {
        free(tree->columns->blocks);
        free(tree->columns->all);
        free(tree->columns);
    }
    free(tree->nodes);
    free(tree->faces);
    *tree = (fh_tree){0};
}

#include "shared/level/cooked.h"
#include "tools/page/page.h"

#include <inttypes.h>
#include <stdlib.h>

enum { SIZE = 1000, MOST_TRIANGLES = 30000 };
/* What a triangle is drawn as. Floors are the layers from 0, by height. */
enum { LAYER_HIDDEN = -1, FLOOR_LAYERS = 8, LAYER_OVERHEAD = FLOOR_LAYERS, LAYER_WALL };

#define MARGIN 4.0F
/* A place is left out if it is this many times as far from the middle as the median place is, but
 * never within the least reach, in metres. */
#define STRAY_FACTOR 3.0F
#define LEAST_REACH 30.0F
#define ALARM_RADIUS 14.0F

typedef struct map {
    FILE *out;
    const fh_cooked *cooked;
    const fh_soak_timeline *timeline;
    fh_point origin;
    fh_vec3 low, high; /* what is shown, from the origin */
    float scale;       /* of the drawing, in a metre */
    bool is_cropped;   /* some bot went beyond what is shown */
    float smallest;    /* triangle that is drawn */
} map;

static fh_vec3 lowest(fh_vec3 a, fh_vec3 b) {
    return fh_vec(fh_min(a.x, b.x), fh_min(a.y, b.y), fh_min(a.z, b.z));
}

static fh_vec3 highest(fh_vec3 a, fh_vec3 b) {
    return fh_vec(fh_max(a.x, b.x), fh_max(a.y, b.y), fh_max(a.z, b.z));
}

static int marks_kept(const map *view, int kind) {
    uint64_t count = view->timeline->mark_counts[kind];
    return count < FH_TIMELINE_MARKS ? (int)count : FH_TIMELINE_MARKS;
}

static float across(fh_vec3 offset) {
    return fh_max(fabsf(offset.x), fabsf(offset.z));
}

static float eastward(fh_vec3 offset) {
    return offset.x;
}

static float upward(fh_vec3 offset) {
    return offset.y;
}

static float southward(fh_vec3 offset) {
    return offset.z;
}

static int compare_floats(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

/* Of a measure of every point of every path, from the origin. */
static float median(const map *view, float (*measure)(fh_vec3 offset)) {
    float values[FH_TIMELINE_PATHS * FH_TIMELINE_PATH_POINTS];
    size_t count = 0;
    for (int i = 0; i < FH_TIMELINE_PATHS; i++) {
        const fh_bot_path *path = &view->timeline->paths[i];
        for (int k = 0; k < path->count; k++) {
            values[count++] = measure(fh_between(view->origin, path->points[k].position));
        }
    }
    qsort(values, count, sizeof *values, compare_floats);
    return count > 0 ? values[count / 2] : 0;
}

static void take_in(map *view, float reach, fh_point point) {
    fh_vec3 offset = fh_between(view->origin, point);
    if (across(offset) > reach) {
        view->is_cropped = true;
    } else {
        view->low = lowest(view->low, offset);
        view->high = highest(view->high, offset);
    }
}

/* Shows where most pawns went: not the whole of a vast floor, nor all the way to one that strayed.
 */
static void frame(map *view) {
    const fh_soak_timeline *timeline = view->timeline;
    view->origin = timeline->paths[0].points[0].position;
    fh_vec3 middle = fh_vec(median(view, eastward), median(view, upward), median(view, southward));
    view->origin = fh_point_offset(view->origin, middle);
    float reach = fh_max(STRAY_FACTOR * median(view, across), LEAST_REACH);
    for (int i = 0; i < FH_TIMELINE_PATHS; i++) {
        for (int k = 0; k < timeline->paths[i].count; k++) {
            take_in(view, reach, timeline->paths[i].points[k].position);
        }
    }
    for (int kind = 0; kind < FH_MARK_KINDS; kind++) {
        for (int i = 0; i < marks_kept(view, kind); i++) {
            take_in(view, reach, timeline->marks[kind][i].position);
        }
    }
    view->low.y = fh_max(view->low.y, fh_between(view->origin, view->cooked->low).y);
    view->low = fh_sub(view->low, fh_vec(MARGIN, 0, MARGIN));
    view->high = fh_add(view->high, fh_vec(MARGIN, 0.5F, MARGIN));
    fh_vec3 size = fh_sub(view->high, view->low);
    view->scale = SIZE / fh_max(size.x, size.z);
}

static fh_vec3 project(const map *view, fh_point point) {
    return fh_scale(fh_sub(fh_between(view->origin, point), view->low), view->scale);
}

static void pen(const map *view, bool down, fh_point point) {
    fh_vec3 at = project(view, point);
    (void)fprintf(view->out, "%c%.1f %.1f", down ? 'L' : 'M', at.x, at.z);
}

static int layer_of(const map *view, const fh_triangle *triangle) {
    fh_vec3 a = fh_between(view->origin, triangle->corners[0]);
    fh_vec3 b = fh_between(view->origin, triangle->corners[1]);
    fh_vec3 c = fh_between(view->origin, triangle->corners[2]);
    fh_vec3 low = lowest(a, lowest(b, c));
    fh_vec3 high = highest(a, highest(b, c));
    if (high.x < view->low.x || low.x > view->high.x || high.z < view->low.z ||
        low.z > view->high.z || fh_max(high.x - low.x, high.z - low.z) < view->smallest) {
        return LAYER_HIDDEN;
    }
    float upness = fh_unit(fh_cross(fh_sub(b, a), fh_sub(c, a))).y;
    if (upness < 0.3F) {
        return upness > -0.3F && low.y < view->high.y ? LAYER_WALL : LAYER_HIDDEN;
    }
    float height = ((low.y + high.y) / 2 - view->low.y) / fh_max(view->high.y - view->low.y, 1);
    return (int)fh_clamp(height * FLOOR_LAYERS, 0, LAYER_OVERHEAD);
}

/* Draws the triangles of one layer. Returns how many all the layers hold. */
static int draw_triangles(const map *view, int layer) {
    int shown = 0;
    for (int s = 0; s < view->cooked->solid_count; s++) {
        const fh_solid *solid = &view->cooked->solids[s];
        for (int i = 0; solid->layers && solid->enabled && i < solid->triangle_count; i++) {
            const fh_triangle *triangle = &view->cooked->triangles[solid->first_triangle + i];
            int own_layer = layer_of(view, triangle);
            shown += own_layer != LAYER_HIDDEN;
            if (own_layer == layer && layer != LAYER_HIDDEN) {
                pen(view, false, triangle->corners[0]);
                pen(view, true, triangle->corners[1]);
                pen(view, true, triangle->corners[2]);
                (void)fputc('z', view->out);
            }
        }
    }
    return shown;
}

static void draw_solids(map *view) {
    while (draw_triangles(view, LAYER_HIDDEN) > MOST_TRIANGLES) {
        view->smallest = fh_max(view->smallest * 1.5F, 1 / view->scale);
    }
    for (int layer = 0; layer <= LAYER_WALL; layer++) {
        if (layer < FLOOR_LAYERS) {
            (void)fprintf(view->out, "<path class=\"floor\" style=\"--shade:%d%%\" d=\"",
                          8 + 5 * layer);
        } else {
            (void)fprintf(view->out, "<path class=\"%s\" d=\"",
                          layer == LAYER_WALL ? "wall" : "overhead");
        }
        draw_triangles(view, layer);
        (void)fputs("\"/>\n", view->out);
    }
}

/* As its middle section, widened by its radius. */
static void draw_region(const map *view, const fh_region *region) {
    static const float signs[][2] = {{1, 1}, {1, -1}, {-1, -1}, {-1, 1}};
    (void)fprintf(view->out, "<path stroke-width=\"%.1f\" d=\"", 2 * region->radius * view->scale);
    for (int i = 0; i < FH_COUNT(signs); i++) {
        fh_vec3 corner = fh_add(fh_scale(region->axes[0], signs[i][0] * region->half_size.x),
                                fh_scale(region->axes[2], signs[i][1] * region->half_size.z));
        pen(view, i > 0, fh_point_offset(region->centre, corner));
    }
    (void)fputs("z\"/>", view->out);
}

static void draw_areas(const map *view) {
    (void)fputs("<g class=\"area water\">", view->out);
    for (int i = 0; i < view->cooked->water_count; i++) {
        draw_region(view, &view->cooked->water[i]);
    }
    (void)fputs("</g>\n", view->out);
    for (int g = 0; g < view->cooked->guide_count; g++) {
        const fh_guide *guide = &view->cooked->guides[g];
        (void)fputs("<g class=\"area guide\"><title>", view->out);
        fh_html_text(view->out, guide->name);
        (void)fputs("</title>", view->out);
        for (int i = 0; i < guide->region_count; i++) {
            draw_region(view, &guide->regions[i]);
        }
        (void)fputs("</g>\n", view->out);
    }
}

static void draw_paths(const map *view) {
    for (int i = 0; i < FH_TIMELINE_PATHS && view->timeline->paths[i].count > 0; i++) {
        const fh_bot_path *path = &view->timeline->paths[i];
        (void)fputs("<path class=\"route paths\" d=\"", view->out);
        for (int k = 0; k < path->count; k++) {
            pen(view, path->points[k].joined, path->points[k].position);
        }
        (void)fprintf(view->out, "\"><title>client %d</title></path>\n", i);
    }
}

static const char *name_of(int kind) {
    return kind == FH_MARK_VIOLATION ? "geometry_violation" : fh_cause_name((fh_cause)kind);
}

static void draw_marks(const map *view, int kind) {
    bool is_failure = kind == FH_MARK_VIOLATION || kind == FH_CAUSE_UNEXPLAINED;
    for (int i = 0; i < marks_kept(view, kind); i++) {
        const fh_mark *mark = &view->timeline->marks[kind][i];
        fh_vec3 at = project(view, mark->position);
        fh_vec3 size = fh_scale(fh_sub(view->high, view->low), view->scale);
        bool is_beyond = at.x < 0 || at.x > size.x || at.z < 0 || at.z > size.z;
        if (is_beyond && !is_failure) {
            continue;
        }
        if (is_beyond) {
            at.x = fh_clamp(at.x, ALARM_RADIUS, size.x - ALARM_RADIUS);
            at.z = fh_clamp(at.z, ALARM_RADIUS, size.z - ALARM_RADIUS);
        }
        (void)fprintf(
            view->out,
            "<circle class=\"%s %s\" cx=\"%.1f\" cy=\"%.1f\" r=\"%.0f\"><title>%s: client "
            "%d, tick %" PRIu64 ", at [%.2f, %.2f, %.2f]</title></circle>\n",
            is_failure ? "alarm" : "mark", name_of(kind), at.x, at.z, is_failure ? ALARM_RADIUS : 4,
            name_of(kind), mark->client, mark->tick, fh_metres(mark->position.x),
            fh_metres(mark->position.y), fh_metres(mark->position.z));
    }
}

static void write_legend(const map *view) {
    (void)fputs("<div class=\"keys\">", view->out);
    for (int kind = 0; kind < FH_MARK_KINDS; kind++) {
        if (marks_kept(view, kind) > 0) {
            fh_html_key(view->out, name_of(kind), name_of(kind));
        }
    }
    fh_html_key(view->out, "paths", "path");
    fh_html_key(view->out, "guide", "guide");
    fh_html_key(view->out, "water", "water");
    (void)fprintf(
        view->out,
        "</div><p class=\"note\">North is up, and the map is %.0f m wide. Higher ground "
        "has a stronger shade, and platforms are where they start. Paths cover the "
        "first %d s of up to %d clients. At most %d marks of a kind are drawn; point at "
        "one for its client and tick.%s</p>",
        view->high.x - view->low.x, view->timeline->path_samples / FH_TIMELINE_POINTS_A_SECOND,
        FH_TIMELINE_PATHS, FH_TIMELINE_MARKS,
        view->is_cropped
            ? " A bot strayed beyond the map. A failure out there is drawn at the nearest edge."
            : "");
}

void fh_page_map(FILE *out, const fh_page *page) {
    map view = {out, fh_level_cooked(page->level), page->timeline};
    frame(&view);
    fh_vec3 size = fh_scale(fh_sub(view.high, view.low), view.scale);
    (void)fprintf(out,
                  "<h2>Where corrections happened</h2>\n<figure class=\"card\">\n"
                  "<svg class=\"map\" viewBox=\"0 0 %.0f %.0f\" role=\"img\" "
                  "aria-label=\"The level from above\">\n",
                  size.x, size.z);
    draw_solids(&view);
    draw_areas(&view);
    draw_paths(&view);
    for (int kind = 0; kind < FH_MARK_KINDS; kind++) {
        draw_marks(&view, kind);
    }
    (void)fputs("</svg>\n", out);
    write_legend(&view);
    (void)fputs("</figure>\n", out);
}

/* The map of a soak: where the bots went, and what happened to them there. */
#include "tools/page/level_map.h"
#include "tools/page/page.h"

#include <inttypes.h>
#include <stdlib.h>

/* A place is left out if it is this many times as far from the middle as the median place is, but
 * never within the least reach, in metres. */
#define STRAY_FACTOR 3.0F
#define LEAST_REACH 30.0F
#define ALARM_RADIUS 14.0F

typedef struct map {
    fh_level_map level;
    const fh_soak_timeline *timeline;
    bool is_cropped; /* some bot went beyond what is shown */
} map;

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
            values[count++] = measure(fh_between(view->level.origin, path->points[k].position));
        }
    }
    qsort(values, count, sizeof *values, compare_floats);
    return count > 0 ? values[count / 2] : 0;
}

static void take_in(map *view, float reach, fh_point point) {
    if (across(fh_between(view->level.origin, point)) > reach) {
        view->is_cropped = true;
    } else {
        fh_map_include(&view->level, point);
    }
}

/* Shows where most pawns went: not the whole of a vast floor, nor all the way to one that strayed.
 */
static void frame(map *view) {
    const fh_soak_timeline *timeline = view->timeline;
    view->level.origin = timeline->paths[0].points[0].position;
    fh_vec3 middle = fh_vec(median(view, eastward), median(view, upward), median(view, southward));
    view->level.origin = fh_point_offset(view->level.origin, middle);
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
}

static void draw_paths(const map *view) {
    for (int i = 0; i < FH_TIMELINE_PATHS && view->timeline->paths[i].count > 0; i++) {
        const fh_bot_path *path = &view->timeline->paths[i];
        (void)fputs("<path class=\"route paths\" d=\"", view->level.out);
        for (int k = 0; k < path->count; k++) {
            fh_map_pen(&view->level, path->points[k].joined, path->points[k].position);
        }
        (void)fprintf(view->level.out, "\"><title>client %d</title></path>\n", i);
    }
}

static const char *name_of(int kind) {
    static const char *const names[] = {"geometry_violation", "respawn", "stuck"};
    return kind < FH_CAUSE_COUNT ? fh_cause_name((fh_cause)kind) : names[kind - FH_CAUSE_COUNT];
}

static void draw_marks(const map *view, int kind) {
    bool is_failure = kind == FH_MARK_VIOLATION || kind == FH_CAUSE_UNEXPLAINED;
    bool is_ring = is_failure || kind == FH_MARK_STUCK;
    for (int i = 0; i < marks_kept(view, kind); i++) {
        const fh_mark *mark = &view->timeline->marks[kind][i];
        fh_vec3 at = fh_map_project(&view->level, mark->position);
        fh_vec3 size = fh_map_size(&view->level);
        bool is_beyond = at.x < 0 || at.x > size.x || at.z < 0 || at.z > size.z;
        if (is_beyond && !is_ring) {
            continue;
        }
        if (is_beyond) {
            at.x = fh_clamp(at.x, ALARM_RADIUS, size.x - ALARM_RADIUS);
            at.z = fh_clamp(at.z, ALARM_RADIUS, size.z - ALARM_RADIUS);
        }
        (void)fprintf(
            view->level.out,
            "<circle class=\"%s %s\" cx=\"%.1f\" cy=\"%.1f\" r=\"%.0f\"><title>%s: client "
            "%d, tick %" PRIu64 ", at [%.2f, %.2f, %.2f]</title></circle>\n",
            is_ring ? "alarm" : "mark", name_of(kind), at.x, at.z, is_ring ? ALARM_RADIUS : 4,
            name_of(kind), mark->client, mark->tick, fh_metres(mark->position.x),
            fh_metres(mark->position.y), fh_metres(mark->position.z));
    }
}

static void write_legend(const map *view) {
    (void)fputs("<div class=\"keys\">", view->level.out);
    for (int kind = 0; kind < FH_MARK_KINDS; kind++) {
        if (marks_kept(view, kind) > 0) {
            fh_html_key(view->level.out, name_of(kind), name_of(kind));
        }
    }
    fh_html_key(view->level.out, "paths", "path");
    fh_html_key(view->level.out, "guide", "guide");
    fh_html_key(view->level.out, "water", "water");
    (void)fprintf(
        view->level.out,
        "</div><p class=\"note\">North is up, and the map is %.0f m wide. Higher ground "
        "has a stronger shade, and platforms are where they start. Paths cover the "
        "first %d s of up to %d clients. At most %d marks of a kind are drawn; point at "
        "one for its client and tick. A respawn is marked where the bot last stood. A bot is stuck "
        "once it has tried to move for %d s and stayed within %d m.%s</p>",
        view->level.high.x - view->level.low.x,
        view->timeline->path_samples / FH_TIMELINE_POINTS_A_SECOND, FH_TIMELINE_PATHS,
        FH_TIMELINE_MARKS, FH_STUCK_SECONDS, FH_STUCK_METRES,
        view->is_cropped
            ? " A bot strayed beyond the map. A failure out there is drawn at the nearest edge."
            : "");
}

void fh_page_map(FILE *out, const fh_page *page) {
    map view = {{out, fh_level_cooked(page->level)}, page->timeline};
    frame(&view);
    (void)fputs("<h2>Where things happened</h2>\n<figure class=\"card\">\n", out);
    fh_map_begin(&view.level);
    draw_paths(&view);
    for (int kind = 0; kind < FH_MARK_KINDS; kind++) {
        draw_marks(&view, kind);
    }
    (void)fputs("</svg>\n", out);
    write_legend(&view);
    (void)fputs("</figure>\n", out);
}

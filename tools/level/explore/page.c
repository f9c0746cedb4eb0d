/* An exploration as a page: the findings, a map of what can be reached, and the coverage. */
#include "tools/audit/require.h"
#include "tools/level/explore/explore.h"
#include "tools/page/html.h"
#include "tools/page/level_map.h"

#define RING_RADIUS 12.0F

typedef struct page {
    const fh_exploration *exploration;
    const cJSON *report;
    const fh_graph *graph;
    const fh_finding *findings;
    int finding_count;
} page;

static void draw_cell(const fh_level_map *map, const fh_graph_node *node) {
    double width = node->cell.width;
    fh_vec3 corner =
        fh_map_project(map, fh_point_at(floor(fh_metres(node->position.x) / width) * width, 0,
                                        floor(fh_metres(node->position.z) / width) * width));
    double side = width * map->scale + 0.1; /* so that rounding leaves no seam */
    (void)fprintf(map->out, "M%.1f %.1fh%.1fv%.1fh-%.1fz", corner.x, corner.z, side, side, side);
}

static void draw_area(const fh_level_map *map, const page *whole, int index) {
    const fh_graph_area *area = &whole->exploration->areas.items[index];
    for (int i = 0; i < area->node_count; i++) {
        const fh_graph_node *node = fh_node_at(whole->graph, area->nodes[i]);
        if (node->area > 0 || i == 0) {
            draw_cell(map, node);
        }
    }
}

static bool is_finding(const page *whole, int area) {
    for (int i = 0; i < whole->finding_count && whole->findings[i].area >= 0; i++) {
        if (whole->findings[i].area == area) {
            return true;
        }
    }
    return false;
}

static void draw_reachable(const fh_level_map *map, const page *whole) {
    (void)fputs("<path class=\"cells reachable\" d=\"", map->out);
    for (int i = 0; i < whole->exploration->areas.count; i++) {
        if (!is_finding(whole, i)) {
            draw_area(map, whole, i);
        }
    }
    (void)fputs("\"/>\n", map->out);
    const fh_level_search *search = &whole->exploration->search;
    for (int i = 0; i < search->spawn_count; i++) {
        fh_vec3 at =
            fh_map_project(map, fh_world_spawn(search->runner.world, (uint32_t)i).position);
        (void)fprintf(map->out,
                      "<circle class=\"mark spawn\" cx=\"%.1f\" cy=\"%.1f\" r=\"4\"><title>spawn %d"
                      "</title></circle>\n",
                      at.x, at.z, i);
    }
}

static void draw_finding(const fh_level_map *map, const page *whole, int index, const cJSON *json) {
    const fh_finding *finding = &whole->findings[index];
    FILE *out = map->out;
    (void)fprintf(out, "<g class=\"%s\">", fh_finding_kind_name(finding->kind));
    fh_html_element(out, "<title>", fh_report_string(json, "message"), "</title>");
    if (finding->area >= 0) {
        (void)fputs("<path class=\"cells\" d=\"", out);
        draw_area(map, whole, finding->area);
        (void)fputs("\"/>", out);
    }
    if (finding->scenario) {
        (void)fputs("<path class=\"way\" d=\"", out);
        fh_map_pen(map, false, finding->position);
        for (int node = finding->node; node != FH_NO_NODE;
             node = fh_node_at(whole->graph, node)->origin.parent) {
            fh_map_pen(map, true, fh_node_at(whole->graph, node)->position);
        }
        (void)fputs("\"/>", out);
    }
    fh_vec3 at = fh_map_project(map, finding->position);
    (void)fprintf(out,
                  "<circle class=\"alarm\" cx=\"%.1f\" cy=\"%.1f\" r=\"%.0f\"/>"
                  "<text x=\"%.1f\" y=\"%.1f\">%d</text></g>\n",
                  at.x, at.z, RING_RADIUS, at.x + RING_RADIUS + 3, at.z + 6, index + 1);
}

static void write_map(FILE *out, const page *whole) {
    fh_level_map map = {out, fh_level_cooked(whole->exploration->def.level),
                        fh_node_at(whole->graph, 0)->position};
    for (int i = 0; i < whole->graph->nodes.count; i++) {
        fh_map_include(&map, fh_node_at(whole->graph, i)->position);
    }
    for (int i = 0; i < whole->finding_count; i++) {
        fh_map_include(&map, whole->findings[i].position);
    }
    (void)fputs("<h2>What can be reached</h2>\n<figure class=\"card\">\n", out);
    fh_map_begin(&map);
    draw_reachable(&map, whole);
    int index = 0;
    const cJSON *json = NULL;
    cJSON_ArrayForEach (json, fh_report_find(whole->report, "findings")) {
        draw_finding(&map, whole, index++, json);
    }
    (void)fputs("</svg>\n<div class=\"keys\">", out);
    static const char *const keys[] = {"reachable", "spawn", "trap",  "unreachable",
                                       "stuck",     "leak",  "guide", "water"};
    for (int i = 0; i < FH_COUNT(keys); i++) {
        fh_html_key(out, keys[i], keys[i]);
    }
    (void)fprintf(out,
                  "</div><p class=\"note\">North is up, and the map is %.0f m wide. Higher ground "
                  "has a stronger shade, and platforms are where they start. A square is coloured "
                  "if a pawn came to rest in it, on any storey. A dashed line is the route of a "
                  "finding's scenario.</p></figure>\n",
                  map.high.x - map.low.x);
}

static void write_findings(FILE *out, const page *whole) {
    (void)fputs("<h2>Findings</h2>\n<div class=\"card\"><table>\n", out);
    const cJSON *json = NULL;
    cJSON_ArrayForEach (json, fh_report_find(whole->report, "findings")) {
        fh_html_row(out, fh_report_string(json, "kind"), fh_report_string(json, "message"));
    }
    (void)fputs("</table>", out);
    /* Those with scenarios come first. */
    if (whole->findings->scenario) {
        (void)fprintf(out,
                      "<p class=\"note\">To see how a pawn gets to one, explore with "
                      "<code>--scenarios FOLDER</code>, and then:</p>"
                      "<pre>foothold-client --scenario FOLDER/%s-1.json</pre>",
                      fh_finding_kind_name(whole->findings->kind));
    }
    (void)fputs("</div>\n", out);
}

static void write_page(FILE *out, const void *user) {
    const page *whole = user;
    char title[64];
    (void)snprintf(title, sizeof title, "Explored: %d finding%s", whole->finding_count,
                   whole->finding_count == 1 ? "" : "s");
    fh_html_begin(out, title, fh_report_string(whole->report, "level"), whole->finding_count == 0);
    if (whole->graph->nodes.count > 0) {
        write_map(out, whole);
    }
    if (whole->finding_count > 0) {
        write_findings(out, whole);
    }
    (void)fputs("<h2>Coverage</h2>\n<div class=\"card\"><table>\n", out);
    fh_coverage_line line;
    for (int i = 0; fh_coverage_line_of(whole->report, i, &line); i++) {
        fh_html_row(out, line.title, line.text);
    }
    (void)fputs("</table></div>\n", out);
    fh_html_end(out, whole->report);
}

bool fh_exploration_write_page(const fh_exploration *exploration, const cJSON *report,
                               const char *path, fh_error *error) {
    page whole = {exploration, report, &exploration->search.graph,
                  exploration->findings.items.items, exploration->findings.items.count};
    return !path || fh_html_write(path, write_page, &whole, error);
}

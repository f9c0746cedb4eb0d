/* An exploration as JSON, and as lines of text. */
#include "platform/cli/report.h"
#include "platform/cli/files.h"
#include "tools/level/explore/explore.h"
#include "tools/level/explore/route.h"

#include <limits.h>

static void report_coverage(const fh_exploration *exploration, cJSON *report) {
    const fh_level_search *search = &exploration->search;
    double area = 0;
    for (int i = 0; i < exploration->areas.count; i++) {
        area += exploration->areas.items[i].size;
    }
    const fh_cooked *level = fh_level_cooked(exploration->def.level);
    const struct {
        const char *path;
        double value;
    } numbers[] = {{"coverage.spawns", search->spawn_count},
                   {"coverage.places", search->graph.nodes.count},
                   {"coverage.square_metres", round(area)},
                   {"coverage.cell_width", search->grid.width},
                   {"coverage.attempts", (double)search->attempts},
                   {"coverage.steps", (double)search->runner.steps},
                   {"coverage.markers", search->goals.count},
                   {"coverage.markers_reached", search->goals.reached},
                   {"coverage.markers_skipped", level->marker_count - search->goals.count},
                   {"coverage.bodies_skipped", level->body_count},
                   {"coverage.unconfirmed", exploration->findings.unconfirmed},
                   {"coverage.omitted", exploration->findings.omitted}};
    for (int i = 0; i < FH_COUNT(numbers); i++) {
        fh_report_number(report, numbers[i].path, numbers[i].value);
    }
    cJSON *coverage = cJSON_GetObjectItemCaseSensitive(report, "coverage");
    (void)cJSON_AddBoolToObject(coverage, "complete", exploration->is_complete);
    (void)cJSON_AddBoolToObject(coverage, "closed", exploration->findings.is_closed);
}

static cJSON *finding_json(const fh_finding *finding, int number) {
    const char *kind = fh_finding_kind_name(finding->kind);
    char message[sizeof finding->name + sizeof finding->detail + 100];
    (void)snprintf(message, sizeof message, "%s-%d at [%.2f, %.2f, %.2f]%s%s: %s", kind, number,
                   fh_metres(finding->position.x), fh_metres(finding->position.y),
                   fh_metres(finding->position.z), *finding->name ? ", " : "", finding->name,
                   finding->detail);
    cJSON *json = cJSON_CreateObject();
    if (json) {
        fh_report_text(json, "kind", kind);
        (void)cJSON_AddItemToObject(json, "position", fh_point_json(finding->position));
        if (*finding->name) {
            fh_report_text(json, "name", finding->name);
        }
        fh_report_text(json, "message", message);
        (void)cJSON_AddItemToObject(json, "scenario", cJSON_Duplicate(finding->scenario, true));
    }
    return json;
}

void fh_exploration_report(const fh_exploration *exploration, cJSON *report) {
    fh_report_large(report, "seed", exploration->def.seed);
    report_coverage(exploration, report);
    cJSON *list = cJSON_AddArrayToObject(report, "findings");
    const fh_finding *findings = exploration->findings.items.items;
    for (int i = 0; list && i < exploration->findings.items.count; i++) {
        (void)cJSON_AddItemToArray(list, finding_json(&findings[i], i + 1));
    }
}

bool fh_exploration_write_scenarios(const fh_exploration *exploration, const char *folder,
                                    fh_error *error) {
    const fh_finding *findings = exploration->findings.items.items;
    bool is_written = true;
    for (int i = 0; folder && is_written && i < exploration->findings.items.count; i++) {
        char path[PATH_MAX + 32];
        (void)snprintf(path, sizeof path, "%s/%s-%d.json", folder,
                       fh_finding_kind_name(findings[i].kind), i + 1);
        is_written = !findings[i].scenario || fh_report_write(findings[i].scenario, path, error);
    }
    return is_written;
}

bool fh_coverage_line_of(const cJSON *report, int index, fh_coverage_line *line) {
    static const char *const titles[] = {"explored", "searched", "reached",
                                         "leaks",    "findings", "bodies"};
    const cJSON *all = fh_report_find(report, "coverage");
    char *text = line->text;
    const size_t room = sizeof line->text;
    switch (index) {
    case 0:
        (void)snprintf(text, room, "%.0f places, about %.0f square metres, from %.0f spawn%s",
                       fh_report_value(all, "places"), fh_report_value(all, "square_metres"),
                       fh_report_value(all, "spawns"),
                       fh_report_value(all, "spawns") == 1 ? "" : "s");
        break;
    case 1:
        (void)snprintf(text, room, "%.0f attempts in %.0f steps%s",
                       fh_report_value(all, "attempts"), fh_report_value(all, "steps"),
                       cJSON_IsTrue(fh_report_find(all, "complete"))
                           ? ""
                           : "; INCOMPLETE: places were left untried, so raise --effort");
        break;
    case 2:
        (void)snprintf(
            text, room,
            "%.0f of %.0f markers (%.0f more are scenery); \"unreachable\" means that no "
            "way was found",
            fh_report_value(all, "markers_reached"), fh_report_value(all, "markers"),
            fh_report_value(all, "markers_skipped"));
        break;
    case 3:
        (void)snprintf(text, room, "%s",
                       cJSON_IsTrue(fh_report_find(all, "closed"))
                           ? "looked for, since the level is closed"
                           : "not looked for, since the level is open");
        break;
    case 4:
        (void)snprintf(text, room, "%d (and %.0f unconfirmed, %.0f omitted)",
                       cJSON_GetArraySize(fh_report_find(report, "findings")),
                       fh_report_value(all, "unconfirmed"), fh_report_value(all, "omitted"));
        break;
    case 5:
        if (fh_report_value(all, "bodies_skipped") == 0) {
            return false;
        }
        (void)snprintf(text, room,
                       "%.0f left out of the search; a player may get further by climbing on one, "
                       "or by driving it",
                       fh_report_value(all, "bodies_skipped"));
        break;
    default:
        return false;
    }
    line->title = titles[index];
    return true;
}

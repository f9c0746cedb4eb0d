#include "tools/level/explore/findings.h"

#include "shared/base/report.h"
#include "tools/level/explore/leaks.h"
#include "tools/level/explore/route.h"

#include <stdlib.h>

/* Something that the search leaves out, such as a body, may spoil one route and not another. */
enum { MOST_ROUTES = 6 };

/* In cells: traps or stuck places this near each other are one. */
#define SAME_PLACE 2.5F

typedef struct collector {
    fh_findings *findings;
    fh_level_search *search;
    const fh_areas *areas;
    const fh_cooked *level;
    const char *level_path;
    int with_scenarios;
    fh_error *error;
} collector;

const char *fh_finding_kind_name(fh_finding_kind kind) {
    static const char *const names[] = {"trap", "unreachable", "stuck", "leak"};
    return names[kind];
}

/* By its name, or else by its place in the level's list, and its first tag. */
static void name_place(fh_finding *finding, const char *list, int index, const fh_label *label) {
    if (*label->name) {
        (void)snprintf(finding->name, sizeof finding->name, "%s", label->name);
    } else {
        (void)snprintf(finding->name, sizeof finding->name, "%s[%d]%s%s", list, index,
                       label->tag_count ? " " : "", label->tag_count ? label->tags[0] : "");
    }
    fh_make_printable(finding->name);
}

static fh_point name_spawn(const collector *all, fh_finding *finding, int index) {
    fh_place spawn = fh_world_spawn(all->search->runner.world, (uint32_t)index);
    name_place(finding, all->level->spawn_count ? "spawns" : "found_spawns", index, &spawn.label);
    return spawn.position;
}

/* Keeps the finding with the first of its routes that ends where it should in a real run. */
static bool add_with_scenario(collector *all, fh_finding finding, const fh_graph_route *routes,
                              int count) {
    if (all->with_scenarios == FH_MAX_FINDINGS) {
        all->findings->omitted++;
        return true;
    }
    for (int i = 0; i < count; i++) {
        bool holds = false;
        finding.node = routes[i].node;
        finding.scenario = fh_route_scenario(all->search, routes[i], all->level_path,
                                             &finding.position, all->error);
        if (!finding.scenario ||
            !fh_scenario_ends_at(finding.scenario, fh_world_level(all->search->runner.world),
                                 finding.position, &holds, all->error) ||
            (holds && !fh_list_push(&all->findings->items, &finding, all->error))) {
            cJSON_Delete(finding.scenario);
            return false;
        }
        if (holds) {
            all->with_scenarios++;
            return true;
        }
        cJSON_Delete(finding.scenario);
    }
    all->findings->unconfirmed++;
    return true;
}

static bool is_beside_another(const collector *all, const fh_graph_area *area) {
    const fh_finding *found = all->findings->items.items;
    for (int i = 0; i < all->findings->items.count; i++) {
        for (int k = 0; k < area->node_count; k++) {
            fh_point place = fh_node_at(&all->search->graph, area->nodes[k])->position;
            if (fh_length(fh_between(found[i].position, place)) <
                SAME_PLACE * all->search->grid.width) {
                return true;
            }
        }
    }
    return false;
}

static bool add_dead_end(collector *all, int index) {
    const fh_graph_area *area = &all->areas->items[index];
    bool is_stuck = fh_area_is_stuck(area, all->search);
    if ((!is_stuck && !fh_area_is_trap(area)) ||
        (area->first_spawn < 0 && is_beside_another(all, area))) {
        return true;
    }
    if (!area->is_confirmed) {
        all->findings->unconfirmed++;
        return true;
    }
    fh_finding finding = {is_stuck ? FH_FINDING_STUCK : FH_FINDING_TRAP, .area = index};
    if (is_stuck) {
        (void)snprintf(finding.detail, sizeof finding.detail, "no input moves the pawn");
    } else {
        (void)snprintf(finding.detail, sizeof finding.detail,
                       "about %.0f square metre%s with no way out%s", fmax(area->size, 1),
                       area->size < 1.5F ? "" : "s",
                       area->can_die ? " but to fall out or die" : "");
    }
    if (area->first_spawn >= 0) {
        (void)name_spawn(all, &finding, area->first_spawn);
    }
    fh_graph_route routes[MOST_ROUTES];
    int count = area->node_count < MOST_ROUTES ? area->node_count : MOST_ROUTES;
    for (int i = 0; i < count; i++) {
        routes[i] = (fh_graph_route){area->nodes[(int64_t)area->node_count * i / count]};
    }
    return add_with_scenario(all, finding, routes, count);
}

static bool add_leaks(collector *all) {
    fh_list list = {0};
    bool is_whole = fh_find_leaks(all->search, &list, &all->findings->is_closed, all->error);
    const fh_level_exit *exits = list.items;
    for (int leak = 0; is_whole && leak < list.count; leak++) {
        fh_graph_route routes[MOST_ROUTES];
        int count = 0;
        for (int i = leak; i < list.count && count < MOST_ROUTES; i++) {
            if (exits[i].leak == leak) {
                routes[count++] = (fh_graph_route){exits[i].node, &exits[i].attempt, exits[i].tick};
            }
        }
        fh_finding finding = {FH_FINDING_LEAK, .detail = "a pawn gets out of the level here",
                              .area = -1};
        is_whole = count == 0 || add_with_scenario(all, finding, routes, count);
    }
    free(list.items);
    return is_whole;
}

static bool add_cut_off_spawn(const collector *all, const fh_graph_area *area) {
    if (!fh_area_is_cut_off(area) || fh_area_is_stuck(area, all->search)) {
        return true;
    }
    if (!area->is_confirmed) {
        all->findings->unconfirmed++;
        return true;
    }
    fh_finding finding = {FH_FINDING_UNREACHABLE,
                          .detail = "no way was found from this spawn to the rest of the level",
                          .area = -1, .node = FH_NO_NODE};
    finding.position = name_spawn(all, &finding, area->first_spawn);
    return fh_list_push(&all->findings->items, &finding, all->error);
}

static bool add_marker(const collector *all, const fh_marker_goal *goal) {
    if (goal->is_reached) {
        return true;
    }
    if (!goal->was_aimed_for) {
        all->findings->unconfirmed++;
        return true;
    }
    fh_finding finding = {FH_FINDING_UNREACHABLE, goal->position,
                          .detail = "no way to this marker was found", .area = -1,
                          .node = FH_NO_NODE};
    name_place(&finding, "markers", goal->marker, &all->level->markers[goal->marker].label);
    return fh_list_push(&all->findings->items, &finding, all->error);
}

bool fh_findings_collect(fh_findings *findings, fh_level_search *search, const fh_areas *areas,
                         const char *level_path, fh_error *error) {
    collector all = {findings,   search,
                     areas,      fh_level_cooked(fh_world_level(search->runner.world)),
                     level_path, .error = error};
    bool is_whole = true;
    for (int i = 0; is_whole && i < areas->count; i++) {
        is_whole = add_dead_end(&all, i);
    }
    is_whole = is_whole && add_leaks(&all);
    for (int i = 0; is_whole && i < areas->count; i++) {
        is_whole = add_cut_off_spawn(&all, &areas->items[i]);
    }
    for (int i = 0; is_whole && i < search->goals.count; i++) {
        is_whole = add_marker(&all, &search->goals.items[i]);
    }
    return is_whole;
}

void fh_findings_free(fh_findings *findings) {
    for (int i = 0; i < findings->items.count; i++) {
        cJSON_Delete(((fh_finding *)findings->items.items)[i].scenario);
    }
    free(findings->items.items);
}

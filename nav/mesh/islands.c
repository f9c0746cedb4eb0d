/* Which parts of the mesh lead to each other, by Tarjan's search for strong components, and random
 * places that a walker can get to. */
#include "nav/mesh/mesh.h"

#include "shared/base/report.h"

typedef struct visit {
    int order; /* from 1, once it is met */
    int lowest;
    int parent;
    uint32_t cursor;
} visit;

typedef struct search {
    fh_navmesh *mesh;
    visit *visits;
    int *open; /* met, and in no island yet */
    int open_count, met_count, member_count, island_count;
} search;

static float triangle_area(const fh_node *node, int last) {
    const fh_vec3 *p = node->corners;
    return fabsf(fh_cross(fh_sub(p[last - 1], p[0]), fh_sub(p[last], p[0])).y) / 2;
}

static float area_of(const fh_node *node) {
    float area = 0;
    for (int i = 2; i < node->corner_count; i++) {
        area += triangle_area(node, i);
    }
    return area;
}

/* Every island that this one leads to is closed before it. */
static void close_island(search *s, int root) {
    fh_navmesh *mesh = s->mesh;
    int id = s->island_count++;
    fh_island *island = &mesh->islands[id];
    *island = (fh_island){s->member_count, .home = id};
    for (int node = -1; node != root; island->count++) {
        node = s->open[--s->open_count];
        fh_node shape = fh_graph_node(mesh->graph, node);
        island->area += area_of(&shape);
        mesh->island_of[node] = id;
        mesh->area_so_far[s->member_count] = island->area;
        mesh->members[s->member_count++] = node;
    }
    for (int i = island->first; i < s->member_count; i++) {
        uint32_t cursor = 0;
        for (int next;
             (next = fh_graph_next_neighbour(mesh->graph, mesh->members[i], &cursor)) >= 0;) {
            int home = mesh->islands[mesh->island_of[next]].home;
            if (mesh->islands[home].area > mesh->islands[island->home].area) {
                island->home = home;
            }
        }
    }
}

static int meet(search *s, int node, int parent) {
    s->met_count++;
    s->visits[node] = (visit){s->met_count, s->met_count, parent};
    s->mesh->island_of[node] = -1;
    s->open[s->open_count++] = node;
    return node;
}

static void lower(visit *node, int order) {
    node->lowest = order < node->lowest ? order : node->lowest;
}

static void explore(search *s, int start) {
    for (int node = meet(s, start, -1); node >= 0;) {
        visit *here = &s->visits[node];
        int next = fh_graph_next_neighbour(s->mesh->graph, node, &here->cursor);
        if (next < 0) {
            if (here->lowest == here->order) {
                close_island(s, node);
            } else {
                lower(&s->visits[here->parent], here->lowest);
            }
            node = here->parent;
        } else if (s->visits[next].order == 0) {
            node = meet(s, next, node);
        } else if (s->mesh->island_of[next] < 0) {
            lower(here, s->visits[next].order);
        }
    }
}

bool fh_find_islands(fh_navmesh *mesh, fh_error *error) {
    size_t count = (size_t)fh_graph_node_count(mesh->graph);
    fh_arena scratch = {0};
    search s = {mesh, fh_arena_take(&scratch, count, sizeof *s.visits),
                fh_arena_take(&scratch, count, sizeof *s.open)};
    mesh->islands = fh_arena_take(&mesh->arena, count, sizeof *mesh->islands);
    mesh->island_of = fh_arena_take(&mesh->arena, count, sizeof *mesh->island_of);
    mesh->members = fh_arena_take(&mesh->arena, count, sizeof *mesh->members);
    mesh->area_so_far = fh_arena_take(&mesh->arena, count, sizeof *mesh->area_so_far);
    bool ok = s.visits && s.open && mesh->islands && mesh->island_of && mesh->members &&
              mesh->area_so_far;
    for (int i = 0; ok && i < (int)count; i++) {
        if (s.visits[i].order == 0) {
            explore(&s, i);
        }
    }
    fh_arena_free(&scratch);
    return ok || fh_fail_memory(error);
}

static fh_vec3 somewhere_in(const fh_node *node, fh_random *random) {
    float left = (float)fh_random_between(random, 0, area_of(node));
    int last = 2;
    for (; last + 1 < node->corner_count && left > triangle_area(node, last); last++) {
        left -= triangle_area(node, last);
    }
    fh_vec3 on_base = fh_lerp(node->corners[last - 1], node->corners[last],
                              (float)fh_random_between(random, 0, 1));
    return fh_lerp(node->corners[0], on_base, sqrtf((float)fh_random_between(random, 0, 1)));
}

fh_nav_point fh_navmesh_random_spot(const fh_navmesh *mesh, fh_nav_point from, fh_random *random) {
    int own = mesh->island_of[fh_graph_index(mesh->graph, from.polygon)];
    const fh_island *island = &mesh->islands[mesh->islands[own].home];
    float wanted = (float)fh_random_between(random, 0, island->area);
    int low = island->first;
    for (int high = low + island->count - 1; low < high;) {
        int middle = low + (high - low) / 2;
        if (mesh->area_so_far[middle] > wanted) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    fh_node node = fh_graph_node(mesh->graph, mesh->members[low]);
    return node.corner_count > 0
               ? fh_graph_settle(mesh->graph, node.middle.polygon, somewhere_in(&node, random))
               : from;
}

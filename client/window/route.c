#include "client/window/route.h"

#include "platform/platform.h"
#include "shared/debug/draw.h"

enum { MOST_WAYPOINTS = 256 };

/* The mesh follows the ground only roughly. */
static const float lift = 0.06F, sight = 45;

static void run(fh_thread *thread, void *user) {
    (void)thread;
    fh_route *route = user;
    route->nav = fh_nav_create(route->world, NULL, &route->failure);
}

/* Waits for the mesh if it must. */
static void finish_bake(fh_route *route) {
    if (route->bake) {
        fh_thread_join(route->bake);
    }
    fh_world_destroy(route->world);
    route->bake = NULL;
    route->world = NULL;
}

void fh_route_free(fh_route *route) {
    finish_bake(route);
    fh_nav_destroy(route->nav);
    fh_level_destroy(route->level);
    *route = (fh_route){0};
}

bool fh_route_prepare(fh_route *route, const fh_session_source *source) {
    if (route->level != source->level) {
        fh_route_free(route);
        route->level = fh_level_retain(source->level);
        route->version = fh_world_version(source->world);
        route->world = fh_world_copy(source->world, &route->failure);
        route->bake = route->world ? fh_thread_start(run, route, &route->failure) : NULL;
    }
    if (route->bake && !fh_thread_has_ended(route->bake)) {
        return false;
    }
    finish_bake(route);
    return route->nav;
}

void fh_route_go(fh_route *route, const fh_session_source *source, fh_point goal) {
    fh_route_stop(route);
    if (!route->bake && route->version != fh_world_version(source->world)) {
        fh_route_free(route);
    }
    (void)fh_route_prepare(route, source);
    route->has_goal = true;
    route->walker = source->pawns->id;
    route->goal = goal;
}

void fh_route_stop(fh_route *route) {
    if (route->is_walking) {
        fh_nav_forget(route->nav, route->walker);
    }
    route->has_goal = route->is_walking = false;
}

const char *fh_route_steer(fh_route *route, const fh_session_source *source, fh_input *input) {
    if (!route->has_goal || route->level != source->level || source->pawn_count == 0 ||
        !fh_is_zero(input->move)) {
        fh_route_stop(route);
        return NULL;
    }
    if (!fh_route_prepare(route, source)) {
        route->has_goal = route->bake;
        return route->bake ? NULL : route->failure.message;
    }
    if (!route->is_walking) {
        fh_nav_goal goal = {route->goal, .approach = true};
        route->is_walking = fh_nav_go(route->nav, route->walker, &goal, NULL);
    }
    fh_nav_update(route->nav, source->pawns, source->pawn_count, (float)source->elapsed);
    fh_nav_steering steering = fh_nav_steer(route->nav, route->walker);
    if (steering.status == FH_NAV_WALKING) {
        steering.input.jump |= input->jump;
        steering.input.dash |= input->dash;
        steering.input.crouch |= input->crouch;
        steering.input.use |= input->use;
        *input = steering.input;
        return NULL;
    }
    fh_route_stop(route);
    if (steering.status == FH_NAV_STUCK) {
        return "Something is in the way";
    }
    return steering.status == FH_NAV_UNREACHABLE ? "There is no way there" : NULL;
}

static const uint32_t passage_colors[] = {FH_WHITE, FH_GREEN, FH_ORANGE};

void fh_route_draw_path(const fh_route *route, fh_sketch *sketch) {
    if (!route->has_goal) {
        return;
    }
    fh_nav_waypoint path[MOST_WAYPOINTS];
    int count =
        route->is_walking ? fh_nav_path(route->nav, route->walker, path, MOST_WAYPOINTS) : 0;
    for (int i = 1; i < count; i++) {
        fh_sketch_line(sketch, &sketch->showing, fh_above(path[i - 1].position, lift),
                       fh_above(path[i].position, lift), 1.5F, passage_colors[path[i].passage]);
    }
    fh_debug_draw draw = fh_sketch_debug_draw(sketch);
    fh_debug_ring(&draw, fh_above(route->goal, lift), 0.35F, FH_WHITE);
    fh_debug_ring(&draw, fh_above(route->goal, lift), 0.12F, FH_WHITE);
}

typedef struct mesh_context {
    const fh_camera *camera;
    fh_sketch *sketch;
} mesh_context;

static bool is_shown(const mesh_context *context, fh_point point) {
    const fh_camera *camera = context->camera;
    return fh_length(fh_between(camera->focus, point)) < sight + camera->distance &&
           !fh_camera_cuts_away(camera, point);
}

static void draw_line(const mesh_context *context, fh_point from, fh_point to, float weight,
                      uint32_t color) {
    if (is_shown(context, from)) {
        fh_sketch_line(context->sketch, &context->sketch->surface, fh_above(from, lift),
                       fh_above(to, lift), weight, color);
    }
}

static void draw_triangle(void *user, const fh_point corners[3]) {
    const mesh_context *context = user;
    if (is_shown(context, corners[0])) {
        const fh_point lifted[] = {fh_above(corners[0], lift), fh_above(corners[1], lift),
                                   fh_above(corners[2], lift)};
        fh_sketch_triangle(context->sketch, &context->sketch->surface, lifted, 0x2F8CFF50);
    }
}

static void draw_edge(void *user, fh_point from, fh_point to) {
    draw_line(user, from, to, 0.8F, 0x1450C0FF);
}

/* A link goes by its corner, since a straight line would pass through the ledge. */
static void draw_link(void *user, fh_point from, fh_point to, fh_nav_passage passage) {
    fh_point corner =
        from.y < to.y ? (fh_point){from.x, to.y, from.z} : (fh_point){to.x, from.y, to.z};
    draw_line(user, from, corner, 0.7F, passage_colors[passage]);
    draw_line(user, corner, to, 0.7F, passage_colors[passage]);
}

void fh_route_draw_mesh(const fh_route *route, const fh_camera *camera, fh_sketch *sketch) {
    mesh_context context = {camera, sketch};
    fh_nav_draw(route->nav, &(fh_nav_drawer){draw_triangle, draw_edge, draw_link, &context});
}

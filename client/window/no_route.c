/* Takes the place of route.c in a build without Recast. */
#include "client/window/route.h"

#include "shared/base/report.h"

void fh_route_free(fh_route *route) {
    *route = (fh_route){0};
}

bool fh_route_prepare(fh_route *route, const fh_session_source *source) {
    (void)source;
    return fh_fail(&route->failure, FH_ERROR_NOT_FOUND, "This build has no navigation");
}

void fh_route_go(fh_route *route, const fh_session_source *source, fh_point goal) {
    (void)goal;
    route->has_goal = !fh_route_prepare(route, source);
}

const char *fh_route_steer(fh_route *route, const fh_session_source *source, fh_input *input) {
    (void)source;
    (void)input;
    const char *obstacle = route->has_goal ? route->failure.message : NULL;
    fh_route_stop(route);
    return obstacle;
}

void fh_route_stop(fh_route *route) {
    route->has_goal = false;
}

void fh_route_draw_path(const fh_route *route, fh_sketch *sketch) {
    (void)route;
    (void)sketch;
}

void fh_route_draw_mesh(const fh_route *route, const fh_camera *camera, fh_sketch *sketch) {
    (void)route;
    (void)camera;
    (void)sketch;
}

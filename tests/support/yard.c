#include "tests/support/yard.h"

#include <criterion/criterion.h>

static fh_body_info body_in(const fh_world *world, fh_body_id body) {
    fh_body_info info;
    cr_assert(fh_world_body(world, body, &info), "body %d is not known", body);
    return info;
}

fh_body_info fh_body_on_server(const fh_rig *rig, fh_body_id body) {
    return body_in(fh_server_world(rig->server), body);
}

fh_body_info fh_body_on_client(const fh_seat *seat, fh_body_id body) {
    return body_in(fh_client_world(seat->client), body);
}

void fh_drop_pile(fh_rig *rig, int count, double x, double z) {
    for (int i = 0; i < count; i++) {
        fh_body_def crate = fh_body_defaults(FH_SHAPE_BOX);
        int row = i / 4 % 4, layer = i / 16;
        crate.shape.size[0] = crate.shape.size[1] = crate.shape.size[2] = 0.6;
        crate.shape.position[0] = x + 0.7 * (i % 4 - 1.5) + 0.2 * layer;
        crate.shape.position[1] = 0.5 + 0.8 * layer;
        crate.shape.position[2] = z + 0.7 * (row - 1.5) + 0.15 * layer;
        crate.shape.rotation[1] = i % 7;
        crate.mass = 5;
        fh_error error;
        cr_assert(fh_world_add_body(fh_server_world(rig->server), 0, &crate, &error), "%s",
                  error.message);
    }
}

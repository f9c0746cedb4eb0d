#include "tests/support/drawing.h"
#include "tests/support/rig.h"

#include <foothold/net_debug.h>

static void sample(fh_seat *seat) {
    fh_net_graph_update(seat->user, seat->clock);
}

Test(net_debug, the_graph_and_the_ghost_show_what_the_link_does) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR);
    fh_seat *seat = fh_rig_join(rig, "rtt=200");
    fh_net_graph *graph = fh_net_graph_create(seat->client, NULL);
    seat->user = graph;
    seat->after_frame = sample;
    seat->input.move = fh_direction_vector(1);
    fh_rig_run(rig, 1);
    fh_rig_teleport(rig, fh_seat_pawn(seat), 50, 0, 0);
    fh_rig_run(rig, 2.3);

    fh_drawing drawing = {0};
    fh_debug_draw draw = fh_drawing_callbacks(&drawing);
    fh_debug_network(graph, &draw);
    fh_client_stats stats = fh_seat_stats(seat);
    fh_assert_fact(drawing, "round trip", "2");
    fh_assert_fact(drawing, "loss", "0.0 %");
    fh_assert_fact(drawing, "corrections", "1, 0 unexplained");
    fh_assert_fact(drawing, "2 s ago", "server_effect");
    cr_assert_eq(drawing.plots, 6);
    cr_assert_eq(drawing.peaks[3], (float)stats.max_rollback_ticks);

    drawing = (fh_drawing){0};
    fh_debug_ghost(seat->client, &draw);
    char lead[64];
    (void)snprintf(lead, sizeof lead, "%d ticks, %.2f m ahead", stats.lead_ticks,
                   stats.lead_ticks * 0.1);
    fh_assert_fact(drawing, "prediction", lead);
    cr_assert_str_eq(drawing.label, "server");
    fh_rig_destroy(rig);
    fh_net_graph_destroy(graph);
}

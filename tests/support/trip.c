#include "tests/support/trip.h"

#include <foothold/parts.h>

void fh_tick_walkers(fh_solo *solo, fh_nav *nav, const fh_pawn_id *ids, fh_pawn *pawns, int count) {
    for (int i = 0; i < count; i++) {
        (void)fh_solo_pawn(solo, ids[i], &pawns[i]);
    }
    fh_nav_update(nav, pawns, count, 1 / (float)fh_world_tick_rate(fh_solo_world(solo)));
    for (int i = 0; i < count; i++) {
        fh_nav_steering steering = fh_nav_steer(nav, ids[i]);
        if (steering.status != FH_NAV_IDLE) {
            (void)fh_solo_input(solo, ids[i], &steering.input, NULL);
        }
        if (steering.order) {
            (void)fh_solo_order(solo, ids[i], 0, steering.order, NULL);
        }
    }
    fh_solo_tick(solo);
    for (int i = 0; i < count; i++) {
        (void)fh_solo_pawn(solo, ids[i], &pawns[i]);
    }
}

static void note_input(fh_trip *trip, const fh_input *input, fh_vec3 *last) {
    fh_vec3 direction = fh_unit(fh_flat(input->move));
    if (fh_is_zero(direction)) {
        return;
    }
    trip->turns += !fh_is_zero(*last) && fh_dot(direction, *last) < fh_cos(1);
    trip->kept_to_keys =
        trip->kept_to_keys &&
        fh_length(fh_sub(direction, fh_direction_vector(fh_direction_of(direction)))) < 1e-4F;
    *last = direction;
}

fh_trip fh_take_trip(fh_solo *solo, fh_nav *nav, fh_point from, fh_nav_goal goal,
                     double most_seconds) {
    fh_trip trip = {FH_NAV_WALKING, from, .kept_to_keys = true};
    fh_pawn_id id = fh_solo_spawn(solo, from, 0, NULL);
    fh_vec3 direction = {0};
    (void)fh_nav_go(nav, id, &goal, NULL);
    while (trip.status == FH_NAV_WALKING && trip.seconds < most_seconds) {
        fh_pawn pawn;
        fh_tick_walkers(solo, nav, &id, &pawn, 1);
        fh_nav_steering steering = fh_nav_steer(nav, id);
        note_input(&trip, &steering.input, &direction);
        for (fh_event event; fh_solo_next_event(solo, &event);) {
            trip.mantles += event.type == &fh_event_mantle_start;
            trip.respawns += event.type == &fh_event_respawn;
        }
        trip.status = steering.status;
        trip.length += fh_length(fh_flat(fh_between(trip.end, pawn.position)));
        trip.seconds += 1.0 / fh_world_tick_rate(fh_solo_world(solo));
        trip.end = pawn.position;
    }
    fh_nav_forget(nav, id);
    (void)fh_solo_remove(solo, id, NULL);
    return trip;
}

#include "client/source/vehicles.h"

#include <foothold/parts.h>
#include <foothold/physics.h>
#include <stdio.h>
#include <string.h>

/* What a seated pawn can use is its own vehicle. */
static fh_body_id seat_of(const fh_pawn *pawn) {
    return pawn->state && pawn->mode == &fh_mode_seated ? fh_body_of_solid(fh_pawn_usable(pawn))
                                                        : 0;
}

bool fh_find_vehicle_of(const fh_pawn *pawn, fh_body_info *vehicle) {
    fh_body_id body = seat_of(pawn);
    return body && fh_world_body(pawn->world, body, vehicle);
}

bool fh_is_drone(const fh_body_info *vehicle) {
    return strcmp(vehicle->drive, fh_vehicle_drone.name) == 0;
}

static bool is_taken(const fh_pawn *pawns, int pawn_count, fh_body_id body) {
    for (int i = 0; i < pawn_count; i++) {
        if (seat_of(&pawns[i]) == body) {
            return true;
        }
    }
    return false;
}

/* The names in a level are its author's own, so they are not shown. */
bool fh_describe_use(const fh_pawn *pawns, int pawn_count, char *text, size_t size) {
    fh_solid_id solid = pawn_count > 0 && pawns->state ? fh_pawn_usable(pawns) : 0;
    fh_body_id body = fh_body_of_solid(solid);
    fh_body_info vehicle;
    if (!solid) {
        return false;
    }
    if (!body || seat_of(pawns)) {
        (void)snprintf(text, size, "%s", body ? "get out" : "open");
        return true;
    }
    if (is_taken(pawns, pawn_count, body) || !fh_world_body(pawns->world, body, &vehicle)) {
        return false;
    }
    (void)snprintf(text, size, "%s the %s", fh_is_drone(&vehicle) ? "fly" : "drive", vehicle.drive);
    return true;
}

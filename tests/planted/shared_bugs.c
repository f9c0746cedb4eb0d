#include "shared/collision/nearby.h"
#include "shared/world/change.h"
#include "tests/planted/bugs.h"

WRAP(fh_change_read);
WRAP(fh_nearby_advance);

bool planted_fh_change_read(fh_world *world, const uint8_t *bytes, size_t size, fh_change *change,
                            fh_error *error) {
    bool is_read = real_fh_change_read(world, bytes, size, change, error);
    if (is_planted("late_guide") && world->is_replica &&
        change->key.kind == FH_CHANGE_GUIDE_SWITCH) {
        change->tick++;
    }
    return is_read;
}

/* Both ends make this mistake alike, so only the geometry check can see it. */
float planted_fh_nearby_advance(fh_nearby *nearby, const fh_vec3 *travel) {
    return is_planted("blind_move") ? 1 : real_fh_nearby_advance(nearby, travel);
}

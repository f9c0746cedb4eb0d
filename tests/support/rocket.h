/* Rules with a rocket: a press fires it along the view, and its blast throws the pawns around. */
#ifndef FH_TESTS_ROCKET_H
#define FH_TESTS_ROCKET_H

#include "tests/support/rig.h"

#include <foothold/game_client.h>
#include <foothold/game_server.h>

enum { FH_ROCKET_SPEED = 24, FH_ROCKET_TICKS = 90 };

typedef struct fh_rocket {
    fh_point position; /* shared */
    fh_vec3 velocity;
    int32_t ticks_left;
} fh_rocket;

typedef struct fh_rocket_trigger {
    bool fire;
} fh_rocket_trigger;

extern const fh_object_type fh_rocket_type;
extern const fh_block fh_rocket_trigger_block;
extern const fh_event_type fh_rocket_fired;
extern const fh_event_type fh_rocket_blast; /* an fh_point */

/* What a test may add to the steps. Each test is a process of its own. */
typedef struct fh_rocket_quirks {
    int extra_spawns;
    void (*on_fire)(fh_rocket *rocket);
    void (*on_step)(fh_object_step *step, fh_rocket *rocket);
    float (*blast_speed)(const fh_object_step *step);
} fh_rocket_quirks;

extern fh_rocket_quirks fh_quirks;

/* They last until the test ends. */
const fh_rules *fh_rocket_rules(void);
/* Not yet started. */
fh_rig *fh_rocket_rig(uint64_t seed);
/* In the seat's next frame. It goes on looking that way. */
void fh_seat_fire(fh_seat *seat, float yaw, float pitch);

#endif

/* Needs only libfoothold, so it links the shared library. Parts are known by their addresses, which
 * must be the same on both sides of that boundary. */
#include <foothold/parts.h>
#include <foothold/solo.h>

#include <stdio.h>

enum { TICKS = 180, JUMP_TICK = 30 };

static int count_jumps(fh_solo *solo, fh_pawn_id pawn) {
    static fh_input input;
    int jumps = 0;
    for (int tick = 0; tick < TICKS; tick++) {
        input.jump = tick == JUMP_TICK;
        fh_solo_input(solo, pawn, &input, NULL);
        fh_solo_tick(solo);
        for (fh_event event; fh_solo_next_event(solo, &event);) {
            jumps += event.type == &fh_event_jump;
        }
    }
    return jumps;
}

int main(void) {
    fh_error error;
    fh_solo_def def = fh_solo_defaults();
    fh_solo *solo = fh_solo_create(&def, &error);
    if (!solo) {
        (void)fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    fh_pawn_id id = fh_solo_spawn(solo, fh_world_spawn(fh_solo_world(solo), 0).position, 0, NULL);
    fh_pawn pawn;
    bool has_landed = count_jumps(solo, id) == 1 && fh_solo_pawn(solo, id, &pawn) &&
                      pawn.mode == &fh_mode_walking;
    fh_solo_destroy(solo);
    return has_landed ? 0 : 1;
}

/* The server and the standalone back end run one tick, so a game's hooks cannot tell them apart. */
#include "tests/support/rig.h"

#include <criterion/criterion.h>
#include <foothold/solo.h>
#include <stdio.h>
#include <string.h>

enum { PAWNS = 4, TICKS = 12 };

typedef struct back_end {
    fh_server *server; /* or else... */
    fh_solo *solo;
    char log[8192];
} back_end;

static void spawn(back_end *self, double x) {
    fh_point at = fh_point_at(x, 0, 0);
    cr_assert(self->server ? fh_server_spawn(self->server, NULL, at, 0, NULL)
                           : fh_solo_spawn(self->solo, at, 0, NULL));
}

static void remove_pawn(back_end *self, fh_pawn_id pawn) {
    cr_assert(self->server ? fh_server_remove(self->server, pawn, NULL)
                           : fh_solo_remove(self->solo, pawn, NULL));
}

static void note(back_end *self, const char *hook, const fh_pawn *pawn, fh_tick_info info) {
    size_t used = strlen(self->log);
    if (info.tick < TICKS) {
        cr_assert_eq(fh_world_tick(pawn->world), info.tick, "in %s", hook);
        (void)snprintf(self->log + used, sizeof self->log - used, "%s %d: pawn %u at %d\n", hook,
                       (int)info.tick, pawn->id, pawn->position.x);
    }
}

static void before_tick(void *user, const fh_pawn *pawn, fh_tick_info info) {
    note(user, "before", pawn, info);
    if (info.tick == 6 && pawn->id == 1) {
        remove_pawn(user, 1);
    }
}

static void after_tick(void *user, const fh_pawn *pawn, fh_tick_info info) {
    note(user, "after", pawn, info);
    if (info.tick == 3 && pawn->id == 2) {
        spawn(user, 0.5);
    } else if (info.tick == 9 && pawn->id == 2) {
        remove_pawn(user, 2);
        remove_pawn(user, 4);
    }
}

/* They overlap, so they push each other. */
static void spawn_all(back_end *self) {
    for (int i = 0; i < PAWNS; i++) {
        spawn(self, 0.3 * i);
    }
}

Test(back_ends, hooks_see_the_same_ticks_pawns_and_world_in_both) {
    static back_end hosted, alone;
    fh_rig *rig = fh_rig_create(1);
    rig->def.hooks = (fh_hooks){before_tick, after_tick, .user = &hosted};
    fh_rig_start(rig, FH_FLOOR);
    hosted.server = rig->server;
    spawn_all(&hosted);
    fh_rig_run(rig, 0.5);
    fh_rig_destroy(rig);

    fh_level *level = fh_test_level(FH_FLOOR);
    fh_solo_def def = fh_solo_defaults();
    def.level = level;
    def.hooks = (fh_hooks){before_tick, after_tick, .user = &alone};
    alone.solo = fh_solo_create(&def, NULL);
    fh_solo_tick(alone.solo); /* as the server did on starting */
    spawn_all(&alone);
    for (int i = 1; i < TICKS; i++) {
        fh_solo_tick(alone.solo);
    }
    fh_solo_destroy(alone.solo);
    fh_level_destroy(level);

    cr_assert_not_null(strstr(hosted.log, "after 11: pawn 5"), "%s", hosted.log);
    cr_assert_null(strstr(hosted.log, "after 3: pawn 5"), "a new pawn has not stepped");
    cr_assert_null(strstr(hosted.log, "after 9: pawn 4"), "a removed pawn is not shown again");
    cr_assert_str_eq(alone.log, hosted.log);
}

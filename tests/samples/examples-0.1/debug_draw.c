/* Debug drawing in a game's own renderer, which here is the terminal. A pawn jumps at a ledge that
 * is too high, and the overlay says so. */
#include <foothold/debug.h>
#include <foothold/solo.h>
#include <stdio.h>

static void watch(void *debugger, const fh_pawn *pawn, fh_tick_info info) {
    fh_debugger_watch(debugger, pawn, info);
}

static void draw_line(void *lines, fh_point from, fh_point to, uint32_t color) {
    (void)from, (void)to, (void)color;
    ++*(int *)lines;
}

static void draw_fact(void *user, const char *name, const char *value, uint32_t color) {
    (void)user, (void)color;
    (void)printf("%-12s%s\n", name, value);
}

int main(void) {
    fh_error error;
    fh_debugger *debugger = fh_debugger_create(&error);
    fh_solo_def def = fh_solo_defaults();
    def.hooks = (fh_hooks){.after_tick = watch, .user = debugger};
    fh_solo *solo = debugger ? fh_solo_create(&def, &error) : NULL;
    fh_pawn_id pawn = solo ? fh_solo_spawn(solo, fh_point_at(-12.5, 0, -5), 90, &error) : 0;
    for (int tick = 0; pawn && tick < 10; tick++) {
        (void)fh_solo_input(solo, pawn, &(fh_input){.jump = tick == 5}, NULL);
        fh_solo_tick(solo);
    }

    int lines = 0;
    if (pawn) {
        fh_debug_draw draw = {.line = draw_line, .fact = draw_fact, .user = &lines};
        fh_debug_mantle(debugger, &draw);
    } else {
        (void)fprintf(stderr, "%s\n", error.message);
    }
    fh_solo_destroy(solo);
    fh_debugger_destroy(debugger);
    return lines > 0 ? 0 : 1;
}

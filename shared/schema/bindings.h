/* A game's bindings, from names to keys and fields. It needs no window, so every program that loads
 * a game finds the same mistakes. */
#ifndef FH_SCHEMA_BINDINGS_H
#define FH_SCHEMA_BINDINGS_H

#include <foothold/window.h>

/* One number for every key and button. A keyboard's is its USB usage, which is SDL's scancode.
 * Buttons count from their device's first, in SDL's order. */
enum {
    FH_KEY_MOUSE = 512, /* left, middle, right, and the two at the side */
    FH_KEY_WHEEL_UP = FH_KEY_MOUSE + 32,
    FH_KEY_WHEEL_DOWN,
    FH_KEY_TRIGGERS, /* left and right; the gamepad's numbers begin here */
    FH_KEY_PAD = FH_KEY_TRIGGERS + 2
};

typedef struct fh_bound_key {
    int key;
    const fh_block *block; /* NULL for a member of fh_input */
    const fh_field *field;
} fh_bound_key;

bool fh_resolve_binding(const fh_rules *rules, const fh_binding *binding, fh_bound_key *bound,
                        fh_error *error);
/* Of the game that the rules carry. The error names the binding. */
bool fh_check_bindings(const fh_rules *rules, fh_error *error);

#endif

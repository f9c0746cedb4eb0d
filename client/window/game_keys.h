/* From the keys that a game has bound to the fields of its inputs. Keys have the numbers of
 * shared/schema/bindings.h. */
#ifndef FH_WINDOW_GAME_KEYS_H
#define FH_WINDOW_GAME_KEYS_H

#include "shared/base/limits.h"
#include "shared/schema/bindings.h"

#include <foothold/program.h>

typedef struct fh_game_key {
    const fh_binding *binding;
    fh_bound_key bound;
    int first; /* of the keys with this field, the one that holds `kept` and `presses` */
    float kept;
    int presses; /* that have yet to be handed in */
    bool is_down;
    bool was_tapped;    /* it has gone down since the last fh_game_keys_take */
    uint64_t went_down; /* when, in a count of all keys */
} fh_game_key;

/* Zero binds nothing. */
typedef struct fh_game_keys {
    fh_game_key keys[FH_MAX_GAME_LIST];
    int count;
    uint64_t downs;
} fh_game_keys;

/* `rules` are those of `game`, so the bindings have been checked. */
void fh_game_keys_bind(fh_game_keys *keys, const fh_game *game, const fh_rules *rules);
bool fh_game_keys_has(const fh_game_keys *keys, int key);
void fh_game_keys_press(fh_game_keys *keys, int key, bool is_down);
/* Lets go of the keys from `first_key` on. Values that stay are kept. */
void fh_game_keys_release(fh_game_keys *keys, int first_key);

/* Whether a key that is bound to the member of fh_input at `offset` is down. */
bool fh_game_keys_hold(const fh_game_keys *keys, size_t offset);

typedef struct fh_input_sink {
    void (*block)(void *user, const fh_block *block, const void *data);
    void *user;
} fh_input_sink;

/* Hands over each block that has a binding, and sets the buttons of `input` that keys work. A key
 * that went down and up again since the last call counts as held, and of several presses of one
 * field each call takes one. */
void fh_game_keys_take(fh_game_keys *keys, fh_input *input, fh_input_sink sink);

#endif

#include "client/window/game_keys.h"

#include <string.h>

static bool share_field(const fh_game_key *a, const fh_game_key *b) {
    return a->bound.block == b->bound.block && a->bound.field == b->bound.field;
}

void fh_game_keys_bind(fh_game_keys *keys, const fh_game *game, const fh_rules *rules) {
    *keys = (fh_game_keys){0};
    for (int i = 0; i < game->binding_count; i++) {
        fh_game_key *key = &keys->keys[keys->count];
        key->binding = &game->bindings[i];
        if (fh_resolve_binding(rules, key->binding, &key->bound, NULL)) {
            while (!share_field(&keys->keys[key->first], key)) {
                key->first++;
            }
            keys->count++;
        }
    }
}

bool fh_game_keys_has(const fh_game_keys *keys, int key) {
    for (int i = 0; i < keys->count; i++) {
        if (keys->keys[i].bound.key == key) {
            return true;
        }
    }
    return false;
}

static void go_down(fh_game_keys *keys, fh_game_key *key) {
    fh_game_key *first = &keys->keys[key->first];
    fh_field_type type = key->bound.field->type;
    key->was_tapped = true;
    key->went_down = ++keys->downs;
    first->presses += type == FH_FIELD_PRESS;
    if (key->binding->stays) {
        first->kept = type == FH_FIELD_BOOL ? 1 - first->kept : key->binding->value;
    }
}

void fh_game_keys_press(fh_game_keys *keys, int key, bool is_down) {
    for (fh_game_key *at = keys->keys; at < keys->keys + keys->count; at++) {
        if (at->bound.key == key) {
            if (is_down && !at->is_down) {
                go_down(keys, at);
            }
            at->is_down = is_down;
        }
    }
}

void fh_game_keys_release(fh_game_keys *keys, int first_key) {
    for (fh_game_key *at = keys->keys; at < keys->keys + keys->count; at++) {
        if (at->bound.key >= first_key) {
            at->is_down = at->was_tapped = false;
            at->presses = 0;
        }
    }
}

bool fh_game_keys_hold(const fh_game_keys *keys, size_t offset) {
    for (const fh_game_key *at = keys->keys; at < keys->keys + keys->count; at++) {
        if (!at->bound.block && at->bound.field->offset == offset && at->is_down &&
            !at->binding->stays) {
            return true;
        }
    }
    return false;
}

/* Of the field that `first` is the first key of. */
static float value_of(const fh_game_keys *keys, const fh_game_key *first) {
    const fh_game_key *latest = NULL;
    for (const fh_game_key *at = first; at < keys->keys + keys->count; at++) {
        if (share_field(at, first) && (at->is_down || at->was_tapped) &&
            (!latest || at->went_down > latest->went_down)) {
            latest = at;
        }
    }
    if (!latest || latest->binding->stays) {
        return first->kept;
    }
    return first->bound.field->type == FH_FIELD_BOOL ? 1 : latest->binding->value;
}

static void store(const fh_game_keys *keys, fh_game_key *first, void *data) {
    const fh_field *field = first->bound.field;
    char *member = (char *)data + field->offset;
    float value = value_of(keys, first);
    if (field->type == FH_FIELD_PRESS) {
        *(bool *)member |= first->presses > 0;
        first->presses -= first->presses > 0;
    } else if (field->type == FH_FIELD_BOOL) {
        *(bool *)member |= value != 0;
    } else if (field->type == FH_FIELD_INT || field->type == FH_FIELD_CHOICE) {
        memcpy(member, &(int32_t){(int32_t)value}, sizeof(int32_t));
    } else {
        memcpy(member, &value, sizeof value);
    }
}

static void fill(fh_game_keys *keys, const fh_block *block, void *data) {
    for (int i = 0; i < keys->count; i++) {
        if (keys->keys[i].bound.block == block && keys->keys[i].first == i) {
            store(keys, &keys->keys[i], data);
        }
    }
}

static bool is_first_of_its_block(const fh_game_keys *keys, const fh_game_key *key) {
    const fh_game_key *at = keys->keys;
    while (at->bound.block != key->bound.block) {
        at++;
    }
    return at == key;
}

void fh_game_keys_take(fh_game_keys *keys, fh_input *input, fh_input_sink sink) {
    fill(keys, NULL, input);
    for (const fh_game_key *at = keys->keys; at < keys->keys + keys->count; at++) {
        if (at->bound.block && is_first_of_its_block(keys, at)) {
            _Alignas(max_align_t) char data[FH_MAX_BLOCK_BYTES] = {0};
            fill(keys, at->bound.block, data);
            sink.block(sink.user, at->bound.block, data);
        }
    }
    for (int i = 0; i < keys->count; i++) {
        keys->keys[i].was_tapped = false;
    }
}

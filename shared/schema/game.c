/* A game's description, checked and turned into rules. The rules keep a copy of it, so whatever is
 * given them can call the game. */
#include "shared/base/report.h"
#include "shared/schema/bindings.h"
#include "shared/schema/table.h"
#include "shared/schema/words.h"

#include <string.h>

/* A game that was built against earlier headers is shorter, and the rest of the copy stays zero. */
static bool copy_game(fh_game *copy, const fh_game *game, fh_error *error) {
    if (game->size < offsetof(fh_game, add_types)) {
        return fh_fail(error, FH_ERROR_INVALID, "the game does not begin with FH_GAME");
    }
    if (game->soversion != FH_SOVERSION) {
        return fh_fail(error, FH_ERROR_INVALID,
                       "the game was built for libfoothold.so.%d, and Foothold " FH_VERSION
                       " is libfoothold.so.%d; build it again",
                       game->soversion, FH_SOVERSION);
    }
    if (game->size > sizeof *copy) {
        return fh_fail(error, FH_ERROR_INVALID,
                       "the game was built for a later Foothold than " FH_VERSION);
    }
    memcpy(copy, game, game->size);
    return true;
}

static bool check_name(const char *what, const char *name, fh_error *error) {
    return (name && fh_is_valid_name(name)) ||
           fh_fail(error, FH_ERROR_INVALID,
                   "%s \"%.40s\": a name is 1 to %d letters, digits and underscores", what,
                   name ? name : "", FH_MAX_NAME_BYTES);
}

/* Commands and metrics both begin with their name. */
static bool check_list(const char *what, const void *items, int count, size_t size,
                       fh_error *error) {
    if (count < 0 || count > (items ? FH_MAX_GAME_LIST : 0)) {
        return fh_fail(error, FH_ERROR_LIMIT, "%s_count is %d, but must be from 0 to %d", what,
                       count, items ? FH_MAX_GAME_LIST : 0);
    }
    for (size_t i = 0; i < (size_t)count; i++) {
        const char *name = fh_name_of((const char *)items + i * size);
        if (!check_name(what, name, error)) {
            return false;
        }
        for (size_t j = 0; j < i; j++) {
            if (strcmp(name, fh_name_of((const char *)items + j * size)) == 0) {
                return fh_fail(error, FH_ERROR_INVALID, "%s \"%s\" is listed twice", what, name);
            }
        }
    }
    return true;
}

static bool check_functions(const fh_game *game, fh_error *error) {
    for (int i = 0; i < game->command_count; i++) {
        if (!game->commands[i].run) {
            return fh_fail(error, FH_ERROR_INVALID, "command \"%s\" has no run function",
                           game->commands[i].name);
        }
    }
    for (int i = 0; i < game->metric_count; i++) {
        if (!game->metrics[i].read) {
            return fh_fail(error, FH_ERROR_INVALID, "metric \"%s\" has no read function",
                           game->metrics[i].name);
        }
    }
    return true;
}

static bool check_game(const fh_game *game, fh_error *error) {
    if (!game->version || strlen(game->version) > FH_MAX_NAME_BYTES) {
        return fh_fail(error, FH_ERROR_INVALID, "the game needs a version of up to %d bytes",
                       FH_MAX_NAME_BYTES);
    }
    if (game->max_objects < 0 || game->max_objects > FH_MAX_OBJECTS || game->max_npcs < 0 ||
        game->max_npcs >= FH_MAX_PAWNS) {
        return fh_fail(error, FH_ERROR_LIMIT, "a game has 0 to %d objects, and 0 to %d npcs",
                       FH_MAX_OBJECTS, FH_MAX_PAWNS - 1);
    }
    if ((unsigned)game->camera > FH_CAMERA_FIRST || !(game->eye_height >= 0)) {
        return fh_fail(error, FH_ERROR_INVALID,
                       "a game's camera is an fh_camera_kind, and its eye_height is 0 or more");
    }
    return check_name("game", game->name, error) &&
           check_list("command", game->commands, game->command_count, sizeof *game->commands,
                      error) &&
           check_list("metric", game->metrics, game->metric_count, sizeof *game->metrics, error) &&
           check_functions(game, error);
}

/* The game's function always has an error to fill, and need not fill it. */
static bool add_types(fh_rules *rules, fh_error *error) {
    fh_error failure = {FH_ERROR_INVALID, "it gave no reason"};
    return !rules->game.add_types || rules->game.add_types(rules, &failure) ||
           fh_fail(error, failure.status, "the game's add_types failed: %s", failure.message);
}

fh_rules *fh_game_rules(const fh_game *game, fh_error *error) {
    fh_rules *rules = fh_rules_create(error);
    if (rules && game &&
        !(copy_game(&rules->game, game, error) && check_game(&rules->game, error) &&
          add_types(rules, error) && fh_check_bindings(rules, error))) {
        fh_rules_destroy(rules);
        return NULL;
    }
    return rules;
}

const fh_game *fh_rules_game(const fh_rules *rules) {
    static const fh_game none;
    return rules ? &rules->game : &none;
}

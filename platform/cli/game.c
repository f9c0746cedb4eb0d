#include "platform/cli/game.h"

#include "shared/level/path.h"
#include "shared/schema/registry.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static fh_rules *program_rules;
static const char *game_file;
static fh_arena memory;

const fh_rules *fh_program_rules(void) {
    return program_rules;
}

const fh_game *fh_program_game(void) {
    return fh_rules_game(program_rules);
}

const char *fh_program_game_file(void) {
    return game_file;
}

/* `file` is the one that holds the game's code. */
static bool adopt(const fh_game *game, const char *file, fh_error *error) {
    fh_rules *rules = fh_game_rules(game, error);
    if (!rules) {
        return false;
    }
    const char **level = &rules->game.level;
    if (*level && !(*level = fh_path_beside(&memory, file, *level))) {
        fh_rules_destroy(rules);
        return fh_fail_memory(error);
    }
    fh_rules_destroy(program_rules);
    program_rules = rules;
    return true;
}

static bool parse_game(void *unused, const char *path, fh_error *error) {
    (void)unused;
    return fh_program_load_game(path, error);
}

fh_flag fh_game_flag(void) {
    return (fh_flag){"--game", "FILE",
                     "A game of your own, as a shared object: see \"foothold new\".",
                     .parse = parse_game, .comes_first = true};
}

#ifdef _WIN32
bool fh_program_link_game(const fh_game *game, const char *program, fh_error *error) {
    return !game || adopt(game, program, error);
}

bool fh_program_load_game(const char *path, fh_error *error) {
    return fh_fail(error, FH_ERROR_INVALID,
                   "%s: on Windows a game is not loaded, but linked in with fh_client_main", path);
}
#else
#include <dlfcn.h>
#include <limits.h>

/* A program that was found on PATH has no folder in its argv[0]. */
bool fh_program_link_game(const fh_game *game, const char *program, fh_error *error) {
    char file[PATH_MAX];
    return !game || adopt(game, realpath("/proc/self/exe", file) ? file : program, error);
}

static const fh_game *open_game(const char *file, fh_error *error) {
    void *library = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        const char *why = dlerror();
        why += strncmp(why, file, strlen(file)) == 0 ? strlen(file) + strlen(": ") : 0;
        bool is_other_release = strstr(why, "libfoothold.so") || strstr(why, "symbol: fh_");
        fh_error_set(error, FH_ERROR_INVALID, "it cannot be loaded as a shared object: %s%s", why,
                     is_other_release ? "; build it again for Foothold " FH_VERSION : "");
        return NULL;
    }
    const fh_game *game = dlsym(library, "foothold_game");
    if (!game) {
        fh_error_set(error, FH_ERROR_INVALID, "it holds no game: it does not define foothold_game");
    }
    return game;
}

/* By its whole path, since dlopen would search the system's folders for a bare name. */
bool fh_program_load_game(const char *path, fh_error *error) {
    char file[PATH_MAX];
    if (!realpath(path, file)) {
        return fh_fail(error, FH_ERROR_IO, "%s: cannot open it: %s", path, strerror(errno));
    }
    const fh_game *game = open_game(file, error);
    if (!game || !adopt(game, file, error)) {
        fh_error_prefix(error, "%s", path);
        return false;
    }
    game_file = fh_arena_text(&memory, file);
    return game_file || fh_fail_memory(error);
}
#endif

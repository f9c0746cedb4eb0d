/* Five bots play the game in arena.h, joining and leaving:  arena [LINK [SEED [SECONDS]]] */
#include "arena_trial.h"

static void print_line(void *user, fh_log_level level, const char *message) {
    (void)user, (void)level;
    (void)puts(message);
}

int main(int argc, char **argv) {
    fh_test_def def = fh_test_defaults();
    def.link = argc > 1 ? argv[1] : "wifi";
    def.seed = argc > 2 ? strtoull(argv[2], NULL, 10) : 1;
    def.duration = argc > 3 ? strtod(argv[3], NULL) : 40;
    def.chaos = FH_CHAOS_JOINS;
    def.logger = (fh_logger){print_line};
    fh_error error = {FH_ERROR_MEMORY, "out of memory"};
    if (!try_arena(def, &error)) {
        (void)fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    return 0;
}
